use planlib::{
    Domain,
    domains::tsp::{NewCities, Town, Tsp},
};
use std::fs;

use super::data_path;

const WITHOUT_COORDINATES: [&str; 2] = ["gr17", "bays29"];

fn town(name: &str) -> Town {
    Town::read_tsplib(data_path(&format!("tsplib/{name}.tsp"))).unwrap()
}

/// Each problem that has coordinates, with its published optimum.
fn optima() -> Vec<(String, f64)> {
    let table = fs::read_to_string(data_path("tsplib/solutions.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    let rows = rows.filter(|(name, _)| !WITHOUT_COORDINATES.contains(name));
    let optima: Vec<_> = rows.map(|(name, optimum)| (name.to_owned(), optimum.parse().unwrap())).collect();
    assert!(optima.len() >= 11);
    optima
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn published_tours_have_their_published_lengths() {
    let mut checked = 0;
    for (name, optimum) in optima() {
        let Ok(text) = fs::read_to_string(data_path(&format!("tsplib/{name}.opt.tour"))) else { continue };
        let town = town(&name);
        let nodes = text.split_once("TOUR_SECTION").unwrap().1.split_whitespace();
        let places: Vec<_> = nodes.map_while(|node| node.parse().ok()).map(|n: usize| town.cities()[n - 1]).collect();
        let legs = places.iter().zip(places.iter().cycle().skip(1));
        assert_eq!(legs.map(|(&from, &to)| town.metric().distance(from, to)).sum::<f64>(), optimum, "{name}");
        checked += 1;
    }
    assert!(checked >= 9);
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn the_solver_comes_close_to_the_published_optima() {
    for (name, optimum) in optima() {
        let tsp = Tsp::new(town(&name));
        let allowed = match tsp.town().cities().len() {
            ..=22 | 52 => 0.0,
            23..=280 => 0.01,
            _ => 0.02,
        };
        let length = tsp.old_tour_length();
        assert!((optimum..=optimum * (1.0 + allowed)).contains(&length), "{name}: {length} against {optimum}");
    }
}

/// With some of its cities taken out and called in as new ones, a problem still has its published optimum.
#[test]
#[ignore = "needs PLANLIB_DATA"]
fn new_cities_are_solved_within_one_per_cent() {
    for (name, optimum) in optima() {
        let whole = town(&name);
        if whole.cities().len() > 280 {
            continue;
        }
        for count in [1, 4] {
            let (fixed, new) = whole.cities().split_at(whole.cities().len() - count);
            let tsp = Tsp::new(Town::new(fixed, whole.metric()).unwrap()).with_new_cities(count).unwrap();
            let instance = NewCities::new(new);
            let length = tsp.cost(&tsp.solve(&instance).unwrap(), &instance).unwrap();
            assert!((optimum..=optimum * 1.01).contains(&length), "{name}, {count} new: {length} against {optimum}");
        }
    }
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn a_file_of_distances_alone_is_refused() {
    for name in WITHOUT_COORDINATES {
        let error = Town::read_tsplib(data_path(&format!("tsplib/{name}.tsp"))).unwrap_err().to_string();
        assert!(error.contains("no coordinates") && error.contains(name), "{error}");
        assert_eq!(error.contains("DISPLAY_DATA_SECTION"), name == "bays29", "{error}");
    }
}
