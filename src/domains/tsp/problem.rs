use serde::Serialize;
use smallvec::SmallVec;
use std::sync::OnceLock;

use super::{
    Area, MAX_NEW_CITIES, Metric, NewCities, Tour, Town, TspError, onto_longitudes,
    solver::Roads,
    town::{GRID_END, in_reach},
};
use crate::{Domain, Region, Space, WorldId};

const DEFAULT_CELLS: u32 = 256;
const DEFAULT_KICKS: usize = 200;

/// Whether the salesman comes home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Route {
    /// A tour that returns to the first city.
    Closed,
    /// A path from the first city that may end anywhere.
    Open,
}

/// A town in which new cities appear: the [`Domain`], its solver and its online baselines.
///
/// The axes are `x` and `y`, or `lat` and `lon` in decimal degrees under [`Metric::Geo`]. With several new cities they are
/// `x1`, `y1`, `x2`, `y2` and so on.
///
/// ```
/// use planlib::{Domain, domains::tsp::{Area, Metric, Route, Town, Tsp}};
///
/// let town = Town::new([[0.0, 0.0], [10.0, 0.0], [20.0, 0.0]], Metric::Euclidean)?;
/// let tsp = Tsp::new(town).with_route(Route::Open).with_area(Area::Grid { x: 0..=30, y: -5..=5 })?;
/// let instance = tsp.instance(&[15.0, 0.0]);
/// let path = tsp.solve(&instance).unwrap();
/// assert_eq!(path.order(), [0, 1, 3, 2]);
/// assert_eq!(tsp.cost(&path, &instance), Some(20.0));
/// # Ok::<(), planlib::domains::tsp::TspError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tsp {
    pub(super) town: Town,
    pub(super) route: Route,
    pub(super) new_cities: usize,
    pub(super) kicks: usize,
    pub(super) world: WorldId,
    area: Area,
    // Both wait for their first use, which on a controller never comes.
    pub(super) roads: OnceLock<Roads>,
    pub(super) old_order: OnceLock<Vec<u16>>,
}

impl Tsp {
    /// Closed tours with one new city, anywhere in the box around the town, on 256 × 256 cells.
    pub fn new(town: Town) -> Self {
        let (route, new_cities) = (Route::Closed, 1);
        Self {
            route,
            new_cities,
            kicks: DEFAULT_KICKS,
            world: world_of(&town, route, new_cities),
            area: Area::around(&town, DEFAULT_CELLS),
            roads: OnceLock::new(),
            old_order: OnceLock::new(),
            town,
        }
    }

    /// A [random town](Town::random), with one new city on the same 100 × 100 grid.
    ///
    /// # Errors
    /// As for [`Town::random`].
    pub fn random(cities: usize, seed: u64) -> Result<Self, TspError> {
        Self::new(Town::random(cities, seed)?).with_area(Area::Grid { x: 0..=GRID_END, y: 0..=GRID_END })
    }

    /// Chooses between closed tours and open paths.
    #[must_use]
    pub fn with_route(self, route: Route) -> Self {
        Self { route, world: world_of(&self.town, route, self.new_cities), old_order: OnceLock::new(), ..self }
    }

    /// Sets how many new cities appear at once: 1 to [`MAX_NEW_CITIES`].
    ///
    /// # Errors
    /// If the count is outside that range.
    pub fn with_new_cities(self, count: usize) -> Result<Self, TspError> {
        if !(1..=MAX_NEW_CITIES).contains(&count) {
            return Err(TspError::NewCityCount(count));
        }
        Ok(Self { new_cities: count, world: world_of(&self.town, self.route, count), ..self })
    }

    /// Sets where new cities may appear.
    ///
    /// # Errors
    /// If the area does not make a valid space, or reaches past [`MAX_COORDINATE`](super::MAX_COORDINATE).
    pub fn with_area(self, area: Area) -> Result<Self, TspError> {
        let tsp = Self { area, ..self };
        let space = tsp.space();
        space.validate().map_err(TspError::Area)?;
        if region_in_reach(&space.bounds()) { Ok(tsp) } else { Err(TspError::AreaTooLarge) }
    }

    /// Sets how many times [`solve`](Self::solve) kicks a tour out of a local optimum. Its time grows in step.
    /// The default is 200.
    #[must_use]
    pub fn with_effort(self, kicks: usize) -> Self {
        Self { kicks, ..self }
    }

    /// The cities that never move.
    pub fn town(&self) -> &Town {
        &self.town
    }

    /// Whether tours are closed or open.
    pub fn route(&self) -> Route {
        self.route
    }

    /// How many new cities appear at once.
    pub fn new_city_count(&self) -> usize {
        self.new_cities
    }

    /// Where new cities may appear.
    pub fn area(&self) -> &Area {
        &self.area
    }

    /// A place as the axes count it.
    fn on_axes(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x, if self.town.metric() == Metric::Geo { onto_longitudes(&self.area.y_range(), y) } else { y }]
    }
}

fn world_of(town: &Town, route: Route, new_cities: usize) -> WorldId {
    WorldId::new("planlib.tsp/1", &(town, route, new_cities as u64))
}

fn region_in_reach(region: &Region) -> bool {
    in_reach(region.min()) && in_reach(region.max())
}

impl Domain for Tsp {
    type Instance = NewCities;
    type Plan = Tour;

    fn world(&self) -> WorldId {
        self.world
    }

    fn space(&self) -> Space {
        let names = if self.town.metric() == Metric::Geo { ["lat", "lon"] } else { ["x", "y"] };
        Space::new((1..=self.new_cities).flat_map(|city| {
            self.area.axes(names.map(|name| if self.new_cities == 1 { name.into() } else { format!("{name}{city}") }))
        }))
    }

    #[inline]
    fn instance(&self, point: &[f64]) -> NewCities {
        match point.as_chunks() {
            (places, []) if self.town.metric() == Metric::Geo => {
                NewCities::new(&SmallVec::<[_; MAX_NEW_CITIES]>::from_iter(places.iter().map(|&it| self.on_axes(it))))
            }
            (places, []) => NewCities::new(places),
            _ => NewCities::new(&[]),
        }
    }

    /// The tour's length. After a tour's first costing, this takes time in the number of new cities alone.
    #[inline]
    fn cost(&self, tour: &Tour, instance: &NewCities) -> Option<f64> {
        self.length(tour, instance.checked(self.new_cities)?)
    }

    fn holds_over(&self, tour: &Tour, region: &Region) -> bool {
        region.min().len() == 2 * self.new_cities && region_in_reach(region) && self.accepts(tour)
    }

    /// One rotation and direction. A tour from another town also becomes quick to cost in this one.
    fn normalize(&self, tour: Tour) -> Tour {
        Tour::new(self.canonical(tour.order().to_vec()))
    }

    /// Moves each new city to its cheapest place, then makes 2-opt and 3-opt moves that spread from there.
    fn repair(&self, tour: &Tour, instance: &NewCities) -> Option<Tour> {
        let new = instance.checked(self.new_cities)?;
        self.accepts(tour).then(|| self.reinsert_and_improve(tour, new))
    }

    /// The share of legs that the tours have in common, in either direction.
    fn similarity(&self, a: &Tour, b: &Tour) -> Option<f64> {
        Some(a.shared_legs(b, self.route))
    }

    /// The town's cities that lie in the area. Several new cities stand at cities spread through the town's list.
    fn landmarks(&self) -> Vec<Vec<f64>> {
        let one_city = Space::new(self.area.axes(["x", "y"].map(String::from)));
        let snapped = self.town.cities().iter().map(|&city| self.area.snap(self.on_axes(city)));
        let places: Vec<_> = snapped.filter(|place| one_city.contains(place)).collect();
        let place_of = |first, city| places[(first + city * places.len() / self.new_cities) % places.len()];
        (0..places.len()).map(|first| (0..self.new_cities).flat_map(|city| place_of(first, city)).collect()).collect()
    }
}
