//! An image as a header for C99 and C++.

use anyhow::{Result, ensure};
use planlib::PlanMap;
use std::path::Path;

const BYTES_PER_LINE: usize = 16;

pub fn header(name: &str, image: &[u8], map: &PlanMap) -> Result<String> {
    let names = map.space().names();
    ensure!(!names.iter().any(|axis| axis.contains('\0')), "an axis's name holds a NUL, which a C string cannot");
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

pub fn checked_name(name: &str) -> Result<String> {
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(fits_name),
        "expected a letter, then letters, digits and _"
    );
    Ok(name.into())
}

/// The file's stem, made into a C name.
pub fn name_of(output: &Path) -> String {
    let stem = output.file_stem().unwrap_or_default().to_string_lossy().replace(|it| !fits_name(it), "_");
    checked_name(&stem).unwrap_or_else(|_| format!("library_{}", stem.trim_start_matches('_')))
}

fn fits_name(symbol: char) -> bool {
    symbol.is_ascii_alphanumeric() || symbol == '_'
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
