use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// A switch that tells a build or a solver call to stop. Its clones are the same switch.
///
/// ```
/// let cancellation = planlib::Cancellation::new();
/// let call = planlib::Call::new(7).with_cancellation(cancellation.clone());
/// cancellation.cancel();
/// assert!(call.cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Throws the switch for good. Any thread may do so.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Shares a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancellation {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// What a [`Solver`](crate::Solver) is told about one call.
///
/// A solver that runs others hands each a clone, narrowed by [`within`](Self::within) or
/// [`with_cancellation`](Self::with_cancellation). The clone still ends when the original does.
#[derive(Clone, Debug, Default)]
pub struct Call {
    seed: u64,
    deadline: Option<Instant>,
    cancellations: Vec<Cancellation>,
    asked: Arc<Asked>,
}

/// What the solver has asked of a call or its clones, and so what its answer may depend on.
#[derive(Debug, Default)]
struct Asked {
    seed: AtomicBool,
    when_to_stop: AtomicBool,
}

impl Call {
    /// A call with this seed and no deadline, for running a solver outside a build.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The same call with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same call, to end by `deadline` or by the deadline that it has, whichever is sooner.
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(self.deadline.map_or(deadline, |old| old.min(deadline))), ..self }
    }

    /// [`with_deadline`](Self::with_deadline), counted from now.
    #[must_use]
    pub fn within(self, time: Duration) -> Self {
        Instant::now().checked_add(time).into_iter().fold(self, Self::with_deadline)
    }

    /// The same call, which this switch cancels too.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellations.push(cancellation);
        self
    }

    /// A seed for a randomised solver. In a build it depends only on the build's seed and the point.
    pub fn seed(&self) -> u64 {
        self.asked.seed.store(true, Relaxed);
        self.seed
    }

    /// When the solver should stop and return what it has.
    pub fn deadline(&self) -> Option<Instant> {
        self.asked.when_to_stop.store(true, Relaxed);
        self.deadline
    }

    /// The time until the [`deadline`](Self::deadline).
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline().map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the solver should stop now. A long search checks this from time to time.
    pub fn cancelled(&self) -> bool {
        self.time_left() == Some(Duration::ZERO) || self.is_called_off()
    }

    /// A call that ends when this one does, and of which nothing has been asked yet.
    pub(crate) fn unasked(&self, seed: u64) -> Self {
        Self { seed, deadline: self.deadline, cancellations: self.cancellations.clone(), asked: Arc::default() }
    }

    pub(crate) fn seed_if_asked(&self) -> Option<u64> {
        self.asked.seed.load(Relaxed).then_some(self.seed)
    }

    /// Whether the call is over and the solver may have noticed.
    pub(crate) fn was_cut_short(&self) -> bool {
        self.asked.when_to_stop.load(Relaxed) && self.cancelled()
    }

    /// Whether a [`Cancellation`] ended the call, as against its deadline.
    pub(crate) fn is_called_off(&self) -> bool {
        self.cancellations.iter().any(Cancellation::is_cancelled)
    }
}
