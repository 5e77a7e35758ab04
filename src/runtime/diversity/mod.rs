//! Retrieves cases that suit a query and differ from each other (Coman and Muñoz-Avila, "Case-based Plan Diversity").
//!
//! | The paper's method | Call on a [`Retrieval`] |
//! |---|---|
//! | state diversity through similarity clusters (SDSC) | [`similarity_clusters`](Retrieval::similarity_clusters) |
//! | plan diversity through greedy selection (PDGS) | [`greedy_selection`](Retrieval::greedy_selection) |
//! | bounded greedy by state | [`bounded_greedy`](Retrieval::bounded_greedy), comparing states |
//! | plan-diversity bounded greedy (PBGA) | [`bounded_greedy`](Retrieval::bounded_greedy), comparing plans |
//!
//! For unlike plans out of a library, see [`PlanLibrary::alternatives`](crate::PlanLibrary::alternatives).

pub(crate) mod greedy;
mod retrieval;

pub use retrieval::{Retrieval, Thresholds};
