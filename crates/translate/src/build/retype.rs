//! Replaces types throughout a module.

use hashbrown::HashMap;
use llconv_ir::{
    Arena, Attribute, AttributeListId, AttributeSetId, ConstId, Constant, ConstantKind, Module, Op, Payload, Type,
    TypeId, Types, Value,
};

/// The structs without a body, so that none is made twice.
pub(crate) struct OpaqueStructs(HashMap<Box<[u8]>, TypeId>);

impl OpaqueStructs {
    pub(crate) fn new(types: &Types) -> OpaqueStructs {
        let mut by_name = HashMap::new();
        for id in types.ids() {
            if let Type::Named { name, body: None } = &types[id] {
                by_name.entry(name.clone()).or_insert(id);
            }
        }
        OpaqueStructs(by_name)
    }

    pub(crate) fn named(&mut self, types: &mut Types, name: &str) -> TypeId {
        let make = |name: &_| types.intern(Type::Named { name: Box::clone(name), body: None });
        *self.0.entry(name.as_bytes().into()).or_insert_with_key(make)
    }
}

/// What stands for each type. Types newer than the map stand for themselves.
pub(crate) struct TypeMap(Arena<TypeId, Option<TypeId>>);

impl TypeMap {
    /// Replaces each type that `replace` picks, also within other types. Named structs are changed in place.
    pub(crate) fn new(types: &mut Types, mut replace: impl FnMut(&mut Types, TypeId) -> Option<TypeId>) -> TypeMap {
        let mut map = TypeMap(Arena::filled(types.count(), None));
        let ids: Vec<TypeId> = types.ids().collect();
        for &id in &ids {
            map.fill(types, id, &mut replace);
        }
        for id in ids {
            if matches!(types[id], Type::Named { .. }) {
                types.define(id, types[id].clone().map_children(|child| map.get(child)));
            }
        }
        map
    }

    fn fill(
        &mut self,
        types: &mut Types,
        id: TypeId,
        replace: &mut impl FnMut(&mut Types, TypeId) -> Option<TypeId>,
    ) -> TypeId {
        if let Some(known) = self.0[id] {
            return known;
        }
        self.0[id] = Some(id);
        let new = replace(types, id).unwrap_or_else(|| match &types[id] {
            Type::Named { .. } => id,
            old => {
                let new = old.clone().map_children(|child| self.fill(types, child, replace));
                if new == types[id] { id } else { types.intern(new) }
            }
        });
        self.0[id] = Some(new);
        new
    }

    #[inline]
    pub(crate) fn get(&self, id: TypeId) -> TypeId {
        self.0.get(id).copied().flatten().unwrap_or(id)
    }

    #[inline]
    fn update(&self, op: &mut Op, lists: &Arena<AttributeListId, AttributeListId>) {
        if let Some(ty) = op.explicit_type_mut() {
            *ty = self.get(*ty);
        }
        if let Some(call) = op.call_mut() {
            call.attributes = lists[call.attributes];
        }
    }

    /// Changes every mention of a type. `finish` gets each constant that changed, and returns what stands for it.
    pub(crate) fn apply(&self, module: &mut Module, mut finish: impl FnMut(&mut Module, Constant) -> Value) {
        let lists = self.attribute_lists(module);
        for global in module.globals.all_mut() {
            (global.ty, global.value_type) = (self.get(global.ty), self.get(global.value_type));
            if let Some(function) = global.function_mut() {
                function.attributes = lists[function.attributes];
            }
            let Some(body) = global.body_mut() else { continue };
            body.params.iter_mut().for_each(|param| param.ty = self.get(param.ty));
            for inst in body.insts.values_mut() {
                inst.ty = self.get(inst.ty);
                self.update(&mut inst.op, &lists);
            }
        }
        module.type_names.iter_mut().for_each(|(_, ty)| *ty = self.get(*ty));
        module.rebuild_constants(Value::from, |module, id: ConstId, mut constant| {
            constant.ty = self.get(constant.ty);
            match &mut constant.kind {
                ConstantKind::Expr { op, .. } => self.update(op, &lists),
                ConstantKind::InlineAsm(asm) => asm.function_type = self.get(asm.function_type),
                _ => {}
            }
            if constant == module.constants[id] { id.into() } else { finish(module, constant) }
        });
    }

    /// Each attribute list with its types replaced.
    pub(crate) fn attribute_lists(&self, module: &mut Module) -> Arena<AttributeListId, AttributeListId> {
        let attributes = &mut module.attributes;
        let mut sets: Arena<AttributeSetId, AttributeSetId> = Arena::default();
        for id in attributes.set_ids() {
            let changes = |attribute: &Attribute| matches!(*attribute, Attribute::Known(_, Payload::Type(ty)) if self.get(ty) != ty);
            if !attributes[id].iter().any(changes) {
                sets.push(id);
                continue;
            }
            let mut set = attributes[id].to_vec();
            for attribute in &mut set {
                if let Attribute::Known(_, Payload::Type(ty)) = attribute {
                    *ty = self.get(*ty);
                }
            }
            sets.push(attributes.set(set));
        }
        let mut lists = Arena::default();
        for id in attributes.list_ids() {
            let mut list = attributes[id].clone();
            list.params.iter_mut().chain([&mut list.result]).for_each(|set| *set = sets[*set]);
            lists.push(if list == attributes[id] { id } else { attributes.list(list) });
        }
        lists
    }
}

/// Interns a constant in LLVM's normal form, without a cast that changes nothing.
pub(crate) fn normalized(module: &mut Module, constant: Constant) -> Value {
    match constant.kind {
        ConstantKind::Aggregate => module.aggregate(constant.ty, &constant.operands),
        ConstantKind::Null => module.zero(constant.ty),
        ConstantKind::Expr { op: Op::Cast(_), .. } if module.type_of(constant.operands[0]) == constant.ty => {
            constant.operands[0]
        }
        _ => module.constants.intern(constant),
    }
}

/// Replaces the types that `replace` picks by others that the same instructions and constants take.
pub(crate) fn replace_types(module: &mut Module, replace: impl FnMut(&mut Types, TypeId) -> Option<TypeId>) {
    TypeMap::new(&mut module.types, replace).apply(module, normalized);
}
