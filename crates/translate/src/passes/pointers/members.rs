//! Finds the member that lies at an offset in bytes.

use llconv_ir::{Arena, Layouts, Type, TypeId, Types};
use smallvec::SmallVec;

use super::variables::{TypeVariables, Variable};

/// How many levels of members are looked through.
const DEPTH: usize = 16;

/// What is done with an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Unknown,
    /// It is accessed or indexed as this type.
    Of(TypeId),
    /// It is stepped through by this many bytes.
    Stride(u64),
}

/// The way from an object to one of its members, or to a member of its neighbour in an array.
pub(super) struct Path {
    pub(super) step: i64,
    /// Each index, and whether it is of a struct's field.
    pub(super) indices: SmallVec<[(u64, bool); 4]>,
    pub(super) reached: TypeId,
    /// The variables within what is reached.
    pub(super) run: Variable,
    /// Whether that suits the use.
    pub(super) is_fit: bool,
}

/// The sizes of types and the offsets of fields. Empty if the module has no data layout, since the back end's own
/// would then put fields elsewhere.
#[derive(Default)]
pub(super) struct Shapes {
    sizes: Arena<TypeId, Option<u64>>,
    /// Each field's offset and type. The module's own structs are retyped before the last of these is asked for.
    fields: Arena<TypeId, Box<[(u64, TypeId)]>>,
}

impl Shapes {
    pub(super) fn new(types: &Types, mut layouts: Layouts) -> Shapes {
        let mut shapes = Shapes::default();
        let is_scalable = types.ids().any(|id| types.lanes(id).is_some_and(|lanes| lanes.scalable));
        for id in types.ids() {
            let size = layouts.of(types, id).map(|layout| layout.size);
            shapes.sizes.push(size.filter(|_| !is_scalable || !holds_scalable(types, id, DEPTH)));
            let offsets = layouts.field_offsets(types, id).unwrap_or_default();
            shapes.fields.push(offsets.into_iter().zip(types[id].children()).collect());
        }
        shapes
    }

    #[inline]
    pub(super) fn size(&self, ty: TypeId) -> Option<u64> {
        *self.sizes.get(ty)?
    }

    /// Whether it ends in an array that stands for one of any length.
    fn is_flexible(&self, types: &Types, ty: TypeId) -> bool {
        let last = types.struct_body(ty).and_then(|body| body.fields.last());
        last.is_some_and(|&last| matches!(types[last], Type::Array { len: 0 | 1, .. }))
    }

    /// None if no member starts there. Of several that do, it is the outermost that suits the use.
    pub(super) fn path(
        &self,
        types: &Types,
        in_types: &TypeVariables,
        (ty, run): (TypeId, Variable),
        offset: i64,
        used: Use,
    ) -> Option<Path> {
        let size = i64::try_from(self.size(ty)?).ok()?;
        let step = if offset >= 0 && self.is_flexible(types, ty) { 0 } else { offset.checked_div_euclid(size)? };
        let mut rest = offset.checked_sub(step.checked_mul(size)?)? as u64;
        let mut path = Path { step, indices: SmallVec::new(), reached: ty, run, is_fit: false };
        let mut outermost = None;
        for _ in 0..DEPTH {
            let is_array = matches!(types[path.reached], Type::Array { .. });
            path.is_fit = rest == 0
                && match used {
                    Use::Unknown => !is_array,
                    Use::Of(wanted) => path.reached == wanted,
                    Use::Stride(stride) => {
                        self.size(path.reached) == Some(stride) && !self.is_one_element(types, path.reached)
                    }
                };
            if path.is_fit {
                return Some(path);
            }
            if rest == 0 && outermost.is_none() && !is_array {
                outermost = Some((path.indices.len(), path.reached, path.run));
            }
            let Some((index, member, start)) = self.member_at(types, path.reached, rest) else { break };
            path.run = if is_array { path.run } else { in_types.field(path.reached, index as usize) };
            path.indices.push((index, !is_array));
            path.run = if in_types.has_variable(member) { path.run } else { Variable::BYTES };
            (path.reached, rest) = (member, rest - start);
        }
        let (count, reached, run) = outermost?;
        path.indices.truncate(count);
        Some(Path { reached, run, ..path })
    }

    fn is_one_element(&self, types: &Types, ty: TypeId) -> bool {
        matches!(types[ty], Type::Array { len: 1, .. })
    }

    /// Its index, its type and its offset.
    #[inline]
    fn member_at(&self, types: &Types, ty: TypeId, offset: u64) -> Option<(u64, TypeId, u64)> {
        if let Type::Array { element, len } = types[ty] {
            let size = self.size(element)?;
            let index = offset.checked_div(size).filter(|&index| index < len || len <= 1)?;
            return Some((index, element, index * size));
        }
        let fields = self.fields.get(ty)?;
        let index = fields.partition_point(|field| field.0 <= offset).checked_sub(1)?;
        Some((index as u64, fields[index].1, fields[index].0))
    }
}

fn holds_scalable(types: &Types, ty: TypeId, depth: usize) -> bool {
    match &types[ty] {
        Type::Vector { lanes, .. } => lanes.scalable,
        // Members that hold one are all alike.
        other => other.children().next().is_some_and(|first| depth == 0 || holds_scalable(types, first, depth - 1)),
    }
}

/// A type, its first member, that one's first member, and so on.
pub(super) fn first_members(types: &Types, ty: TypeId) -> impl Iterator<Item = TypeId> {
    let first = |&ty: &TypeId| types.member(ty, 0).filter(|_| types.lanes(ty).is_none());
    std::iter::successors(Some(ty), first).take(DEPTH)
}

/// The bytes from one index to the next, for a `getelementptr` whose source type says nothing else.
#[inline]
pub(super) fn byte_stride(types: &Types, source: TypeId, operand_count: usize) -> Option<u64> {
    match types[source] {
        _ if operand_count != 2 => None,
        Type::Int(8) => Some(1),
        Type::Array { element: TypeId::I8, len } => Some(len),
        _ => None,
    }
}

/// Whether it is an array of bytes, as rustc and optimisers allocate whatever is to be in it.
#[inline]
pub(super) fn is_bytes(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Array { element: TypeId::I8, .. })
}
