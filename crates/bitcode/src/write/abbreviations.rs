//! The abbreviations that blocks inherit from the block info. Any release reads them, since they describe themselves.

use llconv_bitstream::Encoding::{Char6, Fixed, Literal, Vbr};
use llconv_bitstream::{Abbreviation, Defined, Encoding, Writer};

use crate::codes::{block, constant, function, metadata, symbol};

/// The widths of abbreviation ids, which bound how many abbreviations a block can have.
pub(super) const FUNCTION_WIDTH: u32 = 5;
pub(super) const INNER_WIDTH: u32 = 4;

pub(super) struct Inherited {
    pub(super) symbols: Vec<Defined>,
    pub(super) constants: Vec<Defined>,
    pub(super) metadata: Vec<Defined>,
    pub(super) function: Vec<Defined>,
    /// For each function record code, its run of `function`.
    function_runs: Vec<(usize, usize)>,
}

/// Those of one code stay together.
fn instruction_layouts(ty: Encoding) -> Vec<(u64, Abbreviation)> {
    let (value, number) = (Vbr(6), Vbr(7));
    let plain = |code: u64, operands: &[Encoding]| (code, Abbreviation::new(code, operands));
    let array = |code: u64, operands: &[Encoding]| (code, Abbreviation::new(code, operands).with_array(value));
    vec![
        plain(function::LOAD, &[value, ty, Vbr(4), Fixed(1)]),
        plain(function::LOAD, &[value, Vbr(4), Fixed(1)]),
        plain(function::STORE, &[value, value, Vbr(4), Fixed(1)]),
        plain(function::STORE_OLD, &[value, value, Vbr(4), Fixed(1)]),
        plain(function::BINARY, &[value, value, Fixed(4)]),
        plain(function::BINARY, &[value, value, Fixed(4), Fixed(8)]),
        plain(function::CAST, &[value, ty, Fixed(4)]),
        plain(function::CAST, &[value, ty, Fixed(4), Fixed(9)]),
        plain(function::COMPARE, &[value, value, Fixed(6)]),
        array(function::GEP, &[Fixed(3), ty]),
        plain(function::RET, &[]),
        plain(function::RET, &[value]),
        plain(function::BR, &[value]),
        plain(function::BR, &[value, value, value]),
        plain(function::UNREACHABLE, &[]),
        array(function::CALL, &[value, Literal(crate::encoding::call::EXPLICIT_TYPE), ty]),
        array(function::CALL, &[value, Literal(crate::encoding::call::EXPLICIT_TYPE | 1), ty]),
        plain(function::LOCATION, &[value, value, value, value]),
        plain(function::LOCATION, &[value, value, value, value, Fixed(1)]),
        plain(function::LOCATION, &[value, value, value, value, Fixed(1), value, Fixed(3)]),
        plain(function::LOCATION_AGAIN, &[]),
        plain(function::DEBUG_PLAIN_VALUE, &[number, number, number, number]),
    ]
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
        let (codes, instructions): (Vec<u64>, Vec<Abbreviation>) = instruction_layouts(ty).into_iter().unzip();
        let run = |code: u64| {
            let start = codes.iter().position(|&other| other == code).unwrap_or(0);
            (start, start + codes.iter().filter(|&&other| other == code).count())
        };
        let function_runs = (0..=function::DEBUG_PLAIN_VALUE).map(run).collect();
        let [symbols, constants, metadata, function] = out.block_info([
            (block::SYMBOLS, symbols),
            (block::CONSTANTS, constants),
            (block::METADATA, metadata),
            (block::FUNCTION, instructions),
        ]);
        Inherited { symbols, constants, metadata, function, function_runs }
    }

    #[inline]
    pub(super) fn for_instruction(&self, code: u64) -> &[Defined] {
        self.function_runs.get(code as usize).map_or(&[], |&(start, end)| &self.function[start..end])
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
