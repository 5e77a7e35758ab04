//! The user's account of where changes happen, as a build uses it.

use rand::seq::SliceRandom;

use super::Builder;
use crate::{
    BuildError, Domain, Point, Space,
    sampler::{
        Focus,
        random::{Stream, stream},
    },
};

impl<D: Domain> Builder<'_, D> {
    /// The distribution that the build learns from, and the points that its audit will use.
    pub(super) fn focus_and_audit_points(&self, space: &Space) -> Result<(Focus<'_>, Vec<Point>), BuildError> {
        let mut rng = stream(self.seed, Stream::Audit);
        let rule = self.rule.as_deref();
        let mut recorded = Vec::new();
        for instance in self.recorded.iter().flatten() {
            let point: Point = space.axes().iter().zip(instance).map(|(axis, &value)| axis.wrap(value)).collect();
            if instance.len() != point.len() || !space.contains(&point) {
                return Err(BuildError::PointOutsideSpace(instance.to_vec()));
            }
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
        let hints = if rule.is_some() { self.domain.landmarks() } else { Vec::new() };
        let focus = Focus::new(space, recorded, rule, hints, &mut stream(self.seed, Stream::Focus))?;
        audited.resize_with(self.audit_calls, || focus.draw(space, &mut rng));
        Ok((focus, audited))
    }
}
