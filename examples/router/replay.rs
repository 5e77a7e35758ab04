//! Replays changes of traffic and links, for a library and for the usual ways of routing.

use planlib::{
    Domain, PlanLibrary,
    analysis::Loss,
    domains::network::{Matrix, Network, Routing, Traffic},
};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    error::Error,
    fmt,
    time::{Duration, Instant},
};

/// A matrix of the later traffic, but not its first, and the links that are down.
pub type Change = (usize, Vec<usize>);

type Method<'a> = dyn Fn(&Change, &Traffic) -> Option<Cow<'a, Routing>> + 'a;

pub struct Score {
    pub method: &'static str,
    /// Of the fullest link, on average.
    pub load: f64,
    pub loss: Loss,
    /// The median time from the raw numbers to a routing.
    pub latency: Duration,
}

pub struct Scores {
    pub program: Score,
    pub baselines: Vec<Score>,
    pub lookup: Score,
    pub lookup_best: Score,
}

/// No change may cut the network. Every method has the same solver, and knows only the `earlier` traffic.
pub fn replay(
    network: &Network,
    library: &PlanLibrary<Routing>,
    [earlier, later]: [&[Matrix]; 2],
    changes: &[Change],
) -> Result<Scores, Box<dyn Error>> {
    let nodes = network.nodes().len();
    let numbers = |matrix: &Matrix| Vec::from_iter((0..nodes * nodes).map(|it| matrix.demand(it / nodes, it % nodes)));
    let solve = |matrices: &[Matrix], down: &[usize]| -> Result<Routing, Box<dyn Error>> {
        let each: Vec<Traffic> =
            matrices.iter().map(|matrix| network.traffic(matrix, down)).collect::<Result<_, _>>()?;
        let blend = network.blend(&Vec::from_iter(&each)).ok_or("there is no traffic")?;
        Ok(network.solve(&blend).ok_or("the network is cut")?)
    };
    let mut mean = vec![0.0; nodes * nodes];
    for matrix in earlier {
        mean.iter_mut().zip(numbers(matrix)).for_each(|(mean, size)| *mean += size / earlier.len() as f64);
    }
    let (mean, tuned) = ([network.matrix(&mean)?], solve(earlier, &[])?);
    let (mut table, mut last) = (BTreeMap::new(), BTreeMap::new());
    for (step, down) in changes {
        if !table.contains_key(down) {
            table.insert(down, solve(&mean, down)?);
        }
        if !last.contains_key(step) {
            last.insert(step, solve(&later[step - 1..*step], &[])?);
        }
    }

    let mut optima = Vec::new();
    let mut score = |method, route: &Method<'_>| {
        let (mut loads, mut times) = (Vec::new(), Vec::new());
        for change @ (step, down) in changes {
            let (measured, started) = (numbers(&later[*step]), Instant::now());
            let traffic = network.traffic(&network.matrix(&measured)?, down)?;
            let routing = route(change, &traffic);
            times.push(started.elapsed());
            loads.push(routing.and_then(|routing| network.cost(&routing, &traffic)));
        }
        if optima.is_empty() {
            optima.extend(loads.iter().flatten());
        }
        times.sort_unstable();
        let load = loads.iter().flatten().sum::<f64>() / loads.iter().flatten().count() as f64;
        let loss = Loss::of(optima.iter().copied().zip(loads));
        Ok::<_, Box<dyn Error>>(Score {
            method,
            load,
            loss,
            latency: times.get(times.len() / 2).copied().unwrap_or_default(),
        })
    };
    let rescaled = |routing, traffic: &Traffic| network.repair(routing, traffic).map(Cow::Owned);
    Ok(Scores {
        program: score("the linear program", &|_, now| network.solve(now).map(Cow::Owned))?,
        baselines: vec![
            score("shortest paths", &|_, now| network.shortest_paths(now).map(Cow::Owned))?,
            score("one plan tuned on the history, rescaled", &|_, now| rescaled(&tuned, now))?,
            score("the program's last answer, rescaled", &|(step, _), now| rescaled(&last[step], now))?,
            score("a plan for each failure, for the mean matrix", &|(_, down), _| Some(Cow::Borrowed(&table[down])))?,
        ],
        lookup: score("`lookup`", &|_, now| library.lookup(now).ok().map(Cow::Borrowed))?,
        lookup_best: score("`lookup_best`, by `route`", &|_, now| network.route(library, now).ok())?,
    })
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "| {:44} | {:>10} | {:>7} | {:>7} | {:>6} | {:>8} |",
            "Method", "Load", "Loss", "Worst", "Misses", "Latency"
        )?;
        writeln!(f, "|{:-<46}|{:-<12}|{:-<9}|{:-<9}|{:-<8}|{:-<10}|", "", "", "", "", "", "")?;
        for Score { method, load, loss, latency } in
            self.baselines.iter().chain([&self.lookup, &self.lookup_best, &self.program])
        {
            let (mean, worst, misses) = (100.0 * loss.mean, 100.0 * loss.worst, loss.misses);
            writeln!(f, "| {method:44} | {load:10.3} | {mean:6.2}% | {worst:6.1}% | {misses:6} | {latency:>8.1?} |")?;
        }
        Ok(())
    }
}
