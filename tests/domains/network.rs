use planlib::{
    Builder, Domain, Miss, PlanLibrary,
    domains::network::{Link, Matrix, Network, NetworkError, Routing, Traffic},
    rand::{RngExt, SeedableRng},
    rand_chacha::ChaCha8Rng,
};
use std::collections::BTreeMap;

fn network(nodes: usize, links: impl IntoIterator<Item = ([usize; 2], f64)>) -> Network {
    let link = |(index, (ends, capacity))| Link { name: format!("L{index}"), ends, capacity, weight: 1.0 };
    Network::new((0..nodes).map(|node| format!("N{node}")), links.into_iter().enumerate().map(link)).unwrap()
}

/// A ring with chords, some perhaps parallel, and one node that hangs by the last link.
fn random_network(nodes: usize, chords: usize, rng: &mut ChaCha8Rng) -> Network {
    let ring = nodes - 1;
    let mut ends: Vec<_> = (0..ring).map(|node| [node, (node + 1) % ring]).collect();
    ends.extend((0..chords).map(|chord| [chord % ring, (chord + rng.random_range(1..ring)) % ring]));
    network(nodes, ends.into_iter().chain([[0, ring]]).map(|ends| (ends, rng.random_range(5.0..20.0))))
}

fn random_matrices(network: &Network, count: usize, rng: &mut ChaCha8Rng) -> Vec<Matrix> {
    let mut numbers = || Vec::from_iter((0..network.nodes().len().pow(2)).map(|_| rng.random::<f64>().powi(3)));
    (0..count).map(|_| network.matrix(&numbers()).unwrap()).collect()
}

/// Walks every path, and returns the fullest link's load. Each demand must arrive whole, over live links.
#[track_caller]
fn walked_load(network: &Network, routing: &Routing, matrix: &Matrix, down: &[usize]) -> f64 {
    let (mut shares, mut loads) = (BTreeMap::new(), BTreeMap::new());
    for path in routing.paths() {
        let mut at = path.source;
        for link in path.links() {
            let Link { ends, capacity, .. } = network.links()[link];
            assert!(ends.contains(&at) && !down.contains(&link));
            *loads.entry((link, at)).or_insert(0.0) += path.share * matrix.demand(path.source, path.target) / capacity;
            at = ends[0] + ends[1] - at;
        }
        assert!(at == path.target && path.share > 0.0);
        *shares.entry((path.source, path.target)).or_insert(0.0) += path.share;
    }
    let nodes = network.nodes().len();
    assert!(shares.len() == nodes * (nodes - 1) && shares.values().all(|&sum| sum == 1.0));
    loads.into_values().fold(0.0, f64::max)
}

/// The most traffic that must cross any cut, over the cut's capacity. No routing does better. With a single source, the
/// best does as well.
fn tightest_cut(network: &Network, matrix: &Matrix, down: &[usize]) -> f64 {
    let nodes = network.nodes().len();
    let load = |side: usize| {
        let inside = |node: usize| side >> node & 1 == 1;
        let pairs = (0..nodes * nodes).map(|it| (it / nodes, it % nodes)).filter(|it| inside(it.0) && !inside(it.1));
        let live = network.links().iter().enumerate().filter(|(index, _)| !down.contains(index)).map(|it| it.1);
        let across = live.filter(|link| inside(link.ends[0]) != inside(link.ends[1]));
        pairs.map(|(from, to)| matrix.demand(from, to)).sum::<f64>() / across.fold(0.0, |sum, link| sum + link.capacity)
    };
    (1..(1 << nodes) - 1).map(load).fold(0.0, f64::max)
}

#[test]
fn the_optimum_for_one_source_is_that_of_the_tightest_of_all_cuts() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for case in 0..60 {
        let (nodes, unit) = (4 + case % 6, 1e3_f64.powi(case as i32 % 5 - 2));
        let (network, down) = (random_network(nodes, 2 + case % 7, rng), [case % 3]);
        let sent = |place: usize| {
            if place / nodes == 1 && place % nodes < nodes - 1 { unit * rng.random::<f64>() } else { 0.0 }
        };
        let matrix = network.matrix(&Vec::from_iter((0..nodes * nodes).map(sent))).unwrap();
        let traffic = network.traffic(&matrix, &down).unwrap();
        let routing = network.solve(&traffic).unwrap();
        let load = walked_load(&network, &routing, &matrix, &down);
        assert!((load / tightest_cut(&network, &matrix, &down) - 1.0).abs() < 1e-5, "case {case}");
        assert!((load / network.cost(&routing, &traffic).unwrap() - 1.0).abs() < 1e-12);
    }
}

#[test]
fn the_optimum_for_three_demands_on_a_ring_is_that_of_trying_all_splits() {
    const STEPS: usize = 40;
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for _ in 0..10 {
        let network = network(5, (0..5).map(|node| ([node, (node + 1) % 5], rng.random_range(5.0..20.0))));
        let demands =
            [0, 1, 3].map(|source| (source, (source + rng.random_range(1..5)) % 5, rng.random_range(1.0..5.0)));
        let peak = |choice: usize| {
            let mut loads = [[0.0; 2]; 5];
            for (digit, (source, target, size)) in demands.into_iter().enumerate() {
                let clockwise = (choice / (STEPS + 1).pow(digit as u32) % (STEPS + 1)) as f64 / STEPS as f64;
                for (link, load) in loads.iter_mut().enumerate() {
                    let is_ahead = (link + 5 - source) % 5 < (target + 5 - source) % 5;
                    let share = if is_ahead { clockwise } else { 1.0 - clockwise };
                    load[usize::from(is_ahead)] += size * share / network.links()[link].capacity;
                }
            }
            loads.into_iter().flatten().fold(0.0, f64::max)
        };
        let tried = (0..(STEPS + 1).pow(3)).map(peak).fold(f64::INFINITY, f64::min);
        let mut numbers = [0.0; 25];
        demands.into_iter().for_each(|(source, target, size)| numbers[5 * source + target] = size);
        let matrix = network.matrix(&numbers).unwrap();
        let routing = network.solve(&network.traffic(&matrix, &[]).unwrap()).unwrap();
        let ratio = walked_load(&network, &routing, &matrix, &[]) / tried;
        // The program may split more finely than the steps.
        assert!((0.97..1.0 + 1e-5).contains(&ratio), "{ratio}");
    }
}

fn build(network: &Network, history: &[Traffic], calls: usize) -> PlanLibrary<Routing> {
    let solve = |traffic: &Traffic| Some(network.solve(traffic).expect("a call was wasted on a cut"));
    let built = Builder::new(network, solve).instances(history).solver_calls(calls).build().unwrap();
    assert_eq!(built.report.failed_calls, 0);
    PlanLibrary::load(&built.library.to_bytes().unwrap(), network.world(), &network.space()).unwrap()
}

#[test]
fn no_answer_uses_a_dead_link_or_drops_a_demand_and_a_cut_has_none() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let network = random_network(7, 2, rng).with_failures(2).unwrap();
    let (matrices, links) = (random_matrices(&network, 40, rng), network.links().len());
    let mut history = network.history(&matrices).unwrap();
    // Most pairs are then new to the library.
    history.retain(|traffic| traffic.down().count() < 2 || traffic.down().any(|link| link == 2));
    history.extend([[links - 1, 0], [1, 6]].map(|down| network.traffic(&matrices[0], &down).unwrap()));
    let mut burst = [1.0; 49];
    burst[9] = 1e12;
    let fresh = [
        random_matrices(&network, 1, rng).remove(0),
        network.matrix(&burst).unwrap(),
        network.matrix(&[0.0; 49]).unwrap(),
    ];
    // With three calls, most failures get only repairs.
    for library in [3, 30].map(|calls| build(&network, &history, calls)) {
        for (matrix, down) in
            fresh.iter().flat_map(|it| (0..links * links).map(move |pair| (it, [pair / links, pair % links])))
        {
            let traffic = network.traffic(matrix, &down).unwrap();
            if tightest_cut(&network, &fresh[0], &down).is_finite() {
                walked_load(&network, library.lookup(&traffic).unwrap(), matrix, &down);
                walked_load(&network, &network.route(&library, &traffic).unwrap(), matrix, &down);
            } else {
                assert_eq!(
                    [library.lookup(&traffic).err(), network.route(&library, &traffic).err()],
                    [Some(Miss::NoPlanKnown); 2]
                );
            }
        }
    }
}

#[test]
fn any_two_of_hundreds_of_links_may_fail_whatever_the_library_has_room_for() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let network = random_network(20, 200, rng).with_failures(2).unwrap();
    let matrices = random_matrices(&network, 2, rng);
    let history = network.history(&matrices).unwrap();
    let builder = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history);
    let library = builder.solver_calls(3).max_regions(1000).build().unwrap().library;
    for _ in 0..100 {
        let down = [(); 2].map(|()| rng.random_range(0..219));
        let routing = network.route(&library, &network.traffic(&matrices[0], &down).unwrap()).unwrap();
        walked_load(&network, &routing, &matrices[0], &down);
    }
    assert_eq!(library.lookup(&network.traffic(&matrices[0], &[5, 219]).unwrap()), Err(Miss::NoPlanKnown));
}

#[test]
fn pairs_of_failures_share_repairs_if_there_is_no_room_for_one_each() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let links = (0..99).map(|link| ([link % 9, (link + 1 + link / 9 % 8) % 9], rng.random_range(5.0..20.0)));
    let network = network(9, links).with_failures(2).unwrap();
    let matrices = random_matrices(&network, 2, rng);
    let history = network.history(&matrices).unwrap();
    let builder = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history);
    // There are 4,851 pairs.
    let library = builder.solver_calls(3).max_regions(2500).build().unwrap().library;
    let mut closer_repairs = 0;
    for down in (0..99).flat_map(|second| (0..second).map(move |first| [first, second])) {
        let traffic = network.traffic(&matrices[0], &down).unwrap();
        let load = walked_load(&network, library.lookup(&traffic).unwrap(), &matrices[0], &down);
        if down[0] == 0 {
            let routed = walked_load(&network, &network.route(&library, &traffic).unwrap(), &matrices[0], &down);
            assert!(routed <= load * (1.0 + 1e-12));
            closer_repairs += usize::from(routed < 0.99 * load);
        }
    }
    assert!(closer_repairs > 0);
}

#[test]
fn a_repair_rescales_the_live_paths_and_a_routing_suits_only_its_own_network() {
    let three = network(2, [1.0, 2.0, 5.0].map(|capacity| ([0, 1], capacity)));
    let matrix = three.matrix(&[0.0, 8.0, 0.0, 0.0]).unwrap();
    let [whole, broken] = [&[][..], &[2]].map(|down| three.traffic(&matrix, down).unwrap());
    let routing = three.solve(&whole).unwrap();
    assert_eq!(three.cost(&routing, &broken), None);
    assert!((walked_load(&three, &three.repair(&routing, &broken).unwrap(), &matrix, &[2]) - 8.0 / 3.0).abs() < 1e-4);
    assert_eq!(network(2, [([1, 0], 1.0); 3]).cost(&routing, &whole), None);
    assert_eq!(three.traffic(&matrix, &[3]), Err(NetworkError::NoSuchLink(3)));
    assert_eq!(three.traffic(&matrix, &[0, 1]), Err(NetworkError::TooManyDown { down: 2, allowed: 1 }));
}

const TRIANGLE: &str = "?SNDlib native format; type: network; version: 1.0
META (
  origin = a test :-)
)
NODES (
  A ( 6.04 50.76 )	BORDERNODE
  B
  C(1 2)  # tight
)
LINKS (
  AB ( A B ) 10.00 0.00 3.00 0.00 ( 40.00 1.00 )
  BC ( B C ) 0.00 0.00 0.00 0.00 ( 40.00 1.00 80.00 2.00 )
  CA ( C A ) 5.00 0.00 1.00 0.00 ( )
)
DEMANDS (
  D1 ( A C ) 1 2.50 UNLIMITED
  D2 ( C B ) 1 4.00 7
)
ADMISSIBLE_PATHS (
  D1 (
    P1 ( AB BC )
  )
)
";

#[test]
fn files_are_read_as_people_save_them() {
    let rows = "0 0 2.5 0 0 0 0 4 0\n";
    let saved = |text: &str| format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"));
    for text in [TRIANGLE.into(), saved(TRIANGLE), TRIANGLE.replace("NODES", "Nodes")] {
        let network = Network::parse_sndlib(&text).unwrap();
        let links: Vec<_> = network.links().iter().map(|link| (link.ends, link.capacity, link.weight)).collect();
        assert_eq!(links, [([0, 1], 10.0, 3.0), ([1, 2], 40.0, 0.0), ([2, 0], 5.0, 1.0)]);
        let expected = Ok(vec![network.matrix(&[0.0, 0.0, 2.5, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0]).unwrap()]);
        let with_header = format!("0,1,2,3,4,5,6,7,8\n{}", rows.replace(' ', ","));
        let with_index = format!(",{}", with_header.replacen('\n', "\n7,", 1));
        let with_time = "time,aa,ab,ac,ba,bb,bc,ca,cb,cc\n2004-03-01 00:05,0,0,2.5,0,0,0,0,4,0";
        for text in
            [&text, rows, &saved(rows), &with_header, &with_index, with_time, "# a comment\n9;0;2,5;0;9;0;0;4;9"]
        {
            assert_eq!(network.parse_matrices(text), expected, "{text}");
        }
    }
}

#[test]
fn a_bad_file_gets_the_line_and_the_cause() {
    let network = Network::parse_sndlib(TRIANGLE).unwrap();
    for (good, bad, line, cause) in [
        ("  B\n", "  B\n  B\n", 8, "two nodes are named \"B\""),
        ("  B\n", "  B\n  Z\n", 8, "no path joins the node \"Z\""),
        ("( B C )", "( B X )", 12, "no node \"X\""),
        ("( B C )", "( B B )", 12, "two different nodes"),
        ("CA (", "AB (", 13, "name that is taken"),
        ("5.00 0.00 1.00", "0.00 0.00 1.00", 13, "no capacity"),
        ("5.00 0.00 1.00", "-5 0.00 1.00", 13, "needs a capacity"),
        ("5.00 0.00 1.00", "five 0.00 1.00", 13, "expected a capacity, found \"five\""),
        ("0.00 ( )\n)", "0.00 ( )", 10, "LINKS is not closed"),
        ("LINKS", "LINX", 10, "expected a section"),
        ("2.50", "NaN", 16, "from \"A\" to \"C\" is NaN"),
        ("1 4.00 7", "4.00", 17, "expected a demand"),
    ] {
        let text = TRIANGLE.replace(good, bad);
        let error = Network::parse_sndlib(&text).and_then(|network| network.parse_matrices(&text)).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{bad}: {error}");
    }
    for (row, cause) in [
        ("1 2 3", "9 numbers, not 3"),
        ("1 0 0 0 0 0 0 0 0 0", "9 numbers, not 10"),
        ("0 x 0 0 0 0 0 0 0", "found \"x\""),
        ("0 0 0 -1 0 0 0 0 0", "from \"B\" to \"A\""),
    ] {
        let error = network.parse_matrices(&format!("0 1 1 1 0 1 1 1 0\n\n{row}")).unwrap_err();
        assert!(error.line == 3 && error.message.contains(cause), "{error}");
    }
    let short = network.parse_matrices(",a,b,c,d,e,f,g,h,i\n0,1,1,1,,1,1,1,1,1").unwrap_err();
    assert!(short.line == 2 && short.message.contains("9 numbers, not 8"), "{short}");
    assert!(network.parse_matrices("\n").unwrap_err().message.contains("no matrix"));
}
