use anyhow::{Result, ensure};
use clap::ValueEnum;
use planlib::{ImageContents, PlanMap, c_header, c_name, domains::AnyLibrary};
use serde_json::json;
use std::{
    io::{Write, stdout},
    path::{Path, PathBuf},
};

use crate::files;

#[derive(clap::Args)]
pub struct Export {
    /// The library
    library: PathBuf,
    /// Where to write the image
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to write [default: c if the output ends in .h, .hpp, .c or .cpp, and otherwise image]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Leave out the short lists, so that regions with one answer merge
    #[arg(long)]
    answers_only: bool,
    /// What the names in C source begin with [default: the output's name]
    #[arg(long, value_parser = checked_name)]
    name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The image's bytes
    Image,
    /// A header for C99 and C++, with the image, its world and its axis names
    C,
}

impl Format {
    fn of(output: &Path) -> Self {
        let has_extension = |name: &&str| output.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
        if ["h", "hpp", "c", "cpp"].iter().any(has_extension) { Self::C } else { Self::Image }
    }
}

fn checked_name(name: &str) -> Result<String> {
    ensure!(c_name(name) == name, "expected a letter, then letters, digits and _");
    Ok(name.into())
}

impl Export {
    pub fn run(self, json: bool) -> Result<()> {
        let format = self.format.unwrap_or_else(|| Format::of(&self.output));
        ensure!(self.name.is_none() || format == Format::C, "--name is for C source; add --format c");
        files::check_output(&self.output, [&self.library])?;
        let contents = if self.answers_only { ImageContents::AnswersOnly } else { ImageContents::ShortLists };
        let (map, image) = files::load(&self.library, |blob| {
            Ok((PlanMap::from_bytes(blob)?, AnyLibrary::export_image(blob, contents)))
        })?;
        let image = image?;
        match format {
            Format::Image => files::replace(&self.output, &image)?,
            Format::C => {
                let name =
                    self.name.unwrap_or_else(|| self.output.file_stem().unwrap_or_default().to_string_lossy().into());
                files::replace(&self.output, c_header(&name, &image, &map)?.as_bytes())?;
            }
        }
        if json {
            let written = json!({
                "output": self.output.to_string_lossy(),
                "image_bytes": image.len(),
                "world": crate::inspect::world(&map),
                "axes": map.space().names(),
            });
            writeln!(stdout(), "{written}")?;
        }
        Ok(())
    }
}
