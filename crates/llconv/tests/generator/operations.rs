//! Writes the operations of the table: plainly, as `llvm.vp.*`, or as constrained floating point.

use llconv_ir::FloatKind::{self, *};
use llconv_ir::Predicate;

use super::operands::WIDTHS;
use super::table::{Domain, FLAGGED, INSTRUCTIONS, INTRINSICS, Operand, Outcome, Row};
use super::types::{I1, I8, I32, Scalar, Type, Value, float, int, list};
use super::writer::Writer;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Instruction,
    Intrinsic,
    Predicated,
    Constrained,
}

/// The vector registers' own types. LLVM's back end takes few others in `llvm.vp.*`.
const PLAIN_FLOATS: &[FloatKind] = &[Float, Double];

/// LLVM 22 cannot compile these for x86, so there is no result to compare with.
const UNCOMPILED: &str = "vp.ceil vp.floor vp.round vp.roundeven vp.roundtozero vp.rint vp.nearbyint vp.copysign vp.lrint \
    vp.llrint vp.is.fpclass vp.minimum vp.maximum experimental.constrained.minimum experimental.constrained.maximum";

fn predicated_name(name: &str) -> String {
    format!("vp.{}", name.trim_start_matches("vector."))
}

fn constrained_name(name: &str) -> String {
    format!("experimental.constrained.{name}")
}

impl Writer {
    pub fn operation(&mut self) {
        use Form::*;
        let (form, tables): (Form, &[&[Row]]) = match self.dice.u8(..20) {
            0 => (Instruction, &[FLAGGED]),
            1..7 => (Instruction, &[INSTRUCTIONS]),
            7..16 => (Intrinsic, &[INTRINSICS]),
            16..18 => (Predicated, &[INSTRUCTIONS, INTRINSICS]),
            _ => (Constrained, &[INSTRUCTIONS, INTRINSICS]),
        };
        let rows = tables.iter().flat_map(|table| table.iter());
        let all: Vec<(&str, &Row)> = rows.flat_map(|row| row.0.split(' ').map(move |name| (name, row))).collect();
        loop {
            let (name, row) = self.pick(&all);
            // `trunc` is a cast in `llvm.vp.*` and rounds in constrained floating point.
            let rounds = name == "trunc" && matches!(row.1, Domain::Floats(_));
            let callee = match form {
                Instruction => return self.apply(&name.replace(',', " "), row, form),
                Intrinsic => name.to_owned(),
                Predicated => predicated_name(if rounds { "roundtozero" } else { name }),
                Constrained if name == "trunc" && !rounds => continue,
                Constrained if name == "fcmp" && self.dice.bool() => constrained_name("fcmps"),
                Constrained => constrained_name(name),
            };
            if self.has(&callee) && !UNCOMPILED.split(' ').any(|name| name == callee) {
                return self.apply(&callee, row, form);
            }
        }
    }

    fn element_in(&mut self, domain: Domain, form: Form) -> Type {
        match (domain, form) {
            (Domain::Ints(widths), _) => self.int_type(widths),
            (Domain::Floats(kinds), Form::Predicated | Form::Constrained) => {
                let is_taken =
                    |kind: &FloatKind| PLAIN_FLOATS.contains(kind) || (form == Form::Constrained && kind.bits() > 16);
                self.float_type(&kinds.iter().copied().filter(is_taken).collect::<Vec<_>>())
            }
            (Domain::Floats(kinds), _) => self.float_type(kinds),
            (Domain::Numbers, _) => self.number_type(),
        }
    }

    /// A narrower or a wider element, if there is one.
    fn resized_element(&mut self, ty: Type, is_wider: bool, form: Form) -> Option<Type> {
        let choices: Vec<Type> = match (ty.scalar, form) {
            (Scalar::Float(_), Form::Predicated) => PLAIN_FLOATS.iter().copied().map(float).collect(),
            (Scalar::Float(Float), Form::Instruction) if self.one_in(3) => vec![self.float_type(&[BFloat])],
            // LLVM 19 and later extend a vector of them to `x86_fp80` and `fp128` wrongly.
            (Scalar::Float(BFloat), _) if ty.lanes.is_some() => [Float, Double].map(float).into(),
            (Scalar::Float(_), Form::Instruction) => [Half, Float, Double, X86Fp80, Fp128].map(float).into(),
            (Scalar::Float(_), _) => [Float, Double, X86Fp80, Fp128].map(float).into(),
            _ => WIDTHS.iter().copied().map(int).collect(),
        };
        let fits = |other: &Type| if is_wider { other.bits() > ty.bits() } else { other.bits() < ty.bits() };
        self.dice.choice(choices.into_iter().filter(fits).collect::<Vec<_>>())
    }

    fn same_size(&mut self, ty: Type) -> Type {
        let size = ty.bits() * ty.count();
        let widths = [1, 4, 8, 16, 32, 64].into_iter().filter(|&bits| size.is_multiple_of(bits) && size / bits <= 8);
        let choices: Vec<Type> = widths.map(|bits| int(bits).times(size / bits)).chain([int(size)]).collect();
        self.pick(&choices)
    }

    /// The type of the operands, and the members of the result.
    fn signature(&mut self, &(_, domain, _, outcome): &Row, form: Form) -> (Type, Vec<Type>) {
        loop {
            let element = self.element_in(domain, form);
            let is_vector = form == Form::Predicated || matches!(outcome, Outcome::Total | Outcome::TotalButZero);
            let ty = if is_vector { self.vector_of(element) } else { self.maybe_vector_of(element) };
            let results = match outcome {
                Outcome::Same | Outcome::SameButZero => vec![ty],
                Outcome::Bools => vec![ty.of(I1)],
                Outcome::Other(domain) => vec![ty.of(self.element_in(domain, form))],
                Outcome::Narrower | Outcome::Wider => {
                    let Some(other) = self.resized_element(ty, matches!(outcome, Outcome::Wider), form) else {
                        continue;
                    };
                    vec![ty.of(other)]
                }
                Outcome::SameSize => vec![self.same_size(ty)],
                Outcome::WithOverflow => vec![ty, ty.of(I1)],
                Outcome::WithExponent => vec![ty, ty.of(I32)],
                Outcome::Pair => vec![ty, ty],
                Outcome::Total | Outcome::TotalButZero => vec![element],
            };
            return (ty, results);
        }
    }

    fn argument(&mut self, operand: Operand, ty: Type, result: Type, rounds: bool) -> Value {
        match operand {
            Operand::Any => self.operand(ty),
            Operand::Loaded => self.loaded(ty),
            Operand::Small | Operand::SmallSigned => self.small(ty, operand == Operand::SmallSigned),
            Operand::Divisor | Operand::SignedDivisor => self.divisor(ty, operand == Operand::SignedDivisor),
            Operand::Shift => self.shift(ty),
            Operand::InRange => self.in_range(ty, result.bits(), false),
            // One that is rounded may grow.
            Operand::InSignedRange => self.in_range(ty, result.bits() - 1 - u32::from(rounds), true),
            Operand::Mask if self.dice.bool() => self.operand(ty.of(I1)),
            Operand::Mask => self.loaded(ty.of(I1)),
            Operand::Start => self.operand(ty.element()),
            Operand::Exponents | Operand::Power => {
                let shape = if operand == Operand::Power { ty.element() } else { ty };
                let byte = self.loaded(shape.of(I8));
                self.cast("sext", &byte, shape.of(I32))
            }
            Operand::Scale => I32.named(self.dice.u32(..ty.bits() / 2)),
            Operand::Classes => I32.named(self.dice.u32(..1024)),
            Operand::False => I1.named(false),
        }
    }

    fn apply(&mut self, name: &str, row: &Row, form: Form) {
        let (mut ty, mut results) = self.signature(row, form);
        // These take no vectors.
        if form == Form::Constrained && matches!(row.0, "lrint lround" | "llrint llround") {
            (ty, results[0]) = (ty.element(), results[0].element());
        }
        let (result, rounds) = (results[0], row.0.contains("lround"));
        let arguments: Vec<Value> = row.2.iter().map(|&operand| self.argument(operand, ty, result, rounds)).collect();
        let predicate = matches!(row.0, "icmp" | "icmp,samesign" | "fcmp").then(|| self.predicate(ty, form));
        let mut value = match form {
            Form::Instruction => self.plain(name, predicate, &arguments, row.3, result),
            Form::Intrinsic if results.len() > 1 => {
                let pair = self.instruction(format!("call {{ {} }} @llvm.{name}({})", list(&results), list(arguments)));
                return self.note_members(&pair, &results);
            }
            Form::Intrinsic => self.intrinsic(result, name, arguments),
            Form::Predicated => self.predicated(name, predicate, &arguments, ty, result),
            Form::Constrained => self.constrained(name, predicate, &arguments, result),
        };
        if matches!(row.3, Outcome::SameButZero | Outcome::TotalButZero) {
            value = self.unsigned_zero(&value);
        }
        self.note(&value);
    }

    fn predicate(&mut self, ty: Type, form: Form) -> &'static str {
        let is_allowed = |predicate: &&Predicate| {
            let is_constant = matches!(predicate, Predicate::FFalse | Predicate::FTrue);
            predicate.is_float() == ty.is_float() && (form == Form::Instruction || !is_constant)
        };
        self.dice.choice(Predicate::ALL.iter().filter(is_allowed).collect::<Vec<_>>()).unwrap().keyword()
    }

    fn plain(&mut self, op: &str, predicate: Option<&str>, operands: &[Value], outcome: Outcome, ty: Type) -> Value {
        let text = match (operands, outcome) {
            ([x, y], _) => format!("{} {x}, {}", predicate.unwrap_or_default(), y.name),
            ([x], Outcome::Other(_) | Outcome::Narrower | Outcome::Wider | Outcome::SameSize) => format!("{x} to {ty}"),
            _ => list(operands),
        };
        self.emit(ty, format!("{op} {}", text.trim_start()))
    }

    fn predicated(&mut self, name: &str, predicate: Option<&str>, operands: &[Value], ty: Type, result: Type) -> Value {
        let (mut mask, length) = (self.operand(ty.of(I1)), self.length(ty));
        let mut arguments: Vec<String> = operands.iter().map(Value::to_string).collect();
        arguments.extend(predicate.map(|predicate| format!("metadata !\"{predicate}\"")));
        if result.lanes.is_none() && operands.len() == 1 {
            arguments.insert(0, self.operand(result).to_string());
        }
        match name {
            "vp.select" => mask = mask.ty.splat(true),
            _ => arguments.push(mask.to_string()),
        }
        arguments.push(length.to_string());
        let value = self.intrinsic(result, name, arguments);
        if result.lanes.is_none() { value } else { self.enabled_lanes(&value, &mask, &length) }
    }

    /// The others are poison, and become zero.
    pub fn enabled_lanes(&mut self, value: &Value, mask: &Value, length: &Value) -> Value {
        let ints = value.ty.of(I32);
        let first = self.emit(ints, format!("insertelement {ints} poison, {length}, i32 0"));
        let lengths = self.emit(ints, format!("shufflevector {first}, {ints} poison, {ints} zeroinitializer"));
        let steps = ints.named(format!("<{}>", list((0..ints.count()).map(|lane| I32.named(lane)))));
        let is_leading = self.compare("ult", &steps, &lengths);
        let is_enabled = self.binary("and", &is_leading, mask);
        self.select(&is_enabled, value, &value.ty.named("zeroinitializer"))
    }
}
