//! The numbers that a plan's array may hold.

macro_rules! number_types {
    ($($variant:ident $number:ident $code:literal)*) => {
        /// The type of the numbers in a [`PlanArray`](crate::PlanArray), with its code in the formats.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each variant is named for its type")]
        pub enum NumberType {
            $($variant = $code,)*
        }

        impl NumberType {
            pub(in crate::runtime) fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The bytes that one number takes.
            pub fn size(self) -> usize {
                static SIZES: &[u8] = &[$(size_of::<$number>() as u8),*];
                SIZES[self as usize - 1].into()
            }

            /// The type that serde shows as this kind of value.
            #[cfg(feature = "alloc")]
            pub(super) fn of_kind(kind: super::walk::Kind) -> Option<Self> {
                match kind {
                    $(super::walk::Kind::$variant => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Moves one number from the front of bincode's bytes to the end of a little-endian array.
            #[cfg(feature = "alloc")]
            pub(super) fn transcode(self, encoded: &mut &[u8], array: &mut alloc::vec::Vec<u8>) -> Option<()> {
                match self {
                    $(Self::$variant => array.extend(super::codec::take::<$number>(encoded)?.to_le_bytes()),)*
                }
                Some(())
            }
        }

        $(impl ArrayElement for $number {
            const TYPE: NumberType = NumberType::$variant;
        })*
    };
}
number_types!(I8 i8 1 I16 i16 2 I32 i32 3 I64 i64 4 U8 u8 5 U16 u16 6 U32 u32 7 U64 u64 8 F32 f32 9 F64 f64 10);

/// A primitive that has a [`NumberType`].
pub trait ArrayElement: bytemuck::Pod {
    /// That type.
    const TYPE: NumberType;
}
