//! How build time grows with regions, calls and the space.

use planlib::{
    Builder, Domain,
    analysis::WithoutRepair,
    domains::{
        grid::Grid,
        tsp::{Area, Tsp},
    },
};

use crate::{
    Outcome, per_seed,
    report::{print_header, print_line},
    seeds,
};

/// Solver calls and regions: a base, then ten times the regions, then ten times the calls.
const SIZES: [(usize, usize); 3] = [(100, 6500), (100, 65_000), (1000, 6500)];

pub fn scaling() -> Outcome {
    println!("\n## Build time in seconds, and as a multiple of the first column\n");
    print_header("Calls, regions", SIZES.map(|(calls, regions)| format!("{calls}, {regions}")));
    let two = Tsp::random(20, 77)?.with_new_cities(2)?;
    measure("two new cities, 10^8 cells", &two, |cities| two.solve(cities))?;
    measure("the same, cost alone", &WithoutRepair(&two), |cities| two.solve(cities))?;
    let area = Area::Real { x: 0.0..=99.0, y: 0.0..=99.0, cells: 5623 };
    let four = Tsp::random(20, 77)?.with_new_cities(4)?.with_area(area)?;
    measure("four new cities, 10^30 cells", &four, |cities| four.solve(cities))?;
    let depot = Grid::depot();
    measure("the robot's depot", &depot, |obstacle| depot.solve(obstacle))
}

fn measure<D: Domain>(name: &str, domain: &D, solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync) -> Outcome {
    let mut times = Vec::new();
    for (calls, regions) in SIZES {
        let build = |seed| Builder::new(domain, &solve).solver_calls(calls).max_regions(regions).seed(seed).build();
        times.push(per_seed(|| Ok(seeds().try_for_each(|seed| build(seed).map(drop))?))?.1);
    }
    print_line(name, times.iter().map(|time| format!("{time:.2} ({:.1}x)", time / times[0])));
    Ok(())
}
