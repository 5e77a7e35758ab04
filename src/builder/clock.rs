//! Shares a build's time limit out among its stages.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use crate::{Call, Cancellation};

/// Compile is left this share of a time limit, up to `MAX_COMPILE_RESERVE`.
const COMPILE_SHARE: f64 = 0.2;
const MAX_COMPILE_RESERVE: Duration = Duration::from_secs(60);
/// An audit gets at least this share of the calls' time, since the budget may be far more than the time allows.
const MIN_AUDIT_SHARE: f64 = 0.1;
/// How long regions are still split once a build is cancelled.
const SPLITTING_AFTER_CANCEL: Duration = Duration::from_secs(1);

/// When a build must end.
#[derive(Clone, Default)]
pub(super) struct Limits {
    pub(super) time: Option<Duration>,
    pub(super) cancellation: Cancellation,
}

pub(super) struct Clock {
    pub(super) started: Instant,
    pub(super) limits: Limits,
    /// The audit's share of the budget.
    pub(super) audit_share: f64,
}

impl Clock {
    pub(super) fn sampling_stop(&self) -> Call {
        self.stop(|limit| limit - reserve(limit) - self.audit_time(limit))
    }

    pub(super) fn audit_stop(&self) -> Call {
        self.stop(|limit| limit)
    }

    /// Tells a compile that starts now when to stop splitting. Half of its reserve is kept for the proofs that follow,
    /// and it gets the other half even if a solver has overrun.
    pub(super) fn compile_alarm(&self) -> impl Fn() -> bool + Sync {
        let due = self.time_limit().map(|limit| {
            let half = reserve(limit) / 2;
            (limit - half - self.audit_time(limit)).max(self.started.elapsed() + half)
        });
        let cancelled_at = OnceLock::new();
        move || {
            due.is_some_and(|due| self.started.elapsed() >= due)
                || self.limits.cancellation.is_cancelled()
                    && cancelled_at.get_or_init(Instant::now).elapsed() >= SPLITTING_AFTER_CANCEL
        }
    }

    /// A limit beyond what the system's clock can count is none.
    fn time_limit(&self) -> Option<Duration> {
        self.limits.time.filter(|&limit| self.started.checked_add(limit).is_some())
    }

    fn audit_time(&self, limit: Duration) -> Duration {
        let share = if self.audit_share > 0.0 { self.audit_share.max(MIN_AUDIT_SHARE) } else { 0.0 };
        (limit - reserve(limit)).mul_f64(share).min(limit - reserve(limit))
    }

    fn stop(&self, part_of: impl Fn(Duration) -> Duration) -> Call {
        let call = Call::default().with_cancellation(self.limits.cancellation.clone());
        self.time_limit().map(|limit| self.started + part_of(limit)).into_iter().fold(call, Call::with_deadline)
    }
}

fn reserve(limit: Duration) -> Duration {
    limit.mul_f64(COMPILE_SHARE).min(MAX_COMPILE_RESERVE)
}
