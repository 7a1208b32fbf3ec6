//! Inline PTX. The library gives it only pointers, `float`, `double` and integers of 8 to 64 bits.

use llconv_ir::AttributeKind::{Memory, NoUnwind, ReadNone, WillReturn};
use llconv_ir::{
    Attribute, AttributeListId, Body, Builder, CastOp, ConstantKind, Edit, InlineAsm, InstId, Module, Op, Payload,
    Place, Predicate, TypeId, Value,
};

use super::UNSUPPORTED;
use crate::build::inline_asm::{Effects, assembly_callee, call_assembly, replace_references, tied_output};
use crate::{Context, Ops, Pass, Refusal, rules};

rules! {
    OPERANDS: Rewritten "nvvm-assembly-operand" [V7..] case "nvvm_forms",
        "for `nvvm`: predicates, 16-bit floats, vectors and `i128` as operands of inline assembly", "Integers.";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/assembly", run, rules: RULES };

/// Gives the calls that [`pure`] has marked their attributes.
pub(super) const PURITY: Pass = Pass { name: "nvvm/pure-assembly", run: state_purity, rules: &[] };

/// Stands in for the attributes until they have been rounded, which would report them as the module's own losses.
const PURE: &[u8] = b"llconv-pure";

/// It only computes.
pub(super) fn pure(b: &mut Builder<'_>, result: TypeId, text: &str, operands: &[Value]) -> Value {
    let value = call(b, result, text, operands, Effects::Unstated);
    let attributes = b.module.attributes_mut();
    let list = attributes.edit(AttributeListId::EMPTY, Place::Function, |set| set.push(Attribute::string(PURE, b"")));
    value.as_inst().and_then(|id| b.body[id].op.call_mut()).into_iter().for_each(|call| call.attributes = list);
    value
}

fn state_purity(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_marked = |module: &Module, body: &Body, id: InstId| {
        let attributes = &module.attributes;
        body[id]
            .op
            .call()
            .is_some_and(|call| attributes.find_string(attributes[call.attributes].function, PURE).is_some())
    };
    let own = match cx.lacks(Memory) {
        true => vec![ReadNone.into(), NoUnwind.into()],
        false => vec![Attribute::Known(Memory, Payload::Int(0)), NoUnwind.into(), WillReturn.into()],
    };
    let list = cx.module.attributes.edit(AttributeListId::EMPTY, Place::Function, |set| *set = own);
    cx.rewrite_where(Ops::CALL, is_marked, |b, _, id| {
        b.body[id].op.call_mut().into_iter().for_each(|call| call.attributes = list);
        Ok(Edit::Keep)
    })
}

/// It stays in its place among accesses to memory.
pub(super) fn ordered(b: &mut Builder<'_>, result: TypeId, text: &str, operands: &[Value]) -> Value {
    call(b, result, text, operands, Effects::Memory)
}

/// Each result and operand gets the register that its type asks for.
pub(super) fn call(b: &mut Builder<'_>, result: TypeId, text: &str, operands: &[Value], effects: Effects) -> Value {
    let outputs = results_of(b.module, result).into_iter().map(|ty| format!("={}", register(b.module, ty)));
    let inputs = operands.iter().map(|&operand| register(b.module, b.type_of(operand)).to_owned());
    let clobber = (effects != Effects::Unstated).then(|| "~{memory}".to_owned());
    let constraints: Vec<String> = outputs.chain(inputs).chain(clobber).collect();
    call_assembly(b, result, text, &constraints.join(","), operands, effects)
}

/// The fields of a struct, nothing for `void`, or else the type itself.
pub(super) fn results_of(module: &Module, ty: TypeId) -> Vec<TypeId> {
    let alone = || Some(ty).into_iter().filter(|&ty| ty != TypeId::VOID).collect();
    module.types.struct_body(ty).map_or_else(alone, |body| body.fields.to_vec())
}

/// Undoes [`results_of`], for values. Any value stands for `void`.
pub(super) fn result_from(b: &mut Builder<'_>, ty: TypeId, values: &[Value]) -> Value {
    match b.module.types.struct_body(ty) {
        Some(_) => b.build_aggregate(ty, values),
        None => values.first().copied().unwrap_or(Value::ABSENT),
    }
}

/// The type that a call with these results has.
pub(super) fn result_type(b: &mut Builder<'_>, results: &[TypeId]) -> TypeId {
    match *results {
        [] => TypeId::VOID,
        [only] => only,
        _ => b.module.types_mut().tuple(results),
    }
}

/// Each of the `count` results of a call.
pub(super) fn results(b: &mut Builder<'_>, call: Value, count: usize) -> Vec<Value> {
    if count == 1 { vec![call] } else { (0..count as u32).map(|index| b.extract_value(call, index)).collect() }
}

/// For a number, or a vector of them.
pub(super) fn size_of(module: &Module, ty: TypeId) -> Option<u32> {
    let lanes = module.types.lanes(ty).map_or(1, |lanes| lanes.count);
    module.types.number_bits(module.types.scalar(ty))?.checked_mul(lanes)
}

fn register(module: &Module, ty: TypeId) -> &'static str {
    match (ty, size_of(module, ty)) {
        (TypeId::FLOAT, _) => "f",
        (TypeId::DOUBLE, _) => "d",
        (_, Some(..=16)) => "h",
        (_, Some(32)) => "r",
        (_, Some(128)) => "q",
        _ => "l",
    }
}

fn is_accepted(module: &Module, ty: TypeId) -> bool {
    matches!(ty, TypeId::I8 | TypeId::I16 | TypeId::I32 | TypeId::I64 | TypeId::FLOAT | TypeId::DOUBLE)
        || module.types.address_space(ty).is_some()
}

fn assembly_of<'m>(module: &'m Module, body: &Body, id: InstId) -> Option<&'m InlineAsm> {
    body[id].op.call()?;
    if let ConstantKind::InlineAsm(asm) = &module.constants.get(body.operands(id)[0])?.kind { Some(asm) } else { None }
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_wanted = |module: &Module, body: &Body, id: InstId| {
        assembly_of(module, body, id).is_some_and(|asm| {
            let params = module.types[asm.function_type].children().skip(1);
            asm.intel_dialect || !params.chain(results_of(module, body[id].ty)).all(|ty| is_accepted(module, ty))
        })
    };
    cx.rewrite_where(Ops::CALL, is_wanted, |b, log, id| {
        log.applied(&OPERANDS);
        let result = with_plain_operands(b, id)
            .ok_or_else(|| UNSUPPORTED.refuse_anywhere("such operands of inline assembly"))?;
        Ok(if b.body[id].ty == TypeId::VOID { Edit::Done } else { b.replace(id, result) })
    })
}

/// How an operand gets into or out of the text.
#[derive(Clone, Copy, PartialEq)]
enum Passage {
    /// As a value of this type.
    As(TypeId),
    /// In a predicate register that the text declares, and outside it as an `i16`.
    Predicate,
    /// In a register of 128 bits that the text declares, and outside it as two `i64`.
    Halves,
}

impl Passage {
    fn of(module: &Module, ty: TypeId, constraint: &str) -> Option<Passage> {
        Some(match size_of(module, ty) {
            _ if is_accepted(module, ty) => Passage::As(ty),
            Some(1) if constraint.contains('b') => Passage::Predicate,
            Some(..=16) => Passage::As(TypeId::I16),
            Some(..=32) => Passage::As(TypeId::I32),
            Some(..=64) => Passage::As(TypeId::I64),
            Some(128) => Passage::Halves,
            _ => return None,
        })
    }

    fn types(self) -> Vec<TypeId> {
        match self {
            Passage::As(ty) => vec![ty],
            Passage::Predicate => vec![TypeId::I16],
            Passage::Halves => vec![TypeId::I64; 2],
        }
    }

    /// The declaration of its register, and the instructions that fill it from an operand and empty it into one.
    fn moves(self, name: &str, operand: usize) -> Option<[String; 3]> {
        let halves = format!("{{${operand}, ${}}}", operand + 1);
        Some(match self {
            Passage::As(_) => return None,
            Passage::Predicate => [
                format!(".reg .pred {name};\n"),
                format!("setp.ne.b16 {name}, ${operand}, 0;\n"),
                format!("\nselp.b16 ${operand}, 1, 0, {name};"),
            ],
            Passage::Halves => [
                format!(".reg .b128 {name};\n"),
                format!("mov.b128 {name}, {halves};\n"),
                format!("\nmov.b128 {halves}, {name};"),
            ],
        })
    }

    fn enter(self, b: &mut Builder<'_>, value: Value) -> Option<Vec<Value>> {
        if self == Passage::As(b.type_of(value)) {
            return Some(vec![value]);
        }
        let bits = size_of(b.module, b.type_of(value))?;
        if self == Passage::Halves {
            return Some(halves_of(b, value).to_vec());
        }
        let int = b.module.types_mut().int(bits);
        let value = b.bitcast(value, int);
        Some(vec![b.resize(value, self.types()[0], false)])
    }

    fn leave(self, b: &mut Builder<'_>, parts: &[Value], ty: TypeId) -> Option<Value> {
        Some(match self {
            Passage::As(own) if own == ty => parts[0],
            Passage::As(_) => {
                let bits = size_of(b.module, ty)?;
                let int = b.module.types_mut().int(bits);
                let value = b.resize(parts[0], int, false);
                b.bitcast(value, ty)
            }
            Passage::Predicate => b.cmp_with(Predicate::Ne, parts[0], 0),
            Passage::Halves => from_halves(b, [parts[0], parts[1]], ty),
        })
    }
}

/// The low and the high half of 128 bits.
pub(super) fn halves_of(b: &mut Builder<'_>, value: Value) -> [Value; 2] {
    let int = b.module.types_mut().int(128);
    let whole = b.bitcast(value, int);
    [whole, b.binary_with(llconv_ir::BinaryOp::LShr, whole, 64)].map(|half| b.cast(CastOp::Trunc, half, TypeId::I64))
}

pub(super) fn from_halves(b: &mut Builder<'_>, halves: [Value; 2], ty: TypeId) -> Value {
    let int = b.module.types_mut().int(128);
    let [low, high] = halves.map(|half| b.cast(CastOp::ZExt, half, int));
    let high = b.binary_with(llconv_ir::BinaryOp::Shl, high, 64);
    let whole = b.binary(llconv_ir::BinaryOp::Or, high, low);
    b.bitcast(whole, ty)
}

fn with_plain_operands(b: &mut Builder<'_>, id: InstId) -> Option<Value> {
    let (old, ty) = (assembly_of(b.module, b.body, id)?.clone(), b.body[id].ty);
    let (outputs, inputs) = (results_of(b.module, ty), b.body.call_parts(id, &b.module.types)?.arguments.to_vec());
    let old_constraints: Vec<&str> = str::from_utf8(&old.constraints).ok()?.split_terminator(',').collect();
    let (own, clobbers) = old_constraints.split_at_checked(outputs.len() + inputs.len())?;
    (!own.iter().any(|constraint| constraint.contains('*'))).then_some(())?;

    // For each old operand: its passage, the number of its first new one, and what the text is to call it.
    let mut operands: Vec<(Passage, usize, String)> = Vec::new();
    let (mut constraints, mut result_types, mut arguments) = (Vec::<String>::new(), Vec::new(), Vec::new());
    let (mut before, mut after) = (String::new(), String::new());
    for (position, &constraint) in own.iter().enumerate() {
        let input = position.checked_sub(outputs.len()).map(|index| inputs[index]);
        let tied = tied_output(constraint.as_bytes()).and_then(|output| operands.get(output));
        let operand_type = input.map_or_else(|| outputs[position], |input| b.type_of(input));
        let passage = Passage::of(
            b.module,
            operand_type,
            if tied.is_some() { own[tied_output(constraint.as_bytes())?] } else { constraint },
        )?;
        // The text may open a scope for later text, so it gets none of its own, and names that no copy of it has.
        let name = tied.map_or_else(|| format!("%operand{position}_${{:uid}}"), |output| output.2.clone());
        let first = constraints.len();
        match passage.moves(&name, first) {
            Some([declaration, filling, emptying]) => {
                before += if tied.is_some() { "" } else { &declaration };
                if input.is_some() {
                    before += &filling
                } else {
                    after += &emptying
                }
                let mark = if input.is_some() { "" } else { "=" };
                constraints.extend(passage.types().iter().map(|&ty| format!("{mark}{}", register(b.module, ty))));
            }
            None => constraints.push(tied.map_or_else(|| constraint.to_owned(), |output| output.1.to_string())),
        }
        match input {
            Some(input) => arguments.extend(passage.enter(b, input)?),
            None => result_types.extend(passage.types()),
        }
        operands.push((passage, first, name));
    }
    let text = replace_references(&old.text, |mut reference| match operands.get(reference.operand)? {
        &(Passage::As(_), number, _) => {
            reference.operand = number;
            Some(reference.text())
        }
        (.., name) => Some(name.clone()),
    });
    constraints.extend(clobbers.iter().map(|&clobber| clobber.to_owned()));

    let (result, params) =
        (result_type(b, &result_types), arguments.iter().map(|&it| b.type_of(it)).collect::<Vec<_>>());
    let function_type = b.module.types_mut().function(result, &params, false);
    let text = [before.as_bytes(), &text, after.as_bytes()].concat();
    let new = InlineAsm { function_type, text, constraints: constraints.join(",").into(), intel_dialect: false, ..old };
    let callee = assembly_callee(b, new);
    let call = b.call(function_type, callee, &arguments);
    let function = b.module.attributes[b.body[id].op.call()?.attributes].function;
    if let Op::Call(call) = &mut b.body[call].op {
        call.attributes = b.module.attributes_mut().list(llconv_ir::AttributeList { function, ..Default::default() });
    }
    let parts = results(b, call.into(), result_types.len());
    let values = outputs.iter().zip(&operands).map(|(&ty, &(passage, first, _))| passage.leave(b, &parts[first..], ty));
    let values: Vec<Value> = values.collect::<Option<_>>()?;
    Some(result_from(b, ty, &values))
}
