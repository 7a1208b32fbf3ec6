//! The small enumerations of the IR, each with its bitcode number, spelling and releases.

keywords! {
    /// The numbers are those of 3.7 and later.
    pub enum Linkage {
        External = 0, "external", [..];
        Appending = 2, "appending", [..];
        Internal = 3, "internal", [..];
        DllImport = 5, "dllimport", [..=V3_4];
        DllExport = 6, "dllexport", [..=V3_4];
        ExternWeak = 7, "extern_weak", [..];
        Common = 8, "common", [..];
        Private = 9, "private", [..];
        AvailableExternally = 12, "available_externally", [..];
        LinkerPrivate = 13, "linker_private", [..=V3_4];
        LinkerPrivateWeak = 14, "linker_private_weak", [V2_8..=V3_4];
        LinkOnceOdrAutoHide = 15, "linkonce_odr_auto_hide", [V3_2..=V3_3];
        LinkerPrivateWeakDefAuto = 15, "linker_private_weak_def_auto", [V2_8..=V3_1];
        Weak = 16, "weak", [..];
        WeakOdr = 17, "weak_odr", [..];
        LinkOnce = 18, "linkonce", [..];
        LinkOnceOdr = 19, "linkonce_odr", [..];
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        use Linkage::*;
        matches!(self, Internal | Private | LinkerPrivate | LinkerPrivateWeak | LinkerPrivateWeakDefAuto)
    }
}

keywords! {
    pub enum Visibility {
        Default = 0, "default", [..];
        Hidden = 1, "hidden", [..];
        Protected = 2, "protected", [..];
    }
}

keywords! {
    pub enum DllStorage {
        Import = 1, "dllimport", [V3_5..];
        Export = 2, "dllexport", [V3_5..];
    }
}

keywords! {
    /// The general model is spelled as a bare `thread_local`.
    pub enum ThreadLocal {
        GeneralDynamic = 1, "generaldynamic", [..];
        LocalDynamic = 2, "localdynamic", [V3_2..];
        InitialExec = 3, "initialexec", [V3_2..];
        LocalExec = 4, "localexec", [V3_2..];
    }
}

keywords! {
    pub enum UnnamedAddr {
        Global = 1, "unnamed_addr", [V2_9..];
        Local = 2, "local_unnamed_addr", [V3_9..];
    }
}

keywords! {
    pub enum CodeModel {
        Tiny = 1, "tiny", [V18..];
        Small = 2, "small", [V18..];
        Kernel = 3, "kernel", [V18..];
        Medium = 4, "medium", [V18..];
        Large = 5, "large", [V18..];
    }
}

keywords! {
    /// How a linker picks among comdats of one name.
    pub enum Selection {
        Any = 1, "any", [V3_5..];
        ExactMatch = 2, "exactmatch", [V3_5..];
        Largest = 3, "largest", [V3_5..];
        /// Spelled `noduplicates` up to 12.
        NoDeduplicate = 4, "nodeduplicate", [V3_5..];
        SameSize = 5, "samesize", [V3_5..];
    }
}

keywords! {
    /// The numbers are those of the type records.
    pub enum FloatKind {
        Half = 10, "half", [V3_1..];
        BFloat = 23, "bfloat", [V11..];
        Float = 3, "float", [..];
        Double = 4, "double", [..];
        X86Fp80 = 13, "x86_fp80", [..];
        Fp128 = 14, "fp128", [..];
        PpcFp128 = 15, "ppc_fp128", [..];
    }
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X86Fp80 => 80,
            FloatKind::Fp128 | FloatKind::PpcFp128 => 128,
        }
    }
}

keywords! {
    /// A float operation shares its number with an integer one; the operand type tells them apart.
    pub enum BinaryOp {
        Add = 0, "add", [..];
        Sub = 1, "sub", [..];
        Mul = 2, "mul", [..];
        UDiv = 3, "udiv", [..];
        SDiv = 4, "sdiv", [..];
        URem = 5, "urem", [..];
        SRem = 6, "srem", [..];
        Shl = 7, "shl", [..];
        LShr = 8, "lshr", [..];
        AShr = 9, "ashr", [..];
        And = 10, "and", [..];
        Or = 11, "or", [..];
        Xor = 12, "xor", [..];
        FAdd = 0, "fadd", [..];
        FSub = 1, "fsub", [..];
        FMul = 2, "fmul", [..];
        FDiv = 4, "fdiv", [..];
        FRem = 6, "frem", [..];
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }

    /// The float operation with the same number.
    pub fn on_floats(self) -> Option<BinaryOp> {
        BinaryOp::ALL.iter().copied().rfind(|op| op.is_float() && op.code() == self.code())
    }
}

keywords! {
    pub enum CastOp {
        Trunc = 0, "trunc", [..];
        ZExt = 1, "zext", [..];
        SExt = 2, "sext", [..];
        FpToUi = 3, "fptoui", [..];
        FpToSi = 4, "fptosi", [..];
        UiToFp = 5, "uitofp", [..];
        SiToFp = 6, "sitofp", [..];
        FpTrunc = 7, "fptrunc", [..];
        FpExt = 8, "fpext", [..];
        PtrToInt = 9, "ptrtoint", [..];
        IntToPtr = 10, "inttoptr", [..];
        BitCast = 11, "bitcast", [..];
        AddrSpaceCast = 12, "addrspacecast", [V3_4..];
        PtrToAddr = 13, "ptrtoaddr", [V22..];
    }
}

keywords! {
    /// A comparison. Integer predicates come first, so they win where a spelling is shared.
    pub enum Predicate {
        Eq = 32, "eq", [..];
        Ne = 33, "ne", [..];
        Ugt = 34, "ugt", [..];
        Uge = 35, "uge", [..];
        Ult = 36, "ult", [..];
        Ule = 37, "ule", [..];
        Sgt = 38, "sgt", [..];
        Sge = 39, "sge", [..];
        Slt = 40, "slt", [..];
        Sle = 41, "sle", [..];
        FFalse = 0, "false", [..];
        FOeq = 1, "oeq", [..];
        FOgt = 2, "ogt", [..];
        FOge = 3, "oge", [..];
        FOlt = 4, "olt", [..];
        FOle = 5, "ole", [..];
        FOne = 6, "one", [..];
        FOrd = 7, "ord", [..];
        FUno = 8, "uno", [..];
        FUeq = 9, "ueq", [..];
        FUgt = 10, "ugt", [..];
        FUge = 11, "uge", [..];
        FUlt = 12, "ult", [..];
        FUle = 13, "ule", [..];
        FUne = 14, "une", [..];
        FTrue = 15, "true", [..];
    }
}

impl Predicate {
    pub fn is_float(self) -> bool {
        self >= Predicate::FFalse
    }
}

keywords! {
    pub enum RmwOp {
        Xchg = 0, "xchg", [V3_0..];
        Add = 1, "add", [V3_0..];
        Sub = 2, "sub", [V3_0..];
        And = 3, "and", [V3_0..];
        Nand = 4, "nand", [V3_0..];
        Or = 5, "or", [V3_0..];
        Xor = 6, "xor", [V3_0..];
        Max = 7, "max", [V3_0..];
        Min = 8, "min", [V3_0..];
        UMax = 9, "umax", [V3_0..];
        UMin = 10, "umin", [V3_0..];
        FAdd = 11, "fadd", [V9..];
        FSub = 12, "fsub", [V9..];
        FMax = 13, "fmax", [V15..];
        FMin = 14, "fmin", [V15..];
        UIncWrap = 15, "uinc_wrap", [V16..];
        UDecWrap = 16, "udec_wrap", [V16..];
        USubCond = 17, "usub_cond", [V20..];
        USubSat = 18, "usub_sat", [V20..];
        FMaximum = 19, "fmaximum", [V21..];
        FMinimum = 20, "fminimum", [V21..];
        FMaximumNum = 21, "fmaximumnum", [V23..];
        FMinimumNum = 22, "fminimumnum", [V23..];
    }
}

keywords! {
    pub enum Ordering {
        NotAtomic = 0, "notatomic", [..];
        Unordered = 1, "unordered", [V3_0..];
        Monotonic = 2, "monotonic", [V3_0..];
        Acquire = 3, "acquire", [V3_0..];
        Release = 4, "release", [V3_0..];
        AcqRel = 5, "acq_rel", [V3_0..];
        SeqCst = 6, "seq_cst", [V3_0..];
    }
}

impl Ordering {
    /// The strongest ordering that a failed `cmpxchg` may have beside this one on success.
    pub fn on_failure(self) -> Ordering {
        match self {
            Ordering::Release => Ordering::Monotonic,
            Ordering::AcqRel => Ordering::Acquire,
            other => other,
        }
    }
}

keywords! {
    /// The numbers are the bits that a call record sets.
    pub enum TailKind {
        Tail = 1, "tail", [..];
        MustTail = 0x4001, "musttail", [V3_5..];
        NoTail = 0x10000, "notail", [V3_8..];
    }
}

keywords! {
    /// The numbers are those of the function records.
    pub enum DebugRecord {
        Value = 61, "dbg_value", [V19..];
        Declare = 62, "dbg_declare", [V19..];
        Assign = 63, "dbg_assign", [V19..];
        Label = 65, "dbg_label", [V19..];
        DeclareValue = 66, "dbg_declare_value", [V22..];
    }
}
