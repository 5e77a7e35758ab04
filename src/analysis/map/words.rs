//! Names and values as people read them.

use crate::{Axis, AxisKind, Miss, PlanId};

/// A user's text, with the characters that a terminal would obey or that XML forbids written as escapes.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|it| if is_unsafe(it) { it.escape_default().to_string() } else { it.to_string() }).collect()
}

/// A label, a whole number, or a real number to a thousandth of a cell.
pub(crate) fn value(axis: &Axis, value: f64) -> String {
    match axis.kind() {
        AxisKind::Choice { labels } => printable(&labels[value as usize]),
        AxisKind::Int { .. } => (value + 0.0).to_string(),
        _ => rounded(value, (axis.range().end() - axis.range().start()) / f64::from(axis.cells()) / 1000.0),
    }
}

/// The value, without digits much finer than `precision`.
pub(crate) fn rounded(value: f64, precision: f64) -> String {
    if value == 0.0 || value.abs() < precision / 2.0 {
        return "0".into();
    }
    let decimals = (value.abs().log10().floor() - precision.log10().floor()).clamp(0.0, 16.0) as usize;
    let short = format!("{value:.decimals$e}").parse().unwrap_or(value);
    if (1e-5..1e16).contains(&short.abs()) { short.to_string() } else { format!("{short:e}") }
}

/// A share in per cent, which reads as 0% or 100% only if it is.
pub(crate) fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.01 => "<0.01%".into(),
        percent if percent > 99.99 && percent < 100.0 => ">99.99%".into(),
        percent => format!("{percent:.2}%"),
    }
}

pub(crate) fn answer(answer: Result<PlanId, Miss>) -> String {
    match answer {
        Ok(plan) => format!("plan {plan}"),
        Err(Miss::OutsideAxis { .. }) => "the end of the axis".into(),
        Err(miss) => miss.name().replace('_', " "),
    }
}
