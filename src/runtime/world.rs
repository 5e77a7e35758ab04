use core::fmt;
use serde::Serialize;

use crate::runtime::encoding::content_digest;

/// Bytes of the name that an id keeps for people to read.
const LABEL_BYTES: usize = 47;

/// A fingerprint of everything fixed that a library's plans rely on. It is the same on every platform.
///
/// ```
/// use planlib::WorldId;
///
/// let town = WorldId::new("acme.delivery/1", &[(0, 0), (3, 4)]);
/// assert_ne!(town, WorldId::new("acme.delivery/1", &[(0, 0), (3, 5)]));
/// assert_eq!(town, WorldId::from_digest("acme.delivery/1", town.digest()));
/// ```
#[derive(Clone, Copy)]
pub struct WorldId {
    digest: u128,
    label: [u8; LABEL_BYTES],
    label_len: u8,
}

impl WorldId {
    /// Hashes a name and any value. Change the name when the meaning of a plan changes.
    ///
    /// The order of a map's entries does not matter. The order of a sequence does, and serde shows a `HashSet`
    /// as a sequence, so use `BTreeSet`. If the value fails to serialise, builds and loads refuse the id.
    pub fn new(name: &str, fixed: &(impl Serialize + ?Sized)) -> Self {
        Self::from_digest(name, content_digest(&(name, fixed)).unwrap_or(0))
    }

    /// An id from an earlier [`digest`](Self::digest), for a controller that does not carry the world's data.
    pub const fn from_digest(name: &str, digest: u128) -> Self {
        let (mut label, mut len) = ([0; LABEL_BYTES], LABEL_BYTES);
        while !name.is_char_boundary(len) {
            len -= 1;
        }
        label.split_at_mut(len).0.copy_from_slice(name.as_bytes().split_at(len).0);
        Self { digest, label, label_len: len as u8 }
    }

    /// The hash of the name and the value. Ids are equal when their digests are.
    #[inline]
    pub fn digest(&self) -> u128 {
        self.digest
    }

    /// The name, cut to 47 bytes.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.label[..self.label_len.into()]).unwrap_or_default()
    }

    /// `false` if the value failed to serialise. No library has such an id.
    pub fn is_valid(&self) -> bool {
        self.digest != 0
    }
}

impl PartialEq for WorldId {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for WorldId {}

impl core::hash::Hash for WorldId {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl fmt::Display for WorldId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{:032x}", self.name(), self.digest)
    }
}

impl fmt::Debug for WorldId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
