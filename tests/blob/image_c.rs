//! C gives what the library and its view give.

use planlib::{Axis, LibraryView, Miss, Number, PlanId, PlanLibrary, Point, Space};
use std::{collections::BTreeSet, env, fs, process::Command};

use super::image::near;
use crate::support::{random, toy::Toy};

/// The lines that bindings/c/tests/answers.c must print for these readings.
fn expected<T: Number>(library: &PlanLibrary<usize>, view: LibraryView<'_>, readings: &[T]) -> Vec<String> {
    let text = |answer: Result<PlanId, Miss>| match answer {
        Ok(id) => format!(" ok 0 {id} {}", id.to_bits() >> 32),
        Err(miss) => format!(" {} {} 0 0", miss.name(), miss.axis().unwrap_or(0)),
    };
    let lines = readings.chunks(view.axis_count()).map(|reading| {
        let listed: Vec<_> = library.map().short_list(reading).into_iter().flatten().collect();
        let (answer, kept) = (library.lookup_id(reading), library.lookup_keeping(reading, listed.last().copied()));
        assert_eq!(view.lookup(reading), answer);
        listed.iter().map(|id| format!("{id},")).chain([answer, kept].map(text)).collect()
    });
    lines.collect()
}

/// Compares readings of each type at and around the borders, and returns what was said of them.
fn compare(domain: &Toy<usize>, library: &PlanLibrary<usize>, rounds: usize) -> Vec<String> {
    let (rng, image, axes) = (&mut random::rng(0), library.to_image().unwrap(), domain.space.axes());
    let mut queries: Vec<Point> = (0..rounds).flat_map(|_| random::queries(library, rng)).collect();
    for (index, value) in [f64::NAN, f64::INFINITY, -0.0, 0.5, 3e9, -725.3].into_iter().enumerate() {
        queries[index][index % axes.len()] = value;
    }
    let doubles: Vec<f64> = queries.into_iter().flatten().collect();
    let singles = doubles.iter().zip(axes.iter().cycle());
    let singles =
        singles.map(|(&value, axis)| if axis.value_count().is_some() { value as f32 } else { near(value, rng) });
    let (singles, wholes): (Vec<_>, Vec<_>) = (singles.collect(), doubles.iter().map(|&value| value as i32).collect());

    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("image", &image);
    write("f64", bytemuck::cast_slice(&doubles));
    write("f32", bytemuck::cast_slice(&singles));
    write("i32", bytemuck::cast_slice(&wholes));
    let mut program = Command::new(env::var_os("PLANLIB_C_ANSWERS").expect("run this through .ci/c"));
    program.arg(folder.path()).arg(format!("{:032x}", domain.world.digest())).args(domain.space.names());
    let output = program.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let view = LibraryView::open(&image, domain.world, &domain.space.names()).unwrap();
    let lines =
        [expected(library, view, &doubles), expected(library, view, &singles), expected(library, view, &wholes)];
    let (lines, printed) = (lines.concat(), String::from_utf8(output.stdout).unwrap());
    assert_eq!(printed.lines().count(), lines.len());
    for (number, (printed, line)) in printed.lines().zip(&lines).enumerate() {
        assert_eq!(printed, line, "reading {number} in {:?}", domain.space);
    }
    lines
}

#[test]
#[ignore = ".ci/c builds the C program, and runs this"]
fn c_agrees_on_a_million_readings_for_each_kind_of_axis() {
    let kinds: [fn(&str) -> Axis; 5] = [
        |name| Axis::real(name, -7.1..=80.3, 1000),
        |name| Axis::periodic(name, -std::f64::consts::PI..=std::f64::consts::PI, 72),
        |name| Axis::int(name, -50..=250),
        |name| Axis::int(name, -2_000_000_000..=3_000_000_000),
        |name| Axis::choice(name, ('a'..='z').map(String::from)),
    ];
    let mut readings = 0;
    for kind in kinds {
        let (space, rng) = (Space::new(["x", "y"].map(kind)), &mut random::rng(0));
        let sites: Vec<_> = (0..30).map(|_| random::point(&space, rng)).collect();
        let cost = move |&plan: &usize, at: &[f64]| Some(space.distance_squared(&sites[plan], at));
        let domain = Toy::new(["x", "y"].map(kind), 0..30, cost).holding(|_, _| true);
        let lines = compare(&domain, &random::library(&domain, 300), 85);
        assert!(lines.iter().filter(|line| line.contains(" ok ")).count() > lines.len() / 2);
        readings += lines.len();
    }
    assert!(readings > 1_000_000, "{readings}");
}

#[test]
#[ignore = ".ci/c builds the C program, and runs this"]
fn c_names_each_miss_on_random_spaces() {
    let mut names = BTreeSet::new();
    for (seed, axis_count) in (1..=5).cycle().take(20).chain([9, 32]).enumerate() {
        let domain = random::domain(axis_count, &mut random::rng(seed as u64));
        let lines = random::try_library(&domain, 100).map(|library| compare(&domain, &library, 1));
        names.extend(lines.iter().flatten().filter_map(|line| line.split(' ').nth(1).map(String::from)));
    }
    let all = ["between_values", "no_plan_known", "not_a_number", "not_shown_feasible", "ok", "outside_axis"];
    assert_eq!(Vec::from_iter(names), all);
}
