use rayon::prelude::*;

use super::BuildError;

/// A build's own threads. Results keep the order of their inputs, so the thread count never shows in a library.
pub(crate) struct Threads(rayon::ThreadPool);

impl Threads {
    /// `None` is one thread for each core.
    pub(crate) fn new(count: Option<usize>) -> Result<Self, BuildError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).build();
        pool.map(Self).map_err(|error| BuildError::Threads(error.to_string()))
    }

    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        // Jobs are uneven, so keep the runs that a thread takes short.
        let run = (items.len() / 1024).max(1);
        self.0.install(|| items.par_iter().with_max_len(run).map(&work).collect())
    }
}
