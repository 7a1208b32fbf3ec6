//! `callbr`, from LLVM 9. Up to 14 each indirect target is also an argument; from 15 a `!i` constraint stands for it.

use llconv_ir::{
    BlockId, Builder, CallInfo, Constant, ConstantKind, Edit, Feature, InlineAsm, InstId, Op, TypeId, Value,
};

use crate::build::inline_asm::asm_operands;
use crate::facts::verifiers::Accepts;
use crate::{Context, Ops, Pass, Refusal, Route, rules};

rules! {
    LABELS: Rewritten "callbr-labels" [V9..] case "callbr_labels",
        "`callbr`, across LLVM 15", "Label constraints for `blockaddress` arguments, or the reverse.";
    RESULT: Refused "callbr-result" [V9..=V15] case "callbr_results",
        "`callbr` whose result an indirect target may use", "Up to 10, any with a result.";
    INTRINSIC: Refused "callbr-intrinsic" [V9..=V21] case "callbr_intrinsic",
        "`callbr` of an intrinsic", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/callbr", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let route = cx.route();
    if cx.lacks(Feature::CallBr) {
        return Ok(());
    }
    for function in cx.functions_with(Ops::CALL_BR).into_iter().filter(|_| RESULT.covers(route.target)) {
        let body = cx.module.globals[function].body();
        body.map_or(Ok(()), |body| check_results(body, route)).map_err(|r| r.within(cx.module, function))?;
    }
    cx.rewrite(Ops::CALL_BR, |b, log, id| {
        let Some(mut site) = Site::of(b, id) else {
            let refusal = || INTRINSIC.refuse_here("`callbr` of an intrinsic");
            return if route.lacks(Accepts::CallBrIntrinsics) { Err(refusal()) } else { Ok(Edit::Keep) };
        };
        log.applied(&LABELS);
        match route.lacks(Accepts::LabelConstraints) {
            true => site.add_label_arguments(b),
            false => site.drop_label_arguments(b),
        }
        site.store(b, id);
        Ok(Edit::Keep)
    })
}

/// Before 16 a result exists only on the default edge, and before 11 there is none.
fn check_results(body: &llconv_ir::Body, route: Route) -> Result<(), Refusal> {
    for &block in &body.layout {
        let Some(id) = body.terminator(block).filter(|&id| matches!(body[id].op, Op::CallBr(_))) else { continue };
        if body[id].ty != TypeId::VOID && route.lacks(Accepts::CallBrResults) {
            return Err(RESULT.refuse("`callbr` with a result", Accepts::CallBrResults));
        }
        let mut seen = hashbrown::HashSet::<_>::from([block]);
        let mut pending: Vec<BlockId> = body.successors(block).skip(1).collect();
        while let Some(reached) = pending
            .pop()
            .filter(|_| route.source.has(Accepts::CallBrResultsAtIndirectTargets) && body[id].ty != TypeId::VOID)
        {
            if !seen.insert(reached) {
                continue;
            }
            let uses = |&user: &InstId| match body[user].op {
                Op::Phi => body.operands(user).chunks_exact(2).any(|pair| {
                    let is_indirect = body.successors(block).skip(1).any(|target| target == reached);
                    pair[0] == id.into() && pair[1] == block.into() && is_indirect
                }),
                _ => body.operands(user).contains(&id.into()),
            };
            if body.blocks[reached].insts.iter().any(uses) {
                return Err(RESULT.refuse_here("the result of `callbr` at an indirect target"));
            }
            pending.extend(body.successors(reached));
        }
    }
    Ok(())
}

struct Site {
    call: CallInfo,
    asm: InlineAsm,
    constraints: Vec<Vec<u8>>,
    arguments: Vec<Value>,
    bundles: Vec<Value>,
    targets: Vec<Value>,
}

impl Site {
    fn of(b: &Builder<'_>, id: InstId) -> Option<Site> {
        let parts = b.body.call_parts(id, &b.module.types)?;
        let ConstantKind::InlineAsm(asm) = &b.module.constants.get(parts.callee)?.kind else { return None };
        Some(Site {
            call: *b.body[id].op.call()?,
            asm: (**asm).clone(),
            constraints: asm.constraints.split(|&byte| byte == b',').map(<[u8]>::to_vec).collect(),
            arguments: parts.arguments.to_vec(),
            bundles: parts.bundles.to_vec(),
            targets: parts.targets.to_vec(),
        })
    }

    fn drop_label_arguments(&mut self, b: &mut Builder<'_>) {
        if self.constraints.iter().any(|constraint| constraint.starts_with(b"!")) {
            return;
        }
        let block_of = |argument: Value| match b.module.constants.get(argument)?.kind {
            ConstantKind::BlockAddress(block) => Some(Value::from(block)),
            _ => None,
        };
        let inputs = self.constraints.iter_mut().filter(|constraint| asm_operands(constraint).next().is_some());
        let mut labels = self.targets.iter().skip(1).copied().peekable();
        let mut kept = Vec::new();
        for (constraint, &argument) in inputs.zip(&self.arguments) {
            match labels.next_if(|&label| block_of(argument) == Some(label)) {
                Some(_) => constraint.insert(0, b'!'),
                None => kept.push(argument),
            }
        }
        self.arguments = kept;
    }

    fn add_label_arguments(&mut self, b: &mut Builder<'_>) {
        let space = b.module.types.address_space(b.module.globals[b.function].ty).unwrap_or(0);
        let (ty, mut position) = (b.module.pointer_to(TypeId::I8, space), 0);
        let mut labels = self.targets.iter().skip(1).filter_map(|target| target.as_block());
        for constraint in &mut self.constraints {
            if let Some(block) = constraint.starts_with(b"!").then(|| labels.next()).flatten() {
                *constraint = b"X".to_vec();
                let address =
                    Constant { ty, kind: ConstantKind::BlockAddress(block), operands: [b.function.into()][..].into() };
                self.arguments.insert(position.min(self.arguments.len()), b.module.constants_mut().intern(address));
                let mut list = b.module.attributes[self.call.attributes].clone();
                list.params.insert(position.min(list.params.len()), Default::default());
                self.call.attributes = b.module.attributes_mut().list(list);
            }
            position += asm_operands(constraint).count();
        }
    }

    fn store(mut self, b: &mut Builder<'_>, id: InstId) {
        let params: Vec<TypeId> = self.arguments.iter().map(|&argument| b.type_of(argument)).collect();
        self.call.function_type = b.module.types_mut().function(b.body[id].ty, &params, false);
        let mut list = b.module.attributes[self.call.attributes].clone();
        list.params.truncate(params.len());
        self.call.attributes = b.module.attributes_mut().list(list);
        (self.asm.function_type, self.asm.constraints) = (self.call.function_type, self.constraints.join(&b','));
        let ty = b.module.pointer_to(self.call.function_type, 0);
        let callee = b.module.constants_mut().leaf(ty, ConstantKind::InlineAsm(self.asm.into()));
        b.body[id].op = Op::CallBr(self.call);
        b.body.set_operands(id, &[vec![callee], self.arguments, self.bundles, self.targets].concat());
    }
}
