//! The last check, for types and constants.

use llconv_ir::{
    ConstId, Constant, ConstantKind, Feature, GlobalId, InRange, InlineAsm, Lanes, Op, Type, TypeId, Value, ValueKind,
};
use smallvec::{SmallVec, smallvec};

use super::{CONSTANT, Checked, Checker, INTRINSIC, TYPE};
use crate::build::constants::is_packed_in;
use crate::facts::verifiers::Accepts;

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, id: TypeId) -> Checked {
        if self.types[id] { Ok(()) } else { self.new_type(id) }
    }

    #[inline(never)]
    fn new_type(&mut self, id: TypeId) -> Checked {
        let (types, mut pending): (_, SmallVec<[TypeId; 16]>) = (&self.module.types, smallvec![id]);
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut self.types[id], true) {
                self.type_by_itself(&types[id])?;
                pending.extend(types[id].children());
            }
        }
        Ok(())
    }

    fn type_by_itself(&self, ty: &Type) -> Checked {
        match *ty {
            Type::Void | Type::Label | Type::Metadata | Type::Function { result: _, vararg: _, params: _ } => Ok(()),
            Type::Struct(_) => self.fields(ty),
            Type::Array { element, len: _ } => {
                self.allow(&TYPE, self.is_scalable(element), "arrays of scalable vectors", Accepts::ScalableElements)
            }
            Type::Token => self.allow_keyword(&TYPE, "token", Feature::TokenType),
            Type::X86Mmx => self.allow_keyword(&TYPE, "x86_mmx", Feature::MmxType),
            Type::X86Amx => self.allow_keyword(&TYPE, "x86_amx", Feature::AmxType),
            Type::Float(kind) => self.allow_keyword(&TYPE, kind.keyword(), kind),
            Type::Int(bits) => self.allow(&TYPE, bits > 1 << 23, "so wide an integer", Accepts::HugeIntegers),
            Type::Byte(_) => self.allow(&TYPE, true, "byte types", Feature::ByteType),
            Type::Union(_) => self.allow(&TYPE, true, "union types", Feature::UnionType),
            Type::Target { name: _, types: _, ints: _ } => {
                self.allow(&TYPE, true, "target types", Feature::TargetTypes)
            }
            Type::Named { name: _, ref body } => {
                self.allow(&TYPE, body.is_some(), "identified structs", Accepts::IdentifiedStructs)?;
                self.fields(ty)
            }
            Type::Pointer { pointee, space: _ } if pointee.is_some() != self.module.typed_pointers => {
                Err(TYPE.refuse_anywhere("typed and opaque pointers in one module"))
            }
            Type::Pointer { pointee: Some(_), space: _ } => {
                self.allow(&TYPE, true, "typed pointers", Feature::TypedPointers)
            }
            Type::Pointer { pointee: None, space: _ } => self.allow_keyword(&TYPE, "ptr", Feature::OpaquePointers),
            Type::Vector { element, lanes: Lanes { count: _, scalable } } => {
                let has_pointers = self.module.types.address_space(element).is_some();
                self.allow(&TYPE, scalable, "scalable vectors", Feature::ScalableVectors)?;
                self.allow(&TYPE, has_pointers, "vectors of pointers", Feature::PointerVectors)?;
                let is_to_other =
                    self.module.types.pointee(element).is_some_and(|to| self.module.types.number_bits(to).is_none());
                self.allow(
                    &TYPE,
                    is_to_other,
                    "vectors of pointers to other than numbers",
                    Accepts::VectorsOfAnyPointers,
                )
            }
        }
    }

    fn fields(&self, ty: &Type) -> Checked {
        let is_scalable = ty.children().any(|field| self.is_scalable(field));
        self.allow(&TYPE, is_scalable, "structs of scalable vectors", Accepts::ScalableFields)
    }

    pub(super) fn is_scalable(&self, ty: TypeId) -> bool {
        self.module.types.lanes(ty).is_some_and(|lanes| lanes.scalable)
    }

    /// Lists and bundles are the concern of their instruction.
    #[inline(always)]
    pub(super) fn value(&mut self, value: Value) -> Checked {
        match value.kind() {
            ValueKind::Const(id) if !self.values[value] => self.constant(id),
            ValueKind::Global(id) if !self.values[value] => self.used_global(id),
            ValueKind::Metadata(id) => self.node(id),
            ValueKind::Const(_) | ValueKind::Global(_) | ValueKind::List(_) | ValueKind::Bundle(_) => Ok(()),
            ValueKind::Inst(_)
            | ValueKind::Param(_)
            | ValueKind::Block(_)
            | ValueKind::Index(_)
            | ValueKind::Absent => Ok(()),
        }
    }

    fn used_global(&mut self, id: GlobalId) -> Checked {
        self.values[id.into()] = true;
        match self.present[id] {
            true => self.intrinsic(&self.module.globals[id]),
            false => Err(INTRINSIC.refuse_anywhere("this use of an intrinsic, which it does not have")),
        }
    }

    fn constant(&mut self, id: ConstId) -> Checked {
        self.values[id.into()] = true;
        let (module, target) = (self.module, self.route.target);
        let Constant { ty, ref kind, ref operands } = module.constants[id];
        self.ty(ty)?;
        match kind {
            ConstantKind::Null | ConstantKind::Undef | ConstantKind::Aggregate | ConstantKind::BlockAddress(_) => {
                Ok(())
            }
            ConstantKind::Poison => self.allow_keyword(&CONSTANT, "poison", Feature::Poison),
            ConstantKind::Bits(_) | ConstantKind::WideBits(_) => {
                self.allow(&CONSTANT, module.types.lanes(ty).is_some(), "so long a `splat`", Feature::ScalarSplats)
            }
            ConstantKind::Data(_) if is_packed_in(module, ty, target) => Ok(()),
            ConstantKind::Data(_) => Err(CONSTANT.refuse("packed data", Feature::PackedData)),
            ConstantKind::Expr { op, flags, in_range } => {
                self.expression(op, ty, in_range.as_deref()).and(self.flags(*flags, op))
            }
            ConstantKind::DsoLocalEquivalent => {
                self.allow_keyword(&CONSTANT, "dso_local_equivalent", Feature::DsoLocalEquivalent)
            }
            ConstantKind::NoCfi => self.allow_keyword(&CONSTANT, "no_cfi", Feature::NoCfi),
            ConstantKind::PtrAuth => {
                self.allow_keyword(&CONSTANT, "ptrauth", Feature::PtrAuth)?;
                self.allow(&CONSTANT, operands.len() > 4, "a deactivation symbol", Feature::PtrAuthDeactivation)
            }
            ConstantKind::InlineAsm(asm) => self.inline_asm(asm),
        }?;
        operands.iter().try_for_each(|&operand| self.value(operand))
    }

    fn expression(&mut self, op: &Op, ty: TypeId, in_range: Option<&InRange>) -> Checked {
        if op.constant_releases().is_none_or(|releases| self.route.lacks(releases)) {
            return Err(CONSTANT.refuse_anywhere(format!("`{}` as a constant expression", op.keyword())));
        }
        match in_range {
            None => Ok(()),
            Some(InRange::Index(_)) => self.allow(&CONSTANT, true, "`inrange` on an index", Feature::InRangeIndex),
            Some(InRange::Offsets { .. }) => {
                self.allow(&CONSTANT, true, "`inrange` with offsets", Feature::InRangeOffsets)
            }
        }?;
        let is_splat = *op == Op::ShuffleVector && self.is_scalable(ty);
        self.allow(&CONSTANT, is_splat, "a constant scalable vector", Accepts::ScalableConstants)?;
        op.explicit_type().map_or(Ok(()), |ty| self.ty(ty))
    }

    fn inline_asm(&self, asm: &InlineAsm) -> Checked {
        let InlineAsm {
            function_type: _,
            text: _,
            constraints: _,
            side_effects: _,
            align_stack: _,
            intel_dialect,
            unwinds,
        } = *asm;
        self.allow(&CONSTANT, intel_dialect, "inline assembly in Intel's syntax", Feature::AsmDialect)?;
        self.allow(&CONSTANT, unwinds, "inline assembly that unwinds", Feature::AsmUnwind)
    }
}
