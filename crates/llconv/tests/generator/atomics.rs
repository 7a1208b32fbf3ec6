//! Atomic instructions. The program has one thread, so their results are known.

use llconv_ir::FloatKind::{Double, Float, Half};
use llconv_ir::RmwOp;

use super::types::{I1, Type};
use super::writer::Writer;

const WIDTHS: &[u32] = &[8, 16, 32, 32, 64, 64, 128];

impl Writer {
    pub fn atomic(&mut self) {
        let ops: Vec<RmwOp> = RmwOp::ALL.iter().copied().filter(|&op| self.release.has(op)).collect();
        let op = self.pick(&ops).keyword();
        let is_float = op.starts_with('f') || (op == "xchg" && self.dice.bool());
        let mut ty = if is_float { self.float_type(&[Half, Float, Float, Double]) } else { self.int_type(WIDTHS) };
        let choice = self.dice.u8(..8);
        if choice > 2 && op.starts_with('f') && ty.bits() < 64 && self.one_in(4) {
            ty = ty.times(2);
        }
        let cell = self.global(format!("global {ty} zeroinitializer, align 16"));
        let (align, scope) = (ty.bits() * ty.count() / 8, self.pick(&["", "", r#"syncscope("singlethread")"#]));
        let (first, second, volatile) = (self.operand(ty), self.operand(ty), self.pick(&["", "", "volatile"]));
        self.line(format!("store {first}, ptr {cell}"));
        match choice {
            0 => {
                let [store, fence, load] = [["unordered", "release"], ["acquire", "acq_rel"], ["monotonic", "acquire"]]
                    .map(|[weak, strong]| self.pick(&[weak, strong, "seq_cst"]));
                self.line(format!("store atomic {volatile} {second}, ptr {cell} {scope} {store}, align {align}"));
                self.line(format!("fence {scope} {fence}"));
                let value =
                    self.emit(ty, format!("load atomic {volatile} {ty}, ptr {cell} {scope} {load}, align {align}"));
                return self.note(&value);
            }
            1 | 2 => self.compare_and_exchange(&cell, ty.as_ints(), volatile, scope),
            _ => {
                let ordering = self.pick(&["monotonic", "acquire", "release", "acq_rel", "seq_cst"]);
                let old = self.emit(ty, format!("atomicrmw {volatile} {op} ptr {cell}, {second} {scope} {ordering}"));
                self.note(&old);
            }
        }
        let mut new = self.emit(ty, format!("load {ty}, ptr {cell}"));
        // They may give a zero of either sign.
        if matches!(op, "fmax" | "fmin") {
            new = self.unsigned_zero(&new);
        }
        self.note(&new);
    }

    fn compare_and_exchange(&mut self, cell: &str, ty: Type, volatile: &str, scope: &str) {
        let (present, other, hits) =
            (self.emit(ty, format!("load {ty}, ptr {cell}")), self.operand(ty), self.loaded(I1));
        let (expected, new) = (self.select(&hits, &present, &other), self.operand(ty));
        let orderings = self.pick(&["seq_cst seq_cst", "acq_rel monotonic", "monotonic acquire", "release seq_cst"]);
        // On x86 a weak one never fails for no reason.
        let weak = self.pick(&["", "weak"]);
        let pair =
            self.instruction(format!("cmpxchg {weak} {volatile} ptr {cell}, {expected}, {new} {scope} {orderings}"));
        self.note_members(&pair, &[ty, I1]);
    }
}
