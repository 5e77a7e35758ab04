use super::cells::{along, last_cell, point_in_space};
use crate::{Features, Miss, PlanId, PlanMap, Point};

/// How far each feature of an instance can move, with the others held, before the answer changes.
///
/// Two features that move together may change it sooner, and the old plan may well stay feasible beyond. A periodic
/// axis is followed past the end of its turn.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::{Leeway, Reach}, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// let library = Builder::new(&town, |stop| town.solve(stop)).solver_calls(20).build()?.library;
/// let leeway = Leeway::at(library.map(), &[31, 58])?;
/// let Reach::Between { up, .. } = leeway.axes[0] else { unreachable!("x is an integer axis") };
/// assert_eq!(library.lookup_id(&[31.0 + up.distance, 58.0]), leeway.answer);
/// assert_eq!(library.lookup_id(&[32.0 + up.distance, 58.0]), up.beyond);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leeway {
    /// The answer at the instance. If it is a miss, the reaches say how far that miss goes.
    pub answer: Result<PlanId, Miss>,
    /// The reach on each axis, in feature order.
    pub axes: Vec<Reach>,
}

/// The values of one feature that keep an instance's answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// Those between two edges. On a periodic axis the way from one to the other may pass the end of the turn.
    Between {
        /// Where the answer ends as the feature falls.
        down: Edge,
        /// Where it ends as the feature rises.
        up: Edge,
    },
    /// Every value of a periodic axis.
    AllRound,
    /// A choice axis has no order, so this is the answer for each of its labels.
    Labels(Vec<Result<PlanId, Miss>>),
}

/// Where an answer ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The very last value that keeps the answer.
    pub last: f64,
    /// How far that is from the instance, in the axis's own units.
    pub distance: f64,
    /// What a lookup gives at the next value: [`Miss::OutsideAxis`] where the axis ends.
    pub beyond: Result<PlanId, Miss>,
}

impl Leeway {
    /// The leeway at an instance. It takes one lookup for each cell
    /// within reach.
    ///
    /// # Errors
    /// The [`Miss`] of an instance that is not a point of the space.
    pub fn at(map: &PlanMap, instance: &(impl Features + ?Sized)) -> Result<Self, Miss> {
        let point = point_in_space(map, instance)?;
        Ok(Self { answer: map.lookup(&point), axes: (0..point.len()).map(|axis| reach(map, &point, axis)).collect() })
    }
}

fn reach(map: &PlanMap, point: &Point, index: usize) -> Reach {
    let axis = &map.space().axes()[index];
    if axis.is_choice() {
        return Reach::Labels((0..=last_cell(axis)).map(along(map, point, index)).collect());
    }
    match [-1, 1].map(|step| edge(map, point, index, step)) {
        [Some(down), Some(up)] => Reach::Between { down, up },
        _ => Reach::AllRound,
    }
}

/// Walks cell by cell, down or up. `None` after a full turn with no change.
fn edge(map: &PlanMap, point: &Point, index: usize, step: i32) -> Option<Edge> {
    let (axis, value) = (&map.space().axes()[index], point[index]);
    let (cells, start) = (axis.cells() as i32, i32::from(axis.quantizer().cell(value)));
    let (answer, mut answer_in) = (map.lookup(point), along(map, point, index));
    let (kept, beyond) = (1..=cells).map(|steps| start + step * steps).find_map(|next| {
        let beyond = if axis.is_periodic() || (0..cells).contains(&next) {
            answer_in(next.rem_euclid(cells) as u16)
        } else {
            Err(Miss::OutsideAxis { axis: index })
        };
        (beyond != answer).then_some((next - step, beyond))
    })?;

    let (cell, turns) = (kept.rem_euclid(cells) as u16, kept.div_euclid(cells));
    let (least, greatest) = axis.bounds_of_cells(cell, cell);
    let last = if step < 0 { least } else { greatest };
    let unwrapped = last + f64::from(turns) * (axis.range().end() - axis.range().start());
    Some(Edge { last, distance: (unwrapped - value).abs(), beyond })
}
