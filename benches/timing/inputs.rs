//! Seeded problems of any size, as the files that users would have.

use planlib::{
    Point, Space,
    rand::{RngExt, SeedableRng},
    rand_chacha::ChaCha8Rng,
};

pub fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0x71_3146)
}

fn lines(count: usize, mut line: impl FnMut(usize, &mut ChaCha8Rng) -> String) -> String {
    let rng = &mut rng();
    (0..count).map(|number| line(number, rng) + "\n").collect()
}

pub fn tsplib(cities: usize) -> String {
    let places = lines(cities, |city, rng| format!("{} {} {}", city + 1, rng.random::<u16>(), rng.random::<u16>()));
    format!("TYPE: TSP\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{places}EOF\n")
}

pub fn pisinger(items: usize) -> String {
    let rows = lines(items, |_, rng| format!("{} {}", rng.random_range(1..=300), rng.random_range(1..=300)));
    format!("{items} 3000\n{rows}")
}

/// Three lifts that serve all of 17 floors.
pub fn pddl(passengers: usize) -> String {
    let names = |prefix, count| (0..count).map(|number| format!("{prefix}{number} ")).collect::<String>();
    let floors = lines(17, |high, _| {
        let fare = |low| format!("(above n{low} n{high}) (= (travel-slow n{low} n{high}) {}) ", 5 + high - low);
        (0..high).map(fare).chain(high.checked_sub(1).map(|low| format!("(next n{low} n{high})"))).collect()
    });
    let lifts = lines(3, |lift, _| {
        let stops: String = (0..17).map(|floor| format!("(reachable-floor l{lift} n{floor}) ")).collect();
        format!(
            "{stops}(lift-at l{lift} n{}) (passengers l{lift} n0) (can-hold l{lift} n1) (can-hold l{lift} n2)",
            8 * lift
        )
    });
    let [starts, goals] = [1, 2].map(|end| {
        lines(passengers, |who, rng| format!("(passenger-at p{who} n{})", rng.random::<[u8; 3]>()[end] % 17))
    });
    let objects =
        format!("{}- count {}- passenger {}- slow-elevator", names("n", 17), names("p", passengers), names("l", 3));
    format!("(define (problem timing) (:objects {objects})\n(:init {floors}{lifts}{starts})\n(:goal (and {goals})))\n")
}

/// A square hall with a pillar in a few of every other row's cells, so that its corners stay free and joined.
pub fn movingai(cells: usize) -> String {
    let side = cells.isqrt();
    let is_pillar = |x, y, rng: &mut ChaCha8Rng| x % 2 == 1 && y % 2 == 1 && x + 1 < side && rng.random_bool(0.4);
    let rows = lines(side, |y, rng| (0..side).map(|x| if is_pillar(x, y, rng) { '@' } else { '.' }).collect());
    format!("type octile\nheight {side}\nwidth {side}\nmap\n{rows}")
}

pub fn scenario(trips: usize) -> String {
    format!(
        "version 1\n{}",
        lines(trips, |_, rng| format!("0\thall.map\t256\t256\t0\t0\t{0}\t0\t{0}", rng.random::<u8>()))
    )
}

pub fn points(space: &Space, count: usize) -> Vec<Point> {
    let rng = &mut rng();
    (0..count).map(|_| space.axes().iter().map(|axis| axis.at_fraction(rng.random())).collect()).collect()
}

pub fn instances(space: &Space, count: usize) -> String {
    let points = points(space, count);
    lines(count, |number, _| Vec::from_iter(points[number].iter().map(|value| format!("{value:.3}"))).join(","))
}

/// The files of an ASlib scenario with 10 features and 5 solvers, each of which is quick where its feature is low.
pub fn aslib(instances: usize) -> [(&'static str, String); 3] {
    const KEYS: &str = "@RELATION timing\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n";
    let rng = &mut rng();
    let features: Vec<[f64; 10]> = (0..instances).map(|_| rng.random()).collect();
    let names = Vec::from_iter((0..10).map(|feature| format!("f{feature}")));
    let description = format!(
        "performance_measures: [runtime]\nperformance_type: [runtime]\nalgorithm_cutoff_time: 300\n\
         default_steps: [all]\nfeature_steps:\n  all:\n    provides: [{}]\n",
        names.join(", ")
    );
    let attributes: String = names.iter().map(|name| format!("@ATTRIBUTE {name} NUMERIC\n")).collect();
    let values = lines(instances, |at, _| format!("i{at},1,{}", features[at].map(|it| it.to_string()).join(",")));
    let runs = lines(5 * instances, |run, rng| {
        let (at, solver) = (run / 5, run % 5);
        let seconds = 10f64.powf(4.0 * features[at][solver] + rng.random::<f64>()).min(300.0);
        format!("i{at},1,s{solver},{seconds},{}", if seconds < 300.0 { "ok" } else { "timeout" })
    });
    let columns = "@ATTRIBUTE algorithm STRING\n@ATTRIBUTE runtime NUMERIC\n@ATTRIBUTE runstatus {ok,timeout}\n";
    [
        ("description.txt", description),
        ("feature_values.arff", format!("{KEYS}{attributes}@DATA\n{values}")),
        ("algorithm_runs.arff", format!("{KEYS}{columns}@DATA\n{runs}")),
    ]
}
