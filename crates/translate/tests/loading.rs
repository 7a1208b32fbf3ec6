//! What a release changes in its own bitcode as it reads it.

use llconv_ir::Release;

fn loaded(text: &str, release: Release) -> String {
    let mut module = llconv_text::parse(text.as_bytes(), Some(release)).unwrap().module;
    llconv_translate::finish_loading(&mut module);
    let mut out = Vec::new();
    llconv_text::print(&module, b"", &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn the_layout_gains_what_the_release_adds() {
    let text = "target datalayout = \"e-m:e-i64:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"";
    assert!(loaded(text, Release::V9).contains("\"e-m:e-i64:64-S128\""));
    assert!(loaded(text, Release::V18).contains("\"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-S128\""));
}

#[test]
fn only_intrinsics_lose_inferred_attributes() {
    let text = "declare i32 @llvm.eh.typeid.for(i8*) nofree nosync nounwind readnone
        declare i8 @llvm.ctpop.i8(i8) mustprogress nofree nosync nounwind readnone speculatable willreturn
        declare void @other() mustprogress nofree readonly";
    let text = loaded(text, Release::V14);
    assert!(text.contains("#0 = { nounwind readnone }"), "{text}");
    assert!(text.contains("#1 = { nofree nosync nounwind readnone speculatable willreturn }"), "{text}");
    assert!(text.contains("#2 = { mustprogress nofree readonly }"), "{text}");
}

#[test]
fn byval_gets_its_type() {
    assert!(loaded("declare void @f(i32* byval)", Release::V9).contains("byval(i32)"));
}
