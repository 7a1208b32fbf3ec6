//! Variables, functions, aliases and ifuncs.

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::layered::{Layered, Share};
use crate::{
    Align, Arena, Attachment, AttributeListId, AttributeSetId, Body, CallingConv, CodeModel, DllStorage, IdTable,
    Linkage, Selection, ThreadLocal, TypeId, UnnamedAddr, Value, Visibility,
};

id! {
    /// A global value. Its id says nothing of its position.
    GlobalId
}

id! {
    /// A comdat.
    ComdatId
}

#[derive(Clone, Debug)]
pub struct Comdat {
    pub name: Vec<u8>,
    pub selection: Selection,
}

/// What a variable asks of sanitizers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sanitizer {
    pub no_address: bool,
    pub no_hwaddress: bool,
    pub memtag: bool,
    pub dynamic_init: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub initializer: Option<Value>,
    pub constant: bool,
    pub externally_initialized: bool,
    pub attributes: AttributeSetId,
    pub sanitizer: Sanitizer,
    pub code_model: Option<CodeModel>,
}

#[derive(Clone, Debug, Default)]
pub enum Definition {
    #[default]
    Declared,
    /// It has a body, which is not decoded yet or is lent out for editing.
    Elsewhere,
    Present(Box<Body>),
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub definition: Definition,
    pub convention: CallingConv,
    pub attributes: AttributeListId,
    /// Empty for none.
    pub gc: Vec<u8>,
    pub prefix: Option<Value>,
    pub prologue: Option<Value>,
    pub personality: Option<Value>,
    pub preferred_align: Option<Align>,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Function),
    /// With the aliasee.
    Alias(Value),
    /// With the resolver.
    IFunc(Value),
}

/// Only [`Globals`] gives one, because it keeps the symbol table.
#[derive(Clone, Debug)]
pub struct GlobalName(SmallVec<[u8; 16]>);

/// A global value. Empty strings stand for none.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: GlobalName,
    pub kind: GlobalKind,
    /// The type of its address.
    pub ty: TypeId,
    pub value_type: TypeId,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dll_storage: Option<DllStorage>,
    pub thread_local: Option<ThreadLocal>,
    pub unnamed_addr: Option<UnnamedAddr>,
    /// Need not be set where linkage or visibility imply it.
    pub dso_local: bool,
    pub align: Option<Align>,
    pub comdat: Option<ComdatId>,
    pub section: Vec<u8>,
    pub partition: Vec<u8>,
    /// `!dbg` among them, in the order in which they are printed.
    pub attachments: Vec<Attachment>,
}

impl Global {
    /// With external linkage and no name.
    pub fn new(kind: GlobalKind, ty: TypeId, value_type: TypeId) -> Global {
        Global {
            name: GlobalName(SmallVec::new()),
            kind,
            ty,
            value_type,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dll_storage: None,
            thread_local: None,
            unnamed_addr: None,
            dso_local: false,
            align: None,
            comdat: None,
            section: Vec::new(),
            partition: Vec::new(),
            attachments: Vec::new(),
        }
    }

    #[inline]
    pub fn name(&self) -> &[u8] {
        &self.name.0
    }

    #[inline]
    pub fn function(&self) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    #[inline]
    pub fn function_mut(&mut self) -> Option<&mut Function> {
        if let GlobalKind::Function(function) = &mut self.kind { Some(function) } else { None }
    }

    #[inline]
    pub fn variable(&self) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        if let GlobalKind::Variable(variable) = &mut self.kind { Some(variable) } else { None }
    }

    #[inline]
    pub fn body(&self) -> Option<&Body> {
        if let Definition::Present(body) = &self.function()?.definition { Some(body) } else { None }
    }

    #[inline]
    pub fn body_mut(&mut self) -> Option<&mut Body> {
        if let Definition::Present(body) = &mut self.function_mut()?.definition { Some(body) } else { None }
    }

    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.is_none(),
            GlobalKind::Function(function) => matches!(function.definition, Definition::Declared),
            GlobalKind::Alias(_) | GlobalKind::IFunc(_) => false,
        }
    }

    /// Whether linkage or visibility make it `dso_local` unasked.
    pub fn is_implicitly_dso_local(&self) -> bool {
        self.linkage.is_local() || (self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak)
    }

    /// The constants that it holds: initializer, aliasee, resolver, or personality, prefix and prologue.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let operands = match &self.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Function(function) => [function.personality, function.prefix, function.prologue],
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => [Some(*target), None, None],
        };
        operands.into_iter().flatten()
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let operands = match &mut self.kind {
            GlobalKind::Variable(variable) => [variable.initializer.as_mut(), None, None],
            GlobalKind::Function(f) => [f.personality.as_mut(), f.prefix.as_mut(), f.prologue.as_mut()],
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => [Some(target), None, None],
        };
        operands.into_iter().flatten()
    }
}

/// A module's global values and its symbol table.
#[derive(Clone, Debug, Default)]
pub struct Globals {
    order: Vec<GlobalId>,
    /// Passes ask for these all the time. Whatever can change a global forgets them.
    defined: OnceLock<Vec<GlobalId>>,
    version: u64,
    arena: Layered<GlobalId, Global>,
    by_name: IdTable<GlobalId>,
}

impl Index<GlobalId> for Globals {
    type Output = Global;

    #[inline]
    fn index(&self, id: GlobalId) -> &Global {
        &self.arena[id]
    }
}

impl IndexMut<GlobalId> for Globals {
    #[inline]
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        self.note_change();
        &mut self.arena[id]
    }
}

impl Globals {
    /// The module's globals in order, kinds mixed.
    #[inline]
    pub fn order(&self) -> &[GlobalId] {
        &self.order
    }

    pub fn order_mut(&mut self) -> &mut Vec<GlobalId> {
        self.note_change();
        &mut self.order
    }

    #[inline]
    fn note_change(&mut self) {
        self.defined.take();
        self.version += 1;
    }

    /// As long as it stays the same, so do the order and all bodies.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The functions that are more than declared, in order.
    pub fn defined(&self) -> &[GlobalId] {
        let is_defined = |&id: &GlobalId| self[id].function().is_some() && !self[id].is_declaration();
        self.defined.get_or_init(|| self.order.iter().copied().filter(is_defined).collect())
    }

    /// Appends a global, without a name until [`Globals::rename`] gives it one.
    pub fn push(&mut self, mut global: Global) -> GlobalId {
        global.name.0.clear();
        let id = self.arena.push(global);
        self.order_mut().push(id);
        id
    }

    /// Replaces everything about a global but its name.
    pub fn replace(&mut self, id: GlobalId, mut global: Global) {
        global.name.0 = std::mem::take(&mut self.arena[id].name.0);
        self[id] = global;
    }

    /// Sets or, if it is empty, takes a global's name. False, with nothing changed, if another global has it.
    #[must_use]
    pub fn rename(&mut self, id: GlobalId, name: &[u8]) -> bool {
        let vacancy = match self.by_name.find(name, |other| self[other].name() == name) {
            Ok(owner) => return owner == id,
            Err(vacancy) => vacancy,
        };
        let old = std::mem::replace(&mut self.arena[id].name.0, name.into());
        if !old.is_empty() {
            self.by_name.remove(&old[..], |other| other == id);
        }
        if !name.is_empty() {
            self.by_name.insert(vacancy, id);
        }
        true
    }

    /// Removes globals that nothing refers to any more.
    pub fn remove(&mut self, removed: &[GlobalId]) {
        let mut gone = Arena::filled(self.count(), false);
        for &id in removed {
            gone[id] = self.rename(id, b"");
        }
        self.order_mut().retain(|&id| !gone[id]);
    }

    pub fn find(&self, name: &[u8]) -> Option<GlobalId> {
        self.by_name.find(name, |id| self[id].name() == name).ok()
    }

    /// How many ids there are, those of removed globals included.
    #[inline]
    pub fn count(&self) -> usize {
        self.arena.len()
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Global)> + Clone {
        self.order.iter().map(|&id| (id, &self.arena[id]))
    }

    /// Every global by id, removed ones included.
    pub fn all_mut(&mut self) -> &mut [Global] {
        self.note_change();
        self.arena.own_mut()
    }

    /// The functions whose bodies are present, in order.
    pub fn bodies(&self) -> impl Iterator<Item = (GlobalId, &Body)> {
        self.defined().iter().filter_map(|&id| Some((id, self[id].body()?)))
    }

    pub(crate) fn parts(&mut self) -> [&mut dyn Share; 2] {
        [&mut self.arena, &mut self.by_name]
    }

    /// As `clone`, but its order lists only what is added to it.
    pub(crate) fn fork(&self) -> Globals {
        Globals { arena: self.arena.clone(), by_name: self.by_name.clone(), ..Globals::default() }
    }

    pub(crate) fn into_added(self) -> Vec<Global> {
        self.arena.into_own()
    }

    /// Gives a global a name that another has. That one gets a number after it, or if it is shared is only hidden.
    pub(crate) fn take_over_name(&mut self, id: GlobalId, name: &[u8]) {
        if let Some(owner) = self.find(name).filter(|&owner| self.arena.is_own(owner)) {
            (0u64..).find(|serial| self.rename(owner, &[name, format!(".{serial}").as_bytes()].concat()));
        }
        self.arena[id].name.0 = name.into();
        self.by_name.find(name, |_| false).err().into_iter().for_each(|vacancy| self.by_name.insert(vacancy, id));
    }

    /// Lends a body out, for [`Globals::return_body`].
    pub(crate) fn take_body(&mut self, function: GlobalId) -> Option<Box<Body>> {
        self[function].body()?;
        let lent = std::mem::replace(&mut self.arena[function].function_mut()?.definition, Definition::Elsewhere);
        if let Definition::Present(body) = lent { Some(body) } else { None }
    }

    pub(crate) fn return_body(&mut self, function: GlobalId, body: Box<Body>) {
        self.version += 1;
        if let Some(function) = self.arena[function].function_mut() {
            function.definition = Definition::Present(body);
        }
    }
}
