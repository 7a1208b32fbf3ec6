//! RenderScript: profiles, the translator, the metadata and `bcinfo`.

use std::fs;

use llconv::android::{self, Precision, Script};
use llconv::{ErrorKind, Module, Target, Wrapper};

use crate::common::{fixture, release, translate};
use crate::scratch::Scratch;

fn source() -> String {
    fs::read_to_string(fixture("script.ll")).unwrap()
}

fn script_of(bytes: &[u8]) -> Result<Script, llconv::Error> {
    Module::read(bytes)?.contents().render_script()
}

fn for_api(bytes: &[u8], api: u32) -> Vec<u8> {
    translate(Module::read(bytes).unwrap(), format!("android-{api}").parse::<Target>().unwrap()).to_bitcode().unwrap()
}

#[test]
fn every_export_is_read() {
    let script = script_of(source().as_bytes()).unwrap();
    assert_eq!(
        (script.variables, script.functions),
        (vec!["gain".to_owned(), "source".to_owned()], vec!["reset".to_owned()])
    );
    let kernels: Vec<_> =
        script.for_each.iter().map(|kernel| (&*kernel.name, kernel.signature, kernel.input_count)).collect();
    assert_eq!(kernels, [("root", 0, 0), ("blend", 43, 2)]);
    let total = &script.reduce[0];
    assert_eq!(
        (total.input_count, total.accumulator_size, &total.initializer, total.combiner.as_deref()),
        (1, 4, &None, Some("add"))
    );
    assert_eq!((script.object_slots, script.precision, script.is_threadable), (vec![1], Precision::Relaxed, false));
    assert_eq!(script.build_checksum.as_deref(), Some("c0ffee"));
}

#[test]
fn only_scripts_from_the_first_compilers_have_a_root_unasked() {
    let raw = Module::read(b"@g = global i8 0").unwrap().to_bitcode().unwrap();
    let kernels = |wrapper: Wrapper| script_of(&wrapper.wrap(&raw).unwrap()).unwrap().for_each;
    let first = kernels(Wrapper::android_short(11));
    assert_eq!((&*first[0].name, first[0].signature), ("root", 0x1f));
    assert_eq!(kernels(Wrapper::android_with(17, 1700, 3)), []);
}

#[test]
fn contradictory_or_malformed_metadata_is_an_error() {
    for (old, new, words) in [
        (r#"!"version""#, r#"!"rs_fp_full""#, "precision"),
        (r#"!"43""#, r#"!"many""#, "signature"),
        (r#"!9 = metadata !{metadata !"1"}"#, r#"!9 = metadata !{metadata !"-1"}"#, "object slot"),
    ] {
        let error = script_of(source().replace(old, new).as_bytes()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn each_profile_writes_its_format_and_keeps_the_exports() {
    let expected = script_of(source().as_bytes()).unwrap();
    for (api, format) in [(11, "2.7"), (13, "2.7"), (14, "3.0"), (15, "3.0"), (16, "3.2"), (24, "3.2")] {
        let bitcode = for_api(source().as_bytes(), api);
        let module = Module::read(&bitcode).unwrap();
        assert_eq!((module.release(), module.contents().wrapper().unwrap().target_api()), (release(format), Some(api)));
        assert_eq!(script_of(&for_api(&bitcode, 19)).unwrap(), expected);
        let mut listing = Vec::new();
        llconv::dump(&bitcode, &mut listing).unwrap();
        assert!(!String::from_utf8(listing).unwrap().contains("VERSION"), "Android's operands are absolute");
    }
}

#[test]
fn the_translator_rewrites_early_apis_and_passes_later_ones() {
    let raw = Wrapper::split(&for_api(source().as_bytes(), 11)).unwrap().1.to_vec();
    let early = Wrapper::android_with(11, 1700, 1).wrap(&raw).unwrap();
    let translation = android::translate(&early, 11).unwrap();
    let module = Module::read(&translation.bitcode).unwrap();
    let header = module.contents().wrapper().unwrap();
    assert_eq!((module.release(), translation.warning), (release("3.2"), None));
    assert_eq!((header.target_api(), header.compiler_version(), header.optimization_level()), (Some(16), 1700, 1));

    for api in [16, 24, 10_000, u32::MAX] {
        let passed = android::translate(&early, api).unwrap();
        assert!(*passed.bitcode == early && passed.warning.unwrap().contains("11"));
    }
    for api in [0, 10, 25] {
        assert_eq!(android::translate(&early, api).unwrap_err().kind(), ErrorKind::Usage);
    }
}

const LISTING: &str = "\
Found bitcodeWrapper
targetAPI: 14
compilerVersion: 0
optimizationLevel: 3

RSFloatPrecision: Relaxed

exportVarCount: 2
var[0]: gain
var[1]: source

exportFuncCount: 1
func[0]: reset

exportForEachSignatureCount: 2
exportForEachSignatureList[0]: root - 0x00000000 - 0
exportForEachSignatureList[1]: blend - 0x0000002b - 2

exportReduceCount: 1
exportReduceList[0]: total - 0x00000001 - 1 - 4
  accumulator(add)
  combiner(add)

pragmaCount: 2
pragma[0]: version - 1
pragma[1]: rs_fp_relaxed - \n
objectSlotCount: 1
objectSlotList[0]: 1

";

#[test]
fn bcinfo_prints_and_writes_as_androids_does() {
    let scratch = Scratch::new();
    scratch.write("script.bc", for_api(source().as_bytes(), 14));
    assert_eq!(scratch.expect(0, "bcinfo -i script.bc").stdout, "");
    assert!(scratch.read("script.bcinfo").starts_with(b"exportVarCount: 2\ngain\nsource\nexportFuncCount: 1\nreset\n"));
    assert!(!scratch.path("script.ll").exists());
    assert_eq!(scratch.expect(0, "bcinfo script.bc").stdout, LISTING);
    assert!(String::from_utf8(scratch.read("script.ll")).unwrap().contains("load i32, i32* %sum"));
    assert_eq!(
        scratch.json("llconv info script.bc --json")["modules"][0]["renderscript"]["for_each"][1]["name"],
        "blend"
    );
}

#[test]
fn bcinfo_has_androids_exit_statuses() {
    let scratch = Scratch::new();
    let raw = Wrapper::split(&for_api(source().as_bytes(), 11)).unwrap().1.to_vec();
    scratch.write("raw.bc", &raw);
    scratch.write("future.bc", Wrapper::android(99).wrap(&raw).unwrap());
    scratch.write("odd.bc", for_api(source().replace(r#"!"43""#, r#"!"many""#).as_bytes(), 19));
    assert!(scratch.expect(0, "bcinfo raw.bc -t").stdout.starts_with("targetAPI: 12\n"));
    assert!(scratch.expect(0, "bcinfo raw.bc").stdout.starts_with("targetAPI: 0\n"));
    for (status, line) in [(1, "bcinfo"), (3, "bcinfo missing.bc"), (3, "bcinfo future.bc"), (4, "bcinfo odd.bc")] {
        scratch.expect(status, line);
    }
    fs::create_dir(scratch.path("raw.bcinfo")).unwrap();
    scratch.expect(6, "bcinfo -i raw.bc");
}
