//! The types that atomic instructions take, beside integers.

use llconv_ir::features;

features! {
    pub(crate) enum AtomicFeature {
        /// In `load` and `store`, and for pointers also in `cmpxchg`.
        FloatsAndPointers [V3_9..],
        FloatExchange [V9..],
        /// LLVM 15 has it, but prints it without the operand's type and cannot parse that.
        PointerExchange [V16..],
        FloatVectorOperations [V19..],
        VectorLoadsAndStores [V22..],
        /// Any `atomicrmw` on them, and `xchg` on any vector.
        IntegerVectorOperations [V23..],
    }
}
