//! Finds a module's types in the order in which LLVM does, which is the order of their definitions.

use llconv_ir::{
    Arena, Attribute, AttributeListId, Body, ConstId, Constant, ConstantKind, Feature, Global, GlobalId, Inst, InstId,
    Md, MdId, Module, Op, Payload, Type, TypeId, Value, ValueKind, ValueMap, parallel,
};

use crate::dialect::Syntax;

/// The types that `roots` and then the module use, but for some that lead to no definition.
/// Metadata counts only if it holds a named struct.
/// `globals` are in the order in which they are printed.
pub(super) fn used_types(module: &Module, roots: impl Iterator<Item = TypeId>, globals: &[GlobalId]) -> Vec<TypeId> {
    let mut search = Search::new(module);
    if !module.release.has(Feature::StructuralTypes) && metadata_holds_named_structs(search.clone()) {
        search.seen_nodes = Arena::filled(module.metadata.count(), false);
    }
    roots.for_each(|ty| search.ty(ty));
    let mut globals: Vec<&Global> = globals.iter().map(|&id| &module.globals[id]).collect();
    let function_start = globals.partition_point(|global| global.function().is_none());
    let (others, functions) = globals.split_at_mut(function_start);
    others.iter().for_each(|global| search.global(global));
    search.has_seen_constants = module.constants.ids().all(|id| search.seen_values[id.into()]);
    let start = Search { found: Vec::new(), roots: Vec::new(), ..search.clone() };
    // What a run has seen twice, a search of the whole module would have too.
    let first_met = |run: &mut [&Global]| {
        let mut search = start.clone();
        run.iter().for_each(|global| search.global(global));
        search.roots
    };
    let runs = parallel::map_runs(functions, |global| global.body().map_or(1, Body::size), first_met);
    runs.into_iter().flatten().for_each(|ty| search.ty(ty));
    module.metadata.named.iter().flat_map(|named| &named.operands).flatten().for_each(|&id| search.node(id));
    // LLVM overlooks these, and then prints text that it cannot read.
    globals.iter().flat_map(|global| &global.attachments).for_each(|attachment| search.node(attachment.node));
    search.found
}

fn metadata_holds_named_structs(mut search: Search<'_>) -> bool {
    let module = search.module;
    module.metadata.values().for_each(|value| search.value(value));
    search.found.iter().any(|&ty| matches!(module.types[ty], Type::Named { .. }))
}

#[derive(Clone)]
struct Search<'a> {
    module: &'a Module,
    found: Vec<TypeId>,
    /// Those of them that were not found within another.
    roots: Vec<TypeId>,
    seen_types: Arena<TypeId, bool>,
    /// Globals count as seen.
    seen_values: ValueMap<bool>,
    /// Whether all of those are known to be seen.
    has_seen_constants: bool,
    seen_lists: Arena<AttributeListId, bool>,
    /// Empty if metadata is not searched.
    seen_nodes: Arena<MdId, bool>,
}

fn first_sight(seen: &mut bool) -> bool {
    !std::mem::replace(seen, true)
}

fn gep_source(constant: &Constant) -> Option<TypeId> {
    if let ConstantKind::Expr { op: Op::Gep { source }, .. } = constant.kind { Some(source) } else { None }
}

impl Search<'_> {
    fn new(module: &Module) -> Search<'_> {
        // What leads to no definition counts as seen. Parts mostly have lower ids than the whole.
        let mut seen_types: Arena<TypeId, bool> = Arena::default();
        for ty in module.types.ids().map(|id| &module.types[id]) {
            let is_plain = !matches!(ty, Type::Named { .. })
                && !module.release.has(Feature::StructuralTypes)
                && ty.children().all(|child| seen_types.get(child) == Some(&true));
            seen_types.push(is_plain);
        }
        let mut seen_values = ValueMap::new(module, |value| value.as_const().is_none());
        for (id, constant) in module.constants.ids().map(|id| (id, &module.constants[id])) {
            seen_values[id.into()] = seen_types[constant.ty]
                && gep_source(constant).is_none_or(|source| seen_types[source])
                && constant.operands.iter().all(|&operand| seen_values.get_or(operand, false));
        }
        Search {
            module,
            found: Vec::new(),
            roots: Vec::new(),
            seen_types,
            seen_values,
            has_seen_constants: false,
            seen_lists: Arena::filled(module.attributes.list_ids().len(), false),
            seen_nodes: Arena::default(),
        }
    }

    fn global(&mut self, global: &Global) {
        self.ty(global.value_type);
        if let Some(function) = global.function() {
            self.attributes(function.attributes);
        }
        global.operands().for_each(|operand| self.value(operand));
        if let Some(body) = global.body() {
            let has_seen_operands = self.seen_nodes.is_empty()
                && (self.has_seen_constants
                    || body
                        .all_operands()
                        .iter()
                        .fold(true, |all, &operand| all & self.seen_values.get_or(operand, true)));
            for &id in body.layout.iter().flat_map(|&block| &body.blocks[block].insts[..]) {
                let Inst { op, ty, .. } = body[id];
                let has_seen_types = self.seen_types[ty] & self.seen_types[op.explicit_type().unwrap_or(ty)];
                if !(has_seen_operands
                    && has_seen_types
                    && op.call().is_none_or(|call| self.seen_lists[call.attributes]))
                {
                    self.instruction(body, id);
                }
            }
        }
    }

    fn instruction(&mut self, body: &Body, id: InstId) {
        let inst = &body[id];
        self.ty(inst.ty);
        let callee_last = inst.op.call().is_some() && !self.module.release.has(Syntax::CalleeFirst);
        let (callee, rest) = body.operands(id).split_at(usize::from(callee_last));
        for &operand in rest.iter().chain(callee) {
            match operand.kind() {
                ValueKind::List(group) | ValueKind::Bundle(group) => {
                    body.group_operands(group).iter().for_each(|&element| self.value(element))
                }
                _ => self.value(operand),
            }
        }
        if let Some(ty) = inst.op.explicit_type() {
            self.ty(ty);
        }
        if let Some(call) = inst.op.call() {
            self.attributes(call.attributes);
        }
        body.attachments(id).iter().for_each(|attachment| self.node(attachment.node));
    }

    fn attributes(&mut self, list: AttributeListId) {
        let attributes = &self.module.attributes;
        if first_sight(&mut self.seen_lists[list]) {
            for attribute in attributes[list].sets().flat_map(|(_, set)| &attributes[set]) {
                if let Attribute::Known(_, Payload::Type(ty)) = attribute {
                    self.ty(*ty);
                }
            }
        }
    }

    #[inline]
    fn value(&mut self, value: Value) {
        match value.kind() {
            ValueKind::Const(id) if first_sight(&mut self.seen_values[value]) => self.constant(id),
            ValueKind::Metadata(id) => self.node(id),
            _ => {}
        }
    }

    fn constant(&mut self, id: ConstId) {
        let constant = &self.module.constants[id];
        self.ty(constant.ty);
        if let Some(source) = gep_source(constant)
            && !self.module.typed_pointers
        {
            self.ty(source);
        }
        constant.operands.iter().for_each(|&operand| self.value(operand));
    }

    fn node(&mut self, root: MdId) {
        if self.seen_nodes.get(root) != Some(&false) {
            return;
        }
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            match self.module.metadata.get(id) {
                _ if !first_sight(&mut self.seen_nodes[id]) => {}
                Md::Node(node) => pending.extend(node.references.iter().rev().flatten()),
                Md::Value(value) => self.value(value),
                Md::String(_) => {}
            }
        }
    }

    #[inline]
    fn ty(&mut self, root: TypeId) {
        if first_sight(&mut self.seen_types[root]) {
            self.new_type(root);
        }
    }

    fn new_type(&mut self, root: TypeId) {
        let claims_early = self.module.release.has(Syntax::TypesClaimedEarly);
        self.roots.push(root);
        let mut pending = vec![(root, true)];
        while let Some((ty, is_claimed)) = pending.pop() {
            if !is_claimed && !first_sight(&mut self.seen_types[ty]) {
                continue;
            }
            self.found.push(ty);
            for child in self.module.types[ty].children().rev() {
                if !claims_early || first_sight(&mut self.seen_types[child]) {
                    pending.push((child, claims_early));
                }
            }
        }
    }
}
