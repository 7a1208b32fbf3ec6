//! Instructions and intrinsics that move the lanes of vectors, or ask about them.

use llconv_ir::{FloatKind, Release};

use super::operands::WORDS;
use super::types::{I1, I32, I64, Type, Value, list};
use super::writer::Writer;

const NAMES: &str = "shufflevector shufflevector extractelement insertelement vector.reverse vector.splice.left \
    vector.splice.right vector.extract vector.insert vector.interleave vector.deinterleave stepvector \
    get.active.lane.mask experimental.cttz.elts experimental.vector.extract.last.active experimental.vector.compress \
    vector.partial.reduce.add vector.partial.reduce.fadd vp.merge masked.sdiv masked.udiv masked.srem masked.urem";

impl Writer {
    pub fn rearrangement(&mut self) {
        let name = self.pick(&NAMES.split(' ').collect::<Vec<_>>());
        let element = match name {
            "vector.partial.reduce.fadd" => self.float_type(&[FloatKind::Float]),
            "stepvector" | "get.active.lane.mask" | "vector.partial.reduce.add" => self.int_type(WORDS),
            _ if name.starts_with("masked.") => self.int_type(WORDS),
            _ if name.contains('.') => self.lane_type(),
            _ => self.number_type(),
        };
        // LLVM 22 compiles some only for whole registers.
        let is_choosy = ["interleave", "partial", "compress", "last.active"].iter().any(|word| name.contains(word));
        let ty = if is_choosy { element.times(128 / element.bits()) } else { self.vector_of(element) };
        match name {
            "vector.interleave" | "vector.deinterleave" => self.interleaving(name, ty),
            // LLVM 22 computes it wrongly.
            _ if name.ends_with("last.active") && self.release == Release::V22 => self.rearrangement(),
            _ if name.contains('.') && !self.has(name) => self.rearrangement(),
            _ => {
                let value = self.rearranged(name, ty);
                self.note(&value);
            }
        }
    }

    fn rearranged(&mut self, name: &str, ty: Type) -> Value {
        let (count, bools, double) = (ty.count(), ty.of(I1), ty.times(2 * ty.count()));
        let (result, arguments) = match name {
            "shufflevector" => {
                let (x, y, result) = (self.loaded(ty), self.operand(ty), self.vector_of(ty.element()));
                let picks = list((0..result.count()).map(|_| I32.named(self.dice.u32(..2 * count))));
                return self.emit(result, format!("shufflevector {x}, {y}, {} <{picks}>", result.of(I32)));
            }
            "extractelement" | "insertelement" => {
                let (vector, index) = (self.operand(ty), self.int_type(WORDS));
                let index = self.random(6, index);
                let index = self.binary_with("urem", &index, count);
                if name == "extractelement" {
                    return self.emit(ty.element(), format!("{name} {vector}, {index}"));
                }
                let element = self.operand(ty.element());
                return self.emit(ty, format!("{name} {vector}, {element}, {index}"));
            }
            "vector.reverse" => (ty, vec![self.operand(ty)]),
            "vector.splice.left" | "vector.splice.right" => {
                (ty, vec![self.operand(ty), self.operand(ty), I32.named(self.dice.u32(..count))])
            }
            "vector.extract" => (ty, vec![self.operand(double), I64.named(self.pick(&[0, count]))]),
            "vector.insert" => {
                (double, vec![self.operand(double), self.operand(ty), I64.named(self.pick(&[0, count]))])
            }
            "stepvector" => (ty, vec![]),
            "get.active.lane.mask" => {
                let (base, limit) = (self.random(3, ty), self.random(3, ty));
                (bools, vec![base, self.binary_with("add", &limit, 1)])
            }
            "experimental.cttz.elts" => (I32, vec![self.operand(bools), I1.named(false)]),
            "experimental.vector.extract.last.active" => {
                (ty.element(), vec![self.operand(ty), self.operand(bools), self.operand(ty.element())])
            }
            "experimental.vector.compress" => (ty, vec![self.operand(ty), self.operand(bools), self.operand(ty)]),
            "vp.merge" => (ty, vec![self.operand(bools), self.operand(ty), self.operand(ty), self.length(ty)]),
            "vector.partial.reduce.add" | "vector.partial.reduce.fadd" => return self.partial_sum(name, ty),
            _ => {
                let arguments = [self.operand(ty), self.divisor(ty, true), self.operand(bools)];
                let value = self.intrinsic(ty, name, &arguments);
                return self.select(&arguments[2], &value, &ty.splat(0));
            }
        };
        self.intrinsic(result, name, arguments)
    }

    /// Only the total of the lanes is defined.
    fn partial_sum(&mut self, name: &str, ty: Type) -> Value {
        let arguments = [self.small(ty, true), self.small(ty.times(2 * ty.count()), true)];
        let sums = self.intrinsic(ty, name, arguments);
        (0..ty.count()).fold(ty.element().named("zeroinitializer"), |total, lane| {
            let lane = self.lane(&sums, lane);
            self.binary(if ty.is_float() { "fadd" } else { "add" }, &total, &lane)
        })
    }

    /// LLVM 22 compiles no more than two ways for x86.
    fn interleaving(&mut self, name: &str, part: Type) {
        let (whole, parts) = (part.times(2 * part.count()), [part; 2]);
        if name == "vector.interleave" {
            let arguments = parts.map(|part| self.operand(part));
            let value = self.intrinsic(whole, "vector.interleave2", arguments);
            return self.note(&value);
        }
        let vector = self.operand(whole);
        let split = self.instruction(format!("call {{ {} }} @llvm.vector.deinterleave2({vector})", list(parts)));
        self.note_members(&split, &parts);
    }
}
