//! A tour's length in two parts, so that costing it takes time in the number of new cities alone.

use smallvec::SmallVec;

use super::{Route, Tour, Tsp};

#[derive(Clone)]
pub(super) struct Legs {
    /// The digest of the problem that these were measured for.
    world: u64,
    /// The length of the legs between the town's own cities, or `None` if the tour is malformed.
    fixed_length: Option<f64>,
    /// The legs with a new city at either end.
    moving: SmallVec<[[u16; 2]; 4]>,
}

impl Legs {
    #[cold]
    fn measure(tsp: &Tsp, tour: &Tour) -> Self {
        let mut moving = SmallVec::new();
        let fixed_length = tsp.is_valid(tour.order()).then(|| {
            // One order of summation gives every spelling of a tour the same cost, to the last bit.
            let order = tsp.canonical(tour.order().to_vec());
            let home = (tsp.route == Route::Closed).then(|| [order[order.len() - 1], 0]);
            let mut length = 0.0;
            for [from, to] in order.windows(2).map(|leg| [leg[0], leg[1]]).chain(home) {
                if usize::from(from.max(to)) < tsp.town.cities().len() {
                    length += tsp.town.distance(&[], from, to);
                } else {
                    moving.push([from, to]);
                }
            }
            length
        });
        Self { world: tsp.world.digest() as u64, fixed_length, moving }
    }
}

impl Tsp {
    /// The tour's length with the new cities at these places, or `None` if it is malformed.
    #[inline]
    pub(super) fn length(&self, tour: &Tour, new: &[[f64; 2]]) -> Option<f64> {
        self.with_legs(tour, |legs| {
            let add_leg = |length, &[from, to]: &[u16; 2]| length + self.town.distance(new, from, to);
            Some(legs.moving.iter().fold(legs.fixed_length?, add_leg))
        })
    }

    /// [`is_valid`](Self::is_valid), in constant time after the first call.
    pub(super) fn accepts(&self, tour: &Tour) -> bool {
        self.with_legs(tour, |legs| legs.fixed_length.is_some())
    }

    #[inline]
    fn with_legs<T>(&self, tour: &Tour, read: impl FnOnce(&Legs) -> T) -> T {
        let kept = tour.legs.get_or_init(|| Legs::measure(self, tour));
        let measured_again;
        read(if kept.world == self.world.digest() as u64 {
            kept
        } else {
            measured_again = Legs::measure(self, tour);
            &measured_again
        })
    }

    /// Whether the order has each stop once, and an open path starts at the first city.
    fn is_valid(&self, order: &[u16]) -> bool {
        let mut seen = vec![false; self.town.cities().len() + self.new_cities];
        order.len() == seen.len()
            && (self.route == Route::Closed || order[0] == 0)
            && order
                .iter()
                .all(|&stop| seen.get_mut(usize::from(stop)).is_some_and(|seen| !std::mem::replace(seen, true)))
    }

    /// Turns a closed tour to start at the first city, and to leave it for the lower of its neighbours. New
    /// cities only break ties, so that similar tours run the same way round and compress well.
    pub(super) fn canonical(&self, mut order: Vec<u16>) -> Vec<u16> {
        if let (Route::Closed, Some(start)) = (self.route, order.iter().position(|&stop| stop == 0)) {
            order.rotate_left(start);
            let rest = &mut order[1..];
            let mut fixed = rest.iter().filter(|&&stop| usize::from(stop) < self.town.cities().len());
            let first_fixed = fixed.next();
            if (first_fixed, rest.first()) > (fixed.next_back().or(first_fixed), rest.last()) {
                rest.reverse();
            }
        }
        order
    }
}

impl Tour {
    /// The share of legs that two tours have in common, in either direction.
    pub(super) fn shared_legs(&self, other: &Self, route: Route) -> f64 {
        let stops = self.order().len().max(other.order().len());
        let mut next = SmallVec::<[Option<u16>; 256]>::from_elem(None, stops);
        let next = next.as_mut_slice();
        self.each_leg(route).for_each(|[from, to]| {
            if let Some(next) = next.get_mut(usize::from(from)) {
                *next = Some(to);
            }
        });
        let leads = |from: u16, to: u16| next.get(usize::from(from)) == Some(&Some(to));
        let shared = other.each_leg(route).filter(|&[from, to]| leads(from, to) || leads(to, from)).count();
        let legs = stops.saturating_sub(usize::from(route == Route::Open));
        if legs == 0 { 1.0 } else { shared as f64 / legs as f64 }
    }

    fn each_leg(&self, route: Route) -> impl Iterator<Item = [u16; 2]> {
        let home = self.order().last().zip(self.order().first()).filter(|_| route == Route::Closed);
        self.order().windows(2).map(|leg| [leg[0], leg[1]]).chain(home.map(|(&last, &first)| [last, first]))
    }
}
