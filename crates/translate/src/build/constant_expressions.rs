//! Turns constant expressions into instructions, or where none can stand into their values.
//!
//! The instructions that stand in for them have the names and places that LLVM's own reader gives them.

use std::mem;

use hashbrown::{HashMap, HashSet};
use llconv_ir::{
    Arena, Block, BlockId, Body, ConstId, Constant, ConstantKind, Detours, Folder, GlobalId, InstId, Module, Op,
    Releases, TypeId, Value, ValueKind,
};

use crate::context::{INSTRUCTION_BYTES, check_growth};
use crate::{Context, Refusal};

use crate::rules;

rules! {
    EXPANDED: Rewritten "constant-expression" [..] case "constant_expressions",
        "constant expressions that the target lacks", "Instructions, or in an initializer their value.";
    IN_METADATA: Dropped "constant-expression-in-metadata" [..] case "constant_expressions_in_metadata",
        "such an expression in metadata, if only the linker knows its value", "`undef`.";
    UNKNOWN_VALUE: Refused "constant-expression-for-linker" [..] case "constant_expression_for_the_linker",
        "such an expression in an initializer, if only the linker knows its value", "";
}

/// For each constant, the first unwanted operation within it.
type Marks = Arena<ConstId, Option<Op>>;

/// Removes the constant expressions that `unwanted` picks.
pub(crate) fn expand(cx: &mut Context<'_>, unwanted: impl Fn(&Module, Op, &Constant) -> bool) -> Result<(), Refusal> {
    let own_mark = |module: &Module, constant: &Constant| match constant.kind {
        ConstantKind::Expr { op, .. } if unwanted(module, op, constant) => Some(op),
        _ => None,
    };
    if !cx.has_constant(|constant| own_mark(cx.module, constant).is_some()) {
        return Ok(());
    }
    cx.log.applied(&EXPANDED);
    let layouts = cx.layouts();
    let mut folder = Folder::new(cx.module, layouts);
    let (mut marks, mut folded): (Marks, HashMap<ConstId, Value>) = Default::default();
    for id in folder.module.constants.ids() {
        let module = &*folder.module;
        let constant = &module.constants[id];
        let inner = constant.operands.iter().find_map(|&operand| mark(&marks, operand));
        marks.push(own_mark(module, constant).or(inner));
        if marks[id].is_some() {
            let mut constant = constant.clone();
            let known = |operand: &Value| value_of(&marks, &folded, *operand);
            let Some(operands) = constant.operands.iter().map(known).collect() else { continue };
            constant.operands = operands;
            let value = match own_mark(module, &constant) {
                Some(_) => folder.fold(&constant),
                None => Some(crate::build::retype::normalized(folder.module, constant)),
            };
            folded.extend(value.map(|value| (id, value)));
        }
    }
    for id in cx.module.globals.order().to_vec() {
        replace_in_global(cx.module, id, &marks, &folded).map_err(|refusal| refusal.within(cx.module, id))?;
    }
    replace_in_metadata(cx, &marks, &folded);
    Ok(())
}

#[inline]
fn mark(marks: &Marks, value: Value) -> Option<Op> {
    *marks.get(value.as_const()?)?
}

/// The constant with nothing unwanted in it, if it can be had.
fn value_of(marks: &Marks, folded: &HashMap<ConstId, Value>, value: Value) -> Option<Value> {
    if mark(marks, value).is_some() { folded.get(&value.as_const()?).copied() } else { Some(value) }
}

fn needed_value(marks: &Marks, folded: &HashMap<ConstId, Value>, value: Value) -> Result<Value, Refusal> {
    value_of(marks, folded, value).ok_or_else(|| {
        let op = mark(marks, value).unwrap_or(Op::Select);
        let construct = format!("`{}` as a constant expression", op.keyword());
        UNKNOWN_VALUE.refuse(construct, op.constant_releases().unwrap_or(Releases::ALL))
    })
}

fn replace_in_global(
    module: &mut Module,
    id: GlobalId,
    marks: &Marks,
    folded: &HashMap<ConstId, Value>,
) -> Result<(), Refusal> {
    for operand in module.globals[id].operands_mut() {
        *operand = needed_value(marks, folded, *operand)?;
    }
    let result = module.edit_body(id, |module, body| {
        if !body.all_operands_mut().iter().any(|&operand| mark(marks, operand).is_some()) {
            return Ok(());
        }
        let names = Names::of(body);
        Expander { module, body, marks, folded, names, edges: Vec::new(), edge_blocks: HashMap::new() }.expand_body()
    });
    result.unwrap_or(Ok(()))
}

fn replace_in_metadata(cx: &mut Context<'_>, marks: &Marks, folded: &HashMap<ConstId, Value>) {
    let wrapped: Vec<Value> = cx.module.metadata.values().collect();
    let mut replacements = HashMap::new();
    for value in wrapped.into_iter().filter(|&value| mark(marks, value).is_some()) {
        let known = value_of(marks, folded, value).unwrap_or_else(|| {
            cx.log.report(&IN_METADATA, "constant expression in metadata");
            cx.module.undef(cx.module.type_of(value))
        });
        replacements.insert(value, known);
    }
    cx.module.metadata.map_values(|value| replacements.get(&value).copied().unwrap_or(value));
}

/// Makes local names unique as LLVM does, with one counter for all.
struct Names {
    taken: HashSet<Vec<u8>>,
    counter: u32,
}

impl Names {
    fn of(body: &Body) -> Names {
        let params = (0..body.params.len()).map(Value::param);
        let values = params.chain(body.layout.iter().map(|&id| id.into())).chain(body.instructions().map(Value::from));
        Names { taken: values.filter_map(|value| Some(body.name_of(value)?.to_vec())).collect(), counter: 0 }
    }

    fn take(&mut self, base: &str) -> Vec<u8> {
        let mut name = base.as_bytes().to_vec();
        while !self.taken.insert(name.clone()) {
            self.counter += 1;
            name = format!("{base}{}", self.counter).into_bytes();
        }
        name
    }
}

struct Expander<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    marks: &'a Marks,
    folded: &'a HashMap<ConstId, Value>,
    names: Names,
    /// The edges that a phi's operands are computed on, oldest first, and the block on each.
    edges: Vec<(BlockId, BlockId)>,
    edge_blocks: HashMap<(BlockId, BlockId), BlockId>,
}

impl Expander<'_> {
    fn expand_body(&mut self) -> Result<(), Refusal> {
        for block in self.body.layout.clone() {
            for id in mem::take(&mut self.body.blocks[block].insts) {
                match self.body[id].op {
                    Op::Phi => self.expand_phi(id, block)?,
                    _ => self.expand_operands(id, block)?,
                }
                self.body.blocks[block].insts.push(id);
                check_growth(self.module)?;
            }
        }
        self.lay_out_edges();
        Ok(())
    }

    fn expand_operands(&mut self, id: InstId, block: BlockId) -> Result<(), Refusal> {
        let (op, count) = (self.body[id].op, self.body.operands(id).len());
        // Bitcode lists a store's value and a select's condition last.
        let first = usize::from(matches!(op, Op::Store(_) | Op::Select));
        for position in (first..count).chain(0..first) {
            let value = self.body.operands(id)[position];
            if let ValueKind::List(group) | ValueKind::Bundle(group) = value.kind() {
                for index in 0..self.body.group_operands(group).len() {
                    let member = self.body.group_operands(group)[index];
                    self.body.group_operands_mut(group)[index] = self.materialize(member, block, &mut HashMap::new());
                }
            }
            if mark(self.marks, value).is_some() {
                let must_be_constant = op.is_exception_pad() || (op == Op::Switch && position > 0);
                self.body.operands_mut(id)[position] = match must_be_constant {
                    true => needed_value(self.marks, self.folded, value)?,
                    false => self.materialize(value, block, &mut HashMap::new()),
                };
            }
        }
        Ok(())
    }

    fn expand_phi(&mut self, phi: InstId, block: BlockId) -> Result<(), Refusal> {
        let mut spare_name = None;
        let mut by_edge = HashMap::new();
        for position in (0..self.body.operands(phi).len()).step_by(2) {
            let value = self.body.operands(phi)[position];
            let edge = (self.body.operands(phi)[position + 1].as_block().unwrap_or_default(), block);
            if spare_name.is_none() && !self.edge_blocks.contains_key(&edge) {
                spare_name = Some(self.names.take("phi.constexpr"));
            }
            if mark(self.marks, value).is_none() {
                continue;
            }
            let middle = *self.edge_blocks.entry(edge).or_insert_with(|| {
                self.edges.push(edge);
                let name = self.body.add_name(&spare_name.take().unwrap_or_default());
                self.body.blocks.push(Block { name, ..Block::default() })
            });
            self.body.operands_mut(phi)[position] =
                *by_edge.entry(edge).or_insert_with(|| self.materialize(value, middle, &mut HashMap::new()));
            check_growth(self.module)?;
        }
        spare_name.into_iter().for_each(|name| _ = self.names.taken.remove(&name));
        Ok(())
    }

    fn lay_out_edges(&mut self) {
        let body = &mut *self.body;
        let mut ahead: HashMap<BlockId, Vec<BlockId>> = HashMap::new();
        let mut detours = Detours::default();
        for &(from, to) in &self.edges {
            let middle = self.edge_blocks[&(from, to)];
            let can_split = body.terminator(from).is_some_and(|id| match body[id].op {
                Op::Invoke(_) => body.successors(from).last() != Some(to),
                op => matches!(op, Op::Br | Op::Switch),
            });
            if can_split {
                detours.add(body, from, middle, to);
                ahead.entry(to).or_default().push(middle);
            } else {
                let computed = mem::take(&mut body.blocks[middle].insts);
                let end = body.blocks[from].insts.len().saturating_sub(1);
                body.blocks[from].insts.insert_from_slice(end, &computed);
            }
        }
        detours.finish(body);
        let with_edges = |block: BlockId| ahead.remove(&block).unwrap_or_default().into_iter().chain([block]);
        body.layout = mem::take(&mut body.layout).into_iter().flat_map(with_edges).collect();
    }

    fn materialize(&mut self, value: Value, block: BlockId, done: &mut HashMap<Value, Value>) -> Value {
        let Some(id) = value.as_const().filter(|_| mark(self.marks, value).is_some()) else { return value };
        if let Some(&known) = done.get(&value) {
            return known;
        }
        let Constant { ty, kind, operands } = self.module.constants[id].clone();
        let operands: Vec<Value> = operands.iter().map(|&operand| self.materialize(operand, block, done)).collect();
        let result = match kind {
            ConstantKind::Expr { op, flags, .. } => {
                let inst = self.append(block, op, ty, &operands, "constexpr");
                self.body[inst].flags = flags;
                inst.into()
            }
            ConstantKind::Aggregate => self.insert_members(block, ty, &operands),
            _ => value,
        };
        done.insert(value, result);
        result
    }

    fn insert_members(&mut self, block: BlockId, ty: TypeId, members: &[Value]) -> Value {
        let mut whole = self.module.constants.leaf(ty, ConstantKind::Poison);
        for (&member, position) in members.iter().zip(0u32..) {
            let (op, index) = match self.module.types.lanes(ty) {
                Some(_) => (Op::InsertElement, self.module.int(TypeId::I32, position.into())),
                None => (Op::InsertValue, Value::index(position.into()).unwrap_or(Value::ABSENT)),
            };
            whole = self.append(block, op, ty, &[whole, member, index], "constexpr.ins").into();
        }
        whole
    }

    fn append(&mut self, block: BlockId, op: Op, ty: TypeId, operands: &[Value], name: &str) -> InstId {
        self.module.allowance.spend(INSTRUCTION_BYTES);
        let id = self.body.create(op, ty, operands);
        self.body.set_name(id.into(), &self.names.take(name));
        self.body.blocks[block].insts.push(id);
        id
    }
}
