//! What LLVM reads, llconv reads. `real_llvm` shows that LLVM does.

#[path = "../common/sloppy.rs"]
mod inputs;

use llconv::Module;

use crate::common::release;

fn assert_prints(module: Module, expected: &str) {
    let (module, mut text) = (module.assemble().unwrap().0, Vec::new());
    module.write_text("", &mut text).unwrap();
    assert!(String::from_utf8_lossy(&text).contains(expected), "{expected}: {}", text.escape_ascii());
}

#[test]
fn sloppy_text_is_read() {
    for &(from, text, expected) in inputs::TEXTS {
        assert_prints(Module::read_as(text.as_bytes(), Some(release(from))).expect(text), expected);
    }
}

#[test]
fn sloppy_bitcode_is_read() {
    for (bitcode, expected) in inputs::bitcodes() {
        assert_prints(Module::read(&bitcode).expect(expected), expected);
    }
}
