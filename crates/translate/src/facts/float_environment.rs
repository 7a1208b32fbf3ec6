//! Which back ends heed rounding modes and floating-point exceptions, and how C libraries number the modes.

use llconv_ir::Release::{self, *};
use llconv_ir::{Architecture, Environment, System, Triple};

/// The machines, and the first releases that rightly compile constrained operations, `llvm.get.rounding` and
/// `llvm.set.rounding`. In doubt, a release is too late.
type Heeding = (fn(Triple) -> bool, [Release; 3]);

/// An earlier back end compiles a constrained operation as a plain one, which it may move, merge or delete. It moves
/// `llvm.get.rounding` across calls, or takes it for a constant.
const HEEDING: &[Heeding] = &[
    (Triple::is_x86, [V10, V11, V13]),
    (Triple::is_aarch64, [V15, V11, V13]),
    (Triple::is_arm, [V23, V11, V13]),
    (Triple::is_riscv, [V17, V13, V13]),
    (Triple::is_powerpc, [V13, V11, V21]),
    (|triple| triple.architecture == Architecture::SystemZ, [V11, V17, V23]),
];

/// Whether a release's back end fails to heed an intrinsic, whose name lacks its `llvm.`.
pub(crate) fn is_unheeded(name: &str, triple: Triple, release: Release) -> bool {
    let column = match name {
        _ if name.starts_with("experimental.constrained.") => 0,
        "get.rounding" | "flt.rounds" => 1,
        "set.rounding" => 2,
        _ => return false,
    };
    // It gives -0 for zero when rounding downward.
    if name == "experimental.constrained.uitofp" && triple.is_x86() {
        return release < V12;
    }
    let first = HEEDING.iter().find(|row| row.0(triple)).map_or(V23, |row| row.1[column]);
    release < first && has_environment(triple) && !triple.is_gpu()
}

/// Whether a program can change the rounding mode or see an exception.
pub(crate) fn has_environment(triple: Triple) -> bool {
    !(triple.is_nvptx() || triple.is_spir() || triple.is_wasm() || triple.is_bpf())
}

/// Whether every processor of the architecture converts floats to unsigned integers with one instruction.
pub(crate) fn converts_to_unsigned(triple: Triple) -> bool {
    triple.is_aarch64() || triple.is_arm() || triple.is_riscv() || triple.is_gpu()
}

/// What `fesetround` takes for LLVM's modes, in their order: toward zero, to nearest, upward, downward and, where there
/// is one, to nearest with ties away from zero.
pub(crate) fn rounding_modes(triple: Triple) -> Option<&'static [i64]> {
    let is_arm = triple.is_arm() || triple.is_aarch64();
    Some(match triple {
        _ if triple.is_windows_msvc() => &[0x300, 0, 0x200, 0x100],
        // MinGW has had both Microsoft's numbers and the processor's.
        _ if triple.is_windows() => return None,
        _ if triple.is_x86() => &[0xc00, 0, 0x800, 0x400],
        _ if is_arm && triple.environment == Environment::Android => &[3, 0, 1, 2],
        _ if is_arm && (triple.system == System::Linux || triple.is_darwin()) => &[3 << 22, 0, 1 << 22, 2 << 22],
        _ if triple.system != System::Linux => return None,
        _ if triple.is_riscv() => &[1, 0, 3, 2, 4],
        _ if triple.is_powerpc() || triple.is_mips() || triple.architecture == Architecture::SystemZ => &[1, 0, 2, 3],
        _ if triple.is_loongarch() => &[0x100, 0, 0x200, 0x300],
        _ => return None,
    })
}

/// The address that stands for the default environment or modes, where that is a number.
pub(crate) fn default_environment(triple: Triple) -> Option<i64> {
    (triple.system == System::Linux && triple.environment != Environment::Android).then_some(-1)
}
