//! Each `llvm.nvvm.*` intrinsic that the library lacks becomes the PTX that LLVM's own back end writes for it.

use hashbrown::HashMap;
use llconv_ir::{
    Body, Builder, CastOp, Edit, GlobalId, InstId, Module, Release, Type, TypeId, Types, Value, intrinsics,
};

use super::assembly::{self, from_halves, halves_of, result_from, result_type, results, results_of, size_of};
use super::{Libnvvm, library};
use crate::build::globals::with_address_taken;
use crate::build::inline_asm::Effects;
use crate::build::numbers::Numbers;
use crate::build::replacements::replace;
use crate::facts::nvvm::{Form, Intrinsic, space};
use crate::{Context, Log, Ops, Pass, Refusal, rules};

rules! {
    INLINED: Rewritten "nvvm-inline-ptx" [V7..] case "nvvm_intrinsics",
        "for `nvvm`: `llvm.nvvm.*` intrinsics that the library lacks",
        "Inline PTX: what LLVM's own back end writes for them.";
    GUARDED: PassedOn "nvvm-guarded-instruction" [V7..] case "nvvm_other_gpu",
        "for `nvvm`: one that the GPU or the toolkit lacks, if no GPU is named or the module calls `__nvvm_reflect`",
        "`ptxas` rejects it, unless the GPU is a later one or the call is dead.";
    LACKING: Refused "nvvm-lacking-instruction" [V7..] case "nvvm_other_gpu",
        "for `nvvm`: the same in other modules, and one that no back end compiles with these arguments", "";
}

pub(super) const PASS: Pass = Pass { name: "nvvm/inline-ptx", run, rules: RULES };

/// For the calls that the general pass has made, or has found no way to say.
pub(super) const LEFTOVERS: Pass = Pass { name: "nvvm/leftover-intrinsics", run: finish, rules: &[] };

const PREFIX: &str = "llvm.nvvm.";

/// Those that have no row, since they are no instructions or have become generic ones, and that every library has.
const WITHOUT_ROW: [&str; 5] = ["reflect", "texsurf.handle", "compiler.", "ldg.global.", "atomic.load."];

/// The row for a declaration, by the newest release whose signature it has.
fn row_of(module: &Module, id: GlobalId) -> Option<Intrinsic> {
    let (name, ty) = (module.globals[id].name(), module.globals[id].value_type);
    (name.starts_with(PREFIX.as_bytes()) && module.globals[id].is_declaration()).then_some(())?;
    Release::ALL.iter().rev().find_map(|&release| {
        let intrinsic = intrinsics::lookup(name, release)?;
        let overloads = intrinsic.overloads_ignoring_pointees(&module.types, ty)?;
        let suffixes: Option<String> =
            overloads.iter().map(|&ty| Some(format!(".{}", mangled(&module.types, ty)?))).collect();
        Intrinsic::find(&[&intrinsic.base_name()[PREFIX.len()..], &suffixes?].concat(), release)
    })
}

fn mangled(types: &Types, ty: TypeId) -> Option<String> {
    Some(match types[ty] {
        Type::Int(bits) => format!("i{bits}"),
        Type::Float(llconv_ir::FloatKind::BFloat) => "bf16".to_owned(),
        Type::Float(kind) => format!("f{}", kind.bits()),
        Type::Pointer { space, .. } => format!("p{space}"),
        Type::Vector { element, lanes } => format!("v{}{}", lanes.count, mangled(types, element)?),
        _ => return None,
    })
}

/// Where its release has the name with another signature, the output could not be verified.
fn is_native(library: Libnvvm, module: &Module, id: GlobalId, row: Intrinsic) -> bool {
    let release = library.release();
    library.has(row)
        && (row.releases.contains(release) || intrinsics::lookup(module.globals[id].name(), release).is_none())
}

pub(super) fn is_added(library: Libnvvm, module: &Module, id: GlobalId) -> bool {
    let name = module.globals[id].name();
    intrinsics::lookup(name, library.release()).is_none() && row_of(module, id).is_some_and(|row| library.has(row))
}

fn needs_no_row(name: &[u8]) -> bool {
    name.strip_prefix(PREFIX.as_bytes())
        .is_some_and(|rest| WITHOUT_ROW.iter().any(|it| rest.starts_with(it.as_bytes())))
}

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (library, module) = (library(cx), &*cx.module);
    let rows = module
        .globals
        .iter()
        .filter(|(_, global)| !cx.options.keeps(global.name()))
        .filter_map(|(id, _)| row_of(module, id).map(|row| (id, (row, is_native(library, module, id, row)))));
    let rows: HashMap<GlobalId, (Intrinsic, bool)> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    let reflects = |name: &[u8]| name.starts_with(b"__nvvm_reflect") || name.starts_with(b"llvm.nvvm.reflect");
    let may_be_dead = !library.is_gpu_named() || module.globals.iter().any(|(_, global)| reflects(global.name()));
    let row_for =
        |body: &Body, id: InstId| rows.get(&body[id].op.call().and_then(|_| body.operands(id)[0].as_global())?);
    cx.rewrite_where(
        Ops::CALL,
        |_, body, id| row_for(body, id).is_some(),
        |b, log, id| {
            let Some(&(row, is_native)) = row_for(b.body, id) else { return Ok(Edit::Keep) };
            let arguments =
                b.body.call_parts(id, &b.module.types).map(|parts| parts.arguments.to_vec()).unwrap_or_default();
            let form = choose_form(b, log, id, (library, row), &arguments, may_be_dead)?;
            if is_native {
                return Ok(Edit::Keep);
            }
            log.applied(&INLINED);
            let value = inline(b, id, row, form, &arguments).ok_or_else(|| uncompiled(b.module, b.body, id))?;
            Ok(replace(b, log, id, value))
        },
    )?;
    let taken = with_address_taken(cx.module);
    let gone = rows.iter().filter(|&(id, &(_, is_native))| !is_native && !taken.contains(id));
    cx.module.globals.remove(&gone.map(|(&id, _)| id).collect::<Vec<_>>());
    Ok(())
}

fn callee_name<'m>(module: &'m Module, body: &Body, id: InstId) -> std::borrow::Cow<'m, str> {
    String::from_utf8_lossy(body.operands(id)[0].as_global().map_or(&[], |callee| module.globals[callee].name()))
}

fn uncompiled(module: &Module, body: &Body, id: InstId) -> Refusal {
    LACKING.refuse_anywhere(format!("`{}` with these arguments", callee_name(module, body, id)))
}

fn choose_form(
    b: &Builder<'_>,
    log: &mut Log,
    id: InstId,
    (library, row): (Libnvvm, Intrinsic),
    arguments: &[Value],
    may_be_dead: bool,
) -> Result<Form, Refusal> {
    let fits = |(position, wanted): (usize, Option<u64>)| {
        arguments.get(position).and_then(|&it| b.module.as_u64(it)).is_some_and(|it| wanted.unwrap_or(it) == it)
    };
    let form = row.forms().find(|form| form.immediates().all(fits)).ok_or_else(|| uncompiled(b.module, b.body, id))?;
    if let Some(missing) = library.missing_for(form) {
        let construct = format!("`{}`, which needs {missing}", callee_name(b.module, b.body, id));
        if !may_be_dead {
            return Err(LACKING.refuse_anywhere(construct));
        }
        log.report(&GUARDED, &construct);
    }
    Ok(form)
}

fn finish(cx: &mut Context<'_>) -> Result<(), Refusal> {
    run(cx)?;
    let (library, options) = (library(cx), cx.options);
    let is_lacking = |module: &Module, id: GlobalId| {
        let (name, types) = (module.globals[id].name(), &module.types);
        let Some(base) = intrinsics::base_name(name).filter(|_| !options.keeps(name)) else { return false };
        let mut parts = types[module.globals[id].value_type].children();
        let (result, first) = (parts.next().unwrap_or_default(), parts.next());
        match base.starts_with(PREFIX) {
            true => !needs_no_row(name) && row_of(module, id).is_none(),
            false => {
                !super::generic_intrinsics::compiles(library, types, &base["llvm.".len()..], first.unwrap_or(result))
            }
        }
    };
    let lacking: Vec<GlobalId> =
        cx.module.globals.order().iter().copied().filter(|&id| is_lacking(cx.module, id)).collect();
    let calls_one = |_: &Module, body: &Body, id: InstId| {
        body[id].op.call().and_then(|_| body.operands(id)[0].as_global()).is_some_and(|it| lacking.contains(&it))
    };
    cx.rewrite_where(Ops::CALL, calls_one, |b, _, id| Err(uncompiled(b.module, b.body, id)))
}

fn inline(b: &mut Builder<'_>, id: InstId, row: Intrinsic, form: Form, arguments: &[Value]) -> Option<Value> {
    let ty = b.body[id].ty;
    let fields = results_of(b.module, ty);
    let outputs: Vec<(TypeId, u32)> = fields.iter().map(|&field| parts(b.module, field)).collect::<Option<_>>()?;
    let (mut text, mut inputs) = (with_runs_spelled(form.text)?, Vec::new());
    for (position, &argument) in arguments.iter().enumerate() {
        match form.immediates().find(|&(own, _)| own == position) {
            Some((_, None)) => text = text.replace('#', &b.module.as_u64(argument)?.to_string()),
            Some(_) => {}
            None => inputs.extend(split(b, argument)?),
        }
    }
    let registers: Vec<TypeId> = outputs.iter().flat_map(|&(part, count)| vec![part; count as usize]).collect();
    let result = result_type(b, &registers);
    let call = match row.is_pure {
        true => assembly::pure(b, result, &text, &inputs),
        false => assembly::call(b, result, &text, &inputs, Effects::Convergent),
    };
    let mut rest = results(b, call, registers.len()).into_iter();
    let values = fields
        .iter()
        .zip(outputs)
        .map(|(&field, (_, count))| join(b, field, &rest.by_ref().take(count as usize).collect::<Vec<_>>()));
    let values: Vec<Value> = values.collect();
    Some(result_from(b, ty, &values))
}

/// `$0..$2` becomes `$0, $1, $2`.
fn with_runs_spelled(text: &str) -> Option<String> {
    let mut pieces = text.split("..$");
    let mut spelled = pieces.next()?.to_owned();
    for piece in pieces {
        let first: usize = spelled.rsplit('$').next()?.parse().ok()?;
        let (last, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_digit())?);
        spelled.extend((first + 1..=last.parse().ok()?).map(|number| format!(", ${number}")));
        spelled += rest;
    }
    Some(spelled)
}

/// The type and the number of the registers that hold a value, as `tools/nvvm_probes.py` has them.
fn parts(module: &Module, ty: TypeId) -> Option<(TypeId, u32)> {
    let (types, scalar) = (&module.types, module.types.scalar(ty));
    Some(match (types.address_space(ty), types.lanes(ty)) {
        (Some(space::TENSOR), _) => (TypeId::I32, 1),
        (Some(_), _) => (TypeId::I64, 1),
        (_, Some(lanes)) if types.number_bits(scalar)? >= 32 => (scalar, lanes.count),
        _ if matches!(ty, TypeId::FLOAT | TypeId::DOUBLE) => (ty, 1),
        _ => match size_of(module, ty)? {
            ..=16 => (TypeId::I16, 1),
            32 => (TypeId::I32, 1),
            bits => (TypeId::I64, bits / 64),
        },
    })
}

fn split(b: &mut Builder<'_>, value: Value) -> Option<Vec<Value>> {
    let ty = b.type_of(value);
    Some(match parts(b.module, ty)? {
        (part, _) if b.module.types.address_space(ty).is_some() => vec![b.cast(CastOp::PtrToInt, value, part)],
        (part, _) if matches!(ty, TypeId::I1 | TypeId::I8) => vec![b.resize(value, part, false)],
        (part, 1) => vec![b.bitcast(value, part)],
        _ if b.module.types.lanes(ty).is_some() => b.lanes_of(value)?,
        _ => halves_of(b, value).to_vec(),
    })
}

fn join(b: &mut Builder<'_>, ty: TypeId, parts: &[Value]) -> Value {
    match *parts {
        [address] if b.module.types.address_space(ty).is_some() => b.cast(CastOp::IntToPtr, address, ty),
        [wider] if matches!(ty, TypeId::I1 | TypeId::I8) => b.resize(wider, ty, false),
        [bits] => b.bitcast(bits, ty),
        [low, high] if b.module.types.lanes(ty).is_none() => from_halves(b, [low, high], ty),
        _ => b.build_vector(ty, parts),
    }
}
