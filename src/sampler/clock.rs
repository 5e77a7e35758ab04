//! Shares a build's time limit, and its cap on calls of the domain, among the stages.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{Allowance, Meter, Stage};
use crate::{Call, Cancellation};

/// Compile is left this share of a time limit, up to `MAX_COMPILE_RESERVE`; or up to half if the domain is slow.
const COMPILE_SHARE: f64 = 0.2;
const MAX_COMPILE_RESERVE: Duration = Duration::from_secs(60);
/// An audit gets at least this share of the calls' time, since the budget may be far more than the time allows.
const MIN_AUDIT_SHARE: f64 = 0.1;
/// The most that the approximator's own search may take: of the cap, and of the time limit.
const SEARCH_SHARE: f64 = 0.6;
const SEARCH_TIME_SHARE: f64 = 0.3;
/// The most of the calls left that old plans may take to enter the pool.
const ADMISSION_SHARE: f64 = 0.2;
/// The most of the calls left after sampling that are kept for the review.
const REVIEW_SHARE: f64 = 0.05;
/// The share of a time limit that is kept for the review, beside its checks, and again for writing the blob.
const CLOSING_SHARE: f64 = 0.01;
/// How long compile goes on once a build is cancelled.
const COMPILE_GRACE: Duration = Duration::from_secs(1);
/// A stage gets this long even if the time is up, so that the solver's work still makes a library.
const MOMENT: Duration = Duration::from_millis(250);

/// When a build must end.
#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) cancellation: Cancellation,
}

pub(crate) struct Clock {
    pub(crate) meter: Arc<Meter>,
    started: Instant,
    limits: Limits,
    /// The audit's share of the budget.
    audit_share: f64,
    /// How many calls of the domain run at once.
    threads: usize,
    sampling_is_over: AtomicBool,
}

impl Clock {
    pub(crate) fn new(started: Instant, mut limits: Limits, audit_share: f64, meter: Meter, threads: usize) -> Self {
        // A limit beyond what the system's clock can count is none.
        limits.time = limits.time.filter(|&limit| started.checked_add(limit).is_some());
        Self { meter: meter.into(), started, limits, audit_share, threads, sampling_is_over: false.into() }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.limits.cancellation.is_cancelled()
    }

    /// The setting that stopped a stage, as its method is spelled.
    pub(crate) fn stopped_by(&self) -> &'static str {
        if self.is_cancelled() { "cancellation" } else { "time_limit" }
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.limits.time.map(|limit| limit.saturating_sub(self.elapsed()))
    }

    /// About how much of the time so far went to calls of the domain.
    pub(super) fn domain_time(&self) -> Duration {
        self.meter.time().div_f64(self.threads as f64)
    }

    /// How long the calls of the domain that a build usually makes would still take.
    pub(super) fn domain_time_left(&self) -> Duration {
        let calls = self.meter.calls_expected().saturating_sub(self.meter.calls());
        Duration::from_secs_f64(self.meter.seconds_per_call() * calls as f64 / self.threads as f64)
    }

    /// The deadline and cancellation of a solver call that starts now.
    pub(super) fn stop(&self, stage: Stage) -> Call {
        let deadline = self.deadline(|limit| if stage == Stage::Sampling { self.sampling_time(limit) } else { limit });
        let call = Call::default().with_cancellation(self.limits.cancellation.clone());
        deadline.into_iter().fold(call, Call::with_deadline)
    }

    pub(crate) fn begin_admission(&self) {
        let deadline =
            self.deadline(|limit| self.elapsed().saturating_add(limit.mul_f64(COMPILE_SHARE / 2.0).max(MOMENT)));
        self.begin(ADMISSION_SHARE, deadline, MOMENT);
    }

    pub(crate) fn begin_search(&self) {
        self.begin(SEARCH_SHARE, self.search_deadline(Duration::ZERO), Duration::ZERO);
    }

    /// The search is not charged for the time that it has `waited` for the solver so far.
    pub(super) fn extend_search(&self, waited: Duration) {
        self.meter.set_deadline(self.search_deadline(waited));
    }

    /// The review that follows would like this many `calls`, and must make so many `checks`.
    pub(crate) fn begin_compile(&self, calls: u64, checks: usize) {
        let checking = Duration::from_secs_f64(self.meter.seconds_per_call() * checks as f64);
        let deadline = self.deadline(|limit| {
            let closing = limit.mul_f64(2.0 * CLOSING_SHARE).min(reserve(limit) / 2) + checking;
            let due = (limit - self.audit_time(limit)).saturating_sub(closing);
            // A solver may have overrun.
            due.max(self.elapsed() + (reserve(limit) / 2).max(MOMENT))
        });
        self.begin(1.0 - self.share_of(calls).min(REVIEW_SHARE), deadline, COMPILE_GRACE);
    }

    pub(crate) fn begin_review(&self, calls: u64) {
        let deadline = self.deadline(|limit| {
            let due = (limit - self.audit_time(limit)).saturating_sub(limit.mul_f64(CLOSING_SHARE));
            due.max(self.elapsed() + limit.mul_f64(CLOSING_SHARE).min(MOMENT))
        });
        self.begin(self.share_of(calls), deadline, MOMENT);
    }

    fn begin(&self, share: f64, deadline: Option<Instant>, grace: Duration) {
        self.meter.begin(Allowance { share, deadline, cancellation: self.limits.cancellation.clone(), grace });
    }

    /// These calls as a share of those that the cap has left. It ends the stage under way.
    fn share_of(&self, calls: u64) -> f64 {
        self.meter.begin(Allowance::default());
        (calls as f64 / self.meter.calls_left() as f64).min(1.0)
    }

    fn deadline(&self, part_of: impl FnOnce(Duration) -> Duration) -> Option<Instant> {
        self.started.checked_add(part_of(self.limits.time?))
    }

    fn search_deadline(&self, waited: Duration) -> Option<Instant> {
        self.deadline(|limit| (limit.mul_f64(SEARCH_TIME_SHARE) + waited).min(self.sampling_time(limit)))
    }

    /// It follows the domain's pace, but once it is over it stays so.
    fn sampling_time(&self, limit: Duration) -> Duration {
        let shared = limit - self.audit_time(limit);
        let time = shared.saturating_sub(self.domain_time_left().min(shared / 2).max(reserve(limit)));
        if self.sampling_is_over.fetch_or(self.elapsed() >= time, Relaxed) { Duration::ZERO } else { time }
    }

    fn audit_time(&self, limit: Duration) -> Duration {
        let share = if self.audit_share > 0.0 { self.audit_share.max(MIN_AUDIT_SHARE) } else { 0.0 };
        (limit - reserve(limit)).mul_f64(share).min(limit - reserve(limit))
    }
}

fn reserve(limit: Duration) -> Duration {
    limit.mul_f64(COMPILE_SHARE).min(MAX_COMPILE_RESERVE)
}
