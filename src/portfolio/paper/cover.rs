//! Selection: the few solvers that together solve the training instances.

use crate::portfolio::Runs;

/// The solvers of a greedy set cover in the order picked, less those after the first that add only one instance.
/// Of two that add as many, the faster on them is picked. It is empty if no run succeeded.
pub(in crate::portfolio) fn greedy_cover(runs: &Runs) -> Vec<usize> {
    let (mut cover, mut open) = (Vec::new(), runs.records().iter().collect::<Vec<_>>());
    loop {
        let offers = (0..runs.solver_count()).map(|solver| {
            let times = || open.iter().filter_map(|record| record.times[solver]);
            (solver, times().count(), times().sum::<f64>())
        });
        match offers.min_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2))) {
            Some((solver, added, _)) if added > usize::from(!cover.is_empty()) => {
                open.retain(|record| record.times[solver].is_none());
                cover.push(solver);
            }
            _ => return cover,
        }
    }
}
