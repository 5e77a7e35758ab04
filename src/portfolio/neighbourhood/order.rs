//! In which order the solvers spend their shares.

use super::outlook::Outlook;

/// A solver may pause at a half of its share, a quarter, and so on, down this many times.
const HALVINGS: i32 = 14;

/// Turns as (solver, share of the budget). The one that solves the most for its length always comes next, so the
/// mean time is short, and a schedule that is cut off loses its least useful part.
pub(super) fn turns(outlook: &Outlook, shares: &[f64]) -> Vec<(usize, f64)> {
    let (mut spent, mut turns) = (vec![0.0; shares.len()], Vec::new());
    loop {
        let unsolved = outlook.unsolved(&spent);
        let pauses = |solver: usize| (0..=HALVINGS).map(move |times| (solver, shares[solver] * 0.5_f64.powi(times)));
        let ahead = (0..shares.len()).flat_map(pauses).filter(|&(solver, pause)| pause > spent[solver]);
        let rate =
            |solver: usize, pause| outlook.gain(&unsolved, solver, spent[solver], pause) / (pause - spent[solver]);
        let next = ahead.map(|(solver, pause)| (rate(solver, pause), solver, pause)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, solver, pause)) = next else { return turns };
        turns.push((solver, pause - spent[solver]));
        spent[solver] = pause;
    }
}
