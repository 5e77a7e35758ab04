//! Finds every field of a blob by following docs/format.md, and forges them.

use std::ops::Range;

use super::parts::HEADER_BYTES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A count of the bytes or elements that follow, or that something else must have.
    Length,
    Integer,
    Float,
    Byte,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub place: Range<usize>,
}

impl Field {
    /// The integer that starts at this offset, with its value, if one does.
    pub fn integer_at(name: &'static str, kind: Kind, bytes: &[u8], start: usize) -> Option<(Self, u64)> {
        let (value, len) = bincode::decode_from_slice(&bytes[start..], bincode::config::standard()).ok()?;
        Some((Self { name, kind, place: start..start + len }, value))
    }

    /// The bytes with others in this field.
    pub fn replaced(&self, bytes: &[u8], new: &[u8]) -> Vec<u8> {
        [&bytes[..self.place.start], new, &bytes[self.place.end..]].concat()
    }
}

/// The fields of a valid blob's body. Each byte of a text, a hash, the regions or an LZ4 block is a field of its own.
pub fn fields(blob: &[u8]) -> Vec<Field> {
    let mut body = Walk { blob, position: HEADER_BYTES, fields: Vec::new() };
    body.bytes("world name");
    body.fixed("world digest", Kind::Byte, 16);
    body.fixed("plan shape", Kind::Byte, 8);
    body.list("axes", Walk::axis);
    body.number("plan count", Kind::Length);
    body.number("region count", Kind::Length);
    body.bytes("regions");
    body.bytes("grid shifts");
    body.list("solved cells", |body| _ = body.number("solved cell", Kind::Integer));
    if body.number("audit", Kind::Integer) == 1 {
        for rate in ["misses", "poor answers"] {
            body.number(rate, Kind::Integer);
            body.number(rate, Kind::Integer);
            body.fixed(rate, Kind::Float, 1);
        }
        body.fixed("losses", Kind::Float, 2);
    }
    for section in ["short lists", "plans"] {
        body.number(section, Kind::Length);
        body.bytes(section);
    }
    body.bytes("plan lengths");
    if body.number("array layout", Kind::Integer) == 1 {
        body.fixed("array layout", Kind::Byte, 2);
    }
    assert_eq!(body.position, blob.len(), "the blob does not follow docs/format.md");
    body.fields
}

struct Walk<'a> {
    blob: &'a [u8],
    position: usize,
    fields: Vec<Field>,
}

impl Walk<'_> {
    fn push(&mut self, field: Field) {
        self.position = field.place.end;
        self.fields.push(field);
    }

    fn fixed(&mut self, name: &'static str, kind: Kind, count: u64) {
        let width = if kind == Kind::Float { 8 } else { 1 };
        (0..count).for_each(|_| self.push(Field { name, kind, place: self.position..self.position + width }));
    }

    fn number(&mut self, name: &'static str, kind: Kind) -> u64 {
        let (field, value) = Field::integer_at(name, kind, self.blob, self.position).unwrap();
        self.push(field);
        value
    }

    fn bytes(&mut self, name: &'static str) {
        self.list(name, |body| body.fixed(name, Kind::Byte, 1));
    }

    fn list(&mut self, name: &'static str, element: impl Fn(&mut Self)) {
        (0..self.number(name, Kind::Length)).for_each(|_| element(self));
    }

    fn axis(&mut self) {
        self.bytes("axis name");
        match self.number("axis kind", Kind::Integer) {
            0 => _ = ["min", "max"].map(|end| self.number(end, Kind::Integer)),
            1 | 2 => {
                self.fixed("range", Kind::Float, 2);
                self.number("cells", Kind::Integer);
            }
            _ => self.list("labels", |body| body.bytes("label")),
        }
        self.fixed("margin", Kind::Float, 1);
    }
}
