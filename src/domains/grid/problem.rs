use std::ops::RangeInclusive;

use super::{
    Cell, GridError, MAX_SIDE, Map, Obstacle, Path, Trip, closeness::closeness, obstacle::Footprint,
    solver::shortest_path,
};
use crate::{Axis, Domain, Region, Space, WorldId};

const DEFAULT_RADIUS: RangeInclusive<f64> = 0.5..=3.0;
const DEFAULT_RESOLUTION: u32 = 16;

/// A trip across a map on which an obstacle appears: the [`Domain`] and its solver.
///
/// The axes are `x`, `y` and `radius`. The centre may be anywhere on the map, walls included: from −0.5 to half a
/// cell past the last centre.
///
/// ```
/// use planlib::{Builder, Domain, domains::grid::{Grid, Obstacle}};
///
/// let grid = Grid::depot().with_radius(0.5..=1.5)?.with_margin(0.1)?;
/// let built = Builder::new(&grid, |obstacle| grid.solve(obstacle)).solver_calls(20).max_regions(500).build()?;
/// let seen = Obstacle { x: 40.2, y: 3.7, radius: 1.0 };
/// assert!(grid.cost(built.library.lookup(&seen)?, &seen).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    map: Map,
    start: Cell,
    goal: Cell,
    original: Path,
    pub(super) original_length: f64,
    pub(super) world: WorldId,
    radius: RangeInclusive<f64>,
    resolution: u32,
    margin: f64,
}

impl Grid {
    /// A trip between two cells, with an obstacle of radius 0.5 to 3. It finds the path on the empty map.
    ///
    /// # Errors
    /// If an end is not a free cell, or no path joins the two.
    pub fn new(map: Map, start: Cell, goal: Cell) -> Result<Self, GridError> {
        if let Some(end) = [start, goal].into_iter().find(|&end| !map.is_free(end)) {
            return Err(GridError::NotFree(end));
        }
        let original =
            shortest_path(&map, start, goal, &Footprint::NOWHERE).ok_or(GridError::Unreachable(start, goal))?;
        Ok(Self {
            world: WorldId::new("planlib.grid/1", &(map.size(), &map.free, start, goal)),
            original_length: original.length(),
            radius: DEFAULT_RADIUS,
            resolution: DEFAULT_RESOLUTION,
            margin: 0.0,
            map,
            start,
            goal,
            original,
        })
    }

    /// A trip from a [`Scenario`](super::Scenario).
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if the trip is for a map of another size.
    pub fn for_trip(map: Map, trip: &Trip) -> Result<Self, GridError> {
        if trip.map_size != map.size() {
            return Err(GridError::OtherMap { trip: trip.map_size, map: map.size() });
        }
        Self::new(map, trip.start, trip.goal)
    }

    /// A built-in trip across a depot of 64 × 32 cells, with offices, racks and a hall with pillars.
    pub fn depot() -> Self {
        let map = Map::parse(include_str!("depot.map")).expect("the built-in map is well formed");
        Self::new(map, [3, 3], [60, 28]).expect("the built-in trip has a path")
    }

    /// Sets the radii that the obstacle may have, in cells.
    ///
    /// # Errors
    /// If a radius is negative, or the range does not make a valid axis.
    pub fn with_radius(self, radius: RangeInclusive<f64>) -> Result<Self, GridError> {
        if *radius.start() < 0.0 {
            return Err(GridError::NegativeRadius);
        }
        Self { radius, ..self }.validated()
    }

    /// Sets into how many cells each axis cuts the width of one map cell. The default is 16. Powers of two line up
    /// best with the boxes of a library.
    ///
    /// # Errors
    /// If an axis would have no cells, or too many.
    pub fn with_resolution(self, resolution: u32) -> Result<Self, GridError> {
        Self { resolution, ..self }.validated()
    }

    /// Allows for a sensor that is off by up to `margin` cells in each of `x`, `y` and `radius`.
    /// See [`Axis::with_margin`].
    ///
    /// # Errors
    /// If the margin is negative or not finite.
    pub fn with_margin(self, margin: f64) -> Result<Self, GridError> {
        Self { margin, ..self }.validated()
    }

    fn validated(self) -> Result<Self, GridError> {
        self.space().validate().map_err(GridError::Space)?;
        Ok(self)
    }

    /// The walls.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where the robot starts.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Where the robot must go.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// A shortest path when there is no obstacle.
    pub fn original_path(&self) -> &Path {
        &self.original
    }

    /// A shortest path past the obstacle, by A*, or `None` if there is none.
    pub fn solve(&self, obstacle: &Obstacle) -> Option<Path> {
        shortest_path(&self.map, self.start, self.goal, &Footprint::of(obstacle)?)
    }
}

impl Domain for Grid {
    type Instance = Obstacle;
    type Plan = Path;

    fn world(&self) -> WorldId {
        self.world
    }

    fn space(&self) -> Space {
        let [x, y] = self.map.size().map(|side| -0.5..=f64::from(side) - 0.5);
        Space::new([("x", x), ("y", y), ("radius", self.radius.clone())].map(|(name, range)| {
            let cells = ((range.end() - range.start()) * f64::from(self.resolution)).ceil() as u32;
            // A fixed radius still needs its one cell.
            Axis::real(name, range, cells.max(self.resolution.min(1))).with_margin(self.margin)
        }))
    }

    #[inline]
    fn instance(&self, point: &[f64]) -> Obstacle {
        let [x, y, radius] = point.try_into().unwrap_or([f64::NAN; 3]);
        Obstacle { x, y, radius }
    }

    /// The path's length. After a path's first costing, this looks closely only at the runs near the obstacle.
    #[inline]
    fn cost(&self, path: &Path, obstacle: &Obstacle) -> Option<f64> {
        self.length_clear_of(path, &Footprint::of(obstacle)?)
    }

    /// Exact, except that it asks for a billionth of a cell more room beside a diagonal.
    #[inline]
    fn holds_over(&self, path: &Path, region: &Region) -> bool {
        Footprint::over(region).is_some_and(|footprint| self.length_clear_of(path, &footprint).is_some())
    }

    /// A path has one spelling already. One from another map becomes quick to cost on this one.
    fn normalize(&self, path: Path) -> Path {
        Path::through(path.corners().to_vec())
    }

    /// Searches a window around the obstacle for a way past it, or for a shorter one if the path is not blocked,
    /// then pulls the path taut. Of equally short detours it prefers the one with most clearance. `None`: the
    /// window has no way past, or nothing shorter was found.
    fn repair(&self, path: &Path, obstacle: &Obstacle) -> Option<Path> {
        self.edit(path, &Footprint::of(obstacle)?)
    }

    /// The same search, past all the ground that the region's obstacles cover.
    fn repair_over(&self, path: &Path, region: &Region) -> Option<Path> {
        self.edit(path, &Footprint::over(region)?)
    }

    /// How closely the paths follow each other, at 32 points along each. A point counts 1 if it lies on the other
    /// path, and 0 from the width of the largest obstacle on, since no obstacle can then block both there.
    fn similarity(&self, a: &Path, b: &Path) -> Option<f64> {
        Some(closeness(a, b, (2.0 * self.radius.end()).clamp(1.0, MAX_SIDE as f64) as f32))
    }

    /// The largest obstacle, on each turn of the original path.
    fn landmarks(&self) -> Vec<Vec<f64>> {
        let turns = self.original.runs().skip(1).map(|run| run.from);
        turns.map(|[x, y]| vec![x.into(), y.into(), *self.radius.end()]).collect()
    }
}
