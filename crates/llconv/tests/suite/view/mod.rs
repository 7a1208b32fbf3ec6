//! The read-only view.

mod spelling;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;

use llconv::view::{ConstantKind, Field, GlobalKind, Instruction, Location, Metadata, MetadataKind, Value, ValueKind};
use llconv::{LazyModule, Module, Release};

use crate::common::{fixture, frozen, release, text_of, translate};
use spelling::Speller;

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each instruction of a module's text, without comments and with attributes in place of their group.
fn instructions_in(text: &str) -> Vec<String> {
    let groups: HashMap<&str, &str> = text
        .lines()
        .filter_map(|line| line.strip_prefix("attributes ")?.strip_suffix(" }")?.split_once(" = { "))
        .collect();
    let mut instructions: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| line.starts_with("  ") && !line.trim().starts_with(['#', ';', '"'])) {
        let mut line = line.split(" ; ").next().unwrap().to_owned();
        if let Some((start, end)) = line.find("/*").zip(line.find("*/")) {
            line.replace_range(start..end + 2, "");
        }
        for (number, attributes) in &groups {
            line = (line + " ").replace(&format!(" {number} "), &format!(" {attributes} "));
            line = line.replace(&format!(" {number},"), &format!(" {attributes},"));
        }
        match instructions.last_mut() {
            Some(last) if line.starts_with("   ") || line.starts_with("  ]") => *last += &line,
            _ => instructions.push(line),
        }
    }
    instructions.iter().map(|text| one_line(text)).collect()
}

/// Gives the opcodes that it met.
fn assert_spelled_as_printed(module: &Module, text: &str, name: &str) -> Vec<&'static str> {
    let instructions: Vec<_> = module.contents().functions().flat_map(|function| function.instructions()).collect();
    let printed = instructions_in(text);
    assert_eq!(instructions.len(), printed.len(), "{name}");
    for (&instruction, printed) in instructions.iter().zip(printed) {
        assert_eq!(one_line(&Speller(module.release()).instruction(instruction)), printed, "{name}");
    }
    instructions.into_iter().map(Instruction::opcode).collect()
}

fn frozen_modules() -> impl Iterator<Item = (String, Module)> {
    let paths = ["printed", "programs", "pointees"].into_iter().flat_map(frozen).map(|(path, _)| path);
    paths.map(|path| (path.display().to_string(), Module::read(&fs::read(&path).unwrap()).unwrap()))
}

#[test]
fn the_parts_of_each_instruction_spell_what_dis_prints() {
    let mut opcodes = BTreeSet::new();
    for (name, module) in frozen_modules().chain([("the sample".to_owned(), sample())]) {
        opcodes.extend(assert_spelled_as_printed(&module, &text_of(&module), &name));
    }
    let rare = ["invoke", "catchswitch", "cleanupret", "callbr", "cmpxchg", "fence", "switch", "insertvalue"];
    assert!(opcodes.len() >= 50 && rare.iter().all(|opcode| opcodes.contains(opcode)), "{opcodes:?}");
}

#[test]
fn each_handle_displays_as_the_text_has_it() {
    for (name, module) in frozen_modules() {
        let text = text_of(&module);
        let lines: HashSet<&str> = text.lines().map(|line| line.split(" ; ").next().unwrap().trim()).collect();
        let assert_there = |shown: String| {
            let is_there = |line: &str| lines.contains(line.split(" ; ").next().unwrap().trim());
            assert!(!shown.is_empty() && shown.lines().all(is_there), "{name}: {shown}");
        };
        module.contents().globals().for_each(|global| assert_there(global.to_string()));
        for instruction in module.contents().functions().flat_map(|function| function.instructions()) {
            assert_there(instruction.to_string());
            instruction.debug_records().for_each(|record| assert_there(record.to_string()));
            instruction.attachments().for_each(|(_, node)| assert_there(format!("{node} = {}", node.definition())));
        }
    }
}

fn sample() -> Module {
    Module::read_as(&fs::read(fixture("view.ll")).unwrap(), Some(Release::LATEST)).unwrap()
}

fn shown(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn initializer<'m>(module: &'m Module, name: &str) -> Value<'m> {
    let GlobalKind::Variable { initializer, .. } = module.contents().global(name).unwrap().kind() else { panic!() };
    initializer.unwrap()
}

#[test]
fn globals_and_functions_have_their_properties() {
    let module = sample();
    let contents = module.contents();
    let global = contents.global(b"caf\xe9").unwrap();
    assert_eq!((&*global.name(), global.name_bytes()), ("caf\u{fffd}", &b"caf\xe9"[..]));
    assert_eq!((global.linkage(), global.visibility(), global.alignment()), ("linkonce_odr", "hidden", Some(16)));
    assert_eq!((global.section().unwrap(), global.comdat().unwrap()), ("own".into(), "group".into()));
    assert!(global.is_thread_local() && global.as_function().is_none() && global.as_value().ty().to_string() == "ptr");
    assert_eq!(
        contents.global("other").unwrap().kind(),
        GlobalKind::Alias(contents.global("text").unwrap().as_value())
    );
    assert_eq!(contents.module_asm(), b"nop\n");

    let function = contents.function("take").unwrap();
    let param = function.params().next().unwrap();
    assert_eq!((&*function.calling_convention(), function.is_vararg(), param.as_value()), ("ccc", true, None));
    assert_eq!(
        (shown([function.result_type()]), shown(function.result_attributes())),
        (shown(["i8"]), shown(["zeroext"]))
    );
    let [byval, align] = param.attributes()[..] else { panic!() };
    assert_eq!(
        (byval.ty().unwrap().name().unwrap(), align.name(), align.bytes()),
        ("pair".into(), "align".into(), Some(8))
    );
    let [memory, cpu] = function.as_global().attributes()[..] else { panic!() };
    assert_eq!((memory.to_string(), memory.string_value()), ("memory(argmem: read)".into(), None));
    assert_eq!((cpu.name(), cpu.string_value().unwrap()), ("target-cpu".into(), "k8".into()));
}

#[test]
fn types_have_the_sizes_of_the_data_layout() {
    let module = sample();
    let [pair] = module.contents().named_types().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((pair.size(), pair.alignment(), pair.field_offsets()), (Some(12), Some(4), Some(vec![0, 4])));
    let signature = module.contents().global("take").unwrap().value_type();
    assert_eq!((signature.size(), signature.field_offsets()), (None, None));
}

#[test]
fn constants_give_their_numbers_however_they_are_stored() {
    let module = sample();
    let members =
        |name| initializer(&module, name).as_constant().unwrap().operands().map(|member| member.as_constant().unwrap());
    assert_eq!(shown(members("shorts")), ["i16 1", "i16 -2"]);
    assert_eq!(members("shorts").map(|short| (short.as_i64(), short.as_u64())).last(), Some((Some(-2), Some(65534))));
    assert_eq!(
        members("halves").map(|half| half.as_f64().unwrap()).collect::<Vec<_>>(),
        [-1.5, 1.0 / 16777216.0, f64::INFINITY]
    );
    let [wide, negative, float, zero] = members("mixed").collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((wide.as_u64(), wide.as_i64(), &*wide.bits().unwrap()), (None, None, &[5, 1][..]));
    assert_eq!((negative.as_i64(), float.as_f64(), float.as_u64()), (Some(-7), Some(0.25), None));
    assert_eq!((zero.kind(), float.kind(), wide.kind()), (ConstantKind::Null, ConstantKind::Float, ConstantKind::Int));
    assert_eq!(members("lanes").next().unwrap().as_u64(), Some(9));
    assert_eq!(initializer(&module, "text").as_constant().unwrap().as_bytes(), Some(&b"hi\0"[..]));
    let ConstantKind::BlockAddress(block) = initializer(&module, "address").as_constant().unwrap().kind() else {
        panic!()
    };
    assert_eq!(block.unwrap().label(), "done");

    let call =
        module.contents().function("rare").unwrap().instructions().find(|inst| inst.opcode() == "callbr").unwrap();
    let ConstantKind::InlineAsm(asm) = call.as_call().unwrap().callee().as_constant().unwrap().kind() else { panic!() };
    assert_eq!((asm.text, asm.constraints, asm.has_side_effects), (&b"jmp $0"[..], &b"!i"[..], true));
}

#[test]
#[allow(clippy::mutable_key_type, reason = "a handle hashes none of its module's caches")]
fn edges_and_uses_lead_both_ways() {
    for (name, module) in frozen_modules() {
        let mut users: HashMap<Value<'_>, Vec<Instruction<'_>>> = HashMap::new();
        for block in module.contents().functions().flat_map(|function| function.blocks()) {
            let leading = block.function().blocks().filter(|other| other.successors().any(|target| target == block));
            assert!(block.predecessors().eq(leading), "{name}: {block:?}");
            for instruction in block.instructions() {
                assert_eq!(instruction.block(), block);
                let bundled =
                    instruction.as_call().into_iter().flat_map(|call| call.bundles()).flat_map(|bundle| bundle.1);
                instruction
                    .operands()
                    .chain(bundled)
                    .for_each(|operand| users.entry(operand).or_default().push(instruction));
            }
        }
        for (value, mut expected) in users {
            expected.dedup();
            assert!(matches!(value.kind(), ValueKind::Metadata(_)) || value.users().eq(expected), "{name}: {value}");
        }
    }
}

fn node<'m>(field: Option<Field<'m>>) -> Metadata<'m> {
    let Some(Field::Metadata(node)) = field else { panic!("{field:?}") };
    node
}

#[test]
fn debug_nodes_have_fields_and_records_have_operands() {
    let module = sample();
    let function = module.contents().function("traced").unwrap();
    let [record] = function.instructions().next().unwrap().debug_records().collect::<Vec<_>>()[..] else { panic!() };
    let [value, variable, expression] = record.operands().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(
        (record.kind(), value.kind()),
        ("dbg_value", MetadataKind::Value(function.params().next().unwrap().as_value().unwrap()))
    );
    assert_eq!(
        (variable.kind(), expression.kind()),
        (MetadataKind::Node("DILocalVariable"), MetadataKind::Expression(&[6]))
    );
    assert_eq!(
        (variable.field("name"), variable.field("arg")),
        (Some(Field::Text("x".into())), Some(Field::Unsigned(1)))
    );
    let (ty, scope) = (node(variable.field("type")), node(variable.field("scope")));
    assert_eq!(
        (ty.field("size"), ty.field("encoding")),
        (Some(Field::Unsigned(32)), Some(Field::Word("DW_ATE_signed".into())))
    );
    assert!(scope.is_distinct() && !ty.is_distinct() && scope == record.location().unwrap().scope());
    let (_, notes) = module.contents().named_metadata().find(|(name, _)| name == "notes").unwrap();
    let MetadataKind::Tuple(elements) = notes[0].kind() else { panic!() };
    assert_eq!((elements[0].unwrap().kind(), elements[1]), (MetadataKind::String(b"note"), None));
    assert_eq!(elements[2].unwrap().to_string(), "i32 7");
}

#[test]
fn locations_are_the_same_in_every_release() {
    let describe = |location: Option<Location<'_>>| {
        let places = std::iter::successors(location, |location| location.inlined_at());
        shown(places.map(|at| format!("{}/{at} in {}", at.directory(), at.function_name().unwrap_or_default())))
    };
    let text = fs::read_to_string(fixture("view.ll")).unwrap();
    let traced =
        Module::read_as(text.split_once("; With debug info").unwrap().1.as_bytes(), Some(release("23"))).unwrap();
    for target in Release::all() {
        let module = Module::read(&translate(traced.clone(), target).to_bitcode().unwrap()).unwrap();
        let (contents, function) = (module.contents(), module.contents().function("traced").unwrap());
        let add = function.instructions().find(|instruction| instruction.opcode() == "add").unwrap();
        assert_eq!(describe(add.location()), ["/src/inner.h:21:5 in inner", "/src/outer.c:11:3 in outer"], "{target}");
        assert_eq!(describe(function.as_global().location()), ["/src/outer.c:10 in outer"], "{target}");
        assert_eq!(describe(contents.global("count").unwrap().location()), ["/src/outer.c:2 in "], "{target}");
    }
}

#[test]
fn a_lazy_module_shows_each_function_as_it_is_decoded() {
    let bitcode = fs::read(fixture("programs/c_features.O2g@14.bc")).unwrap();
    let (whole, mut lazy) = (Module::read(&bitcode).unwrap(), LazyModule::open(&bitcode).unwrap());
    // Metadata and groups are numbered among what is decoded.
    let code = |instruction: Instruction<'_>| instruction.to_string().split(['!', '#']).next().unwrap().to_owned();
    for (index, expected) in whole.contents().functions().enumerate() {
        assert!(lazy.decode_function(index).unwrap().instructions().map(code).eq(expected.instructions().map(code)));
        lazy.release_function(index);
    }
    assert!(shown(lazy.finish().unwrap().contents().globals()) == shown(whole.contents().globals()));
}

/// Asks each handle of the module what it can tell, for the tests of damaged and hostile input.
pub fn visit_all(module: &Module) {
    fn visit(value: Value<'_>) {
        _ = (value.to_string(), value.name(), value.ty().kind(), value.ty().size(), value.users().next());
        if let Some(constant) = value.as_constant() {
            _ = (constant.kind(), constant.as_i64(), constant.as_f64(), shown(constant.operands().take(4)));
        } else if let ValueKind::Metadata(node) = value.kind() {
            _ = (node.kind(), node.fields().count(), node.definition());
        }
    }
    for global in module.contents().globals() {
        _ = (
            global.to_string(),
            shown(global.location()),
            shown(global.attributes()),
            global.value_type().field_offsets(),
        );
        if let GlobalKind::Variable { initializer: Some(value), .. } = global.kind() {
            visit(value);
        }
    }
    for function in module.contents().functions() {
        function.params().filter_map(|param| param.as_value()).for_each(visit);
        for instruction in function.instructions() {
            _ = (instruction.flags(), instruction.atomic(), instruction.block().predecessors().count());
            _ = (shown(instruction.location()), instruction.as_call().map(|call| call.bundles().count()));
            instruction.debug_records().flat_map(|record| record.operands()).for_each(|node| _ = node.kind());
            instruction.operands().for_each(visit);
        }
    }
}
