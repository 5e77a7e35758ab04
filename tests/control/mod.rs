//! What a control loop needs of a library, and the settings that tune a build.

mod audit;
mod keeping;
mod margins;
mod more_calls;
mod size;
mod slower_lookups;
mod truth;
mod weighting;
