/// `value % turn`, exactly, by long division. The operator takes 3 KiB of a microcontroller's flash.
///
/// NaN unless `value` is finite, and `turn` finite and positive.
pub(super) fn remainder(value: f64, turn: f64) -> f64 {
    if !(value.is_finite() && turn.is_finite() && turn > 0.0) {
        return f64::NAN;
    }
    let (mut left, mut step) = (value.abs(), turn);
    while step + step <= left {
        step += step;
    }
    while step >= turn {
        // `left` is below twice `step`, so the difference is not rounded.
        if left >= step {
            left -= step;
        }
        step *= 0.5;
    }
    left.copysign(value)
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
