//! Reading networks and their matrices.

use std::path::Path;

use super::{Matrix, Network, NetworkError, sndlib};
use crate::{
    domains::sheet::{Marks, Record, Splitter, rows},
    text::{Line, ParseError, ReadError, last_line, read_file},
};

impl Network {
    /// Reads a file with [`parse_sndlib`](Self::parse_sndlib).
    ///
    /// # Errors
    /// If the file cannot be read or parsed.
    pub fn read_sndlib(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        read_file(path.as_ref(), Self::parse_sndlib)
    }

    /// A network in SNDlib's native format. A link with no installed capacity gets that of its first module, and its
    /// routing cost is its weight.
    ///
    /// # Errors
    /// With the line of the first fault.
    pub fn parse_sndlib(text: &str) -> Result<Self, ParseError> {
        sndlib::network(text)
    }

    /// Reads a file with [`parse_matrices`](Self::parse_matrices).
    ///
    /// # Errors
    /// If the file cannot be read or parsed.
    pub fn read_matrices(&self, path: impl AsRef<Path>) -> Result<Vec<Matrix>, ReadError> {
        read_file(path.as_ref(), |text| self.parse_matrices(text))
    }

    /// A [`matrix`](Self::matrix) from each row of numbers, under any header; or one from the demands of an SNDlib file.
    /// A row may start with a label that is no number, such as a time, or with an index whose heading is empty.
    ///
    /// # Errors
    /// With the line of the first fault. A text with no matrix is one.
    pub fn parse_matrices(&self, text: &str) -> Result<Vec<Matrix>, ParseError> {
        if sndlib::is_sndlib(text) {
            return Ok(vec![sndlib::matrix(text, self)?]);
        }
        let (nodes, mut splitter, mut marks) = (self.nodes().len(), Splitter::new(), Marks::default());
        let size = nodes * nodes;
        let (mut matrices, mut has_index) = (Vec::new(), false);
        for (index, line) in rows(text).enumerate() {
            let Some(record) = Record::split(line, &mut splitter, |cells| cells == size || cells == size + 1) else {
                return Err(wrong_length(line, &mut splitter, nodes));
            };
            let (labels, is_number) = (record.len() - size, |place| record.is_number(place));
            // Unless it is given names, pandas numbers the columns.
            let counts_up = || line.text.contains(',') && (0..size).all(|it| record.whole(labels + it, "") == Ok(it));
            if index == 0 && (!(labels..record.len()).any(is_number) || counts_up()) {
                has_index = starts_empty(line);
                continue;
            }
            // Only a heading tells an index from a number too many.
            let has_index = has_index && !starts_empty(line);
            if has_index != (labels == 1) && (has_index || is_number(0)) {
                let found = record.len() - usize::from(has_index);
                return Err(line.error(NetworkError::MatrixSize { nodes, found }.to_string()));
            }
            let numbers = (labels..record.len()).map(|place| record.real(place, &mut marks, "a demand"));
            let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
            matrices.push(self.matrix(&numbers).map_err(|error| line.error(error.to_string()))?);
        }
        if matrices.is_empty() { Err(last_line(text).error("the file has no matrix")) } else { Ok(matrices) }
    }
}

fn starts_empty(line: Line<'_>) -> bool {
    line.text.trim_start_matches("\"\"").starts_with([',', ';'])
}

fn wrong_length(line: Line<'_>, splitter: &mut Splitter, nodes: usize) -> ParseError {
    let found = Record::split(line, splitter, |_| true).map_or(0, |record| record.len());
    line.error(NetworkError::MatrixSize { nodes, found }.to_string())
}
