//! An image opens whole and right, or is refused with the cause. No forgery makes a lookup panic or loop.

use planlib::{
    Domain, FORMAT_VERSION, IMAGE_VERSION, ImageContents, ImageError, LibraryView, PlanId, PlanMap, WorldId,
};

use super::{
    golden::{blob, image, load},
    parts::{HEADER_BYTES, sealed},
    rover::{AXES, Rover},
    use_image::use_view,
};

fn open(image: &[u8]) -> Result<LibraryView<'_>, ImageError> {
    LibraryView::open(image, Rover.world(), &AXES)
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let mut image = image(IMAGE_VERSION);
    for len in 0..image.len() {
        let expected = if len < HEADER_BYTES { HEADER_BYTES } else { image.len() };
        assert_eq!(open(&image[..len]).err(), Some(ImageError::CutShort { expected, found: len }));
    }
    for (byte, bit) in (0..image.len()).flat_map(|byte| (0..8).map(move |bit| (byte, bit))) {
        image[byte] ^= 1 << bit;
        match (byte, open(&image).unwrap_err()) {
            (0..8, ImageError::NotAnImage)
            | (8..12, ImageError::NewerFormat { .. })
            | (12..16, ImageError::CutShort { .. })
            | (8.., ImageError::Corrupt(_)) => {}
            (_, error) => panic!("bit {bit} of byte {byte}: {error}"),
        }
        image[byte] ^= 1 << bit;
    }
}

#[test]
fn a_blob_another_world_other_axes_and_a_wrong_alignment_are_named() {
    let image = image(IMAGE_VERSION);
    assert_eq!(open(&blob(FORMAT_VERSION)).err(), Some(ImageError::NotAnImage));
    assert_eq!(LibraryView::open(&image, WorldId::new("other", &()), &AXES).err(), Some(ImageError::OtherWorld));
    let longer = [&AXES[..], &["more"]].concat();
    for (names, axis) in [(&AXES[..4], 4), (&longer, 5), (&AXES[1..], 0), (&["floor", "odometer"], 1)] {
        assert_eq!(LibraryView::open(&image, Rover.world(), names).err(), Some(ImageError::OtherAxes { axis }));
    }
    for offset in 1..8 {
        let shifted = [&vec![0; offset][..], &image].concat();
        assert_eq!(open(&shifted[offset..]).err(), Some(ImageError::Misaligned));
    }
}

#[test]
fn an_included_image_opens_and_has_no_plan_for_a_stale_id() {
    fn shared<T: Copy + Send + Sync>(value: T) -> T {
        value
    }
    static IMAGE: &[u8] = planlib::include_image!("golden/v1.image");
    let view = shared(open(IMAGE).unwrap());
    let stale = PlanMap::from_bytes(include_bytes!("golden/ramp.plans")).unwrap().plan_id(0).unwrap();
    let past_the_last = PlanId::from_bits(view.plan_id(0).unwrap().to_bits() + view.plan_count() as u64);
    assert_eq!([stale, past_the_last, PlanId::from_bits(0)].map(|id| view.plan_bytes(id)), [None; 3]);
}

#[test]
fn each_word_forged_is_refused_or_safe() {
    let answers_only = load(&blob(2)).unwrap().to_image_of(ImageContents::AnswersOnly).unwrap();
    let mut opened = 0;
    for image in [image(IMAGE_VERSION), answers_only] {
        for start in (HEADER_BYTES..image.len()).step_by(4) {
            let old = u32::from_le_bytes(image[start..start + 4].try_into().unwrap());
            for new in [0, u32::MAX, 1 << 31, old.wrapping_add(1), old.wrapping_sub(4), old ^ 0x80 << 8, old ^ 1 << 22]
            {
                let mut forged = image.clone();
                forged[start..start + 4].copy_from_slice(&new.to_le_bytes());
                if let Ok(view) = open(&sealed(forged)) {
                    use_view(view, AXES.len());
                    opened += 1;
                }
            }
        }
    }
    assert!(opened > 1000, "the forgeries do not get past the checksum");
}
