//! World ids tell worlds apart, and nothing else.

use planlib::WorldId;
use std::collections::{BTreeMap, HashMap, HashSet};

fn id(fixed: impl serde::Serialize) -> WorldId {
    WorldId::new("toy/1", &fixed)
}

#[test]
fn the_order_of_a_map_does_not_matter() {
    let entries = || (0..100).map(|key| (key.to_string(), key));
    assert_eq!(id(entries().rev().collect::<HashMap<_, _>>()), id(entries().collect::<BTreeMap<_, _>>()));
}

#[test]
fn near_misses_all_differ() {
    let ids = [
        id(()),
        WorldId::new("toy/2", &()),
        id(vec![1, 2]),
        id(vec![2, 1]),
        id(vec![vec![1], vec![2]]),
        id(vec![vec![1, 2], vec![]]),
        id(vec![vec![], vec![1, 2]]),
        id(("ab", "c")),
        id(("a", "bc")),
        id(BTreeMap::from([(1, 2), (3, 4)])),
        id(BTreeMap::from([(1, 4), (3, 2)])),
        id(BTreeMap::from([(2, 1), (4, 3)])),
        id(None::<Option<u8>>),
        id(Some(None::<u8>)),
        id(0.1),
        id(0.1f64.next_up()),
    ];
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());
}

#[test]
fn a_long_name_is_cut_between_characters_and_hashed_whole() {
    let [one, two] = [1, 2].map(|version| WorldId::new(&format!("{}/{version}", "é".repeat(40)), &()));
    assert_eq!(one.name(), "é".repeat(23));
    assert_ne!(one, two);
}
