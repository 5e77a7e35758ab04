//! From a file and its flags to one of the ready-made domains.

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use planlib::{
    Builder,
    domains::{
        elevators::{Building, Elevators, Floor},
        grid::{Cell, Grid, Map, Scenario},
        knapsack::{ItemRange, Knapsack, MAX_NEW_ITEMS, Stock},
        network::Network,
        tsp::{Area, Route, Town, Tsp},
    },
};
use std::{fmt::Display, num::NonZeroUsize, ops::RangeInclusive, path::PathBuf, str::FromStr};

use crate::build::Settings;

#[derive(Subcommand)]
pub enum Problem {
    /// Tours of a town in which new cities appear
    Tsp(TspFlags),
    /// Packings of a knapsack for which new items turn up
    Knapsack(KnapsackFlags),
    /// Schedules for lifts whose passengers may start on other floors
    Elevators(ElevatorsFlags),
    /// Paths across a map on which a round obstacle appears
    Grid(GridFlags),
    /// Routings for a network whose traffic shifts and whose links fail
    Network(NetworkFlags),
}

impl Problem {
    pub fn build(self, json: bool) -> Result<()> {
        match self {
            Self::Tsp(flags) => flags.build(json),
            Self::Knapsack(flags) => flags.build(json),
            Self::Elevators(flags) => flags.build(json),
            Self::Grid(flags) => flags.build(json),
            Self::Network(flags) => flags.build(json),
        }
    }
}

#[derive(Args)]
pub struct TspFlags {
    /// A TSPLIB file with coordinates
    file: PathBuf,
    /// How many new cities appear at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    new_cities: usize,
    /// The cells along each side of the box around the town [default: 256]
    #[arg(long, value_name = "N")]
    cells: Option<u32>,
    /// Plan paths from the first city that end anywhere, not tours
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    settings: Settings,
}

impl TspFlags {
    fn build(self, json: bool) -> Result<()> {
        let town = Town::read_tsplib(&self.file)?;
        let area = self.cells.map(|cells| Area::around(&town, cells));
        let tsp = Tsp::new(town).with_route(if self.open { Route::Open } else { Route::Closed });
        let tsp = area.into_iter().try_fold(tsp.with_new_cities(self.new_cities)?, Tsp::with_area)?;
        self.settings.build(&tsp, Builder::new(&tsp, |cities| tsp.solve(cities)), &[self.file], json)
    }
}

#[derive(Args)]
pub struct KnapsackFlags {
    /// One of Pisinger's files, as plain text or CSV
    file: PathBuf,
    /// Which of a CSV file's problems to take, from 1
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::MIN)]
    problem: NonZeroUsize,
    /// How many new items turn up at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_NEW_ITEMS as i64))]
    new_items: u8,
    /// The weights that a new item may have [default: 1 to the greatest in the file]
    #[arg(long, value_name = "MIN..MAX", value_parser = range::<u32>)]
    weight: Option<RangeInclusive<u32>>,
    /// The values that a new item may have [default: 1 to the greatest in the file]
    #[arg(long, value_name = "MIN..MAX", value_parser = range::<u32>)]
    value: Option<RangeInclusive<u32>>,
    #[command(flatten)]
    settings: Settings,
}

impl KnapsackFlags {
    fn build(self, json: bool) -> Result<()> {
        let knapsack = Knapsack::new(Stock::read_pisinger_nth(&self.file, self.problem.get() - 1)?);
        let ItemRange { weight, value } = knapsack.ranges()[0].clone();
        let range = ItemRange { weight: self.weight.unwrap_or(weight), value: self.value.unwrap_or(value) };
        let knapsack = knapsack.with_new_items(vec![range; self.new_items.into()])?;
        self.settings.build(&knapsack, Builder::new(&knapsack, |items| knapsack.solve(items)), &[self.file], json)
    }
}

#[derive(Args)]
pub struct ElevatorsFlags {
    /// A PDDL problem of the IPC's Elevators domain
    file: PathBuf,
    /// A passenger who may start on any floor, or on those given [default: the first two, on any]
    #[arg(long, value_name = "NAME[=MIN..MAX]", value_delimiter = ',', value_parser = passenger)]
    vary: Vec<(String, Option<RangeInclusive<Floor>>)>,
    /// Plan with Fast Downward, given the path of its fast-downward.py, in place of the built-in solver
    #[cfg(unix)]
    #[arg(long, value_name = "DRIVER")]
    fast_downward: Option<PathBuf>,
    /// Have Fast Downward find cheapest plans, which suits only a handful of passengers
    #[cfg(unix)]
    #[arg(long, requires = "fast_downward", conflicts_with = "lama_memory")]
    optimal: bool,
    /// The memory in which Fast Downward improves each plan [default: 64, or more for a large building]
    #[cfg(unix)]
    #[arg(long, value_name = "MIB", requires = "fast_downward")]
    lama_memory: Option<u32>,
    #[command(flatten)]
    settings: Settings,
}

impl ElevatorsFlags {
    fn build(self, json: bool) -> Result<()> {
        let mut elevators = Elevators::new(Building::read_pddl(&self.file)?);
        if !self.vary.is_empty() {
            let top = (elevators.building().floors() - 1) as Floor;
            elevators =
                elevators.with_varied(self.vary.into_iter().map(|(name, floors)| (name, floors.unwrap_or(0..=top))))?;
        }
        // Without a name, its answers in a journal would pass for Fast Downward's.
        let builder = Builder::new(&elevators, |starts| elevators.solve(starts)).solver_name("planlib's own");
        #[cfg(unix)]
        let builder = self.fast_downward.map_or(builder, |driver| {
            use planlib::domains::elevators::{FastDownward, Search};
            let lama = self.lama_memory.map_or_else(Search::default, |memory_mib| Search::Lama { memory_mib });
            let search = if self.optimal { Search::Optimal } else { lama };
            Builder::with_solver(&elevators, FastDownward::new(driver).search(search).solver(&elevators))
        });
        self.settings.build(&elevators, builder, &[self.file], json)
    }
}

#[derive(Args)]
pub struct GridFlags {
    /// A MovingAI .map file
    file: PathBuf,
    /// A MovingAI .scen file, whose longest trip is taken
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "goal"])]
    scenario: Option<PathBuf>,
    /// The column and row where the trip starts, from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    start: Option<Cell>,
    /// The column and row where it ends
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    goal: Option<Cell>,
    /// The radii that the obstacle may have, in cells [default: 0.5..3]
    #[arg(long, value_name = "MIN..MAX", value_parser = range::<f64>)]
    radius: Option<RangeInclusive<f64>>,
    /// The sensor error to allow for, in cells
    #[arg(long, value_name = "CELLS", default_value_t = 0.0)]
    margin: f64,
    #[command(flatten)]
    settings: Settings,
}

impl GridFlags {
    fn build(self, json: bool) -> Result<()> {
        let map = Map::read(&self.file)?;
        let grid = match (&self.scenario, self.start.zip(self.goal)) {
            (Some(scenario), _) => {
                let trip = *Scenario::read(scenario)?.longest_on(&map);
                Grid::for_trip(map, &trip)?
            }
            (None, Some((start, goal))) => Grid::new(map, start, goal)?,
            (None, None) => return Err(anyhow!("a grid needs a trip: give --start and --goal, or --scenario")),
        };
        let grid = self.radius.into_iter().try_fold(grid.with_margin(self.margin)?, Grid::with_radius)?;
        let inputs: Vec<_> = self.scenario.into_iter().chain([self.file]).collect();
        self.settings.build(&grid, Builder::new(&grid, |obstacle| grid.solve(obstacle)), &inputs, json)
    }
}

#[derive(Args)]
#[command(
    mut_arg("solver_calls", |flag| flag.help("The most calls to the solver [default: 10 a link, and 1 a pair if those are few]")),
    mut_arg("min_coverage", |flag| flag.help("Fail unless the library answers this share of the history")),
    mut_arg("approximator", |flag| flag.hide(true).conflicts_with("file")),
    mut_arg("recorded", |flag| flag.hide(true).conflicts_with("file"))
)]
pub struct NetworkFlags {
    /// A network in SNDlib's native format
    file: PathBuf,
    /// Traffic, oldest first: files with a matrix on each row, or SNDlib files [default: the network's own demands]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    history: Vec<PathBuf>,
    /// How many links may be down at once, up to 2
    #[arg(long, value_name = "N", default_value_t = 1)]
    failures: usize,
    /// The share of the history, the latest, that is kept for the audit
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, requires = "audit")]
    audit_latest: f64,
    #[command(flatten)]
    settings: Settings,
}

impl NetworkFlags {
    fn build(self, json: bool) -> Result<()> {
        let network = Network::read_sndlib(&self.file)?.with_failures(self.failures)?;
        let inputs = [vec![self.file], self.history].concat();
        let files = inputs.iter().skip(usize::from(inputs.len() > 1));
        let matrices = files.map(|file| network.read_matrices(file)).collect::<Result<Vec<_>, _>>()?.concat();
        ensure!(
            matrices.iter().any(|matrix| !matrix.is_empty()),
            "there is no traffic to build from; give it with --history"
        );
        let history = network.history(&matrices)?;
        let builder = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history);
        let builder = if self.settings.audits() { builder.audit_latest(self.audit_latest) } else { builder };
        self.settings.build(&network, builder.solver_calls(network.solver_calls()), &inputs, json)
    }
}

/// Both ends belong to the range. One value alone is a range too.
fn range<T: FromStr<Err: Display>>(text: &str) -> Result<RangeInclusive<T>> {
    let (min, max) = text.split_once("..").unwrap_or((text, text));
    let end = |end: &str| end.trim().parse().map_err(|cause| anyhow!("expected MIN..MAX, and in {end:?}: {cause}"));
    Ok(end(min)?..=end(max.trim_start_matches('='))?)
}

fn cell(text: &str) -> Result<Cell> {
    let numbers = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    numbers.context("expected a column and a row, as in 3,12")
}

fn passenger(text: &str) -> Result<(String, Option<RangeInclusive<Floor>>)> {
    Ok(match text.split_once('=') {
        Some((name, floors)) => (name.into(), Some(range(floors)?)),
        None => (text.into(), None),
    })
}
