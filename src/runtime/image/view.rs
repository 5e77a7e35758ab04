use bytemuck::{cast_slice, try_cast_slice};

use super::{
    ImageError, PlanArray,
    index::{Index, Tree},
    layout::{ALIGNMENT, FRAME, HAS_MARGIN, HEAD_WORDS, IMAGE_VERSION, WIDE, WIDE_LINKS},
    plans::Plans,
};
use crate::runtime::{
    Features, Miss, PlanId, WorldId,
    frame::FrameError,
    limits::MAX_PLANS,
    lookup::short_lists::{Checked, Group, ListOffset, ShortLists},
};

const BAD_SECTION: ImageError = ImageError::Corrupt("its sections do not fit");

/// A library that is read where it lies, as in flash. It needs no heap, and gives the ids and misses that its
/// [`PlanLibrary`](crate::PlanLibrary) does.
///
/// No lookup allocates, locks or panics. One of `f32` and `i32` readings uses no `f64`, unless a periodic reading lies
/// outside its turn. A lookup may ask for a feature more than once, and must get the same value.
///
/// ```
/// # #[cfg(feature = "domains")] {
/// use planlib::{Domain, LibraryView, Miss, domains::tsp::Tsp};
///
/// let town = Tsp::random(8, 1)?;
/// # let library = planlib::Builder::new(&town, |stop| town.solve(stop)).solver_calls(10).build()?.library;
/// let image = library.to_image()?; // On a board: `planlib::include_image!("town.image")`.
/// let view = LibraryView::open(&image, town.world(), &["x", "y"])?;
/// assert_eq!(view.lookup(&[31.0_f32, 58.0]), library.lookup_id(&[31, 58]));
/// assert_eq!(view.lookup(&[31, 580]), Err(Miss::OutsideAxis { axis: 1 }));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct LibraryView<'a> {
    index: Index<'a>,
    lists: ShortLists<&'a [u8]>,
    plans: Plans<'a>,
}

impl<'a> LibraryView<'a> {
    /// Checks an image, which must start at a multiple of 8 bytes. `axes` names the features in the order in which
    /// the caller will pass them.
    ///
    /// # Errors
    /// If the image is damaged, misaligned or of a newer format, or is for another world or other axes.
    #[inline(always)]
    pub fn open(image: &'a [u8], world: WorldId, axes: &[&str]) -> Result<Self, ImageError> {
        Self::open_named(image, world.digest(), axes.iter().map(|name| name.as_bytes()))
    }

    /// [`open`](Self::open) for other languages, which have the world's digest and the names as bytes.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_named<'n>(
        image: &'a [u8],
        world_digest: u128,
        axes: impl IntoIterator<Item = &'n [u8]>,
    ) -> Result<Self, ImageError> {
        let (_, body) = FRAME.open(image).map_err(|error| match error {
            FrameError::OtherMagic => ImageError::NotAnImage,
            FrameError::NewerFormat { found } => ImageError::NewerFormat { found, supported: IMAGE_VERSION },
            FrameError::CutShort { expected, found } => ImageError::CutShort { expected, found },
            FrameError::Corrupt(cause) => ImageError::Corrupt(cause),
        })?;
        if !image.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            return Err(ImageError::Misaligned);
        }
        let (head, rest) = body.split_at_checked(4 * HEAD_WORDS).ok_or(BAD_SECTION)?;
        let (Ok(&[a, b, c, d, tag, flags, number_code, origin, ref lengths @ ..]), Ok(rest)) =
            (try_cast_slice::<_, u32>(head), try_cast_slice(rest))
        else {
            return Err(BAD_SECTION);
        };
        let (tag, flags) = (u32::from_le(tag), u32::from_le(flags));
        let mut sections = Sections { lengths, rest: Some(rest) };
        let names = cast_slice(sections.next());
        let index = Index {
            axes: sections.next().as_chunks().0,
            cuts: cast_slice(sections.next()).as_chunks().0,
            tree: match (sections.next(), cast_slice(sections.next())) {
                (grid, nodes) if flags & WIDE == 0 => Tree::Narrow(cast_slice(grid), nodes.as_chunks().0),
                (grid, nodes) => Tree::Wide(cast_slice(grid), nodes.as_chunks().0),
            },
            origin: u32::from_le(origin),
        };
        let lists = cast_slice(sections.next());
        let plans = Plans {
            spans: cast_slice(sections.next()),
            arrays: cast_slice(sections.next()),
            data: cast_slice(sections.next()),
            number_code: u32::from_le(number_code),
        };
        let plan_count = plans.spans.len();
        if !(matches!(sections.rest, Some([])) && tag != 0 && (1..=MAX_PLANS).contains(&plan_count) && index.is_sound())
        {
            return Err(BAD_SECTION);
        }
        if world_digest == 0 || u128::from_le(bytemuck::cast([a, b, c, d])) != world_digest {
            return Err(ImageError::OtherWorld);
        }
        check_names(names, axes.into_iter(), index.axes.len())?;
        let mut lists = ShortLists::new(lists, plan_count);
        (lists.tag, lists.has_margin) = (tag, flags & HAS_MARGIN != 0);
        Ok(Self { index, lists, plans })
    }

    /// A plan that was shown feasible throughout the instance's region.
    ///
    /// # Errors
    /// A [`Miss`] if the features are not a point of the space, or their region has no answer.
    #[inline(always)]
    pub fn lookup(&self, instance: &(impl Features + ?Sized)) -> Result<PlanId, Miss> {
        self.lists.answer(self.locate(instance)?)
    }

    /// As [`PlanLibrary::lookup_keeping`](crate::PlanLibrary::lookup_keeping). An image of answers alone keeps no
    /// other plan.
    ///
    /// # Errors
    /// Exactly the misses of [`lookup`](Self::lookup).
    #[inline]
    pub fn lookup_keeping(&self, instance: &(impl Features + ?Sized), current: Option<PlanId>) -> Result<PlanId, Miss> {
        self.lists.keeping(self.locate(instance)?, current)
    }

    /// As [`PlanLibrary::lookup_best`](crate::PlanLibrary::lookup_best), with costs of any type.
    ///
    /// # Errors
    /// A [`Miss`] if the features are not a point of the space, or `cost` accepts no listed plan.
    pub fn lookup_best<C: PartialOrd>(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(PlanId) -> Option<C>,
    ) -> Result<PlanId, Miss> {
        self.lists.best(self.locate(instance)?, Checked::AtReading, cost)
    }

    /// As [`PlanLibrary::lookup_any`](crate::PlanLibrary::lookup_any), with costs of any type.
    ///
    /// # Errors
    /// A [`Miss`] if the features are not a point of the space, or `cost` accepts no plan.
    pub fn lookup_any<C: PartialOrd>(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(PlanId) -> Option<C>,
    ) -> Result<PlanId, Miss> {
        self.lists.any(self.locate(instance)?, Checked::AtReading, cost)
    }

    /// Every plan that the instance's region lists: its answer, if it has one, and then the others. Check those
    /// yourself, throughout the axes' margins: only the answer is known to be feasible.
    ///
    /// # Errors
    /// A [`Miss`] only if the features are not a point of the space.
    pub fn short_list(&self, instance: &(impl Features + ?Sized)) -> Result<impl Iterator<Item = PlanId>, Miss> {
        Ok(self.lists.up_to(self.locate(instance)?, Group::Unlike))
    }

    #[inline(always)]
    fn locate(&self, instance: &(impl Features + ?Sized)) -> Result<ListOffset, Miss> {
        // A forged link may be any number, and sums with an offset must not overflow.
        Ok(self.index.find(instance)? % WIDE_LINKS as ListOffset)
    }

    /// The plan in bincode's standard encoding, or `None` if the id is another library's.
    pub fn plan_bytes(&self, id: PlanId) -> Option<&'a [u8]> {
        self.plans.bytes(self.lists.index(id)?)
    }

    /// The plan as an array, if the id is this library's and every plan is an array of one type of number. A
    /// big-endian processor gets none.
    pub fn plan_array(&self, id: PlanId) -> Option<PlanArray<'a>> {
        self.plans.array(self.lists.index(id)?)
    }

    /// The id of the plan with this index, if there is one.
    pub fn plan_id(&self, index: usize) -> Option<PlanId> {
        self.lists.id(index)
    }

    /// The number of axes.
    #[inline(always)]
    pub fn axis_count(&self) -> usize {
        self.index.axes.len()
    }

    /// The number of plans.
    pub fn plan_count(&self) -> usize {
        self.plans.spans.len()
    }
}

impl core::fmt::Debug for LibraryView<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let (axes, plans) = (self.axis_count(), self.plan_count());
        f.debug_struct("LibraryView").field("axes", &axes).field("plans", &plans).finish_non_exhaustive()
    }
}

/// The sections that are still to be read.
struct Sections<'a> {
    lengths: &'a [u32],
    /// `None` once a section has not fitted.
    rest: Option<&'a [u64]>,
}

impl<'a> Sections<'a> {
    #[inline(never)]
    fn next(&mut self) -> &'a [u64] {
        let len = self.lengths.split_off_first().map_or(u32::MAX, |&len| u32::from_le(len));
        let section;
        (section, self.rest) = self.rest.and_then(|rest| rest.split_at_checked(len as usize)).unzip();
        section.unwrap_or_default()
    }
}

/// Each stored name is its length as a `u32`, and then its bytes.
#[inline(always)]
fn check_names<'n>(
    mut stored: &[u8],
    mut given: impl Iterator<Item = &'n [u8]>,
    count: usize,
) -> Result<(), ImageError> {
    for axis in 0..count {
        let (len, rest) = stored.split_first_chunk().ok_or(BAD_SECTION)?;
        let (name, rest) = rest.split_at_checked(u32::from_le_bytes(*len) as usize).ok_or(BAD_SECTION)?;
        if !given.next().is_some_and(|given| given.iter().eq(name)) {
            return Err(ImageError::OtherAxes { axis });
        }
        stored = rest;
    }
    given.next().map_or(Ok(()), |_| Err(ImageError::OtherAxes { axis: count }))
}
