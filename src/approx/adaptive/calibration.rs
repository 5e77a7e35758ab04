//! Learns from what calls gained: how far to trust each sign of regret, and which other calls are worth making.

use std::{array::from_fn, iter::successors};

use super::{batch::Reason, evidence::Signs};

/// The trust in each sign before any call. That counts as much as one call.
const PRIOR_TRUST: f32 = 0.3;
/// How much a call counts beside the one after it. Beyond so many calls, that is nothing.
const FADING: f32 = 0.95;
const REMEMBERED_CALLS: usize = 256;
const REFIT_STEPS: usize = 10;
/// A call that gains this many times what calls for regret do earns its kind one more try.
const GAIN_PER_TRY: f32 = 5.0;
/// Rich finds come early, and must not pay for a long search in vain later.
const MAX_TRIES: f32 = 6.0;

/// How many more calls of some kind may be spent on a guess.
pub(super) struct Quota {
    pub(super) tries: f32,
    /// What a call of any kind adds to that.
    per_call: f32,
}

pub(super) struct Calibration {
    /// Spent only by calls that find no plan.
    pub(super) misses: Quota,
    pub(super) landmarks: Quota,
    pub(super) corners: Quota,
    trust: Signs,
    /// For each call made for regret, what the signs promised and what it gained.
    history: Vec<(Signs, f32)>,
}

impl Calibration {
    pub(super) fn new(landmarks: usize) -> Self {
        Self {
            misses: Quota { tries: 1.75, per_call: 0.13 },
            // The fewer the landmarks, the more each is likely to mean.
            landmarks: Quota { tries: -0.25, per_call: (landmarks as f32).recip().clamp(0.03, 0.25) },
            corners: Quota { tries: 0.1, per_call: 0.08 },
            trust: [PRIOR_TRUST; _],
            history: Vec::new(),
        }
    }

    /// The regret that some signs suggest.
    pub(super) fn regret(&self, signs: &Signs) -> f32 {
        signs.iter().zip(self.trust).map(|(sign, trust)| sign * trust).sum()
    }

    /// The gain is the loss that the call's plan took away, in typical costs.
    pub(super) fn record(&mut self, reason: Reason, gain: Option<f32>) {
        let total: f32 = self.recent().map(|(weight, (_, gain))| weight * gain).sum();
        let usual = total / self.recent().map(|(weight, _)| weight).sum::<f32>();
        let is_comparable = |gain: &f32| *gain > 0.0 && self.history.len() > 2;
        let earned = gain.filter(is_comparable).map_or(0.0, |it| it / usual / GAIN_PER_TRY);
        match reason {
            Reason::Miss => self.misses.tries += gain.map_or(-1.0, |_| earned),
            Reason::Landmark => self.landmarks.tries += earned - 1.0,
            Reason::Corner => self.corners.tries += earned - 1.0,
            Reason::Regret(promise) => self.history.push((promise, gain.unwrap_or(0.0))),
        }
        for quota in [&mut self.misses, &mut self.landmarks, &mut self.corners] {
            quota.tries = (quota.tries + quota.per_call).min(MAX_TRIES);
        }
    }

    /// Expectation-maximisation: each gain is credited to the signs in proportion to what they were trusted to bring.
    pub(super) fn refit(&mut self) {
        for _ in 0..REFIT_STEPS {
            let (mut credited, mut promised): (Signs, Signs) = ([PRIOR_TRUST; _], [1.0; _]);
            for (weight, (promise, gain)) in self.recent().filter(|(_, (promise, _))| self.regret(promise) > 0.0) {
                // Late calls count as much as early ones, which gain far more.
                let size = (promise.iter().sum::<f32>() + gain) / 4.0;
                for (sign, (part, trust)) in promise.iter().zip(self.trust).enumerate() {
                    credited[sign] += weight * (gain / size) * (trust * part / self.regret(promise));
                    promised[sign] += weight * (part / size);
                }
            }
            self.trust = from_fn(|sign| credited[sign] / promised[sign]);
        }
    }

    fn recent(&self) -> impl Iterator<Item = (f32, &(Signs, f32))> {
        successors(Some(1.0), |weight| Some(weight * FADING)).zip(self.history.iter().rev().take(REMEMBERED_CALLS))
    }
}
