//! One path across germany50 with up to three links down: a small discrete space, which must come out exact.

use pathfinding::prelude::dijkstra;
use planlib::{Axis, Builder, Domain, Space, WorldId};

use super::data_path;

/// The links that are down. One past the last stands for none.
type Down = [usize; 3];

struct OnePath {
    /// Each link's two nodes, and its length in thousandths of a degree.
    links: Vec<([usize; 2], u32)>,
    ends: [usize; 2],
}

impl OnePath {
    fn new(ends: [&str; 2]) -> Self {
        let text = std::fs::read_to_string(data_path("traffic/germany50.txt")).unwrap();
        let section = |name: &str| {
            let lines = text.lines().skip_while(|line| !line.starts_with(name)).skip(1).take_while(|&line| line != ")");
            Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace())))
        };
        let nodes = section("NODES");
        let node = |name: &str| nodes.iter().position(|words| words[0] == name).unwrap();
        let link = |words: &Vec<&str>| {
            let ends = [words[2], words[3]].map(node);
            let [x, y] = [2, 3].map(|word| ends.map(|end| nodes[end][word].parse::<f64>().unwrap()));
            (ends, (1000.0 * (x[0] - x[1]).hypot(y[0] - y[1])) as u32)
        };
        Self { links: section("LINKS").iter().map(link).collect(), ends: ends.map(node) }
    }

    fn solve(&self, down: &Down) -> Option<Vec<usize>> {
        let onward = |&node: &usize| {
            let live =
                self.links.iter().enumerate().filter(move |(link, it)| it.0.contains(&node) && !down.contains(link));
            live.map(move |(_, &([a, b], length))| (a + b - node, length))
        };
        let (nodes, _) = dijkstra(&self.ends[0], onward, |&node| node == self.ends[1])?;
        nodes.windows(2).map(|hop| self.links.iter().position(|it| hop.iter().all(|end| it.0.contains(end)))).collect()
    }
}

impl Domain for OnePath {
    type Instance = Down;
    type Plan = Vec<usize>;

    fn world(&self) -> WorldId {
        WorldId::new("test.path/1", &self.ends)
    }

    fn space(&self) -> Space {
        Space::new(["first", "second", "third"].map(|name| Axis::int(name, 0..=self.links.len() as i64)))
    }

    fn instance(&self, point: &[f64]) -> Down {
        [0, 1, 2].map(|axis| point[axis] as usize)
    }

    fn cost(&self, path: &Vec<usize>, down: &Down) -> Option<f64> {
        path.iter().map(|link| (!down.contains(link)).then(|| f64::from(self.links[*link].1))).sum()
    }
}

#[test]
#[ignore = "needs PLANLIB_DATA"]
fn every_three_failures_get_the_shortest_path() {
    let domain = OnePath::new(["Hamburg", "Muenchen"]);
    let library = Builder::new(&domain, |down| domain.solve(down)).solver_calls(200).build().unwrap().library;
    for point in domain.space().points().filter(|point| point.is_sorted()) {
        let down = domain.instance(&point);
        let length = |path: &Vec<usize>| domain.cost(path, &down).unwrap();
        assert_eq!(library.lookup(&point).ok().map(length), domain.solve(&down).as_ref().map(length), "{down:?}");
    }
}
