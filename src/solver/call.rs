use std::time::Instant;

/// What a [`Solver`](crate::Solver) is told about one call.
#[derive(Clone, Debug, Default)]
pub struct Call {
    seed: u64,
    deadline: Option<Instant>,
}

impl Call {
    /// A call with this seed and no deadline, for running a solver outside a build.
    pub fn new(seed: u64) -> Self {
        Self { seed, deadline: None }
    }

    /// The same call, to end by `deadline`.
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// A seed for a randomised solver. In a build it depends only on the build's seed and the point.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// When the solver should stop and return what it has.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Whether the solver should stop now. A long search checks this from time to time.
    pub fn cancelled(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
