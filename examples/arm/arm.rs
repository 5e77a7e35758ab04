//! An arm of six joints moves between two poses, among fixed obstacles and a ball that may be anywhere.
//! Lengths are in metres and angles in radians.

use parry3d_f64::{
    math::{Pose, Vector},
    query::{PointQuery, details::distance_segment_segment},
    shape::{Capsule, Segment},
};
use planlib::{Axis, Domain, Space, WorldId};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{array::from_fn, cell::RefCell, ops::RangeInclusive};

pub type Joints = [f64; 6];
/// Waypoints, joined by straight lines in joint space.
pub type Path = Vec<Joints>;
/// The ball's centre.
pub type Ball = [f64; 3];

/// From the base up: each joint's axis, and the link that it carries.
pub const CHAIN: [(Vector, Vector); 6] = [
    (Vector::Z, Vector::new(0.0, 0.0, 0.30)),
    (Vector::Y, Vector::new(0.0, 0.0, 0.42)),
    (Vector::Y, Vector::new(0.0, 0.0, 0.20)),
    (Vector::Z, Vector::new(0.0, 0.0, 0.20)),
    (Vector::Y, Vector::new(0.0, 0.0, 0.12)),
    (Vector::Z, Vector::new(0.08, 0.0, 0.06)),
];
const JOINT_LIMITS: Joints = [2.0, 1.5, 2.4, 1.5, 2.0, 1.5];
pub const LINK_RADIUS: f64 = 0.04;
pub const BALL_RADIUS: f64 = 0.12;
/// No point of a moving arm is farther than this from where it is in some pose that is checked. So a motion whose
/// checked poses keep this distance is free throughout.
const PADDING: f64 = 0.01;

const RRT_STEP: f64 = 0.1;
const RRT_SAMPLES: usize = 1000;
const RRT_RESTARTS: usize = 4;
const SHORTCUTS: usize = 60;

pub struct Arm {
    pub start: Joints,
    pub goal: Joints,
    /// The floor, at z = 0, is an obstacle too.
    pub fixed: Vec<Capsule>,
    /// Where the ball's centre may be.
    pub workspace: [RangeInclusive<f64>; 3],
}

impl Domain for Arm {
    type Instance = Ball;
    type Plan = Path;

    fn world(&self) -> WorldId {
        let chain = CHAIN.map(|(axis, link)| (axis.to_array(), link.to_array()));
        let fixed = self.fixed.iter().map(|it| (it.segment.a.to_array(), it.segment.b.to_array(), it.radius));
        let robot = (chain, JOINT_LIMITS, LINK_RADIUS);
        WorldId::new("example.arm/1", &(robot, BALL_RADIUS, self.start, self.goal, Vec::from_iter(fixed)))
    }

    fn space(&self) -> Space {
        Space::new(["x", "y", "z"].into_iter().zip(&self.workspace).map(|(name, it)| Axis::real(name, it.clone(), 256)))
    }

    fn instance(&self, point: &[f64]) -> Ball {
        from_fn(|axis| point[axis])
    }

    /// Only the ball needs checking: the planner has kept each path clear of all that is fixed.
    fn cost(&self, path: &Path, ball: &Ball) -> Option<f64> {
        sweep(path).all(|links| gap_to_ball(&links, ball) > 0.0).then(|| length(path))
    }

    fn clearance(&self, path: &Path, ball: &Ball) -> Option<f64> {
        sweep(path).map(|links| gap_to_ball(&links, ball)).reduce(f64::min)
    }

    /// A ball that moves a metre comes at most a metre nearer.
    fn clearance_slopes(&self) -> Vec<f64> {
        vec![1.0; 3]
    }
}

impl Arm {
    /// From one side of a post to the other, under a beam.
    pub fn past_a_post() -> Self {
        let post = Capsule::new(Vector::new(0.65, 0.0, 0.0), Vector::new(0.65, 0.0, 0.55), 0.05);
        let beam = Capsule::new(Vector::new(0.4, -1.0, 1.15), Vector::new(0.4, 1.0, 1.15), 0.05);
        Self {
            start: [-1.0, 0.7, 1.2, 0.0, 1.0, 0.0],
            goal: [1.0, 0.8, 1.0, 0.0, 1.1, 0.5],
            fixed: vec![post, beam],
            workspace: [0.25..=0.9, -0.8..=0.8, 0.15..=0.95],
        }
    }

    /// RRT-Connect, then random shortcuts. The same ball always gets the same path.
    pub fn solve(&self, ball: &Ball) -> Option<Path> {
        let is_free = |path: &[Joints]| sweep(path).all(|links| self.is_free(&links, ball));
        if ![self.start, self.goal].iter().all(|pose| self.is_free(&links(pose), ball)) {
            return None;
        }
        let seed = ball.iter().fold(0, |seed: u64, value| seed.rotate_left(21) ^ value.to_bits());
        let rng = RefCell::new(ChaCha8Rng::seed_from_u64(seed));
        let joints = |pose: &[f64]| from_fn(|joint| pose[joint]);
        let connect = |_| {
            let pose_is_free = |pose: &[f64]| self.is_free(&links(&joints(pose)), ball);
            let draw = || JOINT_LIMITS.map(|limit| rng.borrow_mut().random_range(-limit..limit)).to_vec();
            let poses = rrt::dual_rrt_connect(&self.start, &self.goal, pose_is_free, draw, RRT_STEP, RRT_SAMPLES);
            let path = poses.ok()?.iter().map(|pose| joints(pose)).collect();
            // The planner has checked its poses, but not the motions between them.
            Some(shorten(path, is_free, &mut rng.borrow_mut())).filter(|path| is_free(path))
        };
        (0..RRT_RESTARTS).find_map(connect)
    }

    fn is_free(&self, links: &[Segment; 6], ball: &Ball) -> bool {
        let apart = |a, b, radius| distance_segment_segment(&Pose::IDENTITY, a, b) > LINK_RADIUS + radius + PADDING;
        gap_to_ball(links, ball) > 0.0
            && links.iter().enumerate().all(|(index, link)| {
                link.b.z > LINK_RADIUS + PADDING
                    && self.fixed.iter().all(|obstacle| apart(link, &obstacle.segment, obstacle.radius))
                    && links.iter().skip(index + 2).all(|other| apart(link, other, LINK_RADIUS))
            })
    }
}

/// A path's cost: its length in joint space.
pub fn length(path: &[Joints]) -> f64 {
    let step = |ends: &[Joints]| ends[0].iter().zip(ends[1]).map(|(from, to)| (to - from).powi(2)).sum::<f64>().sqrt();
    path.windows(2).map(step).sum()
}

fn gap_to_ball(links: &[Segment; 6], ball: &Ball) -> f64 {
    let distances = links.iter().map(|link| link.distance_to_local_point(Vector::from(*ball), true));
    distances.fold(f64::INFINITY, f64::min) - LINK_RADIUS - BALL_RADIUS - PADDING
}

/// Forward kinematics.
fn links(pose: &Joints) -> [Segment; 6] {
    let mut frame = Pose::IDENTITY;
    from_fn(|joint| {
        let ((axis, link), from) = (CHAIN[joint], frame.translation);
        frame = (frame * Pose::rotation(axis * pose[joint])).prepend_translation(link);
        Segment::new(from, frame.translation)
    })
}

/// The links in each pose of the path that is checked.
fn sweep(path: &[Joints]) -> impl Iterator<Item = [Segment; 6]> {
    path.windows(2).flat_map(|ends| {
        // A joint moves no point farther than its turn times the length of the arm beyond it.
        let beyond = |joint: usize| CHAIN[joint..].iter().map(|(_, link)| link.length()).sum::<f64>();
        let travel: f64 = (0..6).map(|joint| (ends[1][joint] - ends[0][joint]).abs() * beyond(joint)).sum();
        let steps = (travel / (2.0 * PADDING)) as u32 + 1;
        (0..=steps).map(move |step| links(&between(ends, f64::from(step) / f64::from(steps))))
    })
}

fn between(ends: &[Joints], share: f64) -> Joints {
    from_fn(|joint| ends[0][joint] + share * (ends[1][joint] - ends[0][joint]))
}

/// Joins random places on the path by straight lines, where those are free.
fn shorten(mut path: Path, is_free: impl Fn(&[Joints]) -> bool, rng: &mut ChaCha8Rng) -> Path {
    for _ in 0..SHORTCUTS {
        let [a, b] = from_fn(|_| rng.random_range(0..path.len() - 1));
        let (first, last) = (a.min(b), a.max(b));
        let [from, to] = [first, last].map(|edge| between(&path[edge..], rng.random()));
        if first < last && is_free(&[from, to]) && is_free(&[path[first], from]) && is_free(&[to, path[last + 1]]) {
            path.splice(first + 1..=last, [from, to]);
        }
    }
    // Fewer waypoints are quicker to check and smaller to store.
    for index in (1..path.len() - 1).rev() {
        if is_free(&[path[index - 1], path[index + 1]]) {
            path.remove(index);
        }
    }
    path
}
