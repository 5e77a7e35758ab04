//! A build's solver calls: journalled, watched, and stopped on time.

use std::time::{Duration, Instant};

use super::{
    BuildError, Calls, Clock, Journal, Monitor, Outcome, Plans, Reuse, SolverCalls, Stage, Streak, Threads,
    calls::Answer, random::seed_at,
};
use crate::{Cancellation, Domain, Point, SolverError};

pub(crate) struct Supervisor<'a, 'm, D: Domain> {
    pub(crate) calls: SolverCalls<'a, D>,
    pub(crate) journal: &'a Journal<D::Plan>,
    /// Whether the solver is asked again wherever the journal has no plan.
    pub(crate) retries: bool,
    /// Present while the approximator runs.
    pub(crate) reuse: Option<Reuse<'a, D::Plan>>,
    pub(crate) monitor: &'a Monitor<'m>,
    pub(crate) streak: Streak,
    pub(crate) clock: &'a Clock,
    pub(crate) stage: Stage,
    /// The time that the batches so far have taken.
    pub(crate) waited: Duration,
    /// Whether a domain that can prove nothing ends the build at its first plan.
    pub(crate) needs_proof: bool,
}

impl<D: Domain> Calls for Supervisor<'_, '_, D> {
    fn plans(&self) -> &dyn Plans {
        self.calls.plans()
    }

    fn plans_mut(&mut self) -> &mut dyn Plans {
        self.calls.plans_mut()
    }

    fn is_stopped(&self) -> bool {
        self.clock.stop(self.stage).cancelled() || self.has_outage()
    }

    fn has_outage(&self) -> bool {
        self.monitor.has_outage()
    }

    fn widen(&mut self, batch: Vec<Point>, wanted: &dyn Fn(&[f64]) -> bool) -> Result<Vec<Point>, BuildError> {
        match &mut self.reuse {
            Some(reuse) => reuse.widen(batch, wanted),
            None => Ok(batch),
        }
    }

    fn solve(&mut self, points: &[Point], threads: &Threads) -> Result<Vec<Outcome>, BuildError> {
        let (journal, monitor, abort) = (self.journal, self.monitor, Cancellation::new());
        let (started, calls_before) = (Instant::now(), monitor.calls_done());
        let ask = |calls: &SolverCalls<'_, D>, index: usize, instance: &D::Instance| -> Result<_, BuildError> {
            let point = &points[index];
            let is_feasible = |plan: &D::Plan| calls.plans.cost(plan, instance, point).is_some();
            let recalled = journal.recall(point, self.retries, |answer| {
                // A retry is the way past a recorded plan that `cost` chokes on.
                checked(answer, |plan| {
                    if self.retries { calls.plans.screen(plan, point).is_some() } else { is_feasible(plan) }
                })
            });
            if let Some(answer) = recalled {
                calls.plans.check_costs()?;
                monitor.count(calls_before + index, answer.as_ref().err(), true)?;
                return Ok(Some(answer));
            }
            let stop = self.clock.stop(self.stage).with_cancellation(abort.clone());
            if stop.cancelled() || monitor.has_outage() {
                return Ok(None);
            }
            calls.plans.check_costs()?;
            let call = stop.unasked(seed_at(calls.seed, point));
            let answer = monitor.time_call(|| calls.call(instance, &call))?;
            // The journal holds what the solver would say again: not a hurried answer, nor a mishap.
            let answer = if call.was_cut_short() {
                // A hurried plan is better than none, but no yardstick for an audit.
                let kept = checked(answer, is_feasible).ok().flatten().filter(|_| self.stage == Stage::Sampling);
                kept.map(Some).ok_or(SolverError::Cancelled)
            } else {
                // It is written before `cost` sees it, so that a fault in `cost` loses none of the solver's work.
                if !answer.as_ref().is_err_and(|failure| failure.is_mishap() || *failure == SolverError::Cancelled) {
                    journal.record(point, call.seed_if_asked(), &answer)?;
                }
                checked(answer, is_feasible)
            };
            calls.plans.check_costs()?;
            monitor.count(calls_before + index, answer.as_ref().err(), false)?;
            Ok(Some(answer))
        };
        let outcomes = self.calls.solve_by(
            points,
            threads,
            || abort.cancel(),
            |calls, index, instance| {
                let answer = ask(calls, index, instance)?;
                if let Some(Ok(Some(plan))) = &answer {
                    calls.plans.check_provable(plan, &points[index], self.needs_proof)?;
                }
                Ok(answer)
            },
        )?;
        self.waited += started.elapsed();
        if self.stage == Stage::Sampling {
            self.clock.extend_search(self.waited);
        }
        self.streak.extend(&outcomes)?;
        Ok(outcomes)
    }
}

fn checked<P>(answer: Answer<P>, is_feasible: impl Fn(&P) -> bool) -> Answer<P> {
    match answer {
        Ok(Some(plan)) if !is_feasible(&plan) => Err(SolverError::InfeasiblePlan),
        answer => answer,
    }
}
