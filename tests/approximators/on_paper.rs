//! Small cases, worked out by hand, that tell each algorithm from the others.

use planlib::{
    Approximator, Axis, Builder, Domain, Point, Space, WorldId,
    approx::{Sbe, Sc, ScActive, ScBias, Sss, Vote},
};

use super::{
    spaces,
    watch::{Watched, points},
};
use crate::support::{
    assert_mentions, refusal,
    toy::Toy,
    toys::{depots, grid},
};

/// The plans 'A' and 'B' are feasible everywhere, and `is_a` says where 'A' is the cheaper.
fn two_plans(axes: impl IntoIterator<Item = Axis>, is_a: fn(&[f64]) -> bool) -> Toy<char> {
    let cost = move |&plan: &char, at: &[f64]| Some(if (plan == 'A') == is_a(at) { 1.0 } else { 2.0 });
    Toy::new(axes, ['A', 'B'], cost).holding(|_, _| true)
}

/// The values 0 to 100, so that a distance of 0.01 is one step. 'A' is best up to 44.
fn line() -> Toy<char> {
    two_plans([Axis::int("x", 0..=100)], |at| at[0] <= 44.0)
}

/// The choices at `queries`, when the whole budget has gone to `solved`.
fn choices<const N: usize>(
    toy: &Toy<char>,
    it: impl Approximator,
    solved: &[[f64; N]],
    queries: &[[f64; N]],
) -> String {
    let watched = Watched::new(it, points(solved), points(queries));
    toy.builder().approximator(&watched).solver_calls(solved.len()).max_regions(16).build().unwrap();
    watched.choices(toy).into_iter().map(|choice| choice.unwrap_or('-')).collect()
}

/// The points that are called after the planted ones.
fn calls_after(toy: &Toy<char>, it: impl Approximator, planted: &[f64], calls: usize, seed: u64) -> Vec<f64> {
    let watched = Watched::new(it, points(planted.iter().map(|&x| [x])), Vec::new());
    let builder = toy.builder().approximator(&watched).solver_calls(planted.len() + calls).seed(seed);
    builder.build().unwrap().report.samples[planted.len()..].iter().map(|sample| sample.point[0]).collect()
}

#[test]
fn sc_weighs_one_near_vote_against_two_far_ones() {
    // At 45: 1/5 > 1/11 + 1/13. At 46: 1/6 < 1/10 + 1/12, but 1/36 > 1/100 + 1/144. At 47: 1/49 < 1/81 + 1/121.
    for (vote, expected) in [(Vote::Plain, "BBB"), (Vote::InverseDistance, "ABB"), (Vote::InverseSquare, "AAB")] {
        let sc = Sc::default().radius(0.13).vote(vote);
        assert_eq!(choices(&line(), sc, &[[40.0], [56.0], [58.0]], &[[45.0], [46.0], [47.0]]), expected, "{vote:?}");
    }
}

#[test]
fn sc_doubles_its_radius_until_one_plan_leads() {
    // From 45, 'A' is 5 away and 'B' 7 and 15. Radii 2 and 4 hold nothing, 8 a tie, and 16 all; but 6 holds 'A' alone.
    let from = |radius| {
        let sc = Sc::default().radius(radius).vote(Vote::Plain);
        choices(&line(), sc, &[[40.0], [52.0], [60.0]], &[[45.0], [40.0]])
    };
    assert_eq!([from(0.02), from(0.03), from(1.0)], ["BA", "AA", "BA"]);
}

#[test]
fn sc_settles_a_last_tie_by_the_nearest_voter_then_the_first_plan() {
    let sc = Sc::default().radius(1.0).vote(Vote::Plain);
    assert_eq!(choices(&line(), sc, &[[90.0], [30.0]], &[[59.0], [60.0], [61.0]]), "ABB");
}

#[test]
fn sc_measures_scaled_axes_circles_and_labels() {
    let sc = Sc::default().radius(0.001);
    // 100 of 1,000 is nearer than 3 of 10.
    let unequal = two_plans([Axis::int("x", 0..=1000), Axis::int("y", 0..=10)], |at| at[0] > 50.0);
    assert_eq!(choices(&unequal, sc, &[[100.0, 0.0], [0.0, 3.0]], &[[0.0, 0.0]]), "A");
    // 350° is 20° from 10°, and 50° from 300°.
    let circle = two_plans([Axis::periodic("heading", 0.0..=360.0, 360)], |at| at[0] < 100.0);
    assert_eq!(choices(&circle, sc, &[[10.0], [300.0]], &[[350.0], [320.0]]), "AB");
    // The next label is no nearer than the last, so x decides; and any other label is farther than 0.9 along x.
    let labels = two_plans([Axis::choice("load", ["a", "b", "c", "d"]), Axis::int("x", 0..=10)], |at| at[0] == 3.0);
    assert_eq!(choices(&labels, sc, &[[1.0, 9.0], [3.0, 0.0]], &[[0.0, 4.0], [0.0, 5.0], [1.0, 0.0]]), "ABB");
}

#[test]
fn sc_polls_as_brute_force_does_on_more_axes_than_its_tree_has() {
    let toy = spaces::sites((0..7).map(|axis| Axis::real(format!("x{axis}"), 0.0..=1.0, 64)).collect(), 40);
    let queries = spaces::queries(&toy.space, 300);
    let watched = Watched::new(Sc::default().radius(0.01).vote(Vote::InverseSquare), Vec::new(), queries.clone());
    let samples = toy.builder().approximator(&watched).solver_calls(80).max_regions(4).build().unwrap().report.samples;
    for (query, choice) in queries.iter().zip(watched.choices(&toy)) {
        let squares = || samples.iter().map(|it| (toy.space.distance_squared(query, &it.point), toy.solve(&it.point)));
        let mut radii = (0..).map(|doublings| 0.01 * 2f64.powi(doublings));
        let radius = radii.find(|radius| squares().any(|(squared, _)| squared <= radius * radius)).unwrap();
        let mut scores = [0.0; 40];
        squares()
            .filter(|it| it.0 <= radius * radius)
            .for_each(|(squared, plan)| scores[plan.unwrap()] += 1.0 / squared);
        assert_eq!(choice, (0..40).max_by(|&a, &b| scores[a].total_cmp(&scores[b])));
    }
}

/// One plan, on axes of 0 to 100.
struct Marked {
    axes: usize,
    landmarks: Vec<Vec<f64>>,
}

impl Domain for Marked {
    type Instance = ();
    type Plan = u8;

    fn world(&self) -> WorldId {
        WorldId::new("marked/1", &())
    }

    fn space(&self) -> Space {
        Space::new((0..self.axes).map(|axis| Axis::int(format!("x{axis}"), 0..=100)))
    }

    fn instance(&self, _: &[f64]) {}

    fn cost(&self, _: &u8, (): &()) -> Option<f64> {
        Some(1.0)
    }

    fn holds_over(&self, _: &u8, _: &planlib::Region) -> bool {
        true
    }

    fn landmarks(&self) -> Vec<Vec<f64>> {
        self.landmarks.clone()
    }
}

#[test]
fn sc_bias_splits_its_calls_by_the_bias_factor() {
    let calls_within = |axes, steps: f64| {
        let domain = Marked { axes, landmarks: vec![vec![30.0; axes]] };
        let sc_bias = ScBias::default().bias(3.0).radius(steps / 100.0);
        let report = Builder::new(&domain, |()| Some(0)).approximator(sc_bias).solver_calls(20).build().unwrap().report;
        assert_eq!(report.solver_calls, 20);
        let is_near = |point: &Point| point.iter().map(|at| (at - 30.0).powi(2)).sum::<f64>() <= steps * steps;
        report.samples.iter().filter(|sample| is_near(&sample.point)).count()
    };
    // 3 to 1 makes 15 of 20, whether near points are rare or common, and on any number of axes.
    assert_eq!([calls_within(2, 5.0), calls_within(2, 80.0), calls_within(32, 10.0)], [15; 3]);
    // Only 5 points lie within one step, and all lie within 200.
    assert_eq!([calls_within(2, 1.0), calls_within(2, 200.0)], [5, 20]);
}

#[test]
fn sc_bias_names_a_landmark_that_is_no_point() {
    let domain = Marked { axes: 2, landmarks: vec![vec![1.0, 2.0, 3.0]] };
    let error = refusal(Builder::new(&domain, |()| Some(0)).approximator(ScBias::default()));
    assert_mentions(error, &["ScBias", "[1.0, 2.0, 3.0]", "2 axes"]);
}

/// The second of two calls, for seeds whose first, random, call is far from the middle of the line.
fn active_calls(toy: &Toy<char>, planted: &[f64], landslide: f64) -> Vec<f64> {
    let active = ScActive::default().alpha(0.5).landslide(landslide).polling(Sc::default().radius(0.06));
    let calls = (0..16).map(|seed| calls_after(toy, active, planted, 2, seed));
    let active: Vec<f64> = calls.filter(|calls| (calls[0] - 45.0).abs() > 12.0).map(|calls| calls[1]).collect();
    assert!(active.len() >= 8);
    active
}

#[test]
fn sc_active_calls_where_the_poll_is_split_or_empty() {
    let tens = |skipped: f64| (0..=10).map(|ten| f64::from(10 * ten)).filter(|&x| x != skipped).collect::<Vec<_>>();
    // Only 44 to 46 are within 6 of both 40 ('A') and 50 ('B').
    assert!(active_calls(&line(), &tens(-1.0), 2.0).iter().all(|x| (44.0..=46.0).contains(x)));
    // One vote to one is a landslide of 1, so nothing is in doubt and the call is random.
    assert!(active_calls(&line(), &tens(-1.0), 1.0).iter().any(|x| !(44.0..=46.0).contains(x)));
    // Without 50, only 47 to 53 have no voter.
    assert!(active_calls(&line(), &tens(50.0), 2.0).iter().all(|x| (47.0..=53.0).contains(x)));
    // Where no plan exists, past 44, there is no doubt either.
    let cliff = Toy::new([Axis::int("x", 0..=100)], ['A'], |_, at| (at[0] <= 44.0).then_some(1.0));
    assert!(active_calls(&cliff, &tens(-1.0), 2.0).iter().all(|x| (44.0..=46.0).contains(x)));
}

#[test]
fn sbe_traces_the_border_between_its_points_and_misses_an_island() {
    // 'A' is best where x + y < 6, and on an island at (15, 15) that no search between the two points crosses.
    let toy = two_plans(grid(20), |at| at[0] + at[1] < 6.0 || at == [15.0, 15.0]);
    let solved = [[0.0, 0.0], [19.0, 0.0]];
    let queries = [[5.0, 0.0], [6.0, 0.0], [0.0, 5.0], [0.0, 6.0], [15.0, 15.0]];
    assert_eq!(choices(&toy, Sbe::default(), &solved, &queries), "ABABB");
    assert_eq!(choices(&toy, Sss::default(), &solved, &queries), "ABABA");
    assert_eq!(choices(&toy, Sc::default(), &solved, &queries), "AAAAB");
}

#[test]
fn sbe_looks_both_ways_round_a_circle() {
    let axes = [Axis::periodic("heading", 0.0..=360.0, 360), Axis::int("x", 0..=3)];
    let toy = two_plans(axes, |at| (20.0..100.0).contains(&at[0]));
    let queries = [[19.9, 3.0], [20.1, 3.0], [99.9, 3.0], [100.1, 3.0]];
    assert_eq!(choices(&toy, Sbe::default(), &[[50.0, 0.0], [200.0, 0.0]], &queries), "BAAB");
}

#[test]
fn sbe_equals_sss_where_borders_are_unbroken() {
    fn compare<P: crate::support::toy::Plan>(toy: &Toy<P>, queries: &[Point]) {
        let costs = |approximator: &dyn Approximator| {
            let watched = Watched::new(approximator, Vec::new(), queries.to_vec());
            toy.builder().approximator(&watched).solver_calls(30).max_regions(16).build().unwrap();
            watched.costs()
        };
        assert!(costs(&Sbe::default()) == costs(&Sss::default()), "{:?}", toy.space);
    }
    compare(&depots(50), &depots(50).space.points().collect::<Vec<_>>());
    for toy in spaces::unlistable_planes().map(|axes| spaces::sites(axes, 6)) {
        compare(&toy, &spaces::queries(&toy.space, 2000));
    }
}

#[cfg(feature = "svm")]
mod machines {
    use super::*;
    use planlib::approx::{Kernel, Svm, SvmSbe};

    #[test]
    fn svm_draws_the_border_with_the_widest_margin() {
        // The margin is widest for x = 5, halfway from the line through the two 'A's to 'B'. But 'B' is the nearest
        // point to (4, 10), and the cheaper plan there too.
        let toy = two_plans(grid(21), |at| at[0] < 1.0);
        let solved = [[0.0, 0.0], [0.0, 20.0], [10.0, 10.0]];
        let queries = [[4.0, 10.0], [6.0, 10.0], [4.0, 0.0], [6.0, 0.0]];
        assert_eq!(choices(&toy, Svm::default().kernel(Kernel::Linear), &solved, &queries), "ABAB");
        assert_eq!(choices(&toy, Sc::default(), &solved, &queries), "BBAA");
    }

    #[test]
    fn only_curved_kernels_learn_a_chequerboard() {
        let toy = two_plans(grid(21), |at| (at[0] < 10.0) == (at[1] < 10.0));
        let corners = |low: f64, high: f64| [[low, low], [high, high], [low, high], [high, low]];
        let with = |kernel| choices(&toy, Svm::default().kernel(kernel), &corners(2.0, 18.0), &corners(6.0, 14.0));
        assert_eq!([with(Kernel::Rbf), with(Kernel::Polynomial { degree: 2 })], ["AABB"; 2]);
        assert_ne!(with(Kernel::Linear), "AABB");
    }

    #[test]
    fn svm_sbe_solves_both_sides_of_the_border() {
        // One random call, then the search ends between 44 and 45.
        let svm_sbe = SvmSbe::default().alpha(0.3);
        let mut border = calls_after(&line(), svm_sbe, &[0.0, 100.0], 3, 1).split_off(1);
        border.sort_by(f64::total_cmp);
        assert_eq!(border, [44.0, 45.0]);

        let watched = Watched::new(svm_sbe, points([[0.0], [100.0]]), points([[43.0], [46.0]]));
        line().builder().approximator(&watched).solver_calls(5).seed(1).build().unwrap();
        assert_eq!(watched.choices(&line()), [Some('A'), Some('B')]);
    }
}
