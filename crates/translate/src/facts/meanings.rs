//! What stayed valid but came to mean something else, and what its absence means.

use llconv_ir::features;

features! {
    pub(crate) enum Meaning {
        /// Without `mustprogress` or `willreturn`, code that does nothing may still run for ever.
        EndlessLoops [V12..],
        /// A back end multiplies a scalable vector's length by `vscale`. LLVM 9's take it for a fixed one.
        VectorsScale [V11..],
        /// A null `nonnull` argument is poison. Before, it was undefined behaviour.
        NonNullIsPoison [V12..],
        /// So is a value that breaks `!range`, `!nonnull` or `!align`.
        BrokenAttachmentIsPoison [V17..],
        /// Before, it held for the whole function.
        DereferenceableOnEntry [V23..],
        /// Only a `strictfp` function has such calls. Before, it kept a call from being taken for a library function.
        StrictFpNeedsStrictCaller [V11..],
        /// `llvm.experimental.noalias.scope.decl` says where a scope starts. Before, it spanned a loop's iterations.
        DeclaredAliasScopes [V12..],
        /// What `!func_sanitize` holds follows the function's entry. Later it stands before it.
        FunctionSignatureAfterEntry [V15..=V16],
        /// The hashes in `!memprof` and `!callsite` are made another way.
        MemProfHashes [V20..],
        /// On a GPU, attributes say what becomes of denormals, and they are kept by default.
        DenormalsByAttribute [V11..],
        /// An AMDGPU kernel may have work groups of 1,024 unless it says otherwise. Before, it was 256.
        LargeWorkGroups [V10..],
        /// An AMDGPU kernel has hidden arguments unless it says otherwise. Before, it had to ask for them.
        HiddenArgumentsByDefault [V14..],
        /// Without a module flag, an AMDGPU kernel finds its hidden arguments where version 5 has them.
        CodeObjectV5ByDefault [V18..],
        /// Module flags protect each AArch64 function that does not opt out.
        AArch64ProtectionByFlags [V12..=V18],
        ArmProtectionByFlags [V14..=V18],
        /// Flags of 1 protect each function again, and flags of 2 leave it to the attributes.
        ProtectionFlagsOfTwo [V22..],
    }
}
