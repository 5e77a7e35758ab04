use std::fmt;

use super::{
    Coverage, Edge, Gap, Leeway, Reach, Volatility,
    tree::Tree,
    words::{self, percent, printable},
};
use crate::{Axis, AxisKind, Features, Miss, PlanMap};

/// The most gaps, and the most labels of an axis, that are printed.
const SHOWN: usize = 5;

/// What a map holds. It prints as a short table.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Builder, PlanMap, analysis::Summary, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// let blob = Builder::new(&town, |stop| town.solve(stop)).solver_calls(20).build()?.library.to_bytes()?;
/// let map = PlanMap::from_bytes(&blob)?;
/// let summary = Summary::of(&map).at(&[31, 58])?;
/// println!("{summary}");
/// assert_eq!(summary.coverage.answered, 1.0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary<'a> {
    /// The map itself.
    pub map: &'a PlanMap,
    /// Where it answers.
    pub coverage: Coverage,
    /// How often its answer changes along each axis.
    pub volatility: Vec<Volatility>,
    /// The leeway of the instance given to [`at`](Self::at).
    pub leeway: Option<Leeway>,
}

impl<'a> Summary<'a> {
    /// Analyses the whole map.
    pub fn of(map: &'a PlanMap) -> Self {
        let tree = Tree::of(map);
        Self { map, coverage: Coverage::in_tree(map, &tree), volatility: Volatility::in_tree(map, &tree), leeway: None }
    }

    /// Adds the [`Leeway`] of an instance.
    ///
    /// # Errors
    /// As for [`Leeway::at`].
    pub fn at(self, instance: &(impl Features + ?Sized)) -> Result<Self, Miss> {
        Ok(Self { leeway: Some(Leeway::at(self.map, instance)?), ..self })
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { map, coverage, .. } = self;
        let axes = map.space().axes();
        let answers = coverage.plan_shares.iter().filter(|&&share| share > 0.0).count();
        writeln!(f, "world         {}", printable(&map.world().to_string()))?;
        writeln!(f, "plans         {}, of which {answers} are the answer somewhere", map.plan_count())?;
        writeln!(f, "regions       {}", map.region_count())?;
        writeln!(f, "solved points {}", map.solved_points().count())?;
        writeln!(f, "audit         {}", map.audit().map_or("none".into(), ToString::to_string))?;
        for (axis, along) in axes.iter().zip(&self.volatility) {
            writeln!(f, "axis          {}: {}", printable(axis.name()), values_of(axis))?;
            let Volatility { plan_changes, miss_borders } = along;
            writeln!(
                f,
                "              a sweep meets {plan_changes:.2} plan changes and {miss_borders:.2} miss borders"
            )?;
        }
        write!(f, "answered      {} of the space", percent(coverage.answered))?;
        if !coverage.gaps.is_empty() {
            let [unknown, unproven] = [coverage.no_plan_known, coverage.not_shown_feasible].map(percent);
            write!(f, " (no plan known in {unknown}, not shown feasible in {unproven})")?;
            write!(f, "\ngaps          {}, the largest first", coverage.gaps.len())?;
        }
        for gap in coverage.gaps.iter().take(SHOWN) {
            write!(f, "\n              {}", describe_gap(axes, gap))?;
        }
        let Some(leeway) = &self.leeway else { return Ok(()) };
        write!(f, "\ninstance      {}", words::answer(leeway.answer))?;
        axes.iter().zip(&leeway.axes).try_for_each(|(axis, reach)| {
            write!(f, "\n              {}: {}", printable(axis.name()), describe_reach(axis, reach))
        })
    }
}

fn values_of(axis: &Axis) -> String {
    let ((min, max), cells) = (axis.range().into_inner(), axis.cells());
    let [min, max] = [min, max].map(|end| words::value(axis, end));
    let values = match axis.kind() {
        AxisKind::Int { .. } => format!("whole numbers from {min} to {max}"),
        AxisKind::Real { .. } => format!("{min} to {max} in {cells} cells"),
        AxisKind::Periodic { .. } => format!("{min} round to {max} in {cells} cells"),
        AxisKind::Choice { labels } => format!("one of {}", listed(labels.iter().map(|label| printable(label)))),
    };
    if axis.margin() > 0.0 { format!("{values}, with a margin of {}", axis.margin()) } else { values }
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(SHOWN).filter(|&more| more > 0).map(|more| format!("and {more} more"));
    items.take(SHOWN).chain(more).collect::<Vec<_>>().join(", ")
}

fn describe_gap(axes: &[Axis], Gap { region, miss, share }: &Gap) -> String {
    let sides = axes.iter().zip(region.min()).zip(region.max()).map(|((axis, &min), &max)| {
        let to = if min < max { format!(" to {}", words::value(axis, max)) } else { String::new() };
        format!("{} {}{to}", printable(axis.name()), words::value(axis, min))
    });
    format!("{} {}: {}", percent(*share), words::answer(Err(*miss)), sides.collect::<Vec<_>>().join(", "))
}

fn describe_reach(axis: &Axis, reach: &Reach) -> String {
    let edge = |edge: &Edge| format!("{}, then {}", words::value(axis, edge.last), words::answer(edge.beyond));
    match reach {
        Reach::Between { down, up } => format!("down to {}; up to {}", edge(down), edge(up)),
        Reach::AllRound => "the same all round".into(),
        Reach::Labels(answers) => listed(
            answers
                .iter()
                .enumerate()
                .map(|(label, &answer)| format!("{} gets {}", words::value(axis, label as f64), words::answer(answer))),
        ),
    }
}
