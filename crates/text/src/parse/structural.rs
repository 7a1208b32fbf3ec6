//! The types of 2.x, which are equal when they have the same structure, even on cycles.
//!
//! Definitions and types with up-references are first built loosely, with placeholders and duplicates. Then the
//! types that cannot be told apart are merged.

use std::mem;

use hashbrown::HashMap;
use llconv_ir::{Arena, Feature, Id, Type, TypeId, Types, limits};

use super::error::{Parse, invalid};
use super::parser::Parser;
use super::symbols::{Earlier, Label};

#[derive(Default)]
pub(super) struct Structural {
    /// The module's types as they were before loose ones were added.
    settled: Option<Types>,
    /// What each placeholder stands for.
    aliases: HashMap<TypeId, TypeId>,
    /// Each up-reference's placeholder, and how many more types must close around it.
    open: Vec<(TypeId, u32)>,
    in_definitions: bool,
    /// Where each definition ends, by where its `type` ends.
    definition_ends: HashMap<usize, usize>,
}

impl Structural {
    #[inline]
    pub fn open_references(&self) -> usize {
        self.open.len()
    }

    fn resolve(&self, mut ty: TypeId) -> Option<TypeId> {
        for _ in 0..limits::NESTING {
            match self.aliases.get(&ty) {
                Some(&target) => ty = target,
                None => return Some(ty),
            }
        }
        None
    }
}

impl<'a> Parser<'a> {
    /// Reads all type definitions ahead of the rest, since a use needs the structure behind a name.
    pub fn structural_definitions(&mut self) -> Parse<()> {
        let start = self.position;
        self.structural.settled = Some(self.module.types.clone());
        self.structural.in_definitions = true;
        while self.position < self.text.len() {
            let at = self.position;
            let label =
                if matches!(self.peek(), b'%' | b'"') { self.label().ok().filter(|_| self.eat(b'=')) } else { None };
            if self.eat_keyword("type") {
                self.structural_definition(label, at)?;
            } else if self.position == at {
                self.skip_token();
            }
        }
        self.check_defined(&self.types)?;
        self.position = start;
        self.structural.in_definitions = false;
        let merged = self.merge_equal_types()?;
        self.types.values_mut().for_each(|ty| *ty = merged[*ty]);
        self.module.type_names.iter_mut().for_each(|(_, ty)| *ty = merged[*ty]);
        Ok(())
    }

    fn structural_definition(&mut self, written: Option<Label<'a>>, at: usize) -> Parse<()> {
        let label;
        (label, self.types.next_number) = self.numbered(written, self.types.next_number, at)?;
        let start = self.position;
        let ty = if self.eat_keyword("opaque") {
            let opaque = self.module.types.reserve();
            self.type_suffixes(opaque, 0)?
        } else {
            self.ty()?
        };
        self.structural.definition_ends.insert(start, self.position);
        let name = label.name().to_vec();
        match self.types.claim(&label) {
            Earlier::Unknown => self.types.add_definition(label, ty),
            Earlier::Used(placeholder) => drop(self.structural.aliases.insert(placeholder, ty)),
            Earlier::Defined(earlier) if self.structural.resolve(earlier) == Some(ty) => return Ok(()),
            Earlier::Defined(_) => return self.redefinition(at),
        }
        if !name.is_empty() {
            self.module.type_names.push((name, ty));
        }
        Ok(())
    }

    /// Skips what follows `type`, which is read already.
    pub fn skip_structural_definition(&mut self) -> Parse<()> {
        let end = self.structural.definition_ends.get(&self.position);
        self.position = *end.ok_or_else(|| self.expected("a type"))?;
        Ok(())
    }

    /// `\2`, the second type that closes around it.
    pub fn up_reference(&mut self) -> Parse<TypeId> {
        let at = self.position;
        self.require_form(Feature::StructuralTypes, at, "an up-reference")?;
        if !self.has(Feature::StructuralTypes) {
            return Err(invalid(at, "an up-reference cannot be mixed with syntax of LLVM 3.0 or later"));
        }
        self.advance(1);
        let levels = self.unsigned()?;
        self.structural.settled.get_or_insert_with(|| self.module.types.clone());
        let placeholder = self.module.types.reserve();
        self.structural.open.push((placeholder, levels));
        Ok(placeholder)
    }

    /// The id of a type that was just read. `open` up-references began before it did.
    #[inline]
    pub fn compound(&mut self, ty: Type, open: usize) -> Parse<TypeId> {
        let id = self.module.types.intern(ty);
        if self.structural.open.len() > open { self.close_up_references(id, open) } else { Ok(id) }
    }

    fn close_up_references(&mut self, ty: TypeId, open: usize) -> Parse<TypeId> {
        let state = &mut self.structural;
        for (placeholder, levels) in state.open.split_off(open) {
            match levels {
                0 | 1 => drop(state.aliases.insert(placeholder, ty)),
                _ => state.open.push((placeholder, levels - 1)),
            }
        }
        if !state.open.is_empty() || state.in_definitions {
            return Ok(ty);
        }
        let merged = self.merge_equal_types()?;
        self.last_pointee = self.last_pointee.and_then(|pointee| merged.get(pointee).copied());
        Ok(merged[ty])
    }

    pub fn check_up_references(&self) -> Parse<()> {
        if self.structural.open.is_empty() {
            return Ok(());
        }
        Err(invalid(self.position, "an up-reference before here reaches past the outermost type"))
    }

    /// Replaces the loose types by one for each structure, and says what became of each.
    fn merge_equal_types(&mut self) -> Parse<Arena<TypeId, TypeId>> {
        self.check_up_references()?;
        let settled = self.structural.settled.take().unwrap_or_default();
        let loose = mem::replace(&mut self.module.types, settled);
        let at = self.position;
        let too_deep = || invalid(at, "a type is only a name for itself, or nests deeper than the limit");
        let mut targets: Arena<TypeId, TypeId> = Arena::default();
        for ty in loose.ids() {
            targets.push(self.structural.resolve(ty).ok_or_else(too_deep)?);
        }
        let first_equal = first_equal_types(&loose, &targets, self.module.allowance).ok_or_else(too_deep)?;
        self.structural.aliases.clear();

        let types = &mut self.module.types;
        let is_new = |ty: &TypeId| targets[*ty] == *ty && first_equal[*ty] == *ty;
        let new: Vec<TypeId> = loose.ids().skip(types.count()).filter(is_new).collect();
        let mut merged = first_equal.clone();
        new.iter().for_each(|&ty| merged[ty] = types.reserve());
        let own = merged.clone();
        loose.ids().for_each(|ty| merged[ty] = own[first_equal[targets[ty]]]);
        new.iter().for_each(|&ty| types.define(merged[ty], loose[ty].clone().map_children(|child| merged[child])));
        Ok(merged)
    }
}

/// For each type the first that no number of steps into its members tells apart from it.
fn first_equal_types(
    types: &Types,
    targets: &Arena<TypeId, TypeId>,
    allowance: limits::Allowance,
) -> Option<Arena<TypeId, TypeId>> {
    let mut classes = Arena::filled(types.count(), TypeId::new(0));
    let mut class_count = 1;
    // Each step copies all types, so a module of many may take fewer.
    let affordable = allowance.total() / (64 * types.count() as u64);
    for _ in 0..affordable.min(limits::NESTING.into()) {
        let (mut firsts, mut refined) = (HashMap::new(), Arena::default());
        for ty in types.ids() {
            let identity = matches!(types[ty], Type::Named { .. }).then_some(ty);
            let shape = types[ty].clone().map_children(|child| classes[targets[child]]);
            refined.push(*firsts.entry((identity, shape)).or_insert(ty));
        }
        classes = refined;
        if mem::replace(&mut class_count, firsts.len()) == firsts.len() {
            return Some(classes);
        }
    }
    None
}
