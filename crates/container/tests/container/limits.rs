use crate::build::*;
use llconv_container::{Error, Limit, Limits};

/// The input is read under `limits(enough)`, and refused under one less.
fn assert_edge(input: &[u8], enough: usize, limits: impl Fn(usize) -> Limits, expected: Limit) {
    assert!(!find_within(input, limits(enough)).unwrap().modules.is_empty());
    let refusal = find_within(input, limits(enough - 1)).unwrap_err();
    assert!(matches!(refusal, Error::Limit(limit) if limit == expected), "{refusal}");
}

#[test]
fn depth() {
    let input = zip(&[("a", &archive(&[("o/", ELF)]))]);
    assert_edge(&input, 3, |depth| Limits { depth, ..Limits::default() }, Limit::Depth(2));
}

#[test]
fn members() {
    let input = archive(&[("a/", LINUX), ("b/", b"text")]);
    assert_edge(&input, 3, |members| Limits { members, ..Limits::default() }, Limit::Members(2));
}

#[test]
fn name_length() {
    let input = zip(&[("name", LINUX)]);
    assert_edge(&input, 4, |name_length| Limits { name_length, ..Limits::default() }, Limit::NameLength(3));
}

fn bomb() -> Vec<u8> {
    let mut padded = LINUX.to_vec();
    padded.resize(100_000, 0);
    zip(&[("a", &padded), ("b", &padded), ("not bitcode", &[0; 200_000])])
}

#[test]
fn member_size() {
    let limits = |size| Limits { member_size: size as u64, ..Limits::default() };
    assert_edge(&bomb(), 100_000, limits, Limit::MemberSize(99_999));
}

#[test]
fn total_size() {
    let input = bomb();
    let enough = 200_000 - 2 * input.len();
    let limits = |size| Limits { total_size: size as u64, ..Limits::default() };
    assert_edge(&input, enough, limits, Limit::TotalSize(enough as u64 - 1));
}

#[test]
fn a_zip_member_cannot_understate_its_size() {
    let mut input = bomb();
    let entry = input.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    input[entry + 24..entry + 28].copy_from_slice(&words(&[5000]));
    let found = find(&input);
    assert_eq!(names(&found), ["b"]);
    assert_eq!(found.unreadable.len(), 1);
}

/// The stated size is held against the limits before anything is unpacked.
#[test]
fn growth() {
    let mut input = bomb();
    let entry = input.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    let entry = input[..entry].windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    let left = llconv_limits::Allowance::for_input(input.len()).total() as u32 - 100_000;
    input[entry + 24..entry + 28].copy_from_slice(&words(&[left]));
    assert_eq!(names(&find(&input)), ["a"]);
    input[entry + 24..entry + 28].copy_from_slice(&words(&[left + 1]));
    assert!(matches!(find_within(&input, Limits::default()), Err(Error::Limit(Limit::Growth))));
}
