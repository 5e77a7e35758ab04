//! The compile stage: from the pool and the policy to a library that meets the build's settings.

use super::{Builder, audit, setup::Setup};
use crate::{
    BuildError, CompileEnd, Domain, Policy, Space,
    compile::{Compiled, Inputs, Settings, compile},
    sampler::{Clock, DomainPlans, Log, Monitor},
};

const DEFAULT_MIN_COVERAGE: f64 = 0.5;

impl<D: Domain> Builder<'_, D> {
    pub(super) fn compile_library(
        &self,
        setup: &Setup<'_>,
        policy: &dyn Policy,
        log: &Log,
        plans: &mut DomainPlans<'_, D>,
        monitor: &Monitor<'_>,
    ) -> Result<(Compiled<D::Plan>, CompileEnd), BuildError> {
        let Setup { world, space, focus, threads, clock, .. } = setup;
        let points = log.samples.len() + setup.audit_points.len();
        clock.begin_compile(self.review_calls(points), points);
        let settings = &self.compile_settings();
        let inputs = Inputs {
            world: *world,
            space,
            focus,
            policy,
            settings,
            seed: self.seed,
            log,
            required: &setup.required,
            progress: &|share| monitor.note_compiled(share),
        };
        let (compiled, end) = compile(&inputs, plans, threads)?;
        self.require_coverage(&compiled, end, clock)?;
        Ok((compiled, end))
    }

    /// Compile leaves room for the audit, which comes after it.
    pub(super) fn compile_settings(&self) -> Settings {
        let audit_bytes = if self.audit_calls > 0 { audit::AUDIT_BYTES } else { 0 };
        let max_bytes = self.compile.max_bytes.map(|bytes| bytes.saturating_sub(audit_bytes));
        Settings { max_bytes, ..self.compile.clone() }
    }

    /// Whether only the domain's own proofs can give the coverage that is asked for.
    pub(super) fn needs_proof(&self, space: &Space) -> bool {
        self.compile.proves && self.required_coverage() > 0.0 && !space.is_finite()
    }

    pub(super) fn required_coverage(&self) -> f64 {
        self.min_coverage.unwrap_or(DEFAULT_MIN_COVERAGE)
    }

    /// The error names the limit that is to blame, if one is.
    pub(super) fn require_coverage(
        &self,
        compiled: &Compiled<D::Plan>,
        end: CompileEnd,
        clock: &Clock,
    ) -> Result<(), BuildError> {
        BuildError::require(
            end != CompileEnd::ByteLimit || self.check_coverage(compiled).is_ok(),
            "max_bytes",
            "more: a library of that size answers less than min_coverage asks for",
        )?;
        self.check_coverage(compiled).map_err(|too_little| match end.limit(clock.stopped_by()) {
            Some(limit) if end != CompileEnd::RegionLimit => {
                let unmet =
                    format!("the library met min_coverage: it answers {:.1}% of the space", 100.0 * compiled.covered);
                BuildError::LimitReached { limit, unmet }
            }
            _ => too_little,
        })
    }

    fn check_coverage(&self, compiled: &Compiled<D::Plan>) -> Result<(), BuildError> {
        let shown = if compiled.covered > 0.0 { compiled.covered / compiled.servable } else { 0.0 };
        if self.compile.proves && (shown == 0.0 || shown < self.required_coverage()) {
            return Err(BuildError::TooLittleShown { shown, required: self.required_coverage(), journal: None });
        }
        Ok(())
    }
}
