//! What every reader of a text file needs: numbered lines, and errors that point at one.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    str::FromStr,
};

/// The size of the largest text file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 26;

/// A fault in the text of a problem file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

/// Why a problem file could not be read. The message is one line, and includes the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant has the file's path and, where there is one, the cause")]
pub enum ReadError {
    /// The file could not be opened or read.
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The file is past [`MAX_FILE_BYTES`].
    #[error("{} is larger than the limit of {MAX_FILE_BYTES} bytes", path.display())]
    TooLarge { path: PathBuf },
    /// The file's text is at fault.
    #[error("{}, {cause}", path.display())]
    Parse { path: PathBuf, cause: ParseError },
}

/// Reads a file and parses its text. Bytes that are not UTF-8, as in old comments, become U+FFFD.
pub(crate) fn read_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, ReadError> {
    let unreadable = |cause| ReadError::Io { path: path.into(), cause };
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    // A pipe states no size, so the read is capped as well.
    if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_FILE_BYTES
    {
        return Err(ReadError::TooLarge { path: path.into() });
    }
    check_not_utf16(&bytes).map_err(unreadable)?;
    parse(&String::from_utf8_lossy(&bytes)).map_err(|cause| ReadError::Parse { path: path.into(), cause })
}

/// Names what Windows saves as "Unicode", by its byte-order mark or the zero byte of its first character.
pub(crate) fn check_not_utf16(start: &[u8]) -> io::Result<()> {
    match start {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, ..] | [0, 1..=255, ..] => {
            Err(io::Error::new(io::ErrorKind::InvalidData, "the text is UTF-16; save it as UTF-8"))
        }
        _ => Ok(()),
    }
}

/// A line that is not blank, without the white space around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines that are not blank, numbered as an editor would. A byte-order mark, CRLF or CR is no matter.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let numbered = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..);
    numbered.map(|(text, number)| Line { number, text: text.trim() }).filter(|line| !line.text.is_empty())
}

/// The last line that is not blank: the place to report that something is missing.
pub(crate) fn last_line(text: &str) -> Line<'_> {
    lines(text).last().unwrap_or(Line { number: 1, text: "" })
}

/// A user's text for an error message: escaped, and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 40;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

impl<'a> Line<'a> {
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError { line: self.number, message: message.into() }
    }

    /// Parses one word of this line. `expected` completes "expected ...".
    pub fn parse<T: FromStr>(&self, word: &str, expected: &str) -> Result<T, ParseError> {
        word.parse().map_err(|_| self.error(format!("expected {expected}, found {}", quoted(word))))
    }

    /// The line's words, if there are exactly `N`. `expected` completes "expected ...".
    pub fn words<const N: usize>(&self, expected: &str) -> Result<[&'a str; N], ParseError> {
        let words: Vec<_> = self.text.split_whitespace().take(N + 1).collect();
        words.try_into().map_err(|_| self.unexpected(expected))
    }

    pub fn unexpected(&self, expected: &str) -> ParseError {
        self.error(format!("expected {expected}, found {}", quoted(self.text)))
    }
}
