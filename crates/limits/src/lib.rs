//! Every ceiling on what an input may ask for. Internal to llconv: nothing here is a stable API.
//!
//! Each is far above what compilers emit, and has a row in `docs/limits.md`.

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

/// The widest integer type, as in LLVM up to 13.
pub const INT_BITS: u32 = (1 << 24) - 1;

/// The highest address space.
pub const ADDRESS_SPACE: u32 = (1 << 24) - 1;

/// How many parameters an attribute list may describe.
pub const PARAMETERS: usize = 1 << 20;

/// How many entities of one kind (constants, metadata, a function's instructions) a module may hold.
pub const ENTITIES: usize = (1 << 28) - 1;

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
