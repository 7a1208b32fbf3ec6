//! Turns offsets in bytes back into the members and elements that they reach.
//!
//! The address stays the same. `inbounds` is never added, and is kept only if no index leads beyond that address.

use llconv_ir::{AppendOnly, Body, Constant, ConstantKind, Flags, InstId, Op, Type, TypeId, Types, Value};
use smallvec::{SmallVec, smallvec};

use super::constraints::{offset_of, view_of};
use super::globals::Typer;
use super::members::{Path, Use, byte_stride, first_members};
use super::variables::Variable;

type Operands = SmallVec<[Value; 6]>;

fn operands(module: &mut AppendOnly, base: Value, index_type: TypeId, path: &Path) -> Operands {
    let mut operands = smallvec![base, module.int(index_type, path.step)];
    for &(index, is_field) in &path.indices {
        operands.push(module.int(if is_field { TypeId::I32 } else { index_type }, index as i64));
    }
    operands
}

/// A step backwards overshoots a member of the element that it comes to.
fn flags(stated: Flags, path: &Path) -> Flags {
    if path.step < 0 && path.indices.iter().any(|index| index.0 != 0) { Flags::NONE } else { stated }
}

/// Those of a `getelementptr` that goes down `depth` first members.
pub(super) fn first_member_operands(module: &mut AppendOnly, base: Value, source: TypeId, depth: usize) -> Operands {
    let is_struct = |ty: TypeId| module.types.struct_body(ty).is_some();
    let levels: SmallVec<[bool; 8]> = first_members(&module.types, source).take(depth).map(is_struct).collect();
    let [wide, narrow] = [TypeId::I64, TypeId::I32].map(|ty| module.int(ty, 0));
    [base, wide].into_iter().chain(levels.into_iter().map(|is_field| if is_field { narrow } else { wide })).collect()
}

impl Typer<'_> {
    /// Gives a `getelementptr` over bytes its source type, its indices and its result.
    pub(super) fn type_offset(
        &mut self,
        module: &mut AppendOnly,
        body: &mut Body,
        id: InstId,
        stride: u64,
        var: Variable,
    ) {
        let (&[base, index], Op::Gep { source: bytes }) = (body.operands(id), body[id].op) else { return };
        let mut source = bytes;
        let size_is_stride = |parts: &(TypeId, Variable)| self.pointees.shapes.size(parts.0) == Some(stride);
        let [view, own] = [view_of(var), var].map(|var| self.pointees.bindings.resolved(var));
        match offset_of(module, stride, index) {
            Some(offset) => {
                let used = own.map_or(Use::Unknown, |own| Use::Of(own.0));
                let index_type = module.type_of(index);
                let is_wide = module.types.int_bits(index_type).is_some_and(|bits| bits >= 32);
                let path = self.pointees.path(&module.types, view_of(var), offset, used).filter(|_| is_wide);
                if let Some(((ty, run), path)) = view.zip(path) {
                    source = self.pointees.typed(module.types_mut(), ty, run);
                    body.set_operands(id, &operands(module, base, index_type, &path));
                    body[id].flags = flags(body[id].flags, &path);
                }
            }
            None => {
                if let Some((ty, run)) = view.or(own).filter(size_is_stride).filter(|_| stride > 1) {
                    source = self.pointees.typed(module.types_mut(), ty, run);
                }
            }
        }
        let reached = module.indexed_type(source, &body.operands(id)[1..]).unwrap_or(TypeId::I8);
        body[id].op = Op::Gep { source };
        body[id].ty = self.repointed(module, self.pointees.plain.get(body[id].ty), reached);
    }

    /// The same for a constant offset into a global.
    pub(super) fn member_constant(&mut self, module: &mut AppendOnly, constant: &Constant) -> Option<Value> {
        let (ConstantKind::Expr { op: Op::Gep { source }, flags: stated, in_range: None }, &[base, index]) =
            (&constant.kind, &constant.operands[..])
        else {
            return None;
        };
        let (global, index_type) = (base.as_global()?, module.type_of(index));
        let offset = offset_of(module, byte_stride(&module.types, *source, 2)?, index)?;
        let parts = (*self.opaque_types.get(global)?, Variable::BYTES);
        let path = self.pointees.shapes.path(&module.types, &self.pointees.in_types, parts, offset, Use::Unknown);
        let path =
            path.filter(|path| path.step == 0 && module.types.int_bits(index_type).is_some_and(|bits| bits >= 32))?;
        let (source, operands) = (module.globals[global].value_type, operands(module, base, index_type, &path));
        let reached = module.indexed_type(source, &operands[1..])?;
        let ty = self.repointed(module, module.globals[global].ty, reached);
        Some(module.constants_mut().expr(Op::Gep { source }, *stated, ty, &operands))
    }

    /// How many first members lead from what one pointer type points to, to what another does.
    /// Bytes are found only as the elements of an array, since `i8*` is also what any pointer may be passed as.
    pub(super) fn first_member_depth(&self, types: &Types, own: TypeId, wanted: TypeId) -> Option<usize> {
        let (outer, inner) = (types.pointee(own)?, types.pointee(wanted)?);
        let mut parent = outer;
        let depth = first_members(types, outer)
            .inspect(|&member| parent = if member == inner { parent } else { member })
            .position(|member| member == inner)?;
        let is_sized = first_members(types, outer)
            .take(depth)
            .all(|ty| matches!(types[ty], Type::Array { .. }) || self.is_sized(types, ty));
        (depth > 0 && is_sized && (inner != TypeId::I8 || matches!(types[parent], Type::Array { .. }))).then_some(depth)
    }

    /// A literal struct is, if it is made of plain values; it may be newer than the table of sizes.
    fn is_sized(&self, types: &Types, ty: TypeId) -> bool {
        let is_plain =
            |field: TypeId| types.address_space(field).is_some() || self.pointees.shapes.size(field).is_some();
        self.pointees.shapes.size(ty).is_some()
            || (matches!(types[ty], Type::Struct(_)) && types[ty].children().all(is_plain))
    }

    pub(super) fn first_member_constant(
        &mut self,
        module: &mut AppendOnly,
        value: Value,
        wanted: TypeId,
    ) -> Option<Value> {
        let own = module.type_of(value);
        let (depth, source) = (self.first_member_depth(&module.types, own, wanted)?, module.types.pointee(own)?);
        let operands = first_member_operands(module, value, source, depth);
        Some(module.constants_mut().expr(Op::Gep { source }, Flags::NONE, wanted, &operands))
    }
}
