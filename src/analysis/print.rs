//! A comparison's results as a table.

use std::{fmt, time::Duration};

use super::{Estimate, Loss, Results, Row};

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = ["", "calls", "loss %", "as thesis %", "miss %", "worst %", "repairs", "build", "answer"];
        let paybacks = ["vs solver"].into_iter().chain(self.best_online().map(|_| "vs online"));
        let mut lines = vec![headings.into_iter().chain(paybacks).map(String::from).collect()];
        for rows in self.rows.chunk_by(|a, b| a.budget == b.budget) {
            lines.extend(rows.iter().map(|row| self.row_cells(row)));
            lines.push(Vec::new());
        }
        lines.extend(self.baselines.iter().map(|it| baseline_cells(&it.name, it.loss, it.seconds_each)));
        lines.push(baseline_cells("solving afresh", self.solver.loss, self.solver.seconds_each));
        write_columns(f, &lines)?;

        write!(f, "\n{} instances", self.solver.loss.instances)?;
        if let Some(row) = self.rows.first() {
            writeln!(
                f,
                "; means over {} seeds ± standard error. As thesis: an infeasible choice is lost.",
                row.runs.len()
            )?;
            write!(f, "Vs: the lookups after which a build has saved its time, against solving afresh")?;
            if let Some(online) = self.best_online() {
                write!(f, " and against {} (*: the library loses more)", online.name)?;
            }
        }
        f.write_str(".")?;
        self.skipped.iter().try_for_each(|skip| write!(f, "\nSkipped {}: {}.", skip.name, skip.reason))
    }
}

impl Results {
    fn row_cells(&self, row: &Row) -> Vec<String> {
        let calls = row.estimate(|run| run.solver_calls as f64).mean;
        let payback = |seconds_each| row.payback(seconds_each).map_or("never".into(), count);
        let mut cells = vec![
            row.name.clone(),
            if calls == row.budget as f64 { row.budget.to_string() } else { format!("{calls:.1} of {}", row.budget) },
            with_error(row.loss()),
            with_error(row.thesis_loss()),
            percent(row.miss_rate().mean),
            percent(row.worst()),
            count(row.repair_calls().mean),
            time(row.build_seconds().mean),
            time(row.estimate(|run| run.lookup_seconds).mean),
            payback(self.solver.seconds_each),
        ];
        cells.extend(self.best_online().map(|online| {
            format!("{}{}", payback(online.seconds_each), if row.loss().mean > online.loss.mean { '*' } else { ' ' })
        }));
        cells
    }
}

fn baseline_cells(name: &str, loss: Loss, seconds_each: f64) -> Vec<String> {
    let mean = with_error(Estimate { mean: loss.mean, standard_error: None });
    let (misses, worst, blank) = (percent(loss.miss_rate()), percent(loss.worst), String::new);
    vec![name.into(), blank(), mean, blank(), misses, worst, blank(), blank(), time(seconds_each)]
}

fn percent(fraction: f64) -> String {
    format!("{:.2}", 100.0 * fraction)
}

/// The error's place is kept when there is none, so that the means line up.
fn with_error(Estimate { mean, standard_error }: Estimate) -> String {
    let error = standard_error.map(|error| format!("± {:.4}", 100.0 * error)).unwrap_or_default();
    format!("{:.4} {error:<8}", 100.0 * mean)
}

fn count(count: f64) -> String {
    if count < 1e6 { format!("{count:.0}") } else { format!("{count:.1e}") }
}

fn time(seconds: f64) -> String {
    format!("{:.1?}", Duration::try_from_secs_f64(seconds).unwrap_or_default()).replace(".0ns", "ns")
}

/// The first column is set left, and the others right.
fn write_columns(f: &mut fmt::Formatter<'_>, lines: &[Vec<String>]) -> fmt::Result {
    let width = |column| lines.iter().filter_map(|cells| cells.get(column)).map(|it: &String| it.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for cells in lines {
        let padded = cells.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
            0 => format!("{cell:<width$}"),
            _ => format!("  {cell:>width$}"),
        });
        writeln!(f, "{}", padded.collect::<String>().trim_end())?;
    }
    Ok(())
}
