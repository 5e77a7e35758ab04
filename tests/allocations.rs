//! What the runtime takes from the heap.

use allocation_counter::measure;
use planlib::{LibraryView, LoadError, PlanLibrary, Point};
use std::{collections::BTreeMap, hint::black_box};

use crate::support::{random, reloaded, toy::Plan, toys};

#[test]
fn the_counter_counts() {
    assert_eq!(measure(|| drop(black_box(Box::new(1)))).count_total, 1);
}

#[test]
fn lookups_allocate_nothing_whether_they_answer_or_miss() {
    for axis_count in [1, 2, 3, 4, 8, 9, 17, 32] {
        let mut rng = random::rng(axis_count as u64);
        let domain = random::domain(axis_count, &mut rng);
        let library = reloaded(&random::library(&domain, 300));
        let mut queries = random::queries(&library, &mut rng);
        queries.extend([f64::NAN, f64::INFINITY, 0.5, -1e18].map(|value| Point::from_elem(value, axis_count)));
        queries.extend([0, axis_count + 1].map(|count| Point::from_elem(0.0, count)));
        let image = library.to_image().unwrap();
        let names = library.space().names();
        let mut answers = 0;
        let heap = measure(|| {
            let view = LibraryView::open(&image, domain.world, &names).unwrap();
            for query in &queries {
                let _ = black_box(view.lookup_keeping(query, view.lookup(query).ok()));
                let _ = black_box(library.lookup_any_over(query, |plan, min, _| domain.cost_at(plan, min)));
                let cost = |plan: &usize| domain.cost_at(plan, query);
                answers += usize::from(library.lookup(query).is_ok());
                let _ = black_box((library.lookup_best(query, cost), library.lookup_any(query, cost)));
                let _ = black_box(library.lookup_keeping(query, library.lookup_id(query).ok()));
            }
        });
        assert_eq!(heap.count_total, 0, "{axis_count} axes");
        assert!(0 < answers && answers < queries.len());
    }
}

/// The peak heap use of loading a blob whose one plan reads as the length of a huge `P`.
fn peak_bytes_for_a_false_length<P: Plan>() -> u64 {
    let domain = toys::one_plan_a_point(vec![100_000_000u64]);
    let bytes = domain.builder().build().unwrap().library.to_bytes().unwrap();
    let load = || PlanLibrary::<P>::from_bytes(&bytes, domain.world, &["x"]);
    measure(|| assert!(matches!(load(), Err(LoadError::OtherPlanType(_))))).bytes_max
}

#[test]
fn a_false_length_reserves_next_to_nothing() {
    let peaks = [
        peak_bytes_for_a_false_length::<Vec<u64>>(),
        peak_bytes_for_a_false_length::<Vec<Vec<String>>>(),
        peak_bytes_for_a_false_length::<String>(),
        peak_bytes_for_a_false_length::<BTreeMap<u32, u32>>(),
        peak_bytes_for_a_false_length::<std::collections::HashMap<u32, u32>>(),
    ];
    assert!(peaks.iter().all(|&peak| peak < 16 * 1024), "{peaks:?}");
}
