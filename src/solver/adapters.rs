use std::{
    fmt::Display,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{Call, Run, Solver, SolverError};
use crate::Domain;

/// The closure of `Builder::new`.
pub(crate) struct Infallible<F>(pub(crate) F);

impl<D: Domain, F: Fn(&D::Instance) -> Option<D::Plan> + Sync> Solver<D> for Infallible<F> {
    fn solve(&self, instance: &D::Instance, _: &Call) -> Result<Option<D::Plan>, SolverError> {
        Ok(self.0(instance))
    }
}

/// A solver with the name of `Builder::solver_name`.
pub(crate) struct Named<'a, D: Domain>(pub(crate) String, pub(crate) Box<dyn Solver<D> + 'a>);

impl<D: Domain> Solver<D> for Named<'_, D> {
    fn solve(&self, instance: &D::Instance, call: &Call) -> Result<Option<D::Plan>, SolverError> {
        self.1.solve(instance, call)
    }

    fn start<'a>(&'a self, instance: &'a D::Instance, call: &Call) -> Option<Box<dyn Run<D::Plan> + 'a>> {
        self.1.start(instance, call)
    }

    fn name(&self) -> Option<String> {
        Some(self.0.clone())
    }
}

/// A [`Solver`] from a function that may fail. Its errors are counted, never taken for "no plan exists".
///
/// ```
/// let solver = planlib::Fallible::new(|parcel_cm: &f64| match *parcel_cm {
///     ..=80.0 => Ok(Some(80)),
///     _ => Err("the catalogue is offline"),
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Fallible<F>(F);

impl<F> Fallible<F> {
    /// Wraps a function that returns `Ok(None)` where no plan exists.
    pub fn new<I, P, E: Display>(solve: F) -> Self
    where
        F: Fn(&I) -> Result<Option<P>, E>,
    {
        Self(solve)
    }
}

impl<D: Domain, E: Display, F: Fn(&D::Instance) -> Result<Option<D::Plan>, E> + Sync> Solver<D> for Fallible<F> {
    fn solve(&self, instance: &D::Instance, _: &Call) -> Result<Option<D::Plan>, SolverError> {
        self.0(instance).map_err(SolverError::failed)
    }
}

/// A [`Solver`] from one that needs `&mut self`. It makes at most one for each thread, and reuses them.
///
/// Which call meets which state is not repeatable, so a plan must not depend on earlier calls.
///
/// ```
/// let solver = planlib::PerThread::new(Vec::<u32>::new, |scratch: &mut Vec<u32>, parcel_cm: &f64| {
///     scratch.clear();
///     scratch.extend([20, 40, 80].into_iter().filter(|&size| f64::from(size) >= *parcel_cm));
///     Ok(scratch.first().copied())
/// });
/// ```
#[derive(Debug)]
pub struct PerThread<S, M, F> {
    make: M,
    solve: F,
    idle: Mutex<Vec<S>>,
}

impl<S, M: Fn() -> S, F> PerThread<S, M, F> {
    /// `make` creates a solver's state, and `solve` runs it on an instance.
    pub fn new<I, P>(make: M, solve: F) -> Self
    where
        F: Fn(&mut S, &I) -> Result<Option<P>, SolverError>,
    {
        Self { make, solve, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<S>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<D, S, M, F> Solver<D> for PerThread<S, M, F>
where
    D: Domain,
    S: Send,
    M: Fn() -> S + Sync,
    F: Fn(&mut S, &D::Instance) -> Result<Option<D::Plan>, SolverError> + Sync,
{
    fn solve(&self, instance: &D::Instance, _: &Call) -> Result<Option<D::Plan>, SolverError> {
        let idle = self.idle().pop();
        // A state that panics is dropped, not put back half changed.
        let mut state = idle.unwrap_or_else(&self.make);
        let result = (self.solve)(&mut state, instance);
        self.idle().push(state);
        result
    }
}
