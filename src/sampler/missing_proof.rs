//! Tells a domain that has no `holds_over` from one whose `holds_over` says "not shown".

use std::{any::type_name, cell::Cell};

use crate::{Domain, Region};

thread_local! {
    /// The domain whose default `holds_over` ran last. A domain may ask another, and still prove plans of its own.
    static LAST_DEFAULTED: Cell<Option<&'static str>> = const { Cell::new(None) };
}

pub(crate) fn note_default<D: ?Sized>() {
    LAST_DEFAULTED.set(Some(type_name::<D>()));
}

pub(crate) fn lacks_holds_over<D: Domain>(domain: &D, plan: &D::Plan, region: &Region) -> bool {
    LAST_DEFAULTED.set(None);
    domain.holds_over(plan, region);
    LAST_DEFAULTED.get() == Some(type_name::<D>())
}
