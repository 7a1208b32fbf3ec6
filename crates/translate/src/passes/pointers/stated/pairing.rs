//! Tells which of the module's own structs a described one is. Names do not suffice: the instances of a template share
//! one, as do all nameless structs.

use llconv_ir::dwarf::tag;
use llconv_ir::{Body, DebugRecord, Field, GlobalId, Inst, InstId, KindId, MdId, Module, Op, Type, TypeId, Value};

use super::debug_members::{Part, parts};
use super::debug_types::{is_struct, link, unqualified};
use super::{DEPTH, Describer};

fn is_plain(module: &Module, expression: Value) -> bool {
    expression.as_metadata().and_then(|id| module.metadata.node(id)).is_some_and(|node| node.numbers.is_empty())
}

/// The address that a record gives for the whole of its variable, and that variable.
#[inline]
pub(in super::super) fn address_of_variable(module: &Module, body: &Body, id: InstId) -> Option<(Value, MdId)> {
    let (address, variable, expressions) = match (body[id].op, body.operands(id)) {
        (Op::Debug(DebugRecord::Declare), &[address, variable, expression]) => (address, variable, [expression; 2]),
        (Op::Debug(DebugRecord::Assign), &[_, variable, part, _, address, offset]) => {
            (address, variable, [part, offset])
        }
        _ => return None,
    };
    expressions.iter().all(|&expression| is_plain(module, expression)).then_some((address, variable.as_metadata()?))
}

/// The `DIGlobalVariable` that describes the whole of a variable.
pub(super) fn described_variable(module: &Module, id: GlobalId) -> Option<MdId> {
    let pair = module.globals[id].attachments.iter().find(|attachment| attachment.kind == KindId::DBG)?.node;
    let is_whole = link(&module.metadata, pair, Field::Expression).is_none_or(|id| is_plain(module, id.into()));
    link(&module.metadata, pair, Field::Variable).filter(|_| is_whole)
}

/// The variables that have both a description and an aggregate type, each as those two.
pub(super) fn typed_variables(module: &Module, functions: &[GlobalId]) -> Vec<(Option<MdId>, TypeId)> {
    if module.metadata.find_named(b"llvm.dbg.cu").is_none() {
        return Vec::new();
    }
    let described = |(variable, ty)| (link(&module.metadata, variable, Field::Type), ty);
    let allocated = |body: &Body, id: InstId| {
        let (address, variable) = address_of_variable(module, body, id)?;
        let Op::Alloca { allocated, .. } = body[address.as_inst()?].op else { return None };
        module.types.member(allocated, 0).map(|_| described((variable, allocated)))
    };
    let runs = module.map_bodies(functions, |run| {
        let mut pairs = Vec::new();
        for (_, body) in run {
            let is_aggregate = |inst: &Inst| matches!(inst.op, Op::Alloca { allocated, .. } if module.types.member(allocated, 0).is_some());
            if body.insts.values().iter().any(is_aggregate) {
                body.instructions().for_each(|id| pairs.extend(allocated(body, id)));
            }
        }
        pairs
    });
    let globals =
        module.globals.iter().filter_map(|(id, global)| Some((described_variable(module, id)?, global.value_type)));
    let mut pairs: Vec<_> = runs.into_iter().flatten().chain(globals.map(described)).collect();
    pairs.dedup();
    pairs
}

impl Describer<'_> {
    pub(super) fn pair_structs(&mut self, variables: Vec<(Option<MdId>, TypeId)>) {
        variables.into_iter().for_each(|(described, ty)| _ = self.pair(described, ty, 0));
    }

    /// Also pairs the structs within the two.
    fn pair(&mut self, described: Option<MdId>, mut ty: TypeId, depth: u32) -> Option<()> {
        let metadata = &self.module.metadata;
        let is_candidate = matches!(self.module.types[ty], Type::Named { .. } | Type::Array { .. });
        (is_candidate && !self.records.taken.contains(&ty)).then_some(())?;
        let mut id = unqualified(metadata, described).filter(|_| depth < DEPTH)?;
        if metadata.number(id, Field::Tag) == tag::array_type {
            id = unqualified(metadata, link(metadata, id, Field::BaseType))?;
            while let Type::Array { element, .. } = self.module.types[ty] {
                ty = element;
            }
        }
        let is_free = matches!(self.module.types[ty], Type::Named { .. }) && !self.records.taken.contains(&ty);
        if !is_free || !is_struct(metadata, id) || self.is_base_variant(ty) || !self.agrees(ty, id) {
            return None;
        }
        let term = self.debug_struct(id, Some(ty));
        (self.parts(term).0 == ty).then(|| self.pair_members(id, ty, depth))
    }

    fn is_base_variant(&self, ty: TypeId) -> bool {
        matches!(&self.module.types[ty], Type::Named { name, .. } if super::names::stem(name).ends_with(b".base"))
    }

    pub(super) fn pair_members(&mut self, id: MdId, ty: TypeId, depth: u32) {
        let offsets = self.layouts.field_offsets(&self.module.types, ty).unwrap_or_default();
        for Part { ty: described, offset, .. } in parts(self.module, id).collect::<Vec<_>>() {
            let index = offsets.partition_point(|&other| other < offset / 8);
            if let Some(field) =
                self.module.types.member(ty, index as u64).filter(|_| offsets.get(index) == Some(&(offset / 8)))
            {
                self.pair(described, field, depth + 1);
            }
        }
    }

    /// The first of that name which is free, and which has the definition's layout.
    pub(super) fn find_own(&mut self, stem: &[u8], id: MdId) -> Option<TypeId> {
        let namesakes = self.records.namesakes(stem).to_vec();
        namesakes.into_iter().find(|ty| !self.records.taken.contains(ty) && self.agrees(*ty, id))
    }
}
