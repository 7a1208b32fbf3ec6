//! What stands for an intrinsic of one architecture in a release that lacks it. `docs/intrinsic-tables.md` has the notation.

pub(crate) struct Table {
    /// The words after `llvm.` in the names of its rows.
    pub(crate) architectures: &'static [&'static str],
    pub(crate) rows: &'static str,
    /// The synchronisation scopes that its rows name.
    pub(crate) scopes: &'static [&'static str],
    /// The attachments that its rows name, each with the numbers in its node.
    pub(crate) marks: &'static [(&'static str, &'static [i64])],
}

const PLAIN: Table = Table { architectures: &[], rows: "", scopes: &[], marks: &[] };

pub(crate) const TABLES: &[Table] = &[
    Table { architectures: &["x86"], rows: include_str!("x86.txt"), marks: &[("nontemporal", &[1])], ..PLAIN },
    Table { architectures: &["arm", "aarch64"], rows: include_str!("arm.txt"), ..PLAIN },
    Table {
        architectures: &["nvvm", "ptx"],
        rows: include_str!("nvvm.txt"),
        scopes: &["block", "device"],
        marks: &[("invariant.load", &[])],
    },
    Table {
        architectures: &["amdgcn", "AMDGPU"],
        rows: include_str!("amdgpu.txt"),
        scopes: &["agent"],
        marks: &[
            ("noalias.addrspace", &[5, 6]),
            ("amdgpu.no.fine.grained.memory", &[]),
            ("amdgpu.ignore.denormal.mode", &[]),
        ],
    },
    Table { architectures: &["ppc"], rows: include_str!("powerpc.txt"), ..PLAIN },
    Table { architectures: &["riscv"], rows: include_str!("riscv.txt"), ..PLAIN },
    Table { architectures: &["s390"], rows: include_str!("systemz.txt"), ..PLAIN },
    Table { architectures: &["wasm"], rows: include_str!("wasm.txt"), ..PLAIN },
];
