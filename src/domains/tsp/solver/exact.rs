//! The Held-Karp dynamic program.

use super::roads::Stops;

/// The shortest order of all the stops. Time and memory double with each stop.
pub(super) fn shortest(stops: &Stops<'_>) -> Vec<u16> {
    // Bit `i` of a set stands for stop `i + 1`.
    let others = stops.count() - 1;
    let stop = |bit: usize| bit as u16 + 1;
    let between: Vec<f64> =
        (0..others * others).map(|at| stops.distance(stop(at / others), stop(at % others))).collect();

    // The shortest path from stop 0 through a set, for each of its members as the last.
    let mut lengths = vec![f64::INFINITY; others << others];
    for set in 1..1usize << others {
        for last in members(set) {
            let rest = set ^ 1 << last;
            lengths[set * others + last] = match rest {
                0 => stops.distance(0, stop(last)),
                _ => members(rest)
                    .map(|previous| lengths[rest * others + previous] + between[last * others + previous])
                    .fold(f64::INFINITY, f64::min),
            };
        }
    }

    let mut backwards = Vec::with_capacity(others + 1);
    let mut set = (1 << others) - 1;
    loop {
        let onward = |from| backwards.last().map_or_else(|| stops.way_home(from), |&to| stops.distance(from, to));
        let total = |&last: &usize| lengths[set * others + last] + onward(stop(last));
        let Some(last) = members(set).min_by(|a, b| total(a).total_cmp(&total(b))) else { break };
        backwards.push(stop(last));
        set ^= 1 << last;
    }
    backwards.push(0);
    backwards.reverse();
    backwards
}

fn members(mut set: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
