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
}

impl<D: Domain> Calls for Supervisor<'_, '_, D> {
    fn plans(&self) -> &dyn Plans {
        self.calls.plans()
    }

    fn plans_mut(&mut self) -> &mut dyn Plans {
        self.calls.plans_mut()
    }

    fn is_stopped(&self) -> bool {
        self.stop.cancelled()
    }

    fn solve(&mut self, points: &[Point], threads: &Threads) -> Result<Vec<Outcome>, BuildError> {
        let (journal, monitor, abort) = (self.journal.as_ref(), &self.monitor, Cancellation::new());
        let (stop, calls_before) = (self.stop.clone().with_cancellation(abort.clone()), monitor.calls_done());
        let ask = |calls: &SolverCalls<'_, D>, index: usize, instance: &D::Instance| {
            let (point, seed) = (&points[index], calls.seed_at(&points[index]));
            let is_infeasible = |answer: &Answer<D::Plan>| matches!(answer, Ok(Some(plan)) if calls.plans.domain.cost(plan, instance).is_none());
            // A recorded plan can only have become infeasible because `cost` has changed.
            if let Some(answer) = journal.and_then(|it| it.recall(point, seed)).filter(|it| !is_infeasible(it)) {
                monitor.count(calls_before + index, answer.as_ref().err(), true)?;
                return Ok(Some(answer));
            }
            if stop.cancelled() {
                return Ok(None);
            }
            let call = stop.unasked(seed);
            let mut answer = calls.call(instance, &call)?;
            if is_infeasible(&answer) {
                answer = Err(SolverError::InfeasiblePlan);
            }
            // The journal holds what the solver would say again: not a hurried answer, nor a cluster's mishap.
            if call.was_cut_short() {
                let kept = answer.ok().flatten().filter(|_| self.keeps_hurried_plans);
                answer = kept.map(Some).ok_or(SolverError::Cancelled);
            } else if !matches!(answer, Err(SolverError::Lost { .. } | SolverError::Cancelled)) {
                journal.map_or(Ok(()), |journal| journal.record(point, call.seed_if_asked(), &answer))?;
            }
            monitor.count(calls_before + index, answer.as_ref().err(), false)?;
            Ok(Some(answer))
        };
        self.calls.solve_by(points, threads, || abort.cancel(), ask)
    }
}
