use rayon::{ThreadPool, prelude::*};
use std::{
    io,
    iter::repeat_with,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::available_parallelism,
};

use super::BuildError;

/// A recursive planner that fits a main thread's usual 8 MiB must fit here too. Unused stack takes no memory.
const STACK_BYTES: usize = 16 << 20;

/// A build's own threads. Results keep the order of their inputs, so the thread count never shows in a library.
pub(crate) struct Threads {
    /// At most one for each core.
    computing: ThreadPool,
    /// All that were asked for, if that is more. They serve solver calls, which may only wait for another machine.
    calling: Option<ThreadPool>,
}

/// Behind a `dyn Fn`, each closure would be compiled twice: once more for `FnOnce`.
trait Work<R = Result<(), BuildError>>: Sync {
    fn on(&self, index: usize) -> R;
}

impl<R, F: Fn(usize) -> R + Sync> Work<R> for F {
    fn on(&self, index: usize) -> R {
        self(index)
    }
}

/// Starts a thread that does the work given.
pub(crate) type Spawn<'a> = dyn Fn(Box<dyn FnOnce() + Send>) -> io::Result<()> + Sync + 'a;

impl Threads {
    /// `None` is one thread for each core.
    pub(crate) fn new(count: Option<usize>) -> Result<Self, BuildError> {
        Self::hosted(count, None)
    }

    /// With an `interpreter`, it starts the threads and only one of them computes.
    pub(crate) fn hosted(count: Option<usize>, interpreter: Option<&Spawn<'_>>) -> Result<Self, BuildError> {
        let pool = |count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES);
            let pool = match interpreter {
                Some(spawn) => pool.spawn_handler(|thread| spawn(Box::new(|| thread.run()))).build(),
                None => pool.build(),
            };
            pool.map_err(|error| BuildError::Threads(error.to_string()))
        };
        let cores = available_parallelism().map_or(1, usize::from);
        let (count, cores) = if interpreter.is_some() { (count.or(Some(cores)), 1) } else { (count, cores) };
        let computing = pool(count.map_or(0, |count| count.min(cores)))?;
        Ok(Self { computing, calling: count.filter(|&count| count > cores).map(pool).transpose()? })
    }

    /// How many jobs of the build's own run at once.
    pub(crate) fn computing(&self) -> usize {
        self.computing.current_num_threads()
    }

    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.collect(items.len(), &|index: usize| work(&items[index]))
    }

    /// Starts no more work once some has failed.
    pub(crate) fn try_map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        gather(items.len(), |index| work(&items[index]), |work| self.try_each(items.len(), work))
    }

    /// Like `try_map`, for slow jobs: they start in order, each on the next thread that is free.
    pub(crate) fn try_calls<R: Send>(
        &self,
        count: usize,
        work: impl Fn(usize) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        gather(count, work, |work| self.try_in_order(count, work))
    }

    fn collect<R: Send>(&self, count: usize, work: &dyn Work<R>) -> Vec<R> {
        self.computing.install(|| indices(count).map(|index| work.on(index)).collect())
    }

    fn try_each(&self, count: usize, work: &dyn Work) -> Result<(), BuildError> {
        self.computing.install(|| indices(count).try_for_each(|index| work.on(index)))
    }

    fn try_in_order(&self, count: usize, work: &dyn Work) -> Result<(), BuildError> {
        /// However one thread's share ends, by an error or a panic, the others take no more jobs.
        struct Closing<'a>(&'a AtomicUsize, usize);
        impl Drop for Closing<'_> {
            fn drop(&mut self) {
                self.0.fetch_max(self.1, Relaxed);
            }
        }
        if count == 0 {
            return Ok(());
        }
        let next = AtomicUsize::new(0);
        let shares = self.calling.as_ref().unwrap_or(&self.computing).broadcast(|_| {
            let _closing = Closing(&next, count);
            repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&index| index < count)
                .try_for_each(|index| work.on(index))
        });
        shares.into_iter().collect()
    }
}

/// Results hold plans. They wait in slots so that rayon is not compiled again for each plan type.
fn gather<R: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<R, BuildError> + Sync,
    run: impl FnOnce(&dyn Work) -> Result<(), BuildError>,
) -> Result<Vec<R>, BuildError> {
    let slots: Vec<Mutex<Option<R>>> = (0..count).map(|_| Mutex::default()).collect();
    run(&|index: usize| {
        *slots[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(work(index)?);
        Ok(())
    })?;
    Ok(slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect())
}

/// Jobs are uneven, so the runs that a thread takes are kept short.
fn indices(count: usize) -> impl IndexedParallelIterator<Item = usize> {
    (0..count).into_par_iter().with_max_len((count / 1024).max(1))
}
