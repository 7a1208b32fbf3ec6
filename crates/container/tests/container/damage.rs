use crate::archives::rewrite;
use crate::build::*;
use crate::holders::with_contents;
use llconv_container::{Limits, find_modules};

/// Cuts each container short, and spoils a byte, at every place outside the bulk of its bitcode.
#[test]
fn damage_is_an_error_and_never_a_panic() {
    let small = bitcode(&[(13, 1), (8, 2), (8, 3), (23, 4)]);
    let mut inputs = vec![
        archive(&[("//", b"a-long-member-name/\n"), ("/0", &small), ("#1/4", b"name")]),
        zip(&[("a", &small)]),
        fat(&[(7, &small)]),
        dxbc(&[("DXIL", &dxil_program(&small))]),
        metallib(&[("f", &small), ("g", &small)]),
        offload_binary("gfx90a", &small),
        offload_bundle(&[("host", b""), ("device", &small)]),
        APPLE.to_vec(),
    ];
    inputs.extend(OBJECTS.map(<[u8]>::to_vec));
    for input in inputs {
        let mut refused = 0;
        for at in (0..input.len()).filter(|&at| at < 600 || at + 900 > input.len()) {
            let mut spoiled = input.clone();
            spoiled[at] ^= 0xFF;
            for bytes in [&spoiled[..], &input[..at]] {
                refused += usize::from(find_modules(bytes, "", Limits::default(), &mut no_files).is_err());
            }
            for contents in [&small, TWO_MODULES] {
                refused += usize::from(with_contents(&spoiled, contents).is_none());
            }
            refused += usize::from(rewrite(&archive(&[("m/", &spoiled)])).is_err());
        }
        assert!(refused > 0);
    }
}
