/// What a lookup takes: arrays, slices and tuples of numbers, and your own structs.
///
/// ```
/// use planlib::{Features, Reading};
///
/// struct Stop { x: f32, y: f32 }
///
/// impl Features for Stop {
///     fn feature_count(&self) -> usize { 2 }
///     fn feature(&self, axis: usize) -> f64 { [self.x, self.y][axis].into() }
///     // Optional: it spares a microcontroller its software `f64`.
///     fn reading(&self, axis: usize) -> Reading { Reading::F32([self.x, self.y][axis]) }
/// }
/// ```
pub trait Features {
    /// How many features there are: one for each axis.
    fn feature_count(&self) -> usize;

    /// The value on an axis. A lookup only asks for axes below [`feature_count`](Self::feature_count).
    fn feature(&self, axis: usize) -> f64;

    /// The same value in its own type. A [`LibraryView`](crate::LibraryView) needs no `f64` arithmetic if no reading
    /// is a [`Reading::F64`].
    #[inline(always)]
    fn reading(&self, axis: usize) -> Reading {
        Reading::F64(self.feature(axis))
    }
}

/// A feature in its own type. Each stands for its exact value, so `0.7_f32` is a little less than `0.7`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant is named for its type")]
pub enum Reading {
    I32(i32),
    F32(f32),
    F64(f64),
}

/// A primitive that can be a feature. `false` and `true` are 0 and 1.
pub trait Number: Copy {
    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The same value, as an `i32` or an `f32` if it is one.
    #[inline(always)]
    fn to_reading(self) -> Reading {
        Reading::F64(self.to_f64())
    }
}

macro_rules! numbers {
    ($($($number:ty)*: |$value:ident| $to_f64:expr, $to_reading:expr;)*) => {$($(
        impl Number for $number {
            #[inline(always)]
            fn to_f64(self) -> f64 {
                let $value = self;
                $to_f64
            }

            #[inline(always)]
            #[allow(clippy::unnecessary_fallible_conversions, reason = "it can fail for the wider integers")]
            fn to_reading(self) -> Reading {
                let $value = self;
                $to_reading
            }
        }
    )*)*};
}
numbers! {
    f64: |value| value, Reading::F64(value);
    f32: |value| value.into(), Reading::F32(value);
    i32: |value| value.into(), Reading::I32(value);
    bool i8 i16 u8 u16: |value| i32::from(value).into(), Reading::I32(value.into());
    i64 isize u32 u64 usize: |value| value as f64,
        i32::try_from(value).map_or_else(|_| Reading::F64(value as f64), Reading::I32);
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<$($generics)*> Features for $list {
            #[inline(always)]
            fn feature_count(&self) -> usize {
                self.len()
            }

            #[inline(always)]
            fn feature(&self, axis: usize) -> f64 {
                self.get(axis).map_or(f64::NAN, |value| value.to_f64())
            }

            #[inline(always)]
            fn reading(&self, axis: usize) -> Reading {
                self.get(axis).map_or(Reading::F32(f32::NAN), |value| value.to_reading())
            }
        }
    )*};
}
lists! {
    [T: Number] [T];
    [T: Number, const N: usize] [T; N];
}
#[cfg(feature = "alloc")]
lists! {
    [T: Number] alloc::vec::Vec<T>;
    [] smallvec::SmallVec<[f64; 8]>;
}

macro_rules! tuples {
    ($($member:ident $index:tt)*) => { tuples!(@each [] $($member $index)*); };
    (@each [$($done:tt)*]) => {};
    (@each [$($member:ident $index:tt)*] $next:ident $last:tt $($rest:tt)*) => {
        impl<$($member: Number,)* $next: Number> Features for ($($member,)* $next,) {
            #[inline(always)]
            fn feature_count(&self) -> usize {
                $last + 1
            }

            #[inline(always)]
            fn feature(&self, axis: usize) -> f64 {
                [$(self.$index.to_f64(),)* self.$last.to_f64()].feature(axis)
            }

            #[inline(always)]
            fn reading(&self, axis: usize) -> Reading {
                match axis {
                    $($index => self.$index.to_reading(),)*
                    $last => self.$last.to_reading(),
                    _ => Reading::F32(f32::NAN),
                }
            }
        }
        tuples!(@each [$($member $index)* $next $last] $($rest)*);
    };
}
tuples!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

impl<T: Features + ?Sized> Features for &T {
    #[inline(always)]
    fn feature_count(&self) -> usize {
        T::feature_count(self)
    }

    #[inline(always)]
    fn feature(&self, axis: usize) -> f64 {
        T::feature(self, axis)
    }

    #[inline(always)]
    fn reading(&self, axis: usize) -> Reading {
        T::reading(self, axis)
    }
}
