use core::fmt;
use serde::Serialize;

use super::{EncodedPlans, ExportError, ImageContents, PlanLibrary, PlanMap, SaveError, open, write};

/// The flash and RAM that a library takes on a controller, in bytes, for both ways of loading it. Code is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// Flash for the blob that a [`PlanLibrary`] loads.
    pub blob: usize,
    /// Heap for that library's index and short lists. Its decoded plans take more, and so does the load itself.
    pub heap: usize,
    /// Flash for the image that a [`LibraryView`](crate::LibraryView) reads, with no heap.
    pub image: usize,
    /// Flash for an image of [`ImageContents::AnswersOnly`].
    pub answers_image: usize,
}

impl Footprint {
    /// The footprint of a blob, whatever its plan type.
    ///
    /// # Errors
    /// As for [`export_image`](crate::export_image).
    pub fn of_blob(blob: &[u8]) -> Result<Self, ExportError> {
        let (map, plans) = open(blob)?;
        Ok(Self::new(blob.len(), &map, &plans)?)
    }

    fn new(blob: usize, map: &PlanMap, plans: &EncodedPlans) -> Result<Self, SaveError> {
        Ok(Self {
            blob,
            heap: map.index_bytes() + map.short_list_bytes(),
            image: write(map, plans, ImageContents::ShortLists)?.len(),
            answers_image: write(map, plans, ImageContents::AnswersOnly)?.len(),
        })
    }
}

impl<P: Serialize> PlanLibrary<P> {
    /// The flash and RAM that this library takes. It writes the blob and both images to measure them.
    ///
    /// # Errors
    /// As for [`to_image`](Self::to_image).
    pub fn footprint(&self) -> Result<Footprint, SaveError> {
        Footprint::new(self.to_bytes()?.len(), &self.map, &EncodedPlans::of(&self.plans)?)
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { blob, heap, image, answers_image } = self;
        write!(f, "as a blob, {blob} bytes of flash and {heap} of heap beside its plans; ")?;
        write!(f, "as an image, {image} of flash ({answers_image} for answers alone) and no heap")
    }
}
