//! How much of the budget each solver gets.

use super::outlook::Outlook;

/// The shares that are tried for one solver, while the others keep their proportions.
const TRIED: [f64; 10] = [0.0, 0.003, 0.01, 0.03, 0.08, 0.17, 0.3, 0.5, 0.7, 0.9];
const SWEEPS: usize = 3;
/// The search ends when a sweep leaves more than this share of the failure.
const STALLED: f64 = 0.999;

/// Shares that sum to 1 and leave little unsolved, by local search from the best solver alone.
/// The `favourite` gets at least `reserve`.
pub(super) fn best(outlook: &Outlook, favourite: usize, reserve: f64) -> Vec<f64> {
    let solvers = 0..outlook.solver_count();
    let with_reserve = |free: &[f64]| {
        let mut shares: Vec<_> = free.iter().map(|share| share * (1.0 - reserve)).collect();
        shares[favourite] += reserve;
        shares
    };
    let scored = |free: Vec<f64>| (outlook.failure(&with_reserve(&free)), free);
    let better = |old: (f64, Vec<f64>), new: (f64, Vec<f64>)| if new.0 < old.0 { new } else { old };
    let alone = |solver| scored(solvers.clone().map(|other| f64::from(other == solver)).collect());
    let mut best = solvers.clone().map(alone).fold(alone(favourite), better);
    for _ in 0..SWEEPS {
        let before = best.0;
        for solver in solvers.clone() {
            let mut others = best.1.clone();
            others[solver] = 0.0;
            let total: f64 = others.iter().sum();
            let given = |share: f64| {
                let mut free: Vec<_> = others.iter().map(|other| other / total * (1.0 - share)).collect();
                free[solver] = share;
                scored(free)
            };
            if total > 0.0 {
                best = TRIED.into_iter().map(given).fold(best, better);
            }
        }
        if best.0 >= STALLED * before {
            break;
        }
    }
    with_reserve(&best.1)
}
