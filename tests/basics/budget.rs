//! The budget is hard, and no point is solved twice.

use planlib::{
    Approximator, Axis, BuildError, Builder, Outcome, Point, Policy, Sampler, SamplingEnd, approx::Cheapest,
};
use std::sync::Mutex;

use crate::support::{refusal, toy::Toy, toys};

/// A builder whose solver records where it is called.
fn recording<'a>(domain: &'a Toy<u32>, calls: &'a Mutex<Vec<Point>>) -> Builder<'a, Toy<u32>> {
    Builder::new(domain, |point| {
        calls.lock().unwrap().push(point.clone());
        domain.solve(point)
    })
}

fn sorted(calls: Mutex<Vec<Point>>) -> Vec<f64> {
    let mut values: Vec<f64> = calls.into_inner().unwrap().iter().map(|point| point[0]).collect();
    values.sort_by(f64::total_cmp);
    values
}

struct Scripted(fn(&mut Sampler<'_>) -> Result<(), BuildError>);

impl Approximator for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn fit(&self, sampler: &mut Sampler<'_>) -> Result<Box<dyn Policy>, BuildError> {
        self.0(sampler)?;
        Ok(Box::new(Cheapest))
    }
}

#[test]
fn calls_stay_within_the_budget_and_never_repeat() {
    for axis in [Axis::int("cm", 1..=80), Axis::real("cm", 0.0..=80.0, 16)] {
        let domain = toys::proven_parcels(axis);
        for (budget, threads) in [(1, 4), (2, 1), (7, 3), (79, 2)] {
            let calls = Mutex::default();
            let report = recording(&domain, &calls).solver_calls(budget).threads(threads).build().unwrap().report;
            let calls = sorted(calls);
            assert!(calls.len() <= budget && calls.is_sorted_by(|a, b| a < b), "{calls:?}");
            assert_eq!(report.solver_calls, calls.len());
        }
    }
}

#[test]
fn a_budget_larger_than_the_space_solves_each_point_once() {
    let (domain, calls) = (toys::parcels(Axis::int("cm", 1..=1000)), Mutex::default());
    let builder = recording(&domain, &calls).approximator(planlib::approx::Sss::default());
    assert_eq!(builder.solver_calls(usize::MAX).build().unwrap().report.sampling_end, SamplingEnd::SpaceSolved);
    assert_eq!(sorted(calls), (1..=1000).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn a_real_axis_of_one_value_is_solved_once() {
    let (domain, calls) = (toys::proven_parcels(Axis::real("cm", 5.0..=5.0, 1)), Mutex::default());
    recording(&domain, &calls).build().unwrap();
    assert_eq!(sorted(calls), [5.0]);
}

#[test]
fn an_approximator_cannot_overspend_or_repeat() {
    let greedy = Scripted(|sampler| {
        let first = sampler.solve(&[[0.0], [-0.0], [90.0], [0.0]])?;
        assert_eq!((&first[1], &first[2], &first[3]), (&first[0], &Outcome::NoPlan, &first[0]));
        assert_eq!(sampler.remaining(), 1);
        let second = sampler.solve(&[[90.0], [30.0], [50.0], [0.0]])?;
        assert!(matches!(second[..3], [Outcome::NoPlan, Outcome::Solved { cost: 40.0, .. }, Outcome::NotCalled]));
        assert_eq!(second[3], first[0]);
        sampler.solve_random(1000)
    });
    let (domain, calls) = (toys::parcels(Axis::int("cm", 0..=100)), Mutex::default());
    recording(&domain, &calls).approximator(greedy).solver_calls(3).build().unwrap();
    assert_eq!(sorted(calls), [0.0, 30.0, 90.0]);
}

#[test]
fn the_solver_is_never_called_outside_the_space() {
    let (domain, calls) = (toys::parcels(Axis::int("cm", 0..=100)), Mutex::default());
    let strays = [
        Scripted(|sampler| sampler.solve(&[[1.0], [101.0]]).map(drop)),
        Scripted(|sampler| sampler.solve(&[[0.5]]).map(drop)),
        Scripted(|sampler| sampler.solve(&[[f64::NAN]]).map(drop)),
        Scripted(|sampler| sampler.solve(&[[1.0, 1.0]]).map(drop)),
    ];
    for stray in strays {
        assert!(matches!(refusal(recording(&domain, &calls).approximator(stray)), BuildError::PointOutsideSpace(_)));
    }
    assert!(sorted(calls).is_empty());
}

#[test]
fn an_approximator_may_leave_calls_unspent() {
    let domain = toys::parcels(Axis::int("cm", 0..=100));
    let report =
        domain.builder().approximator(Scripted(|sampler| sampler.solve(&[[50.0]]).map(drop))).build().unwrap().report;
    assert_eq!((report.solver_calls, report.sampling_end), (1, SamplingEnd::ApproximatorDone));
}

#[test]
fn a_sample_rate_is_a_share_of_the_points() {
    let domain = toys::depots(20);
    for (rate, budget) in [(0.05, 20), (1e-9, 1), (1.0, 400)] {
        assert_eq!(domain.builder().sample_rate(rate).build().unwrap().report.budget, budget);
    }
}
