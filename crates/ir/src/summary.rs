//! ThinLTO summaries: what a linker knows of each global without reading any body.

use std::collections::BTreeMap;

use md5::{Digest, Md5};

use crate::{Global, KindId, Linkage, Module, Release, Releases, releases_in};

/// The hash by which summaries name a global or a type.
pub type Guid = u64;

features! {
    /// A part of a summary that only some releases have.
    pub enum SummaryFeature {
        /// Earlier summaries lack the flags that keep importing safe.
        Summaries [V4..],
        /// A module for full LTO has one too.
        FullLto [V5..],
        VirtualCalls [V5..],
        /// An edge may lead to a GUID that no global of the module has.
        BareGuids [V5..],
        CriticalCalls [V6..],
        FunctionFlags [V6..],
        Text [V7..],
        /// Before, a unit with type metadata was always split.
        IndexFlags [V8..],
        ReadOnly [V8..],
        WriteOnly [V9..],
        VirtualTables [V9..],
        FlagsAndCountInText [V11..],
        /// Later only partial sample profiles ask for the number of blocks.
        AlwaysBlockCount [V11..=V16],
        Visibility [V13..],
        /// `canAutoHide` holds for `local_unnamed_addr` too.
        LocalAutoHide [V15..],
        TailCalls [V18..],
        /// A local name is hashed after its file's and a `;`. Before, a `:` parted them.
        SemicolonInGuids [V18..],
        /// A definition keeps its GUID in `!guid`.
        AssignedGuids [V23..],
    }
}

/// One bit of a word of flags: its name in text, its position in bitcode, and the releases that have it.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub name: &'static str,
    pub mask: u64,
    pub releases: Releases,
}

impl Flag {
    pub fn when(self, is_set: bool) -> u64 {
        if is_set { self.mask } else { 0 }
    }

    pub fn is_in(self, word: u64) -> bool {
        word & self.mask != 0
    }
}

/// The bits of `table` that the release has.
pub fn known_flags(table: &[Flag], release: Release) -> u64 {
    table.iter().map(|flag| flag.when(release.has(flag.releases))).sum()
}

macro_rules! flags {
    ($($(#[$doc:meta])* $table:ident { $($constant:ident = $bit:literal, $name:literal, $range:tt;)* })*) => {$(
        $(pub const $constant: Flag = Flag { name: $name, mask: 1 << $bit, releases: releases_in!($range) };)*
        $(#[$doc])*
        pub const $table: &[Flag] = &[$($constant,)*];
    )*};
}

flags! {
    /// Of any global. Bits 0 to 3 are its linkage, and 8 and 9 its visibility.
    VALUE_FLAGS {
        NOT_ELIGIBLE_TO_IMPORT = 4, "notEligibleToImport", [V4..];
        LIVE = 5, "live", [V4..];
        DSO_LOCAL = 6, "dsoLocal", [V6..];
        CAN_AUTO_HIDE = 7, "canAutoHide", [V9..];
        IMPORTS_DECLARATION = 10, "importType", [V19..];
        NO_RENAME_ON_PROMOTION = 11, "noRenameOnPromotion", [V23..];
    }
    FUNCTION_FLAGS {
        READ_NONE = 0, "readNone", [V6..];
        ONLY_READS = 1, "readOnly", [V6..];
        NO_RECURSE = 2, "noRecurse", [V6..];
        RETURN_DOES_NOT_ALIAS = 3, "returnDoesNotAlias", [V6..];
        NO_INLINE = 4, "noInline", [V8..];
        ALWAYS_INLINE = 5, "alwaysInline", [V10..];
        NO_UNWIND = 6, "noUnwind", [V14..];
        MAY_THROW = 7, "mayThrow", [V14..];
        HAS_UNKNOWN_CALL = 8, "hasUnknownCall", [V14..];
        MUST_BE_UNREACHABLE = 9, "mustBeUnreachable", [V14..];
    }
    /// Bits 3 and 4 are a virtual table's visibility.
    VARIABLE_FLAGS {
        MAYBE_READ_ONLY = 0, "readonly", [V8..];
        MAYBE_WRITE_ONLY = 1, "writeonly", [V9..];
        CONSTANT = 2, "constant", [V11..];
    }
    /// Those that the summary of one module may have.
    INDEX_FLAGS {
        SPLIT_LTO_UNIT = 3, "EnableSplitLTOUnit", [V8..];
        UNIFIED_LTO = 9, "UnifiedLTO", [V17..];
    }
}

pub const VISIBILITY_SHIFT: u32 = 8;
pub const VCALL_VISIBILITY_SHIFT: u32 = 3;

/// By their numbers in a summary, which are not those of the module's records.
pub const LINKAGES: [Linkage; 11] = {
    use Linkage::*;
    [
        External,
        AvailableExternally,
        LinkOnce,
        LinkOnceOdr,
        Weak,
        WeakOdr,
        Appending,
        Internal,
        Private,
        ExternWeak,
        Common,
    ]
};

pub const HOTNESS: [&str; 5] = ["unknown", "cold", "none", "hot", "critical"];
pub const HOT: u8 = 3;
pub const MAX_RELATIVE_FREQUENCY: u64 = (1 << 28) - 1;
pub const ALLOCATION_KINDS: [&str; 5] = ["none", "notcold", "cold", "", "hot"];
pub const TYPE_TEST_KINDS: [&str; 6] = ["unsat", "byteArray", "inline", "single", "allOnes", "unknown"];
pub const TYPE_TEST_FIELDS: [&str; 5] = ["sizeM1BitWidth", "alignLog2", "sizeM1", "bitMask", "inlineBits"];
pub const DEVIRTUALIZATION_KINDS: [&str; 3] = ["indir", "singleImpl", "branchFunnel"];
pub const BY_ARGUMENT_KINDS: [&str; 4] = ["indir", "uniformRetVal", "uniqueRetVal", "virtualConstProp"];
/// The lists of [`FunctionSummary::virtual_calls`]. Calls in the last two have constant arguments.
pub const VIRTUAL_CALL_LISTS: [&str; 4] =
    ["typeTestAssumeVCalls", "typeCheckedLoadVCalls", "typeTestAssumeConstVCalls", "typeCheckedLoadConstVCalls"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndexKind {
    #[default]
    Thin,
    /// Of a module for full LTO, as the second of a split unit is.
    Full,
    /// What a thin link makes of many modules. Its own module is empty.
    Combined,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub kind: IndexKind,
    /// Empty if the summary could not be read.
    pub modules: Vec<ModulePath>,
    pub values: BTreeMap<Guid, Entry>,
    pub type_ids: Vec<TypeIdSummary>,
    /// For each type's name, the address points that have it: an offset and a virtual table.
    pub compatible_tables: BTreeMap<Vec<u8>, Vec<(u64, Guid)>>,
    pub flags: u64,
    pub block_count: u64,
    /// Whether the input held records that have no place here.
    pub is_partial: bool,
    /// Whether translation made it.
    pub is_remade: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ModulePath {
    /// None for the file that holds the summary.
    pub path: Option<Vec<u8>>,
    pub hash: [u32; 5],
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Empty if only the GUID is known.
    pub name: Vec<u8>,
    pub summaries: Vec<Summary>,
}

#[derive(Clone, Debug)]
pub struct Summary {
    /// A position in [`Index::modules`].
    pub module: usize,
    pub flags: u64,
    /// Sorted by their use.
    pub references: Vec<(Guid, Use)>,
    pub details: Details,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Any,
    ReadOnly,
    WriteOnly,
}

#[derive(Clone, Debug)]
pub enum Details {
    Function(Box<FunctionSummary>),
    /// With the functions of a virtual table, each at its offset.
    Variable {
        flags: u64,
        functions: Vec<(Guid, u64)>,
    },
    Alias(Option<Guid>),
}

#[derive(Clone, Debug, Default)]
pub struct FunctionSummary {
    pub instructions: u64,
    pub flags: u64,
    pub calls: Vec<Call>,
    pub type_tests: Vec<Guid>,
    pub virtual_calls: [Vec<VirtualCall>; 4],
    pub parameters: Vec<ParameterAccess>,
    pub allocations: Vec<Allocation>,
    pub call_sites: Vec<CallSite>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Call {
    pub callee: Guid,
    /// A position in [`HOTNESS`].
    pub hotness: u8,
    pub relative_frequency: u32,
    pub is_tail: bool,
}

#[derive(Clone, Debug)]
pub struct VirtualCall {
    pub type_id: Guid,
    pub offset: u64,
    pub arguments: Vec<u64>,
}

/// The offsets from a pointer parameter that a function may touch. A range excludes its end.
#[derive(Clone, Debug)]
pub struct ParameterAccess {
    pub parameter: u64,
    pub range: (i64, i64),
    /// Each callee with the parameter that gets the pointer, and the offsets that it is passed with.
    pub calls: Vec<(Guid, u64, (i64, i64))>,
}

/// An allocation in a memory profile. Kinds are positions in [`ALLOCATION_KINDS`].
#[derive(Clone, Debug)]
pub struct Allocation {
    pub versions: Vec<u64>,
    /// Each kind with the stack that leads to it.
    pub contexts: Vec<(u64, Vec<u64>)>,
}

#[derive(Clone, Debug)]
pub struct CallSite {
    pub callee: Option<Guid>,
    pub clones: Vec<u64>,
    pub stack: Vec<u64>,
}

/// How a thin link has resolved the tests and virtual calls of one type.
#[derive(Clone, Debug)]
pub struct TypeIdSummary {
    pub name: Vec<u8>,
    pub kind: u64,
    /// As in [`TYPE_TEST_FIELDS`].
    pub fields: [u64; 5],
    pub slots: Vec<Devirtualization>,
}

#[derive(Clone, Debug)]
pub struct Devirtualization {
    pub offset: u64,
    pub kind: u64,
    pub single_implementation: Vec<u8>,
    /// Each list of arguments with its kind, info, byte and bit.
    pub by_arguments: Vec<(Vec<u64>, [u64; 4])>,
}

impl Summary {
    pub fn linkage(&self) -> Linkage {
        LINKAGES.get(self.flags as usize & 0xf).copied().unwrap_or(Linkage::External)
    }

    pub fn function(&self) -> Option<&FunctionSummary> {
        if let Details::Function(function) = &self.details { Some(function) } else { None }
    }

    /// Every global that it names.
    pub fn for_each_edge(&self, mut visit: impl FnMut(Guid)) {
        self.references.iter().for_each(|reference| visit(reference.0));
        match &self.details {
            Details::Function(function) => {
                function.calls.iter().for_each(|call| visit(call.callee));
                function.parameters.iter().flat_map(|access| &access.calls).for_each(|call| visit(call.0));
                function.call_sites.iter().filter_map(|site| site.callee).for_each(visit);
            }
            Details::Variable { functions, .. } => functions.iter().for_each(|function| visit(function.0)),
            Details::Alias(aliasee) => aliasee.iter().copied().for_each(visit),
        }
    }
}

pub fn linkage_number(linkage: Linkage) -> u64 {
    LINKAGES.iter().position(|&known| known == linkage).unwrap_or(0) as u64
}

/// The GUID of a type's name, or of a name that is not local.
pub fn guid(name: &[u8]) -> Guid {
    hash(&[name])
}

fn hash(parts: &[&[u8]]) -> Guid {
    let digest = parts.iter().fold(Md5::new(), Digest::chain_update).finalize();
    digest.first_chunk().copied().map_or(0, u64::from_le_bytes)
}

impl Module {
    /// The name of the source, which is never empty.
    pub fn name_in_guids(&self) -> &[u8] {
        self.source_filename.as_deref().filter(|file| !file.is_empty()).unwrap_or(b"<unknown>")
    }

    /// The GUID that the module's release derives from a name.
    pub fn guid_of_name(&self, name: &[u8], linkage: Linkage) -> Guid {
        let name = name.strip_prefix(b"\x01").unwrap_or(name);
        if !linkage.is_local() {
            return guid(name);
        }
        let file = self.name_in_guids();
        hash(&[file, if self.release.has(SummaryFeature::SemicolonInGuids) { b";" } else { b":" }, name])
    }

    pub fn assigned_guid(&self, global: &Global) -> Option<Guid> {
        let attachment = global.attachments.iter().find(|attachment| attachment.kind == KindId::GUID);
        let node = attachment.filter(|_| self.release.has(SummaryFeature::AssignedGuids))?.node;
        self.as_u64(self.metadata.value((*self.metadata.elements(node).first()?)?)?)
    }

    pub fn guid(&self, global: &Global) -> Guid {
        self.assigned_guid(global).unwrap_or_else(|| self.guid_of_name(global.name(), global.linkage))
    }
}
