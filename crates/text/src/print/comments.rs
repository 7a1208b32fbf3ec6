//! The comments that `llvm-dis` adds to instructions and globals.

use llconv_ir::{Arena, Body, GlobalId, InstId, Module, Op, TypeId, Value, ValueKind, intrinsics};

use super::writer::Writer;
use crate::attribute_words::FLOAT_CLASSES;
use crate::dialect::Syntax;

/// The operands of an instruction that count as uses, which those wrapped as metadata do not.
fn uses<'a>(module: &'a Module, body: &'a Body, id: InstId) -> impl Iterator<Item = Value> + 'a {
    let signature = body[id].op.call().and_then(|call| module.types.signature(call.function_type));
    let params = signature.unwrap_or_default().1;
    let is_wrapped = |position: usize| position > 0 && params.get(position - 1) == Some(&TypeId::METADATA);
    body.operands(id).iter().enumerate().filter(move |&(position, _)| !is_wrapped(position)).map(|(_, &value)| value)
}

pub(super) fn local_use_counts(module: &Module, body: &Body) -> Arena<InstId, u32> {
    let mut counts = Arena::filled(body.insts.len(), 0);
    body.instructions().flat_map(|id| uses(module, body, id)).filter_map(Value::as_inst).for_each(|id| counts[id] += 1);
    counts
}

/// Empty for releases that print no counts.
pub(super) fn global_use_counts(module: &Module) -> Arena<GlobalId, u32> {
    if !module.release.has(Syntax::UseComments) {
        return Arena::default();
    }
    let mut counts = Arena::filled(module.globals.count(), 0);
    let in_constants = module.constants.ids().flat_map(|id| module.constants[id].operands.iter().copied());
    let in_globals = module.globals.iter().flat_map(|(_, global)| global.operands());
    let in_bodies =
        module.globals.bodies().flat_map(|(_, body)| body.instructions().flat_map(|id| uses(module, body, id)));
    in_constants.chain(in_globals).chain(in_bodies).filter_map(Value::as_global).for_each(|id| counts[id] += 1);
    counts
}

/// The operands that relocations count through, for the token of a statepoint or of its landing pad.
fn live_pointers<'a>(module: &Module, body: &'a Body, token: InstId) -> Option<&'a [Value]> {
    let unwinds_to_token = |&id: &InstId| {
        let pad = body.operands(id).last().and_then(|target| target.as_block()).map(|block| &body.blocks[block].insts);
        matches!(body[id].op, Op::Invoke(_)) && pad.is_some_and(|insts| insts.contains(&token))
    };
    let statepoint = match body[token].op {
        Op::LandingPad { .. } => {
            body.layout.iter().filter_map(|&block| body.terminator(block)).find(unwinds_to_token)?
        }
        _ => token,
    };
    let parts = body.call_parts(statepoint, &module.types)?;
    let live = parts.bundles.iter().find_map(|bundle| match bundle.kind() {
        ValueKind::Bundle(group) if module.bundle_tags[body.groups[group].tag as usize] == b"gc-live" => Some(group),
        _ => None,
    });
    Some(live.map_or(parts.arguments, |group| body.group_operands(group)))
}

impl Writer<'_> {
    /// Blanks the control characters from `start` on. Those of a name could end a comment or steer a terminal.
    pub fn blank_controls(&mut self, start: usize) {
        for at in start..self.out.len() {
            match &mut self.out[at..] {
                [lead @ 0xc2, rest @ 0x80..=0x9f, ..] => (*lead, *rest) = (b' ', b' '),
                [byte, ..] if byte.is_ascii_control() => *byte = b' ',
                _ => {}
            }
        }
    }

    pub fn use_comment(&mut self, ty: TypeId, uses: u32) {
        self.start_comment();
        put!(self, "<", ty, "> [#uses=", uses, "]");
    }

    pub fn unknown_intrinsic_comment(&mut self, name: &[u8]) {
        let is_marked = self.has(Syntax::UnknownIntrinsicComments) && name.starts_with(b"llvm.");
        put!(self, (is_marked && intrinsics::lookup(name, self.release).is_none()).then_some("; Unknown intrinsic\n"));
    }

    pub fn class_mask_comment(&mut self, callee: Value, mask: Value) {
        let module = self.module;
        let is_test = callee.as_global().is_some_and(|id| module.globals[id].name().starts_with(b"llvm.is.fpclass"));
        if let Some(mask) = is_test.then(|| module.as_u64(mask)).flatten() {
            put!(self, "/* (", (mask == 0).then_some("none"));
            self.words(" ", FLOAT_CLASSES, mask);
            put!(self, ") */ ");
        }
    }

    /// Names the two pointers that a call with these operands relocates, if it is a `gc.relocate`.
    pub fn relocation_comment(&mut self, body: &Body, operands: &[Value]) {
        let module = self.module;
        let name = operands[0].as_global().map_or(&[][..], |callee| module.globals[callee].name());
        if !name.starts_with(b"llvm.experimental.gc.relocate") || !self.has(Syntax::RelocationComments) {
            return;
        }
        let live = operands[1].as_inst().and_then(|token| live_pointers(module, body, token)).unwrap_or_default();
        let pointer = |index: Value| live.get(usize::try_from(module.as_u64(index)?).ok()?).copied();
        if let (Some(base), Some(derived)) = (pointer(operands[2]), pointer(operands[3])) {
            put!(self, " ; (", base, ", ", derived, ")");
        }
    }
}
