//! The kinds of metadata attachment, such as `!tbaa`.

use hashbrown::HashMap;

use crate::{Id, Metadata, Release};

id! {
    /// A kind of attachment. Those that LLVM builds in have LLVM's own numbers.
    KindId
}

macro_rules! built_in {
    ($($number:literal $constant:ident $name:literal $first:ident,)*) => {
        const BUILT_IN: &[(&str, Release)] = &[$(($name, Release::$first),)*];

        impl KindId {
            $(pub const $constant: KindId = KindId($number);)*
        }
    };
}

built_in! {
    0 DBG "dbg" V2_8,
    1 TBAA "tbaa" V2_9,
    2 PROF "prof" V3_0,
    3 FPMATH "fpmath" V3_1,
    4 RANGE "range" V3_1,
    5 TBAA_STRUCT "tbaa.struct" V3_2,
    6 INVARIANT_LOAD "invariant.load" V3_3,
    7 ALIAS_SCOPE "alias.scope" V3_6,
    8 NOALIAS "noalias" V3_6,
    9 NONTEMPORAL "nontemporal" V3_6,
    10 MEM_PARALLEL_LOOP_ACCESS "llvm.mem.parallel_loop_access" V3_6,
    11 NONNULL "nonnull" V3_6,
    12 DEREFERENCEABLE "dereferenceable" V3_7,
    13 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null" V3_7,
    14 MAKE_IMPLICIT "make.implicit" V3_8,
    15 UNPREDICTABLE "unpredictable" V3_8,
    16 INVARIANT_GROUP "invariant.group" V3_8,
    17 ALIGN "align" V3_8,
    18 LOOP "llvm.loop" V3_9,
    19 TYPE "type" V3_9,
    20 SECTION_PREFIX "section_prefix" V4,
    21 ABSOLUTE_SYMBOL "absolute_symbol" V4,
    22 ASSOCIATED "associated" V5,
    23 CALLEES "callees" V6,
    24 IRR_LOOP "irr_loop" V6,
    25 ACCESS_GROUP "llvm.access.group" V8,
    26 CALLBACK "callback" V9,
    27 PRESERVE_ACCESS_INDEX "llvm.preserve.access.index" V9,
    28 MISEXPECT "misexpect" V10,
    29 VCALL_VISIBILITY "vcall_visibility" V10,
    30 NOUNDEF "noundef" V12,
    31 ANNOTATION "annotation" V12,
    32 NOSANITIZE "nosanitize" V15,
    33 FUNC_SANITIZE "func_sanitize" V15,
    34 EXCLUDE "exclude" V15,
    35 MEMPROF "memprof" V15,
    36 CALLSITE "callsite" V15,
    37 KCFI_TYPE "kcfi_type" V16,
    38 PCSECTIONS "pcsections" V16,
    39 ASSIGN_ID "DIAssignID" V16,
    40 CORO_OUTSIDE_FRAME "coro.outside.frame" V18,
    41 MMRA "mmra" V19,
    42 NOALIAS_ADDRSPACE "noalias.addrspace" V20,
    43 CALLEE_TYPE "callee_type" V22,
    44 NOFREE "nofree" V22,
    45 CAPTURES "captures" V22,
    46 ALLOC_TOKEN "alloc_token" V22,
    47 IMPLICIT_REF "implicit.ref" V22,
    48 NOFPCLASS "nofpclass" V23,
    49 CALL_TARGET "call_target" V23,
    50 INLINE_HISTORY "inline_history" V23,
    51 ELF_SECTION_PROPERTIES "elf_section_properties" V23,
    52 GUID "guid" V23,
    53 MEM_CACHE_HINT "mem.cache_hint" V23,
    54 BLOCK_UNIFORMITY_PROFILE "block.uniformity.profile" V23,
    55 CALLGRAPH "callgraph" V23,
}

impl KindId {
    /// The first release that has this kind built in. Others take it as a name with no meaning.
    pub fn built_in_since(self) -> Option<Release> {
        BUILT_IN.get(self.index()).map(|row| row.1)
    }
}

/// The kinds that a module adds to the built-in ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds {
    names: Vec<Vec<u8>>,
    ids: HashMap<Vec<u8>, KindId>,
}

impl Metadata {
    pub fn find_kind(&self, name: &[u8]) -> Option<KindId> {
        let built_in = BUILT_IN.iter().position(|row| row.0.as_bytes() == name);
        built_in.map(KindId::new).or_else(|| self.contents().kinds.ids.get(name).copied())
    }

    /// The kind of that name, which is added if it is new.
    #[inline]
    pub fn kind(&mut self, name: &[u8]) -> KindId {
        self.find_kind(name).unwrap_or_else(|| {
            let id = KindId::new(self.kind_count());
            self.kinds.names.push(name.to_vec());
            self.kinds.ids.insert(name.to_vec(), id);
            id
        })
    }

    /// Gives one of the module's own kinds a name that no other has.
    pub fn rename_kind(&mut self, id: KindId, name: &[u8]) {
        let Some(index) = id.index().checked_sub(BUILT_IN.len()) else { return };
        let old = std::mem::replace(&mut self.kinds.names[index], name.to_vec());
        self.kinds.ids.remove(&old);
        self.kinds.ids.insert(name.to_vec(), id);
    }

    #[inline]
    pub fn kind_name(&self, id: KindId) -> &[u8] {
        match BUILT_IN.get(id.index()) {
            Some(row) => row.0.as_bytes(),
            None => &self.contents().kinds.names[id.index() - BUILT_IN.len()],
        }
    }

    pub fn kind_count(&self) -> usize {
        BUILT_IN.len() + self.contents().kinds.names.len()
    }
}
