//! The module, and the types of its values.

use crate::limits::{self, Allowance};
use crate::{
    Arena, Attributes, Body, Comdat, ComdatId, ConstId, Constant, Constants, Function, Global, GlobalId, GlobalKind,
    Globals, Metadata, Release, Shape, SyncScope, Triple, Type, TypeId, Types, Value, ValueKind, ValueMap, parallel,
};

/// Module-level assembly. Before 23 a module has at most one, with no properties.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AsmFragment {
    pub text: Vec<u8>,
    /// Such as `target_cpu`, each with its value.
    pub properties: Vec<(Vec<u8>, Vec<u8>)>,
}

/// Parts of the input that the IR has no place for, so that translation can report their loss.
#[derive(Clone, Copy, Debug, Default)]
pub struct Skipped {
    /// A function's own values in metadata that is attached to an instruction, which 2.7 to 3.5 allowed.
    pub attached_values: bool,
    /// Fields at the end of debug nodes, from a later release or a fork.
    pub unknown_debug_fields: bool,
    pub invalid_debug_info: bool,
    /// Attributes on values of a type that they cannot describe.
    pub unsuitable_attributes: bool,
}

/// A module of any release. Empty strings stand for none.
#[derive(Clone, Debug)]
pub struct Module {
    /// The release whose rules the contents follow. Only translation changes it.
    pub release: Release,
    /// Whether pointers have pointee types. A module never mixes the two kinds.
    pub typed_pointers: bool,
    pub source_filename: Option<Vec<u8>>,
    pub triple: Vec<u8>,
    pub data_layout: Vec<u8>,
    pub asm: Vec<AsmFragment>,
    pub dependent_libraries: Vec<Vec<u8>>,
    pub types: Types,
    /// The type symbol table of 2.x, which can name any type, also twice and also when it is unused.
    pub type_names: Vec<(Vec<u8>, TypeId)>,
    pub constants: Constants,
    pub attributes: Attributes,
    pub metadata: Metadata,
    pub globals: Globals,
    pub comdats: Arena<ComdatId, Comdat>,
    pub bundle_tags: Vec<Vec<u8>>,
    pub sync_scopes: Vec<Vec<u8>>,
    /// It describes the module as it was read, until translation ends by making it anew.
    pub summary: Option<Box<crate::summary::Index>>,
    pub skipped: Skipped,
    /// Readers set it by the size of their input.
    pub allowance: Allowance,
}

impl Module {
    pub fn new(release: Release) -> Module {
        Module {
            release,
            typed_pointers: !release.has(crate::Feature::OpaquePointersByDefault),
            source_filename: None,
            triple: Vec::new(),
            data_layout: Vec::new(),
            asm: Vec::new(),
            dependent_libraries: Vec::new(),
            types: Types::default(),
            type_names: Vec::new(),
            constants: Constants::default(),
            attributes: Attributes::default(),
            metadata: Metadata::default(),
            globals: Globals::default(),
            comdats: Arena::default(),
            bundle_tags: Vec::new(),
            sync_scopes: vec![b"singlethread".to_vec(), Vec::new()],
            summary: None,
            skipped: Skipped::default(),
            allowance: Allowance::for_input(0),
        }
    }

    /// Parses the triple anew, so keep the result out of loops.
    pub fn triple(&self) -> Triple {
        Triple::parse(&self.triple)
    }

    /// The type of a constant, global or metadata; `void` for what belongs to a body.
    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Const(id) => self.constants[id].ty,
            ValueKind::Global(id) => self.globals[id].ty,
            ValueKind::Metadata(_) | ValueKind::List(_) => TypeId::METADATA,
            ValueKind::Block(_) => TypeId::LABEL,
            _ => TypeId::VOID,
        }
    }

    /// The type of any operand in `body`.
    #[inline(always)]
    pub fn type_in(&self, body: &Body, value: Value) -> TypeId {
        if let Some(id) = value.as_inst() {
            return body[id].ty;
        }
        match value.kind() {
            ValueKind::Param(position) => body.params[position as usize].ty,
            _ => self.type_of(value),
        }
    }

    /// The type of a pointer to `pointee`, typed or opaque as this module's are.
    #[inline]
    pub fn pointer_to(&mut self, pointee: TypeId, space: u32) -> TypeId {
        self.types.pointer(self.typed_pointers.then_some(pointee), space)
    }

    /// The type that the indices of a `getelementptr` reach; the first only steps over the pointer.
    #[inline]
    pub fn indexed_type(&self, source: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().skip(1).try_fold(source, |ty, &index| match self.types[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => self.types.member(ty, self.as_u64(index)?),
        })
    }

    /// The result of a `getelementptr` whose operands have the types `operand_types`.
    pub fn gep_shape(&self, source: TypeId, operands: &[Value], operand_types: &[TypeId]) -> Option<Shape> {
        let Type::Pointer { pointee, space } = self.types[self.types.scalar(*operand_types.first()?)] else {
            return None;
        };
        let reached = self.indexed_type(source, operands.get(1..)?)?;
        let lanes = operand_types.iter().find_map(|&ty| self.types.lanes(ty));
        Some(Shape { scalar: Type::Pointer { pointee: pointee.and(Some(reached)), space }, lanes })
    }

    /// The type that the indices of an `extractvalue` or `insertvalue` reach.
    pub fn extracted_type(&self, aggregate: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().try_fold(aggregate, |ty, index| {
            let index = index.as_index()?.into();
            match self.types[ty] {
                Type::Array { element, len } => (index < len).then_some(element),
                Type::Vector { .. } => None,
                _ => self.types.member(ty, index),
            }
        })
    }

    /// The global of that name, whatever its type, or else a new declaration of a function.
    pub fn declare_function(&mut self, name: &[u8], function_type: TypeId) -> GlobalId {
        self.globals.find(name).unwrap_or_else(|| {
            let ty = self.pointer_to(function_type, 0);
            let id = self.globals.push(Global::new(GlobalKind::Function(Function::default()), ty, function_type));
            let _is_free = self.globals.rename(id, name);
            id
        })
    }

    /// As [`Module::declare_function`], for a function of a library. A local global of that name is renamed.
    pub fn declare_external(&mut self, name: &[u8], function_type: TypeId) -> GlobalId {
        if !self.globals.find(name).is_some_and(|id| self.globals[id].linkage.is_local()) {
            return self.declare_function(name, function_type);
        }
        let id = self.declare_function(b"", function_type);
        self.globals.take_over_name(id, name);
        id
    }

    /// The declaration of an intrinsic with this very type. Those that would have one name, as intrinsics on
    /// unnamed structs do, get serial numbers.
    pub fn declare_intrinsic(&mut self, name: &[u8], function_type: TypeId) -> GlobalId {
        let mut id = self.declare_function(name, function_type);
        let stem = name.strip_suffix(b".0").unwrap_or(name);
        for serial in 1.. {
            if self.globals[id].value_type == function_type {
                break;
            }
            id = self.declare_function(&[stem, format!(".{serial}").as_bytes()].concat(), function_type);
        }
        id
    }

    /// Lends a function's body out beside the rest of the module. None if it has no body.
    pub fn edit_body<T>(&mut self, function: GlobalId, edit: impl FnOnce(&mut Module, &mut Body) -> T) -> Option<T> {
        let mut body = self.globals.take_body(function)?;
        let result = edit(self, &mut body);
        self.globals.return_body(function, body);
        Some(result)
    }

    /// The functions whose bodies are present, in order.
    pub fn defined_functions(&self) -> Vec<GlobalId> {
        self.globals.bodies().map(|(id, _)| id).collect()
    }

    /// Replaces constants and globals wherever they are used directly: in globals, bodies and metadata.
    pub fn replace_uses(&mut self, replacement: impl Fn(Value) -> Value + Sync) {
        // Mostly few change. An operand's low bits rule that out sooner than a look-up does, and spare the store.
        const FILTER: usize = 1 << 15;
        let mut may_change = [false; FILTER];
        let replacements = ValueMap::new(self, |old| {
            let new = replacement(old);
            may_change[old.bits() as usize % FILTER] |= new != old;
            new
        });
        let replace = |value: &mut Value| {
            if may_change[value.bits() as usize % FILTER] {
                *value = replacements.get_or(*value, *value);
            }
        };
        self.globals.all_mut().iter_mut().flat_map(Global::operands_mut).for_each(replace);
        let mut bodies: Vec<&mut Body> = self.globals.all_mut().iter_mut().filter_map(Global::body_mut).collect();
        let in_run = |run: &mut [&mut Body]| {
            run.iter_mut().for_each(|body| body.all_operands_mut().iter_mut().for_each(replace))
        };
        parallel::map_runs(&mut bodies, |body| body.size(), in_run);
        self.metadata.map_values(&replacement);
    }

    /// Rebuilds all constants bottom-up, and updates their uses. `global` says what stands for each global.
    /// `rebuild` gets each constant with its operands already replaced; interning it keeps it.
    pub fn rebuild_constants(
        &mut self,
        global: impl Fn(GlobalId) -> Value + Sync,
        mut rebuild: impl FnMut(&mut Module, ConstId, Constant) -> Value,
    ) {
        let mut rebuilt: Arena<ConstId, Value> = Arena::default();
        let lookup = |rebuilt: &Arena<ConstId, Value>, value: Value| match value.kind() {
            ValueKind::Const(id) => rebuilt.get(id).copied().unwrap_or(value),
            ValueKind::Global(id) => global(id),
            _ => value,
        };
        for id in self.constants.ids() {
            let mut constant = self.constants[id].clone();
            constant.operands.iter_mut().for_each(|operand| *operand = lookup(&rebuilt, *operand));
            let value = rebuild(self, id, constant);
            rebuilt.push(value);
        }
        self.replace_uses(|value| lookup(&rebuilt, value));
    }

    pub fn bundle_tag(&mut self, name: &[u8]) -> u32 {
        position_or_push(&mut self.bundle_tags, name) as u32
    }

    /// None past the 256 scopes that LLVM can number.
    pub fn sync_scope(&mut self, name: &[u8]) -> Option<SyncScope> {
        let position = position_or_push(&mut self.sync_scopes, name);
        (position < limits::SYNC_SCOPES).then_some(SyncScope(position as u8))
    }
}

fn position_or_push(names: &mut Vec<Vec<u8>>, name: &[u8]) -> usize {
    names.iter().position(|other| other == name).unwrap_or_else(|| {
        names.push(name.to_vec());
        names.len() - 1
    })
}
