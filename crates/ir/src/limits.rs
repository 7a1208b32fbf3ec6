//! Ceilings on what an input may ask for. Each is far above what compilers emit.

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

/// About how many bytes an intrinsic's name may grow to when its overloaded types are spelled in it.
pub const MANGLED_NAME: usize = 1 << 16;

/// How many parts the text of one constant, or of all types together, may have. Text repeats what bitcode shares.
pub const UNFOLDED: usize = 1 << 25;

/// How many elements of one vector or aggregate a translation handles one by one.
pub const EXPANDED_MEMBERS: u32 = 1 << 16;

/// How long a number in text may be. Converting it takes quadratic time.
pub const DIGITS: usize = 1 << 16;

/// How many elements a `splat` in text may stand for.
pub const SPLAT_LANES: u32 = 1 << 20;

/// The most bits in an integer, and lanes in a vector, for which an intrinsic is expanded into instructions.
pub const EXPANDED_WIDTH: u32 = 4096;
