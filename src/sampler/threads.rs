use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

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
        self.collect(items.len(), &|index| work(&items[index]))
    }

    /// Starts no more work once some has failed.
    pub(crate) fn try_map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        // Results hold plans. They wait in slots so that rayon is not compiled again for each plan type.
        let slots: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::default()).collect();
        self.try_each(items.len(), &|index| {
            *slots[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(work(&items[index])?);
            Ok(())
        })?;
        Ok(slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect())
    }

    fn collect<R: Send>(&self, count: usize, work: &(dyn Fn(usize) -> R + Sync)) -> Vec<R> {
        self.0.install(|| indices(count).map(work).collect())
    }

    fn try_each(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> Result<(), BuildError> + Sync),
    ) -> Result<(), BuildError> {
        self.0.install(|| indices(count).try_for_each(work))
    }
}

/// Jobs are uneven, so the runs that a thread takes are kept short.
fn indices(count: usize) -> impl IndexedParallelIterator<Item = usize> {
    (0..count).into_par_iter().with_max_len((count / 1024).max(1))
}
