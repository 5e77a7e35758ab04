//! What a path needs to be costed in nanoseconds: its check against the map, and the boxes around its runs.

use wide::i16x8;

use super::{Grid, Path, obstacle::Footprint, run::Run};

const LANES: usize = 8;

#[derive(Clone)]
pub(super) struct Track {
    /// The digest of the problem that the path was checked for.
    world: u64,
    /// `None` if the path is no legal walk from the start to the goal.
    length: Option<f64>,
    boxes: Box<[RunBoxes]>,
}

/// The boxes around eight successive runs, by axis.
#[derive(Clone)]
struct RunBoxes {
    min: [i16x8; 2],
    max: [i16x8; 2],
}

/// A path that never leaves its cell has one run, of no steps.
#[inline]
fn run_at(path: &Path, index: usize) -> Run {
    let corners = path.corners();
    Run { from: corners[index], to: corners[(index + 1).min(corners.len() - 1)] }
}

impl Track {
    #[cold]
    fn survey(grid: &Grid, path: &Path) -> Self {
        let (corners, world) = (path.corners(), grid.world.digest() as u64);
        let ends = [corners[0], corners[corners.len() - 1]];
        if ends != [grid.start(), grid.goal()] || !path.runs().all(|run| grid.map().allows(run)) {
            return Self { world, length: None, boxes: Box::default() };
        }
        let runs = (corners.len() - 1).max(1);
        let boxes = (0..runs).step_by(LANES).map(|first| {
            // Spare lanes keep a box that nothing overlaps.
            let (mut min, mut max) = ([[i16::MAX; LANES]; 2], [[i16::MIN; LANES]; 2]);
            for lane in 0..LANES.min(runs - first) {
                let [low, high] = run_at(path, first + lane).bounds();
                for axis in 0..2 {
                    (min[axis][lane], max[axis][lane]) = (low[axis] as i16, high[axis] as i16);
                }
            }
            RunBoxes { min: min.map(i16x8::from_array), max: max.map(i16x8::from_array) }
        });
        Self { world, length: Some(path.length()), boxes: boxes.collect() }
    }

    #[inline]
    fn length_clear_of(&self, path: &Path, footprint: &Footprint) -> Option<f64> {
        // The pad covers the cut to whole numbers, and the strict comparisons.
        let ([low, high], splat) = (footprint.bounds(1.5), |at: f64| i16x8::splat(at as i16));
        let (low, high) = ([splat(low[0]), splat(low[1])], [splat(high[0]), splat(high[1])]);
        for (block, RunBoxes { min, max }) in self.boxes.iter().enumerate() {
            let [x, y] = [0, 1].map(|axis| max[axis].simd_gt(low[axis]) & high[axis].simd_gt(min[axis]));
            let mut near = (x & y).to_bitmask();
            while near != 0 {
                if !footprint.misses(run_at(path, block * LANES + near.trailing_zeros() as usize)) {
                    return None;
                }
                near &= near - 1;
            }
        }
        self.length
    }
}

impl Grid {
    /// The path's length, if it is a legal walk from the start to the goal that keeps off the footprint.
    #[inline]
    pub(super) fn length_clear_of(&self, path: &Path, footprint: &Footprint) -> Option<f64> {
        let kept = path.track.get_or_init(|| Track::survey(self, path));
        let surveyed_again;
        let track = if kept.world == self.world.digest() as u64 {
            kept
        } else {
            surveyed_again = Track::survey(self, path);
            &surveyed_again
        };
        track.length_clear_of(path, footprint)
    }
}
