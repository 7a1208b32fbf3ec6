//! Input that is made to exhaust the stack, memory or time gets a result or a message from every command.

use std::{io, thread};

use llconv::{Module, Options};
use llconv_bitstream::{Abbreviation, Encoding, Writer};
use llconv_ir::limits::NESTING;

use crate::command_line::archive;
use crate::common::release;
use crate::records::{self, Bitcode, MAGIC, function, variable};
use crate::scratch::Scratch;

const SMALL_STACK: usize = 256 << 10;

const GROWS: &str = "grows past the limit";
const TOO_DEEP: &str = "deeper than the limit";

const COMMANDS: [&str; 6] = [
    "check in",
    "info in",
    "dis in -o out.ll",
    "convert in --to 3.2 -o out.bc",
    "convert in --to 7 -o out.ll",
    "convert in -o out.bc",
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn nested(depth: usize, open: &str, innermost: &str, close: &str) -> String {
    [&open.repeat(depth), innermost, &close.repeat(depth)].concat()
}

/// Text with each kind of nesting, `depth` deep.
fn nested_texts(depth: usize) -> Vec<String> {
    let structs = nested(depth, "{", "i8, i128, ptr", "}");
    let named = lines(depth, |n| format!("%t{} = type {{ %t{n} }}", n + 1));
    let members: String = (0..depth).rev().map(|n| format!("{{ %t{n} ")).collect();
    let sum = nested(depth, "add (i64 ", "ptrtoint (i8* @g to i64)", ", i64 1)");
    vec![
        format!("define void @f(ptr %p) {{\n%v = load {structs}, ptr %p\nstore {structs} %v, ptr %p\nret void\n}}"),
        format!("%t0 = type {{ ptr }}\n{named}@g = global %t{depth} {members}{{ ptr @g }}{}", "}".repeat(depth)),
        format!("@g = global i8{} null", "*".repeat(depth)),
        format!("@g = global {} null", nested(depth / 2, "void (", "", ")*")),
        format!("@g = global i8 0\ndefine i64 @f() {{\nret i64 {sum}\n}}"),
        format!("@g = global ptr {}", nested(depth, "getelementptr (i16, ptr ", "@g", ", i64 1)")),
        format!("!n = !{{!0}}\n!0 = {}", nested(depth, "!{", "", "}")),
        format!("!n = !{{!0}}\n!0 = {}", nested(depth, "!DIDerivedType(tag: 15, baseType: ", "null", ")")),
    ]
}

#[track_caller]
fn assert_accepted(input: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in", input);
    COMMANDS.iter().for_each(|command| drop(scratch.expect(0, &format!("llconv {command}"))));
    scratch
}

#[track_caller]
fn assert_rejected(input: impl AsRef<[u8]>, words: &str) {
    let scratch = Scratch::new();
    scratch.write("in", input);
    for command in COMMANDS {
        let message = scratch.expect(1, &format!("llconv {command}")).stderr;
        assert!(message.contains(words), "{command}: {message}");
    }
}

fn on_a_thread<T: Send + 'static>(work: fn() -> T) -> T {
    thread::Builder::new().stack_size(SMALL_STACK).spawn(work).unwrap().join().unwrap()
}

fn reading_error(input: impl AsRef<[u8]>) -> String {
    Module::read(input.as_ref()).unwrap_err().to_string()
}

#[test]
fn nesting_of_100_000_is_rejected() {
    on_a_thread(|| nested_texts(100_000).iter().for_each(|text| assert!(reading_error(text).contains(TOO_DEEP))));
    assert_rejected(&nested_texts(100_000)[0], TOO_DEEP);
    assert_rejected(records::nested_type(100_000), TOO_DEEP);
    assert_rejected(records::nested_constant(100_000, false), TOO_DEEP);
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let work = || {
        let mut bitcode = Vec::new();
        for text in nested_texts(NESTING as usize - 10) {
            let module = Module::read(text.as_bytes()).unwrap();
            module.write_text("deep", &mut io::sink()).unwrap();
            crate::view::visit_all(&module);
            for target in ["2.7", "3.2", "7", "23"] {
                let (module, _) = match module.clone().translate(&Options::new(release(target).into())) {
                    Err(refusal) if target == "2.7" && refusal.message().contains("chain of structs") => continue,
                    translated => translated.unwrap(),
                };
                module.write_text("deep", &mut io::sink()).unwrap();
                bitcode.push(("deep.bc", module.to_bitcode().unwrap()));
            }
        }
        bitcode
    };
    let members = on_a_thread(work);

    // The members of an archive are the work of other threads.
    let scratch = Scratch::new();
    scratch.write("in.a", archive(&members));
    for command in ["check in.a", "info in.a", "convert in.a --to 7 -o out.a", "convert in.a -o out.a"] {
        scratch.expect(0, &format!("llconv {command}"));
    }
}

#[test]
fn a_chain_of_a_million_metadata_nodes_works() {
    const LENGTH: usize = 1_000_000;
    let chain = lines(LENGTH, |n| format!("!{n} = !{{!{}}}", (n + 1) % LENGTH));
    let module = Module::read_as(format!("!n = !{{!0}}\n{chain}").as_bytes(), Some(release("22"))).unwrap();
    let (module, _) = module.translate(&Options::new(release("7").into())).unwrap();
    let mut text = Vec::new();
    Module::read(&module.to_bitcode().unwrap()).unwrap().write_text("chain", &mut text).unwrap();
    assert!(text.ends_with(chain.as_bytes()));
}

#[test]
fn an_array_of_zero_width_fields_cannot_claim_a_huge_count() {
    let mut out = Writer::new(MAGIC);
    out.enter(8, 3, &[]);
    out.define(Abbreviation::new(2, &[]).with_array(Encoding::Fixed(0)));
    out.fixed(4, 3);
    out.vbr(1 << 40, 6);
    out.exit();
    assert_rejected(out.finish(), "zero-width");
}

#[test]
fn a_huge_zero_initializer_stays_small() {
    let scratch = assert_accepted("@g = global [4000000000 x i8] zeroinitializer");
    assert!(scratch.read("out.bc").len() < 4000 && scratch.read("out.ll").len() < 1000);
    assert_accepted(scratch.read("out.bc"));
}

#[test]
fn a_constant_that_prints_exponentially_is_translated_but_not_printed() {
    let scratch = Scratch::new();
    scratch.write("in", records::nested_constant(60, true));
    for command in COMMANDS {
        let prints = command.ends_with(".ll");
        let message = scratch.expect(i32::from(prints), &format!("llconv {command}")).stderr;
        assert_eq!(message.contains("more parts than the limit"), prints, "{message}");
    }
    assert!(scratch.read("out.bc").len() < 2000 && !scratch.path("out.ll").exists());
}

#[test]
fn cycles_end() {
    let scratch = assert_accepted("%a = type { %b }\n%b = type { [1 x %a] }\n@g = external global %a");
    assert_accepted(scratch.read("out.bc"));
    assert_accepted("%list = type { i8, \\2* }\n@g = external global %list");
    for circle in ["[1 x \\1]", "[1 x [2 x \\2]]", "{ \\1 }", "[1 x { i8*, \\2 }]"] {
        let scratch = Scratch::new();
        scratch.write("in", format!("%t = type {{ {circle} }}\n@g = external global %t"));
        for target in ["2.7", "3.2", "14", "23"] {
            let finished = scratch.run(&format!("llconv convert in --to {target} --expand llvm.* -o out.ll"));
            assert!([0, 3].contains(&finished.status), "{circle}: {finished:?}");
        }
    }
    assert_rejected(Bitcode { types: vec![vec![11, 1, 1], vec![11, 1, 0]], ..Bitcode::default() }.finish(), "itself");
    assert_rejected("@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "cycle");
    let aliases = [1, 0].map(|target| vec![14, 0, 0, 0, 0, target, 0]).to_vec();
    let module = Module::read(&Bitcode { types: vec![vec![7, 8]], globals: aliases, ..Bitcode::default() }.finish());
    assert!(module.unwrap().verify().unwrap_err().message().contains("cycle"));
}

#[test]
fn a_zip_bomb_is_not_unpacked() {
    let (contents, stated) = ([records::nested_type(1), vec![0; 2000]].concat(), 1_000_000_000u32.to_le_bytes());
    let sizes = [&[0; 4][..], &(contents.len() as u32).to_le_bytes(), &stated, &[1, 0, 0, 0]].concat();
    let member = [&b"PK\x03\x04"[..], &[0; 10], &sizes, b"a", &contents].concat();
    let entry = [&b"PK\x01\x02"[..], &[0; 12], &sizes, &[0; 14], b"a"].concat();
    let places = [entry.len(), member.len()].map(|number| (number as u32).to_le_bytes()).concat();
    assert_rejected([&member[..], &entry, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &places, &[0; 2]].concat(), GROWS);
}

#[test]
fn bitcode_cannot_have_one_thing_copied_without_end() {
    let plain = Bitcode { types: vec![vec![7, 8]], ..Bitcode::default() };
    let (long, many) = (100_000, 4000);
    let strings = vec![b'a'; long];
    let comdats = (0..many).map(|index| vec![12, 0, (long - index) as u64, 1]).collect();
    let in_section = [&variable(0, None)[..8], &[1]].concat();
    let sections = [vec![records::string(5, &"a".repeat(long))], vec![in_section; many]].concat();
    let wide_function = vec![vec![7, 8], [vec![21, 0], vec![0; long]].concat()];
    let last_parameter = vec![vec![3, 1, 1_000_000, 0, 21]];
    let wide_zeros = [vec![vec![1, 0]], vec![vec![2]; many]].concat();
    for bitcode in [
        Bitcode { globals: comdats, strings, ..plain.clone() },
        Bitcode { globals: sections, ..plain.clone() },
        Bitcode { types: wide_function, globals: vec![function(1); many], ..plain.clone() },
        Bitcode { attribute_groups: last_parameter, attribute_lists: vec![vec![2, 1]; many], ..plain.clone() },
        Bitcode { types: vec![vec![7, (1 << 24) - 1]], constants: wide_zeros, ..plain.clone() },
    ] {
        assert!(reading_error(bitcode.finish()).contains(GROWS));
    }
}

#[test]
fn a_wide_number_counts_its_width_each_time_that_it_is_printed() {
    let print = |lanes: u32| {
        let text = format!("@g = global <{lanes} x i8388607> splat (i8388607 64)");
        Module::read_as(text.as_bytes(), Some(release("18"))).unwrap().write_text("wide", &mut Vec::new())
    };
    assert!(print(2).is_ok());
    assert!(print(200).unwrap_err().to_string().contains(GROWS));
}

#[test]
fn text_cannot_have_one_thing_copied_without_end() {
    let group = format!("attributes #0 = {{ \"{}\" }}\n", "a".repeat(100_000));
    let users = lines(4000, |n| format!("declare void @f{n}() #0 \"{n}\""));
    assert!(reading_error(group + &users).contains(GROWS));

    let name = format!("!0 = !{{!\"{}\"}}", "a".repeat(100_000));
    let script = format!("!\\23rs_export_var = !{{{}!0}}\n{name}", "!0, ".repeat(4000));
    let error = Module::read(script.as_bytes()).unwrap().contents().render_script().unwrap_err();
    assert!(error.message().contains(GROWS), "{error}");
}

#[test]
fn a_long_group_of_attributes_may_be_shared_by_many_lists() {
    let functions = lines(3000, |n| format!("declare void @f{n}(ptr dereferenceable({})) #0", n + 1));
    assert_accepted(format!("{functions}\nattributes #0 = {{ \"key\"=\"{}\" }}", "x".repeat(100_000)));
}
