//! A robot must cross a map, and a noisy sensor reports a round obstacle. On each tick its controller looks a
//! path up, and runs A* only on a miss. This compares it with a controller that runs A* on every tick.
//! Last, it shows the alternatives that the robot could fall back on.
//!
//! ```sh
//! cargo run --release --example robot [MAP_FILE SCEN_FILE]
//! ```
//!
//! With MovingAI files, the robot makes the scenario's longest trip.

mod support;

use planlib::{
    Builder, Domain, PlanId, PlanLibrary, Region,
    domains::grid::{Grid, Map, Obstacle, Path, Scenario},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{
    borrow::Cow,
    error::Error,
    f64::consts::SQRT_2,
    io::{self, Write, stdout},
    process::ExitCode,
    time::{Duration, Instant},
};

const USAGE: &str = "usage: robot [MAP_FILE SCEN_FILE]";
const SOLVER_CALLS: usize = 200;
/// The most that a reading is off, in cells, in each of x, y and radius.
const SENSOR_ERROR: f64 = 0.05;
const OBSTACLES: usize = 300;
const TICKS_EACH: usize = 10;
const LONG_STAND: usize = 1000;
const ALTERNATIVES: usize = 4;
const WIDEST_DRAWN_MAP: u16 = 100;

fn main() -> ExitCode {
    support::exit_code(run())
}

fn run() -> Result<(), Box<dyn Error>> {
    let out = &mut stdout();
    let grid = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => Grid::depot(),
        [flag] if flag == "-h" || flag == "--help" => return Ok(writeln!(out, "{USAGE}")?),
        [map, scenario] => {
            let map = Map::read(map)?;
            let trip = *Scenario::read(scenario)?.longest_on(&map);
            Grid::for_trip(map, &trip)?
        }
        _ => return Err(USAGE.into()),
    };
    let grid = grid.with_margin(SENSOR_ERROR)?;
    let (width, height, length) = (grid.map().width(), grid.map().height(), grid.original_path().length());
    writeln!(out, "From {:?} to {:?} on {width} x {height} cells: {length:.1} long.\n", grid.start(), grid.goal())?;

    // Offline: call A* a few times. On board: load what was learnt.
    let builder = Builder::new(&grid, |obstacle| grid.solve(obstacle)).solver_calls(SOLVER_CALLS).seed(1);
    let built = builder.on_progress(support::progress_bar()).build()?;
    writeln!(out, "{}\n", built.report)?;
    let library = PlanLibrary::load(&built.library.to_bytes()?, grid.world(), &grid.space())?;

    let (rng, space) = (&mut ChaCha8Rng::seed_from_u64(2), grid.space());
    for (title, must_block) in [("anywhere on the map", false), ("that block the original path", true)] {
        let obstacles = std::iter::repeat_with(|| [0, 1, 2].map(|axis| space.axes()[axis].at_fraction(rng.random())))
            .map(|point| grid.instance(&point))
            .filter(|obstacle| !must_block || grid.cost(grid.original_path(), obstacle).is_none());
        let obstacles: Vec<_> = obstacles.take(OBSTACLES).collect();
        let scenes: Vec<_> = obstacles.into_iter().filter_map(|truth| Scene::new(&grid, truth, rng)).collect();
        writeln!(
            out,
            "{OBSTACLES} obstacles {title}; {} leave a way. Each stands for {TICKS_EACH} ticks.",
            scenes.len()
        )?;
        if !scenes.is_empty() {
            compare(out, &grid, &library, &scenes)?;
            let [plain, keeping] = switches(&library, &scenes, rng);
            writeln!(
                out,
                "In {LONG_STAND} ticks each, lookup switches {plain} times, and lookup_keeping {keeping}.\n"
            )?;
        }
    }
    writeln!(out, "Loss is the extra length over A* with a perfect sensor; a tick with no path loses all its length.")?;
    writeln!(out, "Times are taken tick by tick, and include reading the clock.")?;
    Ok(show_alternatives(out, &grid, &library)?)
}

/// The ways to a path, quickest first.
#[derive(Clone, Copy)]
enum Source {
    Keeping,
    Best,
    AStar,
}

type Decision<'a> = (Source, Option<Cow<'a, Path>>);

/// One tick of the controller.
fn decide<'a>(
    grid: &Grid,
    library: &'a PlanLibrary<Path>,
    current: &mut Option<PlanId>,
    reading: &Obstacle,
) -> Decision<'a> {
    // The library was built with the sensor's margin, so this answer is safe as it is.
    *current = library.lookup_keeping(reading, *current).ok();
    if let Some(id) = *current {
        return (Source::Keeping, Some(Cow::Borrowed(&library[id])));
    }
    match library.lookup_best_over(reading, length_over(grid)) {
        Ok(id) => (Source::Best, Some(Cow::Borrowed(&library[id]))),
        Err(_) => replan(grid, reading),
    }
}

/// A path's length, if it clears every obstacle from `min` to `max`: all that could have given a reading.
fn length_over(grid: &Grid) -> impl Fn(&Path, &[f64], &[f64]) -> Option<f64> {
    |path, min, max| grid.holds_over(path, &Region::new(min, max)).then(|| path.length())
}

fn replan(grid: &Grid, reading: &Obstacle) -> Decision<'static> {
    (Source::AStar, grid.solve(&worst_case(reading)).map(Cow::Owned))
}

/// A disc around every obstacle that could have given this reading.
fn worst_case(reading: &Obstacle) -> Obstacle {
    Obstacle { radius: reading.radius + SENSOR_ERROR * (1.0 + SQRT_2), ..*reading }
}

/// An obstacle that leaves a way, and what the sensor makes of it on each tick.
struct Scene {
    truth: Obstacle,
    shortest: f64,
    readings: [Obstacle; TICKS_EACH],
}

impl Scene {
    fn new(grid: &Grid, truth: Obstacle, rng: &mut ChaCha8Rng) -> Option<Self> {
        let readings = std::array::from_fn(|_| read(&truth, rng));
        Some(Self { truth, shortest: grid.solve(&truth)?.length(), readings })
    }
}

fn read(truth: &Obstacle, rng: &mut ChaCha8Rng) -> Obstacle {
    let [x, y, radius] = [truth.x, truth.y, truth.radius].map(|at| at + rng.random_range(-SENSOR_ERROR..SENSOR_ERROR));
    Obstacle { x, y, radius }
}

/// How often `lookup` and `lookup_keeping` change the path while each obstacle stands for long.
fn switches(library: &PlanLibrary<Path>, scenes: &[Scene], rng: &mut ChaCha8Rng) -> [usize; 2] {
    let mut switches = [0; 2];
    for scene in scenes {
        let mut held = [None; 2];
        for reading in (0..LONG_STAND).map(|_| read(&scene.truth, rng)) {
            for (way, answer) in
                [library.lookup_id(&reading), library.lookup_keeping(&reading, held[1])].into_iter().enumerate()
            {
                let Ok(id) = answer else { continue };
                switches[way] += usize::from(held[way].replace(id).is_some_and(|before| before != id));
            }
        }
    }
    switches
}

#[derive(Default)]
struct Tally {
    /// How long each tick took, by its [`Source`].
    times: [Vec<Duration>; 3],
    without_path: usize,
    collisions: usize,
    switches: usize,
    extra_length: f64,
    shortest_length: f64,
}

fn drive<'a>(grid: &Grid, scenes: &[Scene], mut controller: impl FnMut(&Obstacle) -> Decision<'a>) -> Tally {
    let mut tally = Tally::default();
    for scene in scenes {
        let mut previous = None;
        for reading in &scene.readings {
            let started = Instant::now();
            let (source, path) = controller(reading);
            tally.times[source as usize].push(started.elapsed());

            let length = path.as_ref().and_then(|path| grid.cost(path, &scene.truth));
            tally.without_path += usize::from(path.is_none());
            tally.collisions += usize::from(path.is_some() && length.is_none());
            tally.switches += usize::from(previous.is_some_and(|previous| previous != path));
            tally.extra_length += length.map_or(scene.shortest, |length| length - scene.shortest);
            tally.shortest_length += scene.shortest;
            previous = Some(path);
        }
    }
    tally
}

fn compare(out: &mut impl Write, grid: &Grid, library: &PlanLibrary<Path>, scenes: &[Scene]) -> io::Result<()> {
    let mut current = None;
    let looked_up = drive(grid, scenes, |reading| decide(grid, library, &mut current, reading));
    let replanned = drive(grid, scenes, |reading| replan(grid, reading));
    let share = |ticks: usize| 100.0 * ticks as f64 / (scenes.len() * TICKS_EACH) as f64;

    let [keeping, best, a_star] = looked_up.times.each_ref().map(|times| share(times.len()));
    writeln!(
        out,
        "lookup_keeping answered {keeping:.1}% of ticks, lookup_best_over {best:.1}%; misses {a_star:.1}%.\n"
    )?;
    writeln!(out, "                      loss  no path  collisions  switches  median tick  mean tick  worst tick")?;
    for (name, tally) in [("library, then A*", looked_up), ("A* on every tick", replanned)] {
        let Tally { without_path, collisions, switches, extra_length, shortest_length, .. } = tally;
        let loss = if extra_length == 0.0 { 0.0 } else { 100.0 * extra_length / shortest_length };
        let mut times = tally.times.concat();
        times.sort();
        let mean = times.iter().sum::<Duration>() / times.len() as u32;
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        write!(out, "{name:<17}{loss:>8.3}%{without_path:>9}{collisions:>12}{switches:>10}")?;
        writeln!(out, "{median:>13.1?}{mean:>11.1?}{worst:>12.1?}")?;
    }
    writeln!(out)
}

/// An obstacle stands a third of the way along. Then a second one blocks the best path past it.
fn show_alternatives(out: &mut impl Write, grid: &Grid, library: &PlanLibrary<Path>) -> io::Result<()> {
    let on = |path: &Path, thirds: usize| {
        let cells: Vec<_> = path.cells().collect();
        let [x, y] = cells[cells.len() * thirds / 3].map(f64::from);
        Obstacle { x, y, radius: 1.0 }
    };
    let first = on(grid.original_path(), 1);
    write!(out, "\nAlternatives past an obstacle (O) at [{}, {}]", first.x, first.y)?;
    let paths = match library.alternatives_over(&first, ALTERNATIVES, length_over(grid), |a, b| grid.similarity(a, b)) {
        Ok(paths) => paths,
        Err(miss) => return writeln!(out, ": {miss}."),
    };
    let second = on(paths[0], 2);
    writeln!(out, ", before a second (X) appears at [{}, {}].\n", second.x, second.y)?;
    writeln!(out, "path  length  like path 1  with X")?;
    for (number, &path) in (1..).zip(&paths) {
        let likeness = 100.0 * grid.similarity(paths[0], path).unwrap_or(1.0);
        let state = if grid.cost(path, &second).is_some() { "free" } else { "blocked" };
        writeln!(out, "{number:>4}{:>8.1}{likeness:>12.0}%  {state}", path.length())?;
    }
    if grid.map().width() <= WIDEST_DRAWN_MAP {
        writeln!(out, "\n{}", draw(grid.map(), &paths, [('O', first), ('X', second)]))?;
    }
    Ok(())
}

/// The map, with each cell of a path marked by the lowest number that passes there.
fn draw(map: &Map, paths: &[&Path], obstacles: [(char, Obstacle); 2]) -> String {
    let mark = |cell: [u16; 2]| {
        let [x, y] = cell.map(f64::from);
        let obstacle = obstacles.iter().find(|(_, at)| (at.x - x).hypot(at.y - y) <= at.radius);
        let path = ('1'..).zip(paths).find(|(_, path)| path.cells().any(|passed| passed == cell));
        let ground = if map.is_free(cell) { ' ' } else { '#' };
        obstacle.map(|&(mark, _)| mark).or(path.map(|(mark, _)| mark)).unwrap_or(ground)
    };
    let row = |y| (0..map.width()).map(|x| mark([x, y])).collect::<String>();
    (0..map.height()).map(row).collect::<Vec<_>>().join("\n")
}
