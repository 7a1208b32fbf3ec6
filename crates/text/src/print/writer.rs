//! The state of printing, and the pieces that lines are made of.

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use llconv_ir::limits::{Allowance, Tally};
use llconv_ir::{
    Arena, AttributeSetId, ConstId, DataLayout, GlobalId, KindId, Module, Release, Releases, TypeId, limits, parallel,
};

use super::comments::global_use_counts;
use super::constants::unfolded_sizes;
use super::function::{Locals, TakenBlocks, taken_blocks};
use super::metadata::FieldPlans;
use super::numbering::{Numbers, Walk};
use super::type_names::TypeNames;
use crate::dialect::Syntax;

/// Appends each [`Piece`].
macro_rules! put {
    ($writer:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::print::writer::Piece::put($piece, $writer);)+
    }};
}

#[derive(Clone, Copy)]
pub(super) enum Unprintable {
    TooManyParts,
    /// A debug field holds the wrong kind of metadata.
    Misfit,
}

/// What is settled for the whole module before anything is printed.
pub(super) struct Tables {
    /// In the order in which they are printed.
    pub globals: Vec<GlobalId>,
    pub numbers: Arc<Numbers>,
    pub types: TypeNames,
    pub fields: FieldPlans,
    pub taken_blocks: TakenBlocks,
    pub global_uses: Arena<GlobalId, u32>,
    pub unfolded_sizes: Arena<ConstId, u32>,
    pub attribute_spellings: Arena<AttributeSetId, OnceLock<Vec<u8>>>,
    pub kind_spellings: Arena<KindId, OnceLock<Padded>>,
    pub program_space: u32,
}

/// What the writers of one text share.
pub(super) struct Context<'a> {
    pub module: &'a Module,
    pub module_id: &'a [u8],
    tables: &'a Tables,
    /// Whether each kind of [`Unprintable`] was met.
    reasons: [AtomicBool; 2],
    /// How many bytes all writers have finished.
    printed: Tally,
}

impl Tables {
    /// Also starts the walk that numbers groups and nodes.
    pub fn new(module: &Module) -> (Tables, Walk<'_>) {
        let mut globals = module.globals.order().to_vec();
        globals.sort_by_key(|&id| super::section(&module.globals[id]));
        let start_walk = || Walk::start(module, &globals, Arc::new(Numbers::new(module, &globals)));
        let (walk, types) = parallel::join(module.size(), start_walk, || TypeNames::new(module, &globals));
        let tables = Tables {
            globals,
            numbers: walk.numbers.clone(),
            types,
            fields: FieldPlans::new(module.release),
            taken_blocks: taken_blocks(module),
            global_uses: global_use_counts(module),
            unfolded_sizes: unfolded_sizes(module),
            attribute_spellings: Arena::filled(module.attributes.set_ids().len(), OnceLock::new()),
            program_space: DataLayout::parse(&module.data_layout, module.release).program_space,
            kind_spellings: Arena::filled(module.metadata.kind_count(), OnceLock::new()),
        };
        (tables, walk)
    }
}

impl Deref for Context<'_> {
    type Target = Tables;

    #[inline]
    fn deref(&self) -> &Tables {
        self.tables
    }
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module, module_id: &'a [u8], tables: &'a Tables) -> Context<'a> {
        Context { module, module_id, tables, reasons: Default::default(), printed: Tally::default() }
    }

    /// Makes printing fail.
    pub fn refuse(&self, reason: Unprintable) {
        self.reasons[reason as usize].store(true, Ordering::Relaxed);
    }

    pub fn count_printed(&self, text: &[u8]) {
        self.printed.add(text.len());
    }

    /// How many more bytes the text may have. None once it has too many.
    fn room(&self) -> Option<u64> {
        self.module.allowance.total().checked_sub(self.printed.sum())
    }

    pub fn check(&self) -> io::Result<()> {
        let met = |reason: Unprintable| self.reasons[reason as usize].load(Ordering::Relaxed);
        let message = if met(Unprintable::Misfit) {
            "a field of the debug info holds what text cannot have there".to_owned()
        } else if met(Unprintable::TooManyParts) {
            format!("the text of a constant or type would have more parts than the limit of {}", limits::UNFOLDED)
        } else if self.room().is_none() {
            format!("as text the module {}", Allowance::EXCEEDED)
        } else {
            return Ok(());
        };
        Err(io::Error::new(io::ErrorKind::InvalidData, message))
    }
}

pub(super) struct Writer<'a> {
    pub context: &'a Context<'a>,
    pub module: &'a Module,
    pub release: Release,
    pub locals: Locals<'a>,
    pub out: Vec<u8>,
    /// Once `out` is longer than this, printing will fail, so lists and long pieces are left out.
    room: u64,
}

impl<'a> Writer<'a> {
    pub fn new(context: &'a Context<'a>, out: Vec<u8>) -> Writer<'a> {
        let (module, room) = (context.module, context.room().unwrap_or(0));
        Writer { context, module, release: module.release, locals: Locals::default(), out, room }
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.out.len() as u64 > self.room
    }

    /// Counts work that leaves little text as if it were text. False once printing will fail.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.context.printed.add(bytes);
        self.room = self.room.saturating_sub(bytes as u64);
        !self.is_full()
    }

    #[inline]
    pub fn has(&self, feature: impl Into<Releases>) -> bool {
        self.release.has(feature)
    }

    #[inline]
    pub fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut put: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if self.is_full() {
                return;
            }
            if position > 0 {
                put!(self, separator);
            }
            put(self, item);
        }
    }

    /// The items, with commas between them.
    #[inline]
    pub fn list(&mut self, items: impl IntoIterator<Item = impl Piece>) {
        self.separated(", ", items, |writer, item| item.put(writer));
    }

    /// Pads the current line to where comments start.
    pub fn start_comment(&mut self) {
        let column = self.out.iter().rev().take(50).take_while(|&&byte| byte != b'\n').count();
        self.out.resize(self.out.len() + (50 - column).max(1), b' ');
        put!(self, "; ");
    }
}

/// Something that can be printed.
pub(super) trait Piece {
    fn put(self, writer: &mut Writer<'_>);
}

impl Piece for &[u8] {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        if self.len() < 64 || !writer.is_full() {
            writer.out.extend_from_slice(self);
        }
    }
}

impl Piece for &str {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        self.as_bytes().put(writer);
    }
}

/// Text that is copied often. A copy of fixed length needs no call of `memcpy`.
#[derive(Clone)]
pub(super) struct Padded {
    bytes: Vec<u8>,
    len: usize,
}

impl Padded {
    const LEN: usize = 16;

    pub fn new(mut bytes: Vec<u8>) -> Padded {
        let len = bytes.len();
        bytes.resize(len.max(Padded::LEN), 0);
        Padded { bytes, len }
    }
}

impl Piece for &Padded {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        let end = writer.out.len() + self.len;
        match <&[u8; Padded::LEN]>::try_from(&self.bytes[..]) {
            Ok(short) => writer.out.extend_from_slice(short),
            Err(_) => self.bytes[..].put(writer),
        }
        writer.out.truncate(end);
    }
}

impl Piece for i64 {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, (self < 0).then_some("-"), self.unsigned_abs());
    }
}

impl Piece for usize {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        (self as u64).put(writer);
    }
}

impl Piece for u32 {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        u64::from(self).put(writer);
    }
}

/// Most of a module's text is short numbers. Those are spelled in one word, with no loop and no call of `memcpy`.
impl Piece for u64 {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        /// The values of three digits, in the low bytes.
        static TRIPLES: [u32; 1000] = {
            let (mut triples, mut number) = ([0; 1000], 0);
            while number < 1000 {
                triples[number as usize] = number / 100 + ((number / 10 % 10) << 8) + ((number % 10) << 16);
                number += 1;
            }
            triples
        };
        if self >= 1_000_000 {
            return itoa::Buffer::new().format(self).put(writer);
        }
        let number = self as u32;
        let [high, low] = [number / 1000, number % 1000].map(|part| u64::from(TRIPLES[part as usize]));
        let digits = high | low << 24;
        let zeros = (digits | 1 << 40).trailing_zeros() as usize / 8;
        let end = writer.out.len() + 6 - zeros;
        writer.out.extend_from_slice(&((digits | 0x3030_3030_3030) >> (8 * zeros)).to_le_bytes());
        writer.out.truncate(end);
    }
}

impl<T: Piece> Piece for Option<T> {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        if let Some(piece) = self {
            piece.put(writer);
        }
    }
}

impl<A: Piece, B: Piece> Piece for (A, B) {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, self.0, self.1);
    }
}

impl<A: Piece, B: Piece, C: Piece> Piece for (A, B, C) {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, self.0, self.1, self.2);
    }
}

impl Piece for TypeId {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        let context = writer.context;
        context.types.spelling(context, self).put(writer);
    }
}

pub(super) fn escape_byte(out: &mut Vec<u8>, byte: u8) {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    out.extend_from_slice(&[b'\\', DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]);
}

/// Names are long, so this tests many bytes at once. That takes a `test` without branches.
#[inline(always)]
fn first_where(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    let passes = |chunk: &&[u8; 16]| !chunk.iter().fold(false, |found, &byte| found | test(byte));
    let (chunks, _) = bytes.as_chunks();
    let passed = chunks.iter().take_while(passes).count();
    if passed == chunks.len() && bytes.last_chunk().as_ref().is_some_and(passes) {
        return None;
    }
    bytes[16 * passed..].iter().position(|&byte| test(byte)).map(|position| 16 * passed + position)
}

/// A string in quotes.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Piece for Quoted<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        if writer.is_full() {
            return;
        }
        let is_special = |byte: u8| !(b' '..=b'~').contains(&byte) | (byte == b'"') | (byte == b'\\');
        let mut rest = self.0;
        put!(writer, "\"");
        while let Some(position) = first_where(rest, is_special) {
            put!(writer, &rest[..position]);
            match rest[position] {
                b'\\' if writer.has(Syntax::DoubledBackslash) => put!(writer, "\\\\"),
                byte => escape_byte(&mut writer.out, byte),
            }
            rest = &rest[position + 1..];
        }
        put!(writer, rest, "\"");
    }
}

/// The name of a value, type or comdat without its sigil, in quotes if it needs them.
pub(super) struct Name<'a>(pub &'a [u8]);

impl Piece for Name<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        if writer.is_full() {
            return;
        }
        let is_special = |byte: u8| !(byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'.') | (byte == b'_'));
        if self.0.first().is_some_and(|first| !first.is_ascii_digit()) && first_where(self.0, is_special).is_none() {
            put!(writer, self.0);
        } else {
            put!(writer, Quoted(self.0));
        }
    }
}
