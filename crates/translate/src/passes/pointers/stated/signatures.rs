//! What is stated of a global: by its debug info, its metadata or its mangled name.

use std::convert::Infallible;

use llconv_ir::dwarf::convention;
use llconv_ir::{AttributeKind, Field, GlobalId, KindId, MdId, Module, Place, TypeId, parallel};

use super::super::variables::Variable;
use super::debug_types::{link, list};
use super::pairing::described_variable;
use super::spellings::{Unknown, pointed_to};
use super::{Describer, names};
use crate::build::module_flags::integer;

/// A parameter or result in the source.
#[derive(Clone, Copy)]
enum Passed {
    /// What it points to may be unknown.
    Pointer(Option<Variable>),
    Number,
    /// The calling convention makes any number of parameters of it.
    Other,
}

/// A global with its name, or with none if that is not needed.
type Named = (GlobalId, Vec<u8>);

/// How many names one task demangles.
const NAMES_AT_ONCE: usize = 64;

impl Describer<'_> {
    /// Demangling is slow, so other threads do it ahead.
    pub(super) fn read_globals(&mut self) {
        let module = &*self.module;
        let is_needed = |id: GlobalId| passes_pointers(module, id) && debug_signature(module, id).is_none();
        let named = |&id: &GlobalId| (id, if is_needed(id) { module.globals[id].name().to_vec() } else { Vec::new() });
        let globals: Vec<Named> = module.globals.order().iter().map(named).collect();
        let demangle = |run: &[Named], spelled: &mut Vec<Named>| {
            *spelled = run.iter().map(|(id, name)| (*id, spelled_function(name).unwrap_or_default())).collect();
        };
        let read = |run: &Vec<Named>| {
            run.iter().for_each(|(id, spelled)| self.read_global(*id, spelled));
            Ok::<(), Infallible>(())
        };
        let size = globals.iter().map(|(_, name)| name.len()).sum();
        let Ok(()) = parallel::stream(size, globals.chunks(NAMES_AT_ONCE), demangle, read);
    }

    fn read_global(&mut self, id: GlobalId, spelled: &[u8]) {
        let global = &self.module.globals[id];
        let ty = global.value_type;
        if global.function().is_none() {
            let described =
                described_variable(self.module, id).and_then(|it| link(&self.module.metadata, it, Field::Type));
            let parts = self.debug_term(described, 0).map(|term| self.parts(term));
            self.statements.globals.extend(parts.filter(|parts| parts.0 == ty).map(|parts| (id, 0, parts.1)));
        } else if passes_pointers(self.module, id) {
            self.read_element_types(id);
            if self.read_subprogram(id).is_none() && self.read_kernel_arguments(id).is_none() {
                self.read_spelling(id, spelled);
            }
        }
    }

    fn attached(&self, id: GlobalId, kind: &[u8]) -> Vec<Option<MdId>> {
        let mut attachments = self.module.globals[id].attachments.iter();
        let attachment = attachments.find(|attachment| self.module.metadata.kind_name(attachment.kind) == kind);
        attachment.map_or(Vec::new(), |attachment| self.module.metadata.elements(attachment.node).to_vec())
    }

    /// The position and type of each parameter but that for the result.
    fn parameters(&self, id: GlobalId) -> Vec<(usize, TypeId)> {
        let (module, global) = (&*self.module, &self.module.globals[id]);
        let is_result = |index: usize| {
            global
                .function()
                .is_some_and(|it| module.attributes.has(it.attributes, Place::Param(index), AttributeKind::StructRet))
        };
        module.types[global.value_type].children().skip(1).enumerate().filter(|&(index, _)| !is_result(index)).collect()
    }

    /// Goes through both lists as far as they are sure to be in step. States nothing if they plainly differ.
    fn state_parameters(&mut self, id: GlobalId, passed: &[Passed]) -> Option<()> {
        let own = self.parameters(id);
        let sure = passed.iter().position(|it| matches!(it, Passed::Other)).unwrap_or(passed.len());
        let is_pointer = |ty: TypeId| self.module.types.address_space(ty).is_some();
        let agrees = |(passed, own): &(&Passed, &(usize, TypeId))| match passed {
            Passed::Pointer(_) => is_pointer(own.1),
            Passed::Number => !is_pointer(own.1),
            Passed::Other => true,
        };
        let after = passed.iter().rev().take_while(|it| !matches!(it, Passed::Other)).count();
        let pairs: Vec<_> = match own.len() == passed.len() {
            true => passed.iter().zip(&own).collect(),
            false if sure < passed.len() && sure + after <= own.len() => passed
                .iter()
                .zip(&own)
                .take(sure)
                .chain(passed.iter().rev().zip(own.iter().rev()).take(after))
                .collect(),
            false => return None,
        };
        pairs.iter().all(agrees).then_some(())?;
        for (passed, (index, _)) in pairs {
            if let Passed::Pointer(Some(target)) = *passed {
                self.statements.globals.push((id, 1 + index, target));
            }
        }
        Some(())
    }

    fn described(&mut self, ty: Option<MdId>) -> Passed {
        match self.debug_term(ty, 0).map(|term| self.parts(term)) {
            Some((TypeId::PTR, target)) => Passed::Pointer(Some(target)),
            Some((ty, _)) if self.module.types.number_bits(ty).is_some_and(|bits| bits <= 64) => Passed::Number,
            _ => Passed::Other,
        }
    }

    /// None if debug info has no signature for it.
    fn read_subprogram(&mut self, id: GlobalId) -> Option<()> {
        let metadata = &self.module.metadata;
        let signature = debug_signature(self.module, id)?;
        // An optimiser says so of a function whose parameters it has changed.
        let is_changed = metadata.number(signature, Field::Convention) == convention::nocall;
        let types = list(metadata, signature, Field::Types).to_vec();
        let (&result, parameters) = types.split_first()?;
        let own_result = self.module.types.signature(self.module.globals[id].value_type)?.0;
        if let (Passed::Pointer(Some(target)), Some(_)) =
            (self.described(result), self.module.types.address_space(own_result))
        {
            self.statements.globals.push((id, 0, target));
        }
        let passed: Vec<Passed> = parameters.iter().flatten().map(|&ty| self.described(Some(ty))).collect();
        if !is_changed {
            self.state_parameters(id, &passed);
        }
        Some(())
    }

    /// Metal's `!arg_eltypes` has pairs of a position and a constant of the pointee's type.
    fn read_element_types(&mut self, id: GlobalId) {
        let (parameters, result) = (self.attached(id, b"arg_eltypes"), self.attached(id, b"ret_eltype"));
        let place = |position: Option<MdId>| usize::try_from(integer(self.module, position)?).ok()?.checked_add(1);
        let pairs = parameters.chunks_exact(2).map(|pair| (place(pair[0]), pair[1]));
        for (place, sample) in pairs.chain(result.first().map(|&sample| (Some(0), sample))).collect::<Vec<_>>() {
            let own =
                place.and_then(|place| self.module.types[self.module.globals[id].value_type].children().nth(place));
            let place = place.filter(|_| own.is_some_and(|own| self.module.types.address_space(own).is_some()));
            if let Some((place, sample)) = place.zip(sample.and_then(|sample| self.module.metadata.value(sample))) {
                let term = self.plain(self.module.type_of(sample));
                self.statements.globals.push((id, place, term));
            }
        }
    }

    fn spelled(&mut self, spelling: &[u8]) -> Passed {
        match pointed_to(spelling) {
            Some(target) => Passed::Pointer(self.spelled_term(target, Unknown::Anything)),
            None => match self.spelled_term(spelling, Unknown::Anything).map(|term| self.parts(term).0) {
                Some(ty) if self.module.types.number_bits(ty).is_some_and(|bits| bits <= 64) => Passed::Number,
                _ => Passed::Other,
            },
        }
    }

    /// OpenCL's list of base types has no `typedef`s, but may spell a vector in a way of its own.
    fn read_kernel_arguments(&mut self, id: GlobalId) -> Option<()> {
        let (plain, bases) = (self.attached(id, b"kernel_arg_type"), self.attached(id, b"kernel_arg_base_type"));
        let mut passed = Vec::new();
        for (position, &spelling) in plain.iter().enumerate() {
            let [first, second] = [spelling, bases.get(position).copied().flatten()].map(|spelling| {
                let spelling =
                    spelling.and_then(|spelling| self.module.metadata.string(spelling)).unwrap_or_default().to_vec();
                self.spelled(&spelling)
            });
            passed.push(if matches!(first, Passed::Pointer(None)) { second } else { first });
        }
        (!plain.is_empty()).then(|| self.state_parameters(id, &passed))?
    }

    fn read_spelling(&mut self, id: GlobalId, spelled: &[u8]) -> Option<()> {
        let last = *names::split_outside_brackets(spelled, b"::").last()?;
        let scope = &spelled[..(spelled.len() - last.len()).saturating_sub(2)];
        let (open, close) = parameter_list(last)?;
        let listed = names::split_outside_brackets(&last[open + 1..close], b", ");
        let mut passed: Vec<Passed> =
            listed.into_iter().filter(|it| !matches!(*it, b"" | b"...")).map(|it| self.spelled(it)).collect();
        // A name does not say whether it is that of a method, so that must be the only way to have a parameter more.
        let is_sure = passed.iter().all(|it| !matches!(it, Passed::Other)) || last[close..].starts_with(b") const");
        if !scope.is_empty() && self.parameters(id).len() == passed.len() + 1 {
            let class = self.spelled_struct(scope, if is_sure { Unknown::Class } else { Unknown::Anything });
            if class.is_some() || is_sure {
                passed.insert(0, Passed::Pointer(class));
            }
        }
        (self.parameters(id).len() == passed.len()).then(|| self.state_parameters(id, &passed))?
    }
}

/// Whether it is a function, and no intrinsic, that takes or returns a pointer.
fn passes_pointers(module: &Module, id: GlobalId) -> bool {
    let (global, types) = (&module.globals[id], &module.types);
    global.function().is_some()
        && types[global.value_type].children().any(|part| types.address_space(part).is_some())
        && !global.name().starts_with(b"llvm.")
}

/// A function's `DISubroutineType`, if that lists any types.
fn debug_signature(module: &Module, id: GlobalId) -> Option<MdId> {
    let subprogram = module.globals[id].attachments.iter().find(|attachment| attachment.kind == KindId::DBG)?.node;
    link(&module.metadata, subprogram, Field::Type).filter(|&id| !list(&module.metadata, id, Field::Types).is_empty())
}

/// What a mangled name of C++ stands for.
fn spelled_function(name: &[u8]) -> Option<Vec<u8>> {
    // Rust's names look alike, but end in a hash and have no parameters.
    let is_rust = || name.windows(3).rev().take(40).any(|part| part == b"17h");
    names::demangled(name.split(|&byte| byte == b'.').next().filter(|_| !name.is_empty() && !is_rust())?)
}

/// The last pair of parentheses, as in `operator()(int) const`.
fn parameter_list(function: &[u8]) -> Option<(usize, usize)> {
    let (close, mut depth) = (function.iter().rposition(|&byte| byte == b')')?, 0);
    let is_open = |&byte: &u8| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    };
    Some((function[..=close].iter().rposition(is_open)?, close))
}
