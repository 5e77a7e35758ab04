//! Finds the winner of a round robin without playing most of it.

use smallvec::SmallVec;

/// The class, of `0..classes`, that loses the fewest duels, and the first of those that tie.
///
/// `first_wins(a, b)` is asked only with `a < b`. The usual case takes under two duels for each class.
pub(super) fn winner(classes: usize, first_wins: impl Fn(usize, usize) -> bool) -> Option<usize> {
    let beats = |a: usize, b: usize| a != b && if a < b { first_wins(a, b) } else { !first_wins(b, a) };
    // A class that beats all others survives a knock-out, and has then met those that came after it.
    let survivor = (0..classes).reduce(|holder, next| if first_wins(holder, next) { holder } else { next })?;
    let mut strong: SmallVec<[usize; 16]> = (0..survivor).filter(|&rival| first_wins(rival, survivor)).collect();
    let mut best = (strong.len(), survivor);
    if strong.is_empty() {
        return Some(survivor);
    }
    // Otherwise drop each class once it has lost too often, which is soonest against strong rivals.
    strong.push(survivor);
    let rivals = || strong.iter().copied().chain((0..classes).filter(|rival| strong.binary_search(rival).is_err()));
    for class in rivals().filter(|&class| class != survivor) {
        let too_many = best.0 + usize::from(class < best.1);
        let losses = rivals().filter(|&rival| beats(rival, class)).take(too_many).count();
        if losses < too_many {
            best = (losses, class);
        }
    }
    Some(best.1)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn agrees_with_counting_every_duel() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for classes in (0..12).cycle().take(3000) {
            let first_wins: Vec<Vec<bool>> =
                (0..classes).map(|_| (0..classes).map(|_| rng.random()).collect()).collect();
            let mut losses = vec![0; classes];
            for (a, b) in (0..classes).flat_map(|b| (0..b).map(move |a| (a, b))) {
                losses[if first_wins[a][b] { b } else { a }] += 1;
            }
            assert_eq!(
                super::winner(classes, |a, b| first_wins[a][b]),
                (0..classes).min_by_key(|&class| losses[class])
            );
        }
    }
}
