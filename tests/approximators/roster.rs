//! The approximators that the laws are run over.

use planlib::{Approximator, BuildError, PlanId, Policy, Pool, Sampler, approx};

/// Every approximator that takes a space of this many axes.
pub fn all(axes: usize) -> Vec<Box<dyn Approximator>> {
    let mut all = approx::from_thesis();
    all.push(Box::new(approx::Adaptive::default()));
    all.push(Box::new(Careless));
    all.retain(|approximator| axes == 2 || approximator.name() != "Sbe");
    all
}

/// Written outside the crate. It asks for each point twice, and for more than the budget. It then chooses the plan
/// of the nearest solved point on the first axis, feasible or not.
struct Careless;

struct NearestOnFirstAxis(Vec<(f64, PlanId)>);

impl Approximator for Careless {
    fn name(&self) -> &str {
        "Careless"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        let points = sampler.unsolved_points(sampler.remaining() + 5);
        sampler.solve(&points.iter().flat_map(|point| [point, point]).collect::<Vec<_>>())?;
        sampler.solve(&points)?;
        let solved = sampler.samples().iter().filter_map(|it| Some((it.point[0], it.outcome.plan()?)));
        Ok(Box::new(NearestOnFirstAxis(solved.collect())))
    }
}

impl Policy for NearestOnFirstAxis {
    fn choose(&self, point: &[f64], _: &Pool<'_>) -> Option<PlanId> {
        self.0.iter().min_by(|a, b| (a.0 - point[0]).abs().total_cmp(&(b.0 - point[0]).abs())).map(|&(_, plan)| plan)
    }
}
