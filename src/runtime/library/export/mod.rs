//! Writes a library as an image, for a [`LibraryView`](crate::LibraryView).
//!
//! `axes` turns cells into cuts that a reading is compared with, `tree` makes the grid and nodes, and `footprint`
//! measures the result.

mod axes;
mod c_header;
mod footprint;
mod tree;

use alloc::vec::Vec;
use serde::Serialize;

use super::{
    ExportError, LoadError, PlanLibrary, PlanMap, SaveError,
    blob::{self, EncodedPlans},
};
use crate::runtime::{
    NumberType,
    image::layout::{ALIGNMENT, FRAME, HAS_MARGIN, NARROW_CUTS, NARROW_LINKS, Node, SECTIONS, WIDE, WIDE_LINKS},
};
pub use c_header::{c_header, c_name};
pub use footprint::Footprint;
use tree::Tree;

/// What an image holds of each region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImageContents {
    /// Its answer and its short list.
    #[default]
    ShortLists,
    /// Its answer alone, so that regions with one answer merge. Every lookup then has only that plan to offer.
    AnswersOnly,
}

impl<P: Serialize> PlanLibrary<P> {
    /// The image that [`LibraryView::open`](crate::LibraryView::open) reads, with the short lists.
    ///
    /// # Errors
    /// If a plan cannot be serialised, or the library is past a [limit](crate::limits).
    pub fn to_image(&self) -> Result<Vec<u8>, SaveError> {
        self.to_image_of(ImageContents::ShortLists)
    }

    /// [`to_image`](Self::to_image), with or without the short lists.
    ///
    /// # Errors
    /// As for [`to_image`](Self::to_image).
    pub fn to_image_of(&self, contents: ImageContents) -> Result<Vec<u8>, SaveError> {
        write(&self.map, &EncodedPlans::of(&self.plans)?, contents)
    }
}

/// The image of a blob, whatever its plan type. It has the bytes that [`PlanLibrary::to_image_of`] gives.
///
/// # Errors
/// If the blob does not load, or is of format 1, which only a [`PlanLibrary`] of its plan type can export.
pub fn export_image(blob: &[u8], contents: ImageContents) -> Result<Vec<u8>, ExportError> {
    let (map, plans) = open(blob)?;
    Ok(write(&map, &plans, contents)?)
}

fn open(blob: &[u8]) -> Result<(PlanMap, EncodedPlans), ExportError> {
    let (body, outline) = blob::read(blob)?;
    let (map, bytes) = body.into_map()?;
    let plans = EncodedPlans::outlined(bytes, outline.ok_or(ExportError::NeedsPlanType)?, map.plan_count());
    Ok((map, plans.ok_or_else(|| LoadError::corrupt("the lengths of the plans do not add up"))?))
}

fn write(map: &PlanMap, plans: &EncodedPlans, contents: ImageContents) -> Result<Vec<u8>, SaveError> {
    let (space, Tree { shifts, cuts, grid, nodes, lists }) = (map.space(), Tree::of(map, contents));
    let (axes, step_cuts, origin) = axes::describe(space, &shifts);
    let nodes: Vec<_> = nodes.into_iter().map(|node| Node { cut: step_cuts.len() as u32 + node.cut, ..node }).collect();
    let cuts: Vec<_> = step_cuts.into_iter().chain(cuts.into_iter().map(|cell| axes::cut(space, cell))).collect();
    let links = nodes.len() + lists.len();
    if links > WIDE_LINKS {
        return Err(SaveError::TooLarge(links));
    }
    let (wide_flag, grid, nodes) = if links <= NARROW_LINKS && cuts.len() <= NARROW_CUTS {
        let grid = grid.iter().flat_map(|&link| (link as u16).to_le_bytes());
        (0, grid.collect(), bytes_of(nodes.iter().map(|node| node.narrow_word())))
    } else {
        (WIDE, bytes_of(grid), bytes_of(nodes.iter().flat_map(|node| node.wide_words())))
    };
    let names =
        space.names().into_iter().flat_map(|name| (name.len() as u32).to_le_bytes().into_iter().chain(name.bytes()));
    let cuts = bytes_of(cuts.into_iter().flat_map(|cut| cut.to_words()));
    let (number_code, [spans, arrays, data]) = lay_out(plans);
    let sections: [Vec<u8>; SECTIONS] = [names.collect(), axes, cuts, grid, nodes, lists, spans, arrays, data];

    let mut body = map.world().digest().to_le_bytes().to_vec();
    body.extend(bytes_of([
        map.lists.tag,
        wide_flag | if space.has_margin() { HAS_MARGIN } else { 0 },
        number_code,
        origin,
    ]));
    body.extend(bytes_of(sections.iter().map(|section| section.len().div_ceil(ALIGNMENT) as u32)));
    for mut section in sections {
        align(&mut section, 0, ALIGNMENT);
        body.append(&mut section);
    }
    u32::try_from(body.len()).map(|_| FRAME.wrap(&body)).map_err(|_| SaveError::TooLarge(body.len()))
}

/// The code of the plans' number type or 0, and the sections of spans, arrays and data.
fn lay_out(plans: &EncodedPlans) -> (u32, [Vec<u8>; 3]) {
    let arrays: Option<Vec<_>> = plans.layout.and_then(|layout| plans.each().map(|plan| layout.array(plan)).collect());
    let number_type = plans.layout.filter(|_| arrays.is_some()).and_then(|layout| layout.number_type());
    let size = number_type.map_or(1, NumberType::size);
    let (mut spans, mut array_spans, mut data) = (Vec::new(), Vec::new(), Vec::new());
    for (index, plan) in plans.each().enumerate() {
        let array = arrays.as_ref().map(|arrays| &arrays[index]);
        // An encoding that ends with its own array, as that of a list of floats does, is stored once for both.
        let shared = array.is_some_and(|(array, _)| plan.ends_with(array));
        if let Some((array, _)) = array.filter(|_| shared) {
            align(&mut data, plan.len() - array.len(), size);
        }
        spans.extend([data.len(), data.len() + plan.len()]);
        data.extend(plan);
        if let Some((array, rows)) = array {
            if !shared {
                align(&mut data, 0, size);
                data.extend(array);
            }
            let (rows, numbers) = (*rows as usize, array.len() / size);
            array_spans.extend([data.len() - array.len(), rows, numbers.checked_div(rows).unwrap_or(0)]);
        }
    }
    let [spans, array_spans] = [spans, array_spans].map(|words| bytes_of(words.into_iter().map(|word| word as u32)));
    (number_type.map_or(0, |number_type| number_type as u32), [spans, array_spans, data])
}

/// Pads the bytes so that they end at a multiple of the alignment, once `more` are added.
fn align(bytes: &mut Vec<u8>, more: usize, alignment: usize) {
    bytes.resize((bytes.len() + more).next_multiple_of(alignment) - more, 0);
}

fn bytes_of(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
