//! Finds the plans that are arrays of numbers, and lays them out as C does.

use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

use super::{
    NumberType,
    codec::take,
    walk::{Digest, Kind, walk},
};

/// What every plan of a library is, if each is an array: numbers of one type, inside up to two lists.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ArrayLayout {
    number_code: u8,
    lists: u8,
}

impl ArrayLayout {
    pub(crate) fn of(plans: &[impl Serialize]) -> Option<Self> {
        let Nesting { number, lists, irregular, has_tuples } = walk(plans).ok()?;
        // The outermost list is that of the plans. A list of lists of tuples would have three dimensions.
        let fits = !irregular && lists + u8::from(has_tuples) <= 3;
        Some(Self { number_code: number? as u8, lists: lists.checked_sub(1)? }).filter(|_| fits)
    }

    pub(crate) fn number_type(self) -> Option<NumberType> {
        NumberType::from_code(self.number_code.into())
    }

    /// The little-endian array of an encoded plan, and its number of rows. `None` if the rows differ in length.
    pub(crate) fn array(self, mut plan: &[u8]) -> Option<(Vec<u8>, u32)> {
        let (number, mut array) = (self.number_type()?, Vec::new());
        let rows = if self.lists == 0 { 1 } else { take::<u32>(&mut plan)? };
        let mut columns = None;
        while !plan.is_empty() {
            let row = if self.lists == 2 { take::<u32>(&mut plan)? } else { 1 };
            if row != *columns.get_or_insert(row) {
                return None;
            }
            (0..row).try_for_each(|_| number.transcode(&mut plan, &mut array))?;
        }
        Some((array, rows))
    }
}

/// How the numbers of a value are nested.
#[derive(Clone, Copy, Default)]
struct Nesting {
    number: Option<NumberType>,
    /// The lists around the numbers.
    lists: u8,
    /// Whether a tuple or struct holds several numbers.
    has_tuples: bool,
    /// Whether there is anything that no array can hold.
    irregular: bool,
}

impl Nesting {
    fn is_empty(self) -> bool {
        self.number.is_none() && self.lists == 0
    }

    fn with(self, other: Self) -> Self {
        Self {
            number: self.number.or(other.number),
            lists: self.lists.max(other.lists),
            has_tuples: self.has_tuples || other.has_tuples,
            irregular: self.irregular || other.irregular || self.number.zip(other.number).is_some_and(|(a, b)| a != b),
        }
    }
}

impl Digest for Nesting {
    const ORDERS_SEQUENCES: bool = false;

    fn scalar(kind: Kind, _: &[u8]) -> Self {
        let number = NumberType::of_kind(kind);
        let groups = matches!(kind, Kind::Sequence | Kind::Tuple | Kind::Struct | Kind::Unit);
        Self {
            number,
            lists: matches!(kind, Kind::Sequence).into(),
            irregular: number.is_none() && !groups,
            ..Self::default()
        }
    }

    fn name(_: &'static str) -> Self {
        Self::default()
    }

    fn index(_: u32) -> Self {
        Self::default()
    }

    /// The next field of a tuple or struct. A list must be the only one.
    fn then(self, next: Self) -> Self {
        let mut both = self.with(next);
        if !self.is_empty() && !next.is_empty() {
            both.has_tuples = true;
            both.irregular |= both.lists > 0;
        }
        both
    }

    /// The next element of a list.
    fn beside(self, element: Self) -> Self {
        self.with(Self { lists: element.lists.saturating_add(1).min(4), ..element })
    }
}
