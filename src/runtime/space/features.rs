use alloc::vec::Vec;

use super::Point;

/// What a lookup takes: arrays, slices and tuples of numbers, and your own structs.
///
/// ```
/// struct Stop { x: f32, y: f32 }
///
/// impl planlib::Features for Stop {
///     fn feature_count(&self) -> usize { 2 }
///     fn feature(&self, axis: usize) -> f64 { [self.x, self.y][axis].into() }
/// }
/// ```
pub trait Features {
    /// How many features there are: one for each axis.
    fn feature_count(&self) -> usize;
    /// The value on an axis. A lookup only asks for axes below [`feature_count`](Self::feature_count).
    fn feature(&self, axis: usize) -> f64;
}

pub(crate) fn point_of(instance: &impl Features) -> Point {
    (0..instance.feature_count()).map(|axis| instance.feature(axis)).collect()
}

/// A primitive that can be a feature. `false` and `true` are 0 and 1.
pub trait Number: Copy {
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Number for $number {
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}
numbers!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Number for bool {
    #[inline(always)]
    fn to_f64(self) -> f64 {
        u8::from(self).into()
    }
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
        }
    )*};
}
lists! {
    [T: Number] [T];
    [T: Number, const N: usize] [T; N];
    [T: Number] Vec<T>;
    [] Point;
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
}
