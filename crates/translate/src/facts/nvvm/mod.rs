//! What each libNVVM and each of NVIDIA's GPUs has. `tools/generate_nvvm.py` writes the tables beside this file.
//!
//! | Table | A line holds |
//! | --- | --- |
//! | `toolkits.txt` | A CUDA release, what `nvvmIRVersion` gives, and each GPU with the LLVM release that is read for it |
//! | `intrinsics.txt` | An intrinsic, the LLVM releases with this signature, its `libraries`, whether it is `pure`, and a form. Further forms are indented |
//! | `libraries.txt` | A number, and each toolkit and dialect that compiles the intrinsic to the same PTX as LLVM |
//! | `needs.txt` | A number, and each GPU that has the instruction, with the first toolkit whose `ptxas` takes it |
//!
//! A form has its `needs`, the immediates that it is for as `POSITION=VALUE`, and what LLVM's back end writes for it.
//! There `$0` and so on are registers, results first, `$0..$3` is four of them, and `#` the immediate that may be any.

use std::sync::OnceLock;

use llconv_ir::{Release, Releases, features};

/// A release of CUDA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cuda(pub(crate) u32, pub(crate) u32);

/// The library heeds `maxnreg` in `!nvvm.annotations`.
pub(crate) const HEEDS_REGISTER_LIMIT: Cuda = Cuda(12, 4);
/// PTX has atomic accesses of 128 bits, in every scope.
pub(crate) const WIDE_ATOMICS: Cuda = Cuda(12, 4);

features! {
    /// Of the LLVM release that the library reads.
    pub(crate) enum Dialect {
        /// It computes with `half` and `bfloat`, and has the address space of tensor memory.
        Modern [V18..],
        BlocksAreClusters [V20..],
    }
}

/// Of a GPU's name without its `sm_`, such as `90a`.
pub(crate) fn number_of(gpu: &str) -> u32 {
    gpu.trim_end_matches(char::is_alphabetic).parse().unwrap_or(0)
}

/// The first GPU, by the number after `sm_`, that has something.
pub(crate) mod since {
    pub(crate) const HALF_ARITHMETIC: u32 = 53;
    pub(crate) const ATOMIC_SCOPES: u32 = 60;
    pub(crate) const ATOMIC_ORDERINGS: u32 = 70;
    pub(crate) const BFLOAT: u32 = 80;
    pub(crate) const BFLOAT_ARITHMETIC: u32 = 90;
    pub(crate) const CLUSTERS: u32 = 90;
    pub(crate) const WIDE_EXCHANGE: u32 = 90;
}

/// Address spaces.
pub(crate) mod space {
    pub(crate) const GENERIC: u32 = 0;
    pub(crate) const GLOBAL: u32 = 1;
    pub(crate) const SHARED: u32 = 3;
    pub(crate) const CONSTANT: u32 = 4;
    pub(crate) const LOCAL: u32 = 5;
    pub(crate) const TENSOR: u32 = 6;
    pub(crate) const CLUSTER: u32 = 7;
    pub(crate) const PARAMETER: u32 = 101;
}

impl Cuda {
    /// From such as `12`, `12.9` or `12.9.1`.
    pub(crate) fn parse(text: &str) -> Option<Cuda> {
        let numbers: Vec<u32> = text.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some(Cuda(numbers[0], numbers.get(1).copied().unwrap_or(0)))
    }
}

impl std::fmt::Display for Cuda {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Toolkit {
    pub(crate) cuda: Cuda,
    ir_version: &'static str,
    gpus: &'static str,
}

impl Toolkit {
    /// Oldest first.
    pub(crate) fn all() -> impl Iterator<Item = Toolkit> + Clone {
        include_str!("toolkits.txt").lines().filter_map(|line| {
            let [cuda, ir_version, gpus] = words(line)?;
            Some(Toolkit { cuda: Cuda::parse(cuda)?, ir_version, gpus })
        })
    }

    /// The major and minor version of the IR, and then of its debug info.
    pub(crate) fn ir_version(self) -> Vec<u64> {
        self.ir_version.split(',').filter_map(|number| number.parse().ok()).collect()
    }

    /// Each without its `sm_`.
    pub(crate) fn gpus(self) -> impl Iterator<Item = &'static str> {
        pairs(self.gpus, '=').map(|(gpu, _)| gpu)
    }

    pub(crate) fn dialect(self, gpu: &str) -> Option<Release> {
        Release::from_version(pairs(self.gpus, '=').find(|&(known, _)| known == gpu)?.1)
    }
}

/// An intrinsic with one signature and one choice of overloaded types.
#[derive(Clone, Copy)]
pub(crate) struct Intrinsic {
    pub(crate) releases: Releases,
    /// It only computes.
    pub(crate) is_pure: bool,
    libraries: &'static str,
    forms: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) struct Form {
    needs: &'static str,
    immediates: &'static str,
    pub(crate) text: &'static str,
}

impl Intrinsic {
    /// `name` lacks its `llvm.nvvm.`, and ends with the overloaded types as opaque pointers have them.
    pub(crate) fn find(name: &str, release: Release) -> Option<Intrinsic> {
        static ENTRIES: OnceLock<Vec<(&str, &str)>> = OnceLock::new();
        let all = ENTRIES.get_or_init(|| entries(include_str!("intrinsics.txt")).collect());
        let named = all[all.partition_point(|entry| entry.0 < name)..].iter().take_while(|entry| entry.0 == name);
        let parsed = named.filter_map(|entry| {
            let [releases, libraries, effect, forms] = words(entry.1)?;
            let (first, last) = releases.split_once('-')?;
            let releases = Releases { first: Release::from_version(first)?, last: Release::from_version(last)? };
            Some(Intrinsic { releases, is_pure: effect == "pure", libraries, forms })
        });
        parsed.into_iter().find(|intrinsic| intrinsic.releases.contains(release))
    }

    pub(crate) fn is_in_library(self, cuda: Cuda, dialect: Release) -> bool {
        let mut libraries = pairs(numbered(include_str!("libraries.txt"), self.libraries), '/');
        libraries.any(|(toolkit, release)| Cuda::parse(toolkit) == Some(cuda) && release == dialect.name())
    }

    pub(crate) fn forms(self) -> impl Iterator<Item = Form> {
        self.forms.lines().filter_map(|line| {
            let [needs, immediates, text] = words(line.trim_start())?;
            Some(Form { needs, immediates, text })
        })
    }
}

impl Form {
    /// The position of each immediate, with its value unless it may have any.
    pub(crate) fn immediates(self) -> impl Iterator<Item = (usize, Option<u64>)> {
        let pairs = self.immediates.split(',').filter_map(|pair| pair.split_once('='));
        pairs.filter_map(|(position, value)| Some((position.parse().ok()?, value.parse().ok())))
    }

    /// Each GPU that has it, with the first toolkit that does.
    pub(crate) fn needs(self) -> impl Iterator<Item = (&'static str, Cuda)> {
        let pairs = pairs(numbered(include_str!("needs.txt"), self.needs), '=');
        pairs.filter_map(|(gpu, toolkit)| Some((gpu, Cuda::parse(toolkit)?)))
    }
}

/// The last has the rest of the text.
fn words<const N: usize>(text: &str) -> Option<[&str; N]> {
    text.splitn(N, ' ').collect::<Vec<_>>().try_into().ok()
}

fn pairs(text: &str, separator: char) -> impl Iterator<Item = (&str, &str)> {
    text.split(' ').filter_map(move |pair| pair.split_once(separator))
}

fn numbered(table: &'static str, number: &str) -> &'static str {
    table.lines().find_map(|line| line.strip_prefix(number)?.strip_prefix(' ')).unwrap_or_default()
}

/// The first word of each line that is not indented, and all from there to the next such line.
fn entries(mut text: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    std::iter::from_fn(move || {
        let end = text.match_indices('\n').map(|(at, _)| at + 1).find(|&next| !text[next..].starts_with(' '))?;
        let entry;
        (entry, text) = text.split_at(end);
        entry.split_once(' ')
    })
}
