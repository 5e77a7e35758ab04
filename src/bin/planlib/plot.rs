use anyhow::{Context, Error, Result, ensure};
use planlib::{PlanMap, analysis::MapPlot};
use serde_json::json;
use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use crate::files;

#[derive(clap::Args)]
pub struct Plot {
    /// The library
    library: PathBuf,
    /// Where to write the picture [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The axes across and up; one alone gives a strip [default: the first two that are not held]
    #[arg(long, value_names = ["ACROSS", "UP"], num_args = 1..=2)]
    axes: Vec<String>,
    /// Hold an axis at a value, as in --hold radius=1.5 [default: the middle of its range]
    #[arg(long, value_name = "AXIS=VALUE")]
    hold: Vec<String>,
    /// The title [default: the world's name]
    #[arg(long)]
    title: Option<String>,
}

impl Plot {
    pub fn run(self, json: bool) -> Result<()> {
        let output = self.output.filter(|path| path.as_os_str() != "-");
        ensure!(!json || output.is_some(), "--json needs --output, or it would be mixed into the picture");
        output.iter().try_for_each(|output| files::check_output(output, [&self.library]))?;
        let map = files::load(&self.library, PlanMap::from_bytes)?;
        let names = map.space().names();
        // `x,y` is two axes, unless one has that very name.
        let drawn = self.axes.iter().flat_map(|it| it.split(|letter| letter == ',' && !names.contains(&it.as_str())));
        let mut plot = self.title.into_iter().fold(MapPlot::new(&map).axes(drawn), MapPlot::title);
        for setting in &self.hold {
            let mut axes = map.space().axes().iter();
            let found = axes.find_map(|axis| Some((axis, setting.strip_prefix(axis.name())?.strip_prefix('=')?)));
            let (axis, value) =
                found.with_context(|| format!("--hold needs AXIS=VALUE with one of {names:?}, not {setting:?}"))?;
            plot = plot.hold(axis.name(), axis.parse(value).map_err(Error::msg).context("--hold")?);
        }
        let svg = plot.to_svg()?;
        let Some(output) = output else { return Ok(stdout().write_all(svg.as_bytes())?) };
        files::replace(&output, svg.as_bytes())?;
        if json {
            writeln!(stdout(), "{}", json!({ "output": output.to_string_lossy(), "bytes": svg.len() }))?;
        }
        Ok(())
    }
}
