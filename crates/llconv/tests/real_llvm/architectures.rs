//! Sends each intrinsic of one architecture to the releases just before and after those that have it.

mod calls;

use std::collections::BTreeMap;

use llconv::{LossKind, Module, Options};
use llconv_ir::Release;
use llconv_ir::intrinsics::{self, Intrinsic};
use rayon::prelude::*;

use crate::llvm::{Llvm, installed};
use calls::caller;

const X86: &str = "-mattr=+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd,+avx512vbmi,+avx512vbmi2,+avx512ifma,\
    +avx512vnni,+avx512bitalg,+avx512bf16,+avxvnniint8,+avxvnniint16,+f16c,+bmi2,+adx,+crc32,+sse4a,+xop";

/// The start of names, the triple, and flags for `llc`. The first row that fits counts.
const MACHINES: &[(&str, &str, &str)] = &[
    ("x86.avx10.", "x86_64-unknown-linux-gnu", "-mattr=+avx10.2-512,+avx10.2"),
    ("x86.", "x86_64-unknown-linux-gnu", X86),
    ("arm.mve.", "thumbv8.1m.main-none-eabi", "-mattr=+mve.fp"),
    ("arm.", "armv8a-unknown-linux-gnueabihf", "-mattr=+neon,+crypto,+bf16"),
    ("aarch64.", "aarch64-unknown-linux-gnu", "-mattr=+neon,+sve2,+bf16,+f32mm"),
    ("nvvm. ptx.", "nvptx64-nvidia-cuda", "-mcpu=sm_80 -mattr=+ptx72"),
    ("amdgcn. AMDGPU.", "amdgcn-amd-amdhsa", "-mcpu=gfx900"),
    ("ppc.", "powerpc64le-unknown-linux-gnu", "-mcpu=pwr10"),
    ("riscv.", "riscv64-unknown-linux-gnu", "-mattr=+zknh,+zksed,+zksh,+zbc,+zbkx"),
    ("s390.", "s390x-unknown-linux-gnu", "-mcpu=z14"),
    ("wasm.", "wasm32-unknown-unknown", "-mattr=+simd128,+relaxed-simd,+atomics"),
];

/// Those that need other machines or other arguments than these, so that their own releases would not compile them.
const NOT_COMPILED: &str = "";

fn public(release: Release) -> llconv::Release {
    release.to_string().parse().unwrap()
}

fn internal(llvm: &Llvm) -> Release {
    Release::from_version(&llvm.release.to_string()).unwrap()
}

fn machine(name: &str) -> Option<usize> {
    MACHINES.iter().position(|row| row.0.split(' ').any(|start| name["llvm.".len()..].starts_with(start)))
}

/// The intrinsics of `source` that `target` lacks, or has with another signature.
fn lost(source: Release, target: Release) -> impl Iterator<Item = Intrinsic> {
    intrinsics::all(source).filter(move |intrinsic| {
        let same_run = intrinsics::releases(intrinsic.base_name().as_bytes()).find(|run| run.contains(source));
        machine(intrinsic.base_name()).is_some() && !same_run.unwrap().contains(target)
    })
}

fn read(text: &str, release: Release) -> Module {
    Module::read_as(text.as_bytes(), Some(public(release))).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn print(module: &Module) -> String {
    let mut text = Vec::new();
    module.write_text("", &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// None after a warning or a refusal.
fn translate(module: Module, target: Release) -> Option<Module> {
    let (module, report) = module.translate(&Options::new(public(target).into())).ok()?;
    report.losses().iter().all(|loss| loss.kind != LossKind::Warning).then_some(module)
}

/// The lines of each function, by its first. Attachments lose their numbers.
fn bodies(text: &str) -> BTreeMap<&str, Vec<String>> {
    let plain = |line: &str| line.split(", !").map(|part| part.split(" !").next().unwrap()).collect::<String>();
    let functions =
        text.split("\ndefine ").skip(1).map(|rest| rest.split_once("\n}").unwrap().0.split_once('\n').unwrap());
    functions.map(|(head, body)| (head, body.replace("%result1", "%result").lines().map(plain).collect())).collect()
}

/// The complaints about single calls, found by halving.
fn complaints(calls: &[String], check: &impl Fn(&str) -> Result<(), String>) -> Vec<String> {
    match (check(&calls.concat()), calls) {
        (Ok(()), _) => Vec::new(),
        (Err(complaint), [call]) => vec![format!("{}: {complaint}", call.lines().next().unwrap())],
        _ => calls.chunks(calls.len().div_ceil(2)).flat_map(|half| complaints(half, check)).collect(),
    }
}

fn boundaries() -> impl Iterator<Item = (Release, Release)> {
    Release::ALL.iter().filter_map(|&release| Some((release, release.next()?)))
}

#[test]
fn upgrades_are_those_of_llvm() {
    let llvm = installed().pop().unwrap();
    let newest = internal(&llvm);
    // `llconv as` does only what claims to be LLVM's own upgrade.
    let is_upgraded = |intrinsic: Intrinsic| {
        caller(intrinsic, newest).is_some_and(|text| {
            let before = print(&read(&text, newest));
            read(&text, newest).assemble().is_ok_and(|(after, _)| bodies(&print(&after)) != bodies(&before))
        })
    };
    let readable = boundaries().filter(|&(source, next)| Release::V3_0 <= source && next <= newest);
    let results = readable.collect::<Vec<_>>().into_par_iter().map(|(source, next)| {
        let upgraded = lost(source, next).filter(|&intrinsic| is_upgraded(intrinsic));
        let calls: Vec<String> = upgraded.filter_map(|intrinsic| caller(intrinsic, source)).collect();
        let check = |text: &str| {
            // It fails on a few forms of the oldest releases.
            let Ok(theirs) = llvm.try_run("llvm-dis", &[], &read(text, source).to_bitcode().unwrap()) else {
                return if text.matches("define ").count() == 1 { Ok(()) } else { Err(String::new()) };
            };
            let ours = translate(read(text, source), newest).ok_or("a warning or a refusal")?;
            let ours = llvm.try_run("llvm-dis", &[], &ours.to_bitcode().unwrap())?;
            let [ours, theirs] = [&ours, &theirs].map(|text| bodies(str::from_utf8(text).unwrap()));
            if ours == theirs { Ok(()) } else { Err(format!("from {source}\n{ours:?}\nis not\n{theirs:?}")) }
        };
        (calls.len(), complaints(&calls, &check))
    });
    let (counts, complaints): (Vec<usize>, Vec<Vec<String>>) = results.unzip();
    let count: usize = counts.iter().sum();
    println!("{count} upgrades");
    assert!(complaints.concat().is_empty(), "{}", complaints.concat().join("\n"));
    assert!(count > 1000 || newest < Release::V7, "only {count} intrinsics are upgraded");
}

#[test]
fn what_gets_no_warning_compiles() {
    let mut llvms = installed();
    // The newest `llc` here may know only its own machine.
    llvms.retain(|llvm| llvm.try_run("llc", &["-mtriple=nvptx64"], b"").is_ok());
    let routes: Vec<_> = boundaries().flat_map(|(older, newer)| [(older, newer), (newer, older)]).collect();
    let results = routes.into_par_iter().filter_map(|(source, target)| {
        // Where the target is not installed, the result goes on to the next release that is.
        let llvm = llvms.iter().find(|llvm| internal(llvm) >= target)?;
        let convert = |text: &str, machine: usize| {
            let module = read(&format!("target triple = \"{}\"\n{text}", MACHINES[machine].1), source);
            translate(translate(module, target)?, internal(llvm))
        };
        let mut calls = vec![Vec::new(); MACHINES.len()];
        for intrinsic in lost(source, target) {
            let (name, machine) = (intrinsic.base_name(), machine(intrinsic.base_name())?);
            if !NOT_COMPILED.split_whitespace().any(|word| name.contains(word)) {
                let is_rewritten = |text: &String| {
                    let call = text.lines().nth(2).unwrap();
                    convert(text, machine).is_some_and(|module| !print(&module).contains(call))
                };
                calls[machine].extend(caller(intrinsic, source).filter(is_rewritten));
            }
        }
        let check = |text: &str, machine: usize| {
            let bitcode = convert(text, machine).ok_or("a warning")?.to_bitcode().unwrap();
            let output = llvm.attempt("llc", &MACHINES[machine].2.split(' ').collect::<Vec<_>>(), &bitcode);
            let errors = String::from_utf8_lossy(&output.stderr);
            let error =
                errors.lines().find(|line| !line.contains("(ignoring")).unwrap_or("it calls an intrinsic by name");
            let compiles = output.status.success() && !String::from_utf8_lossy(&output.stdout).contains("llvm.");
            if compiles { Ok(()) } else { Err(format!("{source} to {target}, llc {}: {error}", llvm.release)) }
        };
        let batches = calls.iter().enumerate().filter(|(_, calls)| !calls.is_empty());
        let found = batches.flat_map(|(machine, calls)| complaints(calls, &|text| check(text, machine)));
        Some((calls.concat().len(), found.collect::<Vec<_>>()))
    });
    let (counts, complaints): (Vec<usize>, Vec<Vec<String>>) = results.unzip();
    let count: usize = counts.iter().sum();
    println!("{count} translations compile");
    assert!(complaints.concat().is_empty(), "{}", complaints.concat().join("\n"));
    assert!(count > 1000, "only {count} intrinsics are translated");
}
