//! The `planlib` command. It reads arguments and files, calls the library, and prints. docs/command.md describes it.

mod build;
mod export;
mod files;
mod inspect;
mod lookup;
mod plot;
mod problem;
mod progress;

use clap::{Parser, Subcommand, error::ErrorKind};
use std::{
    io::{self, Write},
    process::ExitCode,
};

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Build plan libraries, and ask them what they hold.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one line of JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Build a library for one of the ready-made domains
    #[command(subcommand)]
    Build(Box<problem::Problem>),
    /// Read one instance a line, and answer each with a line of JSON
    Lookup(lookup::Lookup),
    /// Show a library's axes, how often its plan changes, where it has no answer, and its flash and RAM
    Inspect(inspect::Inspect),
    /// Draw a library's map over two axes, as SVG
    Plot(plot::Plot),
    /// Write a library as an image that a controller reads in place, as a file or as C source
    Export(export::Export),
}

fn main() -> ExitCode {
    let Arguments { command, json } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && error.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return fail(&usage_line(&error), BAD_USAGE);
        }
        Err(help) => help.exit(),
    };
    let done = match command {
        Command::Build(problem) => problem.build(json),
        Command::Lookup(lookup) => lookup.run(),
        Command::Inspect(inspect) => inspect.run(json),
        Command::Plot(plot) => plot.run(json),
        Command::Export(export) => export.run(json),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => fail(&format!("{error:#}"), if error.is::<build::Interrupted>() { INTERRUPTED } else { FAILED }),
    }
}

/// What clap says before its summary of the usage.
fn usage_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim).filter(|line| !line.is_empty());
    let cause = lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more information"));
    format!("{}; see --help", cause.collect::<Vec<_>>().join(" "))
}

fn fail(message: &str, code: u8) -> ExitCode {
    // A file's name or a planner's last words may hold line breaks. With standard error closed, the code must do.
    let _ = writeln!(io::stderr(), "error: {}", message.replace(char::is_control, " "));
    code.into()
}
