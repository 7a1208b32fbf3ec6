//! `callbr` as a plain call and a `switch`. The assembly jumps to labels of its own, each of which gives an added output
//! the number of its target. So every output holds on every edge.

use llconv_ir::{AttributeSetId, Builder, Edit, InstId, Op, TypeId, Value};

use super::site::{Operand, Site};
use crate::build::inline_asm::replace_references;
use crate::facts::assembly::Jumps;

/// Private to the object, and different in each copy of the statement.
fn label(target: usize) -> String {
    format!("${{:private}}goto${{:uid}}_{target}")
}

pub(super) fn replace(b: &mut Builder<'_>, id: InstId, mut site: Site, jumps: Jumps) -> Edit {
    let labels: Vec<usize> = site.operands.iter().filter(|it| it.is_label()).map(|operand| operand.number).collect();
    site.asm.text = replace_references(&site.asm.text, |reference| {
        let prefix = if reference.modifier.is_empty() { jumps.immediate } else { "" };
        Some(format!("{prefix}{}", label(1 + labels.binary_search(&reference.operand).ok()?)))
    });
    let count = site.operands.len();
    site.operands.retain(|operand| !operand.is_label());
    let outputs = site.operands.iter().take_while(|operand| operand.constraint.starts_with(b"=")).count();
    let direct_outputs = site.operands[..outputs].iter().filter(|operand| operand.argument.is_none()).count();
    let added = |constraint: &[u8], number| Operand { constraint: constraint.to_vec(), number, argument: None };
    site.operands.insert(outputs, added(b"=r", count));
    site.operands.push(added(b"~{cc}", count + 1));
    site.renumber();
    site.asm.text.extend(landings(jumps, outputs, labels.len()).bytes());
    site.asm.side_effects = true;

    let (old_type, targets) = (b.body[id].ty, std::mem::take(&mut site.targets));
    let mut members: Vec<TypeId> = match direct_outputs {
        0 => Vec::new(),
        1 => vec![old_type],
        _ => b.module.types[old_type].children().collect(),
    };
    members.push(TypeId::I32);
    let mut list = b.module.attributes[site.call.attributes].clone();
    list.result = AttributeSetId::default();
    site.call.attributes = b.module.attributes_mut().list(list);
    b.body[id].ty = if direct_outputs == 0 { TypeId::I32 } else { b.module.types_mut().tuple(&members) };
    site.store(b, id);
    b.place(id);

    let mut values: Vec<Value> = match direct_outputs {
        0 => vec![id.into()],
        _ => (0..members.len() as u32).map(|index| b.extract_value(id.into(), index)).collect(),
    };
    let mut operands: Vec<Value> = values.pop().into_iter().chain(targets.first().copied()).collect();
    let result = if values.len() > 1 { Some(b.build_aggregate(old_type, &values)) } else { values.pop() };
    for (&target, number) in targets.iter().zip(0..).skip(1) {
        operands.extend([b.module.int(TypeId::I32, number), target]);
    }
    b.emit(Op::Switch, TypeId::VOID, &operands);
    result.map_or(Edit::Done, Edit::Replace)
}

/// What follows the assembly: for its own end and for each label, code that sets the output and leaves.
fn landings(jumps: Jumps, output: usize, labels: usize) -> String {
    let set = |number: usize| jumps.set.replace("OPERAND", &output.to_string()).replace("NUMBER", &number.to_string());
    let leave = jumps.jump.replace("LABEL", &label(0));
    let others: String = (1..=labels).map(|at| format!("\n\t{leave}\n{}:\n\t{}", label(at), set(at))).collect();
    format!("\n\t{}{others}\n{}:", set(0), label(0))
}
