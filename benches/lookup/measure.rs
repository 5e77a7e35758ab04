//! Every measure of one case.

use bincode::{config::standard, serde::encode_to_vec};
use planlib::{Domain, PlanLibrary};
use std::{hint::black_box, time::Duration};

use crate::{
    callers,
    support::{
        case::Case,
        peer::{Peer, rstar_variants},
        table::CellTable,
        timing::{BATCH, Timer, ask_each, ask_in_chain, quantile, time},
    },
};

/// Our figure beside that of the best variant of rstar.
pub struct Versus {
    pub ours: f64,
    pub rstar: f64,
    pub variant: String,
}

impl Versus {
    pub fn ratio(&self) -> f64 {
        self.rstar / self.ours
    }
}

/// Times are in nanoseconds, and NaN where they were not taken.
pub struct Figures {
    pub name: String,
    pub axes: usize,
    pub regions: usize,
    pub plans: usize,
    pub independent: Versus,
    pub chained: Versus,
    pub table: f64,
    /// The 99.9th percentile of single lookups, with the clock's own time in it.
    pub tail: f64,
    pub clock: f64,
    pub index_bytes: usize,
    pub short_list_bytes: usize,
    /// Against the smallest tree that holds the regions' own bounds, as `regions()` gives them.
    pub blob: Versus,
    /// Against the smallest tree of any kind.
    pub blob_to_smallest: Versus,
    /// Against the tree that loads fastest, of those in the regions' own bounds and of all.
    pub load: [Versus; 2],
    pub callers: callers::Times,
}

pub fn measure<D: Domain, const N: usize>(timer: &mut Timer, case: &Case<D::Plan, N>, domain: &D) -> Figures {
    let Case { name, library, queries, .. } = case;
    let variants = rstar_variants(case);
    let peers = || variants.iter().map(|variant| &**variant);
    let in_f64 = || peers().filter(|peer| peer.name().starts_with("f64"));
    let lookup = |query: &[f64; N]| library.lookup(query).ok();

    let (fastest, _) = least(peers(), |peer| trial(9, |nth| peer.ask_each(&queries[nth * BATCH..][..BATCH])));
    let independent = Versus {
        ours: timer.per_query(name, "lookup", queries, |batch| ask_each(batch, lookup)),
        rstar: timer.per_query(name, "rstar", queries, |batch| fastest.ask_each(batch)),
        variant: fastest.name(),
    };
    let chained = Versus {
        ours: timer.per_query(name, "lookup chained", queries, |batch| ask_in_chain(batch, lookup)),
        rstar: timer.per_query(name, "rstar chained", queries, |batch| fastest.ask_in_chain(batch)),
        variant: fastest.name(),
    };
    let table = CellTable::new(case).map_or(f64::NAN, |table| {
        timer.per_query(name, "table", queries, |batch| ask_each(batch, |query| case.plan(table.find(query))))
    });
    // The peers have just pushed the library out of the caches.
    ask_each(queries, lookup);
    let mut singles: Vec<_> = queries.iter().map(|&query| time(|| lookup(black_box(&query)))).collect();
    let mut empty: Vec<_> = queries.iter().map(|_| time(|| ())).collect();

    let plan_bytes = encode_to_vec(library.plans(), standard()).expect("the plans encode");
    let blob_against = |(peer, tree_bytes): (&dyn Peer<N>, f64)| Versus {
        ours: case.blob.len() as f64,
        rstar: tree_bytes + plan_bytes.len() as f64,
        variant: peer.name(),
    };
    let size = |peer: &dyn Peer<N>| peer.bincoded_bytes() as f64;
    let load_time = |peer: &dyn Peer<N>| trial(3, |_| peer.bulk_load());
    Figures {
        name: name.clone(),
        axes: N,
        regions: library.map().region_count(),
        plans: library.plans().len(),
        independent,
        chained,
        table,
        tail: quantile(&mut singles, 0.999),
        clock: quantile(&mut empty, 0.5),
        index_bytes: library.map().index_bytes(),
        short_list_bytes: library.map().short_list_bytes(),
        blob: blob_against(least(in_f64(), size)),
        blob_to_smallest: blob_against(least(peers(), size)),
        load: load(timer, case, [least(in_f64(), load_time).0, least(peers(), load_time).0], &plan_bytes),
        callers: callers::measure(timer, case, domain),
    }
}

fn load<P, const N: usize>(
    timer: &mut Timer,
    case: &Case<P, N>,
    peers: [&dyn Peer<N>; 2],
    plan_bytes: &[u8],
) -> [Versus; 2]
where
    P: serde::Serialize + serde::de::DeserializeOwned,
{
    let (world, axes) = (case.library.map().world(), case.library.space().names());
    let from_bytes = || PlanLibrary::<P>::from_bytes(black_box(&case.blob), world, &axes).unwrap();
    let decode_plans = || bincode::serde::decode_from_slice::<Vec<P>, _>(black_box(plan_bytes), standard()).unwrap();
    let ours = timer.run(&case.name, "from_bytes", || time(from_bytes));
    [("bulk load f64", peers[0]), ("bulk load", peers[1])].map(|(name, peer)| {
        let rstar = timer.run(&case.name, name, || time(decode_plans) + peer.bulk_load());
        Versus { ours, rstar, variant: peer.name() }
    })
}

/// The shortest of a few runs, to choose among variants by.
fn trial(runs: usize, run: impl Fn(usize) -> Duration) -> f64 {
    (0..runs).map(run).min().unwrap_or_default().as_secs_f64()
}

fn least<T: Copy>(options: impl Iterator<Item = T>, figure: impl Fn(T) -> f64) -> (T, f64) {
    options.map(|option| (option, figure(option))).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a variant")
}
