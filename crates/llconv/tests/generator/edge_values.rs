//! The edge values of each type.

/// How many each type has.
pub const COUNT: usize = 32;

/// The bits of a float's exponent, and of its fraction.
fn float_fields(ty: &str) -> Option<(u32, u32)> {
    Some(match ty {
        "half" => (5, 10),
        "bfloat" => (8, 7),
        "float" => (8, 23),
        "double" => (11, 52),
        "x86_fp80" => (15, 63),
        "fp128" => (15, 112),
        _ => return None,
    })
}

pub fn width(ty: &str) -> u32 {
    match float_fields(ty) {
        Some((exponent, fraction)) => 1 + exponent + fraction + u32::from(ty == "x86_fp80"),
        None => ty[1..].parse().unwrap(),
    }
}

/// Each value's bits, lowest first.
pub fn edges(ty: &str) -> Vec<Vec<bool>> {
    let mut dice = fastrand::Rng::with_seed(width(ty).into());
    let values = match float_fields(ty) {
        Some(fields) => floats(fields, ty == "x86_fp80", &mut dice),
        None => integers(width(ty), &mut dice),
    };
    assert_eq!(values.len(), COUNT);
    values
}

fn integers(width: u32, dice: &mut fastrand::Rng) -> Vec<Vec<bool>> {
    let small = [0, 1, 2, 3, 7, width - 1, width, width + 1].map(u64::from);
    let mut values: Vec<Vec<bool>> =
        small.iter().map(|number| (0..width).map(|bit| number.unbounded_shr(bit) & 1 != 0).collect()).collect();
    // The ends of the range and of its lower half, then a tie for `double` and one that the last bit breaks.
    let (top, tie) = (width - 1, width.saturating_sub(55));
    let set_bits = [
        vec![top],
        vec![top, 0],
        vec![width / 2],
        vec![width.saturating_sub(2), tie],
        vec![width.saturating_sub(2), tie, 0],
    ];
    values.extend(set_bits.map(|set| (0..width).map(|bit| set.contains(&bit)).collect()));
    values.extend(
        [width, width / 2, width * 3 / 4].map(|used| (0..width).map(|bit| bit < used && dice.bool()).collect()),
    );
    let inverted: Vec<Vec<bool>> = values.iter().map(|bits| bits.iter().map(|bit| !bit).collect()).collect();
    [values, inverted].concat()
}

fn floats(
    (exponent_bits, fraction_bits): (u32, u32),
    has_leading_one: bool,
    dice: &mut fastrand::Rng,
) -> Vec<Vec<bool>> {
    let (one, special) = ((1u128 << (exponent_bits - 1)) - 1, (1u128 << exponent_bits) - 1);
    let (half, full) = (1u128 << (fraction_bits - 1), (1u128 << fraction_bits) - 1);
    #[rustfmt::skip]
    let fields = [
        (0, 0), (0, 1), (0, full), (1, 0), (special - 1, full), (special, 0), (special, half),
        (one - 1, 0), (one, 0), (one, 1), (one, half), (one + 1, half / 2), (one + 7, 0), (one + 9, half),
        // A tie for `half`, broken by the last bit.
        (one, half >> 10 | 1), (one + 3, dice.u128(..full)),
    ];
    let bits = |sign: u128, (exponent, fraction): (u128, u128)| {
        let high = sign << exponent_bits | exponent;
        let all =
            if has_leading_one { high << 1 | u128::from(exponent != 0) } else { high } << fraction_bits | fraction;
        (0..128).map(|bit| all >> bit & 1 != 0).collect()
    };
    [0, 1].into_iter().flat_map(|sign| fields.map(|fields| bits(sign, fields))).collect()
}
