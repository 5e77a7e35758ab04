use super::{
    ImageError, PlanArray,
    index::Index,
    layout::{ALIGNMENT, FRAME, HAS_MARGIN, HEAD_WORDS, IMAGE_VERSION, SECTIONS, WIDE_NODES},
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
/// outside its turn.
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
    pub fn open(image: &'a [u8], world: WorldId, axes: &[&str]) -> Result<Self, ImageError> {
        Self::open_named(image, world.digest(), axes.iter().map(|name| name.as_bytes()))
    }

    /// [`open`](Self::open) for other languages, which have the world's digest and the names as bytes.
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
        let (view, names) = Self::of_body(body).ok_or(BAD_SECTION)?;
        if world_digest == 0 || body.first_chunk() != Some(&world_digest.to_le_bytes()) {
            return Err(ImageError::OtherWorld);
        }
        check_names(names, axes.into_iter(), view.index.axes.len()).map(|()| view)
    }

    /// The view and the section of names, if the sections fit together.
    fn of_body(body: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (head, mut rest) = body.split_at_checked(4 * HEAD_WORDS)?;
        let &[_, _, _, _, tag, flags, number_code, ref lengths @ ..] = cast::<u32>(head)? else { return None };
        let [tag, flags, number_code] = [tag, flags, number_code].map(u32::from_le);
        let mut sections: [&[u8]; SECTIONS] = [&[]; SECTIONS];
        for (section, &len) in sections.iter_mut().zip(lengths) {
            (*section, rest) = rest.split_at_checked(u32::from_le(len) as usize)?;
            rest = rest.get(section.len().wrapping_neg() % ALIGNMENT..)?;
        }
        let [names, quantizers, axes, starts, grid, nodes, lists, spans, arrays, data] = sections;
        let (narrow, wide) = if flags & WIDE_NODES == 0 { (cast(nodes)?, &[][..]) } else { (&[][..], cast(nodes)?) };
        let (quantizers, axes, starts, grid) = (cast(quantizers)?, cast(axes)?, cast(starts)?, cast(grid)?);
        let index = Index { quantizers, axes, starts, grid, narrow, wide };
        let plans = Plans { spans: cast(spans)?, arrays: cast(arrays)?, number_code, data };
        if !(rest.is_empty() && tag != 0 && (1..=MAX_PLANS).contains(&plans.spans.len()) && index.is_sound()) {
            return None;
        }
        let mut lists = ShortLists::new(lists, plans.spans.len());
        (lists.tag, lists.has_margin) = (tag, flags & HAS_MARGIN != 0);
        Some((Self { index, lists, plans }, names))
    }

    /// A plan that was shown feasible throughout the instance's region.
    #[inline(always)]
    pub fn lookup(&self, instance: &(impl Features + ?Sized)) -> Result<PlanId, Miss> {
        self.lists.answer(self.locate(instance)?)
    }

    /// As [`PlanLibrary::lookup_keeping`](crate::PlanLibrary::lookup_keeping). An image of answers alone keeps no
    /// other plan.
    #[inline]
    pub fn lookup_keeping(&self, instance: &(impl Features + ?Sized), current: Option<PlanId>) -> Result<PlanId, Miss> {
        self.lists.keeping(self.locate(instance)?, current)
    }

    /// As [`PlanLibrary::lookup_best`](crate::PlanLibrary::lookup_best), with costs of any type.
    pub fn lookup_best<C: PartialOrd>(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(PlanId) -> Option<C>,
    ) -> Result<PlanId, Miss> {
        self.lists.best(self.locate(instance)?, Checked::AtReading, cost)
    }

    /// As [`PlanLibrary::lookup_any`](crate::PlanLibrary::lookup_any), with costs of any type.
    pub fn lookup_any<C: PartialOrd>(
        &self,
        instance: &(impl Features + ?Sized),
        cost: impl FnMut(PlanId) -> Option<C>,
    ) -> Result<PlanId, Miss> {
        self.lists.any(self.locate(instance)?, Checked::AtReading, cost)
    }

    /// Every plan that the instance's region lists: its answer, if it has one, and then the others. Check those
    /// yourself, throughout the axes' margins: only the answer is known to be feasible.
    pub fn short_list(&self, instance: &(impl Features + ?Sized)) -> Result<impl Iterator<Item = PlanId>, Miss> {
        Ok(self.lists.up_to(self.locate(instance)?, Group::Unlike))
    }

    #[inline(always)]
    fn locate(&self, instance: &(impl Features + ?Sized)) -> Result<ListOffset, Miss> {
        let found = self.index.find(instance)?;
        Ok(if found.past_ends { self.lists.past_ends(found.list) } else { found.list })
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

    /// The number of plans.
    pub fn plan_count(&self) -> usize {
        self.plans.spans.len()
    }
}

impl core::fmt::Debug for LibraryView<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let (axes, plans) = (self.index.axes.len(), self.plan_count());
        f.debug_struct("LibraryView").field("axes", &axes).field("plans", &plans).finish_non_exhaustive()
    }
}

fn cast<T: bytemuck::Pod>(bytes: &[u8]) -> Option<&[T]> {
    bytemuck::try_cast_slice(bytes).ok()
}

/// Each stored name is its length as a `u32`, and then its bytes.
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
