//! The check alone, with no pass before it, on both sides of each feature.

use llconv_ir::{Feature, Release, Releases};

use crate::{Context, Options, Refusal};

/// A module that has the feature. The `match` is exhaustive, so a new feature needs one too.
fn sample(feature: Feature) -> Option<String> {
    let body = |code: &str| format!("declare void @g()\ndefine void @f(i32 %x, i32* %p) {{\n{code}\nret void\n}}");
    let unwinding = |personality: &str, pad: &str| {
        format!(
            "declare void @g()\ndefine void @f() {personality} {{\ninvoke void @g() to label %a unwind label %b\na:\nret void\nb:\n{pad}\n}}"
        )
    };
    let function = |tail: &str| format!("define void @f() {tail} {{\nret void\n}}\n");
    let debug_record = |record: &str| {
        let nodes = "!0 = distinct !DISubprogram()\n!1 = !DILocalVariable(scope: !0)\n!2 = !DILocation(scope: !0)";
        format!("define void @f(i32 %x) {{\n{record}\nret void\n}}\n{nodes}")
    };
    Some(match feature {
        // These say how a release reads or writes by default, and no module holds them.
        Feature::OpaquePointersByDefault | Feature::AlwaysAligned => return None,
        // The readers make calls of these at once.
        Feature::MallocAndFree => return None,
        Feature::StructuralTypes => "%T = type i32\n@v = external global %T".into(),
        Feature::UnionType => "@v = external global union { i8, i32 }".into(),
        Feature::MmxType => "declare void @f(x86_mmx)".into(),
        Feature::PointerVectors => "declare void @f(<2 x i8*>)".into(),
        Feature::TokenType => "declare token @llvm.mine()".into(),
        Feature::ScalableVectors => "declare void @f(<vscale x 1 x i8>)".into(),
        Feature::AmxType => "declare x86_amx @llvm.mine()".into(),
        Feature::TypedPointers => "@v = external global i8*".into(),
        Feature::OpaquePointers => "@v = external global ptr".into(),
        Feature::TargetTypes => r#"declare void @f(target("mine"), ptr)"#.into(),
        Feature::ByteType => "declare void @f(b8)".into(),
        Feature::PackedData => "@v = global [2 x i32] [i32 1, i32 2]".into(),
        Feature::InRangeIndex => {
            "@v = global i8* getelementptr ([2 x i8], [2 x i8]* null, i32 0, inrange i32 1)".into()
        }
        Feature::InRangeOffsets => "@v = global ptr getelementptr inrange(0, 1) (i8, ptr @v, i32 1)".into(),
        Feature::Poison => "@v = global i8 poison".into(),
        Feature::DsoLocalEquivalent => "declare void @f()\n@v = global void ()* dso_local_equivalent @f".into(),
        Feature::NoCfi => "declare void @f()\n@v = global void ()* no_cfi @f".into(),
        Feature::PtrAuth => "@v = global ptr ptrauth (ptr @v, i32 0)".into(),
        Feature::PtrAuthDeactivation => "@v = global ptr ptrauth (ptr @v, i32 0, i64 0, ptr null, ptr @v)".into(),
        Feature::ScalarSplats => "@splat = global <2 x i8> undef".into(),
        Feature::AsmDialect => body(r#"call void asm inteldialect "", ""()"#),
        Feature::AsmUnwind => body(r#"call void asm unwind "", ""()"#),
        Feature::DependentLibraries => r#"deplibs = ["m"]"#.into(),
        Feature::ExternallyInitialized => "@v = externally_initialized global i8 0".into(),
        Feature::AttributeGroups => r#"declare void @f() "mine""#.into(),
        Feature::PrefixData => function("prefix i8 1"),
        Feature::Comdats => "$c = comdat any\n@v = global i8 0, comdat $c".into(),
        Feature::AliasProperties => "@v = global i8 0\n@a = unnamed_addr alias i8* @v".into(),
        Feature::PrologueData => function("prologue i8 1"),
        Feature::FunctionPersonality => function("personality i8* null"),
        Feature::FunctionAttachments => function("!mine !0") + "!0 = !{}",
        Feature::GlobalAttachments => "@v = global i8 0, !mine !0\n!0 = !{}".into(),
        Feature::SourceFilename => r#"source_filename = "a.c""#.into(),
        Feature::IFuncs => "declare i8* @r()\n@f = ifunc i8* (), i8* ()* @r".into(),
        Feature::VariableAttributes => "@v = global i8 0 #0\nattributes #0 = { \"mine\" }".into(),
        Feature::DsoLocal => "@v = dso_local global i8 0".into(),
        Feature::FunctionAddressSpaces => "declare void @f() addrspace(1)".into(),
        Feature::Partitions => r#"@v = global i8 0, partition "p""#.into(),
        Feature::GlobalSanitizers => "@v = global i8* null, no_sanitize_address".into(),
        Feature::CodeModels => r#"@v = global i8 0, code_model "large""#.into(),
        Feature::PreferredAlignment => function("prefalign(16)"),
        Feature::AsmProperties => "module asm(target_cpu: \"mine\")\n\"nop\"".into(),
        Feature::Unwind => "define void @f() {\nunwind\n}".into(),
        Feature::Atomics => body("fence seq_cst"),
        Feature::LandingPads => unwinding("", "landingpad i8 personality i8* null cleanup\nret void"),
        Feature::CmpXchgPair => body("cmpxchg i32* %p, i32 0, i32 1 seq_cst seq_cst"),
        Feature::InAlloca => body("alloca inalloca i8"),
        Feature::Funclets => unwinding("personality i8* null", "%c = cleanuppad within none []\nunreachable"),
        Feature::OperandBundles => body(r#"call void @g() [ "mine"() ]"#),
        Feature::SwiftError => body("alloca swifterror i8*"),
        Feature::NamedSyncScopes => body(r#"fence syncscope("mine") seq_cst"#),
        Feature::AllocaAddressSpaces => format!("target datalayout = \"A1\"\n{}", body("alloca i8, addrspace(1)")),
        Feature::FNeg => body("fneg float 1.0"),
        Feature::CallBr => body("callbr void asm \"\", \"\"() to label %a []\na:"),
        Feature::Freeze => body("freeze i32 %x"),
        Feature::AlignedAtomics => body("atomicrmw add i32* %p, i32 1 seq_cst, align 4"),
        Feature::ElementwiseAtomics => {
            "define void @f(ptr %p) {\natomicrmw elementwise add ptr %p, <2 x i8> undef monotonic, align 2\nret void\n}"
                .into()
        }
        Feature::MetadataApartFromValues => "!mine = !{!0}\n!0 = distinct !{}".into(),
        Feature::DebugNodes => "!mine = !{!0}\n!0 = !DIBasicType()".into(),
        Feature::ArgLists => {
            "declare void @llvm.mine(metadata)\n".to_owned()
                + &body("call void @llvm.mine(metadata !DIArgList(i32 %x))")
        }
        Feature::DebugRecords => debug_record("#dbg_value(i32 %x, !1, !DIExpression(), !2)"),
    })
}

fn check(text: &str, source: Release, target: Release) -> Result<(), Refusal> {
    let parsed = llconv_text::parse(text.as_bytes(), Some(source));
    let mut module = parsed.unwrap_or_else(|error| panic!("{error:?} in {text}")).module;
    // Only bitcode holds a splat as one number.
    if let Some(id) = module.globals.find(b"splat") {
        let splat = module.number(module.globals[id].value_type, &[1], false);
        module.globals[id].operands_mut().for_each(|initializer| *initializer = splat);
    }
    super::run(&mut Context::new(&mut module, &Options::new(target)))
}

#[test]
fn each_feature_passes_in_its_releases_and_is_refused_beside_them() {
    let mut wrong = Vec::new();
    for &feature in Feature::ALL {
        let Some(text) = sample(feature) else { continue };
        let Releases { first, last } = feature.into();
        for (within, beside) in [(first, first.previous()), (last, last.next())] {
            let Some(beside) = beside else { continue };
            wrong.extend(check(&text, within, within).err().map(|refusal| format!("{feature:?}: {refusal}")));
            wrong.extend(check(&text, within, beside).ok().map(|()| format!("{feature:?} passes in {beside}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
