//! Stores each distinct plan once.

use serde::{Serialize, de::DeserializeOwned};
use std::collections::HashMap;

use crate::PlanId;
use crate::runtime::encoding::{EncodingError, decode, encode, shape_digest};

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
        let [plan]: [P; 1] = decode(&bytes)?;
        if encode(&plan)? != bytes || shape_digest(&plan)? != shape_digest(original)? {
            let cause = "it comes back with other bytes; use BTreeMap and BTreeSet in place of HashMap and HashSet";
            return Err(EncodingError::Refused(cause.into()));
        }
        Ok(Self { plan, bytes })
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
