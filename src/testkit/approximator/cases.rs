//! Small domains that are hard on an approximator, each in its own way.

use crate::{Axis, Domain, Point, Region, Space, WorldId, sampler::random::seed_for, testkit::probes::Probes};

const PLANS: u8 = 12;
/// No finite case has more points.
pub(super) const MAX_POINTS: usize = 1000;

type Cost = fn(f64, &[f64]) -> Option<f64>;

/// A domain whose instance is the point and whose plan is a number, and how to build on it.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) space: Space,
    pub(super) budget: usize,
    pub(super) batch_size: Option<usize>,
    /// Where the solver fails.
    pub(super) fails_at: fn(&[f64]) -> bool,
    pub(super) cost: Cost,
    /// Whether the domain has `repair` and landmarks.
    pub(super) has_extras: bool,
}

/// The cases, simplest first.
pub(super) fn all() -> Vec<Case> {
    let grid = |side: i64| Space::new(["x", "y"].map(|name| Axis::int(name, 0..=side - 1)));
    let case = |name, space, cost, budget| Case {
        name,
        space,
        cost,
        budget,
        batch_size: None,
        fails_at: |_| false,
        has_extras: false,
    };
    let labelled = Space::new([Axis::choice("load", ["a", "b", "c", "d"]), Axis::int("x", -20..=20)]);
    let thin = Space::new([Axis::int("x", 5..=5), Axis::int("y", 0..=90)]);
    let real = Space::new([Axis::periodic("heading", 0.0..=30.0, 12), Axis::real("y", -0.1..=30.0, 12)]);
    let huge = Space::new([Axis::int("x", 0..=30 << 35), Axis::real("y", 0.0..=30.0, 1000).with_margin(0.1)]);
    let mut cases = vec![
        case("one point", grid(1), depots as Cost, 4),
        case("one axis", Space::new([Axis::int("x", 1..=30)]), crates, 12),
        case("one plan", grid(12), |plan, at| (plan == 7.0 && at[0] < 9.0).then_some(1.0), 15),
        case("no plan anywhere", grid(12), |_, _| None, 20),
        case("costs that are noise", grid(16), noise, 50),
        case("costs of both signs", grid(12), |plan, at| Some(slopes(plan, at)? - 20.0), 20),
        case("a choice axis", labelled, slopes, 25),
        case("an axis of one value", thin, slopes, 25),
        case("real and periodic axes", real, depots, 20),
        case("five axes", Space::new(["a", "b", "c", "d", "e"].map(|name| Axis::int(name, 0..=2))), noise, 20),
        Case { fails_at: |at| at[0] < 10.0, ..case("a solver that fails where x < 10", grid(30), depots, 40) },
    ];
    let far_depots = |plan, at: &[f64]| depots(plan, &[at[0] / 2f64.powi(35), at[1]]);
    cases.push(Case { has_extras: true, ..case("a huge space, a margin, repair and landmarks", huge, far_depots, 12) });
    cases.extend([1, 2, 7, 40].map(|budget| case("smooth costs", grid(30), depots, budget)));
    cases.extend([9, 60].map(|budget| case("cliffs, and points without a plan", grid(30), crates, budget)));
    cases.extend([80, 81, 500].map(|budget| case("about as many calls as points, or more", grid(9), slopes, budget)));
    let batches = [("batches of one call", 1), ("batches of any size", usize::MAX)];
    cases.extend(batches.map(|(name, size)| Case { batch_size: Some(size), ..case(name, grid(30), crates, 31) }));
    cases
}

fn depots(plan: f64, at: &[f64]) -> Option<f64> {
    Some((at[0] - (plan * 11.0 + 2.0) % 29.0).hypot(at[1] - (plan * plan * 7.0 + 3.0) % 31.0))
}

/// Each crate holds a width and a height up to its own. Nothing holds the largest loads.
fn crates(plan: f64, at: &[f64]) -> Option<f64> {
    let size = [4.0 + 2.0 * plan, 27.0 - plan * 7.0 % 23.0];
    at.iter().zip(size).all(|(&load, side)| load <= side).then_some(size[0] * size[1])
}

fn slopes(plan: f64, at: &[f64]) -> Option<f64> {
    Some((at[1] + 7.1 * at[0] - 9.0 * plan).abs())
}

fn noise(plan: f64, at: &[f64]) -> Option<f64> {
    Some(seed_for(plan as u64, at.iter().map(|&value| value as u64)) as f64 / u64::MAX as f64)
}

impl Case {
    /// Every point, or every cell's centre, or a sample of a huge space.
    pub(super) fn points(&self) -> Vec<Point> {
        if self.space.cell_count() <= MAX_POINTS as f64 {
            return self.space.points().collect();
        }
        let mut probes = Probes::new(&self.space, 0);
        (0..MAX_POINTS).map(|_| probes.awkward()).collect()
    }

    /// The first of the cheapest of these plans.
    pub(super) fn cheapest(&self, plans: impl Iterator<Item = u8>, point: &[f64]) -> Option<(u8, f64)> {
        plans.filter_map(|plan| Some((plan, (self.cost)(plan.into(), point)?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The best plan, unless there is none or the solver fails here.
    pub(super) fn solve(&self, point: &[f64]) -> Option<u8> {
        self.cheapest(0..PLANS, point).filter(|_| !(self.fails_at)(point)).map(|(plan, _)| plan)
    }
}

impl Domain for Case {
    type Instance = Point;
    type Plan = u8;

    fn world(&self) -> WorldId {
        WorldId::new("planlib.testkit/1", self.name)
    }

    fn space(&self) -> Space {
        self.space.clone()
    }

    fn instance(&self, point: &[f64]) -> Point {
        point.into()
    }

    fn cost(&self, &plan: &u8, point: &Point) -> Option<f64> {
        (self.cost)(plan.into(), point)
    }

    /// The cases with real axes have no cliffs, and the others are proven point by point.
    fn holds_over(&self, _: &u8, _: &Region) -> bool {
        !self.space.is_finite()
    }

    fn repair(&self, &plan: &u8, point: &Point) -> Option<u8> {
        let neighbours = [plan, (plan + 1) % PLANS].into_iter().filter(|_| self.has_extras);
        self.cheapest(neighbours, point).map(|(plan, _)| plan)
    }

    fn landmarks(&self) -> Vec<Vec<f64>> {
        let along = |fraction| self.space.axes().iter().map(|axis| axis.at_fraction(fraction)).collect();
        [0.0, 0.4].into_iter().filter(|_| self.has_extras).map(along).collect()
    }
}
