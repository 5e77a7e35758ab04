use planlib::{
    Builder, Domain, PlanLibrary, Region,
    domains::knapsack::{Experiment, Item, ItemRange, Knapsack, KnapsackError, NewItems, Packing, Stock},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

fn item(weight: u32, value: u32) -> Item {
    Item { weight, value }
}

fn numbers(packing: &Packing) -> Vec<usize> {
    packing.items().collect()
}

/// A small problem with zeros, ties and items that never fit, an instance of it, and all their items.
fn random_case(rng: &mut ChaCha8Rng) -> (Knapsack, NewItems, Vec<Item>) {
    let (fixed, new) = (rng.random_range(1..=7usize), rng.random_range(1..=3usize));
    let items: Vec<_> = (0..fixed + new).map(|_| item(rng.random_range(0..=30), rng.random_range(0..=20))).collect();
    let stock = Stock::new(&items[..fixed], rng.random_range(0..=90)).unwrap();
    let knapsack = Knapsack::new(stock).with_new_items(vec![ItemRange { weight: 0..=30, value: 0..=20 }; new]);
    (knapsack.unwrap(), NewItems::new(&items[fixed..]), items)
}

/// Every packing of the items, with its cost added up directly.
fn all_packings(items: &[Item], capacity: u32) -> impl Iterator<Item = (Packing, Option<f64>)> {
    (0..1u32 << items.len()).map(move |subset| {
        let flags = (0..items.len()).map(|number| subset >> number & 1 == 1);
        let packed = items.iter().zip(flags.clone()).filter(|(_, packed)| *packed);
        let (weight, value) = packed.fold((0, 0), |sum, (item, _)| (sum.0 + item.weight, sum.1 + item.value));
        (Packing::new(flags), (weight <= capacity).then_some(-f64::from(value)))
    })
}

#[test]
fn table_4_1_has_its_known_optimum() {
    let knapsack = Knapsack::thesis(Experiment::WholeMap);
    let items = knapsack.stock().items();
    let packed = || knapsack.old_packing().items().map(|number| items[number]);
    assert_eq!((items.len(), knapsack.stock().capacity()), (21, 400));
    assert_eq!(packed().map(|item| item.value).sum::<u32>(), 1030);
    assert_eq!(packed().map(|item| item.weight).sum::<u32>(), 396);
    assert_eq!((Stock::thesis_names()[11], items[11]), ("sunglasses", item(7, 20)));
}

#[test]
fn the_whole_map_has_its_known_sum_and_a_dozen_plans() {
    let knapsack = Knapsack::thesis(Experiment::WholeMap);
    let (mut sum, mut plans) = (0.0, BTreeSet::new());
    for instance in knapsack.space().points().map(|point| knapsack.instance(&point)) {
        let packing = knapsack.solve(&instance).unwrap();
        sum -= knapsack.cost(&packing, &instance).unwrap();
        plans.insert(numbers(&packing));
    }
    assert_eq!(sum, 10_381_987.0);
    // The count depends on ties: the thesis has 11.
    assert!((11..=13).contains(&plans.len()), "{}", plans.len());
}

#[test]
fn the_experiments_have_the_sizes_that_the_thesis_gives() {
    use Experiment::*;
    let sizes = [WholeMap, TwoAxes, FourAxes, FourAxesWide, EightAxes, EightAxesWide]
        .map(|experiment| Knapsack::thesis(experiment).space().point_count().unwrap());
    assert_eq!(sizes, [10_000, 20 * 21, 11u128.pow(4), 176_400, 5u128.pow(8), 810_000]);
    assert_eq!(Knapsack::thesis(TwoAxes).space().names(), ["weight", "value"]);
    assert_eq!(Knapsack::thesis(FourAxes).space().names(), ["weight1", "value1", "weight2", "value2"]);
}

#[test]
fn cost_and_solver_agree_with_brute_force() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let (knapsack, instance, items) = random_case(rng);
        let mut optimum = 0.0f64;
        for (packing, cost) in all_packings(&items, knapsack.stock().capacity()) {
            assert_eq!(knapsack.cost(&packing, &instance), cost);
            optimum = optimum.min(cost.unwrap_or(0.0));
        }
        assert_eq!(knapsack.cost(&knapsack.solve(&instance).unwrap(), &instance), Some(optimum), "{items:?}");
    }
}

#[test]
fn holds_over_is_exact() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut verdicts = BTreeSet::new();
    for _ in 0..60 {
        let (knapsack, instance, items) = random_case(rng);
        let min: Vec<f64> = instance.items().iter().flat_map(|item| [item.weight, item.value]).map(f64::from).collect();
        let max: Vec<f64> = min.iter().map(|min| min + f64::from(rng.random_range(0..=2))).collect();
        let sides = min.iter().zip(&max).map(|(&min, &max)| planlib::Axis::int("", min as i64..=max as i64));
        let inside: Vec<_> = planlib::Space::new(sides).points().map(|point| knapsack.instance(&point)).collect();
        for (packing, _) in all_packings(&items, 0) {
            let holds = inside.iter().all(|instance| knapsack.cost(&packing, instance).is_some());
            assert_eq!(knapsack.holds_over(&packing, &Region::new(&min, &max)), holds);
            verdicts.insert(holds);
        }
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn repair_makes_any_packing_fit_and_never_worsens_one() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for _ in 0..150 {
        let (knapsack, instance, items) = random_case(rng);
        for (packing, before) in all_packings(&items, knapsack.stock().capacity()) {
            let after = knapsack.cost(&knapsack.repair(&packing, &instance).unwrap(), &instance).unwrap();
            assert!(after <= before.unwrap_or(0.0), "{packing:?} of {items:?}");
        }
    }
}

#[test]
fn repair_loses_far_less_than_the_greedy_baseline() {
    for experiment in [Experiment::WholeMap, Experiment::TwoAxes, Experiment::FourAxes] {
        let knapsack = Knapsack::thesis(experiment);
        let (mut by_repair, mut by_greedy) = (0.0, 0.0);
        for instance in knapsack.space().points().map(|point| knapsack.instance(&point)) {
            let cost = |packing: Option<Packing>| knapsack.cost(&packing.unwrap(), &instance).unwrap();
            let optimum = cost(knapsack.solve(&instance));
            by_repair += cost(knapsack.repair(knapsack.old_packing(), &instance)) - optimum;
            by_greedy += cost(knapsack.greedy(&instance)) - optimum;
        }
        assert!(by_repair < by_greedy / 4.0, "{experiment:?}: {by_repair} against {by_greedy}");
    }
}

#[test]
fn greedy_goes_by_density_and_passes_over_what_does_not_fit() {
    // By density: the new item (3 a unit), then items 1 (2.5), 0 (2) and 2 (1). Item 1 no longer fits.
    let knapsack = Knapsack::new(Stock::new([item(3, 6), item(8, 20), item(2, 2)], 10).unwrap());
    let instance = NewItems::new(&[item(4, 12)]);
    assert_eq!(numbers(&knapsack.greedy(&instance).unwrap()), [0, 2, 3]);
    assert_eq!(numbers(&knapsack.solve(&instance).unwrap()), [1, 2]);
}

#[test]
fn landmarks_are_where_a_new_item_just_displaces_an_old_one() {
    // Glucose, socks and suntan cream, each with the 4 of slack.
    assert_eq!(Knapsack::thesis(Experiment::TwoAxes).landmarks(), [[19.0, 60.0], [8.0, 50.0], [15.0, 70.0]]);
}

#[test]
fn a_packing_is_costed_by_the_problem_that_is_asked() {
    let [light, heavy] = [2, 9].map(|weight| Knapsack::new(Stock::new([item(weight, weight)], 10).unwrap()));
    let (both, instance) = (Packing::new([true, true]), NewItems::new(&[item(5, 1)]));
    assert_eq!([&light, &heavy, &light].map(|it| it.cost(&both, &instance)), [Some(-3.0), None, Some(-3.0)]);
    let unknown_item = Packing::new([false, false, true]);
    assert_eq!((light.cost(&unknown_item, &instance), light.repair(&unknown_item, &instance)), (None, None));
}

#[test]
fn nothing_is_feasible_for_a_malformed_instance() {
    let knapsack = Knapsack::thesis(Experiment::TwoAxes);
    for point in [&[1.5, 60.0][..], &[-1.0, 60.0], &[f64::NAN, 60.0], &[1e30, 60.0], &[1.0], &[1.0; 4]] {
        let instance = knapsack.instance(point);
        assert_eq!(knapsack.cost(knapsack.old_packing(), &instance), None);
        assert_eq!((knapsack.solve(&instance), knapsack.greedy(&instance)), (None, None));
        assert!(point[0] == 1.5 || !knapsack.holds_over(knapsack.old_packing(), &Region::new(point, point)));
    }
}

#[test]
fn bad_problems_are_refused() {
    assert_eq!(Stock::new([], 5), Err(KnapsackError::ItemCount(0)));
    assert!(matches!(Stock::new([item(u32::MAX, 1)], u32::MAX), Err(KnapsackError::TooLarge { .. })));
    assert!(matches!(Stock::new(vec![item(999, 1); 9999], 1 << 20), Err(KnapsackError::TooLarge { .. })));
    let roomy = Knapsack::new(Stock::new([item(1, u32::MAX)], u32::MAX).unwrap());
    assert_eq!(numbers(&roomy.solve(&NewItems::new(&[item(u32::MAX - 1, u32::MAX)])).unwrap()), [0, 1]);

    let with = |count, most| roomy.clone().with_new_items(vec![ItemRange { weight: 5..=most, value: 1..=2 }; count]);
    assert_eq!(with(0, 9).unwrap_err(), KnapsackError::NewItemCount(0));
    assert_eq!(with(17, 9).unwrap_err(), KnapsackError::NewItemCount(17));
    assert!(with(1, 4).unwrap_err().to_string().contains("\"weight\" is empty or reversed"));
}

#[test]
fn a_library_of_every_point_gives_the_optimum_after_saving() {
    let knapsack = Knapsack::thesis(Experiment::TwoAxes);
    let bytes = Builder::new(&knapsack, |it| knapsack.solve(it)).sample_rate(1.0).build().unwrap().library.to_bytes();
    let library = PlanLibrary::<Packing>::from_bytes(&bytes.unwrap(), knapsack.world(), &["weight", "value"]).unwrap();
    for instance in knapsack.space().points().map(|point| knapsack.instance(&point)) {
        let optimum = knapsack.cost(&knapsack.solve(&instance).unwrap(), &instance);
        assert_eq!(knapsack.cost(library.lookup(&instance).unwrap(), &instance), optimum);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let expected = Stock::new([item(4, 50), item(5, 40), item(6, 45)], 10).unwrap();
    for text in [
        "3 10\n50 4\n40 5\n45 6\n",
        "3 10\n50 4\n40 5\n45 6\n1 0 1",
        "\u{feff}3 10\r\n\r\n50\t4\r\n 40  5 \r\n45 6\r\n1 0 1\r\n\r\n",
        "3 10\r50 4\r40 5\r45 6",
        "3;10;\n50,0;4;\n4.0E+01;5;\n\"45\";6;\n1;0;1\n;;\n",
    ] {
        assert_eq!(Stock::parse_pisinger(text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_line() {
    for (text, line, cause) in [
        ("", 1, "the number of items and the capacity"),
        ("3 10\n50 4\n40 5\n", 3, "expected 3 items, found 2"),
        ("3 10\n50 4\n40 5\n1 0 1\n", 4, "expected 3 items, found 2"),
        ("1 10\n50 4\n40 5\n", 3, "after the 1 items"),
        ("1 10\n50 4\n1\n1\n", 4, "after the 1 items"),
        ("2 10\n50 4.5\n40 5\n", 2, "\"4.5\""),
        ("2 10\n50 4\n-40 5\n", 3, "\"-40\""),
        ("1;10\n1.000;4\n", 2, "ambiguous"),
        ("1\t10\n1.700\t4\n", 2, "whole number"),
        ("1 10\n1 50 4\n", 2, "value and weight"),
        ("999999999 10\n", 1, "1 to 65536 items"),
        ("1 4000000000\n1 4000000000\n", 1, "coarser unit"),
    ] {
        let error = Stock::parse_pisinger(text).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{text:?}: {error}");
    }
}

const TWO_PROBLEMS: &str = "small_1\nn 3\nc 10\nz 95\ntime 0.00\n1,50,4,1\n2,40,5,0\n3,45,6,1\n-----\n\n\
                            small_2\nn 1\nc 7\nz 8\ntime 0.01\n1,8,2,1\n-----\n\n";

#[test]
fn pisingers_csv_files_hold_many_problems() {
    let first = Stock::new([item(4, 50), item(5, 40), item(6, 45)], 10).unwrap();
    let padded = TWO_PROBLEMS.replace('\n', ",,,\r\n");
    for text in [TWO_PROBLEMS, &padded, &padded.replace(',', ";"), &TWO_PROBLEMS.replace("n 3", "\"n 3\"")] {
        assert_eq!(Stock::parse_pisinger(text).as_ref(), Ok(&first), "{text:?}");
        assert_eq!(Stock::parse_pisinger_nth(text, 1).unwrap(), Stock::new([item(2, 8)], 7).unwrap());
        assert!(Stock::parse_pisinger_nth(text, 2).unwrap_err().message.contains("ends after problem 2"));
    }
    for (good, bad, message) in [
        ("3,45,6,1\n", "", "line 7: expected 3 items, found 2"),
        ("2,40,5,0\n", "", "line 7: expected item 2"),
        ("n 3", "n 2", "line 8: expected `-----` after the 2 items"),
        ("40,5", ",5", "line 7: expected an item's number, value, weight"),
        ("c 10\n", "", "line 3: expected `c` and the capacity"),
    ] {
        let error = Stock::parse_pisinger(&TWO_PROBLEMS.replace(good, bad)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
