//! The Fast Downward planner as a solver. It is another program, which this crate only calls.

use std::{error::Error, io, path::PathBuf};

use super::{Action, Building, DOMAIN_PDDL, Elevators, Lift, Schedule, Starts};
use crate::{CommandInput, CommandOutput, CommandSolver, Exit};

const DOMAIN_FILE: &str = "domain.pddl";
const PROBLEM_FILE: &str = "problem.pddl";

/// How Fast Downward searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// A* with pattern databases. It gives a cheapest plan, but suits only a handful of passengers and lifts.
    Optimal,
    /// LAMA 2011, the thesis's planner, which improves its plan until its memory is full. Unlike a time limit, that
    /// does not depend on how busy the machine is. Fast Downward cannot limit its memory on macOS, and there gets a
    /// second of processor time for every 2 MiB.
    Lama {
        /// The limit for the search. About 11 MiB go to the program itself.
        memory_mib: u32,
    },
    /// [`Lama`](Self::Lama) in memory that suits the building: 64 MiB up to about 40 passengers on 25 floors, and
    /// 4 GiB at most. It is the default.
    #[default]
    SizedLama,
}

/// Makes [`CommandSolver`]s that call Fast Downward. Unix only.
///
/// Both searches are complete. So exit code 12, with which releases before 26.6 end a search that has run out of
/// states, means that no plan exists, as 10 and 11 do.
///
/// ```no_run
/// use planlib::{Builder, domains::elevators::{Elevators, Experiment, FastDownward, Search}};
///
/// let elevators = Elevators::thesis(Experiment::TwelveFloors);
/// let solver = FastDownward::new("downward/fast-downward.py").search(Search::Optimal).solver(&elevators);
/// let built = Builder::with_solver(&elevators, solver).solver_calls(17).build()?;
/// # Ok::<(), planlib::BuildError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct FastDownward {
    driver: PathBuf,
    search: Search,
}

impl FastDownward {
    /// `driver` is `fast-downward.py`, or a program that passes its arguments on to it.
    pub fn new(driver: impl Into<PathBuf>) -> Self {
        Self { driver: driver.into(), search: Search::default() }
    }

    /// Sets the search.
    pub fn search(self, search: Search) -> Self {
        Self { search, ..self }
    }

    /// The solver for a build. Give it a time limit or a launcher like any other.
    pub fn solver<'a>(&self, elevators: &'a Elevators) -> CommandSolver<'a, Starts, Schedule> {
        let search = self.search;
        let write = move |starts: &Starts, input: &mut CommandInput<'_>| {
            let building = elevators.building_at(starts);
            write_task(&building.ok_or_else(|| io::Error::other("the floors do not fit the building"))?, search, input)
        };
        let read = |_: &Starts, output: &CommandOutput| {
            let building = elevators.building();
            read_best_plan(building, output).map(|actions| Some(building.schedule_of(&actions)))
        };
        self.configure(CommandSolver::new(&self.driver, write, read))
    }

    /// A command that [runs](CommandSolver::run) on any building, and gives the planner's own actions.
    pub fn planner(&self) -> CommandSolver<'static, Building, Vec<Action>> {
        let search = self.search;
        let write = move |building: &Building, input: &mut CommandInput<'_>| write_task(building, search, input);
        let read = |building: &Building, output: &CommandOutput| read_best_plan(building, output).map(Some);
        self.configure(CommandSolver::new(&self.driver, write, read))
    }

    fn configure<'a, I, P>(&self, command: CommandSolver<'a, I, P>) -> CommandSolver<'a, I, P> {
        command
            .named(format!("{} ({:?})", self.driver.display(), self.search))
            // The translator is Python, whose sets would otherwise change their order from run to run.
            .env("PYTHONHASHSEED", "0")
            .exit_codes(Exit::Finished, 0..=3)
            // Before 26.6, any search that runs out of states ends with 12. These searches are complete.
            .exit_codes(Exit::NoPlan, 10..=12)
            // 247 is the driver's -9, for a search that the system killed, as it does when memory runs out.
            .exit_codes(Exit::GaveUp, [13, 20, 22, 247])
            .exit_codes(Exit::TimedOut, [21, 23, 24])
    }
}

/// The way to LAMA's first plan, and the choices at each step of it, both grow with the ground actions. It took 27 MiB
/// for 15,000 of them, and 140 MiB for 48,000.
fn ample_memory_mib(building: &Building) -> u32 {
    let actions_of = |lift: &Lift| {
        let (stops, loads) = (lift.stops.len() as u64, u64::from(lift.capacity));
        stops * (stops - 1 + 2 * loads * building.passengers.len() as u64)
    };
    (building.lifts.iter().map(actions_of).sum::<u64>().saturating_pow(2) >> 22).clamp(64, 4096) as u32
}

/// The driver's option that ends LAMA. On macOS it refuses a memory limit, with exit code 37.
fn lama_limit(memory_mib: u32) -> [String; 2] {
    if cfg!(target_os = "macos") {
        ["--search-time-limit".into(), format!("{}s", memory_mib.div_ceil(2))]
    } else {
        ["--search-memory-limit".into(), format!("{memory_mib}M")]
    }
}

fn write_task(building: &Building, search: Search, input: &mut CommandInput<'_>) -> io::Result<()> {
    let memory_mib = match search {
        Search::Optimal => None,
        Search::Lama { memory_mib } => Some(memory_mib),
        Search::SizedLama => Some(ample_memory_mib(building)),
    };
    // LAMA would find the empty plan again and again, and never fill its memory.
    let all_arrived = building.passengers.iter().all(|passenger| passenger.start == passenger.goal);
    match memory_mib.filter(|_| !all_arrived).map(lama_limit) {
        Some([option, limit]) => {
            input.arg(option).arg(limit).arg("--alias").arg("seq-sat-lama-2011").arg(DOMAIN_FILE).arg(PROBLEM_FILE)
        }
        None => input.arg(DOMAIN_FILE).arg(PROBLEM_FILE).arg("--search").arg("astar(cpdbs(systematic(2)))"),
    };
    input.file(DOMAIN_FILE, DOMAIN_PDDL)?;
    input.file(PROBLEM_FILE, building.to_pddl())
}

/// An anytime search numbers its plans from 1, each better than the last. A whole one ends with its cost.
fn read_best_plan(building: &Building, output: &CommandOutput) -> Result<Vec<Action>, Box<dyn Error>> {
    let mut best = None;
    for number in 0.. {
        match output.file(if number == 0 { "sas_plan".into() } else { format!("sas_plan.{number}") })? {
            Some(text) if text.contains("; cost = ") => best = Some(text),
            None if number > 0 => break,
            _ => {}
        }
    }
    Ok(building.parse_plan(&best.ok_or("it wrote no whole plan")?)?)
}
