use plotters::prelude::*;
use std::collections::BTreeSet;

use super::{
    PlotError,
    colours::{self, rgb},
    figure::{Figure, INK, Mark, WIDTH},
    raster::Raster,
    scale::{Scale, position},
};
use crate::{
    PlanMap, Point,
    analysis::map::{
        tree::{Answer, Tree},
        words,
    },
    runtime::space::CellBox,
};

/// The height of a map over one axis, in pixels.
const STRIP_HEIGHT: u32 = 64;
/// Past this many solved points, their dots shrink so that they do not hide the map.
const MOST_LARGE_DOTS: usize = 500;
const MOST_DOTS: usize = 5000;
const ELSEWHERE: colours::Colour = 0x999999;

/// Draws which plan a library gives over two axes, with the others held fixed.
///
/// Plans that touch differ in colour, misses are dark, and solved points are dots. The picture stays under 500 KB
/// for any number of regions: where cells are finer than it can show, a pixel takes the plan at its centre, or a miss
/// if it holds any.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, analysis::MapPlot, domains::grid::Grid};
///
/// let grid = Grid::depot();
/// let library = Builder::new(&grid, |seen| grid.solve(seen)).solver_calls(20).max_regions(500).build()?.library;
/// let svg = MapPlot::new(library.map()).axes(["x", "y"]).hold("radius", 1.0).title("Detours").to_svg()?;
/// assert!(svg.contains("radius = 1"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MapPlot<'a> {
    map: &'a PlanMap,
    drawn: Vec<String>,
    held: Vec<(String, f64)>,
    title: String,
    lines: Vec<(String, Vec<[f64; 2]>)>,
}

/// The plane that a picture shows.
struct Slice {
    /// The axes across and up.
    drawn: [Option<usize>; 2],
    /// The value of each axis that is not drawn.
    point: Point,
    cells: CellBox,
}

impl<'a> MapPlot<'a> {
    /// A picture of the first two axes that are not held, with the others at the middle of their ranges.
    pub fn new(map: &'a PlanMap) -> Self {
        Self { map, drawn: Vec::new(), held: Vec::new(), title: map.world().name().into(), lines: Vec::new() }
    }

    /// The axis that runs across, and the one that runs up. One name alone gives a strip.
    pub fn axes(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { drawn: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Holds an axis at a value. A choice is the index of its label.
    pub fn hold(mut self, axis: impl Into<String>, value: f64) -> Self {
        self.held.push((axis.into(), value));
        self
    }

    /// The title. The default is the world's name.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws a line, such as the old route, through points given in the units of the two axes drawn.
    pub fn line(mut self, name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.lines.push((name.into(), points.into_iter().collect()));
        self
    }

    /// The picture, as an SVG document.
    ///
    /// # Errors
    /// If an axis or a held value does not exist, an axis is named twice, or there are not one or two to draw.
    pub fn to_svg(&self) -> Result<String, PlotError> {
        let (slice, axes) = (self.slice()?, self.map.space().axes());
        let [across, up] = slice.drawn.map(|axis| axis.map(|axis| Scale::of_axis(&axes[axis])).unwrap_or_default());
        let height = if slice.drawn[1].is_some() { WIDTH } else { STRIP_HEIGHT };
        let mut figure = Figure { title: self.title.clone(), across, up, height, ..Figure::default() };

        let held = (0..axes.len()).filter(|&axis| !slice.drawn.contains(&Some(axis)));
        figure.add_notes(held.map(|at| format!("{} = {}", axes[at].name(), words::value(&axes[at], slice.point[at]))));
        add_answers(&mut figure, &Raster::of(&Tree::of(self.map), &slice.cells, slice.drawn, WIDTH as usize));
        self.add_solved_points(&mut figure, &slice);
        figure.key.extend(self.lines.iter().map(|(name, _)| (Mark::Line(INK), name.clone())));
        figure.to_svg(|chart| {
            let lines = self.lines.iter().map(|(_, points)| {
                let points = points.iter().filter(|point| point.iter().all(|value| value.is_finite()));
                PathElement::new(points.map(|&at| self.positions(&slice, at).into()).collect::<Vec<_>>(), INK)
            });
            chart.draw_series(lines).map(drop)
        })
    }

    fn slice(&self) -> Result<Slice, PlotError> {
        let space = self.map.space();
        let (axes, mut named) = (space.axes(), Vec::new());
        for name in self.drawn.iter().chain(self.held.iter().map(|(name, _)| name)) {
            let unknown = || PlotError::NoSuchAxis {
                name: name.clone(),
                axes: space.names().into_iter().map(String::from).collect(),
            };
            match axes.iter().position(|axis| axis.name() == name).ok_or_else(unknown)? {
                axis if named.contains(&axis) => return Err(PlotError::RepeatedAxis(name.clone())),
                axis => named.push(axis),
            }
        }
        let (chosen, held) = named.split_at(self.drawn.len());
        let mut free = (0..axes.len()).filter(|axis| !held.contains(axis));
        let drawn = match *chosen {
            [] => [Some(free.next().ok_or(PlotError::AxisCount(0))?), free.next()],
            [across] => [Some(across), None],
            [across, up] => [Some(across), Some(up)],
            _ => return Err(PlotError::AxisCount(chosen.len())),
        };

        let mut point: Point = axes.iter().map(|axis| axis.at_fraction(0.5)).collect();
        for (&axis, (name, value)) in held.iter().zip(&self.held) {
            point[axis] = axes[axis].wrap(*value);
            if !space.contains(&point) {
                return Err(PlotError::NoSuchValue { name: name.clone(), value: *value });
            }
        }
        let mut cells = CellBox::whole(space);
        for axis in (0..axes.len()).filter(|&axis| !drawn.contains(&Some(axis))) {
            cells.first[axis] = axes[axis].quantizer().cell(point[axis]);
            cells.last[axis] = cells.first[axis];
        }
        Ok(Slice { drawn, point, cells })
    }

    /// Where two values lie across and up, from 0 to 1.
    fn positions(&self, slice: &Slice, values: [f64; 2]) -> [f64; 2] {
        let along = |axis: usize, value| position(&self.map.space().axes()[axis], value).clamp(0.0, 1.0);
        [0, 1].map(|side| slice.drawn[side].map_or(0.5, |axis| along(axis, values[side])))
    }

    fn add_solved_points(&self, figure: &mut Figure, slice: &Slice) {
        let plane = self.map.space().region(&slice.cells);
        let pixels = self.map.solved_points().map(|point| {
            let [x, y] = self.positions(slice, slice.drawn.map(|axis| axis.map_or(0.0, |axis| point[axis])));
            (plane.contains(&point), [x * f64::from(WIDTH), (1.0 - y) * f64::from(figure.height)])
        });
        let dots = thinned(pixels.collect());
        let width = if dots.len() <= MOST_LARGE_DOTS { 5.0 } else { 1.5 };
        let kinds = [(false, ELSEWHERE, 0.6, "solved, off this slice"), (true, 0xffffff, 1.0, "solved point")];
        for (in_slice, colour, size, name) in kinds {
            let these = dots.iter().filter(|dot| dot.0 == in_slice);
            let data: String = these.map(|(_, [x, y])| format!("M{x:.0} {y:.0}h.01")).collect();
            if data.is_empty() {
                continue;
            }
            // A dot is a line of no length with round ends, drawn over a wider one for its rim.
            for (colour, width) in [(colours::NO_PLAN_KNOWN, 1.4 * size * width), (colour, size * width)] {
                figure.backdrop += &format!(
                    "<path stroke=\"#{colour:06x}\" stroke-width=\"{width:.1}\" stroke-linecap=\"round\" d=\"{data}\"/>\n"
                );
            }
            figure.key.push((Mark::Dot(rgb(colour)), name.into()));
        }
    }
}

/// Merges dots that lie close together until few enough are left. Each says whether it is in the slice, and where.
fn thinned(mut dots: Vec<(bool, [f64; 2])>) -> Vec<(bool, [f64; 2])> {
    let mut spacing = 1.0;
    while dots.len() > MOST_DOTS {
        let mut taken = BTreeSet::new();
        dots.retain(|&(in_slice, at)| taken.insert((in_slice, at.map(|pixel| (pixel / spacing) as u32))));
        spacing *= 2.0;
    }
    dots
}

fn add_answers(figure: &mut Figure, raster: &Raster) {
    let (palette, [columns, rows]) = (colours::choose(raster), raster.size.map(|pixels| pixels as f64));
    let (wide, high) = (f64::from(WIDTH) / columns, f64::from(figure.height) / rows);
    figure.backdrop += &format!(
        "<g id=\"answers\" transform=\"matrix({wide} 0 0 -{high} 0 {})\" fill=\"none\" shape-rendering=\"crispEdges\">\n",
        f64::from(figure.height) - high / 2.0
    );
    for (colour, data) in raster.strokes(|answer| palette[&answer]) {
        figure.backdrop += &format!("<path stroke=\"#{colour:06x}\" d=\"{data}\"/>\n");
    }
    figure.backdrop += "</g>\n";

    let plans = palette.keys().filter(|answer| answer.plan().is_ok()).count();
    let name = if plans == 1 { "1 plan".into() } else { format!("{plans} plans; neighbours differ") };
    figure.key.extend(
        (plans > 0).then_some((Mark::Patch([0, 1, 2].map(|shade| rgb(colours::PLANS[shade % plans.max(1)]))), name)),
    );
    for miss in [Answer::NoPlanKnown, Answer::NotShownFeasible].into_iter().filter(|it| raster.answers.contains(it)) {
        figure.key.push((Mark::Patch([rgb(palette[&miss]); 3]), format!("miss: {}", words::answer(miss.plan()))));
    }
    if raster.is_coarse {
        figure.add_notes([format!("Drawn at {columns} × {rows}. A pixel with any miss in it shows the miss.")]);
    }
}
