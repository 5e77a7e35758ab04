//! The Elevators domain of the International Planning Competition (IPC), with passengers who may start on any of a
//! range of floors.
//!
//! A [`Building`] is one PDDL problem. [`Elevators`] is the domain, [`Starts`] its instance and [`Schedule`] its plan.
//! `FastDownward` shows how a PDDL planner becomes a solver. Its plans name floors, so they are abstracted before they
//! can serve other instances:
//!
//! | Form | What it is | Made by |
//! |---|---|---|
//! | raw | the planner's moves, boardings and leavings | [`Building::parse_plan`] |
//! | abstracted | a schedule of "lift picks up passenger" and "lift drops off passenger" | [`Building::schedule_of`] |
//! | normalised | the same, with independent steps in one fixed order | [`Domain::normalize`](crate::Domain::normalize) |
//! | grounded | PDDL actions for one instance | [`Building::plan_to_pddl`] |
//!
//! A schedule is feasible wherever each passenger's first lift stops, so `holds_over` is exact. `repair` fits each
//! failed or varied journey in between the other steps.
//!
//! ```
//! use planlib::{Builder, Domain, domains::elevators::{Elevators, Experiment, Starts}};
//!
//! let elevators = Elevators::thesis(Experiment::TwelveFloors);
//! let library = Builder::new(&elevators, |starts| elevators.solve(starts)).solver_calls(40).build()?.library;
//!
//! let starts = Starts::new(&[2, 11]);
//! let schedule = library.lookup(&starts)?;
//! let building = elevators.building_at(&starts).unwrap();
//! print!("{}", building.plan_to_pddl(schedule).unwrap());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actions;
mod building;
mod error;
#[cfg(unix)]
mod fast_downward;
mod insertion;
mod order;
mod pddl;
mod problem;
mod repair;
mod schedule;
mod shaft;
mod simulation;
mod solver;
mod starts;
mod thesis;

pub use actions::Action;
pub use building::{Building, Lift, Passenger, Speed};
pub use error::ElevatorsError;
#[cfg(unix)]
pub use fast_downward::{FastDownward, Search};
pub use pddl::{DOMAIN_PDDL, MAX_PDDL_DEPTH, MAX_PDDL_EXPRESSIONS};
pub use problem::Elevators;
pub use schedule::{Floor, Schedule, Step, Task};
pub use starts::Starts;
pub use thesis::Experiment;

/// The most floors in a building, floor 0 included.
pub const MAX_FLOORS: usize = 128;
/// The most lifts in a building.
pub const MAX_LIFTS: usize = 64;
/// The most passengers in a building.
pub const MAX_PASSENGERS: usize = 128;
/// The greatest cost of one move of a lift.
pub const MAX_FARE: u32 = 1 << 20;
