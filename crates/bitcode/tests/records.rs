//! Records that no release's own writer emits, put together by hand.

use llconv_bitcode::{Error, Reader, split};
use llconv_bitstream::Writer;
use llconv_ir::{AttributeKind, Module, Release, limits};

type Records<'a> = &'a [(u64, &'a [u64])];

const MODULE: u64 = 8;
const ATTRIBUTE_LISTS: u64 = 9;
const ATTRIBUTE_GROUPS: u64 = 10;
const TYPES_2X: u64 = 10;
const CONSTANTS: u64 = 11;
const FUNCTION: u64 = 12;
const TYPES: u64 = 17;

fn block(out: &mut Writer, id: u64, records: Records<'_>) {
    out.enter(id, 4, &[]);
    records.iter().for_each(|(code, operands)| out.record(*code, operands));
    out.exit();
}

fn read(fill: impl FnOnce(&mut Writer)) -> Result<Module, Error> {
    let mut out = Writer::new(*b"BC\xc0\xde");
    out.enter(MODULE, 3, &[]);
    fill(&mut out);
    out.exit();
    Reader::new(&split(&out.finish())?[0], None)?.finish()
}

fn opcodes(module: &Module) -> Vec<&'static str> {
    module.globals.bodies().flat_map(|(_, body)| body.instructions().map(|id| body[id].op.keyword())).collect()
}

/// 0 `i32*`, which refers ahead; 1 `i32`; 2 `{ i32, i32 }`; 3 `{ i32, i32 } (i32, { i32, i32 })`; 4 a pointer to that.
fn old_types(out: &mut Writer) {
    block(out, TYPES_2X, &[(1, &[5]), (8, &[1, 0]), (7, &[32]), (10, &[0, 1, 1]), (9, &[0, 0, 2, 1, 2]), (8, &[3, 0])]);
}

#[test]
fn instructions_from_before_2_7_are_read() {
    let module = read(|out| {
        old_types(out);
        out.record(8, &[4, 0, 0, 0, 0, 0, 0, 0, 0]);
        // Values: 0 the function, 1 and 2 its parameters, 3 the allocation, 4 the member.
        let (malloc, getresult, store, free, ret) = (17, 25, 21, 18, 10);
        let body: Records<'_> = &[
            (1, &[1]),
            (malloc, &[0, 1, 0]),
            (getresult, &[2, 1]),
            (store, &[4, 3, 3, 0]),
            (free, &[3]),
            (ret, &[4, 1]),
        ];
        block(out, FUNCTION, body);
    })
    .unwrap();
    assert_eq!((module.release, llconv_ir::verify(&module)), (Release::V2_7, Ok(())));
    assert_eq!(opcodes(&module), ["malloc", "extractvalue", "store", "free", "insertvalue", "insertvalue", "ret"]);
}

#[test]
fn purged_values_give_their_numbers_to_later_ones() {
    let module = read(|out| {
        old_types(out);
        out.record(7, &[0, 0, 2, 0, 0, 0]);
        block(out, CONSTANTS, &[(1, &[1]), (4, &[7 << 1])]);
        out.record(10, &[1]);
        out.record(7, &[0, 0, 3, 0, 0, 0]);
        block(out, CONSTANTS, &[(1, &[1]), (4, &[9 << 1])]);
    })
    .unwrap();
    let initializers =
        module.globals.iter().flat_map(|(_, global)| global.operands()).map(|value| module.as_u64(value));
    assert_eq!(initializers.collect::<Vec<_>>(), [Some(7), Some(9)]);
}

#[test]
fn a_range_of_cases_becomes_one_case_for_each_number() {
    let module = read(|out| {
        out.record(1, &[1]);
        block(out, TYPES, &[(7, &[32]), (2, &[]), (21, &[0, 1, 0]), (8, &[2, 0])]);
        out.record(8, &[3, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        let from_minus_1_to_1 = [0x4b5 << 16, 0, 1, 1, 1, 1, 0, 3, 2, 1];
        block(out, FUNCTION, &[(1, &[2]), (12, &from_minus_1_to_1), (10, &[])]);
    })
    .unwrap();
    let (_, body) = module.globals.bodies().next().unwrap();
    let operands = body.operands(body.instructions().next().unwrap());
    assert_eq!(operands.iter().filter_map(|&operand| module.as_i64(operand)).collect::<Vec<_>>(), [-1, 0, 1]);
}

#[test]
fn an_unknown_constant_is_an_error_and_never_undef() {
    let error = read(|out| {
        old_types(out);
        block(out, CONSTANTS, &[(99, &[])]);
    })
    .unwrap_err();
    assert!(error.message().starts_with("constant record 99") && error.bit().is_some(), "{error}");
}

#[test]
fn cycles_among_types_and_constants_are_errors() {
    let of_types = read(|out| block(out, TYPES, &[(11, &[1, 1]), (11, &[1, 0])]));
    assert!(of_types.unwrap_err().message().contains("made of itself"));
    let of_constants = read(|out| {
        old_types(out);
        block(out, CONSTANTS, &[(1, &[1]), (10, &[0, 1, 1]), (10, &[0, 0, 0])]);
    });
    assert!(of_constants.unwrap_err().message().contains("made of itself"));
}

#[test]
fn types_and_constants_nest_up_to_the_limit() {
    let nested_types = |depth: u64| {
        read(|out| {
            out.enter(TYPES, 4, &[]);
            out.record(7, &[8]);
            (1..depth).for_each(|outer| out.record(11, &[1, outer - 1]));
            out.exit();
        })
    };
    let nested_constants = |depth: u64| {
        read(|out| {
            old_types(out);
            out.enter(CONSTANTS, 4, &[]);
            out.record(1, &[1]);
            (1..depth).for_each(|inner| out.record(10, &[0, inner, inner]));
            out.record(4, &[2]);
            out.exit();
        })
    };
    let limit = u64::from(limits::NESTING);
    for nested in [&nested_types as &dyn Fn(u64) -> Result<Module, Error>, &nested_constants] {
        assert!(nested(limit).is_ok());
        for depth in [limit + 1, 100_000] {
            assert!(nested(depth).unwrap_err().message().contains("deeper than the limit"));
        }
    }
}

#[test]
fn an_attribute_group_that_is_nowhere_is_empty() {
    let module = read(|out| {
        out.record(1, &[1]);
        let (function, nounwind) = (u32::MAX.into(), 18);
        block(out, ATTRIBUTE_GROUPS, &[(3, &[2, function, 0, nounwind])]);
        block(out, ATTRIBUTE_LISTS, &[(2, &[1, 2, 3])]);
        block(out, TYPES, &[(2, &[]), (21, &[0, 0]), (8, &[1, 0])]);
        out.record(8, &[2, 0, 1, 0, 1, 0, 0, 0, 0, 0]);
    })
    .unwrap();
    let list = module.globals.iter().next().unwrap().1.function().unwrap().attributes;
    assert_eq!(module.attributes[module.attributes[list].function], [AttributeKind::NoUnwind.into()]);
}
