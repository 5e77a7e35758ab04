//! Decides what each row is: an instance, a header, or what people put around a table.

use smallvec::SmallVec;

use super::{
    column::Column,
    header::{self, Header},
    lines::is_line_end,
};
use crate::{
    Point, Space,
    domains::sheet::{Marks, Number, Row, Separator, Splitter, is_blank, is_comment, is_markup},
    text::quoted,
};

/// How many lines may stand above a table.
const MOST_TITLE_LINES: usize = 32;

pub(super) enum Fault {
    /// A quote is still open. If `awaits_rest`, the cell may rightly hold a line break.
    OpenQuote {
        awaits_rest: bool,
    },
    Other(String),
}

type Numbers = SmallVec<[Number; 8]>;

pub(super) struct Table<'a> {
    columns: Vec<Column<'a>>,
    splitter: Splitter,
    /// False if a label starts as a comment does.
    takes_comments: bool,
    separator: Option<Separator>,
    header: Option<Header>,
    /// Under a header that cannot be used, the order of the columns is unknown.
    header_fault: Option<String>,
    /// Comments that name the axes. One becomes the header if the next instance is as wide; the rest were prose.
    commented: Vec<Header>,
    marks: Marks,
    has_sought_marks: bool,
    /// The first cell that was taken to have a decimal point for want of any sign.
    assumed: Option<String>,
    title_lines: usize,
    /// The instances since the header or the start, and each axis's sum over them.
    instances: usize,
    sums: Point,
}

impl<'a> Table<'a> {
    pub fn new(space: &'a Space) -> Self {
        let columns: Vec<_> = space.axes().iter().map(Column::new).collect();
        Self {
            splitter: Splitter::new(),
            takes_comments: !columns.iter().flat_map(|column| column.labels).any(|label| is_comment(label)),
            separator: None,
            header: None,
            header_fault: None,
            commented: Vec::new(),
            marks: Marks::default(),
            has_sought_marks: false,
            assumed: None,
            title_lines: 0,
            instances: 0,
            sums: columns.iter().map(|_| 0.0).collect(),
            columns,
        }
    }

    /// `None` for a row that rightly holds no instance. `ahead` is the input after it that has already arrived.
    pub fn parse(&mut self, text: &str, ahead: &[u8]) -> Result<Option<Point>, Fault> {
        let text = text.trim_start_matches('\u{feff}');
        if let [column] = &self.columns[..]
            && self.header.as_ref().is_none_or(|header| header.width == 1)
            && let Some(index) = column.index_of(text.trim()).filter(|_| !is_blank(text))
        {
            self.instances += 1;
            return Ok(Some([index as f64].into_iter().collect()));
        }
        if is_blank(text) {
            return Ok(None);
        }
        if self.takes_comments && is_comment(text) {
            self.note_comment(text.trim_start());
            return Ok(None);
        }
        // Values come first, since a label may be an axis's name.
        let (row, numbers) = self.read(text);
        if self.is_totals(&row) {
            return Ok(None);
        }
        match numbers {
            Ok(numbers) => self.accept(&row, &numbers, ahead).map(Some).map_err(Fault::Other),
            Err(_) if self.takes_as_header(text) => Ok(None),
            Err(_) if row.is_open => Err(Fault::OpenQuote { awaits_rest: self.may_break_line(row.cells.len()) }),
            Err(_) if is_markup(text) || self.is_units(&row) || self.is_title(text, ahead) => Ok(None),
            Err(_) if self.is_at_top() && header::is_attempted(&row, &self.columns) => {
                let fault = Header::of(&row, &self.columns).err().unwrap_or("the header mixes separators".into());
                Err(Fault::Other(self.header_fault.insert(fault).clone()))
            }
            Err(fault) => Err(Fault::Other(fault)),
        }
    }

    /// Splits at the table's separator, or while there is none at the first that gives an instance. Without a header,
    /// white space always serves too. If none does, the fault is that of the first to part the row.
    fn read<'t>(&mut self, text: &'t str) -> (Row<'t>, Result<Numbers, String>) {
        let mut first: Option<(Row<'t>, _)> = None;
        for separator in Separator::ALL {
            let is_allowed = self.separator.is_none_or(|it| it == separator) || separator == Separator::Space;
            if self
                .header
                .as_ref()
                .map_or(is_allowed && separator.may_part(text), |_| self.separator == Some(separator))
            {
                let row = self.splitter.split(text, separator);
                match self.numbers(&row) {
                    Ok(numbers) if numbers.len() == self.columns.len() => return (row, Ok(numbers)),
                    _ if first.as_ref().is_some_and(|(row, _)| row.cells.len() > 1 || row.is_open) => {}
                    numbers => first = Some((row, numbers)),
                }
            }
        }
        first.expect("a header has a separator, and without one white space is tried")
    }

    fn header_for(&self, row: &Row<'_>) -> Option<&Header> {
        let as_wide = |header: &&Header| (row.filled()..=row.cells.len()).contains(&header.width);
        self.commented.iter().rfind(as_wide).or(self.header.as_ref())
    }

    fn numbers(&self, row: &Row<'_>) -> Result<Numbers, String> {
        let read = |column: &Column<'_>, cell| column.read(cell, row.separator).ok_or_else(|| column.fault(cell));
        match self.header_for(row) {
            _ if row.is_open => Err(String::new()),
            Some(header) if !header.fits(row) => {
                Err(format!("the header has {} fields, and this line has {}", header.width, row.cells.len()))
            }
            Some(header) if header.is_guess => {
                Err("a comment seems to give the columns in another order; name each axis there as it is spelt".into())
            }
            Some(header) => self.columns.iter().zip(&header.places).map(|(it, &at)| read(it, &row.cells[at])).collect(),
            // Another count of numbers is for the lookup to name as a miss.
            None => (row.cells.iter().take(row.filled().max(self.columns.len())).enumerate())
                .map(|(place, cell)| match self.columns.get(place) {
                    Some(column) => read(column, cell),
                    None => Number::parse(cell, row.separator).ok_or_else(|| {
                        format!("expected the end of the line, found {}; other columns need a header", quoted(cell))
                    }),
                })
                .collect(),
        }
    }

    /// Settles what an instance shows of the table, and gives its point.
    fn accept(&mut self, row: &Row<'_>, numbers: &Numbers, ahead: &[u8]) -> Result<Point, String> {
        if let Some(fault) = &self.header_fault {
            return Err(fault.clone());
        }
        if numbers.len() == self.columns.len() {
            if !self.commented.is_empty() {
                self.header = self.header_for(row).cloned();
                self.commented.clear();
            }
            if self.header.is_some() || row.separator != Separator::Space {
                self.separator = Some(row.separator);
            }
            numbers.iter().for_each(|&number| self.marks.learn(number));
        }
        if let Some(cell) = self.assumed.take_if(|_| self.marks.is_comma()) {
            return Err(format!(
                "this line has a decimal comma, but {} above was read with a decimal point",
                quoted(&cell)
            ));
        }
        let mut point = Point::new();
        for (place, &number) in numbers.iter().enumerate() {
            if self.marks.leave_open(number) {
                self.seek_marks(ahead);
            }
            let cell = &row.cells[self.header_for(row).map_or(place, |header| header.places[place])];
            let value = self.marks.value(number, row.separator).map_err(|values| Number::ambiguity(cell, values))?;
            if self.assumed.is_none() && self.marks.leave_open(number) {
                self.assumed = Some(cell.to_string());
            }
            point.push(self.columns.get(place).map_or(value, |column| column.placed(value)));
        }
        self.instances += 1;
        self.sums.iter_mut().zip(&point).for_each(|(sum, value)| *sum += value);
        Ok(point)
    }

    /// Learns the decimal mark from the whole lines ahead, once.
    fn seek_marks(&mut self, ahead: &[u8]) {
        if !std::mem::replace(&mut self.has_sought_marks, true) {
            for line in ahead.split_inclusive(is_line_end).filter(|line| line.last().is_some_and(is_line_end)) {
                let numbers = self.read(String::from_utf8_lossy(&line[..line.len() - 1]).as_ref()).1;
                let numbers = numbers.into_iter().filter(|numbers| numbers.len() == self.columns.len());
                numbers.flatten().for_each(|number| self.marks.learn(number));
            }
        }
    }

    fn takes_as_header(&mut self, text: &str) -> bool {
        let Some((separator, header)) = Header::find(text, &self.columns, &mut self.splitter) else { return false };
        (self.separator, self.header, self.header_fault, self.instances) = (Some(separator), Some(header), None, 0);
        self.commented.clear();
        self.sums.fill(0.0);
        true
    }

    /// NumPy writes its header as a comment, and may part it otherwise than the rows.
    fn note_comment(&mut self, comment: &str) {
        if self.header.as_ref().is_some_and(|header| !header.is_comment) {
            return;
        }
        // In a table with tabs, the mark may be the name of a column of row numbers.
        let whole = Some(comment).filter(|it| it.starts_with("#\t"));
        let after_colon = comment.split_once(':').map(|(_, names)| names);
        let texts = [whole, after_colon, Some(comment[1..].trim_start_matches(' '))].into_iter().flatten();
        let (columns, splitter) = (&self.columns, &mut self.splitter);
        let mut headers = Vec::from_iter(texts.clone().filter_map(|it| Some(Header::find(it, columns, splitter)?.1)));
        if headers.is_empty() {
            headers.extend(texts.filter_map(|text| Header::guess(text, columns, splitter)));
        }
        for header in headers {
            // Words may follow the names, as in `# y x in metres`.
            let bare = Some(header.least_width()).filter(|&width| width == self.columns.len());
            for width in bare.into_iter().chain([header.width]) {
                self.commented.retain(|earlier| earlier.width != width);
                self.commented.push(Header { width, is_comment: true, ..header.clone() });
            }
        }
    }

    fn may_break_line(&self, place: usize) -> bool {
        let axis = self.header.as_ref().map_or(Some(place), |it| it.places.iter().position(|&at| at == place));
        let labels = |axis: usize| self.columns.get(axis).map_or(&[][..], |column| column.labels);
        axis.is_none_or(|axis| labels(axis).iter().any(|label| label.contains(['\n', '\r'])))
    }

    fn is_at_top(&self) -> bool {
        self.instances == 0 && self.header.is_none()
    }

    fn is_units(&self, row: &Row<'_>) -> bool {
        self.instances == 0 && self.header.as_ref().is_some_and(|header| header.has_units_in(row))
    }

    /// A row that says so, and whose numbers are the sums of those above. A customer may be called Total too.
    fn is_totals(&self, row: &Row<'_>) -> bool {
        const ROUNDING: f64 = 1e-3;
        let says_so = |cell: &str| {
            ["total", "totals", "sum", "grand total"]
                .iter()
                .any(|it| cell.trim_end_matches(':').eq_ignore_ascii_case(it))
        };
        let Some(header) = self.header.as_ref().filter(|_| self.instances > 1) else { return false };
        if !row.cells.iter().any(|cell| says_so(cell)) {
            return false;
        }
        let numbers = (header.places.iter().zip(&self.sums))
            .filter_map(|(&place, &sum)| Some((Number::parse(row.cells.get(place)?, row.separator)?, sum)));
        let adds_up = |(number, sum): (Number, f64)| {
            [number.with_point, number.with_comma].iter().flatten().any(|it| (it - sum).abs() <= ROUNDING * sum.abs())
        };
        numbers.clone().next().is_some() && numbers.into_iter().all(adds_up)
    }

    /// Whatever stands above a header is a title. Above bare instances it must be one cell of words, with a blank row
    /// under it. Only what has arrived counts, so that a bad question over a pipe gets its answer.
    fn is_title(&mut self, text: &str, ahead: &[u8]) -> bool {
        // A title that speaks of every axis has passed for a header.
        let is_below_header = self.header.is_some() && self.separator != Some(Separator::Space);
        if self.instances > 0 || is_below_header || self.title_lines == MOST_TITLE_LINES {
            return false;
        }
        self.title_lines += 1;
        let ahead = String::from_utf8_lossy(ahead).replace("\r\n", "\n");
        let lines = || ahead.split(['\n', '\r']).skip(1).take(MOST_TITLE_LINES);
        for line in lines().filter(|line| !is_blank(line) && !is_comment(line)) {
            if let (row, Ok(_)) = self.read(line) {
                let is_alone = self.splitter.split(text, row.separator).filled() == 1 && row.filled() > 1;
                let has_number = text.split_whitespace().any(|word| word.parse::<f64>().is_ok());
                return is_alone && !has_number && lines().next().is_some_and(is_blank);
            }
            if Header::find(line, &self.columns, &mut self.splitter).is_some() {
                return true;
            }
        }
        false
    }
}
