//! Puts bitcode of LLVM 14 together by hand, for what no text can say.

use llconv_bitstream::{Abbreviation, Writer};

/// A code, and then the operands.
pub type Record = Vec<u64>;

pub const MAGIC: [u8; 4] = *b"BC\xc0\xde";

#[derive(Clone, Default)]
pub struct Bitcode {
    /// In place of LLVM 14.
    pub producer: Option<&'static str>,
    pub attribute_groups: Vec<Record>,
    pub attribute_lists: Vec<Record>,
    pub types: Vec<Record>,
    pub globals: Vec<Record>,
    pub constants: Vec<Record>,
    pub metadata: Vec<Record>,
    /// Each with its instructions and then its attachments.
    pub bodies: Vec<(Vec<Record>, Vec<Record>)>,
    pub strings: Vec<u8>,
}

fn records(out: &mut Writer, records: &[Record]) {
    records.iter().for_each(|record| out.record(record[0], &record[1..]));
}

fn block(out: &mut Writer, id: u64, contents: &[Record]) {
    if !contents.is_empty() {
        out.enter(id, 4, &[]);
        records(out, contents);
        out.exit();
    }
}

impl Bitcode {
    pub fn finish(&self) -> Vec<u8> {
        let mut out = Writer::new(MAGIC);
        block(&mut out, 13, &[string(1, self.producer.unwrap_or("LLVM14.0.0")), vec![2, 0]]);
        out.enter(8, 3, &[]);
        out.record(1, &[2]);
        block(&mut out, 10, &self.attribute_groups);
        block(&mut out, 9, &self.attribute_lists);
        block(&mut out, 17, &self.types);
        records(&mut out, &self.globals);
        block(&mut out, 11, &self.constants);
        block(&mut out, 15, &self.metadata);
        for (instructions, attachments) in &self.bodies {
            out.enter(12, 4, &[]);
            records(&mut out, instructions);
            block(&mut out, 16, attachments);
            out.exit();
        }
        out.exit();
        out.enter(23, 3, &[]);
        let blob = out.define(Abbreviation::new(1, &[]).with_blob());
        out.blob(&blob, 1, &[], &self.strings);
        out.exit();
        out.finish()
    }
}

pub fn string(code: u64, text: &str) -> Record {
    [code].into_iter().chain(text.bytes().map(u64::from)).collect()
}

/// An unnamed variable. `initializer` is the number of a value.
pub fn variable(ty: u64, initializer: Option<u64>) -> Record {
    vec![7, 0, 0, ty, 2, initializer.map_or(0, |value| value + 1), 0, 0, 0]
}

/// An unnamed function with a body.
pub fn function(ty: u64) -> Record {
    vec![8, 0, 0, ty, 0, 0, 0, 0, 0, 0, 0]
}

/// Arrays of one element around an `i8`, as a variable's type.
pub fn nested_type(depth: u64) -> Vec<u8> {
    let types = [vec![7, 8]].into_iter().chain((1..depth).map(|outer| vec![11, 1, outer - 1])).collect();
    Bitcode { types, globals: vec![variable(depth - 1, None)], ..Bitcode::default() }.finish()
}

/// Sums around an address, as an initializer. If `doubles`, each adds the one before to itself.
pub fn nested_constant(depth: u64, doubles: bool) -> Vec<u8> {
    let sums = (1..depth).map(|inner| vec![10, 0, inner, if doubles { inner } else { 1 }]);
    let constants = [vec![1, 0], vec![11, 9, 1, 0]].into_iter().chain(sums).collect();
    let (types, globals) = (vec![vec![7, 64], vec![8, 0, 0]], vec![variable(0, Some(depth))]);
    Bitcode { types, globals, constants, ..Bitcode::default() }.finish()
}
