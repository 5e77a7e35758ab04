//! Draws the pictures of the manual: the delivery map, the robot's map, and loss against solver calls.
//!
//! ```sh
//! cargo run --release --features plot --example pictures -- DIRECTORY
//! ```

use planlib::{
    Builder,
    analysis::{Comparison, LossPlot, MapPlot, Survey},
    approx::{Adaptive, Sbe, Sc, ScActive, ScBias, Sss},
    domains::{grid::Grid, tsp::Tsp},
};
use std::{env, error::Error, fs, path::PathBuf};

type Picture = Result<String, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(env::args_os().nth(1).ok_or("usage: pictures DIRECTORY")?);
    fs::create_dir_all(&directory)?;
    for (name, draw) in [("delivery.svg", delivery as fn() -> Picture), ("robot.svg", robot), ("loss.svg", loss)] {
        fs::write(directory.join(name), draw()?)?;
    }
    Ok(())
}

/// The library of the manual's first page.
fn delivery() -> Picture {
    let town = Tsp::random(20, 1)?;
    let library = Builder::new(&town, |new_stop| town.solve(new_stop)).solver_calls(50).build()?.library;
    let stops = town.old_tour().iter().chain(town.old_tour().first());
    let old_tour = stops.map(|&stop| town.town().cities()[usize::from(stop)]);
    let plot = MapPlot::new(library.map()).title("Which tour a new stop at (x, y) gets");
    Ok(plot.line("the tour of the 20 old stops", old_tour).to_svg()?)
}

fn robot() -> Picture {
    let grid = Grid::depot();
    let library = Builder::new(&grid, |seen| grid.solve(seen)).max_regions(16_000).build()?.library;
    let old_path = grid.original_path().corners().iter().map(|corner| corner.map(f64::from));
    let plot = MapPlot::new(library.map()).hold("radius", 1.5).title("Which path an obstacle at (x, y) gets");
    Ok(plot.line("the path with no obstacle", old_path).to_svg()?)
}

fn loss() -> Picture {
    let town = Tsp::random(50, 1)?;
    let reference = Survey::new(&town, |new_stop| town.solve(new_stop)).max_points(1000).run()?;
    let results = Comparison::new(&reference)
        .approximator(Adaptive::default())
        .approximator(Sss::default())
        .approximator(Sbe::default())
        .approximator(Sc::default())
        .approximator(ScBias::default())
        .approximator(ScActive::default())
        .online("cheapest insertion", |new_stop| town.cheapest_insertion(new_stop))
        .solver_calls([10, 20, 50, 100])
        .seeds(0..3)
        .run()?;
    Ok(LossPlot::new(&results).title("One new stop among 50").to_svg()?)
}
