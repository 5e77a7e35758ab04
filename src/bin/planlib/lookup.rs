use anyhow::{Result, bail};
use planlib::{
    Miss, PlanId, PlanMap, Space,
    domains::{AnyLibrary, InstanceError, Instances},
};
use serde_json::json;
use std::{
    cell::RefCell,
    io::{self, BufReader, BufWriter, Read, Write},
    path::PathBuf,
};

use crate::files;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Lookup {
    /// The library
    library: PathBuf,
    /// A file of instances, with values parted by tabs, semicolons, commas or spaces [default: standard input]
    instances: Option<PathBuf>,
    /// Print each plan's id without the plan
    #[arg(long)]
    ids: bool,
}

impl Lookup {
    pub fn run(self) -> Result<()> {
        let library = files::load(&self.library, |bytes| match self.ids {
            true => PlanMap::from_bytes(bytes).map(AnyLibrary::Other),
            false => AnyLibrary::from_bytes(bytes),
        })?;
        let (source, input): (_, Box<dyn Read>) = match self.instances.filter(|path| path.as_os_str() != "-") {
            Some(path) => (path.display().to_string(), Box::new(files::open(&path)?)),
            None => ("standard input".into(), Box::new(io::stdin().lock())),
        };
        let output = &RefCell::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()));
        let input = BufReader::with_capacity(BUFFER_BYTES, FlushFirst { input, output });
        let mut answers =
            Answers { library: &library, plans: vec![None; library.map().plan_count()], misses: Vec::new() };
        let (mut first_fault, mut faults) = (None, 0);
        for instance in Instances::new(library.map().space(), input) {
            let mut output = output.borrow_mut();
            match instance {
                Ok((line, point)) => {
                    write!(output, "{{\"line\":{line},")?;
                    output.write_all(answers.rest_of_line(library.map().lookup(&point)).as_bytes())?;
                }
                Err(InstanceError::Parse(fault)) => {
                    writeln!(output, "{{\"line\":{},\"error\":{}}}", fault.line, json!(fault.message))?;
                    first_fault.get_or_insert(fault);
                    faults += 1;
                }
                Err(error) => {
                    output.flush()?;
                    bail!("cannot read {source}: {error}");
                }
            }
        }
        output.borrow_mut().flush()?;
        match first_fault {
            None => Ok(()),
            Some(fault) if faults == 1 => bail!("{source}, {fault}"),
            Some(fault) => bail!("{source}, {fault} (the first of {faults} bad lines)"),
        }
    }
}

/// Sends the answers so far before each wait for input. A caller that asks one at a time gets each at once, and a
/// stream is still written in large blocks.
struct FlushFirst<'a, R, W> {
    input: R,
    output: &'a RefCell<W>,
}

impl<R: Read, W: Write> Read for FlushFirst<'_, R, W> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.output.borrow_mut().flush()?;
        self.input.read(bytes)
    }
}

/// The text of each answer, made when it is first needed.
struct Answers<'a> {
    library: &'a AnyLibrary,
    plans: Vec<Option<String>>,
    misses: Vec<(Miss, String)>,
}

impl Answers<'_> {
    fn rest_of_line(&mut self, answer: Result<PlanId, Miss>) -> &str {
        match answer {
            Ok(id) => self.plans[id.index()].get_or_insert_with(|| match self.library.plan(id) {
                Some(plan) => format!("\"id\":{id},\"plan\":{}}}\n", json!(plan)),
                None => format!("\"id\":{id}}}\n"),
            }),
            Err(miss) => {
                let place = self.misses.iter().position(|known| known.0 == miss).unwrap_or_else(|| {
                    self.misses.push((miss, describe(miss, self.library.map().space())));
                    self.misses.len() - 1
                });
                &self.misses[place].1
            }
        }
    }
}

fn describe(miss: Miss, space: &Space) -> String {
    let details = match (miss, miss.axis()) {
        (Miss::WrongFeatureCount { expected, found }, _) => format!(",\"expected\":{expected},\"found\":{found}"),
        (_, Some(axis)) => format!(",\"axis\":{}", json!(space.axes()[axis].name())),
        (_, None) => String::new(),
    };
    format!("\"miss\":\"{}\"{details}}}\n", miss.name())
}
