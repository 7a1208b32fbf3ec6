//! Typed signatures that the user or the consumer gives for named functions.

use hashbrown::HashMap;
use llconv_ir::{GlobalId, IdSet, Module, Type, TypeId, Types, limits};

use crate::Refusal;
use crate::profiles::Consumer;

/// The functions of `module` that `declarations` names, each with its type from there.
pub(super) fn import(module: &mut Module, declarations: &Module) -> Result<Vec<(GlobalId, TypeId)>, Refusal> {
    let name_of = |id| match &module.types[id] {
        Type::Named { name, .. } if !name.is_empty() => Some((name.clone(), id)),
        _ => None,
    };
    let named = module.types.ids().filter_map(name_of).collect();
    let mut importer = Importer { from: &declarations.types, named, imported: HashMap::new() };
    let mut signatures = Vec::new();
    for (_, declared) in declarations.globals.iter().filter(|(_, global)| global.function().is_some()) {
        let Some(id) = module.globals.find(declared.name()) else { continue };
        let typed = importer.import(&mut module.types, declared.value_type, 0);
        if !declarations.typed_pointers || !is_alike(&module.types, typed, module.globals[id].value_type) {
            let construct = "a declared signature that differs from the function's in more than pointees";
            return Err(super::DECLARATION.refuse_anywhere(construct).within(module, id));
        }
        signatures.push((id, typed));
    }
    Ok(signatures)
}

/// Adds the signatures that the consumer knows for other functions.
pub(super) fn add_known(module: &mut Module, consumer: &dyn Consumer, signatures: &mut Vec<(GlobalId, TypeId)>) {
    let given: IdSet<GlobalId> = signatures.iter().map(|&(id, _)| id).collect();
    let others = module.globals.order().to_vec().into_iter().filter(|id| !given.contains(id));
    signatures.extend(others.filter_map(|id| Some((id, consumer.signature(module, id)?))));
}

fn is_alike(types: &Types, typed: TypeId, opaque: TypeId) -> bool {
    let same =
        |(a, b): (TypeId, TypeId)| a == b || types.address_space(a).is_some_and(|s| types.address_space(b) == Some(s));
    let shape = |id| types.signature(id).map(|(_, params, vararg)| (params.len(), vararg));
    shape(typed) == shape(opaque) && types[typed].children().zip(types[opaque].children()).all(same)
}

struct Importer<'a> {
    from: &'a Types,
    /// A struct that the module has already keeps the module's definition.
    named: HashMap<Box<[u8]>, TypeId>,
    imported: HashMap<TypeId, TypeId>,
}

impl Importer<'_> {
    fn import(&mut self, types: &mut Types, id: TypeId, depth: u32) -> TypeId {
        let ty = &self.from[id];
        let existing = if let Type::Named { name, .. } = ty { self.named.get(name) } else { None };
        if let Some(&known) = existing.or(self.imported.get(&id)) {
            return known;
        }
        if depth > limits::NESTING {
            return TypeId::I8;
        }
        let reserved = matches!(ty, Type::Named { .. }).then(|| types.reserve());
        self.imported.extend(reserved.map(|reserved| (id, reserved)));
        let copy = ty.clone().map_children(|child| self.import(types, child, depth + 1));
        let new = match reserved {
            Some(reserved) => {
                types.define(reserved, copy);
                reserved
            }
            None => types.intern(copy),
        };
        self.imported.insert(id, new);
        new
    }
}
