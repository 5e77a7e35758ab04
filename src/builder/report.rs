use std::{fmt, time::Duration};

use crate::{Audit, CompileEnd, Footprint, Outcome, Sample, sampler::Tally};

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
    /// Those of the [`samples`](Self::samples) without a plan where one that the build found is feasible after all.
    pub refuted_no_plans: usize,
    /// Calls that failed.
    pub failed_calls: usize,
    /// The time in the solver, summed over its calls.
    pub solver_time: Duration,
    /// Calls of the domain's `cost`, `holds_over` and `clearance`.
    pub domain_calls: u64,
    /// The time in those, summed over the threads.
    pub domain_time: Duration,
    /// Solver calls that the journal answered.
    pub replayed_calls: usize,
    /// Distinct plans that the journal added to the pool beside those: another solver's, from another space, or past
    /// the budget.
    pub journal_plans: usize,
    /// Bytes of the journal that were torn or damaged. The results that they held were not used.
    pub journal_damage: usize,
    /// Distinct plans that a warm start put into the pool.
    pub warm_plans: usize,
    /// The calls that the library was built from, in order. Their plans have the library's ids. For a plan that it
    /// did not keep, [`PlanLibrary::plan`](crate::PlanLibrary::plan) gives `None`.
    pub samples: Vec<Sample>,
    /// Whether more calls would help: how the last quarter of them fared.
    pub recent_calls: RecentCalls,
    /// The [recorded instances](crate::Builder::instances) that the build learnt from, or 0 in any other build.
    pub instances: usize,
    /// The budget that would solve every point, if the space is small and each plan serves hardly a point but its own.
    pub calls_to_finish: Option<usize>,
    /// Calls to [`Domain::repair`](crate::Domain::repair), or 0 if it never returned a plan.
    pub repair_calls: usize,
    /// Whether `repair` was no longer called once the pool held 64 MiB of plans.
    pub repair_was_cut_short: bool,
    /// Distinct plans from the solver, `repair`, a warm start and the journal.
    pub plans_found: usize,
    /// Plans in the library.
    pub plans: usize,
    /// Regions in the library, with or without an answer.
    pub regions: usize,
    /// `false` for a library that is [checked at run time](crate::Builder::checked_at_run_time).
    pub is_proven: bool,
    /// The estimated share of instances, 0 to 1, that [`lookup`](crate::PlanLibrary::lookup) answers.
    pub coverage: f64,
    /// The estimated share of instances where some plan is feasible, whether or not that was shown.
    pub servable: f64,
    /// Solved points that get a miss or a dearer plan than the solver's, because of a limit, the tolerance or
    /// the size of a cell.
    pub solved_points_worse: usize,
    /// The audit, if the build had one.
    pub audit: Option<Audit>,
    /// The size of the blob.
    pub bytes: usize,
    /// The flash and RAM that a controller needs.
    pub footprint: Footprint,
    /// The time that the approximator took, solver calls included.
    pub sampling_time: Duration,
    /// The time of the whole build.
    pub time: Duration,
    /// Why the solver calls stopped.
    pub sampling_end: SamplingEnd,
    /// Why the splitting of regions stopped.
    pub compile_end: CompileEnd,
    /// The setting, other than `solver_calls`, that cut sampling or compile short, as its method is spelled.
    pub binding_limit: Option<&'static str>,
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
    /// Those of them at whose point no plan found before was even feasible.
    pub unserved: usize,
    /// Those that said that no plan exists.
    pub unsolvable: usize,
    /// Those that failed.
    pub failed: usize,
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
    /// [`cost_calls`](crate::Builder::cost_calls) could pay to check no more plans.
    CallLimit,
}

impl SamplingEnd {
    pub(super) fn limit(self) -> Option<&'static str> {
        match self {
            Self::CallLimit => Some("cost_calls"),
            Self::TimeLimit => Some("time_limit"),
            Self::Cancelled => Some("cancellation"),
            Self::BudgetSpent | Self::SpaceSolved | Self::ApproximatorDone | Self::SolverUnavailable => None,
        }
    }
}

impl fmt::Display for SamplingEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BudgetSpent => "the budget was spent",
            Self::SpaceSolved => "every point was solved",
            Self::ApproximatorDone => "the approximator was done",
            Self::CallLimit => "cost_calls allowed no more solver calls",
            Self::TimeLimit => "time ran out",
            Self::Cancelled => "the build was cancelled",
            Self::SolverUnavailable => "the solver became unavailable",
        })
    }
}

impl Report {
    /// What would most improve the library, unless there is nothing to do.
    fn advice(&self) -> Option<String> {
        let RecentCalls { calls, improved, failed, .. } = self.recent_calls;
        let last_failed = self.samples.last().is_some_and(|sample| matches!(sample.outcome, Outcome::Failed(_)));
        let finish = self.calls_to_finish.map(|calls| {
            format!("each plan serves hardly a point but its own, so every point needs a call: solver_calls({calls}) would finish the job")
        });
        Some(match self.binding_limit {
            _ if self.sampling_end == SamplingEnd::SolverUnavailable => "build again once the solver is back".into(),
            Some("cancellation") => "let the build finish".into(),
            None if last_failed && 2 * failed > calls => {
                format!("mend the solver: {failed} of its last {calls} calls failed")
            }
            _ if finish.is_some() && self.sampling_end == SamplingEnd::BudgetSpent => return finish,
            Some(limit) => format!("raise {limit}, which cut the build short"),
            None if improved > 0 && self.sampling_end == SamplingEnd::BudgetSpent => "raise solver_calls".into(),
            None => return None,
        })
    }

    /// Whether more solver calls would help. Calls without a plan are no sign that the plans are good.
    fn outlook(&self) -> String {
        let RecentCalls { calls, improved, unsolvable, failed, .. } = self.recent_calls;
        let (solved, found) =
            (calls - unsolvable - failed, format!("{improved} of the last {calls} found a better plan"));
        match self.audit {
            _ if improved > 0 => format!("would likely help: {found}"),
            _ if 2 * solved <= calls => format!("cannot tell: {solved} of the last {calls} gave a plan at all"),
            Some(audit) if audit.mean_loss > audit.loss_threshold => format!("may help, by the audit, though {found}"),
            _ => format!("may not help: {found}"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "approximator  {}", self.approximator)?;
        write!(f, "solver calls  {} of {}", self.solver_calls, self.budget)?;
        writeln!(
            f,
            " ({} without a plan, {} failed), in {:.2?}",
            self.unsolvable_calls, self.failed_calls, self.solver_time
        )?;
        writeln!(f, "domain calls  {}, in {:.2?}", self.domain_calls, self.domain_time)?;
        if self.refuted_no_plans > 0 {
            writeln!(
                f,
                "solver erred  at {} points without a plan, where another call's plan is feasible",
                self.refuted_no_plans
            )?;
        }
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
            writeln!(f, "more calls    {}", self.outlook())?;
        }
        if self.repair_calls > 0 {
            let end = if self.repair_was_cut_short { ", until the pool held 64 MiB of plans" } else { "" };
            writeln!(f, "repair calls  {}{end}", self.repair_calls)?;
        }
        writeln!(f, "plans         {} kept of {} found", self.plans, self.plans_found)?;
        writeln!(f, "regions       {}", self.regions)?;
        let whole = if self.instances > 0 { format!("{} instances", self.instances) } else { "the space".into() };
        match self.is_proven {
            true => write!(f, "covered       {:.2}% of {whole}", 100.0 * self.coverage)?,
            false => write!(f, "covered       by lookup_best, which checks at run time")?,
        }
        writeln!(f, " (its plans could serve {:.2}%)", 100.0 * self.servable)?;
        if self.solved_points_worse > 0 {
            write!(f, "solved points {} get less than the solver's plan", self.solved_points_worse)?;
            writeln!(f, ", because of a limit, the tolerance or the size of a cell")?;
        }
        match &self.audit {
            Some(audit) => writeln!(f, "audit         {audit}")?,
            None => writeln!(f, "audit         none")?,
        }
        writeln!(f, "size          {} bytes", self.bytes)?;
        writeln!(f, "on board      {}", self.footprint)?;
        writeln!(f, "time          {:.2?} ({:.2?} sampling)", self.time, self.sampling_time)?;
        write!(f, "stopped       {}, and {}", self.sampling_end, self.compile_end)?;
        self.advice().map_or(Ok(()), |advice| write!(f, "\nadvice        {advice}"))
    }
}
