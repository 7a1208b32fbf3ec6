//! The `llconv` command: its files, messages and exit statuses.

use std::fs;

use serde_json::json;

use crate::common::fixture;
use crate::generator::program;
use crate::scratch::Scratch;

const PLAIN: &str = "define i32 @get(ptr %p) {\n  %v = load i32, ptr %p\n  ret i32 %v\n}\n";
const LOSSY: &str = "define ptr @step(ptr %p) {\n  %q = getelementptr nuw i8, ptr %p, i64 1\n  ret ptr %q\n}\n";
const SCALABLE: &str = "define <vscale x 2 x i8> @same(<vscale x 2 x i8> %v) {\n  ret <vscale x 2 x i8> %v\n}\n";

fn with_inputs() -> Scratch {
    let scratch = Scratch::new();
    [("plain.ll", PLAIN), ("lossy.ll", LOSSY), ("scalable.ll", SCALABLE)]
        .iter()
        .for_each(|(name, text)| scratch.write(name, text));
    scratch
}

/// A GNU archive with no symbol table.
pub fn archive(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let member = |(name, bytes): &(&str, Vec<u8>)| {
        let header = format!("{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", format!("{name}/"), 0, 0, 0, 644, bytes.len());
        [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
    };
    [b"!<arch>\n".to_vec()].into_iter().chain(members.iter().map(member)).flatten().collect()
}

fn with_archive() -> Scratch {
    let scratch = with_inputs();
    scratch.expect(0, "llconv as plain.ll --from 22");
    scratch.expect(0, "llconv as lossy.ll --from 22");
    scratch.write("lib.a", archive(&[("plain.o", scratch.read("plain.bc")), ("lossy.o", scratch.read("lossy.bc"))]));
    scratch
}

#[test]
fn the_output_is_text_by_its_name_or_by_a_flag() {
    let scratch = with_inputs();
    scratch.expect(0, "llconv convert plain.ll --to llvm-7 -o old.bc");
    scratch.expect(0, "llconv convert old.bc -o new.ll");
    assert!(scratch.read("old.bc").starts_with(b"BC\xc0\xde"));
    assert!(String::from_utf8(scratch.read("new.ll")).unwrap().contains("load i32, ptr %p"));
    assert!(scratch.expect(0, "llconv convert plain.ll --to 3.2 -S -o -").stdout.contains("load i32* %p"));
}

#[test]
fn dis_and_as_name_their_output_as_llvm_does() {
    let scratch = with_inputs();
    scratch.expect(0, "llconv as plain.ll");
    fs::rename(scratch.path("plain.bc"), scratch.path("módulo.o")).unwrap();
    scratch.expect(0, "llconv dis módulo.o");
    assert!(scratch.read("módulo.o.ll").starts_with("; ModuleID = 'módulo.o'".as_bytes()));
}

#[test]
fn the_gpu_and_the_toolkit_pick_the_dialect_and_options_are_told() {
    let scratch = Scratch::new();
    scratch.write("k.ll", include_str!("../../../translate/tests/cases/nvvm_flushing.ll"));
    let told =
        scratch.expect(0, "llconv convert k.ll --to nvvm --arch sm_100 --cuda 13.2 -o k.bc --report r.json").stderr;
    assert!(told.contains("compile the output with -ftz=1"), "{told}");
    let report: serde_json::Value = serde_json::from_slice(&scratch.read("r.json")).unwrap();
    assert_eq!(report["consumer_options"], json!(["-ftz=1"]));
    assert!(scratch.expect(0, "llconv info k.bc --json").stdout.contains("\"release\": \"21\""));
    assert!(
        scratch.expect(2, "llconv convert k.ll --to nvvm --arch sm_100 --cuda 12.6 -o k.bc").stderr.contains("sm_90a")
    );
    scratch.expect(2, "llconv convert k.ll --to 14 --arch sm_90 -o k.bc");
}

#[test]
fn kept_intrinsics_stay_without_a_warning() {
    let scratch = Scratch::new();
    scratch.write("fork.ll", include_str!("../../../translate/tests/cases/kept_intrinsics.ll"));
    scratch.expect(3, "llconv convert fork.ll --from 22 --to 15 --deny-warnings -S -o -");
    let line =
        "llconv convert fork.ll --from 22 --to 15 --deny-warnings --keep llvm.x86.aadd32 --keep llvm.ldexp.* -S -o -";
    let text = scratch.expect(0, line).stdout;
    assert!(text.contains("call void @llvm.x86.aadd32(") && text.contains("call float @llvm.ldexp"), "{text}");
}

#[test]
fn losses_are_summed_up_listed_and_refused_when_strict() {
    let scratch = with_inputs();
    let told = scratch.expect(0, "llconv convert lossy.ll --from 22 --to 14 -o out.bc --report report.json").stderr;
    assert!(told.starts_with("lossy.ll: dropped") && told.contains("nuw") && told.lines().count() == 1, "{told}");
    let report: serde_json::Value = serde_json::from_slice(&scratch.read("report.json")).unwrap();
    let loss = &report["losses"][0];
    assert_eq!((&loss["kind"], &loss["count"], &loss["function"]), (&json!("dropped"), &json!(1), &json!("step")));
    assert_eq!(scratch.expect(0, "llconv convert lossy.ll --to 14 -o out.bc -q").stderr, "");
    assert!(scratch.expect(0, "llconv check lossy.ll --to 14").stdout.contains("first in @step"));
    scratch.expect(3, "llconv convert lossy.ll --to 14 -o out.bc --strict");
}

#[test]
fn a_guessed_release_is_told() {
    let scratch = with_inputs();
    assert!(scratch.expect(0, "llconv convert plain.ll -o out.bc").stderr.contains("a guess"));
    assert_eq!(scratch.expect(0, "llconv convert plain.ll --from 17 -o out.bc").stderr, "");
}

#[test]
fn each_failure_has_its_status_and_leaves_the_output_alone() {
    let scratch = with_inputs();
    scratch.write("out.bc", "precious");
    scratch.write("broken.ll", "define void @f() {\n  ret i32\n}\n");
    let refusal = scratch.expect(3, "llconv convert scalable.ll --to 7 -o out.bc").stderr;
    assert!(["scalable", "@same", "LLVM 9"].iter().all(|words| refusal.contains(words)), "{refusal}");
    assert!(scratch.expect(1, "llconv convert broken.ll -o out.bc").stderr.contains("broken.ll:3:1"));
    assert!(scratch.expect(1, "llconv convert missing.ll -o out.bc").stderr.contains("missing.ll"));
    scratch.expect(2, "llconv convert plain.ll --to 3.10 -o out.bc");
    scratch.expect(2, "llconv convert plain.ll --to 7 --pointers opaque -o out.bc");
    scratch.expect(2, "llconv convert plain.ll lossy.ll -o out.bc");
    assert_eq!(scratch.read("out.bc"), b"precious");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 5, "no temporary file is left");
}

#[test]
fn the_thread_count_does_not_change_the_output() {
    let scratch = Scratch::new();
    scratch.write("big.ll", program(0..600, "22"));
    scratch.expect(0, "llconv as big.ll --from 22");
    assert!(scratch.read("big.bc").len() > 400_000, "it must be large enough for threads to be used");
    for output in ["old.bc", "old.ll"] {
        let [one, three] = [1, 3].map(|jobs| {
            scratch.expect(0, &format!("llconv convert big.bc --to 14 -j {jobs} -o {output} --report lost.json"));
            [output, "lost.json"].map(|name| scratch.read(name))
        });
        assert!(one == three, "{output}");
    }
}

#[test]
fn info_tells_of_bitcode_and_of_text() {
    let scratch = with_inputs();
    scratch.write("c.bc", fs::read(fixture("programs/c_features.O2g@14.bc")).unwrap());
    let module = &scratch.json("llconv info c.bc --json")["modules"][0];
    assert_eq!(
        (&module["release"], &module["producer"], &module["debug_info"]),
        (&json!("14"), &json!("LLVM14.0.6"), &json!(true))
    );
    assert!(scratch.expect(0, "llconv info c.bc").stdout.contains("x86_64"));
    let module = &scratch.json("llconv info lossy.ll --json")["modules"][0];
    assert_eq!((&module["fits"]["first"], &module["release_is_guess"]), (&json!("19"), &json!(true)));
    assert_eq!(module["counts"]["defined_functions"], 1);
}

#[test]
fn dump_lists_records_up_to_the_damage() {
    let scratch = with_archive();
    assert!(scratch.expect(0, "llconv dump plain.bc").stdout.contains("LOAD (20)"));
    let bitcode = scratch.read("plain.bc");
    scratch.write("cut.bc", &bitcode[..bitcode.len() / 2]);
    let finished = scratch.expect(1, "llconv dump cut.bc");
    assert!(finished.stdout.contains("IDENTIFICATION") && finished.stderr.contains("at bit"), "{finished:?}");
}

#[test]
fn one_of_several_modules_is_picked_by_name() {
    let scratch = with_archive();
    let listed = scratch.expect(2, "llconv dis lib.a -o -").stderr;
    assert!(listed.contains("--member") && listed.contains("plain.o") && listed.contains("lossy.o"), "{listed}");
    assert!(scratch.expect(0, "llconv dis lib.a --member lossy.o -o -").stdout.contains("@step"));
    scratch.expect(0, "llconv extract lib.a -o modules");
    assert_eq!(scratch.read("modules/plain.o.bc"), scratch.read("plain.bc"));
}

#[test]
fn an_archive_is_translated_member_by_member() {
    let scratch = with_archive();
    assert!(scratch.expect(0, "llconv info lib.a").stdout.contains("(LLVM 22): 2"));
    assert!(scratch.expect(0, "llconv check lib.a --to 14").stdout.contains("nuw"));
    scratch.expect(0, "llconv convert lib.a --to 14 -o old.a");
    let info = scratch.json("llconv info old.a --json");
    assert_eq!([&info["modules"][0]["release"], &info["modules"][1]["release"]], ["14", "14"]);
    assert!(scratch.read("old.a")[..100].windows(9).any(|names| names == b"get\0step\0"), "the symbol table");
}

#[test]
fn a_folder_is_converted_past_its_bad_files() {
    let scratch = Scratch::new();
    for (name, text) in
        [("in/a.ll", PLAIN), ("in/deep/b.ll", LOSSY), ("in/bad.ll", "nonsense"), ("in/notes.txt", "words")]
    {
        scratch.write(name, text);
    }
    let told = scratch.expect(1, "llconv convert in --to 14 --out-dir out").stderr;
    assert!(told.contains("bad.ll") && told.ends_with("translated 2 of 3 files, 1 with losses; 1 failed\n"), "{told}");
    assert_eq!(scratch.json("llconv info out/deep/b.bc --json")["modules"][0]["release"], "14");
    assert!(scratch.path("out/a.bc").exists() && !scratch.path("out/bad.bc").exists());
}

#[test]
fn wrappers_go_on_and_come_off() {
    let scratch = with_archive();
    for (flag, kind) in [("--android-api 19", "android"), ("--apple", "apple")] {
        scratch.expect(0, &format!("llconv wrap plain.bc {flag} -o wrapped.bc"));
        assert_eq!(scratch.json("llconv info wrapped.bc --json")["modules"][0]["wrapper"]["kind"], kind);
        scratch.expect(0, "llconv unwrap wrapped.bc -o raw.bc");
        assert_eq!(scratch.read("raw.bc"), scratch.read("plain.bc"));
    }
    scratch.expect(1, "llconv wrap plain.ll --apple -o wrapped.bc");
}

#[test]
fn a_guess_that_could_change_the_meaning_is_not_made() {
    let scratch = Scratch::new();
    scratch.write("in.ll", "define void @f() prefix i32 1 {\n  ret void\n}\n");
    assert!(scratch.expect(1, "llconv convert in.ll -o out.ll").stderr.contains("3.6"));
    for (from, keyword) in [("3.5", "prologue i32 1"), ("3.6", "prefix i32 1")] {
        assert!(scratch.expect(0, &format!("llconv convert in.ll --from {from} -S -o -")).stdout.contains(keyword));
    }
}

#[test]
fn a_local_value_in_an_attachment_is_reported_as_lost() {
    let scratch = Scratch::new();
    scratch.write("in.ll", "define void @f(i32 %x) {\n  ret void, !note !{i32 %x}\n}\n");
    assert!(scratch.expect(0, "llconv convert in.ll --from 3.2 -o out.ll").stderr.contains("local values"));
}

#[test]
fn bitcode_with_several_modules_is_translated_whole() {
    let scratch = with_archive();
    scratch.write("both.bc", [scratch.read("plain.bc"), scratch.read("lossy.bc")].concat());
    scratch.expect(0, "llconv convert both.bc --to 14 -o old.bc");
    assert!(scratch.expect(0, "llconv info old.bc").stdout.matches("LLVM14").count() == 2);
    assert!(scratch.expect(0, "llconv dis old.bc --member old.bc#2 -o -").stdout.contains("i8* @step"));
}

#[test]
fn denying_warnings_refuses_a_warning_and_lets_a_hint_be_dropped() {
    let scratch = with_inputs();
    scratch.write("warned.ll", "@far = global i32 0, code_model \"large\"\n");
    scratch.expect(0, "llconv convert warned.ll --to 17 -o allowed.bc");
    let denied = scratch.expect(3, "llconv convert warned.ll --to 17 --deny-warnings -o denied.bc").stderr;
    assert!(denied.contains("warnings are denied") && denied.ends_with("[variable-code-model]\n"), "{denied}");
    assert!(!scratch.path("denied.bc").exists());

    scratch.expect(0, "llconv convert lossy.ll --to 17 --deny-warnings --report losses.json -o lossy.bc");
    let report: serde_json::Value = serde_json::from_slice(&scratch.read("losses.json")).unwrap();
    assert_eq!(report["losses"][0]["kind"], "dropped");
    let code = format!("[{}]\n", report["losses"][0]["code"].as_str().unwrap());
    assert!(scratch.expect(3, "llconv convert lossy.ll --to 17 --strict -o lossy.bc").stderr.ends_with(&code));
}

#[test]
fn errors_show_their_codes() {
    let scratch = with_inputs();
    scratch.write("syntax.ll", "define oops");
    scratch.write("invalid.ll", "declare void @f() optnone");
    scratch.write("damaged.bc", b"BC\xc0\xde\x35\x14\0\0");
    let failures = [
        (1, "check syntax.ll", "[invalid-syntax]"),
        (1, "check invalid.ll", "[invalid-module]"),
        (1, "check damaged.bc", "[invalid-bitcode]"),
        (2, "check plain.ll --to 7 --pointers opaque", "[usage]"),
        (3, "check scalable.ll --to 7", "[unsupported-type]"),
    ];
    for (status, arguments, code) in failures {
        let message = scratch.expect(status, &format!("llconv {arguments}")).stderr;
        assert!(message.contains(code), "{message}");
    }
}

#[test]
fn a_guessed_release_costs_text_neither_its_names_nor_its_validity() {
    let scratch = Scratch::new();
    scratch.write("circuit.ll", "declare void @hadamard(ptr)");
    scratch.write("declared.ll", "%Qubit = type opaque\ndeclare void @hadamard(%Qubit*)");
    scratch.write("ancient.ll", "%Qubit = type opaque\n%pair = type { \\2* }\ndeclare void @hadamard(%Qubit*)");
    for declared in ["declared.ll", "ancient.ll"] {
        let typed = scratch.expect(0, &format!("llconv convert circuit.ll --to 14 --declare {declared} -S -o -"));
        assert!(typed.stdout.contains("declare void @hadamard(%Qubit*)"), "{}", typed.stdout);
    }
    // Only the verifiers of 2.x take a table of constructors in any shape.
    scratch.write("loose.ll", "%T = type opaque\n@llvm.global_ctors = appending global [1 x %T*] zeroinitializer");
    assert!(scratch.expect(0, "llconv check loose.ll").stdout.contains("valid LLVM 2.7 (a guess)"));
}

/// Each run of functions adds types, constants and declarations, some of which other runs add too.
#[test]
fn rewrites_in_many_functions_give_the_same_for_any_number_of_threads() {
    let function = |n: u32| {
        let (int, float) = (format!("i{}", 2 + n % 97), ["float", "double"][n as usize / 150 % 2]);
        let filler: String = (0..50).map(|k| format!("  %f{k} = add i8 0, {k}\n")).collect();
        format!(
            "define {int} @f{n}({int} %x, {float} %y, ptr %p) {{\n{filler}\
               %scaled = call {float} @llvm.ldexp({float} %y, i32 {n})\n\
               call void @llvm.memcpy(ptr align {} %p, ptr %p, i64 {n}, i1 false)\n\
               %sum = call {int} @llvm.sadd.sat({int} %x, {int} 1)\n  ret {int} %sum\n}}\n",
            1 << (n / 50)
        )
    };
    let scratch = Scratch::new();
    let own = "define internal i8 @ldexp() {\n  ret i8 0\n}\n";
    scratch.write("many.ll", (0..400).map(function).chain([own.to_owned()]).collect::<String>());
    let translated = |threads: u32| {
        scratch.expect(0, &format!("llconv -j {threads} convert many.ll --from 22 --to 6 -S -o -")).stdout
    };
    let text = translated(1);
    assert!(text.contains("define internal i8 @ldexp.0()") && text.contains("declare double @ldexp(double, i32)"));
    assert!(text.contains("call float @ldexpf(float %y, i32 signext 399)"));
    assert!(text == translated(3));
}

#[test]
fn each_of_many_mangled_names_types_its_own_function_for_any_number_of_threads() {
    let declared = |n: usize, pointer: &str| format!("declare void @_Z8functionP7Box{n:04}({pointer})\n");
    let scratch = Scratch::new();
    let structs = (0..2000).map(|n| format!("%struct.Box{n:04} = type {{ i32 }}\n"));
    scratch.write("many.ll", structs.chain((0..2000).map(|n| declared(n, "ptr"))).collect::<String>());
    for threads in [1, 3] {
        let text = scratch.expect(0, &format!("llconv -j {threads} convert many.ll --from 22 --to 14 -S -o -")).stdout;
        assert!((0..2000).all(|n| text.contains(&declared(n, &format!("%struct.Box{n:04}*")))));
    }
}
