use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use super::{Call, DEFAULT_TIME_LIMIT, Solver, SolverError, panic_message};
use crate::Domain;

/// A recursive planner that fits a main thread's usual 8 MiB must fit here too. Unused stack takes no memory.
pub(crate) const STACK_BYTES: usize = 16 << 20;
/// How often a waiting call looks for a cancellation.
const WAIT_STEP: Duration = Duration::from_millis(10);

/// A [`Solver`] from a function that may hang. Each call runs on a thread of its own, which is left behind when the
/// call's time is up or it is cancelled.
///
/// The function must own all that it uses: a build cannot return while a thread still borrows from its caller. A thread
/// that is left behind keeps its memory, and perhaps a core, until the function returns or the process ends.
///
/// ```
/// use std::{sync::Arc, time::Duration};
///
/// let box_sizes = Arc::new([20, 40, 80]);
/// let smallest_box = move |cm: &f64| Ok(box_sizes.iter().copied().find(|&size| f64::from(size) >= *cm));
/// let solver = planlib::Detached::new(smallest_box).time_limit(Duration::from_secs(60));
/// ```
#[must_use]
pub struct Detached<F> {
    solve: Arc<F>,
    time_limit: Duration,
}

impl<F> Detached<F> {
    /// Wraps a function that returns `Ok(None)` where no plan exists.
    pub fn new<I, P>(solve: F) -> Self
    where
        F: Fn(&I) -> Result<Option<P>, SolverError> + Send + Sync + 'static,
    {
        Self { solve: Arc::new(solve), time_limit: DEFAULT_TIME_LIMIT }
    }

    /// How long one call may run. The default is an hour.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }
}

impl<D, F> Solver<D> for Detached<F>
where
    D: Domain<Instance: Clone + Send + 'static, Plan: 'static>,
    F: Fn(&D::Instance) -> Result<Option<D::Plan>, SolverError> + Send + Sync + 'static,
{
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError> {
        let (solve, instance, call) = (self.solve.clone(), instance.clone(), call.clone().within(self.time_limit));
        let (sender, answers) = mpsc::channel();
        let work = move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| solve(&instance))));
        (thread::Builder::new().stack_size(STACK_BYTES).spawn(work))
            .map_err(|error| SolverError::Unavailable(format!("its thread cannot be started: {error}")))?;
        loop {
            match answers.recv_timeout(WAIT_STEP) {
                Ok(answer) => return answer.map_err(|panic| SolverError::Panicked(panic_message(&*panic).into()))?,
                Err(_) if !call.cancelled() => {}
                Err(_) if call.is_called_off() => return Err(SolverError::Cancelled),
                Err(_) => return Err(SolverError::timed_out()),
            }
        }
    }
}

impl<F> fmt::Debug for Detached<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detached").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}
