use planlib::{
    Axis, AxisKind, Miss, PlanId, PlanMap, Point,
    analysis::{Coverage, Leeway, Reach, Stretch, Summary, Volatility},
};

use super::small_library;
use crate::support::{assert_mentions, random, toys};

const SEEDS: std::ops::Range<u64> = 0..40;

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "found {found}, expected {expected}");
}

fn lookup_moved(map: &PlanMap, point: &[f64], axis: usize, value: f64) -> Result<PlanId, Miss> {
    let mut moved = Point::from_slice(point);
    moved[axis] = value;
    map.lookup(&moved)
}

fn cell_values(axis: &Axis) -> impl Iterator<Item = f64> {
    (0..axis.cells()).map(|cell| axis.at_fraction((f64::from(cell) + 0.5) / f64::from(axis.cells())))
}

fn is_periodic(axis: &Axis) -> bool {
    matches!(axis.kind(), AxisKind::Periodic { .. })
}

#[test]
fn volatility_counts_the_changes_on_every_sweep() {
    let mut totals = [0.0; 2];
    for library in SEEDS.map(small_library) {
        let (map, space) = (library.map(), library.space());
        for ((index, axis), found) in space.axes().iter().enumerate().zip(Volatility::of(map)) {
            let mut counts = [0.0; 2];
            for point in space.points() {
                let mut sweep: Vec<_> = cell_values(axis).map(|it| lookup_moved(map, &point, index, it).ok()).collect();
                sweep.extend(is_periodic(axis).then_some(sweep[0]));
                for step in sweep.windows(2).filter(|step| step[0] != step[1]) {
                    counts[usize::from(step.contains(&None))] += 1.0 / space.cell_count();
                }
            }
            assert_close(found.plan_changes, counts[0]);
            assert_close(found.miss_borders, counts[1]);
            totals = [totals[0] + counts[0], totals[1] + counts[1]];
        }
    }
    assert!(totals.iter().all(|&total| total > 10.0), "the maps are too plain: {totals:?}");
}

#[test]
fn coverage_counts_every_cell_and_each_miss_lies_in_one_gap() {
    let mut totals = [0.0; 2];
    for library in SEEDS.map(small_library) {
        let (map, space, coverage) = (library.map(), library.space(), Coverage::of(library.map()));
        let share = |of: &dyn Fn(&Point) -> bool| space.points().filter(of).count() as f64 / space.cell_count();
        assert_close(coverage.answered, share(&|at| map.lookup(at).is_ok()));
        assert_close(coverage.no_plan_known, share(&|at| map.lookup(at) == Err(Miss::NoPlanKnown)));
        assert_close(coverage.not_shown_feasible, share(&|at| map.lookup(at) == Err(Miss::NotShownFeasible)));
        for (plan, &found) in coverage.plan_shares.iter().enumerate() {
            assert_close(found, share(&|at| map.lookup(at).map(PlanId::index) == Ok(plan)));
        }
        for point in space.points() {
            let gaps = coverage.gaps.iter().filter(|gap| gap.region.contains(&point));
            assert_eq!(Vec::from_iter(gaps.map(|gap| gap.miss)), Vec::from_iter(map.lookup(&point).err()));
        }
        coverage.gaps.iter().for_each(|gap| assert_close(gap.share, share(&|at| gap.region.contains(at))));
        assert!(coverage.gaps.is_sorted_by(|a, b| a.share >= b.share));
        totals = [totals[0] + coverage.no_plan_known, totals[1] + coverage.not_shown_feasible];
    }
    assert!(totals.iter().all(|&total| total > 0.5), "the maps are too plain: {totals:?}");
}

#[test]
fn leeway_ends_at_the_nearest_cell_with_another_answer() {
    for library in SEEDS.map(small_library) {
        let (map, space, rng) = (library.map(), library.space(), &mut random::rng(1));
        for point in (0..30).map(|_| random::point(space, rng)) {
            let leeway = Leeway::at(map, &point).unwrap();
            assert_eq!(leeway.answer, map.lookup(&point));
            for ((index, axis), reach) in space.axes().iter().enumerate().zip(&leeway.axes) {
                let answer_at = |value| lookup_moved(map, &point, index, value);
                match reach {
                    Reach::Labels(answers) => assert_eq!(*answers, Vec::from_iter(cell_values(axis).map(answer_at))),
                    Reach::AllRound => {
                        assert!(is_periodic(axis) && cell_values(axis).all(|it| answer_at(it) == leeway.answer));
                    }
                    Reach::Between { down, up } => {
                        for (edge, sign) in [(down, -1.0), (up, 1.0)] {
                            // A periodic lookup wraps these values by itself.
                            let step = if axis.value_count().is_some() { 1.0 } else { 1e-6 };
                            let moved = |distance: f64| answer_at(point[index] + sign * distance);
                            assert_eq!(moved(edge.distance + step), edge.beyond);
                            assert_ne!(edge.beyond, leeway.answer);
                            assert_eq!(answer_at(edge.last), leeway.answer);
                            let way =
                                (0..50).map(|part| (edge.distance / step * f64::from(part) / 50.0).floor() * step);
                            assert!(way.map(moved).all(|answer| answer == leeway.answer));
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn edges_and_stretches_are_exact_to_the_float_on_awkward_axes() {
    let built = |seed: u64| {
        let mut rng = random::rng(seed);
        Some((random::try_library(&random::domain(1 + seed as usize % 5, &mut rng), 300)?, rng))
    };
    let libraries = Vec::from_iter((0..12).filter_map(built));
    assert!(libraries.len() >= 9);
    for (library, mut rng) in libraries {
        let (map, point) = (library.map(), random::point(library.space(), &mut rng));
        let summary = Summary::of(map).at(&point).unwrap();
        assert_close(summary.coverage.plan_shares.iter().sum(), summary.coverage.answered);
        for (index, axis) in library.space().axes().iter().enumerate() {
            let next = |value: f64| if axis.value_count().is_some() { value + 1.0 } else { value.next_up() };
            let stretches = Stretch::along(map, &point, index).unwrap();
            for stretch in &stretches {
                assert_eq!(
                    [stretch.min, stretch.max].map(|it| lookup_moved(map, &point, index, it)),
                    [stretch.answer; 2]
                );
            }
            assert!(stretches.windows(2).all(|two| next(two[0].max) == two[1].min && two[0].answer != two[1].answer));
            let own = stretches.iter().find(|it| (it.min..=it.max).contains(&point[index])).unwrap();
            if let (Reach::Between { down, up }, false) =
                (&summary.leeway.as_ref().unwrap().axes[index], is_periodic(axis))
            {
                assert_eq!([down.last, up.last], [own.min, own.max]);
            }
        }
    }
}

#[test]
fn a_summary_reads_as_on_paper() {
    let library = toys::parcels(Axis::int("cm\u{1b}", 1..=100)).builder().solver_calls(100).build().unwrap().library;
    let [small, medium, large] = [20, 40, 80].map(|cm| library.lookup_id(&[cm]).unwrap());
    assert_mentions(
        Summary::of(library.map()).at(&[33]).unwrap(),
        &[
            "cm\\u{1b}: whole numbers from 1 to 100",
            "2.00 plan changes and 1.00 miss borders",
            "80.00% of the space",
            "20.00% no plan known: cm\\u{1b} 81 to 100",
            &format!("instance      plan {medium}"),
            &format!("down to 21, then plan {small}; up to 40, then plan {large}"),
        ],
    );
    assert_eq!(Leeway::at(library.map(), &[101]), Err(Miss::OutsideAxis { axis: 0 }));
    assert_eq!(Leeway::at(library.map(), &[1, 2]), Err(Miss::WrongFeatureCount { expected: 1, found: 2 }));
}
