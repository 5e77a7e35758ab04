//! Builds from recorded instances, on a domain whose features do not determine the instance.

use planlib::{
    Axis, BuildError, Builder, CompileEnd, Domain, Features, LibraryView, Miss, PlanLibrary, ProofError, Region, Space,
    WorldId, analysis::Loss, rand::RngExt,
};
use std::{
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::sleep,
    time::Duration,
};

use crate::support::{assert_mentions, random, refusal};

/// A day's demand, which the features only hint at.
#[derive(Clone, Debug, PartialEq)]
struct Day {
    demand: f64,
    features: [f64; 3],
}

impl Features for Day {
    fn feature_count(&self) -> usize {
        3
    }

    fn feature(&self, axis: usize) -> f64 {
        self.features[axis]
    }
}

/// A plan is how much to stock. It has no `instance`, and no ranges.
#[derive(Default)]
struct Shop {
    /// Whether a stock below the demand is infeasible.
    is_strict: bool,
    proves: Option<fn(f64, &Region) -> bool>,
    blends: bool,
    delay: Duration,
    calls: AtomicU64,
}

impl Domain for Shop {
    type Instance = Day;
    type Plan = f64;

    fn world(&self) -> WorldId {
        WorldId::new("shop/1", &())
    }

    fn space(&self) -> Space {
        Space::new([Axis::open("forecast"), Axis::open("noise"), Axis::choice("colour", ["red", "green", "blue"])])
    }

    fn cost(&self, &stock: &f64, day: &Day) -> Option<f64> {
        self.calls.fetch_add(1, Relaxed);
        sleep(self.delay);
        (!self.is_strict || stock >= day.demand).then_some(10.0 + (stock - day.demand).abs())
    }

    fn holds_over(&self, &stock: &f64, region: &Region) -> bool {
        self.calls.fetch_add(1, Relaxed);
        self.proves.is_some_and(|proves| proves(stock, region))
    }

    fn blend(&self, days: &[&Day]) -> Option<Day> {
        let demand = days.iter().map(|day| day.demand).sum::<f64>() / days.len() as f64;
        self.blends.then_some(Day { demand, features: days[0].features })
    }
}

fn lenient() -> Shop {
    Shop { proves: Some(|_, _| true), ..Shop::default() }
}

/// The demand is from 0 to 10. The forecast is within 0.5 of it, if `is_informed`.
fn days(seed: u64, count: usize, is_informed: bool) -> Vec<Day> {
    let mut rng = random::rng(seed);
    let day = |_| {
        let [demand, guess, noise] = [(); 3].map(|()| rng.random_range(0.0..10.0));
        let forecast = if is_informed { demand + guess / 10.0 - 0.5 } else { guess };
        Day { demand, features: [forecast, noise, rng.random_range(0..3).into()] }
    };
    (0..count).map(day).collect()
}

fn builder<'a>(shop: &'a Shop, history: &'a [Day]) -> Builder<'a, Shop> {
    Builder::new(shop, |day| Some(day.demand)).instances(history).solver_calls(40)
}

fn loss<'a>(shop: &Shop, days: &[Day], answer: impl Fn(&Day) -> Result<&'a f64, Miss>) -> Loss {
    Loss::of(days.iter().map(|day| (10.0, answer(day).ok().and_then(|stock| shop.cost(stock, day)))))
}

fn best<'a>(shop: &Shop, library: &'a PlanLibrary<f64>, day: &Day) -> Result<&'a f64, Miss> {
    library.lookup_best(day, |stock| shop.cost(stock, day))
}

#[test]
fn features_that_are_pure_noise_do_no_harm() {
    for seed in 0..10 {
        let shop = Shop { blends: seed % 2 == 0, ..lenient() };
        let (history, fresh) = (days(seed, 400, false), days(100 + seed, 4000, false));
        let library = builder(&shop, &history).seed(seed).build().unwrap().library;
        let single = (0..=100).map(|tenths| f64::from(tenths) / 10.0);
        let single = single.map(|stock| loss(&shop, &fresh, |_| Ok(&stock)).mean).fold(f64::INFINITY, f64::min);
        let ours = loss(&shop, &fresh, |day| library.lookup(day)).mean;
        assert!(ours <= 1.05 * single, "seed {seed}: {ours} against {single}");
        // Four stocks at 1.25, 3.75, 6.25 and 8.75 would lose 6.25%, and with the first at 5 no less than 7.1%.
        assert!(loss(&shop, &fresh, |day| best(&shop, &library, day)).mean < 0.09, "seed {seed}");
    }
}

#[test]
fn a_feature_that_tells_is_used() {
    let (shop, history) = (lenient(), days(1, 3000, true));
    let library = builder(&shop, &history).build().unwrap().library;
    // One stock loses 25%, and a stock equal to the forecast 2.5%.
    let ours = loss(&shop, &days(2, 2000, true), |day| library.lookup(day));
    assert!(ours.mean < 0.04 && ours.misses == 0, "{ours}");
}

#[test]
fn a_burst_beyond_the_history_gets_a_plan_from_a_blob_and_an_image() {
    let (shop, history) = (lenient(), days(1, 1000, true));
    let blob = builder(&shop, &history).build().unwrap().library.to_bytes().unwrap();
    let library = PlanLibrary::<f64>::load(&blob, shop.world(), &shop.space()).unwrap();
    let image = library.to_image().unwrap();
    let mut aligned = vec![0; image.len() + 8];
    let start = aligned.as_ptr().align_offset(8);
    aligned[start..][..image.len()].copy_from_slice(&image);
    let view = LibraryView::open(&aligned[start..][..image.len()], shop.world(), &shop.space().names()).unwrap();
    for (forecast, stocks) in [(11.0, 9.0..10.0), (3e38, 9.0..10.0), (-1e9, 0.0..1.0), (5.0, 4.0..6.0_f64)] {
        let at: [f32; 3] = [forecast, -1e30, 2.0];
        assert!(stocks.contains(library.lookup(&at).unwrap()), "{forecast}");
        assert_eq!([view.lookup(&at), view.lookup(&at.map(f64::from))], [library.lookup_id(&at); 2]);
    }
    assert!(library.lookup(&[f64::MAX, 0.0, 0.0]).is_ok());
    for (value, miss) in [(f32::NAN, Miss::NotANumber { axis: 0 }), (f32::INFINITY, Miss::OutsideAxis { axis: 0 })] {
        assert_eq!([library.lookup_id(&[value, 0.0, 0.0]), view.lookup(&[value, 0.0, 0.0])], [Err(miss); 2]);
    }
    let closed =
        Space::new([Axis::real("forecast", 0.0..=1.0, 4)].into_iter().chain(shop.space().axes()[1..].to_vec()));
    assert_mentions(PlanLibrary::<f64>::load(&blob, shop.world(), &closed).unwrap_err(), &["forecast", "is open"]);
}

#[test]
fn lookup_answers_only_where_holds_over_says_so() {
    let (history, fresh) = (days(1, 2000, true), days(2, 2000, true));
    let shop = Shop { is_strict: true, ..Shop::default() };
    let built = builder(&shop, &history).build().unwrap();
    assert!(!built.report.is_proven && fresh.iter().all(|day| built.library.lookup(day).is_err()));
    assert!(loss(&shop, &fresh, |day| best(&shop, &built.library, day)).miss_rate() < 0.02);
    assert!(matches!(refusal(builder(&shop, &history).min_coverage(0.5)), BuildError::TooLittleShown { .. }));

    let shop = Shop { proves: Some(|stock, region| stock >= region.max()[0] + 0.5), ..shop };
    let library = builder(&shop, &history).build().unwrap().library;
    let answered: Vec<_> = fresh.iter().filter_map(|day| Some((day, library.lookup(day).ok()?))).collect();
    // No stock above 10 is ever solved for, so a forecast above 9.5 can have no proof.
    assert!(answered.len() > 1800, "{}", answered.len());
    assert!(answered.iter().all(|(day, stock)| **stock >= day.features[0] + 0.5));
    assert_eq!(library.lookup(&[1e6, 0.0, 0.0]), Err(Miss::NotShownFeasible));
    assert!(library.lookup(&[-1e6, 0.0, 0.0]).is_ok());
}

#[test]
fn a_proof_that_a_recorded_instance_contradicts_fails_the_build() {
    let (shop, history) = (Shop { is_strict: true, ..lenient() }, days(1, 300, true));
    assert!(matches!(refusal(builder(&shop, &history)), BuildError::Proof(ProofError::HoldsOver { .. })));
    // Here only the audit's instance does.
    let history = [1.0, 1.0, 1.0, 2.0].map(|demand| Day { demand, features: [0.0; 3] });
    let audited = builder(&shop, &history).audit(1).audit_latest(0.25);
    assert!(matches!(refusal(audited), BuildError::Proof(ProofError::HoldsOver { .. })));
}

#[test]
fn a_cost_that_is_no_number_fails_the_build_even_if_only_the_audit_meets_it() {
    let mut history = days(1, 4, true);
    history[3].demand = f64::NAN;
    for shop in [lenient(), Shop::default()] {
        let builder = Builder::new(&shop, |day| Some(day.demand).filter(|it| it.is_finite())).instances(&history);
        let error = refusal(builder.audit(1).audit_latest(0.25));
        assert!(matches!(&error, BuildError::CostNotFinite { point, .. } if *point == history[3].features), "{error}");
    }
}

#[test]
fn the_audit_uses_instances_that_the_build_never_saw() {
    // Demand jumps in the last tenth, which only an audit of the latest can show in full.
    let (shop, mut history) = (lenient(), days(1, 200, false));
    history[180..].iter_mut().for_each(|day| day.demand += 100.0);
    let audit = |latest: Option<f64>| {
        let solved = Mutex::new(Vec::new());
        let solve = |day: &Day| {
            solved.lock().unwrap().push(day.demand);
            Some(day.demand)
        };
        let builder = Builder::new(&shop, solve).instances(&history).solver_calls(500).audit(15);
        let built = latest.into_iter().fold(builder, Builder::audit_latest).build().unwrap();
        let (solved, audit) = (solved.into_inner().unwrap(), *built.library.audit().unwrap());
        let (learnt, audited) = solved.split_at(solved.len() - 15);
        assert!(audit.misses.trials == 15 && audited.iter().all(|demand| !learnt.contains(demand)));
        (learnt.len(), audit.mean_loss)
    };
    assert!(matches!(audit(None), (185, ..5.0)));
    assert!(matches!(audit(Some(0.1)), (180, 9.0..)));
}

#[test]
fn caps_are_hard_and_the_bytes_repeat_on_any_number_of_threads() {
    let (shop, history) = (Shop { blends: true, ..lenient() }, days(1, 1500, true));
    for cap in [300, 2000, 20_000, u64::MAX] {
        let [one, four] = [1, 4].map(|threads| {
            let built = builder(&shop, &history).audit(3).cost_calls(cap).threads(threads).build().unwrap();
            let calls = shop.calls.swap(0, Relaxed);
            assert!(calls <= cap && calls == built.report.domain_calls && built.report.solver_calls <= 40);
            assert_eq!(built.report.compile_end == CompileEnd::CallLimit, cap < u64::MAX);
            assert!(history.iter().all(|day| built.library.lookup(day).is_ok()), "{cap}");
            built.library.to_bytes().unwrap()
        });
        assert_eq!(one, four);
    }
    let few = builder(&shop, &history).max_regions(3).build().unwrap().report;
    assert!(few.regions <= 3 && few.compile_end == CompileEnd::RegionLimit);
    let limit = builder(&shop, &history).build().unwrap().report.bytes - 50;
    let small = builder(&shop, &history).max_bytes(limit).build().unwrap().report;
    assert!(small.bytes <= limit && small.compile_end == CompileEnd::ByteLimit);
}

#[test]
fn a_time_limit_ends_a_slow_build_with_a_library() {
    // The whole table would take five minutes of sleep.
    let (shop, history) = (Shop { delay: Duration::from_millis(1), ..lenient() }, days(1, 8000, true));
    let built = builder(&shop, &history).time_limit(Duration::from_secs(2)).build().unwrap();
    assert_eq!(built.report.binding_limit, Some("time_limit"));
    assert!(built.library.lookup(&history[0]).is_ok());
}

#[test]
fn a_failed_build_hands_its_work_back_and_another_history_is_solved_afresh() {
    let (shop, history) = (Shop { blends: true, ..lenient() }, days(1, 500, true));
    let error = builder(&shop, &history).max_bytes(10).build().unwrap_err();
    let journal = tempfile::TempPath::try_from_path(error.journal().unwrap()).unwrap();
    let resumed = builder(&shop, &history).journal(&journal).build().unwrap();
    assert_eq!(resumed.report.replayed_calls, 40);
    assert_eq!(resumed.library.to_bytes(), builder(&shop, &history).build().unwrap().library.to_bytes());

    let other = builder(&shop, &days(2, 500, true)).journal(&journal).build().unwrap().report;
    assert_eq!((other.replayed_calls, other.solver_calls, other.journal_plans), (0, 40, 40));
}

#[test]
fn what_cannot_be_built_is_refused_with_the_cause() {
    let (shop, mut history) = (lenient(), days(1, 20, true));
    assert_mentions(refusal(builder(&shop, &[])), &["instances", "at least 1"]);
    assert_mentions(refusal(builder(&shop, &history).solve_at([[0.0; 3]])), &["solve_at"]);
    for share in [f64::NAN, 0.05, 1.0] {
        assert_mentions(refusal(builder(&shop, &history).audit(2).audit_latest(share)), &["audit_latest"]);
    }
    assert_mentions(refusal(Builder::new(&shop, |day| Some(day.demand))), &["instances", "open axis"]);
    assert!(builder(&shop, &history[..1]).build().unwrap().library.lookup(&history[7]).is_ok());
    history[3].features[1] = f64::NAN;
    assert!(matches!(refusal(builder(&shop, &history)), BuildError::PointOutsideSpace(_)));
}
