//! LLVM reads the sloppy inputs as the suite expects llconv to.

#[path = "../common/sloppy.rs"]
mod inputs;

use crate::common::release;
use crate::llvm::installed;

#[test]
fn llvm_reads_the_sloppy_inputs() {
    for llvm in installed() {
        let texts = inputs::TEXTS.iter().filter(|row| release(row.0) == llvm.release);
        let mut files: Vec<_> =
            texts.map(|row| (llvm.attempt("llvm-as", &[], row.1.as_bytes()).stdout, row.2)).collect();
        if llvm.release == release("14") {
            files.extend(inputs::bitcodes());
        }
        for (bitcode, expected) in files {
            let text = llvm.disassemble(&bitcode, expected);
            assert!(text.contains(expected), "{expected}: {text}");
        }
    }
}
