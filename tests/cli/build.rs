use planlib::{
    Builder, Domain, PlanLibrary, PlanMap, approx,
    domains::{
        elevators::{Building, Elevators},
        grid::{Grid, Map},
        knapsack::{ItemRange, Knapsack, Stock},
        network::Network,
        tsp::{Area, Route, Town, Tsp},
    },
};
use serde_json::{Value, json};
use std::{fs::File, io::Read};

use super::shell::{Shell, TOWN};

const QUICK: &str = "build tsp town.tsp --cells 8 --calls 12 --approximator sss";

/// The command must write the very bytes that the builder gives, and print the plan that the library looks up.
#[track_caller]
fn assert_same<D: Domain>(
    shell: &Shell,
    flags: &str,
    builder: Builder<'_, D>,
    at: &[f64],
    plan: fn(&D::Plan) -> Value,
) {
    let built = builder.solver_calls(8).max_regions(200).build().unwrap();
    let report = &shell.json(&format!("build {flags} --solver-calls 8 --max-regions 200 -o out.plans --json"))[0];
    assert_eq!(shell.read("out.plans"), built.library.to_bytes().unwrap());
    assert_eq!((&report["bytes"], &report["plans"]), (&json!(built.report.bytes), &json!(built.report.plans)));

    shell.write("in", json!(at).to_string());
    let id = built.library.lookup_id(at).unwrap();
    assert_eq!(
        shell.json("lookup out.plans in"),
        [json!({ "line": 1, "id": id.index(), "plan": plan(&built.library[id]) })]
    );
    assert_eq!(shell.json("lookup out.plans in --ids"), [json!({ "line": 1, "id": id.index() })]);
}

#[test]
fn tours() {
    let town = Town::parse_tsplib(TOWN).unwrap();
    let tsp = Tsp::new(town.clone()).with_route(Route::Open).with_new_cities(2).unwrap();
    let tsp = tsp.with_area(Area::around(&town, 8)).unwrap();
    let builder = Builder::new(&tsp, |it| tsp.solve(it)).seed(3).audit(2).approximator(approx::ScBias::default());
    let flags = "tsp town.tsp --open --new-cities 2 --cells 8 --seed 3 --audit 2 --approximator sc-bias";
    assert_same(&Shell::new(), flags, builder, &[1.5, 2.0, 80.0, 9.0], |tour| json!({ "stops": tour.order() }));
}

#[test]
fn packings() {
    let (shell, text) = (Shell::new(), "3 10\n50 4\n40 5\n30 3\n");
    shell.write("stock", text);
    shell.write("two.csv", "a\nn 1\nc 5\n1,1,1,1\n-----\nb\nn 3\nc 10\n1,50,4,1\n2,40,5,1\n3,30,3,0\n-----\n");
    let range = ItemRange { weight: 2..=9, value: 1..=50 };
    let knapsack = Knapsack::new(Stock::parse_pisinger(text).unwrap()).with_new_items([range]).unwrap();
    for file in ["stock", "two.csv --problem 2"] {
        let builder = Builder::new(&knapsack, |it| knapsack.solve(it)).tolerance(0.01);
        let flags = format!("knapsack {file} --weight 2..9 --tolerance 0.01 --approximator adaptive");
        assert_same(
            &shell,
            &flags,
            builder,
            &[2.0, 45.0],
            |packing| json!({ "items": Vec::from_iter(packing.items()) }),
        );
    }
}

#[test]
fn schedules() {
    let text = "(define (problem small) (:domain elevators-sequencedstrips)
        (:objects n0 n1 n2 - count  p0 p1 - passenger  slow0 - slow-elevator)
        (:init (next n0 n1) (next n1 n2) (above n0 n1) (above n0 n2) (above n1 n2)
               (= (travel-slow n0 n1) 6) (= (travel-slow n0 n2) 7) (= (travel-slow n1 n2) 6)
               (lift-at slow0 n0) (passengers slow0 n0) (can-hold slow0 n1) (passenger-at p0 n1) (passenger-at p1 n0)
               (reachable-floor slow0 n0) (reachable-floor slow0 n1) (reachable-floor slow0 n2))
        (:goal (and (passenger-at p0 n0) (passenger-at p1 n2))))";
    let shell = Shell::new();
    shell.write("lifts.pddl", text);
    let elevators = Elevators::new(Building::parse_pddl(text).unwrap());
    let elevators = elevators.with_varied([("p1", 0..=2), ("p0", 1..=2)]).unwrap();
    let builder = Builder::new(&elevators, |it| elevators.solve(it));
    let flags = "elevators lifts.pddl --vary p1,p0=1..2";
    assert_same(&shell, flags, builder, &[1.0, 2.0], |schedule| json!({ "steps": schedule.steps() }));
    // The built-in solver's answers do not stand in for the planner's.
    let journalled = "build elevators lifts.pddl --calls 4 --approximator sss --journal calls -o out.plans";
    shell.text(journalled);
    #[cfg(unix)]
    shell.refuses(&format!("{journalled} --fast-downward ./missing.py"), 1, &["missing.py"]);
}

#[test]
fn paths() {
    let (shell, text) = (Shell::new(), format!("type octile\nheight 5\nwidth 9\nmap\n{}", ".........\n".repeat(5)));
    shell.write("yard.map", &text);
    shell.write("yard.scen", "version 1\n0 yard.map 9 5 0 0 1 1 1.41421\n0 yard.map 9 5 0 2 8 2 8\n");
    shell.write("zero.scen", "version 1\n0 yard.map 9 5 0 0 1 1 0\n0 yard.map 9 5 0 2 8 2 0\n");
    let grid = Grid::new(Map::parse(&text).unwrap(), [0, 2], [8, 2]).unwrap().with_radius(0.5..=0.75).unwrap();
    for trip in ["--start 0,2 --goal 8,2", "--scenario yard.scen", "--scenario zero.scen"] {
        let (flags, builder) = (
            format!("grid yard.map --radius 0.5..0.75 --approximator sss {trip}"),
            Builder::new(&grid, |it| grid.solve(it)),
        );
        let builder = builder.approximator(approx::Sss::default());
        assert_same(&shell, &flags, builder, &[4.0, 4.4, 0.5], |path| json!({ "corners": path.corners() }));
    }
    shell.refuses("build grid yard.map -o out.plans", 1, &["--start", "--scenario"]);
}

#[test]
fn a_journal_resumes_and_an_old_library_or_recorded_instances_are_used() {
    let shell = Shell::new();
    let build = |flags: &str| shell.json(&format!("{QUICK} --json {flags}")).remove(0);
    assert_eq!(build("--journal calls -o first")["replayed_calls"], 0);
    assert_eq!(build("--journal calls -o second --time-limit 1h")["replayed_calls"], 12);
    assert_eq!(shell.read("first"), shell.read("second"));
    assert!(build("--warm-start first -o first")["warm_plans"].as_u64().unwrap() > 0);

    shell.write("seen.csv", "y,x\n10,90\n12,88\n");
    let town = Town::parse_tsplib(TOWN).unwrap();
    let tsp = Tsp::new(town.clone()).with_area(Area::around(&town, 8)).unwrap();
    let builder = Builder::new(&tsp, |it| tsp.solve(it)).solver_calls(12).recorded([[90, 10], [88, 12]]);
    let builder = builder.approximator(approx::Sss::default());
    build("--recorded seen.csv -o third");
    assert_eq!(shell.read("third"), PlanLibrary::to_bytes(&builder.build().unwrap().library).unwrap());
}

#[test]
fn a_retry_asks_again_where_the_journal_has_no_plan() {
    let shell = Shell::new();
    shell.write("lane.map", format!("type octile\nheight 5\nwidth 9\nmap\n{}", ".........\n".repeat(5)));
    let flags = "--start 0,2 --goal 8,2 --radius 2 --approximator sc --calls 20 --max-regions 50 --min-coverage 0";
    let build = |more: &str| shell.json(&format!("build grid lane.map {flags} --journal calls -o out --json{more}"));
    let without_plan = build("")[0]["unsolvable_calls"].as_u64().unwrap();
    assert!(without_plan > 0);
    assert_eq!(build("")[0]["replayed_calls"], 20);
    assert_eq!(build(" --retry-failures")[0]["replayed_calls"], 20 - without_plan);
    shell.refuses(&format!("{QUICK} -o out --retry-failures"), 2, &["--journal"]);
}

#[test]
fn cost_calls_is_a_cap() {
    let shell = Shell::new();
    let calls = |flags: &str| shell.json(&format!("{QUICK} -o out --json{flags}"))[0]["domain_calls"].as_u64().unwrap();
    let cap = calls("") * 3 / 4;
    assert!(calls(&format!(" --cost-calls {cap}")) <= cap);
}

#[test]
fn a_time_limit_ends_the_build_with_a_library() {
    let shell = Shell::new();
    let flags = "--new-cities 8 --calls 1000000 --approximator sc --time-limit 2 -o out --json";
    assert_eq!(shell.json(&format!("build tsp town.tsp {flags}"))[0]["sampling_end"], "TimeLimit");
    assert!(PlanMap::from_bytes(&shell.read("out")).is_ok());
}

#[test]
fn a_failure_is_one_line_and_touches_no_file() {
    let shell = Shell::new();
    shell.write("out", "the old library");
    shell.write("bad.tsp", TOWN.replace("100 100", "100 lots"));
    let files = shell.file_count();
    shell.refuses("build tsp bad.tsp -o out", 1, &["bad.tsp, line 8", "lots"]);
    shell.refuses("build tsp town.tsp -o out --calls 0", 1, &["solver_calls"]);
    shell.refuses("build tsp town.tsp -o out --calls many", 2, &["many", "--solver-calls"]);
    shell.refuses("build tsp town.tsp -o out --approximator best", 2, &["best", "adaptive", "sss"]);
    shell.refuses("build tsp town.tsp", 2, &["--output"]);
    shell.refuses("build tsp town.tsp -o nowhere/out --journal calls", 1, &["cannot write nowhere/out"]);
    shell.refuses("build tsp town.tsp -o . --journal calls", 1, &["directory"]);
    shell.refuses("build tsp town.tsp -o ./town.tsp", 1, &["also an input"]);
    shell.refuses("build tsp town.tsp -o calls --journal ./calls", 1, &["also an input"]);
    assert_eq!((shell.read("out"), shell.file_count()), (b"the old library".into(), files));
}

#[cfg(unix)]
#[test]
fn output_is_replaced_whole_through_a_link_and_keeps_its_permissions() {
    use std::{
        fs::{self, Permissions},
        os::unix::fs::{PermissionsExt, symlink},
    };
    let shell = Shell::new();
    let mode = |name| fs::metadata(shell.path(name)).unwrap().permissions().mode() & 0o777;
    shell.write("out", "the old library");
    fs::set_permissions(shell.path("out"), Permissions::from_mode(0o640)).unwrap();
    symlink("out", shell.path("link")).unwrap();
    let (mut reader, mut seen) = (File::open(shell.path("out")).unwrap(), String::new());
    let files = shell.file_count();
    shell.text(&format!("{QUICK} -o link"));
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!((seen.as_str(), mode("out"), shell.file_count()), ("the old library", 0o640, files));

    shell.text(&format!("{QUICK} -o new"));
    assert_eq!((shell.read("new"), mode("new")), (shell.read("out"), mode("town.tsp")));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_old_library_and_saves_the_best_so_far_beside_it() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::{process::Stdio, thread, time::Duration};
    let shell = Shell::new();
    shell.write("out", "the old library");
    let flags = "--new-cities 8 --calls 1000000 --approximator sc --journal calls -o out";
    let mut child = shell.spawn(&format!("build tsp town.tsp {flags}"), Stdio::null());
    while shell.path("calls").metadata().map_or(0, |it| it.len()) < 3000 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    super::shell::assert_one_error(&child.wait_with_output().unwrap(), 130, &["interrupted", "out.partial"]);
    assert_eq!(shell.read("out"), b"the old library");
    assert!(PlanMap::from_bytes(&shell.read("out.partial")).is_ok());
}

#[test]
fn routings() {
    let links = ["AB ( A B )", "BC ( B C )", "CA ( C A )"].map(|link| format!("{link} 10 0 1 0 ( )\n")).concat();
    let (text, rows) =
        (format!("NODES (\nA\nB\nC\n)\nLINKS (\n{links})\nDEMANDS (\n)\n"), "0 8 0 0 0 1 0 0 0\n0 6 1 2 0 0 0 0 0\n");
    let shell = Shell::new();
    shell.write("net.txt", &text);
    shell.write("week.rows", rows);
    let network = Network::parse_sndlib(&text).unwrap();
    let history = network.history(&network.parse_matrices(rows).unwrap()).unwrap();
    let builder = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history);
    // With AB down, each demand has one path left.
    assert_same(&shell, "network net.txt --history week.rows", builder, &[1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0], |_| {
        let paths = [(0, 1, &[2, 1][..]), (0, 2, &[2]), (1, 0, &[1, 2]), (1, 2, &[1]), (2, 0, &[2]), (2, 1, &[1])];
        json!({ "paths": paths.map(|(source, target, links)| json!({ "source": source, "target": target, "share": 1.0, "links": links })) })
    });
    shell.text("inspect out.plans");
    shell.text("plot out.plans");
    shell.text("build network net.txt --history week.rows week.rows --failures 2 --audit 2 -o out.plans");
    shell.refuses("build network net.txt -o out.plans", 1, &["--history"]);
    shell.refuses("build network net.txt --history town.tsp -o out.plans", 1, &["town.tsp, line 1", "9 numbers"]);
}
