//! The two formats in which clang packs code for devices: offload binaries, and the older offload bundles.
//!
//! Both have a table in front, with an offset and a size for each image. All numbers are little-endian.

use crate::bytes::{slice_at, u32_at, u64_at};
use crate::patch::{Field, Patch, range_in};
use crate::stream::skip_padding;
use crate::{Error, Kind};

pub(crate) const BINARY_MAGIC: &[u8] = b"\x10\xFF\x10\xAD";
pub(crate) const BUNDLE_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

const BINARY_HEADER: u64 = 32;
const BINARY_ENTRY: usize = 40;
const BINARY_ALIGNMENT: usize = 8;
const MAX_BUNDLE_ALIGNMENT: u64 = 4096;

pub(crate) struct Image<'a> {
    /// The processor that it is for, or else its target.
    pub(crate) name: &'a [u8],
    pub(crate) bytes: &'a [u8],
    /// Its offset and size in the table.
    place: [Field<'a>; 2],
}

/// One binary or bundle. A linker lays several end to end.
pub(crate) struct Pack<'a> {
    /// All that precedes the images.
    head: &'a [u8],
    pub(crate) images: Vec<Image<'a>>,
    /// A binary's own size.
    size: Option<Field<'a>>,
    alignment: usize,
}

/// `count` is told of each image, and may stop the reading.
pub(crate) fn packs<'a>(
    bytes: &'a [u8],
    kind: Kind,
    count: &mut dyn FnMut(u64) -> Result<(), Error>,
) -> Result<Vec<Pack<'a>>, Error> {
    let (mut packs, mut rest) = (Vec::new(), bytes);
    while !rest.is_empty() {
        let read = match kind {
            _ if Kind::of(rest) != Some(kind) => return Err(Error::damaged(kind, "something else follows it")),
            Kind::OffloadBinary => binary(rest, count)?,
            _ => bundle(rest),
        };
        let (pack, length) = read.ok_or_else(|| Error::damaged(kind, "a part of it lies outside its bounds"))?;
        pack.images.iter().try_for_each(|image| count(image.bytes.len() as u64))?;
        packs.push(pack);
        rest = skip_padding(&rest[length..]);
    }
    Ok(packs)
}

/// `place` is an offset and a size.
fn image<'a>(whole: &'a [u8], name: &'a [u8], place: &'a [u8]) -> Option<Image<'a>> {
    let bytes = slice_at(whole, u64_at(place, 0)?, u64_at(place, 8)?)?;
    Some(Image { name, bytes, place: [&place[..8], &place[8..16]] })
}

/// What precedes the images, if that holds all of the `table`.
fn head<'a>(whole: &'a [u8], images: &[Image<'a>], table_end: usize) -> Option<&'a [u8]> {
    let starts = images.iter().filter(|image| !image.bytes.is_empty()).map(|image| range_in(whole, image.bytes).start);
    whole.get(..starts.min().unwrap_or(table_end)).filter(|head| head.len() >= table_end)
}

fn binary<'a>(
    bytes: &'a [u8],
    count: &mut dyn FnMut(u64) -> Result<(), Error>,
) -> Result<Option<(Pack<'a>, usize)>, Error> {
    // Version 1 has one entry, and a key and a value for each string. Version 2 adds a count and the value's length.
    let (entries, string_size) = match u32_at(bytes, 4) {
        Some(1) => (Some(1), 16),
        Some(2) => (u64_at(bytes, 24), 24),
        _ => return Err(Error::Unsupported("an offload binary of a version that llconv does not know")),
    };
    let whole = u64_at(bytes, 8).filter(|&size| size >= BINARY_HEADER).and_then(|size| slice_at(bytes, 0, size));
    let table = || slice_at(whole?, u64_at(bytes, 16)?, entries?.checked_mul(BINARY_ENTRY as u64)?);
    let (Some(whole), Some(table)) = (whole, table()) else { return Ok(None) };
    let (mut images, mut table_end) = (Vec::new(), range_in(whole, table).end.max(BINARY_HEADER as usize));
    for entry in table.chunks_exact(BINARY_ENTRY) {
        let strings = || slice_at(whole, u64_at(entry, 8)?, u64_at(entry, 16)?.checked_mul(string_size as u64)?);
        let Some(strings) = strings() else { return Ok(None) };
        count(strings.len() as u64)?;
        let from = |offset: Option<u64>| whole.get(usize::try_from(offset?).ok()?..);
        let value = |key: &[u8]| {
            let pair = strings
                .chunks_exact(string_size)
                .find(|pair| from(u64_at(pair, 0)).is_some_and(|at| at.starts_with(key)))?;
            let rest = from(u64_at(pair, 8))?;
            rest[..rest.len().min(llconv_limits::MEMBER_NAME)]
                .split(|&byte| byte == 0)
                .next()
                .filter(|name| !name.is_empty())
        };
        let name = value(b"arch\0").or_else(|| value(b"triple\0")).unwrap_or(b"image");
        let Some(image) = image(whole, name, &entry[24..]) else { return Ok(None) };
        table_end = table_end.max(range_in(whole, strings).end);
        images.push(image);
    }
    let pack = head(whole, &images, table_end).map(|head| Pack {
        head,
        images,
        size: Some(&whole[8..16]),
        alignment: BINARY_ALIGNMENT,
    });
    Ok(pack.map(|pack| (pack, whole.len())))
}

fn bundle(bytes: &[u8]) -> Option<(Pack<'_>, usize)> {
    let (mut images, mut at) = (Vec::new(), BUNDLE_MAGIC.len() + 8);
    for _ in 0..u64_at(bytes, BUNDLE_MAGIC.len())? {
        let name = slice_at(bytes, at as u64 + 24, u64_at(bytes, at + 16)?)?;
        images.push(image(bytes, name, &bytes[at..])?);
        at += 24 + name.len();
    }
    let ranges = || images.iter().map(|image| range_in(bytes, image.bytes));
    let length = ranges().map(|range| range.end).fold(at, usize::max);
    // The format does not state its alignment.
    let offsets = ranges().fold(MAX_BUNDLE_ALIGNMENT, |bits, range| bits | range.start as u64);
    let (head, alignment) = (head(bytes, &images, at)?, 1 << offsets.trailing_zeros());
    Some((Pack { head, images, size: None, alignment }, length))
}

/// `contents` are for the images of all packs, in order. `make` is told of each growth, and may stop the writing.
pub(crate) fn replace(
    packs: &[Pack<'_>],
    contents: &[&[u8]],
    make: &mut dyn FnMut(u64) -> Result<(), Error>,
) -> Result<Vec<u8>, Error> {
    let (mut out, mut contents) = (Vec::new(), contents.iter());
    for pack in packs {
        let (mut patch, mut body) = (Patch::new(pack.head, false), Vec::new());
        let aligned = |body: &[u8]| (pack.head.len() + body.len()).next_multiple_of(pack.alignment) - pack.head.len();
        for (image, contents) in pack.images.iter().zip(contents.by_ref()) {
            make(pack.alignment as u64)?;
            body.resize(aligned(&body), 0);
            patch.set(image.place[0], (pack.head.len() + body.len()) as u64);
            patch.set(image.place[1], contents.len() as u64);
            body.extend_from_slice(contents);
        }
        if let Some(size) = pack.size {
            body.resize(aligned(&body), 0);
            patch.set(size, (pack.head.len() + body.len()) as u64);
        }
        make(pack.alignment as u64)?;
        out.resize(out.len().next_multiple_of(pack.alignment), 0);
        out.extend(patch.finish()?);
        out.extend(body);
    }
    Ok(out)
}
