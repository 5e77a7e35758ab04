//! Cuts a line into fields. The `csv` crate needs one separator for a whole file, and typed lines mix them.

use smallvec::SmallVec;

pub(super) type Fields<'a> = SmallVec<[&'a str; 8]>;

/// Cuts at semicolons if there are any, or else at commas. Failing both, it cuts at tabs if `fits` accepts that
/// many fields, and otherwise at any white space. Text in double quotes is not cut.
pub(super) fn split(line: &str, fits: impl Fn(usize) -> bool) -> Fields<'_> {
    let brackets = [('[', ']'), ('(', ')')];
    let line = brackets.iter().find_map(|&(open, close)| line.strip_prefix(open)?.strip_suffix(close)).unwrap_or(line);
    for separator in [';', ','].into_iter().filter(|&separator| line.contains(separator)) {
        let mut fields = cut(line, |it| it == separator);
        if fields.len() > 1 {
            // Spreadsheets pad short rows.
            while fields.last() == Some(&"") && !fits(fields.len()) {
                fields.pop();
            }
            return fields;
        }
    }
    let mut fields = cut(line, |it| it == '\t');
    if !fits(fields.len()) {
        fields = cut(line, char::is_whitespace);
        fields.retain(|field| !field.is_empty());
    }
    fields
}

fn cut(line: &str, is_separator: impl Fn(char) -> bool) -> Fields<'_> {
    let mut in_quotes = false;
    let fields = line.split(|it| {
        in_quotes ^= it == '"';
        !in_quotes && is_separator(it)
    });
    fields.map(str::trim).collect()
}

pub(super) fn unquoted(field: &str) -> std::borrow::Cow<'_, str> {
    match field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\"").into(),
        None => field.into(),
    }
}
