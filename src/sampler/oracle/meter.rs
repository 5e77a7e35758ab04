//! Counts and times the calls of `cost`, `holds_over` and `clearance`, and refuses those past a limit.
//!
//! There are two accounts. *Checks* cost the solver's plans, and draw on a reserve of their own, so their number
//! never changes a library. *Search* is all the rest, and is allowed stage by stage.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::Cancellation;

const CHECKS_PER_SOLVER_CALL: u64 = 6;
/// The checks that find out, at the first plan, whether the domain can prove anything.
pub(crate) const FIRST_PLAN_CHECKS: u64 = 64;
/// What a build paces itself by, unless a cap or a deadline allows less.
pub(crate) const USUAL_CALLS: u64 = 1 << 20;
/// Reading the clock takes longer than a quick call, so only one in so many of those is timed. A prime keeps out of
/// step with the callers' loops.
const TIMING_STRIDE: u64 = 31;
const QUICK_CALL: Duration = Duration::from_micros(2);

/// What a stage of a build may spend on search.
#[derive(Clone)]
pub(crate) struct Allowance {
    /// Of the calls that the cap has left.
    pub(crate) share: f64,
    pub(crate) deadline: Option<Instant>,
    pub(crate) cancellation: Cancellation,
    /// How long the stage may go on once it is cancelled.
    pub(crate) grace: Duration,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { share: 1.0, deadline: None, cancellation: Cancellation::new(), grace: Duration::ZERO }
    }
}

struct Stage {
    allowance: Allowance,
    cancelled: Option<Instant>,
    /// The count of searches at which the stage's calls end.
    limit: u64,
    /// When a share of what was left was last released, and that share.
    released: (Instant, f64),
}

impl Stage {
    fn new(allowance: Allowance, calls_before: u64, calls_left: u64) -> Self {
        let limit = calls_before + part(calls_left, allowance.share);
        Self { allowance, cancelled: None, limit, released: (Instant::now(), 1.0) }
    }

    fn time_left(&mut self) -> Option<Duration> {
        if self.allowance.cancellation.is_cancelled() {
            self.cancelled.get_or_insert_with(Instant::now);
        }
        let (since, share) = self.released;
        let after_cancel = self.cancelled.map(|at| (at.max(since), at + self.allowance.grace));
        let spans = self.allowance.deadline.map(|end| (since, end)).into_iter().chain(after_cancel);
        spans.map(|(from, end)| end.saturating_duration_since(from).mul_f64(share).saturating_sub(from.elapsed())).min()
    }
}

pub(crate) struct Meter {
    checks: AtomicU64,
    max_checks: u64,
    searched: AtomicU64,
    max_searched: u64,
    /// The value of `searched` at which the stage's released calls end.
    limit: AtomicU64,
    stage: Mutex<Stage>,
    refused: AtomicBool,
    charging: AtomicBool,
    quick: AtomicBool,
    nanos: AtomicU64,
    threads: usize,
}

impl Meter {
    pub(crate) fn new(cap: Option<u64>, solver_calls: usize, threads: usize) -> Self {
        let reserve = CHECKS_PER_SOLVER_CALL.saturating_mul(solver_calls as u64).saturating_add(FIRST_PLAN_CHECKS);
        let (max_checks, max_searched) =
            cap.map_or((u64::MAX, u64::MAX), |cap| (reserve.min(cap), cap.saturating_sub(reserve)));
        Self {
            checks: 0.into(),
            max_checks,
            searched: 0.into(),
            max_searched,
            limit: max_searched.into(),
            stage: Mutex::new(Stage::new(Allowance::default(), 0, max_searched)),
            refused: false.into(),
            charging: false.into(),
            quick: false.into(),
            nanos: 0.into(),
            threads,
        }
    }

    /// The most solver calls whose checks leave half of a cap for search.
    pub(crate) fn solver_calls_within(cap: u64) -> usize {
        usize::try_from((cap / 2).saturating_sub(FIRST_PLAN_CHECKS) / CHECKS_PER_SOLVER_CALL).unwrap_or(usize::MAX)
    }

    pub(crate) fn calls(&self) -> u64 {
        self.checks.load(Relaxed) + self.searched()
    }

    /// About the most calls that a build makes, as far as can be told before it starts.
    pub(crate) fn calls_expected(&self) -> u64 {
        self.max_searched.saturating_add(self.max_checks).min(USUAL_CALLS).max(self.calls())
    }

    pub(crate) fn searched(&self) -> u64 {
        self.searched.load(Relaxed)
    }

    /// Summed over the threads.
    pub(crate) fn time(&self) -> Duration {
        Duration::from_nanos(self.nanos.load(Relaxed))
    }

    pub(crate) fn seconds_per_call(&self) -> f64 {
        self.time().as_secs_f64() / self.calls().max(1) as f64
    }

    pub(crate) fn begin(&self, allowance: Allowance) {
        *self.stage() = Stage::new(allowance, self.searched(), self.max_searched - self.searched());
        self.release(1.0);
    }

    /// Moves the end of the stage under way.
    pub(crate) fn set_deadline(&self, deadline: Option<Instant>) {
        self.stage().allowance.deadline = deadline;
    }

    /// Lets search go on until this share of the calls, or of the time, that the stage has left is gone.
    pub(crate) fn release(&self, share: f64) {
        let mut stage = self.stage();
        stage.released = (Instant::now(), share);
        self.limit.store(self.searched() + part(stage.limit.saturating_sub(self.searched()), share), Relaxed);
        self.refused.store(false, Relaxed);
    }

    /// Under a deadline, this is an estimate.
    pub(crate) fn calls_left(&self) -> u64 {
        let by_count = if self.has_refused() { 0 } else { self.limit.load(Relaxed).saturating_sub(self.searched()) };
        let time_left = self.stage().time_left();
        let by_time = time_left.map(|left| (left.as_secs_f64() * self.threads as f64 / self.seconds_per_call()) as u64);
        by_count.min(by_time.unwrap_or(u64::MAX))
    }

    pub(crate) fn is_late(&self) -> bool {
        self.stage().time_left() == Some(Duration::ZERO)
    }

    pub(crate) fn has_refused(&self) -> bool {
        self.refused.load(Relaxed)
    }

    /// Makes a call of the search, unless the stage is spent.
    #[inline]
    pub(crate) fn search<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let goes_on = !self.has_refused() && (self.weight(self.searched()) == 0 || !self.is_late());
        let Some(number) = goes_on.then(|| take(&self.searched, self.limit.load(Relaxed))).flatten() else {
            self.refused.store(true, Relaxed);
            return None;
        };
        Some(self.timed(number, call))
    }

    /// Makes a check, which only the cap itself can refuse.
    pub(crate) fn check<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let (account, limit) = match self.charging.load(Relaxed) {
            true => (&self.searched, self.max_searched),
            false => (&self.checks, self.max_checks),
        };
        Some(self.timed(take(account, limit)?, call))
    }

    /// Books the checks that `work` makes as search. It must make no more than [`calls_left`](Self::calls_left).
    pub(crate) fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.charging.swap(true, Relaxed);
        let result = work();
        self.charging.store(before, Relaxed);
        result
    }

    /// How many calls the time of this one stands for.
    #[inline]
    fn weight(&self, number: u64) -> u64 {
        if self.quick.load(Relaxed) { TIMING_STRIDE * u64::from(number.is_multiple_of(TIMING_STRIDE)) } else { 1 }
    }

    #[inline]
    fn timed<T>(&self, number: u64, call: impl FnOnce() -> T) -> T {
        let weight = self.weight(number);
        let started = (weight > 0).then(Instant::now);
        let result = call();
        if let Some(started) = started {
            self.nanos.fetch_add(started.elapsed().as_nanos() as u64 * weight, Relaxed);
            self.quick.store(number > TIMING_STRIDE && self.seconds_per_call() < QUICK_CALL.as_secs_f64(), Relaxed);
        }
        result
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline]
fn take(account: &AtomicU64, limit: u64) -> Option<u64> {
    account.fetch_update(Relaxed, Relaxed, |calls| (calls < limit).then(|| calls + 1)).ok()
}

fn part(calls: u64, share: f64) -> u64 {
    ((calls as f64 * share) as u64).min(calls)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn searches(meter: &Meter) -> usize {
        std::iter::from_fn(|| meter.search(|| ())).count()
    }

    #[test]
    fn stages_and_checks_together_stay_within_the_cap() {
        let meter = Meter::new(Some(1124), 10, 1);
        meter.begin(Allowance { share: 0.25, ..Allowance::default() });
        assert_eq!(searches(&meter), 250);
        meter.begin(Allowance::default());
        meter.release(0.2);
        assert_eq!((searches(&meter), meter.calls_left()), (150, 0));
        meter.release(1.0);
        meter.charge(|| meter.check(|| ()));
        assert_eq!(searches(&meter), 599);
        assert_eq!(std::iter::from_fn(|| meter.check(|| ())).count(), 124);
        assert_eq!(meter.calls(), 1124);
    }

    #[test]
    fn a_deadline_or_a_cancellation_stops_search_but_not_checks() {
        let cancellation = Cancellation::new();
        cancellation.cancel();
        let late = Allowance { deadline: Some(Instant::now()), ..Allowance::default() };
        for allowance in [late, Allowance { cancellation, ..Allowance::default() }] {
            let meter = Meter::new(None, 10, 1);
            meter.begin(allowance);
            assert_eq!((meter.search(|| ()), meter.check(|| ())), (None, Some(())));
        }
    }
}
