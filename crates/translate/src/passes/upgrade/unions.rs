//! Union types, which only LLVM 2.7 has.
//!
//! A union becomes a struct of an empty array for each member, so all at offset zero, and then its bytes.

use hashbrown::HashMap;
use llconv_ir::{AppendOnly, ConstantKind, Edit, Feature, Module, Op, Type, TypeId, Value};

use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    UNION: Rewritten "union" [V2_8..] case "unions",
        "union types", "Structs of the same size and alignment.";
    VALUE: Refused "union-value" [V2_8..] case "union_value",
        "a union as a value, other than zero or an integer constant", "";
}

pub(crate) const PASS: Pass = Pass { name: "upgrade/unions", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.lacks(Feature::UnionType) || !cx.has_type(|ty| matches!(ty, Type::Union(_))) {
        return Ok(());
    }
    cx.log.applied(&UNION);
    let refusal = || VALUE.refuse_here("a union as a value");
    cx.rewrite(Ops::GEP | Ops::MEMBER, |b, _, id| {
        let mut operands = b.body.operands(id).to_vec();
        match b.body[id].op {
            Op::Gep { source } => operands = stepped(b.module, source, &operands),
            _ if enters_union(b.module, b.type_of(operands[0]), &operands) => return Err(refusal()),
            _ => {}
        }
        b.body.set_operands(id, &operands);
        Ok(Edit::Keep)
    })?;
    let (mut layouts, module) = (cx.layouts(), &mut *cx.module);
    let mut structs = HashMap::new();
    for id in module.types.ids() {
        let Type::Union(members) = module.types[id].clone() else { continue };
        let size = layouts.of(&module.types, id).ok_or_else(refusal)?.size;
        let mut fields: Vec<TypeId> = members.iter().map(|&member| module.types.array(member, 0)).collect();
        fields.push(module.types.array(TypeId::I8, size));
        structs.insert(id, fields);
    }
    let mut is_kept = true;
    module.rebuild_constants(Value::from, |module, _, mut constant| {
        match (&constant.kind, structs.get(&constant.ty)) {
            (ConstantKind::Expr { op: Op::Gep { source }, .. }, _) => {
                constant.operands = module.appending(|module| stepped(module, *source, &constant.operands)).into();
            }
            (ConstantKind::Aggregate, Some(fields)) => {
                let members = spelled_out(module, fields, constant.operands[0], layouts.data_layout.big_endian);
                is_kept &= members.is_some();
                constant.operands = members.unwrap_or_default().into();
            }
            _ => {}
        }
        module.constants.intern(constant)
    });
    for (id, fields) in structs {
        module.types.define(id, Type::Struct(llconv_ir::StructBody { fields: fields.into(), packed: false }));
    }
    is_kept.then_some(()).ok_or_else(refusal)
}

fn enters_union(module: &Module, aggregate: TypeId, operands: &[Value]) -> bool {
    let indices: Vec<Value> = operands.iter().copied().filter(|operand| operand.as_index().is_some()).collect();
    let mut entered = (0..indices.len()).filter_map(|count| module.extracted_type(aggregate, &indices[..count]));
    entered.any(|ty| matches!(module.types[ty], Type::Union(_)))
}

/// The operands of a `getelementptr`, with a step into the empty array after each choice of a member.
fn stepped(module: &mut AppendOnly, mut ty: TypeId, operands: &[Value]) -> Vec<Value> {
    let mut stepped: Vec<Value> = operands.iter().copied().take(2).collect();
    for &index in operands.iter().skip(2) {
        stepped.push(index);
        if matches!(module.types[ty], Type::Union(_)) {
            stepped.push(module.int(TypeId::I32, 0));
        }
        ty = module.types.member(ty, module.as_u64(index).unwrap_or(0)).unwrap_or_default();
    }
    stepped
}

/// The members of the struct that stands for a union constant.
fn spelled_out(module: &mut Module, fields: &[TypeId], member: Value, big_endian: bool) -> Option<Vec<Value>> {
    let mut members: Vec<Value> = fields.iter().map(|&field| module.zero(field)).collect();
    if !module.is_zero(member) {
        let constant = module.constants.get(member)?;
        let ConstantKind::Bits(bits) = constant.kind else { return None };
        let mut bytes = bits.to_le_bytes()[..module.types.packed_size(constant.ty)?].to_vec();
        if big_endian {
            bytes.reverse();
        }
        let storage = *fields.last()?;
        let size =
            module.types.member_count(storage).filter(|&size| size <= llconv_ir::limits::EXPANDED_MEMBERS.into());
        bytes.resize(size? as usize, 0);
        *members.last_mut()? = module.constants.leaf(storage, ConstantKind::Data(bytes.into()));
    }
    Some(members)
}
