//! Spells out what the IR keeps compact and the oldest releases have no record for.

use std::borrow::Cow;

use llconv_ir::{
    Constant, ConstantKind, Feature, Field, Location, Md, MdId, Module, NodeKind, Position, Type, TypeId, Value,
};

/// The module, or a copy with packed data as aggregates and locations as tuples where its release needs that.
pub(super) fn lower(module: &Module) -> Cow<'_, Module> {
    let mut module = Cow::Borrowed(module);
    if !module.release.has(Feature::PackedData)
        && module.constants.ids().any(|id| is_packed(&module, &module.constants[id]))
    {
        module.to_mut().rebuild_constants(Value::from, |module, _, constant| unpack(module, constant));
    }
    if !module.release.has(Feature::MetadataApartFromValues) {
        for id in module.metadata.ids() {
            if module.metadata.node_kind(id) == Some(NodeKind::Location) {
                location_to_tuple(module.to_mut(), id);
            }
        }
    }
    module
}

/// Whether it is packed data other than a string.
fn is_packed(module: &Module, constant: &Constant) -> bool {
    matches!(constant.kind, ConstantKind::Data(_))
        && !matches!(module.types[constant.ty], Type::Array { element: TypeId::I8, .. })
}

fn unpack(module: &mut Module, constant: Constant) -> Value {
    let (ConstantKind::Data(data), true, Some(element)) =
        (&constant.kind, is_packed(module, &constant), module.types.member(constant.ty, 0))
    else {
        return module.constants.intern(constant);
    };
    let operands = module.unpack(constant.ty, data).map(|bits| module.number(element, &[bits], false)).collect();
    module.constants.intern(Constant { ty: constant.ty, kind: ConstantKind::Aggregate, operands })
}

fn location_to_tuple(module: &mut Module, id: MdId) {
    let Some(node) = module.metadata.node(id) else { return };
    let (numbers, scope, inlined_at) = (
        [node.number(Field::Line), node.number(Field::Column)],
        node.reference(Field::Scope),
        node.reference(Field::InlinedAt),
    );
    let [line, column] = numbers.map(|number| {
        let constant = module.number(TypeId::I32, &[number], false);
        Some(module.metadata.wrap(constant))
    });
    let references = &[line, column, scope, inlined_at];
    module
        .metadata
        .define(id, Md::Node(llconv_ir::Node { kind: NodeKind::Tuple, distinct: false, references, numbers: &[] }));
}

/// A source location as a function's records hold it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LocationParts {
    pub(super) position: Position,
    pub(super) atom_group: u64,
    /// Its scope, and where that is inlined.
    pub(super) references: [Option<MdId>; 2],
}

/// The parts of a location node or of an old location tuple.
#[inline(always)]
pub(super) fn location_parts(module: &Module, id: MdId) -> Option<LocationParts> {
    match module.metadata.node(id)?.location() {
        Some(Location { scope, inlined_at, position, atom_group }) => {
            Some(LocationParts { position, atom_group, references: [Some(scope), inlined_at] })
        }
        None => tuple_parts(module, id),
    }
}

fn tuple_parts(module: &Module, id: MdId) -> Option<LocationParts> {
    let &[line, column, scope, inlined_at] = module.metadata.elements(id) else { return None };
    let number = |id: Option<MdId>| module.as_u64(module.metadata.value(id?)?);
    let position = Position::new(number(line)?, number(column)?, false, 0);
    Some(LocationParts { position, atom_group: 0, references: [scope, inlined_at] })
}
