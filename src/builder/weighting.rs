//! The user's account of where changes happen, as a build uses it.

use rand::seq::SliceRandom;

use super::Settings;
use crate::{
    BuildError, Point, Space,
    sampler::{
        Focus,
        random::{Stream, stream, uniform_point},
        recorded_point,
    },
};

/// Random points that are tried for one that a rule admits.
const MAX_TRIALS: usize = 1 << 17;

impl Settings<'_> {
    /// The distribution that the build learns from, and the points that its audit will use.
    pub(super) fn focus_and_audit_points(
        &self,
        space: &Space,
        landmarks: &dyn Fn() -> Vec<Vec<f64>>,
    ) -> Result<(Focus<'_>, Vec<Point>), BuildError> {
        let mut rng = stream(self.seed, Stream::Audit);
        let rule = self.rule.as_deref();
        let mut recorded = Vec::new();
        for instance in self.recorded.iter().flatten() {
            let point = recorded_point(space, instance)?;
            recorded.extend(rule.is_none_or(|rule| rule(&point)).then_some(point));
        }
        if self.recorded.is_some() {
            let needed = self.audit_calls + 1;
            let enough =
                format!("at least {needed} instances that can happen: one to build from, and one for each audit call");
            BuildError::require(recorded.len() >= needed, "recorded", &enough)?;
        }
        // The audit takes instances that the build never sees, as it will never have seen tomorrow's.
        recorded.shuffle(&mut stream(self.seed, Stream::HoldOut));
        let mut audited = recorded.split_off(recorded.len().saturating_sub(self.audit_calls));
        let hints = if rule.is_some() { landmarks() } else { Vec::new() };
        let focus = Focus::new(space, recorded, rule, hints.clone(), &mut stream(self.seed, Stream::Focus))?;
        let admitted = || (0..MAX_TRIALS).map(|_| uniform_point(space, &mut rng)).find(|point| focus.admits(point));
        audited.extend(std::iter::from_fn(admitted).take(self.audit_calls - audited.len()));
        if audited.len() < self.audit_calls {
            // The rule is known only by a walk, whose points the build is fitted to. The audit needs another.
            let hints = hints.into_iter().chain(focus.points.first().map(|point| point.to_vec())).collect();
            let unseen = Focus::new(space, Vec::new(), rule, hints, &mut rng)?;
            audited.resize_with(self.audit_calls, || unseen.draw(space, &mut rng));
        }
        Ok((focus, audited))
    }
}
