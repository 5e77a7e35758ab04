//! A build's solver calls: journalled, watched, and stopped on time.

use super::{BuildError, Calls, Journal, Monitor, Outcome, Plans, SolverCalls, Threads, calls::Answer};
use crate::{Call, Cancellation, Domain, Point, SolverError};

pub(crate) struct Supervisor<'a, 'm, D: Domain> {
    pub(crate) calls: SolverCalls<'a, D>,
    pub(crate) journal: Option<Journal<D::Plan>>,
    pub(crate) monitor: Monitor<'m>,
    /// The deadline and cancellation that every call shares.
    pub(crate) stop: Call,
    /// Whether a plan counts that a solver hands over because it was stopped.
    pub(crate) keeps_hurried_plans: bool,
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
        self.stop.cancelled() || self.has_outage()
    }

    fn has_outage(&self) -> bool {
        self.monitor.has_outage()
    }

    fn solve(&mut self, points: &[Point], threads: &Threads) -> Result<Vec<Outcome>, BuildError> {
        let (journal, monitor, abort) = (self.journal.as_ref(), &self.monitor, Cancellation::new());
        let (stop, calls_before) = (self.stop.clone().with_cancellation(abort.clone()), monitor.calls_done());
        let ask = |calls: &SolverCalls<'_, D>, index: usize, instance: &D::Instance| -> Result<_, BuildError> {
            let (point, seed) = (&points[index], calls.seed_at(&points[index]));
            let checked = |answer: Answer<D::Plan>| match answer {
                Ok(Some(plan)) if calls.plans.raw_cost(&plan, instance).is_none() => Err(SolverError::InfeasiblePlan),
                answer => answer,
            };
            if let Some(answer) = journal.and_then(|it| it.recall(point, seed, checked)) {
                monitor.count(calls_before + index, answer.as_ref().err(), true)?;
                return Ok(Some(answer));
            }
            if stop.cancelled() || monitor.has_outage() {
                return Ok(None);
            }
            let call = stop.unasked(seed);
            let answer = calls.call(instance, &call)?;
            // The journal holds what the solver would say again: not a hurried answer, nor a mishap.
            let answer = if call.was_cut_short() {
                let kept = checked(answer).ok().flatten().filter(|_| self.keeps_hurried_plans);
                kept.map(Some).ok_or(SolverError::Cancelled)
            } else {
                // It is written before `cost` sees it, so that a fault in `cost` loses none of the solver's work.
                if !answer.as_ref().is_err_and(|failure| failure.is_mishap() || *failure == SolverError::Cancelled) {
                    journal.map_or(Ok(()), |journal| journal.record(point, call.seed_if_asked(), &answer))?;
                }
                checked(answer)
            };
            monitor.count(calls_before + index, answer.as_ref().err(), false)?;
            Ok(Some(answer))
        };
        let needs_proof = self.needs_proof;
        self.calls.solve_by(
            points,
            threads,
            || abort.cancel(),
            |calls, index, instance| {
                let answer = ask(calls, index, instance)?;
                if let Some(Ok(Some(plan))) = &answer {
                    calls.plans.check_provable(plan, &points[index], needs_proof)?;
                }
                Ok(answer)
            },
        )
    }
}
