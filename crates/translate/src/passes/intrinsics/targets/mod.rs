//! Applies the tables of `facts/intrinsics/architectures` to the intrinsics of one architecture.

mod callees;
mod evaluation;
mod folding;
mod mask_registers;
mod operations;
mod patterns;
mod syntax;

use std::convert::Infallible;

use hashbrown::HashMap;
use llconv_ir::{
    Attachment, Block, Body, Builder, CallInfo, Edit, GlobalId, InstId, Module, Op, Release, Releases, TypeId, Value,
    intrinsics,
};

use super::history::Arguments;
use super::lowering::Lowering;
use super::plan::Plan;
use super::support::Support;
use super::{SIGNATURE, TABULATED, UNKNOWN};
use crate::build::numbers::is_expandable;
use crate::build::replacements::replace;
use crate::facts::intrinsics::architectures::TABLES;
use crate::{Context, Log, Refusal, Route};
use evaluation::Evaluator;
pub(super) use mask_registers::note_mask_registers;
use syntax::Rows;

/// The attachments that rows may ask for, by kind.
pub(super) type Marks = HashMap<&'static str, Attachment>;

/// `name` lacks its `llvm.`, and `era` is the release whose signature it has.
pub(super) fn has_row(name: &str, era: Release, route: Route) -> bool {
    Rows::of(name).is_some_and(|rows| rows.matching(name).any(|(row, _)| row.is_upgrade || is_intrinsic(era, route)))
}

/// To a release that has lost it, it is an external function unless that release upgrades it.
fn is_intrinsic(era: Release, route: Route) -> bool {
    era >= route.source && !route.is_assembly
}

/// Adds what the rows for these plans may need, and the rewrite of a body cannot add.
pub(super) fn prepare<'p>(module: &mut Module, plans: impl Iterator<Item = &'p Plan>) -> Marks {
    let (mut marks, mut is_needed) = (Marks::new(), [false; TABLES.len()]);
    plans.filter_map(|plan| syntax::table_of(plan.row.as_ref()?)).for_each(|table| is_needed[table] = true);
    for (table, _) in TABLES.iter().zip(is_needed).filter(|&(_, is_needed)| is_needed) {
        table.scopes.iter().for_each(|scope| _ = module.sync_scope(scope.as_bytes()));
        for &(name, numbers) in table.marks {
            let wrap = |&number: &i64| {
                let number = module.int(TypeId::I32, number);
                Some(module.metadata.wrap(number))
            };
            let elements: Vec<_> = numbers.iter().map(wrap).collect();
            let (kind, node) = (module.metadata.kind(name.as_bytes()), module.metadata.add_tuple(&elements));
            marks.insert(name, Attachment { kind, node });
        }
    }
    marks
}

/// Where a call stays a call, LLVM's own upgrade declares its callee in the order of the old declarations.
/// Trying the row on zeros does the same.
pub(super) fn declare_successor(module: &mut Module, support: &Support, marks: &Marks, plan: &Plan, old: GlobalId) {
    let first_row = plan.row.as_ref().and_then(|name| Rows::of(name)?.matching(name).find(|(row, _)| row.is_upgrade));
    let is_upgraded = plan.native.is_none() && plan.era < support.target();
    let ty = module.globals[old].value_type;
    let Some((result, params, _)) = module.types.signature(ty) else { return };
    if !is_upgraded || !first_row.is_some_and(|(row, _)| row.keeps_call) {
        return;
    }
    let mut operands = vec![old.into()];
    let params = params.to_vec();
    operands.extend(params.into_iter().map(|param| module.zero(param)));
    let mut body = Body::new(&[]);
    let (call, block) =
        (body.create(Op::Call(CallInfo::plain(ty)), result, &operands), body.blocks.push(Block::default()));
    body.blocks[block].insts.push(call);
    body.layout.push(block);
    let Ok(()) = module.appending(|module| {
        module.rewrite_instructions(old, &mut body, &[call], |b, call| {
            apply_rows(b, &mut Log::default(), support, marks, plan, call);
            Ok::<Edit, Infallible>(Edit::Done)
        })
    });
}

fn apply_rows(
    b: &mut Builder<'_>,
    log: &mut Log,
    support: &Support,
    marks: &Marks,
    plan: &Plan,
    id: InstId,
) -> Option<Value> {
    let (name, arguments, ty) = (plan.row.as_ref()?, Arguments::of_call(b, id)?, b.body[id].ty);
    let mut types = arguments.values.iter().map(|&argument| b.type_of(argument)).chain([ty]);
    (matches!(b.body[id].op, Op::Call(_)) && types.all(|ty| is_expandable(&b.module.types, ty))).then_some(())?;
    let lowering = &mut Lowering::new(b, log, support, id, plan.era, &arguments);
    let mut evaluator = Evaluator { b: lowering, marks, call: id, active: Vec::new(), heir: None };
    let value = evaluator.apply_rows(name, ty, &arguments.values, !is_intrinsic(plan.era, support.route))?;
    // LLVM's own upgrade lets most results lose their names.
    if let Some(heir) = evaluator.heir {
        b.take_name(id, heir);
    }
    b.body.set_inst_name(id, None);
    Some(value)
}

/// None if no row fits and the target has the intrinsic after all.
pub(super) fn rewrite_call(
    b: &mut Builder<'_>,
    log: &mut Log,
    support: &Support,
    marks: &Marks,
    plan: &Plan,
    id: InstId,
) -> Option<Result<Edit, Refusal>> {
    let (name, function_type) = (plan.row.as_ref()?, b.body[id].op.call()?.function_type);
    if let Some(value) = apply_rows(b, log, support, marks, plan, id) {
        log.applied(&TABULATED);
        return Some(Ok(replace(b, log, id, value)));
    }
    if plan.native.is_some() {
        return None;
    }
    Some(may_pass_on(&plan.name, plan.base, plan.era, support.route).map(|()| {
        if !support.route.is_assembly {
            log.report(&UNKNOWN, &warning(name, support.route));
        }
        let callee = b.module.declare_intrinsic(&plan.name, function_type);
        b.body.operands_mut(id)[0] = callee.into();
        Edit::Keep
    }))
}

/// Makes the names that rows gave unique, and gives the declarations that stay their attributes back.
pub(super) fn finish(cx: &mut Context<'_>, plans: &HashMap<GlobalId, Plan>) {
    let mut tabulated = plans.iter().filter(|(_, plan)| plan.row.is_some()).peekable();
    if tabulated.peek().is_none() {
        return;
    }
    for (&old, plan) in tabulated {
        let globals = &mut cx.module.globals;
        if let Some(new) = globals.find(&plan.name).filter(|&new| globals[new].value_type == globals[old].value_type) {
            globals[new].kind = globals[old].kind.clone();
        }
    }
    cx.queue(|_, body, _| body.make_names_unique());
}

/// A call that nothing stands for can stay, unless the target gives its name another signature.
pub(super) fn may_pass_on(name: &[u8], base: &str, era: Release, route: Route) -> Result<(), Refusal> {
    match !route.is_assembly && intrinsics::lookup(name, route.target).is_some() {
        true => Err(SIGNATURE.refuse(format!("`llvm.{base}` with this signature"), Releases { first: era, last: era })),
        false => Ok(()),
    }
}

/// `name` lacks its `llvm.`.
pub(super) fn warning(name: &str, route: Route) -> String {
    format!(
        "`llvm.{name}`, which LLVM {} lacks in this form, so that upstream's back end will fail on it",
        route.target
    )
}
