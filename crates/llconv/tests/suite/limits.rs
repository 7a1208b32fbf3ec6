//! Each limit on a module, from both of its sides. Those on containers are tested in their own crate.

use std::fmt::Display;
use std::{fs, io};

use llconv::{Container, Module, Options, Wrapper};
use llconv_bitstream::{Abbreviation, Encoding, Writer};
use llconv_ir::limits::*;
use llconv_ir::{Id, InstId, Value, ValueKind};

use crate::common::{release, text_of};
use crate::records::{self, Bitcode, MAGIC, function, variable};
use crate::scratch::Scratch;

/// `attempt` succeeds with `most`, and with one more fails with these words.
#[track_caller]
fn assert_edge<T, E: Display>(most: impl TryInto<u64>, words: &str, attempt: impl Fn(u64) -> Result<T, E>) {
    let most = most.try_into().ok().unwrap();
    attempt(most).unwrap_or_else(|error| panic!("{most}: {error}"));
    let error = attempt(most + 1).err().expect("one more should fail").to_string();
    assert!(error.contains(words), "{error}");
}

fn parse(text: String) -> Result<Module, llconv::Error> {
    Module::read_as(text.as_bytes(), Some(release("22")))
}

fn read(bitcode: Bitcode) -> Result<Module, llconv::Error> {
    Module::read(&bitcode.finish())
}

fn with_types(types: Vec<records::Record>) -> Bitcode {
    Bitcode { types, ..Bitcode::default() }
}

fn translated(text: String, target: &str) -> Result<Module, llconv::Error> {
    let triple = "target triple = \"x86_64-unknown-linux-gnu\"\n";
    Ok(parse(text + "\n" + triple)?.translate(&Options::new(release(target).into()))?.0)
}

/// A function that takes `%a` of the type, and does one thing.
fn one_instruction(ty: &str, instruction: &str) -> String {
    format!("define void @f({ty} %a, ptr %p) {{\n{}\nret void\n}}", instruction.replace('T', ty))
}

/// The memory is only reserved, since nothing but the signature is touched.
#[test]
#[cfg(target_pointer_width = "64")]
fn input_bytes() {
    let mut bytes = vec![0; INPUT_BYTES as usize + 1];
    assert!(Module::read(&bytes).unwrap_err().message().contains("4 GiB"));
    bytes[..4].copy_from_slice(&MAGIC);
    assert_edge(INPUT_BYTES, "4 GiB", |len| Wrapper::split(&bytes[..len as usize]).map(drop));
    assert!(Module::read(&bytes).unwrap_err().message().contains("4 GiB"));
    assert!(Container::open(&bytes, "").is_err_and(|error| error.message().contains("4 GiB")));

    let scratch = Scratch::new();
    fs::File::create(scratch.path("sparse.bc")).unwrap().set_len(INPUT_BYTES + 1).unwrap();
    assert!(scratch.expect(1, "llconv info sparse.bc").stderr.contains("4 GiB"));
    assert!(scratch.expect(3, "bcinfo sparse.bc").stderr.contains("4 GiB"));
}

#[test]
fn nesting() {
    let words = "deeper than the limit";
    assert_edge(NESTING, words, |depth| Module::read(&records::nested_constant(depth, false)));
    assert_edge(NESTING, words, |depth| {
        let arrays = depth as usize - 1;
        parse(format!("@g = external global {}i8{}", "[1 x ".repeat(arrays), "]".repeat(arrays)))
    });
    // A typed pointer to the variable is one level more.
    assert_edge(NESTING - 1, words, |depth| {
        let arrays = depth as usize - 1;
        translated(format!("@g = external global {}i8{}", "[1 x ".repeat(arrays), "]".repeat(arrays)), "7")
    });
}

#[test]
fn int_bits_and_address_space() {
    assert_edge(INT_BITS, "bits", |bits| parse(format!("@g = external global i{bits}")));
    assert_edge(INT_BITS, "width", |bits| read(with_types(vec![vec![7, bits]])));
    assert_edge(ADDRESS_SPACE, "address space", |space| parse(format!("declare void @f(ptr addrspace({space}))")));
    assert_edge(ADDRESS_SPACE, "address space", |space| read(with_types(vec![vec![7, 8], vec![8, 0, space]])));
}

#[test]
fn parameters() {
    assert_edge(PARAMETERS, "more parameters", |count| {
        parse(format!("declare void @f({}i8)", "i8,".repeat(count as usize - 1)))
    });
    assert_edge(PARAMETERS, "parameters", |last| {
        read(Bitcode { attribute_groups: vec![vec![3, 1, last, 0, 21]], ..with_types(vec![vec![7, 8]]) })
    });
}

/// A module with so many would take gigabytes, so this tests the reason for the limit: an operand's room for an id.
#[test]
fn entities() {
    let last = InstId::new(ENTITIES);
    assert!(matches!(Value::from(last).kind(), ValueKind::Inst(id) if id == last));
    assert_edge(ENTITIES, "no room", |index| Value::index(index).ok_or("no room"));
}

#[test]
fn attachments() {
    assert_edge(ATTACHMENTS, "attachments", |count| {
        parse(format!("define void @f() {{\nret void{}\n}}\n!0 = !{{}}", ", !a !0".repeat(count as usize)))
    });
    assert_edge(ATTACHMENTS, "attachments", |count| {
        let bodies = vec![(vec![vec![1, 1], vec![10]], vec![[vec![11, 0], [40, 0].repeat(count as usize)].concat()])];
        let (globals, metadata) = (vec![function(1)], vec![vec![3], vec![6, 40, b'a'.into()]]);
        read(Bitcode { globals, metadata, bodies, ..with_types(vec![vec![2], vec![21, 0, 0]]) })
    });
}

#[test]
fn sync_scopes() {
    assert_edge(SYNC_SCOPES, "scopes than the limit", |count| {
        let fences: String = (2..count).map(|scope| format!("fence syncscope(\"s{scope}\") acquire\n")).collect();
        parse(one_instruction("i8", &fences))
    });
}

#[test]
fn data_layout() {
    let layout = |len: u64| format!("e-S{:0>1$}", 64, len as usize - 3);
    assert_edge(DATA_LAYOUT, "data layout", |len| parse(format!("target datalayout = \"{}\"", layout(len))));
    assert_edge(DATA_LAYOUT, "data layout", |len| {
        read(Bitcode { globals: vec![records::string(3, &layout(len))], ..Bitcode::default() })
    });
}

fn dump(fill: impl FnOnce(&mut Writer)) -> io::Result<()> {
    let mut out = Writer::new(MAGIC);
    out.enter(8, 3, &[]);
    fill(&mut out);
    out.exit();
    llconv::dump(&out.finish(), &mut io::sink())
}

#[test]
fn abbreviation_operands() {
    assert_edge(ABBREVIATION_OPERANDS, "more operands than the limit", |count| {
        dump(|out| drop(out.define(Abbreviation::new(2, &vec![Encoding::Literal(1); count as usize - 1]))))
    });
    assert_edge(ABBREVIATION_OPERANDS, "zero-width", |count| {
        dump(|out| {
            let zeros = out.define(Abbreviation::new(2, &[]).with_array(Encoding::Fixed(0)));
            out.record_with(&[zeros], 2, &vec![0; count as usize]);
        })
    });
}

#[test]
fn block_nesting() {
    assert_edge(BLOCK_NESTING, "deeper than the limit", |depth| {
        dump(|out| {
            (0..depth).for_each(|_| out.enter(12, 3, &[]));
            (0..depth).for_each(|_| _ = out.exit());
        })
    });
}

#[test]
fn range_cases() {
    assert_edge(RANGE_CASES, "more cases than the limit", |count| {
        let switch = vec![12, 0x4b5 << 16, 0, 1, 1, 1, 1, 0, 0, (count - 1) << 1, 1];
        let (globals, bodies) = (vec![function(2)], vec![(vec![vec![1, 2], switch, vec![10]], Vec::new())]);
        read(Bitcode { globals, bodies, ..with_types(vec![vec![7, 32], vec![2], vec![21, 0, 1, 0]]) })
    });
}

#[test]
fn digits_and_splat_lanes() {
    assert_edge(DIGITS, "digits", |count| parse(format!("@g = global i300000 {}", "9".repeat(count as usize))));
    assert_edge(SPLAT_LANES, "splat", |count| parse(format!("@g = global <{count} x i8> splat (i8 1)")));
}

/// A string counts as a part for each 64 of its bytes. Below the limit, the text is only too long.
#[test]
fn unfolded() {
    assert_edge(UNFOLDED, "more parts than the limit", |parts| {
        let (copies, bytes) = (parts / 4096 - 1, 4095 * 64);
        let rest = parts - 2 - copies * 4096;
        let types =
            vec![vec![7, 8], vec![11, bytes, 0], vec![11, copies, 1], vec![11, (rest - 1) * 64, 0], vec![18, 0, 2, 3]];
        let mut constants = Vec::new();
        let members =
            [vec![1; bytes as usize], vec![1; copies as usize], vec![1; (rest as usize - 1) * 64], vec![2, 3]];
        for ((ty, code), operands) in (1..).zip([8, 7, 8, 7]).zip(members) {
            constants.extend([vec![1, ty], [vec![code], operands].concat()]);
        }
        let mut module = inner_module(Bitcode { globals: vec![variable(4, Some(4))], constants, ..with_types(types) });
        module.allowance = Allowance::of(1000);
        let error = llconv_text::print(&module, b"", &mut io::sink()).unwrap_err();
        if error.to_string().contains(Allowance::EXCEEDED) { Ok(()) } else { Err(error) }
    });
}

/// The module as the inner crates have it, whose allowance a test can lower.
fn inner_module(bitcode: Bitcode) -> llconv_ir::Module {
    let bytes = bitcode.finish();
    llconv_bitcode::Reader::new(&llconv_bitcode::split(&bytes).unwrap()[0], None).unwrap().finish().unwrap()
}

#[test]
fn growth_while_reading() {
    assert!(Allowance::EXCEEDED.contains(&format!("{} MiB plus {GROWTH_FACTOR} times", GROWTH_BYTES >> 20)));
    let (bits, bytes) = (1 << 23, 1 << 20);
    assert_edge(GROWTH_BYTES / bytes, Allowance::EXCEEDED, |count| {
        let constants = [vec![vec![1, 0]], vec![vec![2]; count as usize]].concat();
        read(Bitcode { constants, ..with_types(vec![vec![7, bits]]) })
    });
}

#[test]
fn growth_while_printing() {
    let module = llconv_text::parse(b"@g = global [2 x i32] [i32 1, i32 2]", None).unwrap().module;
    let mut text = Vec::new();
    llconv_text::print(&module, b"", &mut text).unwrap();
    assert_edge(0, Allowance::EXCEEDED, |lacking| {
        let module = llconv_ir::Module { allowance: Allowance::of(text.len() as u64 - lacking), ..module.clone() };
        llconv_text::print(&module, b"", &mut io::sink())
    });
}

#[test]
fn growth_while_writing_bitcode() {
    let (types, constants) =
        (vec![vec![7, 8], vec![11, 1000, 0], vec![21, 0, 1]], vec![vec![1, 1], [vec![8], vec![200; 1000]].concat()]);
    let bodies = vec![(vec![vec![1, 1], vec![10, 1]], Vec::new()); 100];
    let module = inner_module(Bitcode { globals: vec![function(2); 100], constants, bodies, ..with_types(types) });
    let write =
        |allowed| llconv_bitcode::write(&llconv_ir::Module { allowance: Allowance::of(allowed), ..module.clone() });
    assert!(write(110_000).is_ok());
    assert!(write(100_000).unwrap_err().message().contains(Allowance::EXCEEDED));
}

#[test]
fn growth_while_translating() {
    let addresses = one_instruction("<1000 x i32>", "%v = getelementptr i8, ptr %p, T %a");
    let quotients =
        one_instruction("i8", &"store i64 udiv (i64 ptrtoint (ptr @f to i64), i64 3), ptr %p\n".repeat(2000));
    for (text, target) in [(addresses, llconv_ir::Release::V3_2), (quotients, llconv_ir::Release::V22)] {
        let translate = |allowed: u64| {
            let mut module = llconv_text::parse(text.as_bytes(), None).unwrap().module;
            module.allowance = Allowance::of(allowed);
            llconv_translate::translate(&mut module, &llconv_translate::Options::new(target))
        };
        assert!(translate(1_000_000).is_ok());
        assert!(translate(100_000).unwrap_err().to_string().contains(Allowance::EXCEEDED));
    }
}

#[test]
fn expanded_members() {
    assert_edge(EXPANDED_MEMBERS, "cannot express", |lanes| {
        let (types, constants) = (vec![vec![7, 8], vec![12, lanes, 0]], vec![vec![1, 1], vec![4, 2]]);
        let splat = read(Bitcode { globals: vec![variable(1, Some(1))], constants, ..with_types(types) })?;
        splat.translate(&Options::new(release("7").into()))
    });
}

#[test]
fn expanded_width() {
    assert_edge(EXPANDED_WIDTH, "cannot express", |bits| {
        translated(one_instruction(&format!("i{bits}"), "%v = call T @llvm.smax(T %a, T %a)"), "7")
    });
    assert_edge(EXPANDED_WIDTH, "cannot express", |lanes| {
        translated(one_instruction(&format!("<{lanes} x i8>"), "%v = call i8 @llvm.vector.reduce.add(T %a)"), "3.8")
    });
}

#[test]
fn product_bits() {
    assert_edge(PRODUCT_BITS, "wide multiplication", |bits| {
        let module = translated(one_instruction(&format!("i{bits}"), "%v = mul T %a, %a"), "3.2").unwrap();
        if text_of(&module).contains(&format!("mul i{bits}")) { Err("a wide multiplication is left") } else { Ok(()) }
    });
}

#[test]
fn packed_lanes() {
    assert_edge(PACKED_LANES, "left", |lanes| {
        let module = translated(one_instruction(&format!("<{lanes} x i1>"), "store T %a, ptr %p"), "7").unwrap();
        if text_of(&module).contains("store <") { Err("the store is left") } else { Ok(()) }
    });
}

#[test]
fn searched_blocks() {
    assert_edge(SEARCHED_BLOCKS, "further away than the limit", |count| {
        let steps: String = (1..count).map(|next| format!("br label %b{next}\nb{next}:\n")).collect();
        let text = format!(
            "declare i32 @llvm.eh.selector(i8*, i8*, ...)
            define void @f() {{
              invoke void @f() to label %done unwind label %landing
            landing:
              {steps}
              call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* null, i8* bitcast (void ()* @f to i8*), i8* null)
              br label %done
            done:
              ret void
            }}"
        );
        let (module, _) =
            Module::read_as(text.as_bytes(), Some(release("2.9")))?.translate(&Options::new(release("7").into()))?;
        assert!(text_of(&module).contains("catch i8* null"));
        Ok::<_, llconv::Error>(())
    });
}

/// The length is looked at before each type, and here the last follows a long name.
#[test]
fn mangled_name() {
    assert_edge(MANGLED_NAME, "no name", |len| {
        let mut types = llconv_ir::Types::default();
        let name = vec![b'a'; len as usize - "llvm.ssa.copy.sl_s_s".len()].into();
        let named = types.reserve();
        types.define(named, llconv_ir::Type::Named { name, body: None });
        let pair = types.intern(llconv_ir::Type::Struct(llconv_ir::StructBody {
            fields: [named, llconv_ir::TypeId::I8].into(),
            packed: false,
        }));
        let copy = llconv_ir::intrinsics::lookup(b"llvm.ssa.copy", llconv_ir::Release::V14).unwrap();
        copy.mangled_name(&types, &[pair]).ok_or("no name")
    });
}
