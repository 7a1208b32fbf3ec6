//! A `callbr` of inline assembly, taken apart.

use llconv_ir::{
    AttributeSetId, Builder, CallInfo, Constant, ConstantKind, InlineAsm, InstId, Op, Place, TypeId, Value,
};

use crate::build::inline_asm::{Reference, asm_operands, replace_references, tied_output};

/// One constraint.
pub(super) struct Operand {
    pub(super) constraint: Vec<u8>,
    /// By which the text names it.
    pub(super) number: usize,
    pub(super) argument: Option<(Value, AttributeSetId)>,
}

impl Operand {
    pub(super) fn is_label(&self) -> bool {
        self.constraint.starts_with(b"!")
    }
}

pub(super) struct Site {
    pub(super) call: CallInfo,
    pub(super) asm: InlineAsm,
    pub(super) operands: Vec<Operand>,
    pub(super) bundles: Vec<Value>,
    pub(super) targets: Vec<Value>,
}

impl Site {
    pub(super) fn of(b: &Builder<'_>, id: InstId) -> Option<Site> {
        let (parts, call) = (b.body.call_parts(id, &b.module.types)?, *b.body[id].op.call()?);
        let ConstantKind::InlineAsm(asm) = &b.module.constants.get(parts.callee)?.kind else { return None };
        let attributes = (0..).map(|position| b.module.attributes[call.attributes].get(Place::Param(position)));
        let mut arguments = parts.arguments.iter().copied().zip(attributes);
        let constraints = asm.constraints.split(|&byte| byte == b',').filter(|constraint| !constraint.is_empty());
        let operands = constraints.enumerate().map(|(number, constraint)| {
            let argument = asm_operands(constraint).next().and_then(|_| arguments.next());
            Operand { constraint: constraint.to_vec(), number, argument }
        });
        let (bundles, targets) = (parts.bundles.to_vec(), parts.targets.to_vec());
        Some(Site { call, asm: (**asm).clone(), operands: operands.collect(), bundles, targets })
    }

    /// From the last, because an earlier input may be a label's address too.
    pub(super) fn drop_label_arguments(&mut self, b: &Builder<'_>) {
        if self.operands.iter().any(Operand::is_label) {
            return;
        }
        let block_of = |argument: Value| match b.module.constants.get(argument)?.kind {
            ConstantKind::BlockAddress(block) => Some(Value::from(block)),
            _ => None,
        };
        let mut labels = self.targets.iter().skip(1).rev().copied().peekable();
        for operand in self.operands.iter_mut().rev() {
            let block = operand.argument.and_then(|(argument, _)| block_of(argument));
            if labels.next_if(|&label| block == Some(label)).is_some() {
                operand.constraint.insert(0, b'!');
                operand.argument = None;
            }
        }
    }

    pub(super) fn add_label_arguments(&mut self, b: &mut Builder<'_>) {
        let space = b.module.types.address_space(b.module.globals[b.function].ty).unwrap_or(0);
        let ty = b.module.pointer_to(TypeId::I8, space);
        let blocks = self.targets.iter().skip(1).filter_map(|target| target.as_block());
        for (operand, block) in self.operands.iter_mut().filter(|operand| operand.is_label()).zip(blocks) {
            let address =
                Constant { ty, kind: ConstantKind::BlockAddress(block), operands: [b.function.into()][..].into() };
            operand.constraint = b"X".to_vec();
            operand.argument = Some((b.module.constants_mut().intern(address), AttributeSetId::default()));
        }
    }

    /// Outputs keep their places, so ties keep their numbers.
    pub(super) fn put_labels_before_ties(&mut self) {
        self.operands.sort_by_key(|operand| match operand.constraint.first() {
            Some(b'~') => 3,
            _ if tied_output(&operand.constraint).is_some() => 2,
            _ => u8::from(operand.is_label()),
        });
        self.renumber();
    }

    /// Makes the text name each operand by the place that it has now.
    pub(super) fn renumber(&mut self) {
        let mut places = vec![None; self.operands.iter().map(|operand| operand.number + 1).max().unwrap_or(0)];
        for (place, operand) in self.operands.iter_mut().enumerate() {
            places[std::mem::replace(&mut operand.number, place)] = Some(place);
        }
        self.asm.text = replace_references(&self.asm.text, |reference| {
            let operand = (*places.get(reference.operand)?).filter(|&place| place != reference.operand)?;
            // Old back ends take no braces in Intel's dialect.
            let is_bare = self.asm.intel_dialect && reference.modifier.is_empty();
            Some(if is_bare { format!("${operand} ") } else { Reference { operand, ..reference }.text() })
        });
    }

    /// Makes the instruction this site, with a result of its type. Without targets it is a plain call.
    pub(super) fn store(mut self, b: &mut Builder<'_>, id: InstId) {
        let (arguments, sets): (Vec<Value>, Vec<_>) = self.operands.iter().filter_map(|it| it.argument).unzip();
        let params: Vec<TypeId> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
        self.call.function_type = b.module.types_mut().function(b.body[id].ty, &params, false);
        let mut list = b.module.attributes[self.call.attributes].clone();
        list.params = sets.into_iter().collect();
        self.call.attributes = b.module.attributes_mut().list(list);
        let constraints: Vec<Vec<u8>> = self.operands.into_iter().map(|operand| operand.constraint).collect();
        (self.asm.function_type, self.asm.constraints) = (self.call.function_type, constraints.join(&b','));
        let ty = b.module.pointer_to(self.call.function_type, 0);
        let callee = b.module.constants_mut().leaf(ty, ConstantKind::InlineAsm(self.asm.into()));
        b.body[id].op = if self.targets.is_empty() { Op::Call(self.call) } else { Op::CallBr(self.call) };
        b.body.set_operands(id, &[vec![callee], arguments, self.bundles, self.targets].concat());
    }
}
