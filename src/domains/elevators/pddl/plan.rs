//! Reads and writes plans in the IPC's format.

use super::expression::{Expression, parse, place_of};
use crate::domains::{
    ParseError,
    elevators::{Action, Building, Schedule},
};

impl Building {
    /// A schedule's [ground actions](Self::ground) as PDDL, one a line, and then its cost as a comment. `None` if
    /// the schedule is infeasible here.
    pub fn plan_to_pddl(&self, schedule: &Schedule) -> Option<String> {
        let actions: String = self.ground(schedule)?.into_iter().map(|action| self.action_line(action)).collect();
        Some(format!("{actions}; cost = {} (general cost)\n", self.cost(schedule)?))
    }

    /// Parses a planner's plan. It checks the names, and not that the actions can be taken: for that, take the
    /// [`cost`](Self::cost) of [`schedule_of`](Self::schedule_of) them.
    ///
    /// # Errors
    /// With the line at fault, if the text is not a list of this building's actions.
    pub fn parse_plan(&self, text: &str) -> Result<Vec<Action>, ParseError> {
        parse(&text.to_ascii_lowercase())?.iter().map(|action| self.parse_action(action)).collect()
    }

    fn action_line(&self, action: Action) -> String {
        let (verb, lift, passenger, numbers) = match action {
            Action::Move { lift, from, to } => {
                let (lift, way) = (&self.lifts[usize::from(lift)], if from < to { "up" } else { "down" });
                let (from, to) = (self.numeral(from), self.numeral(to));
                return format!("(move-{way}-{} {} {from} {to})\n", lift.speed.word(), lift.name);
            }
            Action::Board { lift, passenger, floor, load } => ("board", lift, passenger, [floor, load - 1, load]),
            Action::Leave { lift, passenger, floor, load } => ("leave", lift, passenger, [floor, load + 1, load]),
        };
        let (lift, passenger) = (&self.lifts[usize::from(lift)].name, &self.passengers[usize::from(passenger)].name);
        format!("({verb} {passenger} {lift} {})\n", numbers.map(|number| self.numeral(number)).join(" "))
    }

    fn parse_action(&self, action: &Expression<'_>) -> Result<Action, ParseError> {
        let lift = |word| place_of(word, self.lifts.iter().map(|lift| &lift.name), "a lift");
        let numeral = |word| place_of(word, &*self.numerals, "a floor or a load");
        match action.call()? {
            ("move-up-slow" | "move-down-slow" | "move-up-fast" | "move-down-fast", [car, from, to]) => {
                Ok(Action::Move { lift: lift(car)?, from: numeral(from)?, to: numeral(to)? })
            }
            (verb @ ("board" | "leave"), [who, car, floor, before, after]) => {
                let passenger = place_of(who, self.passengers.iter().map(|it| &it.name), "a passenger")?;
                let (lift, floor, _, load) = (lift(car)?, numeral(floor)?, numeral(before)?, numeral(after)?);
                Ok(match verb {
                    "board" => Action::Board { lift, passenger, floor, load },
                    _ => Action::Leave { lift, passenger, floor, load },
                })
            }
            _ => Err(action.unexpected("a move with 3 arguments, or board or leave with 5")),
        }
    }
}
