//! Gives a number to everything that the module uses, and to nothing else.

use std::convert::Infallible;

use hashbrown::HashMap;
use llconv_bitstream::Encoding;
use llconv_ir::{
    Arena, Attribute, AttributeListId, AttributeSetId, BlockId, Body, ComdatId, ConstId, ConstantKind, Definition,
    Feature, GlobalId, GlobalKind, KindId, Module, Payload, Place, Type, TypeId, Value, ValueKind, parallel,
};
use smallvec::{SmallVec, smallvec};

use super::metadata_order::{MetadataOrder, MetadataWalk};
use super::uses::{Use, Uses};
use crate::error::{Result, ensure};
use crate::format::Format;

/// In a table of numbers, an entity that has none.
pub(super) const UNNUMBERED: u32 = u32::MAX;
const IN_PROGRESS: u32 = u32::MAX - 1;

/// About how many instructions one task searches for uses.
const RUN_SIZE: usize = 8_000;

/// The attributes of a function or call, or those of a variable, which are stored as if they were a function's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ListKey {
    List(AttributeListId),
    Variable(AttributeSetId),
}

impl ListKey {
    pub(super) fn sets(self, module: &Module) -> Vec<(Place, AttributeSetId)> {
        match self {
            ListKey::List(list) => module.attributes[list].sets().collect(),
            ListKey::Variable(set) => vec![(Place::Function, set)],
        }
    }
}

pub(super) struct Numbering {
    pub(super) types: Vec<TypeId>,
    type_numbers: Arena<TypeId, u32>,
    /// Variables, functions, aliases and ifuncs, in that order.
    pub(super) globals: Vec<GlobalId>,
    global_numbers: Arena<GlobalId, u32>,
    /// The constants of the module's own block.
    pub(super) constants: Vec<ConstId>,
    constant_numbers: Arena<ConstId, u32>,
    pub(super) lists: Vec<ListKey>,
    list_numbers: Arena<AttributeListId, u32>,
    variable_list_numbers: HashMap<AttributeSetId, u32>,
    pub(super) comdats: Vec<ComdatId>,
    comdat_numbers: Arena<ComdatId, u32>,
    /// The kinds of attachment, in order from `first_kind`.
    pub(super) kinds: Vec<KindId>,
    pub(super) first_kind: u64,
    kind_numbers: Arena<KindId, u32>,
    pub(super) metadata: MetadataOrder,
    /// The constants that each body's instructions name, in the order of their first uses, and where each body's end.
    operand_constants: (Vec<ConstId>, Vec<usize>),
    /// The position of each block, in the functions that a `blockaddress` points into.
    pub(super) block_positions: HashMap<GlobalId, Arena<BlockId, u32>>,
}

impl Numbering {
    pub(super) fn new(module: &Module) -> Result<Numbering> {
        let numbering = Numbering {
            types: Vec::new(),
            type_numbers: Arena::filled(module.types.count(), UNNUMBERED),
            globals: Vec::new(),
            global_numbers: Arena::filled(module.globals.count(), UNNUMBERED),
            constants: Vec::new(),
            constant_numbers: Arena::filled(module.constants.count(), UNNUMBERED),
            lists: Vec::new(),
            list_numbers: Arena::filled(module.attributes.list_ids().len(), 0),
            variable_list_numbers: HashMap::new(),
            comdats: Vec::new(),
            comdat_numbers: Arena::filled(module.comdats.len(), 0),
            kinds: Vec::new(),
            first_kind: module.release.has(Format::FirstCodes).into(),
            kind_numbers: Arena::filled(module.metadata.kind_count(), UNNUMBERED),
            metadata: MetadataOrder::default(),
            operand_constants: (Vec::new(), vec![0]),
            block_positions: HashMap::new(),
        };
        let visited = Arena::filled(module.constants.count(), false);
        let mut walk = Walk { module, numbering, visited, dangles: false };
        walk.number_globals();
        let globals = walk.numbering.globals.clone();
        let size = module.size();
        let (walked, mut metadata) =
            parallel::join(size, || walk.module_level(&globals), || MetadataWalk::start(module, &globals));
        walked?;
        let bodies: Vec<_> = module.globals.bodies().collect();
        let runs = parallel::runs_of(&bodies, RUN_SIZE, |(_, body)| body.size());
        let number = |uses: &Uses| {
            uses.first.iter().for_each(|&used| walk.number(used));
            for (mentioned, constants) in uses.by_function() {
                metadata.function(mentioned);
                let (all, ends) = &mut walk.numbering.operand_constants;
                all.extend_from_slice(constants);
                ends.push(all.len());
            }
            Ok::<(), Infallible>(())
        };
        let Ok(()) = parallel::stream(size, runs, |run, uses: &mut Uses| uses.find(module, run), number);
        walk.block_addresses();
        metadata.values.iter().for_each(|&value| walk.module_constant(value));
        ensure(!walk.dangles, "a use of a global that is no longer in the module")?;
        Ok(walk.finish(metadata.sorted()))
    }

    #[inline]
    pub(super) fn ty(&self, id: TypeId) -> u64 {
        self.type_numbers[id].into()
    }

    /// Enough bits for any type's number.
    pub(super) fn type_width(&self) -> u32 {
        (self.types.len() + 1).next_power_of_two().ilog2().max(1)
    }

    pub(super) fn type_encoding(&self) -> Encoding {
        Encoding::Fixed(self.type_width())
    }

    /// The number of a global, or of a constant in the module's block.
    #[inline]
    pub(super) fn value(&self, value: Value) -> u64 {
        match value.kind() {
            ValueKind::Global(id) => self.global_numbers[id].into(),
            ValueKind::Const(id) => self.constant_numbers[id].into(),
            _ => UNNUMBERED.into(),
        }
    }

    /// By the function's position among those with bodies.
    pub(super) fn operand_constants(&self, function: usize) -> &[ConstId] {
        let (all, ends) = &self.operand_constants;
        &all[ends[function]..ends[function + 1]]
    }

    pub(super) fn value_count(&self) -> usize {
        self.globals.len() + self.constants.len()
    }

    /// Counted from 1, with 0 for no attributes. Comdats are counted likewise.
    #[inline]
    pub(super) fn list(&self, id: AttributeListId) -> u64 {
        self.list_numbers[id].into()
    }

    pub(super) fn variable_list(&self, set: AttributeSetId) -> u64 {
        self.variable_list_numbers.get(&set).copied().unwrap_or(0).into()
    }

    pub(super) fn comdat(&self, id: Option<ComdatId>) -> u64 {
        id.map_or(0, |id| self.comdat_numbers[id].into())
    }

    #[inline]
    pub(super) fn kind(&self, id: KindId) -> u64 {
        self.kind_numbers[id].into()
    }

    /// Groups constants by type, so that few records switch type. Those with operands stay last and in order,
    /// because old readers need a struct index before the address that uses it.
    pub(super) fn sort_constants(&self, module: &Module, constants: &mut [ConstId]) {
        constants.sort_by_key(|&id| {
            let constant = &module.constants[id];
            if constant.operands.is_empty() { self.type_numbers[constant.ty] } else { UNNUMBERED }
        });
    }
}

/// Notes the position of each block in the layout.
fn place_blocks(body: &Body, positions: &mut Arena<BlockId, u32>) {
    positions.refill(body.blocks.len(), UNNUMBERED);
    body.layout.iter().zip(0..).for_each(|(&block, position)| positions[block] = position);
}

struct Walk<'m> {
    module: &'m Module,
    numbering: Numbering,
    /// The constants whose types have numbers.
    visited: Arena<ConstId, bool>,
    dangles: bool,
}

impl Walk<'_> {
    fn module_level(&mut self, globals: &[GlobalId]) -> Result<()> {
        let module = self.module;
        let built_in = (0..module.metadata.kind_count()).map(<KindId as llconv_ir::Id>::new);
        built_in
            .filter(|kind| kind.built_in_since().is_some_and(|since| since <= module.release))
            .for_each(|kind| self.kind(kind));
        module
            .type_names
            .iter()
            .filter(|_| module.release.has(Feature::StructuralTypes))
            .for_each(|(_, ty)| self.ty(*ty));
        globals.iter().try_for_each(|&id| self.global(id))
    }

    fn block_addresses(&mut self) {
        let module = self.module;
        if !module.release.has(Format::LateBlockAddresses) {
            for id in module.constants.ids() {
                if self.visited[id] && matches!(module.constants[id].kind, ConstantKind::BlockAddress(_)) {
                    self.module_constant(id.into());
                }
            }
        }
    }

    fn finish(mut self, metadata: MetadataOrder) -> Numbering {
        let module = self.module;
        if !metadata.is_empty() || !module.metadata.named.is_empty() {
            // Old nodes name the type of each element, and `void` for a null one.
            self.ty(TypeId::METADATA);
            self.ty(TypeId::VOID);
        }
        let mut numbering = self.numbering;
        let mut constants = std::mem::take(&mut numbering.constants);
        numbering.sort_constants(module, &mut constants);
        constants
            .iter()
            .zip(numbering.globals.len() as u32..)
            .for_each(|(&id, number)| numbering.constant_numbers[id] = number);
        Numbering { constants, metadata, ..numbering }
    }

    fn number_globals(&mut self) {
        let mut globals = self.module.globals.order().to_vec();
        globals.sort_by_key(|&id| match self.module.globals[id].kind {
            GlobalKind::Variable(_) => 0,
            GlobalKind::Function(_) => 1,
            GlobalKind::Alias(_) => 2,
            GlobalKind::IFunc(_) => 3,
        });
        globals.iter().zip(0..).for_each(|(&id, number)| self.numbering.global_numbers[id] = number);
        self.numbering.globals = globals;
    }

    fn global(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.module.globals[id];
        self.ty(global.value_type);
        self.ty(global.ty);
        global.operands().for_each(|operand| self.module_constant(operand));
        if let Some(comdat) = global.comdat.filter(|&comdat| self.numbering.comdat_numbers[comdat] == 0) {
            self.numbering.comdats.push(comdat);
            self.numbering.comdat_numbers[comdat] = self.numbering.comdats.len() as u32;
        }
        global.attachments.iter().for_each(|attachment| self.kind(attachment.kind));
        match &global.kind {
            GlobalKind::Function(function) => {
                ensure(!matches!(function.definition, Definition::Elsewhere), "a function whose body is not decoded")?;
                self.list(function.attributes);
            }
            GlobalKind::Variable(variable) if variable.attributes != AttributeSetId::EMPTY => {
                let Numbering { lists, variable_list_numbers, .. } = &mut self.numbering;
                variable_list_numbers.entry(variable.attributes).or_insert_with(|| {
                    lists.push(ListKey::Variable(variable.attributes));
                    lists.len() as u32
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn number(&mut self, used: Use) {
        match used {
            Use::Type(id) => self.ty(id),
            Use::Attributes(list) => self.list(list),
            Use::Value(value) => self.constant_types(value),
            Use::Kind(kind) => self.kind(kind),
        }
    }

    #[inline]
    fn kind(&mut self, kind: KindId) {
        if self.numbering.kind_numbers[kind] == UNNUMBERED {
            self.numbering.kind_numbers[kind] = self.numbering.first_kind as u32 + self.numbering.kinds.len() as u32;
            self.numbering.kinds.push(kind);
        }
    }

    #[inline]
    fn list(&mut self, list: AttributeListId) {
        if list != AttributeListId::EMPTY && self.numbering.list_numbers[list] == 0 {
            self.new_list(list);
        }
    }

    fn new_list(&mut self, list: AttributeListId) {
        self.numbering.lists.push(ListKey::List(list));
        self.numbering.list_numbers[list] = self.numbering.lists.len() as u32;
        let attributes = &self.module.attributes;
        for attribute in attributes[list].sets().flat_map(|(_, set)| &attributes[set]) {
            if let Attribute::Known(_, Payload::Type(ty)) = attribute {
                self.ty(*ty);
            }
        }
    }

    /// Puts a constant, and what it is made of, in the module's block.
    fn module_constant(&mut self, value: Value) {
        self.constant_types(value);
        if let Some(id) = value.as_const().filter(|&id| self.numbering.constant_numbers[id] == UNNUMBERED) {
            self.numbering.constant_numbers[id] = IN_PROGRESS;
            self.module.constants[id].operands.iter().for_each(|&operand| self.module_constant(operand));
            self.numbering.constants.push(id);
        }
    }

    #[inline(always)]
    fn constant_types(&mut self, value: Value) {
        match value.kind() {
            ValueKind::Global(id) => self.dangles |= self.numbering.global_numbers[id] == UNNUMBERED,
            ValueKind::Const(id) if !self.visited[id] => self.new_constant(id),
            _ => {}
        }
    }

    fn new_constant(&mut self, id: ConstId) {
        self.visited[id] = true;
        let constant = &self.module.constants[id];
        self.ty(constant.ty);
        match &constant.kind {
            ConstantKind::Expr { op, .. } => op.explicit_type().into_iter().for_each(|ty| self.ty(ty)),
            ConstantKind::InlineAsm(asm) => self.ty(asm.function_type),
            ConstantKind::BlockAddress(_) => {
                let function = constant.operands.first().and_then(|function| function.as_global());
                if let Some((function, body)) = function.and_then(|id| Some((id, self.module.globals[id].body()?))) {
                    let positions = self.numbering.block_positions.entry(function).or_default();
                    if positions.is_empty() {
                        place_blocks(body, positions);
                    }
                }
            }
            _ => {}
        }
        constant.operands.iter().for_each(|&operand| self.constant_types(operand));
    }

    #[inline(always)]
    fn ty(&mut self, id: TypeId) {
        if self.numbering.type_numbers[id] == UNNUMBERED {
            self.new_type(id);
        }
    }

    /// Numbers a type after its children. Only a named struct may be referred to ahead, or in 2.x anything.
    #[inline(never)]
    fn new_type(&mut self, root: TypeId) {
        let (types, numbers) = (&self.module.types, &mut self.numbering.type_numbers);
        let any_ahead = self.module.release.has(Feature::StructuralTypes);
        let mut pending: SmallVec<[_; 16]> = smallvec![(root, false)];
        while let Some((id, expanded)) = pending.pop() {
            if expanded && numbers[id] >= IN_PROGRESS {
                numbers[id] = self.numbering.types.len() as u32;
                self.numbering.types.push(id);
            } else if !expanded && numbers[id] == UNNUMBERED {
                if any_ahead || matches!(types[id], Type::Named { .. }) {
                    numbers[id] = IN_PROGRESS;
                }
                pending.push((id, true));
                pending.extend(types[id].children().rev().map(|child| (child, false)));
            }
        }
    }
}
