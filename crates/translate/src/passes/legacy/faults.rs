//! Steers around valid IR that the tools of early releases print, parse or write wrongly.

use llconv_ir::{ConstantKind, Global, GlobalId, GlobalKind, IdSet, Linkage, Module, TypeId, Value, Variable};

use crate::build::constants::used_constants;
use crate::facts::verifiers::Fault;
use crate::{Context, Pass, Refusal, rules};

rules! {
    REORDERED: Rewritten "variable-before-use" [..=V3_7] case "early_faults",
        "a variable in another address space that an earlier variable uses", "It moves before that one.";
    NAMED: Rewritten "name-for-printer" [..=V3_7] case "early_faults",
        "a block without a name whose address is taken, and in 2.x such an aliasee", "It gets a name.";
    PINNED: Rewritten "pinned-block-address" [..=V3_1] case "early_faults",
        "in text, `blockaddress`", "A private variable holds it too, or `llvm-as` may write what cannot be read.";
}

pub(crate) const PASS: Pass = Pass { name: "legacy/faults", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if cx.route().is_assembly {
        return Ok(());
    }
    if cx.target.has(Fault::UnnamedAliasees) {
        name_aliasees(cx);
    }
    if cx.target.has(Fault::ForwardNumbers) {
        define_before_use(cx);
    }
    if cx.target.has(Fault::UnnamedAddressedBlocks)
        && cx.has_constant(|c| matches!(c.kind, ConstantKind::BlockAddress(_)))
    {
        let used = used_constants(cx.module);
        let is_address = |id: &_| used[*id] && matches!(cx.module.constants[*id].kind, ConstantKind::BlockAddress(_));
        let addresses: Vec<Value> = cx.module.constants.ids().filter(is_address).map(Value::from).collect();
        name_blocks(cx, &addresses);
        if cx.options.as_text && cx.target.has(Fault::EarlierBlockAddresses) {
            pin(cx, &addresses);
        }
    }
    Ok(())
}

fn name_aliasees(cx: &mut Context<'_>) {
    let (globals, mut names) = (&mut cx.module.globals, (0u64..).map(|serial| format!("__unnamed_aliasee_{serial}")));
    for id in globals.order().to_vec() {
        if let GlobalKind::Alias(aliasee) = globals[id].kind
            && let Some(aliasee) = aliasee.as_global().filter(|&aliasee| globals[aliasee].name().is_empty())
        {
            names.find(|name| globals.rename(aliasee, name.as_bytes()));
            cx.log.applied(&NAMED);
        }
    }
}

/// Variables that use each other stay at fault.
fn define_before_use(cx: &mut Context<'_>) {
    let (module, has_named) = (&*cx.module, cx.target.has(Fault::ForwardNames));
    let is_at_risk = |id: GlobalId| {
        let global = &module.globals[id];
        global.variable().is_some()
            && module.types.address_space(global.ty) != Some(0)
            && (has_named || global.name().is_empty())
    };
    if !module.globals.order().iter().any(|&id| is_at_risk(id)) {
        return;
    }
    let (mut order, mut seen) = (Vec::new(), IdSet::<Value>::default());
    let mut pending: Vec<(Value, bool)> = module.globals.order().iter().rev().map(|&id| (id.into(), false)).collect();
    while let Some((value, is_ready)) = pending.pop() {
        if is_ready {
            order.extend(value.as_global());
        } else if seen.insert(value) {
            pending.push((value, true));
            let initializer = value.as_global().and_then(|id| module.globals[id].variable()?.initializer);
            let operands = module.constants.get(value).into_iter().flat_map(|constant| constant.operands.iter().rev());
            let uses = operands.copied().chain(initializer).filter(|used| used.as_global().is_none_or(is_at_risk));
            pending.extend(uses.map(|used| (used, false)));
        }
    }
    if order != module.globals.order() {
        *cx.module.globals.order_mut() = order;
        cx.log.applied(&REORDERED);
    }
}

fn name_blocks(cx: &mut Context<'_>, addresses: &[Value]) {
    let mut renamed = IdSet::default();
    for constant in addresses.iter().filter_map(|&address| cx.module.constants.get(address)) {
        if let (ConstantKind::BlockAddress(block), Some(function)) = (&constant.kind, constant.operands[0].as_global())
            && let Some(body) = cx.module.globals[function].body_mut()
            && body.name_of((*block).into()).is_none()
        {
            body.set_name((*block).into(), b"addressed");
            renamed.insert(function);
            cx.log.applied(&NAMED);
        }
    }
    renamed.into_iter().for_each(|function| _ = cx.module.edit_body(function, |_, body| body.make_names_unique()));
}

/// What a variable holds is read before any function.
fn pin(cx: &mut Context<'_>, addresses: &[Value]) {
    let module: &mut Module = cx.module;
    if addresses.is_empty() {
        return;
    }
    let types: Vec<TypeId> = addresses.iter().map(|&address| module.type_of(address)).collect();
    let ty = module.types.tuple(&types);
    let variable =
        Variable { initializer: Some(module.aggregate(ty, addresses)), constant: true, ..Variable::default() };
    let mut global = Global::new(GlobalKind::Variable(variable), module.pointer_to(ty, 0), ty);
    // That section is never emitted.
    (global.linkage, global.section) = (Linkage::Private, b"llvm.metadata".into());
    module.globals.push(global);
    cx.log.applied(&PINNED);
}
