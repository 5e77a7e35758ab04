use planlib::{
    Domain,
    domains::knapsack::{Knapsack, NewItems, Stock},
};
use std::fs;

use super::data_path;

/// Each problem, checked against its published size, with its published optimum.
fn problems() -> Vec<(String, Stock, f64)> {
    let table = fs::read_to_string(data_path("knapsack/solutions.tsv")).unwrap();
    let problems = table.lines().skip(1).map(|row| {
        let [name, items, capacity, optimum] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let stock = Stock::read_pisinger(data_path(&format!("knapsack/{name}"))).unwrap();
        assert_eq!((stock.items().len(), stock.capacity()), (items.parse().unwrap(), capacity.parse().unwrap()));
        (name.to_owned(), stock, optimum.parse().unwrap())
    });
    let problems: Vec<_> = problems.collect();
    assert!(problems.len() >= 6);
    problems
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_solver_reaches_every_published_optimum() {
    for (name, stock, optimum) in problems() {
        let knapsack = Knapsack::new(stock.clone());
        let packed: Vec<_> = knapsack.old_packing().items().map(|number| stock.items()[number]).collect();
        assert!(packed.iter().map(|item| item.weight).sum::<u32>() <= stock.capacity(), "{name}");
        assert_eq!(packed.iter().map(|item| f64::from(item.value)).sum::<f64>(), optimum, "{name}");
    }
}

/// With its densest items taken out and brought back as new ones, a problem still has its published optimum.
#[test]
#[ignore = "needs PLANLIB_DATA"]
fn new_items_are_solved_exactly_and_repaired_closely() {
    for (name, stock, optimum) in problems() {
        let mut items = stock.items().to_vec();
        items.sort_by_key(|item| u64::from(item.value) * 1000 / u64::from(item.weight));
        let (fixed, new) = items.split_at(items.len() - 3);
        let knapsack = Knapsack::new(Stock::new(fixed, stock.capacity()).unwrap());
        let ranges = vec![knapsack.ranges()[0].clone(); new.len()];
        let (knapsack, instance) = (knapsack.with_new_items(ranges).unwrap(), NewItems::new(new));
        assert_eq!(knapsack.cost(&knapsack.solve(&instance).unwrap(), &instance), Some(-optimum), "{name}");
        let repaired = knapsack.repair(knapsack.old_packing(), &instance).unwrap();
        let value = -knapsack.cost(&repaired, &instance).unwrap();
        assert!((0.98 * optimum..=optimum).contains(&value), "{name}: {value} against {optimum}");
    }
}
