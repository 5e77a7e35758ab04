use alloc::{boxed::Box, vec::Vec};
use core::{f64::consts::SQRT_2, fmt, iter};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::run::{Heading, Run, keep_corners};
#[cfg(feature = "domains")]
use super::{GridError, track::Track};
use crate::domains::byte_string::{self, Bytes};

/// A cell's column and row, counted from 0 at the top left. They are also the `x` and `y` of its centre.
pub type Cell = [u16; 2];

/// The most steps that one byte holds.
const STEPS_IN_BYTE: u16 = 32;

/// A walk over cells, kept as its corners.
///
/// It serialises as one byte string: the first cell's `x` and `y` in two bytes each, least significant first, then
/// a byte for each run of up to 32 steps. That byte is 8 × (steps − 1) plus the heading, 0 to 7 clockwise from east.
///
/// ```
/// use planlib::domains::grid::Path;
///
/// let path = Path::new([[0, 0], [1, 0], [3, 0], [4, 1]])?;
/// assert_eq!(path.corners(), [[0, 0], [3, 0], [4, 1]]);
/// assert_eq!(path.cells().count(), 5);
/// # Ok::<(), planlib::domains::grid::GridError>(())
/// ```
#[derive(Clone)]
pub struct Path {
    corners: Box<[Cell]>,
    /// Filled by the first costing. It is never saved, so no file can misstate that a path is legal.
    #[cfg(feature = "domains")]
    pub(super) track: std::sync::OnceLock<Track>,
}

impl Path {
    /// The walk through these cells, each on a row, column or diagonal with the one before. It is infeasible
    /// unless it leads from the start to the goal by legal steps.
    ///
    /// # Errors
    /// If there are no waypoints, or two in a row share no row, column or diagonal.
    #[cfg(feature = "domains")]
    pub fn new(waypoints: impl Into<Vec<Cell>>) -> Result<Self, GridError> {
        let waypoints = waypoints.into();
        if let Some(bent) = Run::along(&waypoints).find(|run| !run.is_straight()) {
            return Err(GridError::NotStraight(bent.from, bent.to));
        }
        if waypoints.is_empty() { Err(GridError::EmptyPath) } else { Ok(Self::through(waypoints)) }
    }

    /// [`new`](Self::new), for waypoints known to pass its checks.
    pub(super) fn through(mut waypoints: Vec<Cell>) -> Self {
        keep_corners(&mut waypoints);
        // A copy, since shrinking in place leaves a hole in the heap beside each of many thousand paths.
        Self {
            corners: waypoints.as_slice().into(),
            #[cfg(feature = "domains")]
            track: Default::default(),
        }
    }

    /// The first cell, each cell at which the path turns, and the last.
    #[inline]
    pub fn corners(&self) -> &[Cell] {
        &self.corners
    }

    /// Every cell, in walking order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        iter::once(self.corners[0]).chain(self.runs().flat_map(Run::cells))
    }

    /// The length. It comes from the counts of straight and diagonal steps, so equally long paths agree to the bit.
    pub fn length(&self) -> f64 {
        let mut steps = [0u64; 2];
        self.runs().for_each(|run| steps[usize::from(run.heading().is_diagonal())] += u64::from(run.steps()));
        steps[0] as f64 + steps[1] as f64 * SQRT_2
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Run> + Clone {
        Run::along(&self.corners)
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (&[x_low, x_high, y_low, y_high], runs) = bytes.split_first_chunk()?;
        let mut at = [[x_low, x_high], [y_low, y_high]].map(u16::from_le_bytes);
        let mut waypoints = Vec::with_capacity(runs.len() + 1);
        waypoints.push(at);
        for &run in runs {
            let [x, y] = Heading::from_low_bits(run).offset().map(|offset| offset * (i16::from(run / 8) + 1));
            at = [at[0].checked_add_signed(x)?, at[1].checked_add_signed(y)?];
            waypoints.push(at);
        }
        Some(Self::through(waypoints))
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.corners == other.corners
    }
}

impl Eq for Path {}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Path({:?})", self.corners)
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Bytes::from_slice(self.corners[0].map(u16::to_le_bytes).as_flattened());
        for run in self.runs() {
            let pieces = (1..=run.steps()).rev().step_by(STEPS_IN_BYTE.into()).map(|left| left.min(STEPS_IN_BYTE));
            bytes.extend(pieces.map(|steps| 8 * (steps - 1) as u8 + run.heading().index() as u8));
        }
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = "a path: a cell in 4 bytes, then runs that keep within 0 to 65,535";
        byte_string::deserialize(deserializer, expected, Self::decode)
    }
}
