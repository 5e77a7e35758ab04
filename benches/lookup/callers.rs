//! The other ways to call a library: other types of features, a view of its image, `lookup_best`, and misses.

use planlib::{Domain, Features, LibraryView, Miss, PlanId, PlanLibrary};
use std::hint::black_box;

use crate::support::{
    case::Case,
    timing::{Timer, ask_each},
};

/// Nanoseconds for each way of calling, by name.
pub type Times = Vec<(&'static str, f64)>;

/// A user's struct, whose features lie in fields of two types beside other data.
struct Reading<const N: usize> {
    _sequence: u32,
    first: f32,
    values: [f64; N],
}

impl<const N: usize> Features for Reading<N> {
    fn feature_count(&self) -> usize {
        N
    }

    fn feature(&self, axis: usize) -> f64 {
        if axis == 0 { self.first.into() } else { self.values[axis] }
    }
}

struct Caller<'a, P, const N: usize> {
    timer: &'a mut Timer,
    case: &'a Case<P, N>,
    times: Times,
}

impl<'a, P, const N: usize> Caller<'a, P, N> {
    fn time<Q>(&mut self, name: &'static str, queries: &[Q], ask: impl Fn(&'a PlanLibrary<P>, &Q) -> Option<&'a P>) {
        let Case { name: group, library, .. } = self.case;
        let time = self.timer.per_query(group, name, queries, |batch| ask_each(batch, |query| ask(library, query)));
        self.times.push((name, time));
    }

    fn lookup<Q: Features>(&mut self, name: &'static str, convert: impl Fn(&'a [f64; N]) -> Q) {
        let queries: Vec<Q> = self.case.queries.iter().map(convert).collect();
        self.time(name, &queries, |library, query| library.lookup(query).ok());
    }
}

pub fn measure<D: Domain, const N: usize>(timer: &mut Timer, case: &Case<D::Plan, N>, domain: &D) -> Times {
    let mut caller = Caller { timer, case, times: Vec::new() };
    caller.lookup("f32", |query| query.map(|value| value as f32));
    caller.lookup("slice", |query| query.as_slice());
    caller.lookup("struct", |&values| Reading { _sequence: 0, first: values[0] as f32, values });
    match N {
        2 => caller.lookup("tuple", |q| (q[0], q[1])),
        3 => caller.lookup("tuple", |q| (q[0], q[1], q[2])),
        4 => caller.lookup("tuple", |q| (q[0], q[1], q[2], q[3])),
        8 => caller.lookup("tuple", |q| (q[0], q[1], q[2], q[3], q[4], q[5], q[6], q[7])),
        _ => caller.times.push(("tuple", f64::NAN)),
    }
    let (image, map) = (case.library.to_image().expect("the case exports"), case.library.map());
    let view = LibraryView::open(&image, map.world(), &map.space().names()).expect("the image opens");
    let singles: Vec<_> = case.queries.iter().map(|query| query.map(|value| value as f32)).collect();
    let plan = |id: Result<PlanId, Miss>| case.library.plans().get(id.ok()?.index());
    caller.time("view", &case.queries, |_, query| plan(view.lookup(query)));
    caller.time("view, f32", &singles, |_, query| plan(view.lookup(query)));
    let beyond = case.library.space().axes()[N - 1].range().end() + 1.0;
    let mut outside = case.queries.clone();
    outside.iter_mut().for_each(|query| query[N - 1] = beyond);
    caller.time("miss", &outside, |library, query| black_box(library.lookup(query)).ok());
    caller.time("best, free cost", &case.queries, |library, query| {
        library.lookup_best(query, |_| black_box(Some(1.0))).ok()
    });
    caller.time("best", &case.queries, |library, query| {
        let instance = domain.instance(query);
        library.lookup_best(query, |plan| domain.cost(plan, &instance)).ok()
    });
    caller.times
}
