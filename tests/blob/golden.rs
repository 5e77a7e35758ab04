//! Files that a release wrote, with their answers. Every later release must open them, so they never change.
//!
//! Nothing here compares them with a fresh build, which is free to improve.

use planlib::{Builder, Domain, FORMAT_VERSION, LoadError, PlanLibrary, Point, approx::Sss};
use std::{
    fmt::Write as _,
    fs::{self, File},
    io::Write as _,
    path::{Path, PathBuf},
};

use crate::{
    parts::Parts,
    route::Route,
    rover::{AXES, Rover, route},
};

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/blob/golden").join(name)
}

pub fn blob(version: u32) -> Vec<u8> {
    fs::read(path(&format!("v{version}.plans"))).unwrap()
}

pub fn load(blob: &[u8]) -> Result<PlanLibrary<Route>, LoadError> {
    PlanLibrary::from_bytes(blob, Rover.world(), &AXES)
}

fn recorded(version: u32) -> String {
    fs::read_to_string(path(&format!("v{version}.answers"))).unwrap()
}

/// What the library says at a point, with routes by their numbers.
fn answers(library: &PlanLibrary<Route>, point: &Point) -> String {
    let list: Vec<_> = library.map().short_list(point).into_iter().flatten().collect();
    let numbers: Vec<_> = list.iter().map(|&id| library[id].number).collect();
    let kept = list.iter().filter(|&&id| library.lookup_keeping(point, Some(id)) == Ok(id));
    let kept: Vec<_> = kept.map(|&id| library[id].number).collect();
    let number = |route: &Route| route.number;
    let answer = library.lookup(point).map(number);
    let best = library.lookup_best(point, |route| Rover.cost(route, point)).map(number);
    format!("{answer:?}; best {best:?}; lists {numbers:?}; keeps {kept:?}")
}

fn summary(library: &PlanLibrary<Route>) -> String {
    let (map, audit) = (library.map(), library.audit().unwrap());
    let rates = [audit.misses, audit.poor_answers].map(|rate| (rate.count, rate.trials, rate.upper_bound));
    let counts = [map.region_count(), map.plan_count(), map.solved_points().count()];
    format!("regions, plans and solved points {counts:?}; audit {:?}", (rates, audit.loss_threshold, audit.mean_loss))
}

#[test]
fn the_blob_of_each_version_gives_its_recorded_answers() {
    for version in 1..=FORMAT_VERSION {
        let (library, recorded) = (load(&blob(version)).unwrap(), recorded(version));
        assert_eq!(library.space(), &Rover.space());
        assert!(library.plans().iter().all(|plan| *plan == route(plan.number)));
        let mut lines = recorded.lines();
        assert_eq!(lines.next(), Some(&*summary(&library)));
        for line in lines {
            let (point, expected) = line.split_once(": ").unwrap();
            let point: Point = point.split(' ').map(|value| value.parse().unwrap()).collect();
            assert_eq!(answers(&library, &point), expected, "version {version} at {point:?}");
            assert!(library.lookup(&point).ok().is_none_or(|route| Rover.cost(route, &point).is_some()));
        }
    }
}

#[test]
fn the_newest_blob_uses_all_of_the_format() {
    let lists = Parts::of(&blob(FORMAT_VERSION)).list_heads();
    for group in 0..3 {
        assert!(lists.iter().any(|(_, lengths)| lengths[group] > 0), "no list has group {group}");
    }
    let recorded = recorded(FORMAT_VERSION);
    for miss in ["WrongFeatureCount", "NotANumber", "OutsideAxis", "BetweenValues", "NoPlanKnown", "NotShownFeasible"] {
        assert!(recorded.contains(&format!(": Err({miss}")), "no point gives {miss}");
    }
}

/// The far corners of each region, the values next to the axes' ends, and values that no axis has.
fn points_to_record(library: &PlanLibrary<Route>) -> Vec<Point> {
    let corners = library.map().regions().flat_map(|(region, _)| [region.min().into(), region.max().into()]);
    let (mut points, bounds): (Vec<Point>, _) = (corners.collect(), library.space().bounds());
    for (axis, (min, max)) in bounds.min().iter().zip(bounds.max()).enumerate() {
        for value in [min.next_down(), max.next_up(), min + 0.5, max + 400.0, f64::NAN, f64::NEG_INFINITY] {
            let mut point = Point::from(bounds.min());
            point[axis] = value;
            points.push(point);
        }
    }
    points.push(bounds.min()[1..].into());
    points
}

pub fn create(name: &str, bytes: &[u8]) {
    File::create_new(path(name)).expect("a golden file is never replaced").write_all(bytes).unwrap();
}

#[test]
#[ignore = "run once for each new format version, to write its golden files"]
fn write_the_blob_of_a_new_version() {
    if path(&format!("v{FORMAT_VERSION}.plans")).exists() {
        return the_blob_of_each_version_gives_its_recorded_answers();
    }
    let builder = Builder::new(&Rover, |point| Rover.solve(point)).approximator(Sss::default());
    let library = builder.solver_calls(60).audit(30).max_regions(150).hysteresis(0.02).build().unwrap().library;
    let mut text = summary(&library) + "\n";
    for point in points_to_record(&library) {
        let values: Vec<_> = point.iter().map(f64::to_string).collect();
        writeln!(text, "{}: {}", values.join(" "), answers(&library, &point)).unwrap();
    }
    create(&format!("v{FORMAT_VERSION}.plans"), &library.to_bytes().unwrap());
    create(&format!("v{FORMAT_VERSION}.answers"), text.as_bytes());
}
