//! Any text in Pisinger's form is refused, or gives a stock that can be packed.
#![no_main]

use planlib::{
    Domain,
    domains::knapsack::{Knapsack, Stock},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(stock) = planlib_fuzz::parse_checked(bytes, Stock::parse_pisinger) else { return };
    // The solver's time grows with the weight that it can pack.
    if stock.items().iter().map(|item| u64::from(item.weight)).sum::<u64>().min(stock.capacity().into()) <= 1000 {
        let knapsack = Knapsack::new(stock);
        let space = knapsack.space();
        space.validate().unwrap();
        let instance = knapsack.instance(space.bounds().max());
        let [best, greedy] = [knapsack.solve(&instance), knapsack.greedy(&instance)]
            .map(|packing| knapsack.cost(&packing.unwrap(), &instance).unwrap());
        assert!(best <= greedy);
    }
});
