//! How often alternatives survive a second obstacle, how long they take, and what they add to a build.
//!
//! `cargo bench --bench alternatives [-- FILTER...]`, with `PLANLIB_DATA=FOLDER` for the MovingAI maps.
//! docs/figures.md has the method and the figures.

#[path = "support/problems.rs"]
mod problems;

use cpu_time::ProcessTime;
use planlib::{
    Builder, Domain, PlanLibrary, Point,
    domains::{
        elevators::{self, Elevators},
        grid::{Grid, Obstacle, Path},
        knapsack::{self, Knapsack},
        tsp::Tsp,
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{error::Error, hint::black_box, ptr, time::Instant};

const K: usize = 4;
const SOLVER_CALLS: usize = 200;
const REGIONS: usize = 1 << 16;
const FIRST_OBSTACLES: usize = 400;
const SECOND_OBSTACLES_EACH: usize = 10;
const LOADS: usize = 30;
const BATCHES: usize = 101;
const BATCH: usize = 64;

const FALLBACKS: &str = "\
| Map | First obstacle | 4 alternatives | 4 cheapest | Ratio | Without unlike plans | Any plan | Longer by |
|---|---|---|---|---|---|---|---|";
const TIMES: &str = "\
| Case | Plans | Returned | Costs | Similarities | Own time, µs | With the domain's closures, µs |
|---|---|---|---|---|---|---|";
const BUILDS: &str = "\
| Case | Regions | Build, s | With unlike plans | Blob, bytes | With unlike plans | Load, µs | With unlike plans |
|---|---|---|---|---|---|---|---|";

/// A library without unlike plans, and one with them.
type Pair<P> = [PlanLibrary<P>; 2];

#[derive(Default)]
struct Tables {
    filters: Vec<String>,
    fallbacks: Vec<String>,
    times: Vec<String>,
    builds: Vec<String>,
}

impl Tables {
    /// Builds a library without unlike plans and with them, and times the second. `None` if it is filtered out.
    fn add<D: Domain>(
        &mut self,
        name: &str,
        domain: &D,
        solve: impl Fn(&D::Instance) -> Option<D::Plan> + Sync,
        regions: usize,
    ) -> Result<Option<Pair<D::Plan>>, Box<dyn Error>> {
        if !self.filters.is_empty() && !self.filters.iter().any(|part| name.contains(part)) {
            return Ok(None);
        }
        eprintln!("{name}");
        let builder = || Builder::new(domain, &solve).solver_calls(SOLVER_CALLS).max_regions(regions).seed(1);
        let (without, with) = (build(builder().unlike_plans(0))?, build(builder())?);
        let growth = |figure: fn(&Measured<D::Plan>) -> f64, digits: usize| {
            format!("{:.digits$} | {:+.0}%", figure(&without), 100.0 * (figure(&with) / figure(&without) - 1.0))
        };
        let (seconds, bytes) = (growth(|it| it.processor_seconds, 2), growth(|it| it.bytes, 0));
        let (load, library) = (growth(|it| it.load_microseconds, 0), with.library);
        self.builds.push(format!("| {name} | {} | {seconds} | {bytes} | {load} |", library.map().region_count()));
        self.times.push(format!("| {name} | {} | {} |", library.plans().len(), times(domain, &library)));
        Ok(Some([without.library, library]))
    }

    fn add_robot(&mut self, name: &str, grid: &Grid, regions: usize) -> Result<(), Box<dyn Error>> {
        if let Some(libraries) = self.add(&format!("robot, {name}"), grid, |seen| grid.solve(seen), regions)? {
            for (place, blocks) in [("anywhere", None), ("on the path", Some(grid.original_path()))] {
                self.fallbacks.push(format!("| {name} | {place} | {} |", fallbacks(grid, &libraries, blocks)));
            }
        }
        Ok(())
    }
}

struct Measured<P> {
    library: PlanLibrary<P>,
    processor_seconds: f64,
    bytes: f64,
    load_microseconds: f64,
}

fn build<D: Domain>(builder: Builder<'_, D>) -> Result<Measured<D::Plan>, Box<dyn Error>> {
    let started = ProcessTime::now();
    let library = builder.build()?.library;
    let processor_seconds = started.elapsed().as_secs_f64();
    let (blob, world, axes) = (library.to_bytes()?, library.map().world(), library.space().names());
    let loads = (0..LOADS).map(|_| microseconds(|| PlanLibrary::<D::Plan>::from_bytes(&blob, world, &axes)));
    let load_microseconds = loads.fold(f64::INFINITY, f64::min);
    Ok(Measured { library, processor_seconds, bytes: blob.len() as f64, load_microseconds })
}

fn times<D: Domain>(domain: &D, library: &PlanLibrary<D::Plan>) -> String {
    let points: Vec<Point> = random_points(domain, 3).take(BATCHES * BATCH).collect();
    // The first pass writes the closures' answers down, so that the last can replay them in no time.
    let (mut costs, mut similarities, mut returned) = (Vec::new(), Vec::new(), 0);
    for point in &points {
        let instance = domain.instance(point);
        let cost = |plan: &_| noted(&mut costs, domain.cost(plan, &instance));
        let similarity = |a: &_, b: &_| noted(&mut similarities, domain.similarity(a, b));
        returned += library.alternatives(point, K, cost, similarity).map_or(0, |plans| plans.len());
    }
    let whole = time_each(&points, |point| {
        let instance = domain.instance(point);
        library.alternatives(point, K, |plan| domain.cost(plan, &instance), |a, b| domain.similarity(a, b))
    });
    let [returned, cost_calls, similarity_calls] =
        [returned, costs.len(), similarities.len()].map(|count| count as f64 / points.len() as f64);
    let (mut costs, mut similarities) = (costs.into_iter(), similarities.into_iter());
    let own =
        time_each(&points, |point| library.alternatives(point, K, |_| costs.next()?, |_, _| similarities.next()?));
    format!("{returned:.1} | {cost_calls:.1} | {similarity_calls:.1} | {own:.2} | {whole:.2}")
}

/// How often a set of paths has a free one, when a second obstacle blocks the best.
fn fallbacks(grid: &Grid, [bare, library]: &Pair<Path>, first_blocks: Option<&Path>) -> String {
    let obstacles = |seed| random_points(grid, seed).map(|point| grid.instance(&point));
    let firsts = obstacles(4).filter(|first| first_blocks.is_none_or(|path| grid.cost(path, first).is_none()));
    let mut seconds = obstacles(5);
    let (mut free, mut trials, mut detours) = ([0u32; 4], 0, Vec::new());
    for first in firsts.take(FIRST_OBSTACLES) {
        let cost = |path: &Path| grid.cost(path, &first);
        let Ok(unlike) = library.alternatives(&first, K, cost, |a, b| grid.similarity(a, b)) else { continue };
        let listed = bare.alternatives(&first, K, cost, |a, b| grid.similarity(a, b)).unwrap_or_default();
        let mut all: Vec<_> = library.plans().iter().filter_map(|path| Some((cost(path)?, path))).collect();
        // Both sets start from the same path where several are shortest.
        all.sort_by(|a, b| a.0.total_cmp(&b.0).then(ptr::eq(b.1, unlike[0]).cmp(&ptr::eq(a.1, unlike[0]))));
        let all: Vec<&Path> = all.into_iter().map(|(_, path)| path).collect();
        detours.extend(unlike[1..].iter().map(|path| 100.0 * (path.length() / unlike[0].length() - 1.0)));

        let blocks_best = |second: &Obstacle| grid.cost(unlike[0], second).is_none();
        for second in seconds.by_ref().filter(blocks_best).take(SECOND_OBSTACLES_EACH) {
            trials += 1;
            for (count, paths) in free.iter_mut().zip([&unlike, &all[..K.min(all.len())], &listed, &all]) {
                *count += u32::from(paths.iter().any(|path| grid.cost(path, &second).is_some()));
            }
        }
    }
    let [unlike, cheapest, listed, any] = free.map(|count| 100.0 * f64::from(count) / f64::from(trials));
    let (ratio, detour) = (unlike / cheapest, detours.iter().sum::<f64>() / detours.len() as f64);
    format!("{unlike:.1}% | {cheapest:.1}% | {ratio:.1} | {listed:.1}% | {any:.1}% | {detour:.0}%")
}

fn random_points(domain: &impl Domain, seed: u64) -> impl Iterator<Item = Point> {
    let (space, mut rng) = (domain.space(), ChaCha8Rng::seed_from_u64(seed));
    std::iter::repeat_with(move || space.axes().iter().map(|axis| axis.at_fraction(rng.random())).collect())
}

fn noted<T: Copy>(notes: &mut Vec<T>, value: T) -> T {
    notes.push(value);
    value
}

/// The microseconds for one point, in the median batch.
fn time_each<T>(points: &[Point], mut ask: impl FnMut(&Point) -> T) -> f64 {
    let time_batch = |batch: &[Point]| microseconds(|| batch.iter().for_each(|point| drop(black_box(ask(point)))));
    median(points.chunks(BATCH).map(time_batch)) / BATCH as f64
}

fn microseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let _value = black_box(work());
    started.elapsed().as_secs_f64() * 1e6
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<(), Box<dyn Error>> {
    let filters = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut tables = Tables { filters, ..Tables::default() };

    tables.add_robot("depot", &Grid::depot(), REGIONS)?;
    if std::env::var_os("PLANLIB_DATA").is_some() {
        for (name, grid) in problems::longest_trips()? {
            tables.add_robot(name, &grid, REGIONS / 4)?;
        }
    }
    for (cities, new, regions) in
        [(100, 1, REGIONS), (20, 2, 1024), (20, 2, 16_384), (20, 2, REGIONS), (100, 2, 16_384)]
    {
        let tsp = Tsp::random(cities, 1)?.with_new_cities(new)?;
        tables.add(&format!("tour, {cities} + {new} cities"), &tsp, |cities| tsp.solve(cities), regions)?;
    }
    let knapsack = Knapsack::thesis(knapsack::Experiment::FourAxesWide);
    tables.add("knapsack, 2 new items", &knapsack, |items| knapsack.solve(items), REGIONS)?;
    let lifts = Elevators::thesis(elevators::Experiment::TwelveFloors);
    tables.add("elevators, 12 floors", &lifts, |starts| lifts.solve(starts), REGIONS)?;

    for (heading, rows) in [(FALLBACKS, tables.fallbacks), (TIMES, tables.times), (BUILDS, tables.builds)] {
        println!("{heading}\n{}\n", rows.join("\n"));
    }
    Ok(())
}
