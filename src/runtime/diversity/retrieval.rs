use alloc::vec::Vec;
use siphasher::sip::SipHasher13;

use super::greedy::{Candidate, pick};

/// Cases ranked by their similarity to a query, from which each method retrieves up to `k`.
///
/// A similarity runs from 0 (nothing in common) to 1 (the same). Every method returns the most similar case first,
/// and no case twice.
///
/// ```
/// use planlib::diversity::Retrieval;
///
/// // A case is the load that a plan was made for, and its route.
/// let cases = [(10.0, "north"), (9.5, "north"), (8.0, "south"), (1.0, "east")];
/// let retrieval = Retrieval::new(&cases, |&(load, _)| load / 10.0, 7);
/// let routes = retrieval.bounded_greedy(2, 0.5, |a, b| if a.1 == b.1 { 1.0 } else { 0.0 });
/// assert_eq!(routes, [&(10.0, "north"), &(8.0, "south")]);
/// ```
#[derive(Clone, Debug)]
pub struct Retrieval<C> {
    ranked: Vec<Ranked<C>>,
}

#[derive(Clone, Debug)]
struct Ranked<C> {
    case: C,
    to_query: f64,
    /// A random number that breaks ties.
    lot: u64,
}

/// What a case must exceed for [`Retrieval::greedy_selection`] to go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    /// Its mean distance to the cases chosen so far: the paper's Δ.
    pub diversity: f64,
    /// Its similarity to the query: the paper's Δ′.
    pub similarity: f64,
}

/// The paper's 0.3 and 0.5.
impl Default for Thresholds {
    fn default() -> Self {
        Self { diversity: 0.3, similarity: 0.5 }
    }
}

impl<C: Copy> Retrieval<C> {
    /// Ranks the cases, which are references or indices. The seed orders those that tie, alike on every platform.
    /// A case whose similarity is NaN is left out.
    pub fn new(cases: impl IntoIterator<Item = C>, mut similarity_to_query: impl FnMut(C) -> f64, seed: u64) -> Self {
        let lots = (0u64..).map(|place| SipHasher13::new_with_keys(seed, 0).hash(&place.to_le_bytes()));
        // Adding zero turns -0.0 into 0.0, so that the two tie.
        let mut ranked: Vec<_> = (cases.into_iter().zip(lots))
            .map(|(case, lot)| Ranked { case, to_query: similarity_to_query(case) + 0.0, lot })
            .filter(|ranked| !ranked.to_query.is_nan())
            .collect();
        ranked.sort_unstable_by(|a, b| b.to_query.total_cmp(&a.to_query).then(a.lot.cmp(&b.lot)));
        Self { ranked }
    }

    /// Keeps only the `count` cases most similar to the query. That is the bound of
    /// [`bounded_greedy`](Self::bounded_greedy), which otherwise weighs every case, as the paper does.
    #[must_use]
    pub fn nearest(mut self, count: usize) -> Self {
        self.ranked.truncate(count);
        self
    }

    /// SDSC: a random case from each of the first `k` clusters. A cluster's cases are equally similar to the query.
    #[doc(alias = "SDSC")]
    pub fn similarity_clusters(&self, k: usize) -> Vec<C> {
        self.ranked.chunk_by(|a, b| a.to_query == b.to_query).take(k).map(|cluster| cluster[0].case).collect()
    }

    /// PDGS: takes cases in order of rank, and stops at the first that does not exceed both thresholds.
    #[doc(alias = "PDGS")]
    pub fn greedy_selection(
        &self,
        k: usize,
        thresholds: Thresholds,
        mut plan_similarity: impl FnMut(C, C) -> f64,
    ) -> Vec<C> {
        let mut chosen = Vec::new();
        for &Ranked { case, to_query, .. } in self.ranked.iter().take(k) {
            let mut next = Candidate::new(case);
            chosen.iter().for_each(|&earlier| next.compare(plan_similarity(earlier, case)));
            let passes = to_query > thresholds.similarity && next.mean_distance() > thresholds.diversity;
            if !(passes || chosen.is_empty()) {
                break;
            }
            chosen.push(case);
        }
        chosen
    }

    /// Bounded greedy: takes, each time, the case with the greatest
    /// `alpha` × similarity to the query + (1 − `alpha`) × mean distance to the cases chosen so far.
    ///
    /// With a `similarity` of states this is the method of recommender systems, and with one of plans it is PBGA.
    /// `alpha` runs from 0 to 1; the paper uses 0.5. Of cases that tie, the higher in rank is taken.
    #[doc(alias = "PBGA")]
    pub fn bounded_greedy(&self, k: usize, alpha: f64, mut similarity: impl FnMut(C, C) -> f64) -> Vec<C> {
        let mut candidates: Vec<_> = self.ranked.iter().map(Candidate::new).collect();
        let quality = |next: &Candidate<&Ranked<C>>| alpha * next.item.to_query + (1.0 - alpha) * next.mean_distance();
        let picked = pick(&mut candidates, k, |a, b| similarity(a.case, b.case), quality);
        picked.iter().map(|picked| picked.item.case).collect()
    }
}
