//! The globals that the library takes, and their names and properties.

use hashbrown::HashMap;
use llconv_ir::AttributeKind::{self, *};
use llconv_ir::{
    AttributeListId, Block, Body, CallInfo, ConstantKind, Definition, Function, GlobalId, GlobalKind, IdSet, Linkage,
    Module, Op, Place, TypeId, Value, limits,
};

use super::UNSUPPORTED;
use crate::build::globals::whole_global;
use crate::build::walk::edit_instructions;
use crate::facts::nvvm::space;
use crate::{Context, Pass, Refusal, rules};

rules! {
    SHARED: Rewritten "nvvm-shared-initializer" [V7..] case "nvvm_forms",
        "for `nvvm`: a shared variable that starts as zero", "`undef`. LLVM's own back end does not clear it either.";
    ALIAS: Rewritten "nvvm-alias" [V7..] case "nvvm_forms",
        "for `nvvm`: an alias", "Its uses get its aliasee. An external one of a function becomes a function that calls it.";
    NAME: PassedOn "nvvm-external-name" [V7..] case "nvvm_losses",
        "for `nvvm`: external names that PTX cannot spell", "`$` stands for such characters.";
    PROPERTY: Dropped "nvvm-property" [V7..] case "nvvm_losses",
        "for `nvvm`: `uwtable` and other attributes that the library rejects, sections, and the alignment of functions",
        "";
}

pub(super) const DEFINITIONS: Pass = Pass { name: "nvvm/definitions", run: definitions, rules: RULES };

pub(super) const PROPERTIES: Pass = Pass { name: "nvvm/properties", run: properties, rules: &[] };

/// The library rejects these, or its optimiser adds others that clash with them.
const REJECTED: [AttributeKind; 21] = [
    UwTable,
    Builtin,
    NoBuiltin,
    NonLazyBind,
    NoRedZone,
    NoImplicitFloat,
    ReturnsTwice,
    Ssp,
    SspReq,
    SspStrong,
    SafeStack,
    JumpTable,
    SanitizeAddress,
    SanitizeMemory,
    SanitizeThread,
    SanitizeHwAddress,
    ShadowCallStack,
    AlignStack,
    WriteOnly,
    InaccessibleMemOnly,
    InaccessibleMemOrArgMemOnly,
];

fn definitions(cx: &mut Context<'_>) -> Result<(), Refusal> {
    dissolve_aliases(cx)?;
    for id in cx.module.globals.order().to_vec() {
        check_definition(cx, id).map_err(|refusal| refusal.within(cx.module, id))?;
    }
    match variable_in_a_circle(cx.module) {
        Some(id) => {
            Err(UNSUPPORTED.refuse_anywhere("an initializer that leads back to its own variable").within(cx.module, id))
        }
        None => Ok(()),
    }
}

fn check_definition(cx: &mut Context<'_>, id: GlobalId) -> Result<(), Refusal> {
    let mut layouts = cx.layouts();
    let (module, global) = (&*cx.module, &cx.module.globals[id]);
    if let Some((_, params, _)) = module.types.signature(global.value_type) {
        let is_empty = params.iter().any(|&ty| layouts.of(&module.types, ty).is_some_and(|layout| layout.size == 0));
        return if is_empty { Err(UNSUPPORTED.refuse_anywhere("a parameter of no size")) } else { Ok(()) };
    }
    let initializer = global.variable().and_then(|variable| variable.initializer);
    let is_undefined = |value: Value| {
        module.constants.get(value).is_some_and(|it| matches!(it.kind, ConstantKind::Undef | ConstantKind::Poison))
    };
    match (module.types.address_space(global.ty), initializer.filter(|&value| !is_undefined(value))) {
        (Some(space::GENERIC | space::GLOBAL | space::CONSTANT), _) | (Some(space::SHARED), None) => Ok(()),
        (Some(space::SHARED), Some(value)) if module.is_zero(value) => {
            let undefined = cx.module.undef(cx.module.globals[id].value_type);
            let global = &mut cx.module.globals[id];
            global.variable_mut().into_iter().for_each(|variable| variable.initializer = Some(undefined));
            // A common variable must start as zero.
            global.linkage = if global.linkage == Linkage::Common { Linkage::Weak } else { global.linkage };
            cx.log.applied(&SHARED);
            Ok(())
        }
        (Some(space::SHARED), _) => Err(UNSUPPORTED.refuse_anywhere("an initializer for shared memory")),
        (other, _) => Err(UNSUPPORTED.refuse_anywhere(format!("a variable in address space {}", other.unwrap_or(0)))),
    }
}

/// PTX can name a variable only after its definition.
fn variable_in_a_circle(module: &Module) -> Option<GlobalId> {
    let (mut entered, mut left) = (IdSet::<Value>::default(), IdSet::<Value>::default());
    for (root, _) in module.globals.iter() {
        let mut pending = vec![(Value::from(root), false)];
        while let Some((value, is_done)) = pending.pop() {
            if is_done {
                left.insert(value);
            } else if entered.insert(value) {
                let initializer = value.as_global().and_then(|id| module.globals[id].variable()?.initializer);
                let operands = module.constants.get(value).into_iter().flat_map(|it| it.operands.iter().copied());
                pending.push((value, true));
                pending.extend(operands.chain(initializer).map(|operand| (operand, false)));
            } else if !left.contains(&value) {
                return Some(root);
            }
        }
    }
    None
}

fn dissolve_aliases(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let module = &mut *cx.module;
    let mut aliasees = HashMap::new();
    for id in module.globals.order().to_vec() {
        let aliasee = match module.globals[id].kind {
            GlobalKind::Alias(aliasee) => aliasee,
            GlobalKind::IFunc(_) => return Err(UNSUPPORTED.refuse_anywhere("an ifunc").within(module, id)),
            _ => continue,
        };
        cx.log.applied(&ALIAS);
        let whole = whole_global(module, aliasee).map(|whole| module.cast_pointer(whole.into(), module.globals[id].ty));
        if module.globals[id].linkage.is_local() {
            aliasees.insert(id, whole.unwrap_or(aliasee));
        } else if forward(module, id, aliasee).is_none() {
            return Err(UNSUPPORTED
                .refuse_anywhere("an external alias of anything but a plain function")
                .within(module, id));
        }
    }
    // An alias with an offset may name another.
    for _ in 0..limits::NESTING {
        let is_alias = |value: Value| value.as_global().is_some_and(|id| aliasees.contains_key(&id));
        let is_nested = aliasees.values().any(|&value| mentions(module, value, &is_alias));
        if aliasees.is_empty() {
            return Ok(());
        }
        let replacement = |id: GlobalId| aliasees.get(&id).copied().unwrap_or(id.into());
        module.rebuild_constants(replacement, |module, _, constant| module.constants.intern(constant));
        if !is_nested {
            break;
        }
        for (&id, aliasee) in &mut aliasees {
            *aliasee = module.globals[id].operands().next().unwrap_or(*aliasee);
        }
    }
    module.globals.remove(&aliasees.into_keys().collect::<Vec<_>>());
    Ok(())
}

fn mentions(module: &Module, value: Value, is_wanted: &impl Fn(Value) -> bool) -> bool {
    let first = module.constants.get(value).and_then(|constant| constant.operands.first());
    is_wanted(value) || first.is_some_and(|&base| mentions(module, base, is_wanted))
}

/// Makes an alias a function that calls its aliasee.
fn forward(module: &mut Module, alias: GlobalId, aliasee: Value) -> Option<()> {
    let callee = whole_global(module, aliasee)?;
    let (function, function_type) = (module.globals[callee].function()?, module.globals[callee].value_type);
    let (result, params, is_variadic) = module.types.signature(function_type)?;
    let (attributes, convention) = (function.attributes, function.convention);
    let is_kernel = convention == llconv_ir::CallingConv::PTX_KERNEL;
    (!is_variadic && !is_kernel && module.globals[alias].ty == module.globals[callee].ty).then_some(())?;
    let mut body = Body::new(params);
    let operands: Vec<Value> = [callee.into()].into_iter().chain((0..params.len()).map(Value::param)).collect();
    let call = body.create(Op::Call(CallInfo { function_type, attributes, convention, tail: None }), result, &operands);
    let exit = body.create(Op::Ret, TypeId::VOID, &[call.into()][..usize::from(result != TypeId::VOID)]);
    let entry = body.blocks.push(Block { name: None, insts: vec![call, exit].into() });
    body.layout.push(entry);
    let function =
        Function { definition: Definition::Present(body.into()), attributes, convention, ..Function::default() };
    (module.globals[alias].kind, module.globals[alias].value_type) = (GlobalKind::Function(function), function_type);
    Some(())
}

fn properties(cx: &mut Context<'_>) -> Result<(), Refusal> {
    for id in cx.module.globals.order().to_vec() {
        restrict(cx, id).map_err(|refusal| refusal.within(cx.module, id))?;
    }
    Ok(())
}

fn restrict(cx: &mut Context<'_>, id: GlobalId) -> Result<(), Refusal> {
    let global = &mut cx.module.globals[id];
    let list = global.function().map(|function| function.attributes);
    if global.linkage == Linkage::ExternWeak {
        return Err(UNSUPPORTED.refuse_anywhere("`extern_weak`"));
    }
    if matches!(global.name(), b"llvm.global_ctors" | b"llvm.global_dtors") {
        return Err(UNSUPPORTED.refuse_anywhere(format!("`{}`", String::from_utf8_lossy(global.name()))));
    }
    if !matches!(&global.section[..], b"" | b"llvm.metadata") {
        global.section.clear();
        cx.log.report_in(&PROPERTY, "section", id);
    }
    if list.is_some() && global.align.take().is_some() {
        cx.log.report_in(&PROPERTY, "alignment of a function", id);
    }
    respell(cx, id);
    let Some(list) = list else { return Ok(()) };
    if cx.module.attributes.has(list, Place::Function, Naked) {
        return Err(UNSUPPORTED.refuse_anywhere("`naked`"));
    }
    if cx.module.globals[id].function().is_some_and(|it| !it.gc.is_empty() || it.prefix.or(it.prologue).is_some()) {
        return Err(UNSUPPORTED.refuse_anywhere("`gc`, `prefix` and `prologue`"));
    }
    let mut losses = 0;
    let list = accepted(cx.module, list, &mut losses);
    cx.module.globals[id].function_mut().into_iter().for_each(|function| function.attributes = list);
    edit_instructions(cx.module, id, |module, body, id| {
        if let Some(call) = body[id].op.call_mut() {
            call.attributes = accepted(module, call.attributes, &mut losses);
        }
    });
    if !cx.module.globals[id].name().starts_with(b"llvm.") {
        cx.log.report_many(&PROPERTY, "attribute that libNVVM rejects", losses, Some(id));
    }
    Ok(())
}

fn accepted(module: &mut Module, mut list: AttributeListId, losses: &mut u64) -> AttributeListId {
    let is_rejected = |attribute: &llconv_ir::Attribute| attribute.kind().is_some_and(|kind| REJECTED.contains(&kind));
    let sets = module.attributes[list].sets().filter(|&(_, set)| module.attributes[set].iter().any(is_rejected));
    for place in sets.map(|(place, _)| place).collect::<Vec<_>>() {
        list = module
            .attributes
            .edit(list, place, |set| *losses += set.extract_if(.., |attribute| is_rejected(attribute)).count() as u64);
    }
    list
}

/// PTX allows only letters, digits, `_` and `$` in a name.
fn respell(cx: &mut Context<'_>, id: GlobalId) {
    let (global, is_allowed) =
        (&cx.module.globals[id], |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'));
    if global.name().starts_with(b"llvm.") || (!global.name().is_empty() && global.name().iter().all(is_allowed)) {
        return;
    }
    if !global.linkage.is_local() {
        cx.log.report_in(&NAME, "external name that PTX cannot spell, with `$` for such characters", id);
    }
    let mut name = b"_".to_vec();
    name.extend(global.name().iter().map(|byte| if is_allowed(byte) { *byte } else { b'$' }));
    while !cx.module.globals.rename(id, &name) {
        name.extend(format!("${}", llconv_ir::Id::index(id)).bytes());
    }
}
