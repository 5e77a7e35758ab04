//! The Rust side of the Python package's tests and benchmark.
//!
//! | Arguments | Does |
//! |---|---|
//! | `build FOLDER` | builds the gates of `bindings/python/tests/gates.py`, and writes a blob for each plan type |
//! | `answer BLOB READINGS` | loads the gates for its own world, and prints a plan or a miss for each reading |
//! | `answer-ints`, `answer-floats` | the same for flat plans |
//! | `time BLOB READINGS` | prints the seconds that it takes to look all readings up, at best |

use planlib::{Axis, Builder, Domain, PlanLibrary, PlanMap, Point, Region, Space, WorldId};
use serde::{Serialize, de::DeserializeOwned};
use std::{collections::BTreeMap, env, error::Error, fmt::Debug, fs, hint::black_box, path::Path, time::Instant};

type Rows = Vec<Vec<f64>>;

/// Where each gate is, and the most tonnes that it takes.
const GATES: [(f64, i64); 4] = [(1.0, 3), (3.5, 8), (6.0, 5), (9.0, 7)];

struct Gates;

impl Domain for Gates {
    type Instance = Point;
    type Plan = Rows;

    fn world(&self) -> WorldId {
        WorldId::new("test.gates/1", &BTreeMap::from([("gates", GATES.to_vec())]))
    }

    fn space(&self) -> Space {
        Space::new([Axis::real("x", 0.0..=10.0, 256), Axis::int("tonnes", 1..=9)])
    }

    fn instance(&self, point: &[f64]) -> Point {
        point.into()
    }

    fn cost(&self, plan: &Rows, at: &Point) -> Option<f64> {
        (at[1] <= plan[0][1]).then_some(1.0 + (at[0] - plan[0][0]).abs())
    }

    fn holds_over(&self, plan: &Rows, region: &Region) -> bool {
        region.max()[1] <= plan[0][1]
    }
}

fn build(folder: &Path) -> Result<(), Box<dyn Error>> {
    let solve = |at: &Point| {
        let plans = GATES.map(|(x, tonnes)| vec![vec![x, tonnes as f64], vec![x, 0.0], vec![5.0, -1.0]]);
        let priced = plans.into_iter().filter_map(|plan| Some((Gates.cost(&plan, at)?, plan)));
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plan)| plan)
    };
    let library = Builder::new(&Gates, solve).solver_calls(24).cost_calls(5000).build()?.library;
    macro_rules! write {
        ($name:literal, $convert:expr) => {
            fs::write(folder.join($name), library.clone().map_plans($convert)?.to_bytes()?)?
        };
    }
    write!("rows", |plan| plan);
    write!("floats", |plan| plan.concat());
    write!("ints", |plan| Vec::from_iter(plan.concat().into_iter().map(|number| number as i64)));
    write!("pairs", |plan| Vec::from_iter(plan.into_iter().map(|row| [row[0] as f32, row[1] as f32])));
    write!("text", |plan| format!("{plan:?}"));
    Ok(())
}

fn answer<P: Debug + Serialize + DeserializeOwned>(blob: &[u8], readings: &[f64]) -> Result<(), Box<dyn Error>> {
    let library = PlanLibrary::<P>::load(blob, Gates.world(), &Gates.space())?;
    let answers = readings.chunks(2).map(|reading| match library.lookup(reading) {
        Ok(plan) => format!("{plan:?}\n"),
        Err(miss) => format!("{}\n", miss.name()),
    });
    print!("{}", String::from_iter(answers));
    Ok(())
}

fn time(map: &PlanMap, readings: &[f64]) {
    let mut ids = vec![0; readings.len() / map.space().axes().len()];
    let times = (0..50).map(|_| {
        let (started, mut row, ids) = (Instant::now(), 0, black_box(&mut ids[..]));
        map.lookup_rows(readings, move |answer| {
            ids[row] = answer.map_or(-1, |id| id.index() as i32);
            row += 1;
        });
        started.elapsed()
    });
    println!("{}", times.min().unwrap_or_default().as_secs_f64());
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [command, blob, readings] = &arguments[..] else { return build(Path::new(&arguments[1])) };
    let (blob, readings) = (fs::read(blob)?, fs::read(readings)?);
    let readings = Vec::from_iter(readings.as_chunks().0.iter().copied().map(f64::from_ne_bytes));
    match command.as_str() {
        "answer" => answer::<Rows>(&blob, &readings)?,
        "answer-ints" => answer::<Vec<i64>>(&blob, &readings)?,
        "answer-floats" => answer::<Vec<f64>>(&blob, &readings)?,
        "time" => time(&PlanMap::from_bytes(&blob)?, &readings),
        _ => Err(format!("there is no command {command}"))?,
    }
    Ok(())
}
