use rayon::prelude::*;

use super::BuildError;

/// A recursive planner that fits a main thread's usual 8 MiB must fit here too. Unused stack takes no memory.
const STACK_BYTES: usize = 16 << 20;

/// A build's own threads. Results keep the order of their inputs, so the thread count never shows in a library.
pub(crate) struct Threads(rayon::ThreadPool);

impl Threads {
    /// `None` is one thread for each core.
    pub(crate) fn new(count: Option<usize>) -> Result<Self, BuildError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).stack_size(STACK_BYTES).build();
        pool.map(Self).map_err(|error| BuildError::Threads(error.to_string()))
    }

    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.collect(items, work)
    }

    /// Starts no more work once some has failed.
    pub(crate) fn try_map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        self.collect(items, work)
    }

    fn collect<T: Sync, R: Send, C: FromParallelIterator<R> + Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> C {
        // Jobs are uneven, so keep the runs that a thread takes short.
        let run = (items.len() / 1024).max(1);
        self.0.install(|| items.par_iter().with_max_len(run).map(&work).collect())
    }
}
