//! Writes a problem for [`DOMAIN_PDDL`](super::DOMAIN_PDDL).

use std::fmt;

use crate::domains::elevators::{Building, Floor, Lift, Passenger};

impl Building {
    /// This building as a problem of [`DOMAIN_PDDL`](super::DOMAIN_PDDL), to hand to a planner.
    /// [`parse_pddl`](Self::parse_pddl) reads it back.
    pub fn to_pddl(&self) -> String {
        Problem(self).to_string()
    }

    pub(super) fn numeral(&self, number: Floor) -> &str {
        &self.numerals[usize::from(number)]
    }
}

struct Problem<'a>(&'a Building);

impl fmt::Display for Problem<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let building = self.0;
        let numeral = |number| building.numeral(number);
        writeln!(out, "(define (problem planlib-building) (:domain planlib-lifts)\n(:objects")?;
        writeln!(out, "  {} - numeral", building.numerals.join(" "))?;
        building.passengers.iter().try_for_each(|passenger| writeln!(out, "  {} - person", passenger.name))?;
        building.lifts.iter().try_for_each(|lift| writeln!(out, "  {} - {}-car", lift.name, lift.speed.word()))?;

        writeln!(out, ")\n(:init\n  (= (total-cost) 0)")?;
        if building.floors < building.numerals.len() {
            writeln!(out, "  (top {})", building.numerals[building.floors - 1])?;
        }
        for Passenger { name, start, .. } in &building.passengers {
            writeln!(out, "  (waits {name} {})", numeral(*start))?;
        }
        for (Lift { name, stops, start, capacity, .. }, shaft) in building.lifts.iter().zip(&*building.shafts) {
            writeln!(out, "  (stands {name} {}) (carries {name} {})", numeral(*start), numeral(0))?;
            for load in 0..*capacity {
                writeln!(out, "  (admits {name} {} {})", numeral(load), numeral(load + 1))?;
            }
            for &low in stops {
                writeln!(out, "  (stops {name} {})", numeral(low))?;
                for (high, fare) in shaft.moves(low).filter(|&(high, _)| high > low) {
                    let (low, high) = (numeral(low), numeral(high));
                    writeln!(out, "  (links {name} {low} {high}) (= (fare {name} {low} {high}) {fare})")?;
                }
            }
        }

        writeln!(out, ")\n(:goal (and")?;
        for Passenger { name, goal, .. } in &building.passengers {
            writeln!(out, "  (waits {name} {})", numeral(*goal))?;
        }
        writeln!(out, "))\n(:metric minimize (total-cost)))")
    }
}
