//! What the view works out when it is first asked, so that no question takes longer than its answer.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use llconv_ir::{Arena, BlockId, Body, GlobalId, InstId, Layouts, MdId, Op, Types, Value, ValueKind};
use llconv_text::{Excerpt, Excerpts};

use super::instruction::takes_metadata;
use crate::Contents;
use crate::stack::ample;

/// It must be replaced when its module changes.
#[derive(Default)]
pub(crate) struct Cache {
    excerpts: OnceLock<Box<Excerpts>>,
    links: OnceLock<Arena<GlobalId, OnceLock<Box<Links>>>>,
    /// Each constant or global with an instruction that has it as an operand, sorted.
    constant_uses: OnceLock<Vec<(Value, (GlobalId, InstId))>>,
    layouts: OnceLock<Box<Mutex<Layouts>>>,
    pub(super) descriptions: OnceLock<HashMap<GlobalId, MdId>>,
}

/// A copy of a module may be translated, so it starts afresh.
impl Clone for Cache {
    fn clone(&self) -> Cache {
        Cache::default()
    }
}

/// What a body does not store.
#[derive(Clone)]
pub(super) struct Links {
    /// Each instruction's block, and its position there.
    pub(super) places: Arena<InstId, (BlockId, usize)>,
    /// Each local value with an instruction that has it as an operand, sorted.
    uses: Vec<(Value, InstId)>,
}

/// Each instruction with each operand that `wanted` takes. As in LLVM, metadata does not use what it wraps.
fn uses(types: &Types, body: &Body, wanted: fn(Value) -> bool, mut visit: impl FnMut(Value, InstId)) {
    for id in body.instructions().filter(|&id| !matches!(body[id].op, Op::Debug(_))) {
        for (position, operand) in body.operands(id).iter().enumerate() {
            let values = match operand.kind() {
                _ if takes_metadata(types, &body[id].op, position) => &[],
                ValueKind::Bundle(group) => body.group_operands(group),
                _ => std::slice::from_ref(operand),
            };
            values.iter().filter(|&&value| wanted(value)).for_each(|&value| visit(value, id));
        }
    }
}

/// The users of one value stay in the order of the module.
fn sorted<User: PartialEq>(mut uses: Vec<(Value, User)>) -> Vec<(Value, User)> {
    uses.sort_by_key(|&(value, _)| value);
    uses.dedup();
    uses
}

fn users_in<User: Copy>(uses: &[(Value, User)], value: Value) -> impl Iterator<Item = User> {
    let from = uses.partition_point(|&(other, _)| other < value);
    uses[from..].iter().take_while(move |&&(other, _)| other == value).map(|&(_, user)| user)
}

impl Links {
    fn of(types: &Types, body: &Body) -> Links {
        let (mut places, mut found) = (Arena::filled(body.insts.len(), Default::default()), Vec::new());
        for &block in &body.layout {
            body.blocks[block].insts.iter().enumerate().for_each(|(position, &id)| places[id] = (block, position));
        }
        uses(types, body, Value::is_local, |value, user| found.push((value, user)));
        Links { places, uses: sorted(found) }
    }

    pub(super) fn users(&self, value: Value) -> impl Iterator<Item = InstId> {
        users_in(&self.uses, value)
    }
}

impl<'m> Contents<'m> {
    /// `function` is the one that has the excerpt's local values.
    pub(super) fn print(self, function: Option<GlobalId>, excerpt: Excerpt<'_>) -> String {
        let excerpts = &self.origin.view.excerpts;
        ample(|| excerpts.get_or_init(|| Box::new(Excerpts::new(self.ir))).print(self.ir, function, excerpt))
    }

    pub(super) fn links(self, function: GlobalId, body: &Body) -> &'m Links {
        let all = self.origin.view.links.get_or_init(|| Arena::filled(self.ir.globals.count(), OnceLock::new()));
        all[function].get_or_init(|| Box::new(Links::of(&self.ir.types, body)))
    }

    pub(super) fn constant_users(self, value: Value) -> impl Iterator<Item = (GlobalId, InstId)> {
        let find = || {
            let mut found = Vec::new();
            for (function, body) in self.ir.globals.bodies() {
                uses(&self.ir.types, body, Value::is_constant, |value, user| found.push((value, (function, user))));
            }
            sorted(found)
        };
        users_in(self.origin.view.constant_uses.get_or_init(find), value)
    }

    pub(super) fn with_layouts<T>(self, ask: impl FnOnce(&mut Layouts) -> T) -> T {
        let new = || Box::new(Mutex::new(Layouts::new(&self.ir.data_layout, self.ir.release)));
        ample(|| ask(&mut self.origin.view.layouts.get_or_init(new).lock().unwrap_or_else(PoisonError::into_inner)))
    }
}
