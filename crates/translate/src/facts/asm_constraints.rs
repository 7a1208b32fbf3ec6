//! Constraints of inline assembly that only some releases' back ends take.

use llconv_ir::{Architecture, Releases, Triple, releases_in};

pub(crate) struct Constraints {
    pub(crate) machines: fn(Triple) -> bool,
    /// Codes as IR spells them, the releases that take them, and a code that asks for no more in the others.
    pub(crate) codes: &'static [(&'static [&'static str], Releases, Option<&'static str>)],
    pub(crate) flag_outputs: Option<FlagOutputs>,
}

/// Outputs such as `={@ccz}`, which tell whether a condition holds at the end.
pub(crate) struct FlagOutputs {
    pub(crate) releases: Releases,
    /// The registers that can take the answer instead.
    pub(crate) registers: &'static str,
    /// Assembly that puts it there, with `COND` for the condition and `N` for the operand's number.
    pub(crate) setting: &'static str,
    /// What must follow for an output that is wider than a byte.
    pub(crate) widening: Option<&'static str>,
}

/// How flag outputs start.
pub(crate) const FLAG_OUTPUT: &str = "{@cc";

const fn of(machines: fn(Triple) -> bool) -> Constraints {
    Constraints { machines, codes: &[], flag_outputs: None }
}

pub(crate) const CONSTRAINTS: &[Constraints] = &[
    Constraints {
        machines: Triple::is_x86,
        codes: &[
            (&["v"], releases_in!([V4..]), Some("x")),
            (&["k", "^Yk"], releases_in!([V4..]), None),
            (&["^Yi", "^Yt", "^Y2"], releases_in!([V6..]), Some("x")),
            (&["^Yz"], releases_in!([V6..]), Some("{xmm0}")),
            (&["Y"], releases_in!([..=V10]), Some("x")),
            (&["p"], releases_in!([V15..]), None),
            (&["^Ws"], releases_in!([V18..]), None),
            (&["^jr", "^jR"], releases_in!([V19..]), Some("r")),
        ],
        flag_outputs: Some(FlagOutputs {
            releases: releases_in!([V9..]),
            registers: "q",
            setting: "setCOND ${N:b}",
            widening: Some("movzbl ${N:b}, ${N:k}"),
        }),
    },
    Constraints {
        machines: Triple::is_aarch64,
        codes: &[
            (&["S"], releases_in!([V6..]), None),
            (&["y", "@3Upa", "@3Upl"], releases_in!([V10..]), None),
            (&["@3Uph", "@3Uci", "@3Ucj"], releases_in!([V18..]), None),
        ],
        flag_outputs: Some(FlagOutputs {
            releases: releases_in!([V17..]),
            registers: "r",
            setting: "cset ${N:w}, COND",
            widening: None,
        }),
    },
    Constraints { codes: &[(&["^Te", "^To"], releases_in!([V9..]), None)], ..of(Triple::is_arm) },
    Constraints {
        codes: &[
            (&["S"], releases_in!([V13..]), Some("s")),
            (&["^vr", "^vm"], releases_in!([V14..]), None),
            (&["o"], releases_in!([V17..]), Some("m")),
            (&["^vd", "^cr", "^cf", "^cR", "R"], releases_in!([V20..]), None),
        ],
        ..of(Triple::is_riscv)
    },
    Constraints {
        codes: &[
            (&["v"], releases_in!([V7..]), None),
            (&["p", "^ZQ", "^ZR", "^ZS", "^ZT"], releases_in!([V15..]), None),
            (&["{@cc}"], releases_in!([V22..]), None),
        ],
        ..of(|triple| triple.architecture == Architecture::SystemZ)
    },
    Constraints { codes: &[(&["^ww"], releases_in!([V9..]), None)], ..of(Triple::is_powerpc) },
    Constraints {
        codes: &[
            (&["a"], releases_in!([V9..]), None),
            (&["A", "B", "C", "I", "J", "^DA", "^DB"], releases_in!([V11..]), None),
            (&["^VA"], releases_in!([V22..]), None),
        ],
        ..of(Triple::is_amdgpu)
    },
    Constraints { codes: &[(&["q"], releases_in!([V19..]), None)], ..of(Triple::is_nvptx) },
    Constraints { codes: &[(&["q"], releases_in!([V21..]), None)], ..of(Triple::is_loongarch) },
    Constraints {
        codes: &[(&["m"], releases_in!([V6..]), None), (&["w"], releases_in!([V13..]), None)],
        ..of(Triple::is_bpf)
    },
    Constraints {
        codes: &[(&["a"], releases_in!([V6..]), None)],
        ..of(|triple| triple.architecture == Architecture::Hexagon)
    },
];
