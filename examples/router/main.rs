//! A routing controller. It builds a library from one week's traffic, and replays the next week while links fail and
//! come back. At each change it looks a routing up, and it ends with the load and the latency beside other methods.
//!
//! ```sh
//! cargo run --release --features network --example router [SNDLIB_NETWORK EARLIER_ROWS LATER_ROWS]
//! ```

mod replay;
#[path = "../support/mod.rs"]
mod support;
mod synthetic;

use planlib::{
    Builder, Domain, PlanLibrary,
    domains::network::{Link, Network, NetworkError},
    rand::{RngExt, SeedableRng},
    rand_chacha::ChaCha8Rng,
};
use std::{
    error::Error,
    io::{Write, stdout},
    process::ExitCode,
};

const USAGE: &str = "usage: router [SNDLIB_NETWORK EARLIER_ROWS LATER_ROWS]";
/// A matrix for each quarter of an hour.
const WEEK: usize = 7 * 24 * 4;
const CHANGES_SHOWN: usize = 6;

fn main() -> ExitCode {
    support::exit_code(run())
}

fn run() -> Result<(), Box<dyn Error>> {
    let out = &mut stdout();
    let (network, earlier, later) = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            let network = built_in()?;
            let mut earlier =
                synthetic::traffic(&network, |from, to| ((1 + from % 3) * (1 + to % 4)) as f64, 2 * WEEK)?;
            let later = earlier.split_off(WEEK);
            (network, earlier, later)
        }
        [flag] if flag == "-h" || flag == "--help" => return Ok(writeln!(out, "{USAGE}")?),
        [network, earlier, later] => {
            let network = Network::read_sndlib(network)?;
            let (earlier, later) = (network.read_matrices(earlier)?, network.read_matrices(later)?);
            (network, earlier, later)
        }
        _ => return Err(USAGE.into()),
    };
    if later.len() < 2 {
        return Err("the later traffic needs at least two matrices".into());
    }
    let network = network.with_failures(2)?;

    // Offline.
    let history = network.history(&earlier)?;
    let builder = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history);
    let built = builder.solver_calls(network.solver_calls()).on_progress(support::progress_bar()).build()?;
    writeln!(out, "{}\n", built.report)?;

    // In the controller.
    let library = PlanLibrary::load(&built.library.to_bytes()?, network.world(), &network.space())?;
    let changes = failures(&network, later.len());
    for (step, down) in changes.chunk_by(|a, b| a.1 == b.1).map(|spell| &spell[0]).take(CHANGES_SHOWN) {
        let traffic = network.traffic(&later[*step], down)?;
        let routing = network.route(&library, &traffic)?;
        let load = network.cost(&routing, &traffic).ok_or("the routing uses a dead link")?;
        let names: Vec<_> = down.iter().map(|&link| &network.links()[link].name).collect();
        writeln!(out, "matrix {step:4}: down {names:?}, {} paths, load {load:.3}", routing.paths().count())?;
    }
    let scores = replay::replay(&network, &library, [&earlier, &later], &changes)?;
    Ok(write!(out, "\nOver {} changes:\n\n{scores}", changes.len())?)
}

/// A ring of eight towns, with four thinner links across it.
fn built_in() -> Result<Network, NetworkError> {
    let towns = ["A", "B", "C", "D", "E", "F", "G", "H"];
    let ring = (0..8).map(|town| ([town, (town + 1) % 8], 100.0));
    let links = ring.chain([[0, 3], [1, 5], [2, 6], [4, 7]].map(|ends| (ends, 60.0)));
    let name = |ends: [usize; 2]| ends.map(|town| towns[town]).concat();
    Network::new(towns, links.map(|(ends, capacity)| Link { name: name(ends), ends, capacity, weight: 1.0 }))
}

/// Links fail and are mended at random. At most two are down, and never so that the network is cut.
fn failures(network: &Network, steps: usize) -> Vec<replay::Change> {
    let (mut rng, mut down) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    let change = |step| {
        down.retain(|_| rng.random_bool(0.9));
        let link = rng.random_range(0..network.links().len());
        if rng.random_bool(0.1)
            && down.len() < 2
            && !down.contains(&link)
            && network.survives(&[&down[..], &[link]].concat())
        {
            down.push(link);
            down.sort_unstable();
        }
        (step, down.clone())
    };
    (1..steps).map(change).collect()
}
