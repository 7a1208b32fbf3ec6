//! What rewrites of inline assembly need to know of each architecture's, and of the back ends that print it.

use llconv_ir::{Architecture, Triple, features};

features! {
    pub(crate) enum Assembly {
        /// In Intel's dialect, `${:uid}` gives each copy of a statement a number of its own.
        IntelUniqueLabels [V4..],
        /// In Intel's dialect, a symbol as an operand gets `offset` before it.
        IntelOffsets [V10..],
        /// In Intel's dialect, an operand may have a modifier, as in `${0:q}`.
        IntelModifiers [V11..],
        /// Any argument of `callbr` may be a label. Before, labels followed all other inputs but the tied ones.
        LabelsAnywhere [V14..],
        /// A `callbr` may have one block among its targets twice.
        RepeatedTargets [V15..],
        /// The back end loses track of the values that are live at an indirect target of `callbr`.
        MiscompiledJumps [V11..=V11],
        MiscompiledJumpsWithOutputs [V11..=V12],
    }
}

/// Instructions that change nothing but what they name, and on Arm the flags.
#[derive(Clone, Copy)]
pub(crate) struct Jumps {
    /// Gives the operand `OPERAND`, a register for an `i32`, the small value `NUMBER`.
    pub(crate) set: &'static str,
    /// Jumps to `LABEL`.
    pub(crate) jump: &'static str,
    /// What stands before a label that is an operand without a modifier.
    pub(crate) immediate: &'static str,
}

pub(crate) fn jumps(triple: Triple, is_intel: bool) -> Option<Jumps> {
    let (set, jump, immediate) = match triple {
        _ if triple.is_x86() && is_intel => ("mov $OPERAND, NUMBER", "jmp LABEL", "offset "),
        _ if triple.is_x86() => ("movl $$NUMBER, $OPERAND", "jmp LABEL", "$$"),
        _ if triple.is_aarch64() => ("mov ${OPERAND:w}, #NUMBER", "b LABEL", ""),
        _ if triple.is_arm() => ("movs $OPERAND, #NUMBER", "b LABEL", ""),
        _ if triple.is_riscv() => ("li $OPERAND, NUMBER", "j LABEL", ""),
        _ if triple.is_powerpc() => ("li $OPERAND, NUMBER", "b LABEL", ""),
        _ if triple.is_mips() => ("li $OPERAND, NUMBER", "b LABEL\n\tnop", ""),
        _ if triple.architecture == Architecture::SystemZ => ("lhi $OPERAND, NUMBER", "j LABEL", ""),
        _ => return None,
    };
    Some(Jumps { set, jump, immediate })
}

/// x86's general registers: the names of the low byte and of 16, 32 and 64 bits. A frame may need the last.
pub(crate) const X86_REGISTERS: [[&str; 4]; 14] = [
    ["al", "ax", "eax", "rax"],
    ["cl", "cx", "ecx", "rcx"],
    ["dl", "dx", "edx", "rdx"],
    ["dil", "di", "edi", "rdi"],
    ["sil", "si", "esi", "rsi"],
    ["r8b", "r8w", "r8d", "r8"],
    ["r9b", "r9w", "r9d", "r9"],
    ["r10b", "r10w", "r10d", "r10"],
    ["r11b", "r11w", "r11d", "r11"],
    ["r12b", "r12w", "r12d", "r12"],
    ["r13b", "r13w", "r13d", "r13"],
    ["r14b", "r14w", "r14d", "r14"],
    ["r15b", "r15w", "r15d", "r15"],
    ["bl", "bx", "ebx", "rbx"],
];
