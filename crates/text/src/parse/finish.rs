//! What can be settled only once the whole text is read.

use std::mem;

use hashbrown::HashMap;
use llconv_ir::{
    Align, Arena, Attribute, AttributeList, AttributeListId, AttributeSetId, Body, Draft, Feature, Field, GlobalId,
    GlobalKind, IdMap, Layouts, MdId, Module, NodeKind, Op, Release, TypeId, Value, intrinsics, limits,
};

use super::error::{Parse, beyond_limit};
use super::globals::take_alignment;
use super::parser::Parser;
use crate::dialect::Accepted;

impl Parser<'_> {
    pub fn finish(&mut self) -> Parse<()> {
        self.check_defined(&self.types)?;
        self.check_defined(&self.comdats)?;
        self.check_defined(&self.metadata.nodes)?;
        self.check_block_addresses()?;
        self.check_limits()?;
        *self.module.globals.order_mut() = mem::take(&mut self.defined_globals);
        self.declare_intrinsics()?;
        self.resolve_attributes()?;
        self.finish_summary();
        if self.has(Feature::AlwaysAligned) {
            if self.lacks_alignments {
                let mut layouts = Layouts::new(&self.module.data_layout, self.exact_release());
                self.edit_bodies(|module, body| align_accesses(module, body, &mut layouts));
            }
        } else if self.has(Accepted::TupleLocations) {
            let mut locations = HashMap::new();
            self.edit_bodies(|module, body| {
                for inst in body.insts.values_mut() {
                    inst.location =
                        inst.location.and_then(|id| *locations.entry(id).or_insert_with(|| location(module, id)));
                }
            });
        }
        Ok(())
    }

    fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Module, &mut Body)) {
        for function in self.module.defined_functions() {
            self.module.edit_body(function, &mut edit);
        }
    }

    fn check_limits(&self) -> Parse<()> {
        let module = &self.module;
        if module.constants.count().max(module.metadata.count()).max(module.globals.count()) > limits::ENTITIES {
            Err(beyond_limit(
                0,
                format!("the module has more constants, globals or nodes than the limit of {}", limits::ENTITIES),
            ))
        } else if !module.types.within_nesting_limit() {
            Err(beyond_limit(0, format!("a type nests deeper than the limit of {}", limits::NESTING)))
        } else {
            Ok(())
        }
    }

    /// Declares the intrinsics that are only called, once for each type. Any other global must be defined.
    fn declare_intrinsics(&mut self) -> Parse<()> {
        let mut undefined = self.globals.undefined();
        let Some(&(first_use, _)) = undefined.first() else { return Ok(()) };
        let mut calls: HashMap<GlobalId, Vec<_>> = undefined.iter().map(|&(_, id)| (id, Vec::new())).collect();
        for (function, body) in self.module.globals.bodies() {
            for id in body.instructions() {
                let Some(call) = body[id].op.call() else { continue };
                if let Some(calls) = body.operands(id)[0].as_global().and_then(|callee| calls.get_mut(&callee)) {
                    calls.push((function, id, call.function_type));
                }
            }
        }
        let is_called_intrinsic =
            |id: GlobalId| !calls[&id].is_empty() && intrinsics::base_name(self.module.globals[id].name()).is_some();
        if let Some(&(at, _)) = undefined.iter().find(|&&(_, id)| !is_called_intrinsic(id)) {
            return Err(self.about_token(at, "is used but never defined"));
        }
        self.require_form(Accepted::UndeclaredIntrinsics, first_use, "calling an intrinsic that is not declared")?;
        let (release, module) = (self.exact_release(), &mut self.module);
        undefined.sort_by_key(|&(_, id)| module.globals[id].name());
        let names: Vec<_> = undefined.iter().map(|&(_, id)| (id, module.globals[id].name().to_vec())).collect();
        module.globals.remove(&names.iter().map(|&(id, _)| id).collect::<Vec<_>>());
        let mut stand_ins = HashMap::new();
        for (placeholder, name) in names {
            for &(function, id, function_type) in &calls[&placeholder] {
                let declaration = Value::from(declare_intrinsic(module, release, &name, function_type));
                module.edit_body(function, |_, body| body.operands_mut(id)[0] = declaration);
                stand_ins.insert(Value::from(placeholder), declaration);
            }
        }
        module.replace_uses(|value| stand_ins.get(&value).copied().unwrap_or(value));
        Ok(())
    }

    fn resolve_attributes(&mut self) -> Parse<()> {
        let mut sets: Arena<AttributeSetId, AttributeSetId> = Arena::default();
        for set in self.written_attributes.set_ids() {
            let attributes = self.resolved_attributes(set);
            self.spend(attributes.iter().map(Attribute::size).sum())?;
            sets.push(self.module.attributes.set(attributes));
        }
        let mut lists: Arena<AttributeListId, (AttributeListId, Option<Align>)> = Arena::default();
        let mut of_functions: IdMap<AttributeSetId, (AttributeSetId, Option<Align>)> = IdMap::default();
        for id in self.written_attributes.list_ids() {
            let (written, attributes) = (&self.written_attributes[id], &mut self.module.attributes);
            let (function, align) = *of_functions.entry(sets[written.function]).or_insert_with_key(|&set| {
                let mut of_function = attributes[set].to_vec();
                let align = take_alignment(&mut of_function);
                (attributes.set(of_function), align)
            });
            let params = written.params.iter().map(|&set| sets[set]).collect();
            lists.push((attributes.list(AttributeList { function, result: sets[written.result], params }), align));
        }
        for global in self.module.globals.all_mut() {
            match &mut global.kind {
                GlobalKind::Variable(variable) => variable.attributes = sets[variable.attributes],
                GlobalKind::Function(function) => {
                    global.align = global.align.or(lists[function.attributes].1);
                    function.attributes = lists[function.attributes].0;
                }
                _ => {}
            }
        }
        self.module.edit_bodies(|_, run| {
            let calls =
                run.iter_mut().flat_map(|(_, body)| body.insts.values_mut()).filter_map(|inst| inst.op.call_mut());
            calls.for_each(|call| call.attributes = lists[call.attributes].0);
        });
        Ok(())
    }
}

/// Text may leave out the part of the name that spells the overloaded types.
fn declare_intrinsic(module: &mut Module, release: Release, name: &[u8], function_type: TypeId) -> GlobalId {
    let mangled = intrinsics::lookup(name, release).and_then(|intrinsic| {
        intrinsic.mangled_name(&module.types, &intrinsic.overloads(&module.types, function_type)?)
    });
    module.declare_function(mangled.as_deref().unwrap_or(name), function_type)
}

/// Gives each access that states no alignment the one that the release would.
fn align_accesses(module: &Module, body: &mut Body, layouts: &mut Layouts) {
    for id in body.insts.ids() {
        let operand_type = |position: usize| module.type_in(body, body.operands(id)[position]);
        let mut layout = |ty: TypeId| layouts.of(&module.types, ty);
        let align = match body[id].op {
            Op::Load(access) if access.align.is_none() => layout(body[id].ty).map(|layout| layout.align),
            Op::Store(access) if access.align.is_none() => layout(operand_type(0)).map(|layout| layout.align),
            Op::Alloca { allocated, align: None, .. } => layout(allocated).map(|layout| layout.preferred_align),
            Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. }
                if access.align.is_none() && module.release.has(Feature::AlignedAtomics) =>
            {
                layout(operand_type(1)).and_then(|layout| Align::from_bytes(layout.bits.div_ceil(8)))
            }
            _ => continue,
        };
        match &mut body[id].op {
            Op::Alloca { align: slot, .. } => *slot = align,
            op => op.access_mut().into_iter().for_each(|access| access.align = align),
        }
    }
}

/// The location that a tuple of line, column, scope and inlining site stands for. LLVM drops any other `!dbg`.
fn location(module: &mut Module, tuple: MdId) -> Option<MdId> {
    let metadata = &module.metadata;
    let &[line, column, scope, inlined_at] = metadata.elements(tuple) else { return None };
    let node = |id: Option<MdId>| id.filter(|&id| metadata.node_kind(id).is_some());
    // What does not fit the 24 bits of a line or the 8 of a column becomes zero.
    let number = |id: Option<MdId>, bits: u32| {
        id.and_then(|id| module.as_u64(metadata.value(id)?)).filter(|number| number >> bits == 0).unwrap_or(0)
    };
    let mut draft = Draft::new(NodeKind::Location);
    draft.set_number(Field::Line, number(line, 24)).set_number(Field::Column, number(column, 8));
    draft.set_reference(Field::Scope, Some(node(scope)?)).set_reference(Field::InlinedAt, node(inlined_at));
    Some(module.metadata.add_node(&draft))
}
