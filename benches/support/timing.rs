//! Runs work under Criterion, and keeps its median time so that a benchmark can end with ratios.

use criterion::{Criterion, SamplingMode};
use std::{
    hint::black_box,
    ptr,
    time::{Duration, Instant},
};

/// Queries timed at once: enough to hide the clock, and few enough that most batches are not interrupted.
pub const BATCH: usize = 2048;

pub struct Timer(Criterion);

impl Timer {
    /// Short runs by default, as there are hundreds. Criterion's command line overrides that.
    pub fn from_args() -> Self {
        let criterion = Criterion::default().sample_size(10).nresamples(2000);
        let criterion = criterion.warm_up_time(Duration::from_millis(50)).measurement_time(Duration::from_millis(150));
        Self(criterion.configure_from_args())
    }

    /// The median, in nanoseconds, of the times that `work` reports; NaN if the command line filters it out.
    pub fn run(&mut self, group: &str, name: &str, mut work: impl FnMut() -> Duration) -> f64 {
        let mut times = Vec::new();
        self.0.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            bencher.iter_custom(|iterations| (0..iterations).map(|_| work()).inspect(|&time| times.push(time)).sum());
        });
        quantile(&mut times, 0.5)
    }

    /// The same for one query, where `ask` times a batch.
    pub fn per_query<Q>(&mut self, group: &str, name: &str, queries: &[Q], ask: impl Fn(&[Q]) -> Duration) -> f64 {
        let mut batches = queries.chunks_exact(BATCH).cycle();
        self.run(group, name, || ask(batches.next().expect("there is a batch of queries"))) / BATCH as f64
    }
}

/// In nanoseconds, or NaN if there are no times.
pub fn quantile(times: &mut [Duration], share: f64) -> f64 {
    times.sort_unstable();
    times.get((times.len() as f64 * share) as usize).map_or(f64::NAN, |time| time.as_nanos() as f64)
}

/// The time to make a value, without the time to drop it.
#[inline(always)]
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _value = black_box(work());
    start.elapsed()
}

/// Independent queries, which the processor may overlap.
#[inline(never)]
pub fn ask_each<'a, Q, P: 'a>(queries: &[Q], ask: impl Fn(&Q) -> Option<&'a P>) -> Duration {
    time(|| {
        for query in queries {
            black_box(ask(query));
        }
    })
}

/// Each query's address depends on the answer before it, so none can start early.
#[inline(never)]
pub fn ask_in_chain<'a, Q, P: 'a>(queries: &[Q], ask: impl Fn(&Q) -> Option<&'a P>) -> Duration {
    let zero = black_box(0);
    let address = |plan: Option<&P>| plan.map_or(0, |plan| ptr::from_ref(plan).addr());
    time(|| (0..queries.len()).fold(0, |answer, next| address(ask(&queries[next + (answer & zero)]))))
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
