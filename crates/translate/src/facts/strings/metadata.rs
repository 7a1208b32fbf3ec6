//! Named metadata, kinds of attachment, loop hints and NVPTX's annotations.

use super::{OTHER_ABI, OTHER_LAUNCH, OTHER_SECTION, OTHER_SYMBOLS, UNINSTRUMENTED, UNPROTECTED, names};

names! {
    fn named_metadata with ["llvm.dbg.*", "llvm.named.register.*", "opencl.*", "spirv.*", "spv.*", "dx.*"] => {
        "llvm.module.flags" | "llvm.ident" | "llvm.dbg.*" | "llvm.debugify" | "llvm.mir.debugify" | "llvm.gcov"
            | "llvm.named.register.*" | "llvm.linker.options" | "llvm.printf.fmts" | "llvm.stats" | "nvvm.annotations"
            | "opencl.*" | "spirv.*" | "spv.*" | "dx.*" | "hlsl.cbs" | "omp_offload.info" | "amdgpu.lds.uses"
            | "amdgpu.named_barrier.uses" | "clang.arc.retainAutoreleasedReturnValueMarker" => [..] Note,
        "llvm.asan.globals" => [V3_5..=V14] Hint,
        "llvm.bitsets" => [V3_7..=V3_8] Request(UNPROTECTED),
        "hipe.literals" => [V3_9..] Request(OTHER_ABI),
        "cfi.functions" => [V5..] Request(UNPROTECTED),
        "aliases" | "symvers" => [V7..] Request(OTHER_SYMBOLS),
        "amdgpu.pal.metadata" => [V6..] Request(OTHER_LAUNCH),
        "wasm.custom_sections" => [V7..] Request(OTHER_SECTION),
        "llvm.commandline" => [V8..] Hint,
        "llvm.dependent-libraries" => [V9..] Request("the linker is not told of those libraries"),
        "amdgpu.pal.metadata.msgpack" => [V9..] Request(OTHER_LAUNCH),
        "llvm.pseudo_probe_desc" => [V12..] Hint,
        "llvm.embedded.objects" => [V15..] Hint,
        "llvm.tysan.globals" => [V20..] Request(UNINSTRUMENTED),
        "llvm.errno.tbaa" => [V22..] Hint,
    }
}

names! {
    /// Many kinds were read by name for some releases before they were built in.
    fn attachment with ["kernel_arg_*", "clang.*", "spirv.*", "spv.*", "arm64ec_*"] => {
        // Debug info, what a front end tells a runtime, and what one of LLVM's passes leaves for another.
        "dbg" | "DIAssignID" | "srcloc" | "heapallocsite" | "call_target" | "annotation" | "type" | "kernel_arg_*"
            | "reqd_work_group_size" | "work_group_size_hint" | "vec_type_hint" | "max_work_group_size"
            | "reqd_sub_group_size" | "intel_reqd_sub_group_size" | "clang.*" | "spirv.*" | "spv.*" | "arm64ec_*"
            | "callalign" | "PGOFuncName" | "PGOName" | "thinlto_src_file" | "thinlto_src_module" | "guid"
            | "inlined.from" | "amdgpu.noclobber" | "amdgpu.uniform" | "structurizecfg.uniform" | "is_base_value"
            | "falkor.strided.access" | "irce.loop.clone" | "loop_constrainer.loop.clone" | "wasm.index"
            | "llvm.amdgcn.lds.kernel.id" | "sandboxaux" | "sandboxvec" => [..] Note,

        "nontemporal" => [V2_7..] Hint,
        "tbaa" => [V2_9..] Hint,
        "prof" => [V3_0..] Hint,
        "fpmath" | "range" | "invariant.load" => [V3_1..] Hint,
        "tbaa.struct" => [V3_2..] Hint,
        "llvm.mem.parallel_loop_access" => [V3_3..] Hint,
        "llvm.loop" => [V3_4..] Hint,
        "nosanitize" => [V3_5..] Hint,
        "alias.scope" | "noalias" | "nonnull" => [V3_6..] Hint,
        "dereferenceable" | "dereferenceable_or_null" => [V3_7..] Hint,
        "align" | "invariant.group" | "make.implicit" | "unpredictable" => [V3_8..] Hint,
        "section_prefix" => [V4..] Hint,
        "callees" | "irr_loop" => [V6..] Hint,
        "llvm.access.group" => [V8..] Hint,
        "callback" => [V9..] Hint,
        "vcall_visibility" => [V10..] Hint,
        "misexpect" => [V10..=V11] Hint,
        "noundef" => [V12..] Hint,
        "memprof" | "callsite" => [V15..] Hint,
        "riscv-nontemporal-domain" => [V17..] Hint,
        "mmra" | "amdgpu.last.use" | "amdgpu.no.fine.grained.memory" | "amdgpu.no.remote.memory" => [V19..] Hint,
        "noalias.addrspace" | "amdgpu.ignore.denormal.mode" | "hlsl.controlflow.hint" => [V20..] Hint,
        "alloc_token" | "callee_type" | "captures" | "nofree" => [V22..] Hint,
        "nofpclass" | "inline_history" | "mem.cache_hint" | "block.uniformity.profile" | "callgraph" | "stack-protector"
            | "amdgpu.expected.active.lanes" => [V23..] Hint,

        "absolute_symbol" => [V4..] Request("the symbol is taken for an address"),
        "associated" => [V5..] Request(OTHER_SECTION),
        "llvm.preserve.access.index" => [V9..] Request(OTHER_SYMBOLS),
        "exclude" => [V15..] Request(OTHER_SECTION),
        "func_sanitize" => [V15..] Request(UNINSTRUMENTED),
        "kcfi_type" => [V16..] Request("callers that check the function's type will trap"),
        "pcsections" => [V16..] Request(UNINSTRUMENTED),
        "coro.outside.frame" => [V18..] Request("the variable may be freed with the coroutine's frame"),
        "implicit.ref" => [V22..] Request(OTHER_SECTION),
        "elf_section_properties" | "loadtime_comment" => [V23..] Request(OTHER_SECTION),
    }
}

names! {
    fn loop_hint with ["llvm.loop.unroll_and_jam.*", "llvm.loop.pipeline.*", "llvm.loop.vectorize.followup_*"] => {
        // Releases without the first take it for granted.
        "llvm.loop.mustprogress" | "llvm.loop.isvectorized" | "llvm.loop.peeled.count" => [..] Note,
        "llvm.loop.vectorize.enable" | "llvm.loop.vectorize.width" | "llvm.loop.interleave.count"
            | "llvm.loop.unroll.count" | "llvm.loop.unroll.enable" => [V3_5..] Hint,
        "llvm.loop.unroll.disable" | "llvm.loop.unroll.full" => [V3_6..] Hint,
        "llvm.loop.unroll.runtime.disable" => [V3_7..] Hint,
        "llvm.loop.distribute.enable" | "llvm.loop.licm_versioning.disable" => [V3_9..] Hint,
        "llvm.loop.unroll_and_jam.*" => [V7..] Hint,
        "llvm.loop.parallel_accesses" | "llvm.loop.disable_nonforced" | "llvm.loop.vectorize.followup_*"
            => [V8..] Hint,
        "llvm.loop.pipeline.*" => [V9..] Hint,
        "llvm.loop.vectorize.predicate.enable" | "llvm.licm.disable" => [V10..] Hint,
        "llvm.loop.vectorize.scalable.enable" => [V12..] Hint,
        "llvm.loop.align" => [V18..] Hint,
        "llvm.loop.estimated_trip_count" => [V22..] Hint,
    }
}

names! {
    /// The keys of `!nvvm.annotations`. From 21 LLVM turns most into attributes as it reads them.
    fn nvvm_annotation => {
        "kernel" | "align" | "maxntidx" | "maxntidy" | "maxntidz" | "reqntidx" | "reqntidy" | "reqntidz" | "minctasm"
            | "texture" | "surface" | "sampler" | "rdoimage" | "wroimage" | "rdwrimage" | "managed" => [..] Note,
        "maxnreg" => [V5..] Hint,
        "maxclusterrank" => [V18..] Hint,
        "grid_constant" => [V19..] Setting("the kernel works on a copy of the parameter"),
        "cluster_dim_x" | "cluster_dim_y" | "cluster_dim_z" => [V20..] Setting(OTHER_LAUNCH),
        "cluster_max_blocks" => [V21..] Hint,
    }
}
