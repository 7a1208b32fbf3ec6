//! Every ceiling on what an input may ask for. Internal to llconv: nothing here is a stable API.
//!
//! Each is far above what compilers emit, and has a row in `docs/limits.md`.

mod call;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use call::{CallLimits, TimedOut, check_deadline, tick};

// Files and containers

/// How many bytes one file may have. Offsets within a module have 32 bits.
pub const INPUT_BYTES: u64 = u32::MAX as u64;

/// How many containers may lie inside one another. An object in an archive in a zip file makes 3.
pub const CONTAINER_NESTING: usize = 8;

/// How many members, sections and modules one input may have, over all depths.
pub const MEMBERS: usize = 1 << 20;

/// How many bytes the name of a member may have.
pub const MEMBER_NAME: usize = 4096;

/// How many bytes one member of a zip file may unpack to.
pub const MEMBER_BYTES: u64 = 1 << 30;

/// How many bytes all members together may have, over all depths, beyond twice the size of the input.
pub const UNPACKED_BYTES: u64 = 2 << 30;

// Modules

/// How deep types and constants may nest. Code may recurse over either, because readers enforce this.
pub const NESTING: u32 = 1000;

/// The stack that llconv gives itself. [`NESTING`] takes up to 2 MiB, or 6 MiB in unoptimised code.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 8 << 20 } else { 4 << 20 };

/// The widest integer type, as in LLVM up to 13.
pub const INT_BITS: u32 = (1 << 24) - 1;

/// The highest address space.
pub const ADDRESS_SPACE: u32 = (1 << 24) - 1;

/// How many parameters an attribute list may describe.
pub const PARAMETERS: usize = 1 << 20;

/// How many entities of one kind (constants, metadata, a function's instructions) a module may hold.
pub const ENTITIES: usize = (1 << 28) - 1;

/// How many attachments one instruction may have.
pub const ATTACHMENTS: usize = u16::MAX as usize;

/// How many synchronisation scopes a module may have, the two that have no name included. LLVM has as many.
pub const SYNC_SCOPES: usize = 256;

/// How many bytes a data layout may have. Each question about a type searches it.
pub const DATA_LAYOUT: usize = 4096;

// Bitcode

/// How many operands an abbreviation may have, and an array of zero-width fields.
/// Such operands take no bits, so without a limit a short record could take arbitrarily long to read.
pub const ABBREVIATION_OPERANDS: u64 = 64;

/// How many blocks may lie around a block that is listed. LLVM's own have two.
pub const BLOCK_NESTING: usize = 64;

/// How many cases one range of a `switch` of 3.2 or 3.3 may stand for. No front end wrote ranges at all.
pub const RANGE_CASES: u64 = 256;

// Text

/// How long a number in text may be. Converting it takes quadratic time.
pub const DIGITS: usize = 1 << 16;

/// How many elements a `splat` in text may stand for.
pub const SPLAT_LANES: u32 = 1 << 20;

/// How many parts the text of one constant, or of all types together, may have. Text repeats what bitcode shares.
pub const UNFOLDED: usize = 1 << 25;

// Translation

/// How many elements of one vector or aggregate a translation handles one by one.
pub const EXPANDED_MEMBERS: u32 = 1 << 16;

/// The most members, over all levels, of an aggregate that is taken apart for an old back end.
pub const SPLIT_MEMBERS: u64 = 256;

/// The most bits in an integer, and lanes in a vector, for which an intrinsic is expanded into instructions.
pub const EXPANDED_WIDTH: u32 = 4096;

/// The widest product that is expanded. It takes instructions in proportion to the square of its width.
pub const PRODUCT_BITS: u32 = 2048;

/// The longest vector of bits that is packed lane by lane. Longer ones are left to the back end.
pub const PACKED_LANES: u32 = 1024;

/// How many blocks are searched for the selector that belongs to an unwind edge of 2.x.
pub const SEARCHED_BLOCKS: usize = 1000;

/// About how many bytes an intrinsic's name may grow to when its overloaded types are spelled in it.
pub const MANGLED_NAME: usize = 1 << 16;

// Growth

/// How many bytes any input may grow to, beyond those that [`GROWTH_FACTOR`] gives it.
pub const GROWTH_BYTES: u64 = 128 << 20;

/// How many bytes each byte of the input may grow to.
pub const GROWTH_FACTOR: u64 = 256;

/// How much may still be made from one input.
///
/// A few bytes can stand for many: a shared name that is copied, a wide integer, a `splat`, an instruction that is
/// expanded. Whatever makes such things spends their size here, and whatever can fail asks whether any is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    total: u64,
    spent: u64,
}

impl Allowance {
    /// What every message about it ends in.
    pub const EXCEEDED: &str = "grows past the limit, which by default is 128 MiB plus 256 times its size";

    pub fn for_input(bytes: usize) -> Allowance {
        let mut allowance = Allowance::of(CallLimits::current().growth.unwrap_or(GROWTH_BYTES));
        allowance.add_input(bytes);
        allowance
    }

    pub fn of(total: u64) -> Allowance {
        Allowance { total, spent: 0 }
    }

    pub fn total(self) -> u64 {
        self.total
    }

    /// For an input that names more input, as a thin archive does.
    pub fn add_input(&mut self, bytes: usize) {
        let factor = if CallLimits::current().growth.is_some() { 1 } else { GROWTH_FACTOR };
        self.total = self.total.saturating_add(factor * bytes as u64);
    }

    #[inline]
    pub fn spend(&mut self, bytes: usize) {
        tick();
        self.spent = self.spent.saturating_add(bytes as u64);
    }

    pub fn spent(self) -> usize {
        usize::try_from(self.spent).unwrap_or(usize::MAX)
    }

    /// What was spent after `earlier` was copied from this one.
    #[inline]
    pub fn spent_since(self, earlier: Allowance) -> usize {
        usize::try_from(self.spent - earlier.spent).unwrap_or(usize::MAX)
    }

    #[inline]
    pub fn is_exceeded(self) -> bool {
        self.spent > self.total
    }
}

/// A count of bytes that threads add to. Not every platform has atomics of 64 bits, so once full it passes any limit.
#[derive(Debug, Default)]
pub struct Tally(AtomicUsize);

impl Tally {
    /// Gives the new sum.
    pub fn add(&self, bytes: usize) -> u64 {
        _ = self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |sum| Some(sum.saturating_add(bytes)));
        self.sum()
    }

    pub fn sum(&self) -> u64 {
        match self.0.load(Ordering::Relaxed) {
            usize::MAX => u64::MAX,
            sum => sum as u64,
        }
    }
}
