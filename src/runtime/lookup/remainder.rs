/// One in the exponent of an `f64`'s bits. Below twice this, the bits are proportional to the value.
const OCTAVE: u64 = 1 << (f64::MANTISSA_DIGITS - 1);

/// `value % turn`, exactly, by long division. The operator takes 3 KiB of a microcontroller's flash, and a product
/// nearly one, so it compares, doubles and halves the bits.
///
/// NaN unless `value` is finite, and `turn` finite and positive.
pub(super) fn remainder(value: f64, turn: f64) -> f64 {
    let (mut left, turn, infinity) = (value.abs().to_bits(), turn.to_bits(), f64::INFINITY.to_bits());
    if left >= infinity || !(1..infinity).contains(&turn) {
        return f64::NAN;
    }
    let mut step = turn;
    while step <= left {
        step += step.min(OCTAVE);
    }
    while step > turn {
        step -= (step / 2).min(OCTAVE);
        // `left` is below twice `step`, so the difference is not rounded.
        if left >= step {
            left = (f64::from_bits(left) - f64::from_bits(step)).to_bits();
        }
    }
    f64::from_bits(left).copysign(value)
}

#[cfg(test)]
mod tests {
    use super::remainder;

    #[test]
    fn it_gives_the_same_bits_as_the_operator() {
        let spread = (1..200u64).map(|n| f64::from_bits(n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 1));
        let edges = [5e-324, f64::MIN_POSITIVE, 0.1, 360.0, 720.0, 720f64.next_down(), 1e300, f64::MAX];
        let turns: Vec<_> = spread.filter(|turn| turn.is_finite()).chain(edges).collect();
        for value in turns.iter().chain(&[0.0]).flat_map(|&value| [value, -value]) {
            for &turn in &turns {
                assert_eq!(remainder(value, turn).to_bits(), (value % turn).to_bits(), "{value} % {turn}");
            }
        }
    }
}
