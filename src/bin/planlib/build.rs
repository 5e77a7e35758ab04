//! The flags that every build takes, and what becomes of its library.

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use planlib::{
    Approximator, BuildError, Builder, Built, Cancellation, Domain, PlanLibrary, PlanMap, Point, Report, Space, approx,
    domains::Instances,
};
use serde_json::{Value, json};
use std::{
    io::{BufReader, Write, stdout},
    path::{Path, PathBuf},
    process,
    time::Duration,
};

use crate::{INTERRUPTED, files, inspect, progress::progress_bar};

#[derive(Args)]
#[command(next_help_heading = "Build")]
pub struct Settings {
    /// Where to write the library
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The most calls to the solver [default: 100]
    #[arg(long, visible_alias = "calls", value_name = "N")]
    solver_calls: Option<usize>,
    /// The most calls to the domain's cost and its proofs, together
    #[arg(long, value_name = "N")]
    cost_calls: Option<u64>,
    /// What decides where the solver is called [default: adaptive]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    approximator: Option<Method>,
    /// The seed of all random choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The most regions in the library [default: 65536]
    #[arg(long, value_name = "N")]
    max_regions: Option<usize>,
    /// The most bytes in the library
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// The loss, as a fraction, that is not worth a region or a plan to avoid [default: 0]
    #[arg(long, value_name = "LOSS")]
    tolerance: Option<f64>,
    /// Fail unless the library answers this share of what its plans could serve [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    min_coverage: Option<f64>,
    /// Keep this many of the solver calls to measure the library at random points
    #[arg(long, value_name = "N")]
    audit: Option<usize>,
    /// Keep each solver result in this file, and resume from what is there
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Call the solver again where the journal holds a failure or "no plan"
    #[arg(long, visible_alias = "retry", requires = "journal")]
    retry_failures: bool,
    /// End with the best library so far after about this long, as in 90s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Instances that have really happened, one a line, to weigh the space by
    #[arg(long, value_name = "FILE")]
    recorded: Option<PathBuf>,
    /// Start from the plans of an older library of the same domain
    #[arg(long, value_name = "FILE")]
    warm_start: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Adaptive,
    Sss,
    Sc,
    ScBias,
    ScActive,
    Sbe,
    #[cfg(feature = "svm")]
    Svm,
    #[cfg(feature = "svm")]
    SvmSbe,
}

/// A library cut short by Ctrl-C does not replace a finished one.
#[derive(Debug, thiserror::Error)]
pub enum Interrupted {
    #[error("interrupted; the best library so far is in {}", .0.display())]
    Partial(PathBuf),
    /// The error names the file that holds the solver's work, if there is one.
    #[error("interrupted, and no library was written: {0}")]
    Early(BuildError),
}

impl Settings {
    pub fn build<D: Domain>(&self, domain: &D, builder: Builder<'_, D>, inputs: &[PathBuf], json: bool) -> Result<()> {
        files::check_output(&self.output, inputs.iter().chain(&self.journal).chain(&self.recorded))?;
        let builder = self.apply(builder, &domain.space())?;
        let cancellation = cancel_on_signal()?;
        let built = builder.cancellation(cancellation.clone()).on_progress(progress_bar()).build();
        if cancellation.is_cancelled() {
            let Built { library, .. } = built.map_err(Interrupted::Early)?;
            let mut partial = self.output.clone();
            partial.as_mut_os_string().push(".partial");
            files::replace(&partial, &library.to_bytes()?)?;
            return Err(Interrupted::Partial(partial).into());
        }
        let Built { library, report } = built?;
        files::replace(&self.output, &library.to_bytes()?)?;
        let text = if json { to_json(&report, &self.output).to_string() } else { report.to_string() };
        Ok(writeln!(stdout(), "{text}")?)
    }

    pub fn audits(&self) -> bool {
        self.audit.is_some_and(|calls| calls > 0)
    }

    /// A flag that is left out leaves the builder's own default.
    fn apply<'a, D: Domain>(&self, mut builder: Builder<'a, D>, space: &Space) -> Result<Builder<'a, D>> {
        macro_rules! pass_on {
            ($($setting:ident)*) => { $(builder = self.$setting.into_iter().fold(builder, Builder::$setting);)* };
        }
        pass_on!(solver_calls cost_calls seed threads max_regions max_bytes tolerance min_coverage audit time_limit);
        builder = self.approximator.map(Method::approximator).into_iter().fold(builder, Builder::approximator);
        builder = self.journal.iter().fold(builder, Builder::journal);
        if self.retry_failures {
            builder = builder.retry_failures();
        }
        if let Some(path) = &self.recorded {
            builder = builder.recorded(read_instances(path, space)?);
        }
        if let Some(path) = &self.warm_start {
            builder = builder.warm_start(&files::load(path, |bytes| {
                let old = PlanMap::from_bytes(bytes)?;
                PlanLibrary::from_bytes(bytes, old.world(), &old.space().names())
            })?);
        }
        Ok(builder)
    }
}

impl Method {
    fn approximator(self) -> Box<dyn Approximator> {
        match self {
            Self::Adaptive => Box::new(approx::Adaptive::default()),
            Self::Sss => Box::new(approx::Sss::default()),
            Self::Sc => Box::new(approx::Sc::default()),
            Self::ScBias => Box::new(approx::ScBias::default()),
            Self::ScActive => Box::new(approx::ScActive::default()),
            Self::Sbe => Box::new(approx::Sbe::default()),
            #[cfg(feature = "svm")]
            Self::Svm => Box::new(approx::Svm::default()),
            #[cfg(feature = "svm")]
            Self::SvmSbe => Box::new(approx::SvmSbe::default()),
        }
    }
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration> {
    match text.parse() {
        Ok(seconds) => Ok(Duration::try_from_secs_f64(seconds)?),
        Err(_) => humantime::parse_duration(text).map_err(|_| anyhow!("expected a time, as in 90s, 10m or 2h")),
    }
}

fn read_instances(path: &Path, space: &Space) -> Result<Vec<Point>> {
    let points = Instances::new(space, BufReader::new(files::open(path)?)).map(|read| read.map(|(_, point)| point));
    points.collect::<Result<_, _>>().with_context(|| format!("cannot read {}", path.display()))
}

/// The first Ctrl-C or SIGTERM ends the build in good order, and a second one at once.
fn cancel_on_signal() -> Result<Cancellation> {
    let cancellation = Cancellation::new();
    let switch = cancellation.clone();
    ctrlc::set_handler(
        move || if switch.is_cancelled() { process::exit(INTERRUPTED.into()) } else { switch.cancel() },
    )?;
    Ok(cancellation)
}

fn to_json(report: &Report, output: &Path) -> Value {
    json!({
        "output": output.to_string_lossy(),
        "approximator": report.approximator,
        "budget": report.budget,
        "solver_calls": report.solver_calls,
        "replayed_calls": report.replayed_calls,
        "unsolvable_calls": report.unsolvable_calls,
        "failed_calls": report.failed_calls,
        "domain_calls": report.domain_calls,
        "repair_calls": report.repair_calls,
        "recent_calls": { "calls": report.recent_calls.calls, "improved": report.recent_calls.improved },
        "calls_to_finish": report.calls_to_finish,
        "warm_plans": report.warm_plans,
        "plans_found": report.plans_found,
        "plans": report.plans,
        "regions": report.regions,
        "coverage": report.coverage,
        "servable": report.servable,
        "solved_points_worse": report.solved_points_worse,
        "audit": report.audit,
        "bytes": report.bytes,
        "footprint": inspect::footprint(report.footprint),
        "solver_seconds": report.solver_time.as_secs_f64(),
        "domain_seconds": report.domain_time.as_secs_f64(),
        "binding_limit": report.binding_limit,
        "seconds": report.time.as_secs_f64(),
        "sampling_end": format!("{:?}", report.sampling_end),
        "compile_end": format!("{:?}", report.compile_end),
    })
}
