//! An answer is feasible at every true value within the margin of the reading, and little more is given up.

use planlib::{Axis, AxisFault, BuildError, LibraryView, SpaceError};

use crate::support::{
    refusal, reloaded,
    toy::Toy,
    toys::{parcels, proven_parcels},
};

#[test]
fn a_cliff_moves_in_by_the_margin_and_at_most_a_cell_more() {
    let toy = proven_parcels(Axis::real("cm", 0.0..=80.0, 800).with_margin(1.5));
    let library = reloaded(&toy.builder().build().unwrap().library);
    for reading in (0..=8000).map(|step| f64::from(step) / 100.0) {
        // The last box does not hold a parcel that is past the end of the axis.
        let [needed, cautious] = [1.5, 1.6001].map(|error| toy.solve(&[reading + error]));
        let answer = library.lookup(&[reading]).ok().copied();
        assert!(answer == needed || answer == cautious, "{answer:?} at {reading}");
    }
}

/// Plan 0 is cheap, but shut where the heading lies in an arc, or the speed is above 5.
fn shut_between(from: f64, to: f64, margin: f64) -> Toy<u8> {
    let axes = [
        Axis::periodic("heading", -180.0..=180.0, 360).with_margin(margin),
        Axis::real("v", 0.0..=8.0, 8).with_margin(0.5),
    ];
    let cost = move |&plan: &u8, at: &[f64]| {
        (plan == 1 || !(from..=to).contains(&at[0]) && at[1] <= 5.0).then_some(plan.into())
    };
    Toy::new(axes, [0, 1], cost).holding(move |&plan, region| {
        let (min, max) = (region.min(), region.max());
        assert!(min[0] >= -180.0 && max[0] <= 180.0, "{region:?}");
        plan == 1 || (max[0] < from || min[0] > to) && max[1] <= 5.0
    })
}

#[test]
fn a_margin_reaches_across_the_seam_from_both_sides() {
    for (from, to, margin) in [(-179.5, -170.0, 4.0), (170.0, 179.5, 4.0), (178.0, 178.001, 30.0), (0.0, 1.0, 400.0)] {
        let library = shut_between(from, to, margin).builder().build().unwrap().library;
        for heading in (-2160..=2160).map(|step| f64::from(step) / 4.0) {
            let apart =
                [-720.0, -360.0, 0.0, 360.0, 720.0].map(|turns| (from - heading - turns).max(heading + turns - to));
            let clearance = apart.into_iter().fold(f64::MAX, f64::min) - margin;
            let answer = *library.lookup(&[heading, 3.9]).unwrap();
            assert!(
                if answer == 0 { clearance > 0.0 } else { clearance <= 1.001 },
                "{answer} at {heading}, shut from {from}"
            );
            assert_eq!(library.lookup(&[heading, 4.6]), Ok(&1));
        }
    }
}

#[test]
fn a_kept_plan_has_its_margin_too() {
    let cost = |&limit: &f64, at: &[f64]| (at[0] <= limit).then_some(1000.0 + limit);
    let toy = Toy::new([Axis::real("x", 0.0..=30.0, 300).with_margin(1.0)], [10.0, 20.0, 40.0], cost)
        .holding(|&limit, region| region.max()[0] <= limit);
    let library = toy.builder().build().unwrap().library;
    let mut kept_others = 0;
    for current in [5.0, 15.0, 25.0].map(|x| library.lookup_id(&[x]).ok()) {
        for reading in (0..=3000).map(|step| [f64::from(step) / 100.0]) {
            let kept = library.lookup_keeping(&reading, current).unwrap();
            assert!(reading[0] + 1.0 <= library[kept]);
            kept_others += usize::from(library.lookup_id(&reading) != Ok(kept));
        }
    }
    assert!(kept_others > 0);
}

/// The shortest way over a bridge that bears the load, which is weighed to within half a tonne.
fn bridges() -> Toy<f64> {
    let cost = |&limit: &f64, at: &[f64]| (at[0] <= limit).then_some(limit);
    Toy::new([Axis::real("t", 0.0..=40.0, 16).with_margin(0.5)], [3.5, 7.5, 12.0, 38.0], cost)
        .holding(|&limit, region| region.max()[0] <= limit)
}

#[test]
fn every_way_to_get_a_plan_keeps_the_margin() {
    let toy = bridges();
    for (builder, is_proven) in [(toy.builder(), true), (toy.builder().checked_at_run_time(), false)] {
        let library = reloaded(&builder.build().unwrap().library);
        let image = library.to_image().unwrap();
        let view = LibraryView::open(&image, toy.world, &["t"]).unwrap();
        for reading in (0..=400).map(|step| [f64::from(step) / 10.0 * 0.999]) {
            let cost = |plan: &f64| toy.cost_at(plan, &reading);
            let over = |plan: &f64, _: &[f64], max: &[f64]| toy.cost_at(plan, max);
            let alike = |a: &f64, b: &f64| f64::from(a == b);
            let mut plans = vec![library.lookup_best(&reading, cost), library.lookup_any(&reading, cost)];
            assert!(plans.iter().all(|plan| plan.is_ok() == (is_proven && reading[0] < 37.5)), "at {reading:?}");
            let ids = [
                library.lookup_best_over(&reading, over),
                view.lookup_best(&reading, |id| cost(&library[id])),
                view.lookup_any(&reading, |id| cost(&library[id])),
            ];
            plans.extend(ids.map(|id| id.map(|id| &library[id])));
            let lists =
                [library.alternatives(&reading, 4, cost, alike), library.alternatives_over(&reading, 4, over, alike)];
            for &limit in plans.into_iter().flatten().chain(lists.into_iter().flatten().flatten()) {
                assert!(reading[0] + 0.5 <= limit, "{limit} at {reading:?}");
            }
            let best = library.lookup_any_over(&reading, over).map(|id| library[id]);
            assert_eq!(best.ok(), toy.solve(&[reading[0] + 0.5]), "at {reading:?}");
        }
    }
}

#[test]
fn the_box_of_a_check_wraps_and_comes_in_pieces_across_the_seam() {
    let library = shut_between(0.0, 1.0, 4.0).builder().build().unwrap().library;
    let mut boxes = Vec::new();
    let found = library.lookup_any_over(&[179.0 + 720.0, 7.75], |&plan, min, max| {
        boxes.extend((plan == 1).then(|| [min[0], max[0], min[1], max[1]].map(|end| end as f32)));
        // The second piece makes plan 0 the dearer.
        Some(if plan == 0 && min[0] < 0.0 { 2.0 } else { plan.into() })
    });
    assert_eq!(found.map(|id| library[id]), Ok(1));
    assert_eq!(boxes, [[175.0, 180.0, 7.25, 8.25], [-180.0, -177.0, 7.25, 8.25]]);
}

#[test]
fn a_margin_that_makes_no_sense_is_refused() {
    let real = [-0.1, f64::NAN, f64::INFINITY].map(|margin| Axis::real("cm", 0.0..=80.0, 8).with_margin(margin));
    for axis in real.into_iter().chain([Axis::int("cm", 0..=80).with_margin(1.0)]) {
        let error = refusal(parcels(axis).builder());
        assert!(matches!(error, BuildError::Space(SpaceError::Axis { fault: AxisFault::BadMargin, .. })), "{error}");
    }
}
