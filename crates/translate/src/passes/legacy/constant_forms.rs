//! Kinds of constant that came later: packed data, `poison`, splats, `inrange` and others.

use llconv_ir::{Constant, ConstantKind, Flags, Module, Op, Release, TypeId, Value};

use crate::build::constants::{feature_of, is_packed_in, used_constants};
use crate::build::retype::normalized;
use crate::facts::verifiers::Accepts;
use crate::{Context, Log, Pass, Refusal, rules};

rules! {
    POISON: Rewritten "poison" [..=V11] case "constant_forms",
        "`poison`", "`undef`.";
    SPLAT: Rewritten "splat" [..=V18] case "fneg",
        "`splat`", "The elements, or for a scalable vector a `shufflevector`.";
    PACKED: Rewritten "packed-data" [..=V3_7] case "packed_data",
        "packed arrays and vectors of numbers, up to 3.0, and of `half`", "Their elements.";
    BARE_GEP: Rewritten "gep-without-index" [..=V2_9] case "early_parsers",
        "a constant `getelementptr` without an index", "Its pointer.";
    LOCAL_EQUIVALENT: PassedOn "dso-local-equivalent" [..=V11] case "constant_forms",
        "`dso_local_equivalent` of a function that may be in another object", "The function itself.";
    NO_CFI: Dropped "no-cfi" [..=V13] case "constant_forms",
        "`no_cfi`", "The function itself.";
    IN_RANGE: Dropped "inrange" [..] case "constant_forms",
        "`inrange`, across LLVM 4 and 19", "";
}

pub(crate) const PASS: Pass = Pass { name: "legacy/constant-forms", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let target = cx.target;
    if cx.has_constant(|constant| is_foreign(cx.module, constant, target)) {
        let used = used_constants(cx.module);
        cx.module.rebuild_constants(Value::from, |module, id, constant| {
            if used[id] && is_foreign(module, &constant, target) && !module.allowance.is_exceeded() {
                rewrite(module, constant, &mut cx.log)
            } else if constant == module.constants[id] {
                id.into()
            } else if constant.kind == ConstantKind::Aggregate {
                module.constants.intern(constant)
            } else {
                normalized(module, constant)
            }
        });
    }
    if PACKED.covers(target) {
        unpack_data(cx.module, target, &mut cx.log);
    }
    Ok(())
}

fn is_foreign(module: &Module, constant: &Constant, target: Release) -> bool {
    feature_of(module, constant).is_some_and(|feature| !target.has(feature))
        || (is_bare_gep(constant) && !target.has(Accepts::BareConstantGeps))
}

fn is_bare_gep(constant: &Constant) -> bool {
    matches!(constant.kind, ConstantKind::Expr { op: Op::Gep { .. }, .. }) && constant.operands.len() == 1
}

fn rewrite(module: &mut Module, mut constant: Constant, log: &mut Log) -> Value {
    if is_bare_gep(&constant) {
        log.applied(&BARE_GEP);
        return constant.operands[0];
    }
    match &mut constant.kind {
        ConstantKind::Poison => {
            log.applied(&POISON);
            module.undef(constant.ty)
        }
        ConstantKind::NoCfi => {
            log.report(&NO_CFI, "`no_cfi`");
            module.cast_pointer(constant.operands[0], constant.ty)
        }
        ConstantKind::DsoLocalEquivalent => {
            let global = constant.operands[0].as_global().map(|id| &module.globals[id]);
            if !global.is_some_and(|global| global.dso_local || global.is_implicitly_dso_local()) {
                log.report(&LOCAL_EQUIVALENT, "`dso_local_equivalent` of a function that may be in another object");
            }
            module.cast_pointer(constant.operands[0], constant.ty)
        }
        ConstantKind::Expr { in_range, .. } => {
            log.report(&IN_RANGE, "`inrange`");
            *in_range = None;
            module.constants.intern(constant)
        }
        _ => {
            log.applied(&SPLAT);
            splat(module, constant)
        }
    }
}

fn splat(module: &mut Module, constant: Constant) -> Value {
    let (ty, lanes) = (constant.ty, module.types.lanes(constant.ty));
    let element = module.constants.leaf(module.types.scalar(ty), constant.kind);
    if module.is_zero(element) {
        return module.zero(ty);
    }
    if let Some(lanes) = lanes.filter(|lanes| !lanes.scalable) {
        // A longer one stays, and is refused if anything uses it.
        return match lanes.count <= llconv_ir::limits::EXPANDED_MEMBERS {
            true => module.aggregate(ty, &vec![element; lanes.count as usize]),
            false => module.constants.leaf(ty, module.constants[element.as_const().unwrap_or_default()].kind.clone()),
        };
    }
    let (empty, lane) = (module.undef(ty), module.int(TypeId::I32, 0));
    let mask_type = module.types.with_lanes(TypeId::I32, lanes);
    let mask = module.zero(mask_type);
    let first = module.constants.expr(Op::InsertElement, Flags::NONE, ty, &[empty, element, lane]);
    module.constants.expr(Op::ShuffleVector, Flags::NONE, ty, &[first, empty, mask])
}

fn unpack_data(module: &mut Module, target: Release, log: &mut Log) {
    let is_foreign = |module: &Module, constant: &Constant| {
        matches!(constant.kind, ConstantKind::Data(_)) && !is_packed_in(module, constant.ty, target)
    };
    if !module.constants.ids().any(|id| is_foreign(module, &module.constants[id])) {
        return;
    }
    log.applied(&PACKED);
    module.rebuild_constants(Value::from, |module, _, mut constant| {
        if let (true, ConstantKind::Data(data)) = (is_foreign(module, &constant), &constant.kind) {
            let element = module.types.member(constant.ty, 0).unwrap_or_default();
            let numbers = module.unpack(constant.ty, data);
            constant.operands = numbers.map(|bits| module.constants.leaf(element, ConstantKind::Bits(bits))).collect();
            constant.kind = ConstantKind::Aggregate;
        }
        module.constants.intern(constant)
    });
}

#[cfg(test)]
mod tests {
    use llconv_ir::Release;

    use crate::{Options, translate};

    /// Only bitcode holds a splat as one number, so no case can.
    fn translated_splat(ty: &str, number: u64) -> String {
        let text = format!("define {ty} @f() {{\nret {ty} undef\n}}");
        let mut module = llconv_text::parse(text.as_bytes(), Some(Release::LATEST)).unwrap().module;
        let function = module.globals.defined()[0];
        module.edit_body(function, |module, body| {
            let returned = &mut body.all_operands_mut()[0];
            *returned = module.number(module.type_of(*returned), &[number], false);
        });
        let mut printed = Vec::new();
        match translate(&mut module, &Options::new(Release::from_version("18").unwrap())) {
            Ok(_) => llconv_text::print(&module, b"", &mut printed).unwrap(),
            Err(refusal) => return refusal.to_string(),
        }
        String::from_utf8(printed).unwrap()
    }

    #[test]
    fn a_splat_is_spelled_out() {
        assert!(translated_splat("<2 x i8>", 7).contains("ret <2 x i8> <i8 7, i8 7>"));
        assert!(translated_splat("<vscale x 2 x i8>", 0).contains("ret <vscale x 2 x i8> zeroinitializer"));
        assert!(
            translated_splat("<vscale x 2 x i8>", 7).contains("insertelement (<vscale x 2 x i8> undef, i8 7, i32 0)")
        );
        assert!(translated_splat("<2000000 x i8>", 7).contains("so long a `splat`"));
    }
}
