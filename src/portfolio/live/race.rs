//! One call of a portfolio: its solvers take turns until one has the answer.

use std::{
    mem,
    time::{Duration, Instant},
};

use super::{Answer, Portfolio, unless_panicked, verdicts::Verdicts};
use crate::{Call, Domain, Run, SolverError, Step, portfolio::Slot};

pub(super) struct Race<'a, D: Domain> {
    portfolio: &'a Portfolio<'a, D>,
    instance: &'a D::Instance,
    call: &'a Call,
    started: Instant,
    runners: Vec<Runner<'a, D::Plan>>,
    verdicts: Verdicts<'a, D>,
}

enum Runner<'a, P> {
    Unstarted,
    Suspended(Box<dyn Run<P> + 'a>),
    /// It cannot be suspended, and ran out of these seconds. Only a longer run from the start can help.
    TimedOut(f64),
    Over,
}

impl<'a, D: Domain> Race<'a, D> {
    pub(super) fn new(
        portfolio: &'a Portfolio<'a, D>,
        instance: &'a D::Instance,
        call: &'a Call,
        started: Instant,
    ) -> Self {
        let runners = portfolio.members.iter().map(|_| Runner::Unstarted).collect();
        Self { portfolio, instance, call, started, runners, verdicts: Verdicts::new(portfolio, instance) }
    }

    pub(super) fn run(mut self, schedule: &[Slot]) -> Answer<D> {
        if !(self.follow(schedule)? || self.spend_the_rest()?) {
            self.collect_plans_so_far()?;
        }
        self.verdicts.conclude(self.call)
    }

    fn follow(&mut self, schedule: &[Slot]) -> Result<bool, SolverError> {
        for slot in schedule {
            let in_all = schedule.iter().filter(|other| other.solver == slot.solver).map(|other| other.seconds).sum();
            if self.turn(slot.solver, slot.seconds, in_all)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Time is left when a solver fails early or the schedule is short. Those that can use it share it, also solvers
    /// that the schedule left out.
    fn spend_the_rest(&mut self) -> Result<bool, SolverError> {
        loop {
            let left = self.portfolio.time_left(self.started);
            let mut takers: Vec<_> = (0..self.runners.len()).collect();
            takers.sort_by(|&a, &b| self.runners[a].needs().total_cmp(&self.runners[b].needs()));
            while takers.last().is_some_and(|&last| self.runners[last].needs() >= left / takers.len() as f64) {
                takers.pop();
            }
            if takers.is_empty() || self.call.cancelled() {
                return Ok(false);
            }
            let seconds = left / takers.len() as f64;
            if self.follow(&takers.into_iter().map(|solver| Slot { solver, seconds }).collect::<Vec<_>>())? {
                return Ok(true);
            }
        }
    }

    /// An anytime solver may have a plan though it has not finished.
    fn collect_plans_so_far(&mut self) -> Result<(), SolverError> {
        for (solver, runner) in mem::take(&mut self.runners).into_iter().enumerate() {
            if let Runner::Suspended(run) = runner {
                self.verdicts.hear(solver, unless_panicked(|| run.stop()))?;
            }
        }
        Ok(())
    }

    /// Runs a solver for `seconds`, or for `in_all` if it cannot be suspended. Says whether that settled the instance.
    fn turn(&mut self, solver: usize, seconds: f64, in_all: f64) -> Result<bool, SolverError> {
        if self.call.cancelled() || self.runners[solver].needs() >= in_all {
            return Ok(false);
        }
        let (member, runner) = (&self.portfolio.members[solver].solver, &mut self.runners[solver]);
        let within = |seconds| self.call.clone().within(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        let step = unless_panicked(|| {
            let run = match mem::replace(runner, Runner::Over) {
                Runner::Suspended(run) => Some(run),
                _ => member.start(self.instance, self.call),
            };
            let Some(mut run) = run else {
                let turn = within(in_all);
                let answer = member.solve(self.instance, &turn);
                if answer.is_err() && turn.cancelled() {
                    *runner = Runner::TimedOut(in_all);
                }
                return Ok(Step::Done(answer));
            };
            let step = run.resume(&within(seconds));
            if let Step::Suspended = step {
                *runner = Runner::Suspended(run);
            }
            Ok(step)
        });
        match step.unwrap_or_else(|panic| Step::Done(Err(panic))) {
            Step::Done(answer) => self.verdicts.hear(solver, answer),
            Step::Suspended => Ok(false),
        }
    }
}

impl<P> Runner<'_, P> {
    /// A turn must be longer than this to be of use.
    fn needs(&self) -> f64 {
        match self {
            Self::Unstarted | Self::Suspended(_) => 0.0,
            Self::TimedOut(seconds) => *seconds,
            Self::Over => f64::INFINITY,
        }
    }
}
