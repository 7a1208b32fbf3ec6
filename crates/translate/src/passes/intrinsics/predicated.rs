//! Expansions of `llvm.vp.*`.

use llconv_ir::{CastOp, Op, Predicate, TypeId, Value};

use super::lowering::Lowering;
use super::vectors::binary_named;
use crate::build::numbers::Numbers;

impl Lowering<'_, '_> {
    pub(super) fn predicated(&mut self, name: &str, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let operation = name.strip_prefix("vp.")?;
        match (operation, arguments) {
            ("select", &[condition, x, y, _]) => Some(self.select(condition, x, y)),
            ("merge", &[condition, x, y, length]) => {
                self.enabled(condition, length).map(|mask| self.select(mask, x, y))
            }
            ("load" | "gather", &[pointer, mask, length]) => {
                let (mask, default) = (self.enabled(mask, length)?, self.module.undef(ty));
                self.memory("masked.load", ty, &[pointer, mask, default])
            }
            ("store" | "scatter", &[x, pointer, mask, length]) => {
                let mask = self.enabled(mask, length)?;
                self.memory("masked.store", ty, &[x, pointer, mask])
            }
            ("sdiv" | "udiv" | "srem" | "urem", &[x, y, mask, length]) => {
                let mask = self.enabled(mask, length)?;
                self.vector(&format!("masked.{operation}"), ty, &[x, y, mask])
            }
            (_, &[start, x, mask, length]) if operation.starts_with("reduce.") => {
                let mask = self.enabled(mask, length)?;
                self.lanes_of(x)?.into_iter().zip(self.lanes_of(mask)?).try_fold(start, |total, (lane, is_enabled)| {
                    let combined = self.combine(&operation["reduce.".len()..], total, lane)?;
                    Some(self.select(is_enabled, combined, total))
                })
            }
            ("roundtozero", &[x, _, _]) => self.intrinsic("trunc", ty, &[x]),
            ("load.ff" | "cttz.elts", _) => None,
            // Lanes that are not enabled are poison, so they may as well be computed.
            (_, [operands @ .., _, length]) if self.type_of(*length) == TypeId::I32 => {
                self.plain(operation, ty, operands)
            }
            _ => None,
        }
    }

    pub(super) fn predicate(&self, word: Value, is_float: bool) -> Option<Predicate> {
        let word = self.text(word)?;
        Predicate::ALL.iter().copied().find(|p| p.is_float() == is_float && p.keyword().as_bytes() == word)
    }

    pub(super) fn text(&self, value: Value) -> Option<&[u8]> {
        self.module.metadata.string(value.as_metadata()?)
    }

    fn enabled(&mut self, mask: Value, length: Value) -> Option<Value> {
        let zero = self.int_like(length, 0);
        let leading = self.active_lanes(zero, length, self.type_of(mask))?;
        Some(self.binary(llconv_ir::BinaryOp::And, mask, leading))
    }

    /// The instruction, or else the intrinsic, of that name.
    pub(super) fn plain(&mut self, operation: &str, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let cast = CastOp::ALL.iter().find(|op| op.keyword() == operation);
        Some(match (binary_named(operation), cast, operands) {
            (Some(op), _, &[x, y]) => self.binary(op, x, y),
            (_, Some(&op), &[x]) if self.type_of(x) != ty => self.cast(op, x, ty),
            (_, _, &[x]) if operation == "fneg" => self.emit(Op::FNeg, ty, &[x]).into(),
            (_, _, &[x, y, predicate]) if matches!(operation, "icmp" | "fcmp" | "fcmps") => {
                let predicate = self.predicate(predicate, operation != "icmp")?;
                self.cmp(predicate, x, y)
            }
            _ => self.intrinsic(operation, ty, operands)?,
        })
    }
}
