//! Numbers with a decimal point or a decimal comma, and perhaps a mark between thousands.

use smallvec::SmallVec;

use super::Separator;
use crate::text::quoted;

/// What a cell means if its file has decimal points, and if it has decimal commas. At least one is a number.
#[derive(Clone, Copy)]
pub(in crate::domains) struct Number {
    pub with_point: Option<f64>,
    pub with_comma: Option<f64>,
}

/// The decimal marks that a file has shown, by numbers that read only one way.
#[derive(Clone, Copy, Default)]
pub(in crate::domains) struct Marks {
    point: bool,
    comma: bool,
}

impl Number {
    pub fn exactly(value: f64) -> Self {
        Self { with_point: Some(value), with_comma: Some(value) }
    }

    pub fn parse(text: &str, separator: Separator) -> Option<Self> {
        let plain = text.parse().ok();
        let number = match plain {
            Some(value) if separator == Separator::Space || !text.bytes().any(|byte| byte == b'.') => {
                Self::exactly(value)
            }
            // This is nearly every number, so it is not parsed twice.
            Some(value) => {
                let digits = text.as_bytes().strip_prefix(b"-").or(text.as_bytes().strip_prefix(b"+"));
                let may_be_grouped = matches!(
                    digits.unwrap_or(text.as_bytes()),
                    [b'1'..=b'9', more @ .., b'.', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] if more.len() <= 2
                );
                Self { with_point: plain, with_comma: may_be_grouped.then(|| (value * 1000.0).round()) }
            }
            None => {
                let text: String = text.trim().chars().map(to_ascii).collect();
                // Among spaces, a comma is more likely a separator.
                if separator == Separator::Space {
                    return text.parse().ok().map(Self::exactly);
                }
                Self { with_point: read(&text, ['.', ','], separator), with_comma: read(&text, [',', '.'], separator) }
            }
        };
        number.with_point.or(number.with_comma).map(|_| number)
    }

    pub fn ambiguity(cell: &str, [a, b]: [f64; 2]) -> String {
        let remedy = "write it with no mark between thousands, or with another number of decimals";
        format!("{} is ambiguous: it may be {a} or {b}; {remedy}", quoted(cell))
    }
}

impl Marks {
    pub fn learn(&mut self, number: Number) {
        self.point |= number.with_comma.is_none();
        self.comma |= number.with_point.is_none();
    }

    /// Whether the number reads two ways, and no mark has been shown.
    pub fn leave_open(self, number: Number) -> bool {
        !self.point
            && !self.comma
            && number.with_point.zip(number.with_comma).is_some_and(|(a, b)| a != b && !a.is_nan())
    }

    pub fn is_comma(self) -> bool {
        self.comma && !self.point
    }

    /// The value, or both that it may have.
    pub fn value(self, number: Number, separator: Separator) -> Result<f64, [f64; 2]> {
        match (number.with_point, number.with_comma) {
            (Some(point), Some(comma)) if point.to_bits() != comma.to_bits() => match (self.point, self.comma) {
                (true, false) => Ok(point),
                (false, true) => Ok(comma),
                // `1.700` is what programs write. But semicolons come from places that have a decimal comma.
                (false, false) if point.abs() < comma.abs() && separator != Separator::Semicolon => Ok(point),
                _ => Err([point, comma]),
            },
            (point, comma) => Ok(point.or(comma).unwrap_or(f64::NAN)),
        }
    }
}

fn read(text: &str, [decimal, thousands]: [char; 2], separator: Separator) -> Option<f64> {
    let parts_thousands = |it: char| match it {
        ' ' => separator != Separator::Comma,
        _ => it == thousands || matches!(it, '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’'),
    };
    let (whole, fraction) = text.split_once(decimal).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    if let Some((first, rest)) = whole.trim_start_matches(['+', '-']).split_once(parts_thousands) {
        let leads = (1..=3).contains(&first.len()) && are_digits(first) && !first.starts_with('0');
        if !leads || !rest.split(parts_thousands).all(|group| group.len() == 3 && are_digits(group)) {
            return None;
        }
    }
    let mut plain: SmallVec<[u8; 32]> = whole.split(parts_thousands).flat_map(str::bytes).collect();
    if let Some(fraction) = fraction {
        if whole.is_empty() || !fraction.starts_with(|it: char| it.is_ascii_digit()) {
            return None;
        }
        plain.push(b'.');
        plain.extend_from_slice(fraction.as_bytes());
    }
    str::from_utf8(&plain).ok()?.parse().ok()
}

/// Full-width forms, as an East Asian keyboard types them, and the typographer's minus.
fn to_ascii(symbol: char) -> char {
    match symbol {
        '！'..='～' => char::from((symbol as u32 - '！' as u32) as u8 + b'!'),
        '−' => '-',
        _ => symbol,
    }
}
