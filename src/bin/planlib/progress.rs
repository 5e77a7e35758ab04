//! The progress bar of a build. The examples use it too.

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use planlib::{Progress, Stage};
use std::time::Duration;

/// A listener for `Builder::on_progress`. It draws on standard error if that is a terminal, until the build ends.
pub fn progress_bar() -> impl FnMut(&Progress) + Send {
    let style = ProgressStyle::with_template("{elapsed:>4} {prefix:<9} [{bar:30}] {pos}/{len} solver calls{msg}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid").progress_chars("=> "));
    // A call may take minutes, and the clock should not stand still meanwhile.
    bar.enable_steady_tick(Duration::from_millis(200));
    move |progress| {
        bar.set_prefix(match progress.stage {
            Stage::Compiling => "compiling",
            Stage::Auditing => "auditing",
            _ => "sampling",
        });
        bar.set_message(progress.time_left.map(|time| format!(", {} left", HumanDuration(time))).unwrap_or_default());
        bar.set_length(progress.calls_planned as u64);
        bar.set_position(progress.calls_done as u64);
    }
}
