//! The plan type of the golden files, with every kind of value that holds others. It must never change.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub number: u32,
    pub name: String,
    pub steps: Vec<Step>,
    pub speed_limits: BTreeMap<char, f32>,
    pub fallback: Option<Box<Route>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Wait,
    Turn(i16),
    Signal(bool, [u8; 2]),
    Drive { metres: f64, beacon: u64 },
}
