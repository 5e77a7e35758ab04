//! An image as a header for C99 and C++.

use alloc::{format, string::String, vec::Vec};

use super::{ExportError, PlanMap};

const BYTES_PER_LINE: usize = 16;

/// A header that defines `NAME_image`, `NAME_world`, `NAME_axes` and `NAME_axis_count` for an image of this map, where
/// `NAME` is the [`c_name`] of `name`.
///
/// # Errors
/// If an axis's name holds a NUL.
pub fn c_header(name: &str, image: &[u8], map: &PlanMap) -> Result<String, ExportError> {
    let (name, names) = (c_name(name), map.space().names());
    if names.iter().any(|axis| axis.contains('\0')) {
        return Err(ExportError::NulInName);
    }
    let (axes, count) = (Vec::from_iter(names.iter().map(|axis| literal(axis))).join(", "), names.len());
    let (world, digest) = (literal(map.world().name()), rows(&map.world().digest().to_be_bytes()));
    let (size, image) = (image.len(), rows(image));
    Ok(format!(
        "\
/* Written by planlib export, for the world {world}. */
#ifndef {name}_IMAGE_INCLUDED
#define {name}_IMAGE_INCLUDED

#include <stdint.h>

static const uint8_t {name}_world[16] = {{
{digest}}};

enum {{ {name}_axis_count = {count} }};
static const char *const {name}_axes[{count}] = {{{axes}}};

/* The union aligns the bytes. */
static const union {{ uint8_t bytes[{size}]; uint64_t alignment; }} {name}_image = {{{{
{image}}}}};

#endif
"
    ))
}

/// The text as a name in C. One that is a letter, then letters, digits and `_`, stays as it is.
pub fn c_name(text: &str) -> String {
    let name = text.replace(|symbol: char| !symbol.is_ascii_alphanumeric(), "_");
    match name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        true => name,
        false => format!("library_{}", name.trim_start_matches('_')),
    }
}

/// A string literal that is also safe within a comment: it has no raw quote, backslash, `*`, or `?` for a trigraph.
fn literal(text: &str) -> String {
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b" _-+.,:/()[]".contains(&byte) => char::from(byte).into(),
        // Unlike a hexadecimal escape, this ends after three digits.
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(escape)))
}

fn rows(bytes: &[u8]) -> String {
    let row = |bytes: &[u8]| format!("   {}\n", String::from_iter(bytes.iter().map(|byte| format!(" 0x{byte:02x},"))));
    bytes.chunks(BYTES_PER_LINE).map(row).collect()
}
