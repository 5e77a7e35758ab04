//! Any image is refused, or gives a view on which lookups are safe. The checksum and the world are always right.
#![no_main]

#[path = "../../tests/blob/parts.rs"]
#[allow(dead_code, reason = "an image shares only its header with a blob")]
mod parts;
#[path = "../../tests/blob/use_image.rs"]
mod use_image;

use libfuzzer_sys::fuzz_target;
use planlib::{LibraryView, WorldId};

/// Those of the seeds.
const AXES: [&[&str]; 2] = [&["floor", "odometer_m", "x_m", "heading_deg", "load"], &["slope"]];

fuzz_target!(|image: &[u8]| {
    let image = parts::sealed(image.to_vec());
    let Some(digest) = image.get(20..).and_then(<[u8]>::first_chunk) else { return };
    for axes in AXES {
        if let Ok(view) = LibraryView::open(&image, WorldId::from_digest("", u128::from_le_bytes(*digest)), axes) {
            use_image::use_view(view, axes.len());
        }
    }
});
