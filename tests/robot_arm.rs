//! The example arm, whose proofs come from its clearance alone.

#[path = "../examples/arm/arm.rs"]
mod arm;
#[allow(dead_code)]
#[path = "../benches/frugal/counted.rs"]
mod counted;

use planlib::{Builder, Built, Domain};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{array::from_fn, sync::LazyLock};

use arm::{Arm, BALL_RADIUS, Ball, CHAIN, Joints, LINK_RADIUS, Path};
use counted::Counted;

static ARM: LazyLock<Arm> = LazyLock::new(Arm::past_a_post);
static BUILT: LazyLock<Built<Path>> =
    LazyLock::new(|| Builder::new(&*ARM, |ball| ARM.solve(ball)).cost_calls(100_000).build().unwrap());

type Place = [f64; 3];

/// A path as the places of the base, the joints and the tip, in far more poses than the domain checks. It shares only
/// the arm's dimensions with the domain.
struct Motion {
    poses: Vec<[Place; 7]>,
    /// The most that any of those places moves from one pose to the next.
    stride: f64,
}

impl Motion {
    fn new(path: &Path) -> Self {
        let mut poses = vec![places(&path[0])];
        for ends in path.windows(2) {
            let steps = (400.0 * arm::length(ends)).ceil();
            let pose =
                |step| from_fn(|joint| ends[0][joint] + (ends[1][joint] - ends[0][joint]) * f64::from(step) / steps);
            poses.extend((1..=steps as u32).map(|step| places(&pose(step))));
        }
        let moves = poses.windows(2).flat_map(|pair| (0..7).map(|at| distance(pair[0][at], pair[1][at])));
        Self { stride: moves.fold(0.0, f64::max), poses }
    }

    /// Whether a link's surface ever comes within this distance of a point.
    fn comes_within(&self, radius: f64, point: Place) -> bool {
        let mut next = 0;
        while let Some(pose) = self.poses.get(next) {
            let nearest = pose.windows(2).map(|link| to_segment(point, link[0], link[1])).fold(f64::MAX, f64::min);
            let gap = nearest - LINK_RADIUS - radius;
            if gap <= 0.0 {
                return true;
            }
            next += 1 + (gap / self.stride) as usize;
        }
        false
    }
}

/// Forward kinematics, from the tip down.
fn places(pose: &Joints) -> [Place; 7] {
    let carry = |place: Place, joint: usize| {
        let ((axis, link), (sin, cos)) = (CHAIN[joint], pose[joint].sin_cos());
        let [x, y, z] = from_fn(|at| place[at] + link[at]);
        if axis.z == 1.0 {
            [cos * x - sin * y, sin * x + cos * y, z]
        } else {
            [cos * x + sin * z, y, cos * z - sin * x]
        }
    };
    from_fn(|links| (0..links).rev().fold([0.0; 3], carry))
}

fn distance(a: Place, b: Place) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)).sqrt()
}

fn to_segment(point: Place, from: Place, to: Place) -> f64 {
    let along = |it: Place| (0..3).map(|at| (it[at] - from[at]) * (to[at] - from[at])).sum::<f64>();
    let share = (along(point) / along(to)).clamp(0.0, 1.0);
    distance(point, from_fn(|at| from[at] + share * (to[at] - from[at])))
}

#[test]
fn a_million_queries_get_no_path_that_collides() {
    let (library, mut rng) = (&BUILT.library, ChaCha8Rng::seed_from_u64(1));
    let motions: Vec<Motion> = library.plans().iter().map(Motion::new).collect();
    let (mut answered, mut blocking) = (0, 0);
    for query in 0..1_000_000 {
        let ball: Ball = ARM.workspace.clone().map(|range| rng.random_range(range));
        let Ok(id) = library.lookup_id(&ball) else { continue };
        answered += 1;
        // The domain asks for a centimetre more than touching does, so near misses are put to it as well.
        if motions[id.index()].comes_within(BALL_RADIUS + 0.0105, ball) {
            assert!(!motions[id.index()].comes_within(BALL_RADIUS, ball), "{ball:?}");
            assert!(ARM.cost(&library[id], &ball).is_some(), "{ball:?}");
        }
        blocking += usize::from(query < 10_000 && motions[0].comes_within(BALL_RADIUS, ball));
    }
    assert!(answered > 700_000, "{answered} answers");
    assert!(blocking > 500, "one path for all would have passed: it met {blocking} of 10,000 balls");
}

#[test]
fn each_path_joins_start_and_goal_and_clears_all_that_is_fixed() {
    for path in BUILT.library.plans() {
        assert_eq!([path[0], path[path.len() - 1]], [ARM.start, ARM.goal]);
        let motion = Motion::new(path);
        assert!(motion.poses.iter().all(|pose| pose[1..].iter().all(|place| place[2] > LINK_RADIUS)));
        for (obstacle, step) in ARM.fixed.iter().flat_map(|it| (0..=200).map(move |step| (it, step))) {
            let point = obstacle.segment.a.lerp(obstacle.segment.b, f64::from(step) / 200.0);
            assert!(!motion.comes_within(obstacle.radius, point.to_array()), "{path:?}");
        }
    }
}

#[test]
fn few_solver_calls_go_where_no_path_exists() {
    let report = &BUILT.report;
    assert!(report.solver_calls == 100 && report.unsolvable_calls <= 25, "{report}");
}

#[test]
fn the_cap_holds_on_any_number_of_threads_with_the_same_bytes() {
    for cap in [1500, 8000] {
        let blobs = [1, 2, 5].map(|threads| {
            let counted = Counted::new(&*ARM, true);
            let builder = Builder::new(&counted, |ball| ARM.solve(ball)).solver_calls(24).audit(4).min_coverage(0.0);
            let built = builder.cost_calls(cap).threads(threads).build().unwrap();
            assert!((cap / 2..=cap).contains(&counted.calls()), "{} of {cap} calls", counted.calls());
            built.library.to_bytes().unwrap()
        });
        assert!(blobs[0] == blobs[1] && blobs[0] == blobs[2], "under a cap of {cap}");
    }
}
