use std::{collections::HashSet, fmt, time::Duration};

use crate::{
    Audit, CompileEnd, Outcome, PlanId, Point, Pool, Sample,
    sampler::{ROUNDING, Tally},
};

/// What a build did. It prints as a short table.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// let report = Builder::new(&town, |stop| town.solve(stop)).solver_calls(10).build()?.report;
/// println!("{report}");
/// assert_eq!((report.budget, report.failed_calls), (10, 0));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The approximator's name.
    pub approximator: String,
    /// The most solver calls allowed.
    pub budget: usize,
    /// Solver calls made, the audit's included.
    pub solver_calls: usize,
    /// Calls that said that no plan exists.
    pub unsolvable_calls: usize,
    /// Calls that failed.
    pub failed_calls: usize,
    /// The time in the solver, summed over its calls.
    pub solver_time: Duration,
    /// Calls that the journal answered.
    pub replayed_calls: usize,
    /// Distinct plans that the journal added to the pool beside those: another solver's, from another space, or past
    /// the budget.
    pub journal_plans: usize,
    /// Bytes of the journal that were torn or damaged. The results that they held were not used.
    pub journal_damage: usize,
    /// Distinct plans that a warm start put into the pool.
    pub warm_plans: usize,
    /// The calls that the library was built from, in order.
    pub samples: Vec<Sample>,
    /// Whether more calls would help: how the last quarter of them fared.
    pub recent_calls: RecentCalls,
    /// Calls to [`Domain::repair`](crate::Domain::repair), or 0 if it never returned a plan.
    pub repair_calls: usize,
    /// Distinct plans from the solver, `repair` and a warm start.
    pub plans_found: usize,
    /// Plans in the library.
    pub plans: usize,
    /// Regions in the library, with or without an answer.
    pub regions: usize,
    /// The estimated share of instances, 0 to 1, that [`lookup`](crate::PlanLibrary::lookup) answers.
    pub coverage: f64,
    /// The estimated share of instances where some plan is feasible, whether or not that was shown.
    pub servable: f64,
    /// Solved points that get a miss or a dearer plan than the solver's, because of a size limit, the tolerance or
    /// the size of a cell.
    pub solved_points_worse: usize,
    /// The audit, if the build had one.
    pub audit: Option<Audit>,
    /// The size of the blob.
    pub bytes: usize,
    /// The time that the approximator took, solver calls included.
    pub sampling_time: Duration,
    /// The time of the whole build.
    pub time: Duration,
    /// Why the solver calls stopped.
    pub sampling_end: SamplingEnd,
    /// Why the splitting of regions stopped.
    pub compile_end: CompileEnd,
}

/// How often the latest solver calls still found a better plan (Holder 2016, section 6.7).
///
/// For an approximator that samples at random, the share that did estimates the share of the space where another
/// call would. One that aims its calls finds more than that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecentCalls {
    /// The calls looked at.
    pub calls: usize,
    /// Those whose plan was better at its point than every plan found before it.
    pub improved: usize,
}

impl RecentCalls {
    pub(super) fn of(samples: &[Sample], pool: Pool<'_>, repaired: &[(PlanId, Point)]) -> Self {
        const MAX_CALLS: usize = 256;
        let start = samples.len() - samples.len().div_ceil(4).min(MAX_CALLS);
        let mut seen: HashSet<PlanId> = samples[..start].iter().filter_map(|sample| sample.outcome.plan()).collect();
        seen.extend(repaired.iter().map(|(plan, _)| plan));
        let improved = samples[start..].iter().filter(|Sample { point, outcome }| {
            outcome.priced().filter(|&(plan, _)| seen.insert(plan)).is_some_and(|(plan, cost)| {
                let earlier: Vec<PlanId> = pool.ids().take(plan.index()).collect();
                pool.cheapest_among(&earlier, point).is_none_or(|(_, before)| cost < before - ROUNDING * before.abs())
            })
        });
        Self { calls: samples.len() - start, improved: improved.count() }
    }
}

/// Why a build stopped calling the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SamplingEnd {
    /// The budget was spent.
    BudgetSpent,
    /// Every point of the space was solved.
    SpaceSolved,
    /// The approximator asked for no more.
    ApproximatorDone,
    /// The [`time_limit`](crate::Builder::time_limit) came.
    TimeLimit,
    /// The build was [cancelled](crate::Builder::cancellation).
    Cancelled,
    /// [`give_up_after`](crate::Builder::give_up_after) calls in a row were [lost](crate::SolverError::Lost) or found the
    /// solver [unavailable](crate::SolverError::Unavailable). The last [`samples`](Report::samples) give the cause.
    SolverUnavailable,
}

impl fmt::Display for SamplingEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BudgetSpent => "the budget was spent",
            Self::SpaceSolved => "every point was solved",
            Self::ApproximatorDone => "the approximator was done",
            Self::TimeLimit => "time ran out",
            Self::Cancelled => "the build was cancelled",
            Self::SolverUnavailable => "the solver became unavailable",
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "approximator  {}", self.approximator)?;
        write!(f, "solver calls  {} of {}", self.solver_calls, self.budget)?;
        writeln!(f, " ({} without a plan, {} failed)", self.unsolvable_calls, self.failed_calls)?;
        if let Some(failure) = Tally::of_samples(&self.samples).first_failure {
            writeln!(f, "first failure {failure}")?;
        }
        let last_mishap = self.samples.iter().rev().find_map(|sample| match &sample.outcome {
            Outcome::Failed(failure) if failure.is_mishap() => Some(failure),
            _ => None,
        });
        if let (SamplingEnd::SolverUnavailable, Some(cause)) = (self.sampling_end, last_mishap) {
            writeln!(f, "ended early   {cause}")?;
        }
        if self.replayed_calls > 0 {
            writeln!(f, "journal       answered {} of the calls", self.replayed_calls)?;
        }
        if self.journal_plans > 0 {
            writeln!(f, "journal       added {} plans of other solvers, spaces or budgets", self.journal_plans)?;
        }
        if self.journal_damage > 0 {
            writeln!(f, "journal       had {} torn or damaged bytes", self.journal_damage)?;
        }
        if self.warm_plans > 0 {
            writeln!(f, "warm start    {} plans", self.warm_plans)?;
        }
        if self.sampling_end != SamplingEnd::SpaceSolved {
            let RecentCalls { calls, improved } = self.recent_calls;
            let outlook = if improved > 0 { "would likely help" } else { "may not help" };
            writeln!(f, "more calls    {outlook}: {improved} of the last {calls} found a better plan")?;
        }
        if self.repair_calls > 0 {
            writeln!(f, "repair calls  {}", self.repair_calls)?;
        }
        writeln!(f, "plans         {} kept of {} found", self.plans, self.plans_found)?;
        writeln!(f, "regions       {}", self.regions)?;
        write!(f, "covered       {:.2}% of the space", 100.0 * self.coverage)?;
        writeln!(f, " (its plans could serve {:.2}%)", 100.0 * self.servable)?;
        if self.solved_points_worse > 0 {
            write!(f, "solved points {} get less than the solver's plan", self.solved_points_worse)?;
            writeln!(f, ", because of a size limit, the tolerance or the size of a cell")?;
        }
        match &self.audit {
            Some(audit) => writeln!(f, "audit         {audit}")?,
            None => writeln!(f, "audit         none")?,
        }
        writeln!(f, "size          {} bytes", self.bytes)?;
        writeln!(f, "time          {:.2?} ({:.2?} sampling)", self.time, self.sampling_time)?;
        write!(f, "stopped       {}, and {}", self.sampling_end, self.compile_end)
    }
}
