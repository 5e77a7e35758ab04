//! What every picture has: a title, two labelled sides, and a key below them.

use plotters::{
    coord::{Shift, cartesian::Cartesian2d},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{PlotError, scale::Scale};
use crate::analysis::map::words::printable;

/// The width of the area between the sides, in pixels.
pub(super) const WIDTH: u32 = 512;
pub(super) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(super) const FAINT: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);

const FONT: (&str, u32) = ("sans-serif", 15);
const TITLE_FONT: (&str, u32) = ("sans-serif", 19);
const CHAR_WIDTH: u32 = 7;
const LINE_HEIGHT: u32 = 20;
const TOP: u32 = 40;
const RIGHT: u32 = 40;
const BELOW: u32 = 52;
const LINE_CHARS: usize = 72;
const TITLE_CHARS: usize = 60;
const KEY_COLUMNS: usize = 2;

pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Scale, Scale>>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// How an entry of the key looks.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// Three stripes.
    Patch([RGBColor; 3]),
    Line(RGBColor),
    Dashes(RGBColor),
    /// A dot with a dark rim.
    Dot(RGBColor),
}

#[derive(Default)]
pub(super) struct Figure {
    pub(super) title: String,
    pub(super) across: Scale,
    pub(super) up: Scale,
    /// The height of the area between the sides, in pixels.
    pub(super) height: u32,
    pub(super) has_grid: bool,
    pub(super) key: Vec<(Mark, String)>,
    pub(super) notes: Vec<String>,
    /// SVG elements that lie under all else, in pixels from the area's top left corner. They hold no user's text.
    /// Plotters spends a hundred bytes on each shape, so shapes that come in thousands go here as a few paths.
    pub(super) backdrop: String,
}

impl Figure {
    pub(super) fn to_svg(&self, draw: impl FnOnce(&mut Chart<'_, '_>) -> Drawn) -> Result<String, PlotError> {
        let left = 44 + CHAR_WIDTH * self.up.widest_label() as u32;
        let lines = (self.key.len().div_ceil(KEY_COLUMNS) + self.notes.len()) as u32;
        let size = (left + WIDTH + RIGHT, TOP + self.height + BELOW + LINE_HEIGHT * lines + 8);
        let mut svg = String::new();
        let drawn = self.draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area(), left, draw);
        drawn.map_err(|error| PlotError::Drawing(error.to_string()))?;

        let under = format!(
            "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n<g transform=\"translate({left} {TOP})\">\n{}</g>",
            self.backdrop
        );
        svg.insert_str(svg.find('>').map_or(0, |end_of_root_tag| end_of_root_tag + 1), &under);
        Ok(svg)
    }

    fn draw<'b>(
        &self,
        page: &DrawingArea<SVGBackend<'b>, Shift>,
        left: u32,
        draw: impl FnOnce(&mut Chart<'_, 'b>) -> Drawn,
    ) -> Drawn {
        let (above_key, key) = page.split_vertically(TOP + self.height + BELOW);
        let mut builder = ChartBuilder::on(&above_key);
        builder.margin_top(TOP).margin_right(RIGHT).margin_left(6).margin_bottom(10);
        builder.y_label_area_size(left - 6).x_label_area_size(BELOW - 10);
        let mut chart = builder.build_cartesian_2d(self.across.clone().in_a_row(), self.up.clone())?;
        let mut mesh = chart.configure_mesh();
        if !self.has_grid {
            mesh.disable_mesh();
        }
        let [across, up] = [&self.across, &self.up].map(|scale| shortened(&scale.name, TITLE_CHARS));
        mesh.x_desc(across).y_desc(up).label_style(text(FONT)).bold_line_style(FAINT).axis_style(INK).draw()?;
        draw(&mut chart)?;

        let title = text(TITLE_FONT).pos(Pos::new(HPos::Left, VPos::Center));
        page.draw_text(&shortened(&self.title, TITLE_CHARS), &title, (left as i32, TOP as i32 / 2))?;
        self.draw_key(&key.margin(0, 0, left, 0))
    }

    fn draw_key(&self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Drawn {
        let style = text(FONT).pos(Pos::new(HPos::Left, VPos::Center));
        let middle_of = |line: usize| (LINE_HEIGHT * line as u32 + LINE_HEIGHT / 2) as i32;
        for (place, (mark, label)) in self.key.iter().enumerate() {
            let (x, y) =
                ((WIDTH as usize / KEY_COLUMNS * (place % KEY_COLUMNS)) as i32, middle_of(place / KEY_COLUMNS));
            let line =
                |from, to, colour: RGBColor| PathElement::new([(x + from, y), (x + to, y)], colour.stroke_width(2));
            match *mark {
                Mark::Patch(stripes) => stripes.iter().zip((x..).step_by(6)).try_for_each(|(colour, x)| {
                    area.draw(&Rectangle::new([(x, y - 6), (x + 6, y + 6)], colour.filled()))
                })?,
                Mark::Line(colour) => area.draw(&line(0, 18, colour))?,
                Mark::Dashes(colour) => area.draw(&line(0, 7, colour)).and(area.draw(&line(11, 18, colour)))?,
                Mark::Dot(colour) => {
                    let dot = |radius, colour: RGBColor| area.draw(&Circle::new((x + 9, y), radius, colour.filled()));
                    dot(4, INK).and(dot(3, colour))?;
                }
            }
            area.draw_text(&shortened(label, LINE_CHARS / KEY_COLUMNS - 3), &style, (x + 24, y))?;
        }
        let mut notes = self.notes.iter().zip(self.key.len().div_ceil(KEY_COLUMNS)..);
        notes.try_for_each(|(note, line)| area.draw_text(&shortened(note, LINE_CHARS), &style, (0, middle_of(line))))
    }

    /// Adds phrases as notes, as many to a line as fit.
    pub(super) fn add_notes(&mut self, phrases: impl IntoIterator<Item = String>) {
        let mut lines: Vec<String> = phrases.into_iter().collect();
        lines.dedup_by(|next, line| {
            let fits = line.chars().count() + next.chars().count() + 2 <= LINE_CHARS;
            if fits {
                *line = format!("{line}, {next}");
            }
            fits
        });
        self.notes.extend(lines);
    }
}

fn text(font: (&'static str, u32)) -> TextStyle<'static> {
    font.into_font().color(&INK)
}

/// A user's text, made printable and cut to this many characters.
pub(super) fn shortened(text: &str, chars: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= chars { text } else { text.chars().take(chars - 1).chain(['…']).collect() }
}
