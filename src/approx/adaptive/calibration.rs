//! Learns from what calls gained: how far to trust each sign of regret, and whether misses and corners are worth more calls.

use super::signs::{SIGN_COUNT, Signs, bounded};

/// The trust in each sign before any call. That counts as much as one call.
const PRIOR_TRUST: f64 = 0.3;
/// How much a call counts beside the one after it.
const FADING: f64 = 0.95;
/// Older calls have faded to nothing.
const REMEMBERED_CALLS: usize = 256;
const REFIT_STEPS: usize = 10;

const MISS_QUOTA: Quota = Quota { left: 2.0, per_find: 2.0, per_call: 0.15 };
const CORNER_QUOTA: Quota = Quota { left: 0.0, per_find: 1.0, per_call: 0.08 };

/// How many more calls of some kind may find nothing. Each that finds something earns more, as does any call.
pub(super) struct Quota {
    left: f64,
    per_find: f64,
    per_call: f64,
}

impl Quota {
    /// How many such calls a batch may have, after `calls` of any kind. Half of them are expected to find nothing.
    pub(super) fn allowance(&self, calls: usize) -> usize {
        2 * (self.left + self.per_call * calls as f64).ceil() as usize
    }

    pub(super) fn record(&mut self, found: bool) {
        self.left += if found { self.per_find } else { -1.0 };
    }
}

/// What each sign said that a call would gain.
#[derive(Clone, Copy)]
pub(super) struct Promise {
    pub(super) by_sign: [f64; SIGN_COUNT],
    /// The cost that those are multiples of.
    pub(super) unit: f64,
}

pub(super) struct Calibration {
    trust: [f64; SIGN_COUNT],
    /// Each call's promises and its gain, scaled so that late calls count as much as early ones, which gain far more.
    history: Vec<([f64; SIGN_COUNT], f64)>,
    pub(super) misses: Quota,
    pub(super) corners: Quota,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { trust: [PRIOR_TRUST; SIGN_COUNT], history: Vec::new(), misses: MISS_QUOTA, corners: CORNER_QUOTA }
    }
}

impl Calibration {
    /// The regret that a point's signs suggest.
    pub(super) fn regret(&self, signs: &Signs) -> f32 {
        signs.iter().zip(self.trust).map(|(sign, trust)| sign * trust as f32).sum()
    }

    pub(super) fn record(&mut self, Promise { by_sign, unit }: Promise, gain: f64) {
        let gain = bounded(gain / unit);
        let size = (by_sign.iter().sum::<f64>() + gain) / 4.0;
        if size > 0.0 {
            self.history.push((by_sign.map(|promise| promise / size), gain / size));
        }
    }

    /// Expectation-maximisation: each gain is credited to the signs in proportion to what they were trusted to bring.
    pub(super) fn refit(&mut self) {
        for _ in 0..REFIT_STEPS {
            let (mut credited, mut promised) = ([PRIOR_TRUST; SIGN_COUNT], [1.0; SIGN_COUNT]);
            let mut weight = 1.0;
            for (promises, gain) in self.history.iter().rev().take(REMEMBERED_CALLS) {
                let expected: f64 = promises.iter().zip(self.trust).map(|(promise, trust)| promise * trust).sum();
                for sign in (0..SIGN_COUNT).filter(|_| expected > 0.0) {
                    credited[sign] += weight * gain * self.trust[sign] * promises[sign] / expected;
                    promised[sign] += weight * promises[sign];
                }
                weight *= FADING;
            }
            self.trust = std::array::from_fn(|sign| credited[sign] / promised[sign]);
        }
    }
}
