//! Writes functions, instruction by instruction, and keeps their checksums.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use std::mem;

use fastrand::Rng;
use llconv_ir::{Release, intrinsics};

use super::types::{I1, I64, Scalar, Type, Value, int, list};

pub struct Writer {
    pub dice: Rng,
    pub release: Release,
    pub body: Body,
    /// Types come first, since a struct must be defined before an instruction asks for its size.
    pub types: String,
    globals: String,
    /// Those that any part may ask for.
    shared: BTreeSet<String>,
    names: u32,
}

/// The function being written.
pub struct Body {
    allocas: String,
    text: String,
    pub block: String,
    pub sum: Value,
    /// Results that dominate the point reached. Every bit of theirs is defined.
    pub values: Vec<Value>,
}

impl Body {
    fn new() -> Body {
        let (allocas, text) = Default::default();
        Body { allocas, text, block: "entry".to_owned(), sum: I64.named(0), values: Vec::new() }
    }
}

impl Writer {
    pub fn new(release: Release) -> Writer {
        let (types, globals, shared) = Default::default();
        Writer { dice: Rng::with_seed(0), release, body: Body::new(), types, globals, shared, names: 0 }
    }

    pub fn finish(self) -> String {
        let shared: String = self.shared.into_iter().map(|text| text + "\n").collect();
        format!("\n{}{shared}{}", self.types, self.globals)
    }

    /// Whether the release has an intrinsic, named without `llvm.`.
    pub fn has(&self, name: &str) -> bool {
        intrinsics::by_base_name(&format!("llvm.{name}"), self.release).is_some()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.dice.choice(choices).unwrap()
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.dice.u8(..count) == 0
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn share(&mut self, global: impl Into<String>) {
        self.shared.insert(global.into());
    }

    /// Defines a variable or an alias, and returns its name.
    pub fn global(&mut self, definition: impl Display) -> String {
        let name = self.name("@g");
        writeln!(self.globals, "{name} = {definition}").unwrap();
        name
    }

    /// May be called while another function is being written.
    pub fn function(&mut self, signature: &str, write: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.body, Body::new());
        write(self);
        let Body { allocas, text, .. } = mem::replace(&mut self.body, outer);
        writeln!(self.globals, "\ndefine {signature} {{\nentry:\n{allocas}{text}}}").unwrap();
    }

    pub fn enter(&mut self, block: &str) {
        writeln!(self.body.text, "{block}:").unwrap();
        self.body.block = block.to_owned();
    }

    pub fn line(&mut self, line: impl Display) {
        writeln!(self.body.text, "  {line}").unwrap();
    }

    /// Returns the name of the result, for types that are no [`Type`].
    pub fn instruction(&mut self, text: impl Display) -> String {
        let name = self.name("%v");
        self.line(format_args!("{name} = {text}"));
        name
    }

    pub fn emit(&mut self, ty: Type, text: impl Display) -> Value {
        ty.named(self.instruction(text))
    }

    pub fn alloca(&mut self, operands: impl Display) -> String {
        let name = self.name("%slot");
        writeln!(self.body.allocas, "  {name} = alloca {operands}").unwrap();
        name
    }

    pub fn binary(&mut self, op: &str, x: &Value, y: &Value) -> Value {
        self.emit(x.ty, format!("{op} {x}, {}", y.name))
    }

    pub fn binary_with(&mut self, op: &str, x: &Value, literal: impl Display) -> Value {
        self.binary(op, x, &x.ty.splat(literal))
    }

    pub fn compare(&mut self, predicate: &str, x: &Value, y: &Value) -> Value {
        let op = if x.ty.is_float() { "fcmp" } else { "icmp" };
        self.emit(x.ty.of(I1), format!("{op} {predicate} {x}, {}", y.name))
    }

    pub fn select(&mut self, condition: &Value, x: &Value, y: &Value) -> Value {
        self.emit(x.ty, format!("select {condition}, {x}, {y}"))
    }

    pub fn cast(&mut self, op: &str, x: &Value, ty: Type) -> Value {
        if x.ty == ty { x.clone() } else { self.emit(ty, format!("{op} {x} to {ty}")) }
    }

    pub fn resize(&mut self, x: &Value, ty: Type) -> Value {
        self.cast(if ty.bits() < x.ty.bits() { "trunc" } else { "zext" }, x, ty)
    }

    pub fn lane(&mut self, vector: &Value, lane: u32) -> Value {
        self.emit(vector.ty.element(), format!("extractelement {vector}, i32 {lane}"))
    }

    /// The reader works out the types in its name.
    pub fn intrinsic(&mut self, ty: Type, name: &str, arguments: impl IntoIterator<Item = impl Display>) -> Value {
        self.emit(ty, format!("call {ty} @llvm.{name}({})", list(arguments)))
    }

    /// Makes -0 positive. Adding zero would not do, since optimisers drop that after an operation with `nsz`.
    pub fn unsigned_zero(&mut self, value: &Value) -> Value {
        let bits = self.cast("bitcast", value, value.ty.as_ints());
        let (magnitude, zero) = (self.binary_with("shl", &bits, 1), bits.ty.splat(0));
        let is_zero = self.compare("eq", &magnitude, &zero);
        let chosen = self.select(&is_zero, &zero, &bits);
        self.cast("bitcast", &chosen, value.ty)
    }

    /// Adds a result to the checksum, and lets later operations use it. All NaNs are alike.
    pub fn note(&mut self, value: &Value) {
        let bits = match value.ty.scalar {
            Scalar::Float(_) => {
                let (is_nan, bits) =
                    (self.compare("uno", value, value), self.cast("bitcast", value, value.ty.as_ints()));
                self.select(&is_nan, &bits.ty.splat(-1), &bits)
            }
            _ => value.clone(),
        };
        for lane in 0..bits.ty.count() {
            let number = if bits.ty.lanes.is_some() { self.lane(&bits, lane) } else { bits.clone() };
            for shift in (0..number.ty.bits()).step_by(64) {
                let word = if shift == 0 { number.clone() } else { self.binary_with("lshr", &number, shift) };
                let word = self.resize(&word, I64);
                self.mix(&word);
            }
        }
        if !value.ty.is_float() {
            self.body.values.push(bits);
        }
    }

    pub fn mix(&mut self, word: &Value) {
        // High bits move down, or two wrong signs would cancel.
        let sum = self.body.sum.clone();
        let (scaled, high) = (self.binary_with("mul", &sum, 1000003), self.binary_with("lshr", &sum, 31));
        let mixed = self.binary("xor", &scaled, &high);
        self.body.sum = self.binary("add", &mixed, word);
    }

    /// Notes each member of a struct.
    pub fn note_members(&mut self, name: &str, members: &[Type]) {
        for (index, &member) in members.iter().enumerate() {
            let value = self.emit(member, format!("extractvalue {{ {} }} {name}, {index}", list(members)));
            self.note(&value);
        }
    }

    /// A number below 2 to the power of `bits`, which differs from call to call.
    pub fn random(&mut self, bits: u32, ty: Type) -> Value {
        let shift = self.dice.u32(1..=64 - bits);
        let shifted = self.binary_with("lshr", &I64.named("%seed"), shift);
        let low = self.binary_with("and", &shifted, (1u64 << bits) - 1);
        self.resize(&low, int(ty.bits()))
    }
}
