//! Files that a release wrote, with their answers. Every later release must open them, so they never change.
//!
//! Nothing here compares them with a fresh build, which is free to improve.

use planlib::{
    Axis, Builder, Domain, ExportError, FORMAT_VERSION, IMAGE_VERSION, ImageContents, LibraryView, LoadError, Miss,
    PlanLibrary, Point, approx::Sss, export_image,
};
use std::{
    fmt::Write as _,
    fs,
    path::{Path, PathBuf},
};

use super::{
    parts::{Parts, encoded},
    route::Route,
    rover::{AXES, Rover, route},
};
use crate::support::toy::Toy;

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/blob/golden").join(name)
}

pub fn blob(version: u32) -> Vec<u8> {
    fs::read(path(&format!("v{version}.plans"))).unwrap()
}

pub fn load(blob: &[u8]) -> Result<PlanLibrary<Route>, LoadError> {
    PlanLibrary::from_bytes(blob, Rover.world(), &AXES)
}

pub fn image(version: u32) -> Vec<u8> {
    fs::read(path(&format!("v{version}.image"))).unwrap()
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
    // What is recorded is the cheapest plan of the whole list, and `NoPlanKnown` if none of them is feasible.
    let best = library.lookup_best_over(point, |route, _, _| Rover.cost(route, point)).map(|id| library[id].number);
    let best = best.map_err(|miss| if miss == Miss::NotShownFeasible { Miss::NoPlanKnown } else { miss });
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

/// Each image was exported from the blob of format 2.
#[test]
fn the_image_of_each_version_gives_the_answers_and_plans_of_its_blob() {
    let library = load(&blob(2)).unwrap();
    for version in 1..=IMAGE_VERSION {
        let image = image(version);
        let view = LibraryView::open(&image, Rover.world(), &AXES).unwrap();
        for point in points_to_record(&library) {
            let single: Vec<_> = point.iter().map(|&value| value as f32).collect();
            assert_eq!(
                (view.lookup(&point), view.lookup(&single)),
                (library.lookup_id(&point), library.lookup_id(&single))
            );
            assert!(
                view.short_list(&point).into_iter().flatten().eq(library
                    .map()
                    .short_list(&point)
                    .into_iter()
                    .flatten())
            );
        }
        for (index, plan) in library.plans().iter().enumerate() {
            assert_eq!(view.plan_bytes(view.plan_id(index).unwrap()), Some(&*encoded(plan)));
        }
    }
}

#[test]
fn a_blob_of_format_1_is_exported_through_its_plan_type() {
    assert_eq!(export_image(&blob(1), ImageContents::ShortLists), Err(ExportError::NeedsPlanType));
    let library = load(&blob(1)).unwrap();
    let image = library.to_image().unwrap();
    assert_eq!(export_image(&library.to_bytes().unwrap(), ImageContents::ShortLists).unwrap(), image);
    let view = LibraryView::open(&image, Rover.world(), &AXES).unwrap();
    assert!(points_to_record(&library).iter().all(|point| view.lookup(point) == library.lookup_id(point)));
}

/// What the rover lacks: plans that are arrays, and one that holds up to an end but not to that end as an `f32`.
fn ramp() -> Toy<Vec<i16>> {
    let reach = |plan: &Vec<i16>| f64::from(plan[0]) / 1000.0;
    let cost = move |plan: &Vec<i16>, at: &[f64]| (at[0] <= reach(plan)).then_some(reach(plan));
    Toy::new([Axis::real("slope", 0.0..=0.1, 10)], [vec![100, -300], vec![200]], cost)
        .holding(move |plan, region| region.max()[0] <= reach(plan))
}

#[test]
fn the_ramp_keeps_its_arrays_and_its_answer_past_the_end() {
    let [blob, image] = ["ramp.plans", "ramp.image"].map(|name| fs::read(path(name)).unwrap());
    let library = PlanLibrary::<Vec<i16>>::load(&blob, ramp().world, &ramp().space).unwrap();
    assert_eq!([library.lookup(&[0.1]), library.lookup(&[0.1_f32])], [Ok(&vec![100, -300]), Ok(&vec![200])]);
    for image in [image, export_image(&blob, ImageContents::AnswersOnly).unwrap()] {
        let view = LibraryView::open(&image, ramp().world, &["slope"]).unwrap();
        let ids = [view.lookup(&[0.1]), view.lookup(&[0.1_f32]), view.lookup(&[f64::from(0.1_f32)])];
        let arrays = ids.map(|id| view.plan_array(id.unwrap()).unwrap().numbers::<i16>().unwrap());
        assert_eq!(arrays, [&[100, -300][..], &[200], &[200]]);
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

/// A golden file is never replaced.
fn create_if_missing(name: &str, bytes: &[u8]) {
    if !path(name).exists() {
        fs::write(path(name), bytes).unwrap();
    }
}

#[test]
#[ignore = "run once for each new format version, to write its golden files"]
fn write_the_files_of_a_new_version() {
    let builder = Builder::new(&Rover, |point| Rover.solve(point)).approximator(Sss::default());
    let library = builder.solver_calls(60).audit(30).max_regions(150).hysteresis(0.02).build().unwrap().library;
    let mut text = summary(&library) + "\n";
    for point in points_to_record(&library) {
        let values: Vec<_> = point.iter().map(f64::to_string).collect();
        writeln!(text, "{}: {}", values.join(" "), answers(&library, &point)).unwrap();
    }
    create_if_missing(&format!("v{FORMAT_VERSION}.plans"), &library.to_bytes().unwrap());
    create_if_missing(&format!("v{FORMAT_VERSION}.answers"), text.as_bytes());
    create_if_missing(&format!("v{IMAGE_VERSION}.image"), &load(&blob(2)).unwrap().to_image().unwrap());

    let ramp = ramp();
    let either = |at: &Point| Some(ramp.plans[usize::from(at[0] < 0.05)].clone());
    create_if_missing("ramp.plans", &Builder::new(&ramp, either).build().unwrap().library.to_bytes().unwrap());
    let ramp = fs::read(path("ramp.plans")).unwrap();
    create_if_missing("ramp.image", &export_image(&ramp, ImageContents::AnswersOnly).unwrap());
}
