use planlib::{Builder, Domain, analysis::Loss, domains::network::Network};

use super::data_path;

fn network(name: &str) -> Network {
    Network::read_sndlib(data_path(&format!("traffic/{name}.txt"))).unwrap()
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn sndlib_files_have_their_published_sizes() {
    for (name, nodes, links, demands) in [("germany50", 50, 88, 662), ("ta2", 65, 108, 1614)] {
        let network = network(name);
        let matrix = network.read_matrices(data_path(&format!("traffic/{name}.txt"))).unwrap().remove(0);
        let sent = (0..nodes * nodes).filter(|it| matrix.demand(it / nodes, it % nodes) > 0.0).count();
        assert_eq!((network.nodes().len(), network.links().len(), sent), (nodes, links, demands));
    }
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn a_library_from_abilenes_first_week_serves_its_second() {
    let network = network("abilene");
    let week = |name| network.read_matrices(data_path(&format!("traffic/abilene-{name}.rows"))).unwrap();
    let history = network.history(&week("week1")).unwrap();
    let builder = Builder::new(&network, |traffic| network.solve(traffic)).instances(&history);
    let library = builder.solver_calls(140).build().unwrap().library;
    let later = network.history(&week("week2")).unwrap();
    let loss = Loss::of(later.iter().step_by(101).map(|now| {
        (network.cost(&network.solve(now).unwrap(), now).unwrap(), network.cost(library.lookup(now).unwrap(), now))
    }));
    assert!(loss.misses == 0 && loss.mean < 0.05, "{loss}");
}
