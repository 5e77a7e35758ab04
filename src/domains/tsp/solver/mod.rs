//! The solver, the repair and the online baselines. Every order of stops here starts at stop 0.
//!
//! A few stops are solved by `exact`. More get an `insertion` into the old tour, and then a local `search` on a `ring`
//! of stops, among the near neighbours that `graph` lists. `roads` gives the distances.

mod exact;
mod graph;
mod insertion;
mod ring;
mod roads;
mod search;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{NewCities, Tour, Tsp};
use graph::Graph;
pub(super) use roads::Roads;
use roads::Stops;
use search::Search;

/// With up to this many stops, new cities included, the solver is exact.
pub const EXACT_STOPS: usize = 13;

/// Kicks for each city in one run on the unchanged town, and the most for a run of any size.
const OLD_TOUR_KICKS_PER_CITY: usize = 30;
const OLD_TOUR_MAX_KICKS: usize = 100_000;
/// A small town gets several runs, since one can settle on the wrong overall shape.
const OLD_TOUR_MAX_RUNS: usize = 5;
const OLD_TOUR_CITIES_IN_ALL_RUNS: usize = 1_000;

impl Tsp {
    /// The shortest tour for up to [`EXACT_STOPS`] stops, and a near-shortest one for more. The same instance
    /// always gets the same tour. `None` if the instance is not one of this problem's.
    ///
    /// It inserts the new cities into the [old tour](Self::old_tour), then alternates 3-opt descents with
    /// double-bridge kicks. See [`with_effort`](Self::with_effort).
    pub fn solve(&self, instance: &NewCities) -> Option<Tour> {
        let stops = self.stops(instance.checked(self.new_cities)?);
        if stops.count() <= EXACT_STOPS {
            return Some(self.tour(exact::shortest(&stops)));
        }
        let order = self.insert_each(&stops, insertion::cheapest_place);
        let graph = Graph::new(stops);
        let mut search = Search::new(&graph, &order);
        search.descend_around(stops.new_stops());
        search.kick_repeatedly(self.kicks, &mut ChaCha8Rng::seed_from_u64(0));
        Some(self.tour(search.into_order()))
    }

    /// The visiting order of the town without new cities. The first call solves it, with far more effort than
    /// [`solve`](Self::solve) spends.
    pub fn old_tour(&self) -> &[u16] {
        self.old_order.get_or_init(|| self.canonical(solve_from_nothing(self.stops(&[]))))
    }

    /// The length of the [old tour](Self::old_tour).
    pub fn old_tour_length(&self) -> f64 {
        self.stops(&[]).length(self.old_tour())
    }

    /// An online baseline: puts each new city in turn into the old tour, where it adds least.
    pub fn cheapest_insertion(&self, instance: &NewCities) -> Option<Tour> {
        let stops = self.stops(instance.checked(self.new_cities)?);
        Some(Tour::new(self.insert_each(&stops, insertion::cheapest_place)))
    }

    /// The online baseline of Holder's thesis: puts each new city in turn into the old tour, just before or just
    /// after the city nearest to it, whichever adds less.
    pub fn nearest_insertion(&self, instance: &NewCities) -> Option<Tour> {
        let stops = self.stops(instance.checked(self.new_cities)?);
        Some(Tour::new(self.insert_each(&stops, insertion::place_beside_nearest)))
    }

    /// Repairs a valid tour. No step makes it longer.
    pub(super) fn reinsert_and_improve(&self, tour: &Tour, new: &[[f64; 2]]) -> Tour {
        let stops = self.stops(new);
        let mut order = self.canonical(tour.order().to_vec());
        let mut disturbed = Vec::with_capacity(2 * new.len());
        for stop in stops.new_stops() {
            let old_place = order.iter().position(|&other| other == stop).expect("a valid tour has every stop");
            disturbed.extend([order[old_place - 1], stop]);
            order.remove(old_place);
            order.insert(insertion::cheapest_place(&stops, &order, stop), stop);
        }
        let graph = Graph::new(stops);
        let mut search = Search::new(&graph, &order);
        search.descend_around(disturbed);
        self.tour(search.into_order())
    }

    fn stops<'a>(&'a self, new: &'a [[f64; 2]]) -> Stops<'a> {
        Stops { town: &self.town, roads: self.roads.get_or_init(|| Roads::new(&self.town)), route: self.route, new }
    }

    fn insert_each(&self, stops: &Stops<'_>, place: impl Fn(&Stops<'_>, &[u16], u16) -> usize) -> Vec<u16> {
        let mut order = Vec::with_capacity(stops.count());
        order.extend_from_slice(self.old_tour());
        for stop in stops.new_stops() {
            order.insert(place(stops, &order, stop), stop);
        }
        order
    }

    fn tour(&self, order: Vec<u16>) -> Tour {
        Tour::new(self.canonical(order))
    }
}

fn solve_from_nothing(stops: Stops<'_>) -> Vec<u16> {
    let count = stops.count();
    if count <= EXACT_STOPS {
        return exact::shortest(&stops);
    }
    let start = insertion::nearest_neighbour_order(&stops);
    let graph = Graph::new(stops);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let runs = (0..(OLD_TOUR_CITIES_IN_ALL_RUNS / count).clamp(1, OLD_TOUR_MAX_RUNS)).map(|_| {
        let mut search = Search::new(&graph, &start);
        search.descend_around(0..count as u16);
        search.kick_repeatedly((OLD_TOUR_KICKS_PER_CITY * count).min(OLD_TOUR_MAX_KICKS), &mut rng);
        search.into_order()
    });
    runs.min_by(|a, b| stops.length(a).total_cmp(&stops.length(b))).unwrap_or(start)
}
