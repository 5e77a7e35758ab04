//! What a built library's map shows (Holder 2016, section 6.4). Nothing here needs the plans or the domain.
//!
//! Each question has a file. They share the map's splits as a `tree`, `cells` to turn those into values and shares, and
//! `words` to print them.

pub(super) mod cells;
mod coverage;
mod leeway;
mod stretch;
mod summary;
pub(super) mod tree;
mod volatility;
pub(super) mod words;

pub use coverage::{Coverage, Gap};
pub use leeway::{Edge, Leeway, Reach};
pub use stretch::Stretch;
pub use summary::Summary;
pub use volatility::Volatility;
