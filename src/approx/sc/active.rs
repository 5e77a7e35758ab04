use super::{Sc, Vote};
use crate::{
    Approximator, BuildError, PlanId, Point, Policy, Sampler,
    approx::{neighbours::Neighbours, settings::solve_random_share},
};

/// Solved points that a poll for doubt holds on average once the budget is spent, unless its radius is set.
const DOUBT_POLL_VOTERS: f64 = 1.8;
/// After this many points in a row without doubt, none is taken to be left.
const MAX_DRAWS: usize = 256;

/// Sampling-classification with active learning (Holder 2016, section 3.3): solve some random points, then spend the
/// other calls on points whose poll is in doubt. A poll is in doubt if it is empty, or if the leading plan has fewer
/// than `landslide` times the votes of the next.
///
/// What the thesis leaves open is settled like this:
/// - Points are visited in random order, by the build's weighting. In the order of a list, the first corner would
///   take the whole budget.
/// - Calls go out in batches of up to [`Sampler::batch_size`], no two of which lie within the radius of each other.
///   Their plans vote from the next batch on.
/// - In a poll for doubt, calls that failed or found no plan vote together as one more candidate, so that a region
///   without plans is not asked again and again.
/// - When no doubt is found, the next batch is random, so the whole budget is used.
/// - Points are classified at the end, as by [`Sc`], with all the calls' votes.
///
/// ```
/// use planlib::approx::{Sc, ScActive};
///
/// let demanding = ScActive::default().alpha(0.5).landslide(3.0).polling(Sc::default().radius(0.1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ScActive {
    alpha: f64,
    landslide: f64,
    polling: Sc,
}

impl Default for ScActive {
    fn default() -> Self {
        Self { alpha: 0.1, landslide: 1.0, polling: Sc::default() }
    }
}

impl ScActive {
    /// The share of the calls that are random, above 0 and up to 1. The default is 0.1; the thesis uses 0.5.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// The ratio of votes, at least 1, that leaves no doubt. At the default of 1 only an empty poll is in doubt,
    /// which spreads the calls evenly and loses least on tours. At 1.5 or 2 calls gather at borders, which chooses
    /// fewer infeasible plans on knapsacks.
    pub fn landslide(self, landslide: f64) -> Self {
        Self { landslide, ..self }
    }

    /// How points are classified. A [`radius`](Sc::radius) set there is also that of the polls for doubt, which
    /// otherwise hold 1.8 solved points on average by the end.
    pub fn polling(self, polling: Sc) -> Self {
        Self { polling, ..self }
    }

    fn in_doubt(&self, called: &Neighbours<Option<PlanId>>, point: &[f64], radius: f64) -> bool {
        match Vote::Plain.tally(&mut called.within(point, radius)).as_slice() {
            [] => true,
            [_] => false,
            [first, second, ..] => first.score < self.landslide * second.score,
        }
    }

    fn doubtful_batch(
        &self,
        called: &Neighbours<Option<PlanId>>,
        radius: f64,
        sampler: &mut Sampler<'_>,
    ) -> Vec<Point> {
        let size = sampler.batch_size().min(sampler.remaining());
        let (mut batch, mut pending) = (Vec::new(), Neighbours::new(sampler.space(), []));
        let mut misses = 0;
        while batch.len() < size && misses < MAX_DRAWS {
            let point = sampler.random_point();
            misses += 1;
            if sampler.outcome_at(&point).is_none()
                && sampler.admits(&point)
                && self.in_doubt(called, &point, radius)
                && pending.within(&point, radius).is_empty()
            {
                pending.insert(point.clone(), ());
                batch.push(point);
                misses = 0;
            }
        }
        batch
    }
}

impl Approximator for ScActive {
    fn name(&self) -> &str {
        "ScActive"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        BuildError::require((1.0..f64::INFINITY).contains(&self.landslide), "landslide", "finite and at least 1")?;
        self.polling.check()?;
        solve_random_share(sampler, self.alpha)?;
        let radius = self.polling.first_radius(sampler, DOUBT_POLL_VOTERS);
        let mut called = Neighbours::new(sampler.space(), []);
        // The second test ends the loop when the weighting admits no more points.
        while sampler.remaining() > 0 && called.len() < sampler.samples().len() {
            for sample in &sampler.samples()[called.len()..] {
                called.insert(sample.point.clone(), sample.outcome.plan());
            }
            match self.doubtful_batch(&called, radius, sampler).as_slice() {
                [] => sampler.solve_random(sampler.batch_size())?,
                batch => drop(sampler.solve(batch)?),
            }
        }
        Ok(self.polling.policy(sampler))
    }
}
