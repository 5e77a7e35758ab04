//! Learns from what calls gained: how far to trust each sign of regret, and which other calls are worth making.

use std::array::from_fn;

use super::{
    batch::Reason,
    evidence::{Signs, bounded},
};

/// The trust in each sign before any call. That counts as much as one call.
const PRIOR_TRUST: f32 = 0.3;
/// How much a call counts beside the one after it.
const FADING: f32 = 0.95;
/// Older calls have faded to nothing.
const REMEMBERED_CALLS: usize = 256;
const REFIT_STEPS: usize = 10;

/// A call at a miss that gains this many times the usual pays for one more that finds no plan.
const GAIN_PER_BARREN_CALL: f32 = 5.0;
const MAX_BARREN_CALLS_EARNED: f32 = 6.0;
/// A call at a corner or landmark is fruitful if it improves its own point by this many times the usual.
const FRUITFUL: f32 = 2.0;

/// How many calls of some kind may be fruitless.
pub(super) struct Quota {
    credit: f32,
    /// What a call of any kind adds to that.
    per_call: f32,
    fruitful: f32,
    fruitless: f32,
}

impl Quota {
    fn new(credit: f32, per_call: f32) -> Self {
        Self { credit, per_call, fruitful: 0.0, fruitless: 0.0 }
    }

    /// How many such calls the next batch may have, after `calls` of any kind.
    pub(super) fn allowance(&self, calls: usize) -> usize {
        let left = self.credit + self.per_call * calls as f32 - self.fruitless;
        (left * (1.0 + self.fruitful / (1.0 + self.fruitless))).ceil() as usize
    }

    /// A fruitful call earns some credit.
    fn record(&mut self, earned: Option<f32>) {
        self.credit += earned.unwrap_or(0.0);
        *(if earned.is_some() { &mut self.fruitful } else { &mut self.fruitless }) += 1.0;
    }
}

/// The loss that a call's plan took away, in typical costs.
#[derive(Clone, Copy, Default)]
pub(super) struct Gain {
    overall: f32,
    at_its_point: f32,
}

impl Gain {
    pub(super) fn new(overall: f64, at_its_point: f64, unit: f64) -> Self {
        Self { overall: bounded(overall / unit) as f32, at_its_point: bounded(at_its_point / unit) as f32 }
    }
}

pub(super) struct Calibration {
    pub(super) misses: Quota,
    pub(super) landmarks: Quota,
    pub(super) corners: Quota,
    trust: Signs,
    /// For each call made for regret, what the signs promised and what it gained.
    history: Vec<(Signs, Gain)>,
}

impl Calibration {
    pub(super) fn new(landmarks: usize) -> Self {
        Self {
            misses: Quota::new(1.5, 0.13),
            // The fewer the landmarks, the more each is likely to mean.
            landmarks: Quota::new(-0.25, (landmarks as f32).recip().clamp(0.03, 0.25)),
            corners: Quota::new(0.0, 0.08),
            trust: [PRIOR_TRUST; _],
            history: Vec::new(),
        }
    }

    /// The regret that some signs suggest.
    pub(super) fn regret(&self, signs: &Signs) -> f32 {
        signs.iter().zip(self.trust).map(|(sign, trust)| sign * trust).sum()
    }

    /// `None` is a call that gave no plan.
    pub(super) fn record(&mut self, reason: Reason, gain: Option<Gain>) {
        let overall = self.usual(|gain| gain.overall).unwrap_or(f32::INFINITY) * GAIN_PER_BARREN_CALL;
        let at_its_point = self.usual(|gain| gain.at_its_point).unwrap_or(f32::INFINITY) * FRUITFUL;
        let earned = gain.filter(|gain| gain.at_its_point > at_its_point).map(|_| 1.0);
        match reason {
            Reason::Miss => self
                .misses
                .record(gain.map(|gain| (gain.overall / overall.max(f32::MIN_POSITIVE)).min(MAX_BARREN_CALLS_EARNED))),
            Reason::Landmark => self.landmarks.record(earned),
            Reason::Corner => self.corners.record(earned),
            Reason::Regret(promise) => self.history.push((promise, gain.unwrap_or_default())),
        }
    }

    /// Expectation-maximisation: each gain is credited to the signs in proportion to what they were trusted to bring.
    pub(super) fn refit(&mut self) {
        for _ in 0..REFIT_STEPS {
            let (mut credited, mut promised): (Signs, Signs) = ([PRIOR_TRUST; _], [1.0; _]);
            for (weight, (promise, gain)) in self.recent().filter(|(_, (promise, _))| self.regret(promise) > 0.0) {
                // Late calls count as much as early ones, which gain far more.
                let size = (promise.iter().sum::<f32>() + gain.overall) / 4.0;
                for (sign, (part, trust)) in promise.iter().zip(self.trust).enumerate() {
                    credited[sign] += weight * (gain.overall / size) * (trust * part / self.regret(promise));
                    promised[sign] += weight * (part / size);
                }
            }
            self.trust = from_fn(|sign| credited[sign] / promised[sign]);
        }
    }

    /// The mean over recent calls for regret.
    fn usual(&self, part: impl Fn(&Gain) -> f32) -> Option<f32> {
        let sum: f32 = self.recent().map(|(weight, (_, gain))| weight * part(gain)).sum();
        (self.history.len() > 2).then(|| sum / self.recent().map(|(weight, _)| weight).sum::<f32>())
    }

    fn recent(&self) -> impl Iterator<Item = (f32, &(Signs, Gain))> {
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * FADING));
        weights.zip(self.history.iter().rev().take(REMEMBERED_CALLS))
    }
}
