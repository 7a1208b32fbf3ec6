//! The attributes that LLVM names with a keyword.

use crate::Release;

keywords! {
    /// Rows are in LLVM's own order, in which it prints attributes that take the same kind of [`Argument`].
    pub enum AttributeKind {
        Align = 1, "align", [..];
        AllocAlign = 80, "allocalign", [V15..];
        AllocKind = 82, "allockind", [V15..];
        AllocSize = 51, "allocsize", [V3_9..];
        AllocPtr = 81, "allocptr", [V15..];
        AlwaysInline = 2, "alwaysinline", [..];
        ArgMemOnly = 45, "argmemonly", [V3_7..=V15];
        Builtin = 35, "builtin", [V3_4..];
        ByRef = 69, "byref", [V12..];
        ByVal = 3, "byval", [..];
        Captures = 102, "captures", [V20..];
        Cold = 36, "cold", [V3_4..];
        Convergent = 43, "convergent", [V3_7..];
        CoroOnlyDestroyWhenComplete = 90, "coro_only_destroy_when_complete", [V18..];
        CoroElideSafe = 98, "coro_elide_safe", [V20..];
        DeadOnReturn = 103, "dead_on_return", [V21..];
        DeadOnUnwind = 91, "dead_on_unwind", [V18..];
        DenormalFpEnv = 106, "denormal_fpenv", [V23..];
        Dereferenceable = 41, "dereferenceable", [V3_5..];
        DereferenceableOrNull = 42, "dereferenceable_or_null", [V3_7..];
        DisableSanitizerInstrumentation = 78, "disable_sanitizer_instrumentation", [V14..];
        ElementType = 77, "elementtype", [V13..];
        Flatten = 108, "flatten", [V23..];
        FnRetThunkExtern = 84, "fn_ret_thunk_extern", [V15..];
        Hot = 72, "hot", [V12..];
        HybridPatchable = 95, "hybrid_patchable", [V19..];
        ImmArg = 60, "immarg", [V9..];
        InAlloca = 38, "inalloca", [V3_5..];
        InReg = 5, "inreg", [..];
        InaccessibleMemOnly = 49, "inaccessiblememonly", [V3_8..=V15];
        InaccessibleMemOrArgMemOnly = 50, "inaccessiblemem_or_argmemonly", [V3_8..=V15];
        InlineHint = 4, "inlinehint", [..];
        JumpTable = 40, "jumptable", [V3_5..];
        Memory = 86, "memory", [V16..];
        MinSize = 6, "minsize", [V3_2..];
        MustProgress = 70, "mustprogress", [V12..];
        Naked = 7, "naked", [..];
        Nest = 8, "nest", [..];
        NoAlias = 9, "noalias", [..];
        NoBuiltin = 10, "nobuiltin", [V3_3..];
        NoCallback = 71, "nocallback", [V12..];
        NoCapture = 11, "nocapture", [..=V20];
        NoCfCheck = 56, "nocf_check", [V7..];
        NoCreateUndefOrPoison = 105, "nocreateundeforpoison", [V22..];
        NoDivergenceSource = 100, "nodivergencesource", [V20..];
        NoDuplicate = 12, "noduplicate", [V3_3..];
        NoExt = 99, "noext", [V20..];
        NoFpClass = 87, "nofpclass", [V17..];
        NoFree = 62, "nofree", [V9..];
        NoIpa = 109, "noipa", [V23..];
        NoImplicitFloat = 13, "noimplicitfloat", [..];
        NoInline = 14, "noinline", [..];
        NoMerge = 66, "nomerge", [V11..];
        NoOutline = 107, "nooutline", [V23..];
        NoProfile = 73, "noprofile", [V12..];
        NoRecurse = 48, "norecurse", [V3_8..];
        NoRedZone = 16, "noredzone", [..];
        NoReturn = 17, "noreturn", [..];
        NoSanitizeBounds = 79, "nosanitize_bounds", [V15..];
        NoSanitizeCoverage = 76, "nosanitize_coverage", [V13..];
        NoSync = 63, "nosync", [V9..];
        NoUndef = 68, "noundef", [V11..];
        NoUnwind = 18, "nounwind", [..];
        NonLazyBind = 15, "nonlazybind", [V3_0..];
        NonNull = 39, "nonnull", [V3_5..];
        NullPointerIsValid = 67, "null_pointer_is_valid", [V11..];
        OptForFuzzing = 57, "optforfuzzing", [V7..];
        OptDebug = 88, "optdebug", [V18..];
        OptSize = 19, "optsize", [..];
        OptNone = 37, "optnone", [V3_4..];
        Preallocated = 65, "preallocated", [V11..];
        PresplitCoroutine = 83, "presplitcoroutine", [V15..];
        Range = 92, "range", [V19..];
        Initializes = 94, "initializes", [V19..];
        /// From 16, only on parameters. So are `readonly` and `writeonly`.
        ReadNone = 20, "readnone", [..];
        ReadOnly = 21, "readonly", [..];
        Returned = 22, "returned", [V3_3..];
        ReturnsTwice = 23, "returns_twice", [V3_0..];
        SignExt = 24, "signext", [..];
        SafeStack = 44, "safestack", [V3_7..];
        /// Spelled `address_safety` up to 3.2.
        SanitizeAddress = 30, "sanitize_address", [V3_1..];
        SanitizeAllocToken = 104, "sanitize_alloc_token", [V22..];
        SanitizeHwAddress = 55, "sanitize_hwaddress", [V6..];
        SanitizeMemTag = 64, "sanitize_memtag", [V9..];
        SanitizeMemory = 32, "sanitize_memory", [V3_3..];
        SanitizeNumericalStability = 93, "sanitize_numerical_stability", [V19..];
        SanitizeRealtime = 96, "sanitize_realtime", [V20..];
        SanitizeRealtimeBlocking = 97, "sanitize_realtime_blocking", [V20..];
        SanitizeThread = 31, "sanitize_thread", [V3_3..];
        SanitizeType = 101, "sanitize_type", [V20..];
        ShadowCallStack = 58, "shadowcallstack", [V7..];
        SkipProfile = 85, "skipprofile", [V16..];
        Speculatable = 53, "speculatable", [V5..];
        SpeculativeLoadHardening = 59, "speculative_load_hardening", [V8..];
        AlignStack = 25, "alignstack", [..];
        Ssp = 26, "ssp", [..];
        SspReq = 27, "sspreq", [..];
        SspStrong = 28, "sspstrong", [V3_3..];
        StrictFp = 54, "strictfp", [V6..];
        StructRet = 29, "sret", [..];
        SwiftAsync = 75, "swiftasync", [V13..];
        SwiftError = 47, "swifterror", [V3_9..];
        SwiftSelf = 46, "swiftself", [V3_9..];
        UwTable = 33, "uwtable", [V3_0..];
        VScaleRange = 74, "vscale_range", [V13..];
        WillReturn = 61, "willreturn", [V9..];
        Writable = 89, "writable", [V18..];
        WriteOnly = 52, "writeonly", [V3_9..];
        ZeroExt = 34, "zeroext", [..];
        /// It has only a bit in the old attribute mask, and no number.
        HotPatch = 0, "hotpatch", [V2_9..=V2_9];
    }
}

/// What an attribute takes, in the order in which LLVM sorts attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Argument {
    None,
    Type,
    Int,
    Range,
    Ranges,
}

impl AttributeKind {
    pub fn argument(self, release: Release) -> Argument {
        use AttributeKind::*;
        let since = |first: Release, argument: Argument| if release >= first { argument } else { Argument::None };
        match self {
            Align
            | AllocKind
            | AllocSize
            | Captures
            | DenormalFpEnv
            | Dereferenceable
            | DereferenceableOrNull
            | Memory
            | NoFpClass
            | AlignStack
            | VScaleRange => Argument::Int,
            ByRef | ElementType | Preallocated => Argument::Type,
            ByVal => since(Release::V9, Argument::Type),
            StructRet => since(Release::V12, Argument::Type),
            InAlloca => since(Release::V13, Argument::Type),
            UwTable => since(Release::V15, Argument::Int),
            DeadOnReturn => since(Release::V23, Argument::Int),
            Range => Argument::Range,
            Initializes => Argument::Ranges,
            _ => Argument::None,
        }
    }
}
