//! Lookups, memory, blobs and loading, each beside its peer. docs/benchmarks.md has the method and the figures.

mod callers;
mod measure;
mod summary;
#[path = "../support/mod.rs"]
mod support;

use planlib::{
    Builder, Domain,
    domains::tsp::{Area, Tsp},
};

use measure::{Figures, measure};
use support::{case::Case, timing::Timer};

/// Names the cases to run, by a part of their names. Criterion's own filter comes too late to save building them.
const CASES_VARIABLE: &str = "PLANLIB_BENCH_CASES";

struct Suite {
    timer: Timer,
    figures: Vec<Figures>,
}

impl Suite {
    /// Measures a domain with `N` axes at each limit on regions.
    fn add<D: Domain, const N: usize>(
        &mut self,
        name: &str,
        domain: &D,
        solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync,
        calls_and_regions: &[(usize, usize)],
    ) {
        for &(calls, regions) in calls_and_regions {
            let name = format!("{name}-{regions}");
            if std::env::var(CASES_VARIABLE).is_ok_and(|parts| !parts.split(',').any(|part| name.contains(part))) {
                continue;
            }
            let builder = Builder::new(domain, &solve).solver_calls(calls).max_regions(regions);
            let case = Case::<_, N>::new(&name, domain, builder);
            self.figures.push(measure(&mut self.timer, &case, domain));
        }
    }

    fn add_tsp<const N: usize>(&mut self, name: &str, tsp: Tsp, calls_and_regions: &[(usize, usize)]) {
        let tsp = tsp.with_new_cities(N / 2).unwrap();
        self.add::<_, N>(name, &tsp, |instance| tsp.solve(instance), calls_and_regions);
    }
}

fn main() {
    let mut suite = Suite { timer: Timer::from_args(), figures: Vec::new() };
    let town = |cities| Tsp::random(cities, 1).unwrap();
    let anywhere = |cells| Area::Real { x: 0.0..=99.0, y: 0.0..=99.0, cells };
    let sizes = [(200, 1000), (200, 16_000), (200, 250_000)];
    suite.add_tsp::<2>("tsp2grid", town(100), &[(200, 2000)]);
    suite.add_tsp::<2>("tsp2", town(100).with_area(anywhere(10_000)).unwrap(), &sizes);
    suite.add_tsp::<4>("tsp4", town(20), &sizes);
    suite.add_tsp::<8>("tsp8", town(20).with_area(anywhere(256)).unwrap(), &sizes);
    summary::print(&suite.figures);
}
