//! Operands with modifiers in Intel's dialect of assembly, as in `mov ${0:q}, rbx`, on which old back ends stop.
//!
//! A modifier that asks for the operand's own width goes. For any other the operand is bound to one register, whose parts
//! the text can then name itself.

use llconv_ir::{ConstantKind, IdMap, InlineAsm, Layouts, Triple, TypeId, Types, Value};

use crate::build::inline_asm::{Reference, asm_operands, replace_references, tied_output};
use crate::facts::assembly::{Assembly, X86_REGISTERS};
use crate::{Context, Pass, Refusal, Route, rules};

rules! {
    SPELLED: Rewritten "asm-modifier" [..=V10] case "asm_modifiers",
        "a modifier such as `${0:q}` in assembly of Intel's dialect",
        "The plain operand if it has that width, or else the name of a register that it is bound to.";
    UNKNOWN: PassedOn "asm-modifier-unknown" [..=V10] case "asm_modifiers_unknown",
        "any other modifier there, or one for which no register is free", "The back end fails, if the function is compiled.";
}

pub(crate) const PASS: Pass = Pass { name: "lower/asm-modifiers", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (route, triple) = (cx.route(), cx.triple());
    if !route.loses(Assembly::IntelModifiers) || !triple.is_x86() {
        return Ok(());
    }
    let (mut layouts, mut replacements) = (cx.layouts(), IdMap::default());
    for id in cx.module.constants.ids() {
        let ConstantKind::InlineAsm(asm) = &cx.module.constants[id].kind else { continue };
        if !asm.intel_dialect {
            continue;
        }
        let mut statement = Statement::new(asm, &cx.module.types, &mut layouts, triple, route);
        let text = replace_references(&asm.text, |reference| {
            let spelled = statement.spell(reference);
            // A label is named so only in a `callbr`, which is gone.
            if spelled.is_none() && reference.modifier != "l" {
                let construct =
                    format!("the modifier `{}` in Intel's assembly, on which the back end fails", reference.modifier);
                cx.log.report(&UNKNOWN, &construct);
            }
            spelled
        });
        if text != asm.text {
            cx.log.applied(&SPELLED);
            let new = InlineAsm { text, constraints: statement.constraints.join(",").into_bytes(), ..(**asm).clone() };
            let ty = cx.module.constants[id].ty;
            replacements.insert(Value::from(id), cx.module.constants.leaf(ty, ConstantKind::InlineAsm(new.into())));
        }
    }
    if !replacements.is_empty() {
        cx.module.replace_uses(|value| replacements.get(&value).copied().unwrap_or(value));
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Register {
    /// A row of [`X86_REGISTERS`].
    General(usize),
    Vector(usize),
}

impl Register {
    fn named(name: &str) -> Option<Register> {
        let name = name.to_ascii_lowercase();
        if let [b'x'..=b'z', b'm', b'm', ..] = name.as_bytes() {
            return name[3..].parse().ok().map(Register::Vector);
        }
        let is_named = |&row: &usize| {
            X86_REGISTERS[row].contains(&&name[..]) || Register::General(row).second_byte().is_some_and(|it| it == name)
        };
        (0..X86_REGISTERS.len()).find(is_named).map(Register::General)
    }

    fn part(self, bytes: u64) -> Option<String> {
        match (self, bytes) {
            (Register::General(row), 1 | 2 | 4 | 8) => Some(X86_REGISTERS[row][bytes.ilog2() as usize].to_owned()),
            (Register::Vector(number), 16) => Some(format!("xmm{number}")),
            (Register::Vector(number), 32) => Some(format!("ymm{number}")),
            (Register::Vector(number), 64) => Some(format!("zmm{number}")),
            _ => None,
        }
    }

    fn second_byte(self) -> Option<String> {
        self.part(2)?.strip_suffix('x').map(|letter| format!("{letter}h"))
    }
}

struct Statement {
    constraints: Vec<String>,
    /// The size of each operand.
    bytes: Vec<Option<u64>>,
    /// Those that the text or a constraint names.
    taken: Vec<Register>,
    is_64_bit: bool,
    route: Route,
}

impl Statement {
    fn new(asm: &InlineAsm, types: &Types, layouts: &mut Layouts, triple: Triple, route: Route) -> Statement {
        let (text, constraints) = (String::from_utf8_lossy(&asm.text), String::from_utf8_lossy(&asm.constraints));
        let words = [&text, &constraints].into_iter().flat_map(|it| it.split(|c: char| !c.is_ascii_alphanumeric()));
        let mut taken: Vec<Register> = Vec::new();
        for register in words.filter_map(Register::named) {
            taken.extend(Some(register).filter(|register| !taken.contains(register)));
        }
        let (result, params, _) = types.signature(asm.function_type).unwrap_or((TypeId::VOID, &[], false));
        let results: Vec<TypeId> =
            if types.struct_body(result).is_some() { types[result].children().collect() } else { vec![result] };
        let (mut results, mut params) = (results.iter(), params.iter());
        let bytes = constraints.split(',').map(|constraint| {
            let takes_argument = asm_operands(constraint.as_bytes()).next().is_some();
            let ty = if takes_argument { params.next() } else { results.next() };
            Some(layouts.of(types, *ty?)?.size)
        });
        let (bytes, constraints) = (bytes.collect(), constraints.split(',').map(str::to_owned).collect());
        Statement { constraints, bytes, taken, is_64_bit: triple.is_x86_64(), route }
    }

    fn spell(&mut self, Reference { operand, modifier }: Reference<'_>) -> Option<String> {
        let plain = format!("${operand}");
        let own = tied_output(self.constraints.get(operand)?.as_bytes()).unwrap_or(operand);
        let code = self.constraints.get(own)?.trim_start_matches(['=', '&', '%']).to_owned();
        let is_constant =
            matches!(&code[..], "i" | "n" | "s" | "X" | "I" | "J" | "K" | "L" | "M" | "N" | "O" | "e" | "Z");
        let wanted = match modifier {
            "" => return Some(plain),
            "c" | "P" if code == "n" || self.route.lacks(Assembly::IntelOffsets) => return Some(plain),
            "b" | "h" => 1,
            "w" => 2,
            "q" if self.is_64_bit => 8,
            "k" | "q" => 4,
            "x" => 16,
            "t" => 32,
            "g" => 64,
            _ => return None,
        };
        let has_width = self.bytes[own].is_some_and(|bytes| bytes == wanted || (wanted == 16 && bytes < 16));
        if is_constant || code.starts_with('*') || (has_width && modifier != "h") {
            return Some(plain);
        }
        let register = match code.strip_prefix('{') {
            Some(name) => Register::named(name.strip_suffix('}')?)?,
            None => self.bind(own, &code)?,
        };
        if modifier == "h" { register.second_byte() } else { register.part(wanted) }
    }

    /// Gives an operand a register of its class that nothing else in the statement names.
    fn bind(&mut self, operand: usize, class: &str) -> Option<Register> {
        let general = (0..X86_REGISTERS.len()).map(Register::General);
        let is_old = |register: &Register| register.part(4).is_some_and(|name| name.starts_with('e'));
        let candidates: Vec<Register> = match (class, self.is_64_bit) {
            ("r" | "q", true) => general.collect(),
            ("r", false) | ("R", _) => general.filter(is_old).collect(),
            ("q" | "Q", _) => general.filter(|register| register.second_byte().is_some()).collect(),
            ("x" | "v", _) => (0..if self.is_64_bit { 16 } else { 8 }).map(Register::Vector).collect(),
            _ => return None,
        };
        let register = candidates.into_iter().find(|register| !self.taken.contains(register))?;
        self.taken.push(register);
        let name = register.part(2).filter(|name| !name.starts_with('r')).or(register.part(8)).or(register.part(16))?;
        self.constraints[operand] = self.constraints[operand].replace(class, &format!("{{{name}}}"));
        Some(register)
    }
}
