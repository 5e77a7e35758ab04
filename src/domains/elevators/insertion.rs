//! Fits one passenger's journey, with any changes of lift, between the steps of the others.

use super::{Building, Floor, MAX_FLOORS, Step, Task, order::Queues, shaft::Shaft, simulation::State};

/// Added to the cost of each ride, which is scaled past any number of rides, so that ties go to fewer changes.
const RIDE: u64 = 1;
const SCALE: u64 = 1 << 10;

/// A way for the passenger to get somewhere: its extra cost, and its last step in the search's trail.
#[derive(Clone, Copy)]
struct Label {
    cost: u64,
    last: Option<usize>,
}

const UNREACHED: Label = Label { cost: u64::MAX / 2, last: None };

/// A new step, to go before the old step number `gap`.
struct Link {
    gap: usize,
    step: Step,
    previous: Option<usize>,
}

/// The stretch that a lift is on, between two of its steps.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    shaft: &'a Shaft,
    stops: &'a [Floor],
    from: Floor,
    /// By floor, the cost of going on from there to the stretch's end. The last stretch ends anywhere, at no cost.
    onwards: &'a [u32],
    has_room: bool,
}

impl Stretch<'_> {
    /// What it adds to call at a stop on the way.
    #[inline]
    fn detour(&self, stop: Floor) -> u64 {
        let (from, stop) = (usize::from(self.from), usize::from(stop));
        SCALE * u64::from(self.shaft.trips_at(self.from)[stop] + self.onwards[stop] - self.onwards[from])
    }
}

/// A sweep over the gaps between the old steps, which keeps the cheapest way to wait on each floor and to ride each
/// lift.
struct Search<'a> {
    building: &'a Building,
    passenger: u8,
    gap: usize,
    stretches: Vec<Stretch<'a>>,
    waiting: Vec<Label>,
    riding: Vec<Label>,
    /// Floors whose labels got better, and from which rides are yet to be tried.
    improved: Vec<Floor>,
    goal: Floor,
    trail: Vec<Link>,
}

impl Search<'_> {
    fn link(&mut self, step: Step, previous: Option<usize>) -> Option<usize> {
        self.trail.push(Link { gap: self.gap, step, previous });
        Some(self.trail.len() - 1)
    }

    fn board(&mut self, lift: usize, previous: Option<usize>) -> Option<usize> {
        self.link(Step { lift: lift as u8, passenger: self.passenger, task: Task::PickUp }, previous)
    }

    fn leave(&mut self, lift: usize, floor: Floor, cost: u64, previous: Option<usize>) {
        let last = self.link(self.building.leaving(lift as u8, self.passenger, floor), previous);
        self.waiting[usize::from(floor)] = Label { cost, last };
        if !self.improved.contains(&floor) {
            self.improved.push(floor);
        }
    }

    fn is_better(&self, floor: Floor, cost: u64) -> bool {
        cost < self.waiting[usize::from(floor)].cost.min(self.waiting[usize::from(self.goal)].cost)
    }

    /// Tries the rides from a floor that begin and end within the lift's present stretch.
    fn ride_from(&mut self, lift: usize, from: Floor) {
        let (stretch, start) = (self.stretches[lift], self.waiting[usize::from(from)]);
        if !stretch.has_room || stretch.shaft.trip(stretch.from, from).is_none() {
            return;
        }
        // Trips are shortest ways, so no ride costs less than calling here does.
        let least = start.cost + RIDE + stretch.detour(from);
        if !self.is_better(self.goal, least) {
            return;
        }
        let rest = Stretch { from, ..stretch };
        for &to in stretch.stops {
            let cost = least + rest.detour(to);
            if self.is_better(to, cost) {
                let boarded = self.board(lift, start.last);
                self.leave(lift, to, cost, boarded);
            }
        }
    }

    fn spread(&mut self) {
        while !self.improved.is_empty() {
            let floor = self.improved.remove(0);
            (0..self.stretches.len()).for_each(|lift| self.ride_from(lift, floor));
        }
    }

    /// Tries boarding just before the lift's next step, and staying aboard.
    fn end_stretch(&mut self, lift: usize) {
        let stretch = self.stretches[lift];
        for &stop in stretch.stops.iter().filter(|_| stretch.has_room) {
            let start = self.waiting[usize::from(stop)];
            let cost = start.cost + RIDE + stretch.detour(stop);
            if cost < self.riding[lift].cost {
                self.riding[lift] = Label { cost, last: self.board(lift, start.last) };
            }
        }
    }

    /// Tries what the lift's new stretch allows.
    fn begin_stretch(&mut self, lift: usize) {
        let stretch = self.stretches[lift];
        if !stretch.has_room {
            self.riding[lift] = UNREACHED;
        }
        for &stop in stretch.stops {
            let cost = self.riding[lift].cost + stretch.detour(stop);
            if self.is_better(stop, cost) {
                self.leave(lift, stop, cost, self.riding[lift].last);
            }
            self.ride_from(lift, stop);
        }
        self.spread();
    }
}

/// The steps with the cheapest journey found for a passenger who has none in them, or `None` if no lifts link the
/// passenger's start and goal. The old steps are first merged in the order of `lifts`, which decides what changes of
/// lift come in time.
pub(super) fn insert(
    building: &Building,
    start: &State,
    steps: &[Step],
    passenger: u8,
    lifts: &[usize],
) -> Option<Vec<Step>> {
    let mut steps = Queues::new(building, steps).merge(lifts);
    let floors = start.clone().floors_of(building, &steps)?;
    let next_floor = |lift: usize, gap: usize| {
        steps[gap..].iter().position(|step| usize::from(step.lift) == lift).map(|ahead| floors[gap + ahead])
    };
    let stretch = |lift: usize, gap, state: &State| Stretch {
        shaft: &building.shafts[lift],
        stops: &building.lifts[lift].stops,
        from: state.lift_floors[lift],
        onwards: next_floor(lift, gap).map_or(&[0; MAX_FLOORS], |to| building.shafts[lift].trips_at(to)),
        has_room: state.loads[lift] < building.lifts[lift].capacity,
    };
    let (mut state, origin) = (start.clone(), start.places[usize::from(passenger)]);
    let mut search = Search {
        building,
        passenger,
        gap: 0,
        stretches: (0..building.lifts.len()).map(|lift| stretch(lift, 0, start)).collect(),
        waiting: vec![UNREACHED; building.floors],
        riding: vec![UNREACHED; building.lifts.len()],
        improved: vec![origin],
        goal: building.passengers[usize::from(passenger)].goal,
        trail: Vec::new(),
    };
    search.waiting[usize::from(origin)].cost = 0;
    search.spread();
    for &step in &steps {
        let lift = usize::from(step.lift);
        search.end_stretch(lift);
        state.take(building, step)?;
        search.gap += 1;
        search.stretches[lift] = stretch(lift, search.gap, &state);
        search.begin_stretch(lift);
    }

    let Label { cost, mut last } = search.waiting[usize::from(search.goal)];
    while let Some(link) = last.map(|place| &search.trail[place]) {
        steps.insert(link.gap, link.step);
        last = link.previous;
    }
    (cost < UNREACHED.cost).then_some(steps)
}

/// The lifts in the order in which a passenger might use them: those that stop near the start first, and among them
/// those that stop near the goal last.
pub(super) fn lifts_along(building: &Building, start: &State, passenger: u8) -> Vec<usize> {
    let (origin, goal) = (start.places[usize::from(passenger)], building.passengers[usize::from(passenger)].goal);
    let mut lifts: Vec<usize> = (0..building.lifts.len()).collect();
    lifts.sort_by_cached_key(|&lift| {
        let distance = |floor: Floor| building.lifts[lift].stops.iter().map(|stop| stop.abs_diff(floor)).min();
        (distance(origin), std::cmp::Reverse(distance(goal)))
    });
    lifts
}

/// The steps of everyone but these passengers.
pub(super) fn without(steps: &[Step], passengers: &[u8]) -> Vec<Step> {
    steps.iter().copied().filter(|step| !passengers.contains(&step.passenger)).collect()
}
