//! Checks a built library against its domain.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::fmt::Debug;

use super::{
    Law, Violation,
    probes::Probes,
    shrink::check_at,
    sweep::sweep,
    values::in_range,
    violation::{Verdict, guarded},
};
use crate::{Domain, PlanId, PlanLibrary, Point, Region};

const SWEEP: usize = 1 << 17;
const AWKWARD_POINTS: usize = 1 << 13;
/// Corners are shared out among the regions, but each gets its two far ones and a random one.
const CORNERS: usize = 1 << 15;
/// True values tried for each reading, if the space has margins.
const TRUTHS: usize = 3;

/// What a check of a library that passed has looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedLibrary {
    /// Points looked up.
    pub points: usize,
    /// Those that `lookup` answered.
    pub answered: usize,
}

/// Checks that a library belongs to the domain, survives saving, and gives only feasible plans, from `lookup` and
/// from `lookup_keeping`. It calls no solver.
///
/// It looks at corners of every region, at awkward values and throughout the space, and around each within the margins.
///
/// # Errors
/// The first broken [`Law`].
pub fn check_library<D: Domain<Plan: Debug>>(
    domain: &D,
    library: &PlanLibrary<D::Plan>,
) -> Result<CheckedLibrary, Violation> {
    guarded(|| {
        let (space, world, built_for) = (domain.space(), domain.world(), library.map().world());
        Law::LibraryMatchesDomain.require(built_for == world, || format!("it is for {built_for}, not {world}"))?;
        Law::LibraryMatchesDomain
            .require(*library.space() == space, || format!("it has {:?}, not {space:?}", library.space()))?;
        let blob = library.to_bytes().map_err(|error| Law::LibrarySurvivesSaving.broken(error))?;
        let loaded = PlanLibrary::<D::Plan>::load(&blob, world, &space)
            .map_err(|error| Law::LibrarySurvivesSaving.broken(error))?;

        let mut probes = Probes::new(&space, 0);
        let mut points = probes.corners();
        let ends = space.past_f32_ends(&space.bounds());
        points.extend(ends.iter().flat_map(|ends| [ends.min(), ends.max()]).map(Point::from_slice));
        points.extend(sweep(&space, SWEEP, probes.rng.random()).flatten());
        points.extend((0..AWKWARD_POINTS).map(|_| probes.awkward()));
        for (region, _) in library.regions() {
            points.extend([region.min(), region.max()].map(Point::from_slice));
            let corners = CORNERS.div_ceil(library.map().region_count()).min(16);
            points.extend((0..corners).map(|_| corner(&region, &mut probes.rng)));
        }
        let mut checked = CheckedLibrary { points: points.len(), answered: 0 };
        for point in &points {
            let mut errors = vec![Point::from_elem(0.0, point.len())];
            let error = |_| space.axes().iter().map(|axis| axis.margin() * share(&mut probes.rng)).collect();
            errors.extend((0..if space.has_margin() { TRUTHS } else { 0 }).map(error));
            check_at(&space, point, |reading| {
                let answer = library.lookup_id(reading);
                Law::LibrarySurvivesSaving.require(loaded.lookup_id(reading) == answer, || {
                    format!("{answer:?}, and once loaded {:?}", loaded.lookup_id(reading))
                })?;
                errors.iter().try_for_each(|error| feasible_answers(domain, &loaded, reading, error))
            })?;
            checked.answered += usize::from(library.lookup_id(point).is_ok());
        }
        Ok(checked)
    })
}

/// Each plan that a controller may hold at the reading must be feasible where the truth is off by `error`.
fn feasible_answers<D: Domain<Plan: Debug>>(
    domain: &D,
    library: &PlanLibrary<D::Plan>,
    reading: &[f64],
    error: &[f64],
) -> Verdict {
    let axes = library.space().axes();
    let truth: Point = (0..axes.len()).map(|axis| axes[axis].wrap(reading[axis] + error[axis])).collect();
    let is_kept = |&plan: &PlanId| library.lookup_keeping(reading, Some(plan)) == Ok(plan);
    for plan in library.map().short_list(reading).into_iter().flatten().filter(is_kept).map(|id| &library[id]) {
        let feasible = match guarded(|| Ok(domain.cost(plan, &domain.instance(&truth)).is_some())) {
            // A build never asks for an instance out here, so a domain is free to panic.
            Err(_) if !in_range(library.space(), &truth) => true,
            feasible => feasible?,
        };
        Law::AnswersAreFeasible
            .require(feasible, || format!("`cost` is None at {truth:?}"))
            .map_err(|it| it.of(plan))?;
    }
    Ok(())
}

fn corner(region: &Region, rng: &mut ChaCha8Rng) -> Point {
    region.min().iter().zip(region.max()).map(|(&min, &max)| if rng.random() { min } else { max }).collect()
}

/// From -1 to 1, and often an end.
fn share(rng: &mut ChaCha8Rng) -> f64 {
    rng.random_range(-2.0..=2.0_f64).clamp(-1.0, 1.0)
}
