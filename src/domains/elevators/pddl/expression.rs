//! PDDL's nested lists.

use crate::domains::{
    ParseError,
    text::{Line, last_line, lines, quoted},
};

/// How deep the lists of a PDDL text may nest.
pub const MAX_PDDL_DEPTH: usize = 16;
/// The most words and lists in a PDDL text: several times those of the largest building in the IPC's form.
pub const MAX_PDDL_EXPRESSIONS: usize = 1 << 20;

/// A word, or a list in brackets, with the line where it begins.
pub(super) struct Expression<'a> {
    pub line: Line<'a>,
    /// Empty for a list.
    pub word: &'a str,
    pub items: Vec<Expression<'a>>,
}

impl<'a> Expression<'a> {
    /// The first word of a list and the items after it.
    pub fn call(&self) -> Result<(&'a str, &[Self]), ParseError> {
        match self.items.split_first() {
            Some((head, rest)) if !head.word.is_empty() => Ok((head.word, rest)),
            _ => Err(self.unexpected("a list that begins with a name")),
        }
    }

    /// `expected` completes "expected ...".
    pub fn unexpected(&self, expected: &str) -> ParseError {
        self.line.error(format!("expected {expected}, found {}", quoted(&self.text())))
    }

    fn text(&self) -> String {
        match self.word {
            "" => format!("({})", self.items.iter().map(Self::text).collect::<Vec<_>>().join(" ")),
            word => word.into(),
        }
    }
}

/// The outermost expressions of a text, without its comments.
pub(super) fn parse(text: &str) -> Result<Vec<Expression<'_>>, ParseError> {
    let (mut outermost, mut open, mut count) = (Vec::new(), Vec::<Expression<'_>>::new(), 0);
    for line in lines(text) {
        let code = line.text.split(';').next().unwrap_or_default();
        for token in code.split_whitespace().flat_map(tokens) {
            let done = match token {
                "(" if open.len() == MAX_PDDL_DEPTH => {
                    return Err(line.error(format!("lists nest over {MAX_PDDL_DEPTH} deep")));
                }
                "(" => {
                    open.push(Expression { line, word: "", items: Vec::new() });
                    continue;
                }
                ")" => open.pop().ok_or_else(|| line.error("this ) closes nothing"))?,
                word => Expression { line, word, items: Vec::new() },
            };
            count += 1;
            if count > MAX_PDDL_EXPRESSIONS {
                return Err(line.error(format!("there are more than {MAX_PDDL_EXPRESSIONS} words and lists")));
            }
            open.last_mut().map_or(&mut outermost, |list| &mut list.items).push(done);
        }
    }
    match open.last() {
        Some(list) => Err(last_line(text).error(format!("the ( on line {} is never closed", list.line.number))),
        None => Ok(outermost),
    }
}

/// Splits the brackets off a run of text without white space.
fn tokens(run: &str) -> impl Iterator<Item = &str> {
    let pieces = run.split_inclusive(['(', ')']).map(|piece| piece.split_at(piece.trim_end_matches(['(', ')']).len()));
    pieces.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty())
}

/// The place of a word among names. `kind` is what they name, as in "a lift".
pub(super) fn place_of<'a>(
    word: &Expression<'_>,
    names: impl IntoIterator<Item = &'a String>,
    kind: &str,
) -> Result<u8, ParseError> {
    let place = names.into_iter().position(|name| name == word.word).and_then(|place| place.try_into().ok());
    place.ok_or_else(|| word.unexpected(&format!("the name of {kind}")))
}
