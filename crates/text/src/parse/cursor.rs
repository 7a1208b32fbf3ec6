//! Reads tokens straight from the bytes. Each function leaves the position at the start of the next token.

use std::borrow::Cow;

use super::error::{Failure, Parse, invalid};
use super::parser::Parser;
use super::symbols::Label;

const WORD: u8 = 1;
const NAME: u8 = 2;
const BLANK: u8 = 4;
/// Might start a comment.
const COMMENT: u8 = 8;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            b' ' | b'\t' | b'\n' | b'\r' | 0 => BLANK,
            b';' | b'/' => COMMENT,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    is(byte, NAME)
}

/// The value and length of one to seven leading digits. It has no loop, whose end a processor would mispredict.
#[inline(always)]
fn short_decimal(bytes: [u8; 8]) -> Option<(u64, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (digits.wrapping_add(EACH_BYTE * (0x80 - 10)) | digits) & (EACH_BYTE * 0x80);
    let length = above_nine.trailing_zeros() / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    // Neighbouring digits are joined, then pairs, then groups of four.
    let digits = digits << (64 - 8 * length);
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xffff_ffff, length as usize))
}

/// Resolves `\\` and `\XX`. A line break is a line feed, however the file was saved.
pub(super) fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr2(b'\\', b'\r', raw).is_none() {
        return Cow::Borrowed(raw);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), raw);
    loop {
        let byte;
        (byte, rest) = match rest {
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\r', b'\n', rest @ ..] => (b'\n', rest),
            [b'\\', high, low, rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(*high) << 4 | digit(*low), rest)
            }
            [byte, rest @ ..] => (*byte, rest),
            [] => return Cow::Owned(bytes),
        };
        bytes.push(byte);
    }
}

impl<'a> Parser<'a> {
    /// Zero past the end.
    #[inline]
    pub fn byte_at(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.position)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.position..).unwrap_or_default()
    }

    /// The bytes from `start` on that pass a test.
    #[inline(always)]
    pub fn run(&self, start: usize, test: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.text.get(start..).unwrap_or_default();
        &rest[..rest.iter().position(|&byte| !test(byte)).unwrap_or(rest.len())]
    }

    /// The start of the first token at or after `offset`.
    #[inline(always)]
    pub fn token_start(&self, mut offset: usize) -> usize {
        offset += usize::from(self.byte_at(offset) == b' ');
        if is(self.byte_at(offset), BLANK | COMMENT) { self.skip_blanks_and_comments(offset) } else { offset }
    }

    #[inline(never)]
    fn skip_blanks_and_comments(&self, mut offset: usize) -> usize {
        loop {
            offset += self.run(offset, |byte| is(byte, BLANK)).len();
            if !is(self.byte_at(offset), COMMENT) {
                return offset;
            }
            offset += match self.text.get(offset..).unwrap_or_default() {
                rest @ [b';', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => match memchr::memmem::find(rest, b"*/") {
                    Some(length) => length + "/**/".len(),
                    None => return offset,
                },
                _ => return offset,
            };
        }
    }

    /// Moves past `length` bytes and the blanks after them.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.position = self.token_start(self.position + length);
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == byte;
        if is_next {
            self.advance(1);
        }
        is_next
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Parse<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Box<Failure> {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    pub fn eat_ellipsis(&mut self) -> bool {
        let is_next = self.rest().starts_with(b"...");
        if is_next {
            self.advance("...".len());
        }
        is_next
    }

    /// Takes a comma, unless an attachment follows it.
    #[inline]
    pub fn eat_operand_comma(&mut self) -> bool {
        self.peek() == b',' && self.byte_at(self.token_start(self.position + 1)) != b'!' && self.eat(b',')
    }

    /// Items between commas, up to and including `close`.
    #[inline]
    pub fn list_until(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Parse<()>) -> Parse<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return if self.eat(close) {
                    Ok(())
                } else {
                    Err(self.expected(&format!("`,` or `{}`", char::from(close))))
                };
            }
        }
    }

    pub fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.expect(b'(')?;
        let result = inner(self)?;
        self.expect(b')')?;
        Ok(result)
    }

    /// Whether what starts before `offset` and goes on there is a label.
    #[inline]
    fn ends_as_label(&self, offset: usize) -> bool {
        self.byte_at(offset + self.run(offset, is_name_byte).len()) == b':'
    }

    /// The keyword that is next; empty if that is a label or no word.
    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        let word = self.run(self.position, |byte| is(byte, WORD));
        if self.ends_as_label(self.position + word.len()) { &[] } else { word }
    }

    #[inline(always)]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let end = self.position + keyword.len();
        let is_next =
            self.rest().starts_with(keyword.as_bytes()) && !is(self.byte_at(end), WORD) && !self.ends_as_label(end);
        if is_next {
            self.advance(keyword.len());
        }
        is_next
    }

    #[inline]
    pub fn expect_keyword(&mut self, keyword: &str) -> Parse<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected(&format!("`{keyword}`"))) }
    }

    /// Takes `name:` and gives the name.
    #[inline]
    pub fn field_name(&mut self) -> Option<&'a [u8]> {
        let name = self.run(self.position, is_name_byte);
        (!name.is_empty() && self.byte_at(self.position + name.len()) == b':').then(|| {
            self.advance(name.len() + 1);
            name
        })
    }

    /// The decimal number at `start` and where it ends. None if there is none, or it is too large.
    #[inline(always)]
    pub fn digits_at(&self, start: usize) -> Option<(u64, usize)> {
        if let Some(&bytes) = self.text.get(start..).and_then(<[u8]>::first_chunk)
            && let Some((number, length)) = short_decimal(bytes)
        {
            return Some((number, start + length));
        }
        self.long_decimal(start)
    }

    #[inline(never)]
    fn long_decimal(&self, start: usize) -> Option<(u64, usize)> {
        let (mut number, mut end) = (0u64, start);
        while let digit @ 0..=9 = self.byte_at(end).wrapping_sub(b'0') {
            number = number.checked_mul(10)?.checked_add(digit.into())?;
            end += 1;
        }
        (end > start).then_some((number, end))
    }

    #[inline]
    pub fn at_unsigned(&self) -> bool {
        matches!(self.rest(), [b'0'..=b'9', ..] | [b'u', b'0', b'x', ..])
    }

    /// A number that fits `T`.
    #[inline(always)]
    pub fn unsigned<T: TryFrom<u64>>(&mut self) -> Parse<T> {
        if let Some((number, end)) = self.digits_at(self.position)
            && let Ok(number) = T::try_from(number)
        {
            self.position = self.token_start(end);
            return Ok(number);
        }
        self.rare_unsigned()
    }

    #[cold]
    fn rare_unsigned<T: TryFrom<u64>>(&mut self) -> Parse<T> {
        let found = self.digits_at(self.position).or_else(|| self.hexadecimal());
        let Some((number, end)) = found else { return Err(self.expected("an unsigned number of at most 64 bits")) };
        let number = T::try_from(number).map_err(|_| invalid(self.position, "this number is too large"))?;
        self.position = self.token_start(end);
        Ok(number)
    }

    fn hexadecimal(&self) -> Option<(u64, usize)> {
        let word = self.peek_word();
        let number = u64::from_str_radix(str::from_utf8(word.strip_prefix(b"u0x")?).ok()?, 16).ok()?;
        Some((number, self.position + word.len()))
    }

    #[inline]
    pub fn signed(&mut self) -> Parse<i64> {
        let negative = self.peek() == b'-';
        let found = self.digits_at(self.position + usize::from(negative)).and_then(|(magnitude, end)| {
            Some((if negative { 0i64.checked_sub_unsigned(magnitude)? } else { magnitude.try_into().ok()? }, end))
        });
        let Some((number, end)) = found else { return self.rare_signed() };
        self.position = self.token_start(end);
        Ok(number)
    }

    #[cold]
    fn rare_signed(&mut self) -> Parse<i64> {
        let failure = self.expected("a signed number of at most 64 bits");
        self.big_integer().ok().and_then(|number| i64::try_from(number).ok()).ok_or(failure)
    }

    /// What stands between quotes that open at `start`.
    #[inline]
    pub fn quoted_at(&self, start: usize) -> Option<&'a [u8]> {
        let rest = self.text.get(start..)?.strip_prefix(b"\"")?;
        Some(&rest[..memchr::memchr(b'"', rest)?])
    }

    /// A string with its escapes left in.
    #[inline]
    pub fn raw_string(&mut self) -> Parse<&'a [u8]> {
        match self.quoted_at(self.position) {
            Some(raw) => {
                self.advance(raw.len() + 2);
                Ok(raw)
            }
            None if self.peek() == b'"' => Err(invalid(self.position, "this string has no closing quote")),
            None => Err(self.expected("a string")),
        }
    }

    pub fn string(&mut self) -> Parse<Cow<'a, [u8]>> {
        self.raw_string().map(unescape)
    }

    pub fn owned_string(&mut self) -> Parse<Vec<u8>> {
        self.string().map(Cow::into_owned)
    }

    /// A name or number after the sigil that is next, or a name in bare quotes.
    #[inline]
    pub fn label(&mut self) -> Parse<Label<'a>> {
        let start = self.position + usize::from(self.peek() != b'"');
        if let Some((number, end)) = self.digits_at(start) {
            let number = u32::try_from(number).map_err(|_| invalid(start, "this number is too large"))?;
            self.position = self.token_start(end);
            return Ok(Label::Number(number));
        }
        if self.byte_at(start) == b'"' {
            self.position = start;
            return self.string().map(Label::Name);
        }
        match self.run(start, is_name_byte) {
            [] => Err(invalid(self.position, format!("expected a name or number after `{}`", char::from(self.peek())))),
            name => {
                self.position = self.token_start(start + name.len());
                Ok(Label::Name(name.into()))
            }
        }
    }

    /// The token at `at`, roughly: enough to skip it or to show it.
    pub fn token_at(&self, at: usize) -> &'a [u8] {
        let start = at + usize::from(matches!(self.byte_at(at), b'%' | b'@' | b'!' | b'#' | b'^' | b'+'));
        let length = self.quoted_at(start).map_or(self.run(start, is_name_byte).len(), |raw| raw.len() + 2);
        self.text.get(at..(start + length).max(at + 1)).unwrap_or_default()
    }

    pub fn skip_token(&mut self) {
        self.advance(self.token_at(self.position).len());
    }

    pub fn describe_token(&self, at: usize) -> String {
        match self.token_at(at) {
            [] => "the end of the text".to_owned(),
            [byte] if !byte.is_ascii_graphic() => format!("the byte 0x{byte:02X}"),
            token => {
                let line = token.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or(token);
                format!("`{}`", String::from_utf8_lossy(&line[..line.len().min(200)]))
            }
        }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Box<Failure> {
        invalid(self.position, format!("expected {what}, found {}", self.describe_token(self.position)))
    }

    /// An error that starts with the token at `at`.
    #[cold]
    pub fn about_token(&self, at: usize, complaint: &str) -> Box<Failure> {
        invalid(at, format!("{} {complaint}", self.describe_token(at)))
    }
}
