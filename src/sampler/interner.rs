//! Stores each distinct plan once.

use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashMap;

use crate::PlanId;
use crate::runtime::encoding::{EncodingError, decode, encode, shape_digest};

pub(super) const UNORDERED: &str =
    "equal plans give different bytes; use BTreeMap and BTreeSet in place of HashMap and HashSet";
const SKIPPING: &str = "it is not read as it was written; fields and variants are stored by their place, so remove any \
    skip_serializing_if, and put variants with #[serde(skip)] last";

/// A plan as a loaded library will hold it, with the bytes that identify it.
pub(crate) struct Stored<P> {
    pub(crate) plan: P,
    bytes: Vec<u8>,
}

impl<P: Serialize + DeserializeOwned> Stored<P> {
    /// Sends the plan through its bytes, so that all that a build proves is proved of what will be loaded.
    pub(crate) fn new(original: &P) -> Result<Self, EncodingError> {
        // A library stores a list of plans, which is one level of nesting more.
        let bytes = encode(&[original])?;
        let plan = read_back(original, &bytes)?;
        if encode(&plan)? != bytes {
            return Err(EncodingError::Refused(UNORDERED.into()));
        }
        Ok(Self { plan, bytes })
    }
}

/// Decodes a list of one plan, which must have the shape of the `original`.
pub(super) fn read_back<P: Serialize + DeserializeOwned>(original: &P, bytes: &[u8]) -> Result<P, EncodingError> {
    use EncodingError::{CutShort, InvalidValue, LeftOver, Refused, TooLong};
    match decode::<[P; 1]>(bytes) {
        Ok([plan]) if shape_digest(&plan)? == shape_digest(original)? => Ok(plan),
        Ok(_) | Err(CutShort | LeftOver(_) | InvalidValue | TooLong) => Err(Refused(SKIPPING.into())),
        Err(other) => Err(other),
    }
}

/// Plans keyed by their bytes, so that they need neither `Eq` nor `Hash` and may hold floats.
pub(crate) struct Interner<P> {
    plans: Vec<P>,
    ids: HashMap<Vec<u8>, PlanId>,
    /// The size of all plans together.
    pub(crate) bytes: usize,
}

impl<P> Interner<P> {
    pub(crate) fn new() -> Self {
        Self { plans: Vec::new(), ids: HashMap::new(), bytes: 0 }
    }

    pub(crate) fn intern(&mut self, stored: Stored<P>) -> PlanId {
        *self.ids.entry(stored.bytes).or_insert_with_key(|bytes| {
            self.bytes += bytes.len();
            self.plans.push(stored.plan);
            PlanId::in_pool(self.plans.len() as u32 - 1)
        })
    }

    pub(crate) fn plans(&self) -> &[P] {
        &self.plans
    }
}
