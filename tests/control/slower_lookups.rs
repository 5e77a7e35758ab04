//! `lookup_any`, the way out when a region's short list fails.

use planlib::Miss;

use super::truth::sites;

#[test]
fn lookup_any_gives_the_cheapest_feasible_plan_of_the_whole_library() {
    let toy = sites(60, 9.0);
    let library = toy.builder().max_regions(24).short_list(2).min_coverage(0.0).build().unwrap().library;
    let (mut rescued, mut hopeless) = (0, 0);
    for point in toy.space.points() {
        let cost = |plan: &(u8, u8)| toy.cost_at(plan, &point);
        let any = library.lookup_any(&point, cost);
        assert_eq!(any, toy.cheapest(library.plans(), &point).map(|(plan, _)| plan).ok_or(Miss::NoPlanKnown));
        rescued += usize::from(any.is_ok() && library.lookup_best(&point, cost).is_err());
        hopeless += usize::from(any.is_err());
    }
    assert!(rescued > 0 && hopeless > 0, "{rescued} {hopeless}");
}
