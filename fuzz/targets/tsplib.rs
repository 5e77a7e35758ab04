//! Any TSPLIB text is refused, or gives a town in which a tour can be found.
#![no_main]

use planlib::{
    Domain,
    domains::tsp::{Town, Tsp},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(town) = planlib_fuzz::parse_checked(bytes, Town::parse_tsplib) else { return };
    if town.cities().len() <= 8 {
        let tsp = Tsp::new(town).with_effort(1);
        let space = tsp.space();
        space.validate().unwrap();
        let instance = tsp.instance(space.bounds().max());
        assert!(tsp.cost(&tsp.solve(&instance).unwrap(), &instance).unwrap().is_finite());
    }
});
