use planlib::{
    Builder, Domain, PlanLibrary, Region,
    domains::grid::{Cell, Grid, GridError, Map, Obstacle, Path, Scenario},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{collections::BTreeMap, f64::consts::SQRT_2};

/// Distances this close to the radius are ties that the brute-force checks cannot call.
const TIE: f64 = 1e-7;
const FAR_AWAY: Obstacle = Obstacle { x: -100.0, y: -100.0, radius: 1.0 };

fn open_field(width: usize, height: usize, start: Cell, goal: Cell) -> Grid {
    Grid::new(Map::from_fn(width, height, |_| true).unwrap(), start, goal).unwrap()
}

/// Corner to corner through scattered walls, along any of the four diagonals.
fn random_grid(rng: &mut ChaCha8Rng) -> Grid {
    loop {
        let (width, height, walls) = (rng.random_range(4..28), rng.random_range(4..28), rng.random_range(0.0..0.3));
        let map = Map::from_fn(width, height, |_| !rng.random_bool(walls)).unwrap();
        let last = [map.width() - 1, map.height() - 1];
        let start = last.map(|last| if rng.random() { last } else { 0 });
        if let Ok(grid) = Grid::new(map, start, [last[0] - start[0], last[1] - start[1]]) {
            return grid;
        }
    }
}

fn obstacle_near(path: &Path, rng: &mut ChaCha8Rng) -> Obstacle {
    let cell = path.cells().nth(rng.random_range(0..path.cells().count())).unwrap();
    let [x, y] = cell.map(|at| f64::from(at) + rng.random_range(-2.0..2.0));
    Obstacle { x, y, radius: 3.0 * rng.random::<f64>().powi(2) }
}

fn steps(path: &Path) -> impl Iterator<Item = [Cell; 2]> {
    path.cells().zip(path.cells().skip(1)).map(Into::into)
}

/// From a point to a step, by projection.
fn distance([x, y]: [f64; 2], step: [Cell; 2]) -> f64 {
    let [[ax, ay], [bx, by]] = step.map(|cell| cell.map(f64::from));
    let (dx, dy) = (bx - ax, by - ay);
    let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    ((ax + along * dx - x).powi(2) + (ay + along * dy - y).powi(2)).sqrt()
}

fn clearance(path: &Path, obstacle: &Obstacle) -> f64 {
    steps(path).map(|step| distance([obstacle.x, obstacle.y], step)).fold(f64::MAX, f64::min) - obstacle.radius
}

fn is_legal(map: &Map, [a, b]: [Cell; 2]) -> bool {
    [a, b, [a[0], b[1]], [b[0], a[1]]].into_iter().all(|cell| map.is_free(cell))
}

fn step_length([a, b]: [Cell; 2]) -> f64 {
    if a[0] == b[0] || a[1] == b[1] { 1.0 } else { SQRT_2 }
}

fn brute_force_cost(grid: &Grid, path: &Path, obstacle: &Obstacle) -> Option<f64> {
    let ends_right = path.cells().next() == Some(grid.start()) && path.cells().last() == Some(grid.goal());
    let legal = ends_right && steps(path).all(|step| is_legal(grid.map(), step));
    (legal && clearance(path, obstacle) > 0.0).then(|| steps(path).map(step_length).sum())
}

/// Relaxes every step until nothing changes.
fn brute_force_shortest(grid: &Grid, obstacle: &Obstacle) -> Option<f64> {
    let (mut lengths, mut pending) = (BTreeMap::from([(grid.start(), 0.0)]), vec![grid.start()]);
    while !pending.is_empty() {
        for from in std::mem::take(&mut pending) {
            for to in (0..9).map(|n| [(from[0] + n % 3).wrapping_sub(1), (from[1] + n / 3).wrapping_sub(1)]) {
                let (step, length) = ([from, to], lengths[&from] + step_length([from, to]));
                if lengths.get(&to).is_none_or(|known| length < known - TIE)
                    && is_legal(grid.map(), step)
                    && distance([obstacle.x, obstacle.y], step) > obstacle.radius
                {
                    lengths.insert(to, length);
                    pending.push(to);
                }
            }
        }
    }
    lengths.get(&grid.goal()).copied()
}

#[track_caller]
fn assert_same(found: Option<f64>, expected: Option<f64>) {
    assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < TIE, "{found:?} is not {expected:?}");
}

#[test]
fn solver_and_cost_agree_with_brute_force() {
    let (rng, mut solved) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..600 {
        let grid = random_grid(rng);
        let obstacle = obstacle_near(grid.original_path(), rng);
        let (path, shortest) = (grid.solve(&obstacle), brute_force_shortest(&grid, &obstacle));
        assert_eq!(path.is_some(), shortest.is_some());
        let Some(path) = path else { continue };
        assert_same(brute_force_cost(&grid, &path, &obstacle), shortest);
        for other in (0..50).map(|_| obstacle_near(&path, rng)) {
            assert_same(grid.cost(&path, &other), brute_force_cost(&grid, &path, &other));
        }
        solved += 1;
    }
    assert!((300..590).contains(&solved), "{solved}");
}

#[test]
fn holds_over_is_exact() {
    let (rng, mut verdicts) = (&mut ChaCha8Rng::seed_from_u64(2), [0; 2]);
    for _ in 0..100 {
        let grid = random_grid(rng);
        let path = grid.original_path();
        for _ in 0..100 {
            let Obstacle { x, y, radius } = obstacle_near(path, rng);
            let [right, bottom] = [x, y].map(|at| at + 4.0 * rng.random::<f64>().powi(3));
            // Along a step, the distance to the box is convex.
            let to_step = |step: [Cell; 2]| {
                let [a, b] = step.map(|cell| cell.map(f64::from));
                let at = |t: f64| {
                    let [px, py] = [0, 1].map(|axis| a[axis] + t * (b[axis] - a[axis]));
                    ((px - px.clamp(x, right)).powi(2) + (py - py.clamp(y, bottom)).powi(2)).sqrt()
                };
                let narrow = |(low, high): (f64, f64), _| {
                    let third = (high - low) / 3.0;
                    if at(low + third) < at(high - third) { (low, high - third) } else { (low + third, high) }
                };
                at((0..50).fold((0.0, 1.0), narrow).0)
            };
            let gap = steps(path).map(to_step).fold(f64::MAX, f64::min);
            let holds = |radius| grid.holds_over(path, &Region::new(&[x, y, -1.0], &[right, bottom, radius]));
            assert!(!holds(gap + TIE));
            assert!(gap < TIE || holds(gap - TIE));
            verdicts[usize::from(gap > radius)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

#[test]
fn touching_is_a_collision_for_solver_cost_and_proof_alike() {
    let row = open_field(9, 5, [0, 2], [8, 2]);
    let holds = |radius| row.holds_over(row.original_path(), &Region::new(&[2.0, 3.0, 0.5], &[5.0, 9.0, radius]));
    assert!(!holds(1.0) && holds(1f64.next_down()));

    let slant = open_field(5, 5, [0, 4], [4, 0]);
    for (grid, [x, y, radius]) in [(&row, [4.5, 3.0, 1.0]), (&row, [4.5, 2.0, 0.0]), (&slant, [1.5, 2.5, -1.0])] {
        let obstacle = Obstacle { x, y, radius };
        assert_eq!(grid.cost(grid.original_path(), &obstacle), None);
        assert!(!grid.holds_over(grid.original_path(), &Region::new(&[x, y, radius], &[x, y, radius])));
        assert!(grid.cost(&grid.solve(&obstacle).unwrap(), &obstacle) > Some(grid.original_path().length()));
    }
    // Discs that graze the diagonal to within rounding.
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for _ in 0..5000 {
        let (x, y): (f64, f64) = (rng.random_range(1.0..3.0), rng.random_range(1.0..3.0));
        let obstacle = Obstacle { x, y, radius: (x + y - 4.0).abs() / SQRT_2 };
        let cost = slant.cost(&slant.solve(&obstacle).unwrap(), &obstacle).unwrap();
        assert_eq!(slant.cost(slant.original_path(), &obstacle).is_some(), cost == 4.0 * SQRT_2);
    }
}

#[test]
fn paths_from_other_maps_and_trips_are_judged_afresh() {
    let (rng, mut verdicts) = (&mut ChaCha8Rng::seed_from_u64(4), [0; 2]);
    for _ in 0..300 {
        let (grid, unrelated) = (random_grid(rng), random_grid(rng));
        let (map, path) = (grid.map(), grid.original_path());
        assert!(grid.cost(path, &FAR_AWAY).is_some());
        let still_free = |cell| map.is_free(cell) && !rng.random_bool(0.02);
        let changed = Map::from_fn(map.width().into(), map.height().into(), still_free).unwrap();
        for other in Grid::new(changed, grid.start(), grid.goal()).into_iter().chain([unrelated]) {
            let expected = brute_force_cost(&other, path, &FAR_AWAY);
            assert_same(other.cost(path, &FAR_AWAY), expected);
            assert_same(other.cost(&other.normalize(path.clone()), &FAR_AWAY), expected);
            assert_eq!(other.holds_over(path, &Region::new(&[-9.0; 3], &[-8.0; 3])), expected.is_some());
            assert!(expected.is_some() || other.repair(path, &obstacle_near(path, rng)).is_none());
            verdicts[usize::from(expected.is_some())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

#[test]
fn long_runs_lone_cells_and_strange_obstacles() {
    let lane = Grid::new(Map::from_fn(700, 2, |cell| cell != [600, 0]).unwrap(), [0, 1], [699, 1]).unwrap();
    let cost = |waypoints: &[Cell]| lane.cost(&Path::new(waypoints).unwrap(), &FAR_AWAY);
    assert_eq!(cost(&[[0, 1], [699, 1]]), Some(699.0));
    assert_eq!(cost(&[[0, 1], [0, 0], [599, 0], [599, 1], [699, 1]]), Some(701.0));
    assert_eq!(cost(&[[0, 1], [0, 0], [699, 0], [699, 1]]), None);
    assert_eq!(cost(&[[0, 1], [65_535, 1], [699, 1]]), None);

    let parked = open_field(3, 3, [1, 1], [1, 1]);
    assert_eq!(parked.cost(parked.original_path(), &FAR_AWAY), Some(0.0));
    assert_eq!(parked.cost(parked.original_path(), &Obstacle { x: 1.2, y: 1.0, radius: 0.3 }), None);

    let path = lane.original_path();
    for point in [&[f64::NAN, 9.0, 1.0][..], &[9.0, 9.0, f64::NAN], &[9.0, 9.0, f64::INFINITY], &[9.0, 9.0]] {
        let obstacle = lane.instance(point);
        assert_eq!((lane.cost(path, &obstacle), lane.solve(&obstacle)), (None, None));
        assert!(lane.repair(path, &obstacle).is_none() && !lane.holds_over(path, &Region::new(point, point)));
    }
}

#[test]
fn equal_paths_have_equal_bytes_and_any_bytes_are_safe() {
    let path = Path::new([[1, 258], [41, 258], [39, 256]]).unwrap();
    let bytes = serde_json::to_string(&path).unwrap();
    assert_eq!(bytes, "[1,0,2,1,248,56,13]");
    assert_eq!(serde_json::to_string(&Path::new(path.cells().collect::<Vec<_>>()).unwrap()).unwrap(), bytes);
    assert_eq!(serde_json::from_str::<Path>(&bytes).unwrap(), path);
    for bad in ["[]", "[0,0,0]", "[0,0,0,0,4]", "[255,255,0,0,0]"] {
        assert!(serde_json::from_str::<Path>(bad).is_err(), "{bad}");
    }
    assert_eq!(Path::new([]), Err(GridError::EmptyPath));
    assert_eq!(Path::new([[0, 0], [2, 1]]), Err(GridError::NotStraight([0, 0], [2, 1])));
}

#[test]
fn equally_long_paths_cost_the_same_and_the_solver_takes_few_turns() {
    let grid = open_field(201, 101, [0, 0], [200, 100]);
    let stairs = Path::new((0..=200).map(|x| [x, x / 2]).collect::<Vec<_>>()).unwrap();
    assert_eq!(grid.cost(&stairs, &FAR_AWAY), Some(100.0 + 100.0 * SQRT_2));
    assert_eq!(grid.cost(&stairs, &FAR_AWAY), grid.cost(grid.original_path(), &FAR_AWAY));
    assert_eq!(grid.original_path().corners().len(), 3);
}

#[test]
fn repair_gives_feasible_paths_that_are_nearly_shortest() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let (mut blocked, mut detoured, mut shortened, mut length, mut shortest) = (0, 0, 0, 0.0, 0.0);
    for _ in 0..200 {
        let grid = random_grid(rng);
        let mut path = grid.original_path().clone();
        for _ in 0..10 {
            let obstacle = obstacle_near(&path, rng);
            let (before, best) = (grid.cost(&path, &obstacle), grid.solve(&obstacle));
            blocked += usize::from(before.is_none() && best.is_some());
            let Some(repaired) = grid.repair(&path, &obstacle) else { continue };
            let after = brute_force_cost(&grid, &repaired, &obstacle).unwrap();
            assert!(before.is_none_or(|before| after < before - TIE));
            *(if before.is_some() { &mut shortened } else { &mut detoured }) += 1;
            (length, shortest, path) = (length + after, shortest + best.unwrap().length(), repaired);
        }
    }
    assert!(blocked > 500 && detoured * 100 > blocked * 98 && shortened > 100, "{blocked} {detoured} {shortened}");
    assert!(length < 1.02 * shortest, "{length} {shortest}");
}

#[test]
fn repair_prefers_clearance_and_undoes_needless_detours() {
    let grid = open_field(41, 21, [0, 10], [40, 10]);
    // One row up and one row down are equally short, and both are free.
    for (y, far_row) in [(10.2, 9), (9.8, 11)] {
        let obstacle = Obstacle { x: 20.0, y, radius: 0.5 };
        let detour = grid.repair(grid.original_path(), &obstacle).unwrap();
        assert!(detour.cells().any(|cell| cell == [20, far_row]));
        assert_same(Some(clearance(&detour, &obstacle)), Some(0.7));
        assert_eq!(grid.repair(&detour, &obstacle), None);
        assert_eq!(grid.repair(&detour, &FAR_AWAY).as_ref(), Some(grid.original_path()));
    }
    let wide = grid.repair(grid.original_path(), &Obstacle { x: 20.0, y: 10.0, radius: 3.0 }).unwrap();
    assert_same(Some(wide.length()), Some(32.0 + 8.0 * SQRT_2));
    let narrow = grid.repair(&wide, &Obstacle { x: 20.0, y: 10.0, radius: 0.5 }).unwrap();
    assert_same(Some(narrow.length()), Some(38.0 + 2.0 * SQRT_2));
}

fn yard() -> Grid {
    let map = Map::from_fn(20, 12, |[x, y]| x % 7 != 6 || (y + x) % 6 < 3).unwrap();
    Grid::new(map, [0, 0], [19, 11]).unwrap().with_radius(0.01..=2.0).unwrap()
}

fn library_of(grid: &Grid) -> PlanLibrary<Path> {
    let built = Builder::new(grid, |obstacle| grid.solve(obstacle)).solver_calls(60).max_regions(3000).build().unwrap();
    PlanLibrary::from_bytes(&built.library.to_bytes().unwrap(), grid.world(), &["x", "y", "radius"]).unwrap()
}

#[test]
fn a_million_queries_get_no_plan_that_collides() {
    let (grid, rng) = (yard(), &mut ChaCha8Rng::seed_from_u64(6));
    let (library, space) = (library_of(&grid), grid.space());
    let (mut answered, mut thin_and_blocking) = (0, 0);
    for _ in 0..1_000_000 {
        let obstacle = grid.instance(&[0, 1, 2].map(|axis| space.axes()[axis].at_fraction(rng.random())));
        let Ok(path) = library.lookup(&obstacle) else { continue };
        assert!(clearance(path, &obstacle) > 0.0, "{path:?} touches {obstacle:?}");
        answered += 1;
        thin_and_blocking += usize::from(obstacle.radius < 0.5 && grid.cost(grid.original_path(), &obstacle).is_none());
    }
    assert!(answered > 800_000 && thin_and_blocking > 5000, "{answered} {thin_and_blocking}");
    assert!(library.plans().iter().all(|path| brute_force_cost(&grid, path, &FAR_AWAY).is_some()));
}

#[test]
fn a_margin_covers_every_reading_that_is_off_by_that_much() {
    const ERROR: f64 = 0.3;
    let collisions = |grid: Grid| {
        let (library, space, rng) = (library_of(&grid), grid.space(), &mut ChaCha8Rng::seed_from_u64(7));
        let answers = (0..50_000).filter_map(|_| {
            let reading = [0, 1, 2].map(|axis| space.axes()[axis].at_fraction(rng.random()));
            let truth = grid.instance(&reading.map(|value| value + if rng.random() { ERROR } else { -ERROR }));
            Some(clearance(library.lookup(&reading).ok()?, &truth) <= 0.0)
        });
        let answers: Vec<_> = answers.collect();
        assert!(answers.len() > 30_000);
        answers.into_iter().filter(|&collides| collides).count()
    };
    assert!(collisions(yard()) > 100);
    assert_eq!(collisions(yard().with_margin(ERROR).unwrap()), 0);
}

#[test]
fn settings_shape_the_space_and_bad_ones_are_refused() {
    let cells = |grid: Grid| grid.space().axes().iter().map(|axis| axis.cells()).collect::<Vec<_>>();
    assert_eq!(cells(Grid::depot().with_resolution(4).unwrap()), [256, 128, 10]);
    assert_eq!(cells(Grid::depot().with_radius(1.0..=1.0).unwrap())[2], 1);
    assert!(Grid::depot().landmarks().iter().all(|point| Grid::depot().space().contains(point)));
    assert!(open_field(4096, 1, [0, 0], [9, 0]).space().validate().is_ok());

    assert_eq!(yard().with_radius(-1.0..=1.0).unwrap_err(), GridError::NegativeRadius);
    let radii = [(2.0, 1.0), (0.0, f64::NAN), (0.0, f64::INFINITY)].map(|(min, max)| yard().with_radius(min..=max));
    let others = [yard().with_resolution(0), yard().with_resolution(u32::MAX), yard().with_margin(-0.1)];
    assert!(radii.iter().chain(&others).all(|grid| matches!(grid, Err(GridError::Space(_)))));

    let parted = || Map::from_fn(2, 2, |[x, y]| x == y).unwrap();
    assert_eq!(Grid::new(parted(), [0, 0], [1, 1]).unwrap_err(), GridError::Unreachable([0, 0], [1, 1]));
    assert_eq!(Grid::new(parted(), [0, 0], [1, 0]).unwrap_err(), GridError::NotFree([1, 0]));
    assert_eq!(Grid::new(parted(), [2, 0], [1, 1]).unwrap_err(), GridError::NotFree([2, 0]));
    let trip = *Scenario::parse(SCENARIO).unwrap().longest();
    assert!(matches!(Grid::for_trip(parted(), &trip), Err(GridError::OtherMap { .. })));
}

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\n.OTW\n";
const SCENARIO: &str = "version 1\n0\tmy yard.map\t4\t2\t0\t0\t1\t0\t1\n0\tmy yard.map\t4\t2\t0\t1\t2\t0\t3.0\n";

#[test]
fn files_read_the_same_however_they_are_saved() {
    let map = Map::from_fn(4, 2, |[x, y]| x == 0 || y == 0 && x < 3).unwrap();
    let savings: [fn(&str) -> String; 7] = [
        str::to_owned,
        str::to_uppercase,
        str::to_lowercase,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', " \n\n"),
        |text| text.replace('\t', " ").trim_end().into(),
        |text| text.replace(' ', "\t"),
    ];
    for save in savings {
        assert_eq!(Map::parse(&save(MAP)).unwrap(), map);
        let scenario = Scenario::parse(&save(SCENARIO)).unwrap();
        let trip = scenario.longest();
        assert_eq!((scenario.trips().len(), trip.start, trip.goal, trip.length), (2, [0, 1], [2, 0], 3.0));
    }
}

#[test]
fn faults_in_files_are_named_with_their_line() {
    for (good, bad, message) in [
        (".OTW\n", "", "line 5: the map ends after 1 of its 2 rows"),
        (".OTW", ".OT", "line 6: expected a row of 4 cells, found 3"),
        (".OTW", ".OTW\n....", "line 7: the map has more rows"),
        ("GS", "Gé", "line 5: expected a cell"),
        ("width 4", "width 4000000000", "line 4: a map needs 1 to 4096 cells a side"),
        ("width 4\n", "", "line 3: the width or the height is missing"),
        ("width 4", "height 4", "line 3: the height is given twice"),
        ("octile", "hex", "line 1: expected `type octile`"),
        (MAP, "", "line 1: the file ends"),
    ] {
        let error = Map::parse(&MAP.replace(good, bad)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    for (good, bad, message) in [
        ("version 1", "version 2", "line 1: expected `version 1`"),
        ("3.0", "NaN", "line 3: expected a length"),
        ("\t3.0", "", "line 3: expected a number of cells"),
        ("2\t0\t3.0", "4\t0\t3.0", "line 3: [4, 0] is off the map"),
        (SCENARIO, "version 1", "line 1: the scenario has no trips"),
    ] {
        let error = Scenario::parse(&SCENARIO.replace(good, bad)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn trips_whose_lengths_are_all_zero_are_measured() {
    // A wall down column 1 is open at the bottom only, and the one down column 6 is closed.
    let map = Map::from_fn(8, 5, |[x, y]| x != 6 && (x != 1 || y == 4)).unwrap();
    let trips = ["2 0 3 0", "2 0 5 0", "0 0 2 0", "2 1 7 1"].map(|ends| format!("0 yard.map 8 5 {ends} 0\n"));
    let scenario = Scenario::parse(&format!("version 1\n{}", trips.concat())).unwrap();
    assert_eq!((scenario.longest().goal, scenario.longest_on(&map).goal), ([7, 1], [2, 0]));
}

#[test]
fn a_scenario_may_come_from_a_spreadsheet() {
    let quoted = format!("\"{}\"", SCENARIO.trim().replace('\t', "\",\"").replace('\n', "\"\n\""));
    for text in [SCENARIO.replace('\t', ";").replace("3.0", "3,0"), SCENARIO.replace("\t4\t", "\t4.0\t"), quoted] {
        assert_eq!(Scenario::parse(&text), Scenario::parse(SCENARIO), "{text}");
    }
}
