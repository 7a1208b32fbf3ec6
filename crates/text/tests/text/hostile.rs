//! Damaged and oversized input gets an error, never a panic.

use std::io;

use llconv_ir::Release::*;
use llconv_ir::{BinaryOp, Flags, Op, TypeId, limits};

use crate::frozen::{NEWEST, SAMPLER};

#[test]
fn text_without_any_one_word_is_read_or_refused_in_place() {
    let mut refused = 0;
    for text in [SAMPLER, NEWEST] {
        let words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
        for missing in 0..words.len() {
            let damaged = [words[..missing].concat(), words[missing + 1..].concat()].concat();
            match llconv_text::parse(damaged.as_bytes(), None) {
                Ok(parsed) => llconv_text::print(&parsed.module, b"", &mut io::sink()).unwrap(),
                Err(error) => {
                    assert!(error.offset <= damaged.len());
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 400, "{refused}");
}

#[test]
fn nesting_is_limited() {
    let deep = limits::NESTING as usize + 1;
    let texts = [
        format!("@g = external global {}", "{".repeat(deep)),
        format!("@g = external global i8{}", "*".repeat(deep)),
        format!("@g = global i8 {}", "add (i8 ".repeat(deep)),
        format!("!0 = {}", "!{".repeat(deep + 1)),
    ];
    let check = move || {
        for text in texts {
            assert!(llconv_text::parse(text.as_bytes(), Some(V14)).unwrap_err().message.contains("deep"));
        }
    };
    std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_long_chain_of_metadata_needs_no_recursion() {
    let count = 100_000;
    let chain: String = (0..count).map(|n| format!("!{n} = !{{!{}}}\n", (n + 1) % count)).collect();
    assert!(crate::reprinted(format!("!n = !{{!0}}\n{chain}"), Some(V14)).ends_with(&chain));
}

#[test]
fn a_constant_that_unfolds_exponentially_is_refused() {
    let mut module = llconv_text::parse(b"@g = global i32 1", Some(V14)).unwrap().module;
    let mut value = module.int(TypeId::I32, 1);
    for _ in 0..60 {
        value = module.constants.expr(Op::Binary(BinaryOp::Add), Flags::NONE, TypeId::I32, &[value, value]);
    }
    module.globals.all_mut()[0].variable_mut().unwrap().initializer = Some(value);
    assert_eq!(llconv_text::print(&module, b"", &mut io::sink()).unwrap_err().kind(), io::ErrorKind::InvalidData);
}
