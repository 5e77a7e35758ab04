//! A build from recorded instances, whose axes are only features of them.

mod answers;
mod keyed;

use rand::seq::SliceRandom;
use std::{cell::RefCell, collections::HashSet, time::Instant};

use super::{
    Budget, Builder, Built, Settings,
    build::Outcomes,
    review::{Review, recent_calls},
    setup::Setup,
};
use crate::{
    BuildError, Domain, Features, Point, Pool, Region, Stage,
    approx::Clusters,
    compile::{Evidence, compile_recorded},
    limits::MAX_SHORT_LIST,
    runtime::space::point_of,
    sampler::{
        Focus, History, Table,
        random::{Stream, stream},
        recorded_point,
    },
};
use keyed::{Keyed, KeyedSolver, key};

type Outcome<P> = Result<Built<P>, BuildError>;

/// The user's list, without the bounds that only this kind of build puts on its instances.
pub(super) struct Instances<'a, D: Domain> {
    list: Box<dyn List<D::Instance> + 'a>,
    features: fn(&D::Instance) -> Point,
    /// A pointer, so that other builds do not compile it.
    pub(super) build: fn(Builder<'_, D>, &Instances<'_, D>) -> Outcome<D::Plan>,
}

/// A closure that returned `&'a I` would keep a `Builder<'a>` from taking a shorter-lived listener.
trait List<I>: Sync {
    fn all(&self) -> &[I];
}

impl<I: Sync> List<I> for &[I] {
    fn all(&self) -> &[I] {
        self
    }
}

impl<'a, D: Domain> Builder<'a, D> {
    /// Builds from instances that have really happened, oldest first, where the axes are only features of them.
    ///
    /// The solver and `cost` get these instances, or [blends](Domain::blend) of them, so the domain needs no
    /// [`instance`](Domain::instance), and its axes may be [open](crate::Axis::open). The library splits only where
    /// that helps instances which were held back, and lists the plans that together serve each region best.
    ///
    /// [`lookup`](crate::PlanLibrary::lookup) answers only where [`holds_over`](Domain::holds_over) says so, and the rest is
    /// for [`lookup_best`](crate::PlanLibrary::lookup_best), so no [`min_coverage`](Self::min_coverage) applies unless one is
    /// set. The [`approximator`](Self::approximator) and [`unlike_plans`](Self::unlike_plans) play no part. A
    /// [`journal`](Self::journal) knows an instance by its place and its features.
    pub fn instances(self, history: &'a [D::Instance]) -> Self
    where
        D::Instance: Features + Sync,
    {
        let list = Box::new(history);
        Self { instances: Some(Instances { list, features: point_of, build }), ..self }
    }

    /// Keeps this share of the [`instances`](Self::instances), the latest, from the build, and draws the
    /// [`audit`](Self::audit) from them. In a time series, instances at random would flatter the library.
    pub fn audit_latest(self, share: f64) -> Self {
        self.with(|it| it.audit_latest = Some(share))
    }

    /// The instances to learn from, and the keys of the audit's.
    fn divide(&self, instances: &Instances<'_, D>) -> Result<(History, Vec<Point>), BuildError> {
        let (space, settings) = (self.domain.space(), &self.settings);
        space.validate()?;
        let unused = "left out of a build from instances, since features alone make no instance";
        BuildError::require(settings.required.is_empty(), "solve_at", unused)?;
        BuildError::require(settings.recorded.is_none(), "recorded", unused)?;
        let mut usable = Vec::new();
        for place in 0..instances.count() {
            let features = recorded_point(&space, &instances.features_of(place))?;
            let can_happen = settings.rule.as_ref().is_none_or(|rule| rule(&features));
            if can_happen && !self.domain.rules_out(&Region::new(&features, &features)) {
                usable.push((key(place, &features), features));
            }
        }
        let enough =
            format!("at least {} that are not ruled out: one, and one for each audit call", settings.audit_calls + 1);
        BuildError::require(usable.len() > settings.audit_calls, "instances", &enough)?;

        let latest = settings.audit_latest.map(|share| (share * usable.len() as f64).ceil() as usize);
        let is_sound = settings.audit_calls > 0
            && latest.is_some_and(|count| (settings.audit_calls..usable.len()).contains(&count));
        let sound = "a share below 1, of at least as many instances as the audit has calls, and come with an audit";
        BuildError::require(latest.is_none() || is_sound, "audit_latest", sound)?;
        let mut audited = Vec::from_iter(latest.map_or(0, |count| usable.len() - count)..usable.len());
        audited.shuffle(&mut stream(settings.seed, Stream::HoldOut));
        let keys = audited[..settings.audit_calls].iter().map(|&index| usable[index].0.clone()).collect();
        audited.truncate(latest.unwrap_or(settings.audit_calls));
        audited.sort_unstable();
        let kept = usable.into_iter().enumerate().filter(|(index, _)| audited.binary_search(index).is_err());
        Ok((History::new(&space, kept.map(|(_, instance)| instance).collect(), settings.seed), keys))
    }
}

impl<D: Domain> Instances<'_, D> {
    fn count(&self) -> usize {
        self.list.all().len()
    }

    fn at(&self, place: usize) -> &D::Instance {
        &self.list.all()[place]
    }

    fn features_of(&self, place: usize) -> Point {
        (self.features)(self.at(place))
    }

    /// Errors name an instance by its features, not its key.
    fn explain(&self, mut error: BuildError) -> BuildError {
        if let BuildError::CostNotFinite { point, .. } | BuildError::NormalizeChangedCost { point, .. } = &mut error {
            *point = self.features_of(point[0] as usize).to_vec();
        }
        error
    }
}

fn build<D: Domain>(mut user: Builder<'_, D>, instances: &Instances<'_, D>) -> Outcome<D::Plan> {
    let (started, listener) = (Instant::now(), user.settings.listener.take());
    let (history, audit_points) = user.divide(instances)?;
    let Builder { domain, solver, old_plans, settings, .. } = user;
    let (keyed, table) = (Keyed::new(domain, instances), RefCell::new(Table::default()));
    let blend = |rows: &[usize]| keyed.key_of_blend(&history, rows);
    let seed = settings.seed;
    let settings = Settings {
        approximator: Box::new(Clusters { history: &history, table: &table, blend: &blend }),
        budget: Budget::Calls(settings.budget.calls(instances.count() as f64)?),
        // `divide` has seen to these.
        audit_latest: None,
        rule: None,
        ..settings
    };
    let builder =
        Builder { domain: &keyed, solver: Box::new(KeyedSolver(&*solver)), instances: None, old_plans, settings };
    // Of a journal's points, only those of this very list may take calls from the budget.
    let keys: Vec<Point> = history.rows.iter().map(|row| row.key.clone()).collect();
    let known: HashSet<[u64; 2]> = keys.iter().map(|key| [key[0] as u64, key[1] as u64]).collect();
    let is_known = |key: &[f64]| known.contains(&[key[0] as u64, key[1] as u64]);
    let focus = Focus::new(&keyed.space(), keys, Some(&is_known), Vec::new(), &mut stream(seed, Stream::Focus))?;
    let setup = Setup { focus, audit_points, ..builder.set_up(started)? };

    builder.supervise(&setup, listener, |calls| {
        let Setup { clock, threads, audit_points, .. } = &setup;
        calls.calls.plans.waive_proofs();
        let sampled = setup.sample(&builder.old_plans, calls).map_err(|error| instances.explain(error))?;
        let plans = &calls.calls.plans;

        calls.monitor.enter(Stage::Compiling, audit_points.len());
        let review_calls = setup.review_calls(0) + (audit_points.len() * MAX_SHORT_LIST) as u64;
        clock.begin_compile(review_calls, audit_points.len());
        let settings = &builder.settings.for_compile();
        let evidence = Evidence { history: &history, table: table.take(), log: &sampled.log, settings, threads };
        let (compiled, end, made) =
            compile_recorded(domain, plans, evidence).map_err(|error| instances.explain(error))?;
        if builder.settings.min_coverage.is_some_and(|share| share > 0.0) {
            setup.require_coverage(&compiled, end)?;
        }

        clock.begin_review(review_calls);
        let is_proven = compiled.covered > 0.0;
        let features = Vec::from_iter(audit_points.iter().map(|key| instances.features_of(key[0] as usize)));
        let cost =
            |place: usize, plan: usize| domain.cost(&made.kept[plan], instances.at(audit_points[place][0] as usize));
        let review = Review {
            audit_answers: answers::answers(&compiled, is_proven, &features, &cost, &clock.meter)?,
            recent_calls: recent_calls(&sampled.log, Pool(plans)),
            solved_points_worse: 0,
            refuted_no_plans: 0,
            calls_to_finish: None,
        };
        let outcomes = Outcomes { sampled, compiled, compile_end: end, review };
        let mut built = setup.conclude(calls, outcomes, &made.kept).map_err(|error| instances.explain(error))?;
        let report = &mut built.report;
        (report.is_proven, report.instances) = (is_proven, history.rows.len());
        report.plans_found += made.repairs;
        report.repair_calls += made.repairs;
        report.repair_was_cut_short |= made.repair_was_cut_short;
        report.samples.iter_mut().for_each(|it| it.point = instances.features_of(it.point[0] as usize));
        Ok(built)
    })
}
