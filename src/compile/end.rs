use std::fmt;

/// Why a build stopped splitting regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompileEnd {
    /// Every region is a single cell, or is within the tolerance at each point looked at. On a space small enough to
    /// list, that is every point.
    Settled,
    /// The library reached [`max_regions`](crate::Builder::max_regions).
    RegionLimit,
    /// The library reached [`max_bytes`](crate::Builder::max_bytes).
    ByteLimit,
    /// The build reached [`cost_calls`](crate::Builder::cost_calls).
    CallLimit,
    /// The time limit or a cancellation came.
    Stopped,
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
