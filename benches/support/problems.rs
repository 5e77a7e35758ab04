//! The problems that come from public data sets.

// Each benchmark uses some of them.
#![allow(dead_code)]

use planlib::domains::{
    grid::{Grid, Map, Scenario},
    knapsack::Stock,
    tsp::{Town, Tsp},
};
use std::path::PathBuf;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Each MovingAI map and its scenario.
const MAPS: [(&str, &str); 5] = [
    ("arena", "arena.map.scen"),
    ("den312d", "den312d-random-1.scen"),
    ("room-64-64-8", "room-64-64-8-random-1.scen"),
    ("warehouse-10-20-10-2-1", "warehouse-10-20-10-2-1-random-1.scen"),
    ("Berlin_1_256", "Berlin_1_256-random-1.scen"),
];

fn data(folder: &str, file: &str) -> Outcome<PathBuf> {
    let root = std::env::var_os("PLANLIB_DATA").ok_or("set PLANLIB_DATA to the data folder")?;
    Ok(PathBuf::from(root).join(folder).join(file))
}

pub fn tsplib(name: &str) -> Outcome<Tsp> {
    Ok(Tsp::new(Town::read_tsplib(data("tsplib", &format!("{name}.tsp"))?)?))
}

pub fn pisinger(name: &str) -> Outcome<Stock> {
    Ok(Stock::read_pisinger(data("knapsack", name)?)?)
}

/// The longest trip on each map, with an obstacle of radius 0.5 to 3.
pub fn longest_trips() -> Outcome<Vec<(&'static str, Grid)>> {
    let trip = |(name, scenario)| {
        let (map, scenario) =
            (Map::read(data("movingai", &format!("{name}.map"))?)?, Scenario::read(data("movingai", scenario)?)?);
        Ok((name, Grid::for_trip(map, scenario.longest())?.with_radius(0.5..=3.0)?))
    };
    MAPS.into_iter().map(trip).collect()
}
