use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Encoding::{Char6, Fixed, Vbr};
use crate::{Abbreviation, Block, BlockInfo, Cursor, Entry, Error, Record, Writer};

/// The records of a stream's only block.
fn records(bytes: &[u8]) -> Result<Vec<(u64, Vec<u64>)>, Error> {
    let (mut record, mut records) = (Record::default(), Vec::new());
    let Entry::Block(header) = Block::top_level(bytes, 4).next(&mut record)? else { panic!("no block") };
    let mut block = header.open(&BlockInfo::default());
    while let Some(code) = block.next_record(&mut record)? {
        records.push((code, record.operands.iter().copied().chain(record.blob.iter().map(|&b| b.into())).collect()));
    }
    Ok(records)
}

fn stream(fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut writer = Writer::new(*b"TEST");
    writer.enter(8, 3, &[]);
    fill(&mut writer);
    writer.exit();
    writer.finish()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn numbers_read_back_at_any_width_and_offset(numbers in prop::collection::vec((any::<u64>(), 0..64u32, 2..=32u32), 0..50)) {
        let mut writer = Writer::detached(2);
        numbers.iter().for_each(|&(number, shift, width)| writer.vbr(number >> shift, width));
        let bytes = writer.finish();
        let mut cursor = Cursor::new(&bytes, 0);
        for (number, shift, width) in numbers {
            prop_assert_eq!(cursor.vbr(width), number >> shift);
        }
    }

    #[test]
    fn six_bit_chunks_mean_the_same_to_the_shortcut(numbers in prop::collection::vec((any::<u64>(), 0..64u32), 0..50)) {
        let mut writer = Writer::detached(2);
        numbers.iter().for_each(|&(number, shift)| writer.vbr(number >> shift, 6));
        let bytes = writer.finish();
        let [mut general, mut shortcut] = [Cursor::new(&bytes, 0); 2];
        for (number, shift) in numbers {
            prop_assert_eq!([general.vbr(6), shortcut.vbr6()], [number >> shift; 2]);
        }
    }

    #[test]
    fn records_read_back_whether_or_not_an_abbreviation_holds_them(
        written in prop::collection::vec((1..3u64, prop::collection::vec(prop_oneof![0..8u64, 97..123u64, any::<u64>()], 0..6)), 0..20)
    ) {
        let bytes = stream(|writer| {
            let layouts = [Abbreviation::new(1, &[Fixed(3), Vbr(6)]), Abbreviation::new(2, &[Vbr(4)]).with_array(Char6)];
            let defined = layouts.map(|layout| writer.define(layout));
            written.iter().for_each(|(code, operands)| writer.record_with(&defined, *code, operands));
        });
        prop_assert_eq!(records(&bytes), Ok(written));
    }
}

#[test]
fn a_blob_of_any_length_is_followed_by_its_padding() {
    for blob in [&b""[..], b"a", b"abcd", b"abcde"] {
        let bytes = stream(|writer| {
            let defined = writer.define(Abbreviation::new(1, &[]).with_blob());
            writer.blob(&defined, 1, &[], blob);
            writer.record(2, &[7]);
        });
        assert_eq!(records(&bytes), Ok(vec![(1, blob.iter().map(|&byte| byte.into()).collect()), (2, vec![7])]));
    }
}

#[test]
fn spliced_blocks_equal_those_written_in_place_after_any_number_of_bits() {
    let two_blocks = |writer: &mut Writer| {
        for operand in [5, 1 << 40] {
            writer.enter(12, 5, &[]);
            writer.record(1, &[operand]);
            writer.exit();
        }
    };
    for bits in 0..32 {
        let in_place = stream(|writer| {
            writer.fixed(0, bits);
            (0..3).for_each(|_| two_blocks(writer));
            writer.record(2, &[7]);
        });
        let spliced = stream(|writer| {
            writer.fixed(0, bits);
            writer.splice(12, 5, Vec::new());
            for _ in 0..3 {
                let mut detached = Writer::detached(3);
                two_blocks(&mut detached);
                writer.splice(12, 5, detached.finish());
            }
            writer.record(2, &[7]);
        });
        assert_eq!(spliced, in_place, "{bits}");
    }
}

#[test]
fn a_count_is_held_against_the_bits_that_are_left() {
    let unabbreviated = stream(|writer| {
        writer.fixed(crate::UNABBREVIATED, 3);
        [1, 1 << 40].into_iter().for_each(|number| writer.vbr(number, 6));
    });
    assert!(records(&unabbreviated).unwrap_err().problem.contains("more operands"));

    let of_zero_width = stream(|writer| {
        writer.define(Abbreviation::new(1, &[]).with_array(Fixed(0)));
        writer.fixed(crate::FIRST_ABBREVIATION, 3);
        writer.vbr(1 << 40, 6);
    });
    assert!(records(&of_zero_width).unwrap_err().problem.contains("array"));
}

#[test]
fn an_array_or_blob_out_of_place_is_an_error_only_once_a_record_uses_it() {
    let [array, char6, blob] = [3 << 1, 4 << 1, 5 << 1];
    for layout in [&[char6, array, char6, array, char6][..], &[char6, array], &[blob], &[char6, array, blob]] {
        let with_record = |id: u64| {
            records(&stream(|writer| {
                writer.fixed(crate::DEFINE_ABBREVIATION, 3);
                writer.vbr(layout.len() as u64, 5);
                layout.iter().for_each(|&operand| writer.fixed(operand, 4));
                writer.define(Abbreviation::new(9, &[Fixed(6)]));
                writer.fixed(id, 3);
                writer.fixed(7, 6);
            }))
        };
        assert_eq!(with_record(crate::FIRST_ABBREVIATION + 1), Ok(vec![(9, vec![7])]));
        assert!(with_record(crate::FIRST_ABBREVIATION).unwrap_err().problem.contains("malformed abbreviation"));
    }
}

#[test]
fn block_info_does_not_reach_back_to_an_earlier_block() {
    let mut writer = Writer::new(*b"TEST");
    writer.enter(8, 3, &[]);
    let own = writer.define(Abbreviation::new(1, &[Fixed(6)]));
    writer.record_with(&[own], 1, &[7]);
    writer.exit();
    let [inherited] = writer.block_info([(8, vec![Abbreviation::new(2, &[Fixed(6)])])]);
    writer.enter(8, 3, &inherited);
    writer.record_with(&inherited, 2, &[7]);
    writer.exit();

    let (bytes, mut record, mut info) = (writer.finish(), Record::default(), BlockInfo::default());
    let mut top = Block::top_level(&bytes, 4);
    let [earlier, middle, later] = [(); 3].map(|()| match top.next(&mut record) {
        Ok(Entry::Block(header)) => header,
        _ => panic!("no block"),
    });
    info.read(middle).unwrap();
    assert_eq!([earlier, later].map(|header| header.open(&info).next_record(&mut record)), [Ok(Some(1)), Ok(Some(2))]);
}
