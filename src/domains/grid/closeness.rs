//! How closely one path follows another.

use wide::f32x8;

use super::{Path, run::Run};

const LANES: usize = 8;
/// The points at which a path is compared with another.
const POINTS: usize = 4 * LANES;

/// The mean, over evenly spread points of both paths, of how near the other path comes: 1 where it touches, falling
/// to 0 at `reach` cells.
pub(super) fn closeness(a: &Path, b: &Path, reach: f32) -> f64 {
    // Rounding puts a point of a diagonal a little off its own run.
    if a == b { 1.0 } else { f64::from(nearness(a, b, reach).midpoint(nearness(b, a, reach))) }
}

fn nearness(path: &Path, other: &Path, reach: f32) -> f32 {
    let points = spread(path);
    // A path of one cell has no runs, so its start counts by itself.
    let start = other.corners()[0].map(f32::from);
    let mut squared_gaps = points.map(|[x, y]| {
        let (x, y) = (x - start[0], y - start[1]);
        f32x8::splat(reach * reach).fast_min(x * x + y * y)
    });
    let surroundings = points.map(|block| block.map(|values| widened_range(values, reach)));
    for run in other.runs() {
        let [from, along] = start_and_way(run);
        let [xs, ys] = [0, 1].map(|axis| [from[axis] + along[axis].min(0.0), from[axis] + along[axis].max(0.0)]);
        let per_squared_length = 1.0 / (along[0] * along[0] + along[1] * along[1]);
        for ((least, &[x, y]), [near_x, near_y]) in squared_gaps.iter_mut().zip(&points).zip(&surroundings) {
            // Most runs are out of reach of most points.
            if (xs[1] < near_x[0]) | (xs[0] > near_x[1]) | (ys[1] < near_y[0]) | (ys[0] > near_y[1]) {
                continue;
            }
            let (x, y) = (x - from[0], y - from[1]);
            let share = ((x * along[0] + y * along[1]) * per_squared_length).fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
            let (x, y) = (x - share * along[0], y - share * along[1]);
            *least = least.fast_min(x * x + y * y);
        }
    }
    // Lane by lane, since a vector's own sum rounds differently from one processor to the next.
    let gaps: f32 = squared_gaps.iter().flat_map(|squared| squared.sqrt().to_array()).sum();
    (1.0 - gaps / (reach * POINTS as f32)).max(0.0)
}

fn widened_range(values: f32x8, by: f32) -> [f32; 2] {
    let values = values.to_array();
    [values.into_iter().fold(f32::MAX, f32::min) - by, values.into_iter().fold(f32::MIN, f32::max) + by]
}

/// The `x` and `y` of points at equal numbers of steps along the path.
fn spread(path: &Path) -> [[f32x8; 2]; POINTS / LANES] {
    let mut points = [path.corners()[0].map(f32::from); POINTS];
    let spacing = path.runs().map(|run| f32::from(run.steps())).sum::<f32>() / POINTS as f32;
    let (mut placed, mut ahead) = (0, spacing / 2.0);
    for run in path.runs() {
        let ([from, along], steps) = (start_and_way(run), f32::from(run.steps()));
        while ahead <= steps && placed < POINTS {
            points[placed] = [0, 1].map(|axis| from[axis] + along[axis] * ahead / steps);
            (placed, ahead) = (placed + 1, ahead + spacing);
        }
        ahead -= steps;
    }
    std::array::from_fn(|block| {
        [0, 1].map(|axis| f32x8::from_array(std::array::from_fn(|lane| points[block * LANES + lane][axis])))
    })
}

fn start_and_way(run: Run) -> [[f32; 2]; 2] {
    let [from, to] = [run.from, run.to].map(|cell| cell.map(f32::from));
    [from, [to[0] - from[0], to[1] - from[1]]]
}
