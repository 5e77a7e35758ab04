//! Reads problems of the IPC's Elevators domain, and of [`DOMAIN_PDDL`](super::DOMAIN_PDDL).

use std::{
    collections::{BTreeSet, HashMap},
    hash::Hash,
    path::Path,
};

use super::expression::{Expression, parse, place_of};
use crate::domains::{
    ParseError, ReadError,
    elevators::{
        Building, ElevatorsError, Floor, Lift, MAX_FLOORS, MAX_LIFTS, MAX_PASSENGERS, Passenger, Speed,
        building::{check_count, check_names},
    },
    text::{Line, last_line, read_file},
};

impl Building {
    /// Reads a file in the form that [`parse_pddl`](Self::parse_pddl) takes.
    ///
    /// # Errors
    /// If the file cannot be read, is past [`MAX_FILE_BYTES`](crate::domains::MAX_FILE_BYTES), or does not parse.
    pub fn read_pddl(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse_pddl)
    }

    /// Parses a problem of the IPC's sequential Elevators domain (2008 and 2011), or one that
    /// [`to_pddl`](Self::to_pddl) wrote. Every lift must start empty, and the goal must be a floor for each passenger.
    ///
    /// ```
    /// let building = planlib::domains::elevators::Building::parse_pddl(
    ///     "(define (problem small) (:domain elevators-sequencedstrips)
    ///        (:objects n0 n1 - count  p0 - passenger  slow0 - slow-elevator)
    ///        (:init (next n0 n1) (above n0 n1) (= (travel-slow n0 n1) 6) (passenger-at p0 n1)
    ///               (lift-at slow0 n0) (passengers slow0 n0) (can-hold slow0 n1)
    ///               (reachable-floor slow0 n0) (reachable-floor slow0 n1))
    ///        (:goal (passenger-at p0 n0)))",
    /// )?;
    /// assert_eq!(building.cost(&building.solve().unwrap()), Some(12));
    /// # Ok::<(), planlib::domains::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// With the line at fault, if the text is not such a problem, or is past a limit.
    pub fn parse_pddl(text: &str) -> Result<Self, ParseError> {
        let text = text.to_ascii_lowercase();
        let [objects, init, goal] = &sections(&text)?;
        let mut facts = Facts::new(Objects::parse(objects)?, init)?;
        init.items[1..].iter().try_for_each(|fact| facts.add(fact))?;
        goal.items[1..].iter().try_for_each(|goal| facts.add_goal(goal))?;
        facts.building(init.line, goal.line)
    }
}

/// The problem's `:objects`, `:init` and `:goal`.
fn sections(text: &str) -> Result<[Expression<'_>; 3], ParseError> {
    let mut outermost = parse(text)?.into_iter();
    let define = outermost.next().ok_or_else(|| last_line(text).error("expected a PDDL problem, found nothing"))?;
    if !matches!(define.call(), Ok(("define", [name, ..])) if matches!(name.call(), Ok(("problem", _)))) {
        return Err(define.unexpected("a PDDL problem, which begins (define (problem"));
    }
    if let Some(extra) = outermost.next() {
        return Err(extra.unexpected("nothing after the problem"));
    }
    let mut found = HashMap::new();
    for section in define.items.into_iter().skip(2) {
        let (name, line) = (section.call()?.0, section.line);
        match section.call()? {
            (":domain" | ":requirements" | ":objects" | ":init" | ":goal", _) => {}
            (":metric", [way, cost]) if way.word == "minimize" && matches!(cost.call(), Ok(("total-cost", []))) => {}
            _ => return Err(section.unexpected(":objects, :init, :goal or (:metric minimize (total-cost))")),
        }
        if found.insert(name, section).is_some() {
            return Err(line.error(format!("there is a second {name} section")));
        }
    }
    let mut take = |name| found.remove(name).ok_or_else(|| last_line(text).error(format!("{name} is missing")));
    Ok([take(":objects")?, take(":init")?, take(":goal")?])
}

#[derive(Default)]
struct Objects {
    counts: Vec<String>,
    /// The problem is for our own domain, whose numerals are declared in rising order.
    has_numerals: bool,
    passengers: Vec<String>,
    lifts: Vec<(String, Speed)>,
}

impl Objects {
    fn parse(section: &Expression<'_>) -> Result<Self, ParseError> {
        let (mut objects, mut rest) = (Self::default(), &section.items[1..]);
        while let Some(last) = rest.last() {
            let dash = rest.iter().position(|item| item.word == "-").filter(|dash| dash + 1 < rest.len());
            let dash = dash.ok_or_else(|| last.line.error("the last objects have no type"))?;
            let (names, kind) = (rest[..dash].iter().map(|name| String::from(name.word)), &rest[dash + 1]);
            match kind.word {
                "count" => objects.counts.extend(names),
                "numeral" => {
                    objects.counts.extend(names);
                    objects.has_numerals = true;
                }
                "passenger" | "person" => objects.passengers.extend(names),
                "slow-elevator" | "slow-car" => objects.lifts.extend(names.map(|name| (name, Speed::Slow))),
                "fast-elevator" | "fast-car" => objects.lifts.extend(names.map(|name| (name, Speed::Fast))),
                _ => return Err(kind.unexpected("the type count, passenger, slow-elevator or fast-elevator")),
            }
            rest = &rest[dash + 2..];
        }
        objects.check().map_err(|error| section.line.error(error.to_string()))?;
        Ok(objects)
    }

    fn check(&self) -> Result<(), ElevatorsError> {
        match self.has_numerals {
            true => check_count("numerals", self.counts.len(), 1 << u8::BITS)?,
            false => check_count("floors", self.counts.len(), MAX_FLOORS)?,
        }
        check_count("lifts", self.lifts.len(), MAX_LIFTS)?;
        check_count("passengers", self.passengers.len(), MAX_PASSENGERS)?;
        check_names(self.counts.iter().chain(&self.passengers).chain(self.lifts.iter().map(|(name, _)| name)))
    }

    fn floor(&self, word: &Expression<'_>) -> Result<Floor, ParseError> {
        place_of(word, &self.counts, "a count")
    }

    fn lift(&self, word: &Expression<'_>) -> Result<u8, ParseError> {
        place_of(word, self.lifts.iter().map(|(name, _)| name), "a lift")
    }

    fn passenger(&self, word: &Expression<'_>) -> Result<u8, ParseError> {
        place_of(word, &self.passengers, "a passenger")
    }
}

/// What the problem states, by the numbers of its objects.
#[derive(Default)]
struct Facts {
    objects: Objects,
    above: BTreeSet<(Floor, Floor)>,
    fares: HashMap<(Speed, Floor, Floor), u32>,
    /// Our own domain states moves and their fares lift by lift.
    links: BTreeSet<(u8, Floor, Floor)>,
    lift_fares: HashMap<(u8, Floor, Floor), u32>,
    top: Option<Floor>,
    stops: BTreeSet<(u8, Floor)>,
    holds: BTreeSet<(u8, u8)>,
    empty: BTreeSet<u8>,
    lift_starts: HashMap<u8, Floor>,
    starts: HashMap<u8, Floor>,
    goals: HashMap<u8, Floor>,
}

impl Facts {
    /// Numbers the counts along their chain of `next` facts.
    fn new(mut objects: Objects, init: &Expression<'_>) -> Result<Self, ParseError> {
        if objects.has_numerals {
            return Ok(Self { objects, ..Self::default() });
        }
        let mut next = HashMap::new();
        for fact in &init.items[1..] {
            if let ("next", [lower, higher]) = fact.call()? {
                state_once(&mut next, objects.floor(lower)?, objects.floor(higher)?, fact)?;
            }
        }
        let count = objects.counts.len();
        let lowest = (0..count as Floor).find(|floor| !next.values().any(|higher| higher == floor));
        let chain: Vec<_> = std::iter::successors(lowest, |floor| next.get(floor).copied()).take(count + 1).collect();
        if chain.len() != count {
            return Err(init.line.error(format!("the next facts must join all {count} counts in one chain")));
        }
        objects.counts = chain.into_iter().map(|floor| objects.counts[usize::from(floor)].clone()).collect();
        Ok(Self { objects, ..Self::default() })
    }

    fn add(&mut self, fact: &Expression<'_>) -> Result<(), ParseError> {
        let objects = &self.objects;
        match fact.call()? {
            ("next", [_, _]) if !objects.has_numerals => {}
            ("above", [low, high]) => match (objects.floor(low)?, objects.floor(high)?) {
                (low, high) if low < high => _ = self.above.insert((low, high)),
                _ => return Err(fact.unexpected("the lower floor first")),
            },
            ("links", [lift, low, high]) => match (objects.floor(low)?, objects.floor(high)?) {
                (low, high) if low < high => _ = self.links.insert((objects.lift(lift)?, low, high)),
                _ => return Err(fact.unexpected("the lower floor first, with the numerals declared in rising order")),
            },
            ("admits", [lift, fewer, more]) => match (objects.floor(fewer)?, objects.floor(more)?) {
                (fewer, more) if fewer.checked_add(1) == Some(more) => {
                    _ = self.holds.insert((objects.lift(lift)?, more))
                }
                _ => return Err(fact.unexpected("a load and the next, with the numerals declared in rising order")),
            },
            ("top", [floor]) => self.top = self.top.max(Some(objects.floor(floor)?)),
            ("reachable-floor" | "stops", [lift, floor]) => {
                _ = self.stops.insert((objects.lift(lift)?, objects.floor(floor)?))
            }
            ("can-hold", [lift, load]) => _ = self.holds.insert((objects.lift(lift)?, objects.floor(load)?)),
            ("passengers" | "carries", [lift, load]) if objects.floor(load)? == 0 => {
                _ = self.empty.insert(objects.lift(lift)?)
            }
            ("passengers" | "carries" | "boarded" | "rides", [_, _]) => {
                return Err(fact.unexpected("every lift to start empty"));
            }
            ("lift-at" | "stands", [lift, floor]) => {
                state_once(&mut self.lift_starts, objects.lift(lift)?, objects.floor(floor)?, fact)?;
            }
            ("passenger-at" | "waits", [who, floor]) => {
                state_once(&mut self.starts, objects.passenger(who)?, objects.floor(floor)?, fact)?;
            }
            ("=", [function, value]) => {
                let value = value.line.parse(value.word, "a cost that is a whole number")?;
                let (speed, low, high) = match function.call()? {
                    ("total-cost", []) if value == 0 => return Ok(()),
                    ("fare", [lift, low, high]) => {
                        let link = (objects.lift(lift)?, objects.floor(low)?, objects.floor(high)?);
                        return state_once(&mut self.lift_fares, link, value, fact);
                    }
                    ("travel-slow", [low, high]) => (Speed::Slow, low, high),
                    ("travel-fast", [low, high]) => (Speed::Fast, low, high),
                    _ => return Err(fact.unexpected("travel-slow, travel-fast or a total-cost of 0")),
                };
                state_once(&mut self.fares, (speed, objects.floor(low)?, objects.floor(high)?), value, fact)?;
            }
            _ => return Err(fact.unexpected("a fact of the Elevators domain")),
        }
        Ok(())
    }

    fn add_goal(&mut self, goal: &Expression<'_>) -> Result<(), ParseError> {
        match goal.call()? {
            ("and", goals) => goals.iter().try_for_each(|goal| self.add_goal(goal)),
            ("passenger-at" | "waits", [who, floor]) => {
                state_once(&mut self.goals, self.objects.passenger(who)?, self.objects.floor(floor)?, goal)
            }
            _ => Err(goal.unexpected("a passenger-at goal")),
        }
    }

    fn building(&self, init: Line<'_>, goal: Line<'_>) -> Result<Building, ParseError> {
        let lifts = self.objects.lifts.iter().zip(0..).map(|((name, speed), lift)| {
            let lacks = |facts: [&str; 2]| {
                init.error(format!("lift {name} has no {} fact", facts[usize::from(self.objects.has_numerals)]))
            };
            self.empty.get(&lift).ok_or_else(|| lacks(["passengers", "carries"]))?;
            Ok(Lift {
                name: name.clone(),
                speed: *speed,
                stops: self.stops.range((lift, 0)..=(lift, Floor::MAX)).map(|&(_, floor)| floor).collect(),
                start: *self.lift_starts.get(&lift).ok_or_else(|| lacks(["lift-at", "stands"]))?,
                // A lift fills one passenger at a time, so loads past a gap cannot come about.
                capacity: (1..=u8::MAX).take_while(|&load| self.holds.contains(&(lift, load))).count() as u8,
            })
        });
        let passengers = self.objects.passengers.iter().zip(0..).map(|(name, passenger)| {
            let start = self.starts.get(&passenger).ok_or_else(|| init.error(format!("{name} starts on no floor")))?;
            let end = self.goals.get(&passenger).ok_or_else(|| goal.error(format!("{name} has no goal")))?;
            Ok(Passenger { name: name.clone(), start: *start, goal: *end })
        });
        let (lifts, passengers) = (lifts.collect::<Result<_, _>>()?, passengers.collect::<Result<_, _>>()?);
        let fare = |lift, speed, low, high| {
            let own = self.links.get(&(lift, low, high)).and_then(|link| self.lift_fares.get(link));
            own.or_else(|| self.above.get(&(low, high)).and(self.fares.get(&(speed, low, high)))).copied()
        };
        let counts = self.objects.counts.as_slice();
        let floors = self.top.map_or(counts.len(), |top| usize::from(top) + 1);
        check_count("floors", floors, MAX_FLOORS)
            .and_then(|()| Building::named(counts.into(), floors, lifts, passengers, fare))
            .map_err(|error| init.error(error.to_string()))
    }
}

/// A fact may be repeated, but not contradicted.
fn state_once<K: Eq + Hash, V: Copy + PartialEq>(
    stated: &mut HashMap<K, V>,
    key: K,
    value: V,
    fact: &Expression<'_>,
) -> Result<(), ParseError> {
    match stated.insert(key, value) {
        Some(earlier) if earlier != value => Err(fact.unexpected("a fact that agrees with the earlier ones")),
        _ => Ok(()),
    }
}
