//! The numbers of blocks and records. Some were reused; their names then say for which releases they hold.

macro_rules! codes {
    ($(pub mod $block:ident { $($name:ident = $code:literal,)* })*) => {$(
        #[allow(dead_code, reason = "some records are only named, in dumps")]
        pub(crate) mod $block {
            $(pub(crate) const $name: u64 = $code;)*

            pub(crate) const NAMES: &[(u64, &str)] = &[$(($code, stringify!($name)),)*];
        }
    )*};
}

codes! {
    pub mod block {
        BLOCK_INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12,
        IDENTIFICATION = 13, SYMBOLS = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17, USE_LISTS = 18,
        MODULE_PATHS = 19, SUMMARY = 20, BUNDLE_TAGS = 21, METADATA_KINDS = 22, STRING_TABLE = 23, FULL_SUMMARY = 24,
        SYMBOL_TABLE = 25, SYNC_SCOPES = 26, TYPES_2X = 10, TYPE_NAMES_2X = 13,
    }
    pub mod identification {
        PRODUCER = 1, EPOCH = 2,
    }
    pub mod module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASM = 4, SECTION_NAME = 5, DEPENDENT_LIBRARY = 6, VARIABLE = 7,
        FUNCTION = 8, ALIAS_OLD = 9, PURGE_VALUES = 10, GC_NAME = 11, COMDAT = 12, SYMBOLS_OFFSET = 13, ALIAS = 14,
        METADATA_COUNT = 15, SOURCE_FILENAME = 16, HASH = 17, IFUNC = 18, ASM_PROPERTY = 19, GUIDS = 20,
    }
    pub mod attribute {
        MASKS = 1, LIST = 2, GROUP = 3,
    }
    pub mod types {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7, POINTER = 8, FUNCTION_OLD = 9,
        HALF = 10, ARRAY = 11, VECTOR = 12, X86_FP80 = 13, FP128 = 14, PPC_FP128 = 15, METADATA = 16, X86_MMX = 17,
        STRUCT = 18, NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21, TOKEN = 22, BFLOAT = 23, X86_AMX = 24,
        OPAQUE_POINTER = 25, TARGET = 26, BYTE = 27, STRUCT_2X = 10, UNION_2_7 = 17,
    }
    pub mod constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, GEP_OLD = 12, SELECT = 13, EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15,
        SHUFFLE = 16, COMPARE = 17, ASM_2_7 = 18, RESIZING_SHUFFLE = 19, INBOUNDS_GEP = 20, BLOCK_ADDRESS = 21,
        DATA = 22, ASM_3_2 = 23, GEP_IN_RANGE_INDEX = 24, UNARY = 25, POISON = 26, DSO_LOCAL_EQUIVALENT = 27,
        ASM_13 = 28, NO_CFI = 29, ASM = 30, GEP_IN_RANGE = 31, GEP = 32, PTR_AUTH_19 = 33, PTR_AUTH = 34, BYTE = 35,
        WIDE_BYTE = 36,
    }
    pub mod function {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, GEP_OLD = 4, SELECT_OLD = 5, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7,
        SHUFFLE = 8, COMPARE_OLD = 9, RET = 10, BR = 11, SWITCH = 12, INVOKE = 13, UNWIND = 14, UNREACHABLE = 15,
        PHI = 16, MALLOC = 17, FREE = 18, ALLOCA = 19, LOAD = 20, STORE_2_0 = 21, CALL_2_7 = 22, VA_ARG = 23,
        STORE_OLD = 24, GET_RESULT = 25, EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28, SELECT = 29,
        INBOUNDS_GEP_OLD = 30, INDIRECT_BR = 31, LOCATION_2_7 = 32, LOCATION_AGAIN = 33, CALL = 34, LOCATION = 35,
        FENCE = 36, CMPXCHG_OLD = 37, ATOMIC_RMW_OLD = 38, RESUME = 39, LANDING_PAD_OLD = 40, ATOMIC_LOAD = 41,
        ATOMIC_STORE_OLD = 42, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46, LANDING_PAD = 47,
        CLEANUP_RET = 48, CATCH_RET = 49, CATCH_PAD = 50, CLEANUP_PAD = 51, CATCH_SWITCH = 52, BUNDLE = 55, UNARY = 56,
        CALL_BR = 57, FREEZE = 58, ATOMIC_RMW = 59, BLOCK_ADDRESS_USERS = 60, DEBUG_VALUE = 61, DEBUG_DECLARE = 62,
        DEBUG_ASSIGN = 63, DEBUG_PLAIN_VALUE = 64, DEBUG_LABEL = 65, DEBUG_DECLARE_VALUE = 66,
    }
    pub mod metadata {
        STRING = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, LOCATION = 7, TYPED_NODE = 8,
        LOCAL_NODE = 9, NAMED = 10, ATTACHMENT = 11, GENERIC = 12, SUBRANGE = 13, ENUMERATOR = 14, BASIC_TYPE = 15,
        FILE = 16, DERIVED_TYPE = 17, COMPOSITE_TYPE = 18, SUBROUTINE_TYPE = 19, COMPILE_UNIT = 20, SUBPROGRAM = 21,
        LEXICAL_BLOCK = 22, LEXICAL_BLOCK_FILE = 23, NAMESPACE = 24, TEMPLATE_TYPE = 25, TEMPLATE_VALUE = 26,
        GLOBAL_VARIABLE = 27, LOCAL_VARIABLE = 28, EXPRESSION = 29, OBJC_PROPERTY = 30, IMPORTED_ENTITY = 31,
        MODULE = 32, MACRO = 33, MACRO_FILE = 34, STRINGS = 35, GLOBAL_ATTACHMENT = 36, GLOBAL_EXPRESSION = 37,
        INDEX_OFFSET = 38, INDEX = 39, LABEL = 40, STRING_TYPE = 41, COMMON_BLOCK = 44, GENERIC_SUBRANGE = 45,
        ARG_LIST = 46, ASSIGN_ID = 47, SUBRANGE_TYPE = 48, FIXED_POINT_TYPE = 49, NODE_2_7 = 2, LOCAL_NODE_2_7 = 3,
        NAMED_2_7 = 5, ATTACHMENT_2_7 = 7,
    }
    pub mod symbol {
        VALUE = 1, BLOCK = 2, FUNCTION = 3,
    }
    pub mod use_list {
        VALUE = 1, BLOCK = 2,
    }
    pub mod table {
        ENTRY = 1,
    }
}
