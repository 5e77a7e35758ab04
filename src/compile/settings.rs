//! The limits that a compile is given, and which of them ended it.

use std::fmt;

pub(super) const DEFAULT_MAX_REGIONS: usize = 1 << 16;
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) cost_calls: Option<u64>,
    pub(crate) max_regions: usize,
    pub(crate) max_bytes: Option<usize>,
    pub(crate) tolerance: f64,
    pub(crate) hysteresis: f64,
    /// Plans that `lookup_best` costs in a region, its answer included.
    pub(crate) short_list: usize,
    /// Plans that a region lists for being unlike its answer.
    pub(crate) unlike_plans: usize,
    /// Points that may be costed to prove plans feasible.
    pub(crate) proof_budget: u64,
    /// `false` for a library that is checked at run time.
    pub(crate) proves: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cost_calls: None,
            max_regions: DEFAULT_MAX_REGIONS,
            max_bytes: None,
            tolerance: 0.0,
            hysteresis: 0.05,
            short_list: 4,
            unlike_plans: 4,
            proof_budget: 1 << 27,
            proves: true,
        }
    }
}

/// Why a build stopped splitting regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompileEnd {
    /// No split was left that could gain much beside the loss of the plans themselves. On a space that is cheap to
    /// list, every point is within the tolerance.
    Settled,
    /// The library reached [`max_regions`](crate::Builder::max_regions).
    RegionLimit,
    /// The library reached [`max_bytes`](crate::Builder::max_bytes).
    ByteLimit,
    /// The time limit or a cancellation came.
    Stopped,
    /// The build reached [`cost_calls`](crate::Builder::cost_calls).
    CallLimit,
}

impl fmt::Display for CompileEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Settled => "no region showed more to gain",
            Self::RegionLimit => "the region limit was reached",
            Self::ByteLimit => "the byte limit was reached",
            Self::CallLimit => "the cap on cost calls was reached",
            Self::Stopped => "compile was cut short",
        })
    }
}
