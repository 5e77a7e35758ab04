//! Lookups, memory, blobs and loading, each beside its peer. docs/figures.md has the method and the figures.

mod callers;
mod measure;
#[path = "../support/problems.rs"]
mod problems;
mod summary;
#[path = "../support/mod.rs"]
mod support;

use planlib::{
    Approximator, Builder, Domain,
    approx::{Adaptive, Sss},
    domains::{
        grid::Grid,
        tsp::{Area, Tsp},
    },
};

use measure::{Figures, measure};
use support::{case::Case, timing::Timer};

/// Names the cases to run, by a part of their names. Criterion's own filter comes too late to save building them.
const CASES_VARIABLE: &str = "PLANLIB_BENCH_CASES";

const SOLVER_CALLS: usize = 200;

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
        approximator: &dyn Approximator,
        region_limits: &[usize],
    ) {
        for &regions in region_limits {
            let name = format!("{name}-{regions}");
            if std::env::var(CASES_VARIABLE).is_ok_and(|parts| !parts.split(',').any(|part| name.contains(part))) {
                continue;
            }
            let builder = Builder::new(domain, &solve).approximator(approximator).solver_calls(SOLVER_CALLS);
            let case = Case::<_, N>::new(&name, domain, builder.max_regions(regions));
            self.figures.push(measure(&mut self.timer, &case, domain));
        }
    }

    fn add_tsp<const N: usize>(&mut self, name: &str, tsp: Tsp, approximator: &dyn Approximator, limits: &[usize]) {
        let tsp = tsp.with_new_cities(N / 2).unwrap();
        self.add::<_, N>(name, &tsp, |instance| tsp.solve(instance), approximator, limits);
    }
}

fn main() {
    let mut suite = Suite { timer: Timer::from_args(), figures: Vec::new() };
    let on_grid = |cities| Tsp::random(cities, 1).unwrap();
    let anywhere =
        |cities, cells| on_grid(cities).with_area(Area::Real { x: 0.0..=99.0, y: 0.0..=99.0, cells }).unwrap();
    let (sss, sizes) = (&Sss::default(), &[1000, 16_000, 250_000]);
    suite.add_tsp::<2>("tsp2grid", on_grid(100), sss, &[2000]);
    // Regions gather along the borders between plans, so more of them need finer cells.
    for (cells, regions) in [(256, 1000), (1024, 16_000), (10_000, 250_000)] {
        suite.add_tsp::<2>("tsp2", anywhere(100, cells), sss, &[regions]);
    }
    suite.add_tsp::<2>("tsp2repair", anywhere(100, 256), &Adaptive::default(), &[4000]);
    suite.add_tsp::<4>("tsp4", on_grid(20), sss, sizes);
    suite.add_tsp::<4>("tsp4repair", on_grid(100), &Adaptive::default(), &[1000, 16_000]);
    suite.add_tsp::<8>("tsp8", anywhere(20, 256), sss, sizes);
    let mut trips = vec![("depot", Grid::depot())];
    if std::env::var_os("PLANLIB_DATA").is_some() {
        trips.extend(problems::longest_trips().unwrap());
    }
    for (map, grid) in trips {
        let name = format!("robot-{}", map.split(['-', '_']).next().unwrap_or(map));
        suite.add::<_, 3>(&name, &grid, |obstacle| grid.solve(obstacle), &Adaptive::default(), &[65_536]);
    }
    summary::print(&suite.figures);
}
