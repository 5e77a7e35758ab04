//! How a library really fares, by brute force.

use planlib::{PlanLibrary, Point};

use crate::support::toy::{Plan, Toy};

#[derive(Debug)]
pub struct Truth {
    /// Among the points that have a plan.
    pub miss_rate: f64,
    /// Answers that lose more than 1%, among all answers.
    pub poor_rate: f64,
    pub loss: f64,
}

/// Each point with the cost of the best of all plans there, if it has one.
pub fn optima<P: Plan>(toy: &Toy<P>, points: impl IntoIterator<Item = Point>) -> Vec<(Point, f64)> {
    points.into_iter().filter_map(|point| toy.cheapest(&toy.plans, &point).map(|(_, cost)| (point, cost))).collect()
}

/// The cost of the library's answer, which must be feasible.
pub fn answered<P: Plan>(toy: &Toy<P>, library: &PlanLibrary<P>, point: &[f64]) -> Option<f64> {
    library.lookup(point).ok().map(|plan| toy.cost_at(plan, point).expect("an answer is feasible"))
}

impl Truth {
    pub fn of<P: Plan>(toy: &Toy<P>, library: &PlanLibrary<P>, optima: &[(Point, f64)]) -> Self {
        let losses: Vec<_> =
            optima.iter().map(|(at, best)| (answered(toy, library, at).map(|it| it - best), best)).collect();
        let answers = losses.iter().filter(|(loss, _)| loss.is_some()).count() as f64;
        let poor = losses.iter().filter(|(loss, best)| loss.is_some_and(|loss| loss > 0.01 * best.abs())).count();
        let lost: f64 = losses.iter().map(|(loss, best)| loss.unwrap_or(best.abs())).sum();
        Self {
            miss_rate: 1.0 - answers / optima.len() as f64,
            poor_rate: poor as f64 / answers,
            loss: lost / optima.iter().map(|(_, best)| best.abs()).sum::<f64>(),
        }
    }
}

/// 64 sites on a square grid, each of which serves the points within `reach` at 100 plus the distance.
pub fn sites(side: i64, reach: f64) -> Toy<(u8, u8)> {
    let sites = (0..64).map(|site| [site * 37 + 5, site * site * 53 + 11].map(|at| (at % 97 * side / 97) as u8).into());
    Toy::new(crate::support::toys::grid(side), sites, move |&(x, y), at| {
        let distance = (at[0] - f64::from(x)).hypot(at[1] - f64::from(y));
        (distance <= reach).then_some(100.0 + distance)
    })
}
