//! References, losses and comparisons, on a domain small enough to work out on paper.

mod comparison;
mod reference;

use planlib::{Axis, Domain, Space, WorldId};

/// A parcel of 1 to 10 goes in a box of size 4 or 8, which costs its size. The two largest parcels have no box.
///
/// The best costs are 4, 4, 4, 4, 8, 8, 8 and 8, which sum to 48.
struct Boxes;

impl Domain for Boxes {
    type Instance = f64;
    type Plan = u32;

    fn world(&self) -> WorldId {
        WorldId::new("boxes/1", &())
    }

    fn space(&self) -> Space {
        Space::new([Axis::int("parcel", 1..=10)])
    }

    fn instance(&self, point: &[f64]) -> f64 {
        point[0]
    }

    fn cost(&self, &size: &u32, &parcel: &f64) -> Option<f64> {
        (parcel <= size.into()).then_some(size.into())
    }

    fn repair(&self, _: &u32, parcel: &f64) -> Option<u32> {
        smallest_box(parcel)
    }
}

fn smallest_box(&parcel: &f64) -> Option<u32> {
    [4, 8].into_iter().find(|&size| parcel <= size.into())
}

/// Takes too large a box for the parcel of 2, and finds none for that of 7.
fn sloppy(parcel: &f64) -> Option<u32> {
    match parcel {
        2.0 => Some(8),
        7.0 => None,
        _ => smallest_box(parcel),
    }
}
