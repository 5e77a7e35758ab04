//! A view of an image gives what its library gives.

use planlib::{
    Axis, Features, Footprint, ImageContents, LibraryView, NumberType, PlanLibrary, Point, export_image,
    rand::{RngExt, seq::IndexedRandom},
    rand_chacha::ChaCha8Rng,
};
use serde::{Deserialize, Serialize};

use super::parts::encoded;
use crate::support::{
    random,
    toy::{Plan, Toy},
    toys,
};

struct Forms<'a> {
    library: &'a PlanLibrary<usize>,
    view: LibraryView<'a>,
    answers_only: LibraryView<'a>,
}

impl Forms<'_> {
    /// Returns whether there is an answer.
    #[track_caller]
    fn agree(&self, reading: &(impl Features + std::fmt::Debug + ?Sized)) -> bool {
        let Self { library, view, answers_only } = self;
        let (answer, space) = (library.lookup_id(reading), library.space());
        assert_eq!([view.lookup(reading), answers_only.lookup(reading)], [answer; 2], "{reading:?} in {space:?}");
        let listed = || library.map().short_list(reading).into_iter().flatten();
        assert!(view.short_list(reading).into_iter().flatten().eq(listed()), "{reading:?}");
        let last = listed().last();
        assert_eq!(view.lookup_keeping(reading, last), library.lookup_keeping(reading, last), "{reading:?}");
        let cost = |plan: &usize| (!plan.is_multiple_of(3)).then_some(-(*plan as f64));
        assert_eq!(view.lookup_best(reading, |id| cost(&library[id])), library.lookup_best_id(reading, cost));
        answer.is_ok()
    }
}

/// The value as an `f32`, or one of the floats beside that.
pub fn near(value: f64, rng: &mut ChaCha8Rng) -> f32 {
    let single = value as f32;
    *[single, single, single.next_down(), single.next_up()].choose(rng).unwrap()
}

/// Compares readings of every type at and around the borders. Returns how many of each type had an answer.
fn compare(domain: &Toy<usize>, library: &PlanLibrary<usize>, rounds: usize, rng: &mut ChaCha8Rng) -> [usize; 3] {
    let images = [ImageContents::ShortLists, ImageContents::AnswersOnly].map(|contents| {
        let image = library.to_image_of(contents).unwrap();
        assert_eq!(export_image(&library.to_bytes().unwrap(), contents).as_ref(), Ok(&image));
        image
    });
    let [view, answers_only] =
        images.each_ref().map(|image| LibraryView::open(image, domain.world, &domain.space.names()).unwrap());
    let (forms, axes, mut answered) = (Forms { library, view, answers_only }, domain.space.axes(), [0; 3]);
    let mut queries: Vec<Point> = (0..rounds).flat_map(|_| random::queries(library, rng)).collect();
    for value in [f64::NAN, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.5, 3e9, -3e9, 2f64.powi(31), 725.3] {
        for axis in 0..axes.len() {
            queries.push(random::point(&domain.space, rng));
            queries.last_mut().unwrap()[axis] = value;
        }
    }
    for query in queries {
        let single = axes.iter().zip(&query).map(|(axis, &value)| match axis.value_count() {
            Some(_) if rng.random_bool(0.95) => value as f32,
            _ => near(value, rng),
        });
        let (single, whole): (Vec<_>, Vec<_>) = (single.collect(), query.iter().map(|&value| value as i64).collect());
        for (count, has_answer) in
            answered.iter_mut().zip([forms.agree(&query), forms.agree(&single), forms.agree(&whole)])
        {
            *count += usize::from(has_answer);
        }
    }
    assert!(!forms.agree(&[0.0_f32; 33]) && !forms.agree(&[0.0; 0]));
    answered
}

#[test]
fn they_agree_on_random_spaces_of_any_number_of_axes() {
    let mut answered = [0; 3];
    for (seed, axis_count) in (1..=4).cycle().take(60).chain([8, 9, 32]).enumerate() {
        let rng = &mut random::rng(seed as u64);
        let domain = random::domain(axis_count, rng);
        if let Some(library) = random::try_library(&domain, [1, 30, 300][seed % 3]) {
            answered.iter_mut().zip(compare(&domain, &library, 1, rng)).for_each(|(total, count)| *total += count);
        }
    }
    assert!(answered.iter().all(|&count| count > 5000), "{answered:?}");
}

#[test]
fn they_agree_on_a_million_readings_with_every_kind_of_axis_and_both_sizes_of_node() {
    let axes = [
        Axis::real("real", -0.1..=0.7, 1000),
        Axis::periodic("periodic", -std::f64::consts::PI..=std::f64::consts::PI, 72),
        Axis::int("int", -100_000_000..=1_000_000_000),
        Axis::choice("choice", ["a", "b", "c"]),
    ];
    let (space, rng) = (planlib::Space::new(axes.clone()), &mut random::rng(0));
    let sites: Vec<_> = (0..40).map(|_| random::point(&space, rng)).collect();
    let domain =
        Toy::new(axes, 0..40, move |&plan, at| Some(space.distance_squared(&sites[plan], at))).holding(|_, _| true);
    for max_regions in [200, 6000] {
        let answered = compare(&domain, &random::library(&domain, max_regions), 110, rng);
        assert!(answered.iter().sum::<usize>() > 250_000, "{answered:?}");
    }
}

/// The type, rows, columns and bytes of a plan's array.
type Array = (NumberType, usize, usize, Vec<u8>);

fn arrays<P: Plan + PartialEq>(plans: Vec<P>) -> Option<Vec<Array>> {
    let domain = toys::one_plan_a_point(plans.clone());
    let image = domain.builder().build().unwrap().library.to_image().unwrap();
    let view = LibraryView::open(&image, domain.world, &["x"]).unwrap();
    let arrays = plans.iter().enumerate().map(|(x, plan)| {
        let id = view.lookup(&[x]).unwrap();
        assert_eq!(view.plan_bytes(id), Some(&*encoded(plan)));
        let array = view.plan_array(id)?;
        assert!(array.bytes.as_ptr().addr().is_multiple_of(array.number_type.size()));
        assert_eq!(array.numbers::<f64>().is_some(), array.number_type == NumberType::F64);
        Some((array.number_type, array.rows, array.columns, array.bytes.to_vec()))
    });
    arrays.collect()
}

#[test]
fn lists_of_numbers_arrive_as_arrays() {
    #[derive(Clone, PartialEq, Serialize, Deserialize)]
    struct Path<T> {
        stops: T,
    }
    use NumberType::{F64, I16, U8, U32};
    let doubles = [1.5f64, -2.0].map(f64::to_le_bytes).concat();
    assert_eq!(arrays(vec![vec![], vec![1.5, -2.0]]).unwrap(), [(F64, 0, 0, vec![]), (F64, 2, 1, doubles.clone())]);
    assert_eq!(arrays(vec![vec![vec![1.5, -2.0]]]).unwrap(), [(F64, 1, 2, doubles)]);
    assert_eq!(arrays(vec![Path { stops: vec![[-1i16, 256]] }]).unwrap(), [(I16, 1, 2, vec![255, 255, 0, 1])]);
    assert_eq!(arrays(vec![300u32]).unwrap(), [(U32, 1, 1, vec![44, 1, 0, 0])]);
    assert_eq!(arrays(vec![(1u8, 2u8, 255u8)]).unwrap(), [(U8, 1, 3, vec![1, 2, 255])]);
}

#[test]
fn other_plans_arrive_as_bytes_alone() {
    assert_eq!(arrays(vec![vec![vec![1u8], vec![2, 3]]]), None);
    assert_eq!(arrays(vec![vec![vec![[1u8, 2]]]]), None);
    assert_eq!(arrays(vec![(vec![1u8], 2u8)]), None);
    assert_eq!(arrays(vec![(vec![1u8], vec![2u8])]), None);
    assert_eq!(arrays(vec![vec![(1u8, 2i8)]]), None);
    assert_eq!(arrays(vec![Some(1u8), None]), None);
    assert_eq!(arrays(vec!["north".to_owned()]), None);
}

#[test]
fn answers_alone_take_less_room_and_the_footprint_says_how_much() {
    let library = toys::depots(64).builder().build().unwrap().library;
    let (blob, footprint) = (library.to_bytes().unwrap(), library.footprint().unwrap());
    let images = [library.to_image().unwrap(), library.to_image_of(ImageContents::AnswersOnly).unwrap()];
    assert_eq!(
        [footprint.blob, footprint.image, footprint.answers_image],
        [blob.len(), images[0].len(), images[1].len()]
    );
    assert_eq!(Footprint::of_blob(&blob), Ok(footprint));
    assert!(footprint.answers_image < footprint.image);
}
