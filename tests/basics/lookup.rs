//! `lookup` against a scan of the regions, against rstar, and against the domain itself.

use planlib::{Axis, AxisKind, Miss, PlanLibrary, Point, Region};
use rstar::{
    RTree,
    primitives::{GeomWithData, Rectangle},
};

use crate::support::{random, reloaded, toy::Toy, toys};

/// rstar's dimensions are fixed, and at least two.
fn padded<const N: usize>(values: &[f64]) -> [f64; N] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(0.0))
}

fn rstar_answers<const N: usize>(regions: &[(Region, &usize)], queries: &[Point]) -> Vec<Option<usize>> {
    let boxes = regions.iter().map(|(region, plan)| {
        GeomWithData::new(Rectangle::from_corners(padded::<N>(region.min()), padded(region.max())), **plan)
    });
    let tree = RTree::bulk_load(boxes.collect());
    queries.iter().map(|query| tree.locate_at_point(padded(query)).map(|found| found.data)).collect()
}

/// A short last row is a miss too.
fn assert_rows_agree(built: &PlanLibrary<usize>, seed: u64) {
    let (mut numbers, mut found) = (Vec::new(), Vec::new());
    numbers.extend(random::queries(built, &mut random::rng(seed)).into_iter().flatten());
    numbers.pop();
    built.map().lookup_rows(&numbers, |answer| found.push(answer));
    let rows = numbers.chunks(built.space().axes().len());
    assert_eq!(found, Vec::from_iter(rows.map(|row| built.lookup_id(row))), "seed {seed}");
}

/// Returns how many queries had an answer.
fn assert_agrees(domain: &Toy<usize>, built: &PlanLibrary<usize>, seed: u64) -> usize {
    let axes = built.space().axes();
    let bounds = built.space().bounds();
    let wraps = |query: &Point| {
        let periodic = (0..axes.len()).filter(|&axis| matches!(axes[axis].kind(), AxisKind::Periodic { .. }));
        periodic.into_iter().any(|axis| !(bounds.min()[axis]..=bounds.max()[axis]).contains(&query[axis]))
    };
    let is_whole =
        |query: &Point| axes.iter().zip(query).all(|(axis, v)| axis.value_count().is_none() || v.fract() == 0.0);
    // No region holds an end that `f32` has rounded outwards.
    let is_plain = |query: &Point| !wraps(query) && (bounds.contains(query) || !built.space().contains(query));
    let (queries, between): (Vec<_>, Vec<_>) =
        random::queries(built, &mut random::rng(seed)).into_iter().filter(is_plain).partition(is_whole);

    assert_rows_agree(built, seed);
    let loaded = reloaded(built);
    let regions: Vec<_> = built.regions().collect();
    assert_eq!(loaded.regions().collect::<Vec<_>>(), regions, "seed {seed}");
    assert_eq!(loaded.to_bytes(), built.to_bytes(), "seed {seed}");
    let by_rstar = match axes.len() {
        ..=2 => rstar_answers::<2>(&regions, &queries),
        3..=8 => rstar_answers::<8>(&regions, &queries),
        _ => rstar_answers::<32>(&regions, &queries),
    };
    let tiles: Vec<_> = built.map().regions().collect();
    for (query, &by_rstar) in queries.iter().zip(&by_rstar) {
        let found = built.lookup(query);
        let scanned = regions.iter().find(|(region, _)| region.contains(query)).map(|(_, plan)| **plan);
        assert_eq!(found.ok().copied(), scanned, "seed {seed}, {query:?}");
        assert_eq!(found.ok().copied(), by_rstar, "seed {seed}, {query:?}");
        assert_eq!(loaded.lookup(query), found, "seed {seed}, {query:?}");
        assert!(found.ok().is_none_or(|plan| domain.cost_at(plan, query).is_some()), "seed {seed}, {query:?}");

        let holders: Vec<_> = tiles.iter().filter(|(region, _)| region.contains(query)).map(|tile| tile.1).collect();
        if bounds.contains(query) {
            assert_eq!(holders, [built.lookup_id(query)], "seed {seed}, {query:?}");
        } else {
            assert!(matches!(found, Err(Miss::OutsideAxis { .. })), "seed {seed}, {query:?}");
        }
    }
    for query in between {
        let found = loaded.lookup(&query);
        assert!(matches!(found, Err(Miss::BetweenValues { .. } | Miss::OutsideAxis { .. })), "seed {seed}, {query:?}");
    }
    by_rstar.iter().flatten().count()
}

/// Returns each library's number of regions.
fn check_random_libraries(axis_counts: impl Iterator<Item = usize>, max_regions: usize) -> Vec<usize> {
    let mut answers = 0;
    let sizes = axis_counts.enumerate().map(|(case, axis_count)| {
        let seed = (1000 * max_regions + case) as u64;
        let mut rng = random::rng(seed);
        let mut domains = (0..10).map(|_| random::domain(axis_count, &mut rng));
        let built =
            domains.find_map(|domain| random::try_library(&domain, max_regions).map(|library| (domain, library)));
        let (domain, library) = built.expect("one of ten domains gives a library");
        answers += assert_agrees(&domain, &library, seed);
        library.map().region_count()
    });
    let sizes: Vec<_> = sizes.collect();
    assert!(answers > 20 * sizes.len(), "only {answers} queries had an answer");
    assert!(sizes.iter().all(|&size| size <= max_regions), "{sizes:?}");
    sizes
}

#[test]
fn agrees_on_every_number_of_axes() {
    let sizes = check_random_libraries(1..=32, 120);
    assert!(sizes.iter().filter(|&&size| size > 60).count() > 16, "{sizes:?}");
}

#[test]
fn agrees_on_many_small_spaces() {
    check_random_libraries((1..=3).cycle().take(45), 40);
}

#[test]
fn agrees_on_large_libraries() {
    let sizes = check_random_libraries([1, 2, 2, 3, 4, 5, 8, 9].into_iter(), 4500);
    assert!(sizes.iter().any(|&size| size > 16 * 16 * 16), "{sizes:?}");
}

#[test]
fn agrees_around_the_size_of_one_node() {
    for max_regions in [2, 3, 15, 16, 17, 33] {
        check_random_libraries([2, 4, 7].into_iter(), max_regions);
    }
}

#[test]
fn a_library_of_one_region_answers_everywhere() {
    for axis_count in [1, 2, 3, 8, 9, 32] {
        let space = random::domain(axis_count, &mut random::rng(axis_count as u64)).space;
        let domain = Toy::new(space.axes().to_vec(), [7], |_, _| Some(1.0)).holding(|_, _| true);
        let library = random::library(&domain, 100);
        assert_eq!(library.regions().collect::<Vec<_>>(), [(space.bounds(), &7)]);
        assert!(assert_agrees(&domain, &library, 0) >= 200);
    }
}

#[test]
fn a_space_of_one_cell_answers_in_that_cell() {
    let axes = [
        Axis::int("int", 4..=4),
        Axis::real("real", -1.0..=1.0, 1),
        Axis::real("point", 2.5..=2.5, 1),
        Axis::periodic("turn", 0.0..=1.0, 1),
        Axis::choice("choice", ["only"]),
    ];
    let domain = Toy::new(axes, [7], |_, _| Some(0.0)).holding(|_, _| true);
    let library = random::library(&domain, 100);
    assert_eq!(library.lookup(&[4.0, 0.3, 2.5, 9.5, 0.0]), Ok(&7));
    assert_agrees(&domain, &library, 0);
}

#[test]
fn periodic_values_wrap_by_whole_turns() {
    for start in [0.0, -180.0, 725.0] {
        let sector = move |degrees: f64| ((degrees - start) / 45.0).floor().min(7.0) as usize;
        let axis = Axis::periodic("heading", start..=start + 360.0, 8);
        let domain =
            Toy::new([axis], 0..8, move |&plan, at| Some(f64::from(plan != sector(at[0])))).holding(|_, _| true);
        let library = reloaded(&random::library(&domain, 100));
        for turns in [-1e9, -3.0, -1.0, 0.0, 1.0, 2.0, 1e9] {
            for degrees in (0..360).map(|degrees| start + f64::from(degrees) + 0.5) {
                assert_eq!(
                    library.lookup(&[degrees + 360.0 * turns]),
                    Ok(&sector(degrees)),
                    "{degrees} + {turns} turns"
                );
            }
        }
        assert_eq!(library.lookup(&[start.next_down()]), Ok(&7));
        assert_eq!(library.lookup(&[(start + 360.0).next_up()]), Ok(&0));
        assert!(library.lookup(&[f64::MAX]).is_ok() && library.lookup(&[f64::MIN]).is_ok());
        assert_eq!(library.lookup(&[f64::INFINITY]), Err(Miss::OutsideAxis { axis: 0 }));
    }
}

#[test]
fn every_form_of_features_gets_the_same_answer() {
    struct Stop(u8, u8);
    impl planlib::Features for Stop {
        fn feature_count(&self) -> usize {
            2
        }
        fn feature(&self, axis: usize) -> f64 {
            [self.0, self.1][axis].into()
        }
    }
    let domain = toys::depots(30);
    let library = domain.builder().solver_calls(900).build().unwrap().library;
    for (x, y) in [(3u8, 27u8), (27, 3), (0, 29)] {
        let floats = [x, y].map(f64::from);
        let nearest = domain.solve(&floats).unwrap();
        let answers = [
            library.lookup(&floats),
            library.lookup(&floats[..]),
            library.lookup(&vec![x, y]),
            library.lookup(&(i64::from(x), f32::from(y))),
            library.lookup(&Stop(x, y)),
        ];
        assert_eq!(answers, [Ok(&nearest); 5]);
    }
}
