//! A library under test, with queries for it.

use planlib::{Builder, Domain, PlanLibrary, Region};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{env, fs, path::PathBuf};

/// Too many for a branch predictor to learn.
const QUERIES: usize = 1 << 18;

/// A library over `N` axes.
pub struct Case<P, const N: usize> {
    pub name: String,
    pub blob: Vec<u8>,
    /// Loaded from the blob.
    pub library: PlanLibrary<P>,
    /// The regions that have an answer, with its index.
    pub regions: Vec<(Region, u32)>,
    /// Independent and uniform over the space.
    pub queries: Vec<[f64; N]>,
}

impl<P: serde::Serialize + serde::de::DeserializeOwned, const N: usize> Case<P, N> {
    /// Builds the library, or reads it from the folder that `PLANLIB_BENCH_CACHE` names and an earlier run filled.
    pub fn new<D: Domain<Plan = P>>(name: &str, domain: &D, builder: Builder<'_, D>) -> Self {
        let cached = env::var_os("PLANLIB_BENCH_CACHE").map(|folder| PathBuf::from(folder).join(name));
        let blob = cached.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_else(|| {
            let blob = builder.build().expect("the case builds").library.to_bytes().expect("the case saves");
            if let Some(path) = &cached {
                fs::write(path, &blob).expect("PLANLIB_BENCH_CACHE is a folder");
            }
            blob
        });
        let space = domain.space();
        let library = PlanLibrary::from_bytes(&blob, domain.world(), &space.names()).expect("the case loads");
        let regions = library.map().regions().filter_map(|(region, plan)| Some((region, plan.ok()?.index() as u32)));
        let axes: &[_; N] = space.axes().try_into().expect("the case has N axes");
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let queries = (0..QUERIES).map(|_| axes.each_ref().map(|axis| axis.at_fraction(rng.random()))).collect();
        Self { name: name.into(), blob, regions: regions.collect(), library, queries }
    }
}

impl<P, const N: usize> Case<P, N> {
    /// The plan that a peer's answer names.
    #[inline(always)]
    pub fn plan(&self, index: Option<u32>) -> Option<&P> {
        self.library.plans().get(index? as usize)
    }

    /// The share of some queries on which a peer gives the library's answer.
    pub fn agreement(&self, peer: impl Fn(&[f64; N]) -> Option<u32>) -> f64 {
        let sample = &self.queries[..2000];
        let expected = |query| self.library.lookup_id(query).ok().map(|plan| plan.index() as u32);
        sample.iter().filter(|&query| peer(query) == expected(query)).count() as f64 / sample.len() as f64
    }
}
