//! What a progress listener is told, and calls side by side.

use planlib::{Axis, Builder, Cancellation, CompileEnd, Progress, Stage, approx};
use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread::sleep,
    time::Duration,
};

use crate::{
    scripts::wait_until,
    support::{toy::Toy, toys::stay},
    watched::{Site, Watched, bytes, sites},
};

fn told(builder: Builder<'_, Toy<Site>>) -> Vec<Progress> {
    let (sender, receiver) = std::sync::mpsc::channel();
    builder.on_progress(move |progress| sender.send(*progress).unwrap()).build().unwrap();
    let mut told: Vec<Progress> = receiver.iter().collect();
    // A slow machine also hears from the build once a second.
    told.dedup_by_key(|progress| (progress.stage, progress.calls_done));
    told
}

#[test]
fn every_stage_and_every_call_is_told_in_order() {
    let toy = sites(100);
    let told = told(toy.builder().solver_calls(12).audit(2).threads(4));
    let sampling = (0..=10).map(|calls| (Stage::Sampling, calls));
    let expected = sampling.chain([(Stage::Compiling, 10)]).chain((10..=12).map(|calls| (Stage::Auditing, calls)));
    assert_eq!(told.iter().map(|it| (it.stage, it.calls_done)).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    assert!(told.iter().all(|it| it.calls_planned == 12) && told.is_sorted_by_key(|it| it.elapsed));
}

#[test]
fn the_time_left_follows_the_pace_of_real_calls_and_not_of_the_journal() {
    let watched = Watched::new();
    watched.builder(10).build().unwrap();
    let call = Duration::from_millis(20);
    let slow = Builder::new(&watched.toy, |point| {
        sleep(call);
        watched.solve(point)
    });
    let told = told(slow.solver_calls(20).threads(1).journal(&watched.journal));
    assert!(told[..=10].iter().all(|it| it.time_left.is_none() && it.replayed_calls == it.calls_done));
    // With 2 calls made and 8 to go.
    assert!(told[12].time_left.unwrap() >= 7 * call, "{:?}", told[12]);
}

#[test]
fn a_slow_cost_shows_in_the_time_left_at_once_and_compile_is_never_silent() {
    let cancellation = Cancellation::new();
    let toy = Toy::new(["x", "y"].map(|name| Axis::real(name, 0.0..=1.0, 256)), [], |plan: &Vec<f64>, at| {
        sleep(Duration::from_millis(1));
        Some((plan[0] - at[0]).hypot(plan[1] - at[1]))
    });
    let toy = toy.holding(|_, _| true);
    let builder = Builder::new(&toy, stay).approximator(approx::Sss::default()).solver_calls(30).threads(1);
    let mut first_forecast = None;
    let builder = builder.cancellation(cancellation.clone()).on_progress(|progress| {
        first_forecast = first_forecast.or(progress.time_left);
        if progress.stage == Stage::Compiling && progress.domain_calls > 1000 {
            cancellation.cancel();
        }
    });
    assert_eq!(builder.build().unwrap().report.compile_end, CompileEnd::Stopped);
    assert!(first_forecast.unwrap() > Duration::from_secs(30));
}

#[test]
fn the_time_left_is_never_more_than_the_limit_leaves() {
    let (toy, limit) = (sites(4), Duration::from_secs(3600));
    let told = told(toy.builder().solver_calls(usize::MAX).time_limit(limit));
    assert!(told[0].calls_planned == 16 && told[0].time_left.unwrap() <= limit - told[0].elapsed);
}

#[test]
fn more_calls_than_cores_run_at_once_and_give_the_same_bytes() {
    let toy = sites(20);
    for is_default in [true, false] {
        let started = AtomicUsize::new(0);
        let together = Builder::new(&toy, |point| {
            let batch = started.fetch_add(1, Relaxed) / 16;
            wait_until("16 calls run at once", || started.load(Relaxed) >= 16 * (batch + 1));
            toy.solve(point)
        });
        let [together, alone] = [together.threads(16), toy.builder().threads(1)].map(|builder| {
            let builder = if is_default { builder } else { builder.approximator(approx::Sss::default()) };
            builder.solver_calls(64).batch_size(16).build().unwrap()
        });
        assert_eq!(together.report.failed_calls, 0, "{}", together.report);
        assert!(bytes(&together) == bytes(&alone));
    }
}
