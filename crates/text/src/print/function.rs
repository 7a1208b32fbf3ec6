//! Numbers a function's values, and prints its blocks.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};
use llconv_ir::{BlockId, Body, ConstantKind, GlobalId, GroupId, Id, InstId, Module, TypeId, Value, ValueKind};

use super::comments::local_use_counts;
use super::writer::{Name, Writer};
use crate::dialect::Syntax;

/// The function being printed.
#[derive(Default)]
pub(super) struct Locals<'a> {
    pub function: GlobalId,
    body: Option<&'a Body>,
    numbers: Cow<'a, LocalNumbers>,
}

impl<'a> Locals<'a> {
    pub fn known(function: GlobalId, body: &'a Body, numbers: &'a LocalNumbers) -> Locals<'a> {
        Locals { function, body: Some(body), numbers: Cow::Borrowed(numbers) }
    }

    pub fn enter(&mut self, function: GlobalId, body: &'a Body) {
        (self.function, self.body) = (function, Some(body));
        self.numbers.to_mut().count(body);
    }
}

/// The numbers of a function's unnamed values.
#[derive(Clone, Default)]
pub(super) struct LocalNumbers {
    params: Vec<u32>,
    blocks: Vec<u32>,
    insts: Vec<u32>,
}

impl LocalNumbers {
    pub fn of(body: &Body) -> LocalNumbers {
        let mut numbers = LocalNumbers::default();
        numbers.count(body);
        numbers
    }

    fn count(&mut self, body: &Body) {
        let mut next = 0;
        let mut number = |is_unnamed: bool| {
            next += u32::from(is_unnamed);
            next.wrapping_sub(1)
        };
        self.params.clear();
        self.params.extend(body.params.iter().map(|param| number(param.name.is_none())));
        self.blocks.clear();
        self.blocks.resize(body.blocks.len(), u32::MAX);
        self.insts.clear();
        self.insts.resize(body.insts.len(), u32::MAX);
        for &block in &body.layout {
            self.blocks[block.index()] = number(body.blocks[block].name.is_none());
            for &id in &body.blocks[block].insts {
                self.insts[id.index()] = number(body.inst_name(id).is_none() && body[id].ty != TypeId::VOID);
            }
        }
    }
}

/// Each block whose address is taken, with its number if it is unnamed.
pub(super) type TakenBlocks = HashMap<(GlobalId, BlockId), u32>;

pub(super) fn taken_blocks(module: &Module) -> TakenBlocks {
    let addresses = module.constants.ids().filter_map(|id| match module.constants[id].kind {
        ConstantKind::BlockAddress(block) => Some((module.constants[id].operands[0].as_global()?, block)),
        _ => None,
    });
    let mut addresses: Vec<_> = addresses.collect();
    addresses.sort_unstable();
    let (mut taken, mut locals) = (TakenBlocks::new(), Locals::default());
    for addresses in addresses.chunk_by(|a, b| a.0 == b.0) {
        let Some(body) = module.globals[addresses[0].0].body() else { continue };
        locals.enter(addresses[0].0, body);
        taken.extend(addresses.iter().filter_map(|&key| Some((key, *locals.numbers.blocks.get(key.1.index())?))));
    }
    taken
}

/// The source of each edge, sorted by target and then as the target's use list has them, and where each target's start.
fn edges(body: &Body) -> (Vec<BlockId>, Vec<usize>) {
    let from = |&source: &BlockId| body.successors(source).map(move |target| (target, source));
    let unsorted: Vec<_> = body.layout.iter().rev().flat_map(from).collect();
    let mut starts = vec![0; body.blocks.len() + 2];
    unsorted.iter().for_each(|edge| starts[edge.0.index() + 2] += 1);
    (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut sources = vec![BlockId::default(); unsorted.len()];
    for (target, source) in unsorted {
        sources[starts[target.index() + 1]] = source;
        starts[target.index() + 1] += 1;
    }
    for (target, positions) in &body.use_orders {
        let own = &mut sources[starts[target.index()]..starts[target.index() + 1]];
        // The block's address, if it is taken, is the oldest use.
        if matches!(positions.len().checked_sub(own.len()), Some(0 | 1)) {
            let mut placed: Vec<_> = positions.iter().zip(own.to_vec()).collect();
            placed.sort_by_key(|&(position, _)| position);
            own.iter_mut().zip(placed).for_each(|(source, (_, moved))| *source = moved);
        }
    }
    (sources, starts)
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.locals.body.map_or_else(|| self.module.type_of(value), |body| self.module.type_in(body, value))
    }

    pub fn group_operands(&self, group: GroupId) -> &'a [Value] {
        self.locals.body.map_or(&[], |body| body.group_operands(group))
    }

    /// The name or number of a parameter, block or instruction.
    #[inline]
    pub fn local_name(&mut self, value: Value) {
        let locals = &self.locals;
        if let Some(name) = locals.body.filter(|body| body.has_names()).and_then(|body| body.name_of(value)) {
            return put!(self, Name(name));
        }
        let number = match value.kind() {
            ValueKind::Inst(id) => locals.numbers.insts.get(id.index()),
            ValueKind::Block(id) => locals.numbers.blocks.get(id.index()),
            ValueKind::Param(position) => locals.numbers.params.get(position as usize),
            _ => None,
        };
        put!(self, number.copied());
    }

    pub fn body(&mut self, body: &'a Body) {
        let (sources, starts) = edges(body);
        let uses = self.has(Syntax::UseComments).then(|| local_use_counts(self.module, body));
        let in_phis = if self.has(Syntax::PhisUseBlocks) { blocks_in_operands(body) } else { HashSet::new() };
        put!(self, " {");
        for (position, &block) in body.layout.iter().enumerate() {
            let edges = &sources[starts[block.index()]..starts[block.index() + 1]];
            self.label(body, block, position == 0, !edges.is_empty() || in_phis.contains(&block));
            if position > 0 {
                self.start_comment();
                put!(self, if edges.is_empty() { "No predecessors!" } else { "preds = " });
                self.list(edges.iter().map(|&source| Value::from(source)));
            }
            put!(self, "\n");
            for &id in &body.blocks[block].insts {
                self.line(body, id, uses.as_ref().map(|uses| uses[id]));
            }
        }
        put!(self, "}");
    }

    #[inline]
    fn line(&mut self, body: &'a Body, id: InstId, uses: Option<u32>) {
        llconv_ir::limits::tick();
        self.instruction(body, id);
        if let Some(uses) = uses.filter(|_| body[id].ty != TypeId::VOID) {
            self.use_comment(body[id].ty, uses);
        }
        put!(self, "\n");
    }

    fn label(&mut self, body: &Body, block: BlockId, is_entry: bool, is_used: bool) {
        let (start, end) = if body.blocks[block].name.is_some() || (self.has(Syntax::NumberedLabels) && !is_entry) {
            ("\n", ":")
        } else if !self.has(Syntax::NumberedLabels)
            && (is_used || self.context.taken_blocks.contains_key(&(self.locals.function, block)))
        {
            ("\n; <label>:", if self.has(Syntax::LabelCommentColon) { ":" } else { "" })
        } else {
            return;
        };
        put!(self, start);
        self.local_name(block.into());
        put!(self, end);
    }
}

fn blocks_in_operands(body: &Body) -> HashSet<BlockId> {
    body.instructions().flat_map(|id| body.operands(id)).filter_map(|operand| operand.as_block()).collect()
}
