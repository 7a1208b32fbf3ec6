//! Changes bitcode record by record, and keeps the stream well-formed.

use fastrand::Rng;
use llconv_bitstream::{Abbreviation, BLOCK_INFO, Block, BlockInfo, Encoding, Entry, Record, Writer};

const DEEPEST: usize = 8;

#[derive(Clone)]
enum Item<'a> {
    Enter(u64),
    Exit,
    Record { code: u64, operands: Vec<u64>, blob: &'a [u8] },
}

fn read(bytes: &[u8]) -> Option<Vec<Item<'_>>> {
    let (mut open, mut info) = (vec![Block::top_level(bytes, 4)], BlockInfo::default());
    let (mut items, mut record) = (Vec::new(), Record::default());
    while open.len() > 1 || open[0].bits_left() >= 64 {
        match open.last_mut()?.next(&mut record).ok()? {
            Entry::Block(header) if header.id == BLOCK_INFO => info.read(header).ok()?,
            Entry::Block(header) if open.len() < DEEPEST => {
                items.push(Item::Enter(header.id));
                open.push(header.open(&info));
            }
            Entry::End if open.len() > 1 => {
                items.push(Item::Exit);
                open.pop();
            }
            Entry::Record(code) if open.len() > 1 => {
                items.push(Item::Record { code, operands: record.operands.to_vec(), blob: record.blob });
            }
            _ => return None,
        }
    }
    Some(items)
}

fn write(items: &[Item<'_>]) -> Vec<u8> {
    let mut out = Writer::new(*b"BC\xc0\xde");
    for item in items {
        match item {
            Item::Enter(id) => out.enter(*id, 6, &[]),
            Item::Exit => _ = out.exit(),
            Item::Record { code, operands, blob: [] } => out.record(*code, operands),
            Item::Record { code, operands, blob } => {
                let defined = out.define(Abbreviation::new(*code, &vec![Encoding::Vbr(6); operands.len()]).with_blob());
                out.blob(&defined, *code, operands, blob);
            }
        }
    }
    out.finish()
}

fn number_near(old: u64, dice: &mut Rng) -> u64 {
    match dice.u8(..8) {
        0 | 1 => old.wrapping_add_signed(dice.i64(-3..=3)),
        2 => old ^ 1 << dice.u8(..20),
        3 => (u64::MAX >> dice.u8(..64)).wrapping_add(dice.u64(..2)),
        4 => dice.u64(..64),
        5 => dice.u64(..3),
        _ => dice.u64(..=old.saturating_add(2)),
    }
}

fn change(items: &mut Vec<Item<'_>>, dice: &mut Rng) {
    let at = dice.usize(..items.len());
    let near = (at + dice.usize(..9)).saturating_sub(4).min(items.len() - 1);
    let Item::Record { code, operands, .. } = &mut items[at] else { return };
    let field = dice.usize(..=operands.len());
    match dice.u8(..16) {
        0 => *code = dice.u64(..70),
        1 => operands.truncate(field),
        2 => operands.insert(field, number_near(0, dice)),
        3 => drop(items.remove(at)),
        4 => items.insert(near, items[at].clone()),
        5 => items.swap(at, near),
        _ => match operands.get_mut(field) {
            Some(operand) => *operand = number_near(*operand, dice),
            None => operands.push(number_near(1, dice)),
        },
    }
}

pub fn mutate(bytes: &[u8], dice: &mut Rng) -> Option<Vec<u8>> {
    let mut items = read(bytes).filter(|items| items.len() > 3)?;
    (0..dice.usize(1..=3)).for_each(|_| change(&mut items, dice));
    Some(write(&items))
}
