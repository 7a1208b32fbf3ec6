//! The locations of variables: `llvm.dbg.*` calls up to LLVM 18, then records.

use hashbrown::HashMap;
use llconv_ir::dwarf::op;
use llconv_ir::{
    Attachment, Body, DebugRecord, Feature, GlobalId, IdSet, InstId, KindId, Md, MdId, Metadata, Module, Node,
    NodeKind, Op, Release, Type, TypeId, Value, ValueKind, intrinsics,
};

use super::{ASSIGNMENT, LOCATION, RECORDS, expressions};
use crate::build::module_flags;
use crate::build::walk::retain_among;
use crate::facts::debug_info::{ADDRESS, DebugInfo, INTRINSICS};
use crate::{Context, Ops};

fn elements(metadata: &Metadata, expression: Value) -> &[u64] {
    expression.as_metadata().and_then(|id| metadata.node(id)).map_or(&[], |node| node.numbers)
}

pub(super) fn from_intrinsics(cx: &mut Context<'_>) {
    let module = &*cx.module;
    let find =
        |&(name, record): &(&'static str, DebugRecord)| Some((module.globals.find(name.as_bytes())?, name, record));
    let declared: Vec<(GlobalId, &str, DebugRecord)> = INTRINSICS.iter().filter_map(find).collect();
    let is_current = |&(id, name, _): &(GlobalId, &str, DebugRecord)| {
        intrinsics::by_base_name(name, cx.target).map_or(cx.target.has(DebugInfo::AddressIntrinsic), |intrinsic| {
            intrinsic.overloads(&module.types, module.globals[id].value_type).is_some()
        })
    };
    let stays = cx.source == cx.target && cx.lacks(Feature::DebugRecords) && declared.iter().all(is_current);
    if declared.is_empty() || stays {
        return;
    }
    cx.log.applied(&RECORDS);
    let called = |body: &Body, id: InstId| {
        declared.iter().find(|row| matches!(body[id].op, Op::Call(_)) && body.operands(id)[0] == row.0.into())
    };
    for (function, calls) in cx.find(Ops::CALL, |_, body, id| called(body, id).is_some()) {
        let mut made = Ops::default();
        retain_among(cx.module, function, &calls, |module, body, id| {
            let Some(&(_, name, record)) = called(body, id) else { return true };
            made = made | Ops::of(&Op::Debug(record));
            let is_kept = to_record(module, body, id, record, name == ADDRESS).is_some();
            if !is_kept && !cx.options.strip_debug {
                cx.log.report_in(&LOCATION, "variable location", function);
            }
            is_kept
        });
        cx.note_new_ops(function, made);
    }
    cx.module.globals.remove(&declared.iter().map(|row| row.0).collect::<Vec<_>>());
}

fn to_record(module: &mut Module, body: &mut Body, id: InstId, record: DebugRecord, is_address: bool) -> Option<()> {
    let mut operands = [Value::ABSENT; 6];
    let count = match (record, &body.operands(id)[1..]) {
        (DebugRecord::Value, &[location, offset, variable, expression]) if module.is_zero(offset) => {
            operands[..3].copy_from_slice(&[location, variable, expression]);
            3
        }
        (DebugRecord::Value | DebugRecord::Declare, all @ [_, _, _])
        | (DebugRecord::Label, all @ [_])
        | (DebugRecord::Assign, all @ [_, _, _, _, _, _]) => {
            operands[..all.len()].copy_from_slice(all);
            all.len()
        }
        _ => return None,
    };
    body[id].location?;
    if is_address {
        let (computation, fragment) = expressions::split_fragment(elements(&module.metadata, operands[2]));
        let dereferenced = [computation, &[op::deref], fragment].concat();
        operands[2] = module.metadata.add_expression(&dereferenced).into();
    }
    body[id].op = Op::Debug(record);
    body.set_operands(id, &operands[..count]);
    body.set_attachments(id, &[]);
    Some(())
}

/// Brings records, and every expression, into the target's form.
pub(super) fn convert(cx: &mut Context<'_>) {
    let (source, target) = (cx.source, cx.target);
    let ids: Vec<MdId> = cx.module.metadata.ids_of(NodeKind::Expression).collect();
    let metadata = &mut cx.module.metadata;
    if !source.has(DebugInfo::StackExpressions) || llconv_ir::dwarf::OPERATIONS.name(op::entry_value, source).is_some()
    {
        for &id in &ids {
            redefine(metadata, id, &expressions::modernized(elements(metadata, id.into()), source));
        }
    }
    let may_lack_operations = target < source || !target.has(DebugInfo::StackExpressions);
    let first_new = metadata.count();
    let mut rewriter = Rewriter {
        source,
        target,
        inexpressible: IdSet::default(),
        derived: HashMap::new(),
        by_elements: HashMap::new(),
    };
    if may_lack_operations {
        let is_inexpressible = |&id: &MdId| expressions::for_target(elements(metadata, id.into()), target).is_none();
        rewriter.inexpressible.extend(ids.iter().copied().filter(is_inexpressible));
    }
    for (function, records) in cx.find(Ops::DEBUG, |_, body, id| rewriter.may_change(body, id)) {
        let (mut losses, mut made) = (0, Ops::default());
        retain_among(cx.module, function, &records, |module, body, id| {
            let is_kept = rewriter.record(module, body, id, &mut losses);
            made = made | Ops::of(&body[id].op);
            is_kept
        });
        cx.note_new_ops(function, made);
        cx.log.report_many(&LOCATION, "variable location or label", losses, Some(function));
    }
    if cx.loses(DebugInfo::Assignments) {
        cx.log.applied(&ASSIGNMENT);
        cx.note_absence(Ops::DEBUG_ASSIGN);
        drop_assignment_ids(cx);
    }
    if may_lack_operations {
        let metadata = &mut cx.module.metadata;
        for id in ids.into_iter().chain(metadata.ids().skip(first_new)) {
            match expressions::for_target(elements(metadata, id.into()), target) {
                Some(converted) => redefine(metadata, id, &converted),
                None => super::strip::blank(metadata, id),
            }
        }
    }
}

fn redefine(metadata: &mut Metadata, id: MdId, numbers: &[u64]) {
    if numbers != elements(metadata, id.into()) {
        metadata.define(id, Md::Node(Node { kind: NodeKind::Expression, distinct: false, references: &[], numbers }));
    }
}

fn drop_assignment_ids(cx: &mut Context<'_>) {
    module_flags::remove(cx.module, "debug-info-assignment-tracking");
    let is_id = |attachment: &Attachment| attachment.kind == KindId::ASSIGN_ID;
    cx.queue(move |_, body, _| {
        if body.all_attachments().iter().any(is_id) {
            body.insts.ids().for_each(|id| body.retain_attachments(id, |attachment| !is_id(attachment)));
        }
    });
}

fn is_address(module: &Module, body: &Body, location: Value) -> bool {
    matches!(module.types[module.type_in(body, location)], Type::Pointer { .. } | Type::Int(_) | Type::Metadata)
}

struct Rewriter {
    source: Release,
    target: Release,
    inexpressible: IdSet<MdId>,
    derived: HashMap<Derivation, Value>,
    by_elements: HashMap<Vec<u64>, Value>,
}

/// An expression that is made of others. Many records may share a long one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Derivation {
    Fragment(Value),
    /// An offset from an address, a load, and the other's fragment.
    InMemory {
        offset: Value,
        fragment_of: Value,
    },
    WithoutFirst(usize, Value),
}

impl Rewriter {
    fn expression(&mut self, module: &mut Module, derivation: Derivation) -> Value {
        *self.derived.entry(derivation).or_insert_with(|| {
            let of = |expression| elements(&module.metadata, expression);
            let fragment = |expression| expressions::split_fragment(of(expression)).1;
            let elements = match derivation {
                Derivation::Fragment(whole) => fragment(whole).to_vec(),
                Derivation::InMemory { offset, fragment_of } => {
                    [of(offset), &[op::deref], fragment(fragment_of)].concat()
                }
                Derivation::WithoutFirst(count, whole) => of(whole)[count..].to_vec(),
            };
            *self.by_elements.entry(elements).or_insert_with_key(|elements| {
                let id = module.metadata.add_expression(elements);
                self.inexpressible.extend(expressions::for_target(elements, self.target).is_none().then_some(id));
                id.into()
            })
        })
    }

    #[inline]
    fn can_express(&self, expression: Value) -> bool {
        self.inexpressible.is_empty() || !expression.as_metadata().is_some_and(|id| self.inexpressible.contains(&id))
    }

    /// False for other instructions, and for the plain ones that most records are.
    #[inline]
    fn may_change(&self, body: &Body, id: InstId) -> bool {
        match (body[id].op, body.operands(id)) {
            (Op::Debug(DebugRecord::Value), &[location, _, expression]) => {
                matches!(location.kind(), ValueKind::List(_)) || !self.can_express(expression)
            }
            (Op::Debug(DebugRecord::Declare), &[location, _, expression])
                if self.target < self.source && self.source.has(DebugInfo::StackExpressions) =>
            {
                matches!(location.kind(), ValueKind::List(_)) || !self.can_express(expression)
            }
            (op, _) => matches!(op, Op::Debug(_)),
        }
    }

    /// Returns whether the record stays.
    fn record(&mut self, module: &mut Module, body: &mut Body, id: InstId, losses: &mut u64) -> bool {
        match body[id].op {
            Op::Debug(DebugRecord::Label) => {
                *losses += u64::from(!self.target.has(DebugInfo::Labels));
                return self.target.has(DebugInfo::Labels);
            }
            Op::Debug(DebugRecord::Assign) => self.assignment(module, body, id),
            Op::Debug(record @ DebugRecord::DeclareValue) if !self.target.has(record) => {
                body[id].op = Op::Debug(DebugRecord::Value)
            }
            Op::Debug(DebugRecord::Declare)
                if self.source < self.target && !is_address(module, body, body.operands(id)[0]) =>
            {
                body[id].op = Op::Debug(DebugRecord::Value);
            }
            Op::Debug(DebugRecord::Declare) if !self.source.has(DebugInfo::StackExpressions) => {
                self.old_declaration(module, body, id)
            }
            _ => {}
        }
        let is_list = |body: &Body| matches!(body.operands(id)[0].kind(), ValueKind::List(_));
        let lacks_lists = !self.target.has(Feature::ArgLists);
        if lacks_lists && is_list(body) {
            self.unwrap_list(module, body, id);
        }
        if (lacks_lists && is_list(body)) || !self.can_express(body.operands(id)[2]) {
            *losses += 1;
            let fragment = Derivation::Fragment(body.operands(id)[2]);
            body.operands_mut(id)[0] = module.undef(TypeId::I32);
            body.operands_mut(id)[2] = self.expression(module, fragment);
            return body[id].op != Op::Debug(DebugRecord::Declare);
        }
        true
    }

    /// An assignment whose value is not known still says where in memory the variable is.
    fn assignment(&mut self, module: &mut Module, body: &mut Body, id: InstId) {
        let &[mut location, variable, mut expression, _, address, offset] = body.operands(id) else { return };
        if self.target.has(DebugInfo::Assignments) && self.can_express(offset) {
            return;
        }
        let is_known = |value: Value| match value.kind() {
            ValueKind::Const(id) => {
                !matches!(module.constants[id].kind, llconv_ir::ConstantKind::Undef | llconv_ir::ConstantKind::Poison)
            }
            kind => !matches!(kind, ValueKind::Metadata(_)),
        };
        if !is_known(location) && is_known(address) {
            let in_memory = Derivation::InMemory { offset, fragment_of: expression };
            (location, expression) = (address, self.expression(module, in_memory));
        }
        body[id].op = Op::Debug(DebugRecord::Value);
        body.set_operands(id, &[location, variable, expression]);
    }

    /// Up to 4, the declaration of an argument that is passed by address started with a `DW_OP_deref` of no effect.
    fn old_declaration(&mut self, module: &mut Module, body: &mut Body, id: InstId) {
        if let &[location, _, expression] = body.operands(id)
            && let (ValueKind::Param(_), [op::deref, ..]) = (location.kind(), elements(&module.metadata, expression))
            && self.target.has(DebugInfo::StackExpressions)
        {
            body.operands_mut(id)[2] = self.expression(module, Derivation::WithoutFirst(1, expression));
        }
    }

    /// A list of one value, which the expression starts from, needs no list.
    fn unwrap_list(&mut self, module: &mut Module, body: &mut Body, id: InstId) {
        if let &[location, _, expression] = body.operands(id)
            && let ValueKind::List(group) = location.kind()
            && let (&[only], [op::LLVM_arg, 0, ..]) =
                (body.group_operands(group), elements(&module.metadata, expression))
        {
            body.operands_mut(id)[0] = only;
            body.operands_mut(id)[2] = self.expression(module, Derivation::WithoutFirst(2, expression));
        }
    }
}
