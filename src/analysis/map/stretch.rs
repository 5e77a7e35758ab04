use super::cells::{along, last_cell, point_in_space};
use crate::{Features, Miss, PlanId, PlanMap};

/// A range of one feature over which the answer stays the same.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::Stretch, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// let library = Builder::new(&town, |stop| town.solve(stop)).solver_calls(20).build()?.library;
/// for Stretch { min, max, answer, .. } in Stretch::along(library.map(), &[0, 58], 0)? {
///     println!("at y = 58, x from {min} to {max} gets {answer:?}");
/// }
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stretch {
    /// The least value in it.
    pub min: f64,
    /// The greatest value in it.
    pub max: f64,
    /// What a lookup gives there.
    pub answer: Result<PlanId, Miss>,
}

impl Stretch {
    /// The stretches of a whole axis, in order, with the instance's other features held.
    ///
    /// # Errors
    /// The [`Miss`] of an instance that is not a point of the space.
    ///
    /// # Panics
    /// If the space has no such axis.
    pub fn along(map: &PlanMap, instance: &(impl Features + ?Sized), axis: usize) -> Result<Vec<Self>, Miss> {
        let (point, swept) = (point_in_space(map, instance)?, &map.space().axes()[axis]);
        let cells = 0..=last_cell(swept);
        let answers: Vec<_> = cells.clone().zip(cells.map(along(map, &point, axis))).collect();
        let stretches = answers.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let (min, max) = swept.bounds_of_cells(run[0].0, run[run.len() - 1].0);
            Self { min, max, answer: run[0].1 }
        });
        Ok(stretches.collect())
    }
}
