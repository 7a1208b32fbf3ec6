//! The constraints and the text of inline assembly, and calls to it.

use llconv_ir::AttributeKind::{Convergent, NoUnwind};
use llconv_ir::{AttributeList, Builder, ConstantKind, InlineAsm, TypeId, Value};

/// What new inline assembly may do beside giving its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effects {
    /// It has no `sideeffect`, and promises nothing.
    Unstated,
    Memory,
    /// That, together with other threads.
    Convergent,
}

pub(crate) fn assembly_callee(b: &mut Builder<'_>, assembly: InlineAsm) -> Value {
    let pointer = b.module.pointer_to(assembly.function_type, 0);
    b.module.constants_mut().leaf(pointer, ConstantKind::InlineAsm(Box::new(assembly)))
}

pub(crate) fn call_assembly(
    b: &mut Builder<'_>,
    result: TypeId,
    text: &str,
    constraints: &str,
    operands: &[Value],
    effects: Effects,
) -> Value {
    let params: Vec<TypeId> = operands.iter().map(|&operand| b.type_of(operand)).collect();
    let function_type = b.module.types_mut().function(result, &params, false);
    let assembly = InlineAsm {
        function_type,
        text: text.into(),
        constraints: constraints.into(),
        side_effects: matches!(effects, Effects::Memory | Effects::Convergent),
        align_stack: false,
        intel_dialect: false,
        unwinds: false,
    };
    let callee = assembly_callee(b, assembly);
    let call = b.call(function_type, callee, operands);
    let attributes = match effects {
        Effects::Convergent => vec![Convergent.into(), NoUnwind.into()],
        Effects::Unstated | Effects::Memory => Vec::new(),
    };
    let function = b.module.attributes_mut().set(attributes);
    let list = b.module.attributes_mut().list(AttributeList { function, ..AttributeList::default() });
    b.body[call].op.call_mut().into_iter().for_each(|call| call.attributes = list);
    call.into()
}

/// The constraints of inline assembly that take an argument, in order.
pub(crate) fn asm_operands(constraints: &[u8]) -> impl Iterator<Item = &[u8]> {
    let takes_argument = |constraint: &&[u8]| !matches!(constraint, [] | [b'~' | b'!', ..] | [b'=', ..]);
    constraints.split(|&byte| byte == b',').filter(move |part| takes_argument(part) || part.starts_with(b"=*"))
}

/// Where the text of inline assembly names an operand, as `$1` or `${1:w}`.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub(crate) operand: usize,
    /// Empty for none.
    pub(crate) modifier: &'a str,
}

impl Reference<'_> {
    pub(crate) fn text(self) -> String {
        match self.modifier {
            "" => format!("${{{}}}", self.operand),
            modifier => format!("${{{}:{modifier}}}", self.operand),
        }
    }
}

/// The text with what `replacement` gives for each reference, if anything.
pub(crate) fn replace_references(text: &[u8], mut replacement: impl FnMut(Reference<'_>) -> Option<String>) -> Vec<u8> {
    let (mut new, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.iter().position(|&byte| byte == b'$') {
        new.extend(&rest[..start]);
        rest = &rest[start..];
        let (length, inner) = match &rest[1..] {
            [b'{', after @ ..] => {
                let inner = after.split(|&byte| byte == b'}').next().unwrap_or_default();
                (inner.len() + 3, inner)
            }
            [b'0'..=b'9', ..] => {
                let digits = rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                (digits + 1, &rest[1..=digits])
            }
            _ => (2, &[][..]),
        };
        let inner = str::from_utf8(inner).unwrap_or_default();
        let (number, modifier) = inner.split_once(':').unwrap_or((inner, ""));
        let replaced = number.parse().ok().and_then(|operand| replacement(Reference { operand, modifier }));
        let (own, after) = rest.split_at(length.min(rest.len()));
        new.extend(replaced.as_ref().map_or(own, |replaced| replaced.as_bytes()));
        rest = after;
    }
    new.extend(rest);
    new
}

/// The number of the output that an input is tied to.
pub(crate) fn tied_output(constraint: &[u8]) -> Option<usize> {
    let digits = constraint.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&constraint[..digits]).ok()?.parse().ok()
}
