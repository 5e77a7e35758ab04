use plotters::{element::DashedPathElement, prelude::*};

use super::{
    PlotError,
    colours::{Colour, rgb},
    figure::{Chart, Drawn, Figure, Mark},
    scale::Scale,
};
use crate::{
    analysis::{Estimate, Results, map::words},
    builder::loss::LOSS_FLOOR,
};

const HEIGHT: u32 = 360;
const ONE_PIXEL: f64 = 1.0 / HEIGHT as f64;
const COLOURS: [Colour; 10] =
    [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x6a3d9a, 0x8c6d31, 0x999933, 0x882255];
const BASELINE_COLOURS: [Colour; 4] = [0x222222, 0x999999, 0xaa3333, 0x336666];

/// Draws each approximator's loss against the solver calls allowed, with the baselines as dashed lines.
///
/// Both sides are logarithmic. A bar is one standard error each way, and a loss under 0.001% is drawn there.
/// A curve that others would hide is drawn wider, so that it shows on both sides of them.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{analysis::{Comparison, LossPlot, Survey}, approx::Sss, domains::knapsack::{Experiment, Knapsack}};
///
/// let knapsack = Knapsack::thesis(Experiment::TwoAxes);
/// let reference = Survey::new(&knapsack, |items| knapsack.solve(items)).run()?;
/// let results = Comparison::new(&reference).approximator(Sss::default()).solver_calls([5, 20]).seeds(0..2).run()?;
/// let svg = LossPlot::new(&results).title("One new item").to_svg()?;
/// assert!(svg.contains("Sss"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LossPlot<'a> {
    results: &'a Results,
    title: String,
}

impl<'a> LossPlot<'a> {
    /// A picture of a [`Comparison`](crate::analysis::Comparison)'s results.
    pub fn new(results: &'a Results) -> Self {
        Self { results, title: "Loss against solver calls".into() }
    }

    /// Sets the title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The picture, as an SVG document.
    ///
    /// # Errors
    /// [`PlotError::NoResults`] if the results have no rows.
    pub fn to_svg(&self) -> Result<String, PlotError> {
        let Results { rows, baselines, .. } = self.results;
        let mut budgets: Vec<f64> = rows.iter().map(|row| row.budget as f64).collect();
        budgets.sort_by(f64::total_cmp);
        budgets.dedup();
        let calls = Span::around(budgets.iter().copied()).ok_or(PlotError::NoResults)?;
        let shown = rows.iter().flat_map(|row| bar(row.loss())).chain(baselines.iter().map(|it| floored(it.loss.mean)));
        let losses = Span::around(shown).ok_or(PlotError::NoResults)?;

        let across = calls.scale("solver calls", budgets.into_iter().map(|budget| (budget, budget.to_string())));
        let up = losses
            .scale("mean loss", losses.round_values().map(|it| (it, format!("{}%", words::rounded(100.0 * it, it)))));
        let mut figure =
            Figure { title: self.title.clone(), across, up, height: HEIGHT, has_grid: true, ..Figure::default() };
        figure.key.extend(self.curves().map(|(name, colour)| (Mark::Line(colour), name.into())));
        let levels = baselines.iter().zip(BASELINE_COLOURS.map(rgb).into_iter().cycle());
        figure.key.extend(levels.clone().map(|(it, colour)| (Mark::Dashes(colour), it.name.clone())));
        if rows
            .iter()
            .map(|row| row.loss().mean)
            .chain(baselines.iter().map(|it| it.loss.mean))
            .any(|it| it < LOSS_FLOOR)
        {
            figure.add_notes(["A loss under 0.001% is drawn at 0.001%.".into()]);
        }

        figure.to_svg(|chart| {
            chart.draw_series(levels.map(|(baseline, colour)| {
                let level = losses.position(floored(baseline.loss.mean));
                DashedPathElement::new([(0.0, level), (1.0, level)], 7, 4, colour.stroke_width(2))
            }))?;
            let curves: Vec<_> = self.curves().map(|(name, it)| (self.bars(name, [calls, losses]), it)).collect();
            curves.iter().enumerate().try_for_each(|(place, (bars, colour))| {
                let covers = curves[place + 1..].iter().filter(|(later, _)| hides(later, bars)).count();
                draw_curve(chart, bars, *colour, covers as u32)
            })
        })
    }

    /// The approximators' names, in the order in which they first appear, with their colours.
    fn curves(&self) -> impl Iterator<Item = (&str, RGBColor)> {
        let rows = &self.results.rows;
        let firsts = rows.iter().enumerate().filter(|(place, row)| rows[..*place].iter().all(|it| it.name != row.name));
        firsts.map(|(_, row)| row.name.as_str()).zip(COLOURS.map(rgb).into_iter().cycle())
    }

    /// The foot, the mean and the top of each of an approximator's bars, from left to right.
    fn bars(&self, name: &str, [calls, losses]: [Span; 2]) -> Vec<Bar> {
        let mut rows: Vec<_> = self.results.rows.iter().filter(|row| row.name == name).collect();
        rows.sort_by_key(|row| row.budget);
        let place = |budget: usize, loss| (calls.position(budget as f64), losses.position(loss));
        rows.iter().map(|row| bar(row.loss()).map(|loss| place(row.budget, loss))).collect()
    }
}

type Bar = [(f64, f64); 3];

/// Whether a stretch of `upper` between two budgets, or its only dot, lies on the other curve.
fn hides(upper: &[Bar], lower: &[Bar]) -> bool {
    let is_on = |[_, (x, y), _]: &Bar| lower.iter().any(|it| it[1].0 == *x && (it[1].1 - y).abs() < ONE_PIXEL);
    upper.windows(upper.len().clamp(1, 2)).any(|stretch| stretch.iter().all(is_on))
}

/// `covers` is the number of curves that will be drawn on top of it.
fn draw_curve(chart: &mut Chart<'_, '_>, bars: &[Bar], colour: RGBColor, covers: u32) -> Drawn {
    let means: Vec<_> = bars.iter().map(|&[_, mean, _]| mean).collect();
    chart.draw_series(bars.iter().map(|&[low, _, high]| PathElement::new([low, high], colour)))?;
    chart.draw_series(means.iter().map(|&mean| Circle::new(mean, 3 + 2 * covers, colour.filled())))?;
    chart.draw_series([PathElement::new(means, colour.stroke_width(2 + 4 * covers))]).map(drop)
}

fn floored(loss: f64) -> f64 {
    if loss > LOSS_FLOOR { loss.min(f64::MAX) } else { LOSS_FLOOR }
}

/// The foot, the mean and the top of an error bar.
fn bar(Estimate { mean, standard_error }: Estimate) -> [f64; 3] {
    [-1.0, 0.0, 1.0].map(|side| floored(mean + side * standard_error.filter(|it| it.is_finite()).unwrap_or(0.0)))
}

/// The range of a logarithmic side, in powers of ten.
#[derive(Clone, Copy)]
struct Span {
    low: f64,
    high: f64,
}

impl Span {
    /// It leaves some room at each end, and is long enough to hold a round value.
    fn around(values: impl Iterator<Item = f64>) -> Option<Self> {
        let (low, high) = values.map(|it| (it.log10(), it.log10())).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let room = (0.05 * (high - low)).max((0.8 - (high - low)) / 2.0);
        Some(Self { low: low - room, high: high + room })
    }

    fn position(self, value: f64) -> f64 {
        (value.log10() - self.low) / (self.high - self.low)
    }

    fn round_values(self) -> impl Iterator<Item = f64> {
        let factors: &[f64] = if self.high - self.low < 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (self.low.floor() as i32..=self.high as i32).step_by((self.high - self.low) as usize / 12 + 1);
        let values = powers.flat_map(move |power| factors.iter().map(move |factor| factor * 10f64.powi(power)));
        values.filter(move |&value| (0.0..=1.0).contains(&self.position(value)))
    }

    fn scale(self, name: &str, ticks: impl Iterator<Item = (f64, String)>) -> Scale {
        Scale { name: name.into(), ticks: ticks.map(|(value, label)| (self.position(value), label)).collect() }
    }
}
