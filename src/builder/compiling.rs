//! The compile stage: from the pool and the policy to a library that meets the build's settings.

use super::{sampling::Sampled, setup::Setup};
use crate::{
    BuildError, CompileEnd, Pool, Stage,
    compile::{Compiled, Inputs, compile},
    sampler::{Monitor, Plans},
};

impl Setup<'_> {
    pub(super) fn compile(
        &self,
        Sampled { policy, log, .. }: &Sampled,
        plans: &mut dyn Plans,
        monitor: &Monitor<'_>,
    ) -> Result<(Compiled, CompileEnd), BuildError> {
        let Self { settings, world, space, focus, threads, clock, required, audit_points, .. } = self;
        let points = log.samples.len() + audit_points.len();
        monitor.enter(Stage::Compiling, audit_points.len());
        clock.begin_compile(self.review_calls(points), points);
        let inputs = Inputs {
            world: *world,
            space,
            focus,
            policy: &**policy,
            settings: &settings.for_compile(),
            seed: settings.seed,
            log,
            required,
            progress: &|share| monitor.note_compiled(share),
        };
        let (compiled, end) = compile(&inputs, plans, threads)?;
        // The review checks the proofs of a build that gets so far.
        self.require_coverage(&compiled, end).or_else(|too_little| Pool(plans).check_proofs().and(Err(too_little)))?;
        Ok((compiled, end))
    }

    /// Whether only the domain's own proofs can give the coverage that is asked for.
    pub(super) fn needs_proof(&self) -> bool {
        self.settings.compile.proves && self.settings.required_coverage() > 0.0 && !self.space.is_finite()
    }

    /// The error names the limit that is to blame, if one is.
    pub(super) fn require_coverage(&self, compiled: &Compiled, end: CompileEnd) -> Result<(), BuildError> {
        BuildError::require(
            end != CompileEnd::ByteLimit || self.check_coverage(compiled).is_ok(),
            "max_bytes",
            "more: a library of that size answers less than min_coverage asks for",
        )?;
        self.check_coverage(compiled).map_err(|too_little| match end.limit(self.clock.stopped_by()) {
            Some(limit) if end != CompileEnd::RegionLimit => {
                let unmet =
                    format!("the library met min_coverage: it answers {:.1}% of the space", 100.0 * compiled.covered);
                BuildError::LimitReached { limit, unmet }
            }
            _ => too_little,
        })
    }

    fn check_coverage(&self, compiled: &Compiled) -> Result<(), BuildError> {
        let shown = if compiled.covered > 0.0 { compiled.covered / compiled.servable } else { 0.0 };
        if self.settings.compile.proves && (shown == 0.0 || shown < self.settings.required_coverage()) {
            return Err(BuildError::TooLittleShown {
                shown,
                required: self.settings.required_coverage(),
                journal: None,
            });
        }
        Ok(())
    }
}
