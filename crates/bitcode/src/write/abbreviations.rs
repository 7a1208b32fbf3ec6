//! The abbreviations that blocks inherit from the block info. Any release reads them, since they describe themselves.

use llconv_bitstream::Encoding::{Char6, Fixed, Literal, Vbr};
use llconv_bitstream::{Abbreviation, Defined, Encoding, FIRST_ABBREVIATION, Writer};

use crate::codes::{block, constant, function, metadata, symbol};
use crate::encoding::call;

/// The widths of abbreviation ids, which bound how many abbreviations a block can have.
pub(super) const MODULE_WIDTH: u32 = 3;
pub(super) const FUNCTION_WIDTH: u32 = 5;
pub(super) const INNER_WIDTH: u32 = 4;

pub(super) struct Inherited {
    pub(super) symbols: Vec<Defined>,
    pub(super) constants: Vec<Defined>,
    pub(super) metadata: Vec<Defined>,
    pub(super) function: Vec<Defined>,
}

const VALUE: Encoding = Vbr(6);

/// Declares the abbreviations of function blocks, and from them code that picks one and writes a record with it.
/// A row is a record's code, its single operands and their encodings, and perhaps a name for an array of values.
macro_rules! instruction_layouts {
    ($ty:ident: $($code:ident [$($operand:ident $encoding:expr),*] $($rest:ident)?;)*) => {
        fn instruction_layouts($ty: Encoding) -> Vec<Abbreviation> {
            vec![$(
                Abbreviation::new(function::$code, &[$($encoding),*])$(.with_array(instruction_layouts!(@value $rest)))?
            ),*]
        }

        /// Writes a record with the first abbreviation that holds it. A type's number has `type_width` bits.
        #[inline(always)]
        pub(super) fn write_instruction(out: &mut Writer, type_width: u32, code: u64, operands: &[u64]) {
            let ($ty, mut ids) = (Fixed(type_width), FIRST_ABBREVIATION..);
            $(
                let id = ids.next().unwrap_or_default();
                if let (function::$code, &[$($operand,)* $(ref $rest @ ..)?]) = (code, operands)
                    $(&& $encoding.holds($operand))*
                {
                    return out.record_as(
                        id,
                        <[u64]>::len(&[$($operand),*]),
                        #[inline(always)]
                        |_sink| { $(_sink.put($encoding, $operand);)* },
                        None$(.or(Some($rest)))?,
                    );
                }
            )*
            out.record(code, operands);
        }
    };
    (@value $rest:ident) => { VALUE };
}

instruction_layouts! { ty:
    LOAD [pointer VALUE, loaded ty, align Vbr(4), volatile Fixed(1)];
    LOAD [pointer VALUE, align Vbr(4), volatile Fixed(1)];
    STORE [pointer VALUE, value VALUE, align Vbr(4), volatile Fixed(1)];
    STORE_OLD [pointer VALUE, value VALUE, align Vbr(4), volatile Fixed(1)];
    BINARY [left VALUE, right VALUE, op Fixed(4)];
    BINARY [left VALUE, right VALUE, op Fixed(4), flags Fixed(8)];
    CAST [value VALUE, to ty, op Fixed(4)];
    CAST [value VALUE, to ty, op Fixed(4), flags Fixed(9)];
    COMPARE [left VALUE, right VALUE, predicate Fixed(6)];
    GEP [flags Fixed(3), source ty] values;
    RET [];
    RET [value VALUE];
    BR [target VALUE];
    BR [if_true VALUE, if_false VALUE, condition VALUE];
    UNREACHABLE [];
    CALL [attributes VALUE, bits Literal(call::EXPLICIT_TYPE), called ty] values;
    CALL [attributes VALUE, bits Literal(call::EXPLICIT_TYPE | 1), called ty] values;
    LOCATION [line VALUE, column VALUE, scope VALUE, inlined_at VALUE];
    LOCATION [line VALUE, column VALUE, scope VALUE, inlined_at VALUE, implicit Fixed(1)];
    LOCATION [line VALUE, column VALUE, scope VALUE, inlined_at VALUE, implicit Fixed(1), group VALUE, rank Fixed(3)];
    LOCATION_AGAIN [];
    DEBUG_PLAIN_VALUE [location Vbr(7), variable Vbr(7), expression Vbr(7), value Vbr(7)];
}

impl Inherited {
    /// Writes the block info. `ty` is the encoding of a type's number.
    pub(super) fn write(out: &mut Writer, ty: Encoding) -> Inherited {
        let name = |code: u64, character: Encoding| Abbreviation::new(code, &[Vbr(8)]).with_array(character);
        let string = |code: u64, character: Encoding| Abbreviation::new(code, &[]).with_array(character);
        let symbols = vec![
            name(symbol::VALUE, Char6),
            name(symbol::BLOCK, Char6),
            name(symbol::VALUE, Fixed(7)),
            name(symbol::BLOCK, Fixed(7)),
            name(symbol::VALUE, Fixed(8)),
        ];
        let constants = vec![
            Abbreviation::new(constant::INTEGER, &[Vbr(8)]),
            Abbreviation::new(constant::SET_TYPE, &[ty]),
            Abbreviation::new(constant::NULL, &[]),
            Abbreviation::new(constant::CAST, &[Fixed(4), ty, Vbr(8)]),
            string(constant::C_STRING, Char6),
            string(constant::C_STRING, Fixed(7)),
            string(constant::C_STRING, Fixed(8)),
            string(constant::STRING, Fixed(8)),
        ];
        let location = [Fixed(1), Vbr(6), Vbr(8), Vbr(6), Vbr(6)];
        let metadata = vec![
            Abbreviation::new(metadata::STRINGS, &[Vbr(6), Vbr(6)]).with_blob(),
            Abbreviation::new(metadata::LOCATION, &location),
            Abbreviation::new(metadata::LOCATION, &[&location[..], &[Fixed(1)]].concat()),
            Abbreviation::new(metadata::LOCATION, &[&location[..], &[Fixed(1), Vbr(6), Fixed(3)]].concat()),
            string(metadata::STRING, Fixed(8)),
        ];
        let [symbols, constants, metadata, function] = out.block_info([
            (block::SYMBOLS, symbols),
            (block::CONSTANTS, constants),
            (block::METADATA, metadata),
            (block::FUNCTION, instruction_layouts(ty)),
        ]);
        Inherited { symbols, constants, metadata, function }
    }

    /// The abbreviation of the record that holds many strings.
    pub(super) fn for_strings(&self) -> &Defined {
        &self.metadata[0]
    }

    #[inline]
    pub(super) fn for_metadata(&self, code: u64) -> &[Defined] {
        if matches!(code, metadata::LOCATION | metadata::STRING) { &self.metadata[1..] } else { &[] }
    }
}
