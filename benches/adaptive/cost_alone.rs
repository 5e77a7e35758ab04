//! `Adaptive` without `repair`, against `Sss`. A star marks a problem that no setting was tuned on.

use planlib::{
    Approximator, Domain,
    analysis::{Comparison, Survey, loss_ratio},
    approx::{Adaptive, Sss},
    domains::{
        knapsack::{Experiment, Knapsack},
        tsp::Tsp,
    },
};
use statrs::statistics::Statistics;

use crate::{
    Outcome, per_seed, problems,
    report::{print_header, print_line},
    seeds,
};

const BUDGETS: [usize; 4] = [20, 50, 100, 200];
/// Hundreds of builds are made, so spaces too large to list get a quarter of the default regions.
const MAX_REGIONS: usize = 16_384;

/// `Adaptive`'s loss over `Sss`'s, for each problem and budget.
struct Ratios(Vec<f64>);

impl Ratios {
    fn new(title: &str) -> Self {
        println!("\n## {title}: loss in % of Adaptive / of Sss\n");
        print_header(
            "Solver calls",
            BUDGETS.iter().map(usize::to_string).chain(["Ratio", "Build, s"].map(String::from)),
        );
        Self(Vec::new())
    }

    fn add<D: Domain>(
        &mut self,
        name: &str,
        domain: &D,
        solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync,
        points: usize,
    ) -> Outcome {
        let reference = Survey::new(domain, solve).max_points(points).run()?;
        let measure = |approximator: &dyn Approximator, budget| {
            let comparison = Comparison::new(&reference).cost_alone(approximator).replay();
            let comparison = comparison.adjust(|builder| builder.max_regions(MAX_REGIONS));
            per_seed(|| Ok(comparison.solver_calls([budget]).seeds(seeds()).run()?.rows[0].loss().mean))
        };
        let pair = |budget| Ok([measure(&Adaptive::default(), budget)?, measure(&Sss::default(), budget)?]);
        let pairs = BUDGETS.into_iter().map(pair).collect::<Outcome<Vec<_>>>()?;
        let losses = pairs.iter().map(|pair| pair.map(|(loss, _)| loss));
        let ratios: Vec<f64> = losses.clone().map(|[ours, theirs]| loss_ratio(ours, theirs)).collect();
        let [ours, theirs] = pairs[pairs.len() - 1].map(|(_, seconds)| seconds);
        let cells = losses.map(|[ours, theirs]| format!("{:.4} / {:.4}", 100.0 * ours, 100.0 * theirs));
        let summary = [format!("{:.2}", ratios.iter().geometric_mean()), format!("{ours:.2} / {theirs:.2}")];
        print_line(name, cells.chain(summary));
        self.0.extend(ratios);
        Ok(())
    }

    fn finish(self) -> Outcome {
        println!("\nGeometric mean {:.3}, worst {:.2}", self.0.iter().geometric_mean(), Statistics::max(&self.0));
        Ok(())
    }
}

pub fn tours() -> Outcome {
    let mut ratios = Ratios::new("Tours");
    for (name, tsp, points) in [
        ("100 cities", Tsp::random(100, 1)?, 10_000),
        ("20 cities", Tsp::random(20, 1)?, 10_000),
        ("two new among 20", Tsp::random(20, 1)?.with_new_cities(2)?, 4000),
        ("100 other cities *", Tsp::random(100, 77)?, 10_000),
        ("berlin52 *", problems::tsplib("berlin52")?, 4000),
        ("ch150 *", problems::tsplib("ch150")?, 4000),
    ] {
        ratios.add(name, &tsp, |cities| tsp.solve(cities), points)?;
    }
    ratios.finish()
}

pub fn knapsacks() -> Outcome {
    let mut ratios = Ratios::new("Knapsacks");
    let thesis = [Experiment::WholeMap, Experiment::FourAxes, Experiment::FourAxesWide, Experiment::EightAxes];
    let mut knapsacks = Vec::from(thesis.map(|it| (format!("{it:?}"), Knapsack::thesis(it))));
    for name in ["knapPI_2_200_1000_1", "knapPI_3_500_1000_1"] {
        knapsacks.push((format!("{name} *"), Knapsack::new(problems::pisinger(name)?)));
    }
    for (name, knapsack) in knapsacks {
        ratios.add(&name, &knapsack, |items| knapsack.solve(items), 20_000)?;
    }
    ratios.finish()
}

pub fn grids() -> Outcome {
    let mut ratios = Ratios::new("Grids");
    for (place, (name, grid)) in problems::longest_trips()?.into_iter().enumerate() {
        let name = if place < 3 { name.into() } else { format!("{name} *") };
        ratios.add(&name, &grid, |obstacle| grid.solve(obstacle), 20_000)?;
    }
    ratios.finish()
}
