//! SNDlib's native format: sections in brackets, with an entry on each line.

use std::collections::HashMap;

use super::{Link, MAX_LINKS, MAX_NODES, Matrix, Network, NetworkError};
use crate::text::{Line, ParseError, last_line, lines, quoted};

const SECTIONS: [&str; 5] = ["META", "NODES", "LINKS", "DEMANDS", "ADMISSIBLE_PATHS"];
const LINK: &str = "a link: NAME ( NODE NODE ) CAPACITY COST ROUTING_COST SETUP_COST ( MODULES )";
const DEMAND: &str = "a demand: NAME ( NODE NODE ) UNIT VALUE MAX_PATH_LENGTH";

pub(super) fn is_sndlib(text: &str) -> bool {
    lines(text)
        .find(|line| !line.text.starts_with('#'))
        .is_some_and(|line| line.text.starts_with('?') || heading(&words(line)).is_some())
}

/// The section that these words start, and whether it goes on past them.
fn heading(words: &[&str]) -> Option<(&'static str, bool)> {
    let ([word, "("] | [word, "(", ")"]) = words else { return None };
    Some((SECTIONS.into_iter().find(|name| name.eq_ignore_ascii_case(word))?, words.len() == 2))
}

pub(super) fn network(text: &str) -> Result<Network, ParseError> {
    let (node_lines, link_lines) = (section(text, "NODES")?, section(text, "LINKS")?);
    let explain = |error: NetworkError| {
        let line = match error {
            NetworkError::NodeCount(_) => node_lines.get(MAX_NODES).or(node_lines.last()),
            NetworkError::LinkCount(_) => link_lines.get(MAX_LINKS),
            NetworkError::RepeatedNode { index, .. } | NetworkError::StrandedNode { index, .. } => {
                node_lines.get(index)
            }
            NetworkError::Link { index, .. } => link_lines.get(index),
            _ => None,
        };
        line.unwrap_or(&last_line(text)).error(error.to_string())
    };
    // Some files put tags after the coordinates.
    let node = |&line| match words(line)[..] {
        [name] | [name, "(", ")", ..] | [name, "(", _, _, ")", ..] => Ok(name),
        _ => Err(Line::unexpected(&line, "a node: NAME ( LONGITUDE LATITUDE )")),
    };
    let nodes: Vec<&str> = node_lines.iter().map(node).collect::<Result<_, _>>()?;
    let indices = nodes.iter().copied().zip(0..).collect();
    let links: Vec<Link> = link_lines.iter().map(|&line| link(line, &indices)).collect::<Result<_, _>>()?;
    Network::new(nodes, links).map_err(explain)
}

fn link(line: Line<'_>, nodes: &HashMap<&str, usize>) -> Result<Link, ParseError> {
    let [name, "(", from, to, ")", installed, _, weight, _, "(", ref modules @ .., ")"] = words(line)[..] else {
        return Err(line.unexpected(LINK));
    };
    let capacity = match (line.parse(installed, "a capacity")?, modules.as_chunks()) {
        (_, (_, [_])) => return Err(line.error("each module needs a capacity and a cost")),
        (0.0, ([], _)) => return Err(line.error(format!("the link {} has no capacity and no module", quoted(name)))),
        (0.0, ([[first, _], ..], _)) => line.parse(first, "a module's capacity")?,
        (installed, _) => installed,
    };
    let (ends, weight) = (ends(line, [from, to], nodes)?, line.parse(weight, "a routing cost")?);
    Ok(Link { name: name.into(), ends, capacity, weight })
}

/// Demands between the same nodes add up.
pub(super) fn matrix(text: &str, network: &Network) -> Result<Matrix, ParseError> {
    let nodes: HashMap<_, _> = network.nodes().iter().map(String::as_str).zip(0..).collect();
    let mut numbers = vec![0.0; nodes.len().pow(2)];
    for line in section(text, "DEMANDS")? {
        let [_, "(", from, to, ")", _, value, _] = words(line)[..] else { return Err(line.unexpected(DEMAND)) };
        let ([source, target], size) = (ends(line, [from, to], &nodes)?, line.parse(value, "a demand's value")?);
        if !(0.0..f64::INFINITY).contains(&size) {
            return Err(line.error(NetworkError::Demand { from: from.into(), to: to.into(), size }.to_string()));
        }
        numbers[source * nodes.len() + target] += size;
    }
    network.matrix(&numbers).map_err(|error| last_line(text).error(error.to_string()))
}

fn ends(line: Line<'_>, names: [&str; 2], nodes: &HashMap<&str, usize>) -> Result<[usize; 2], ParseError> {
    let index = |name| nodes.get(name).copied().ok_or_else(|| line.error(format!("there is no node {}", quoted(name))));
    Ok([index(names[0])?, index(names[1])?])
}

/// The entries of one section. All the others must be whole too, so that a file that was cut short is noticed.
fn section<'a>(text: &'a str, wanted: &str) -> Result<Vec<Line<'a>>, ParseError> {
    let (mut lines, mut found) = (lines(text).filter(|line| !line.text.starts_with(['#', '?'])), None);
    while let Some(start) = lines.next() {
        let Some((name, goes_on)) = heading(&words(start)) else {
            return Err(start.unexpected("a section of SNDlib's native format, such as \"NODES (\""));
        };
        let (mut entries, mut depth) = (Vec::new(), isize::from(goes_on));
        while depth > 0 {
            let line = lines.next().ok_or_else(|| start.error(format!("the section {name} is not closed")))?;
            let words = words(line);
            let count = |bracket| words.iter().filter(|word| **word == bracket).count() as isize;
            // Only admissible paths span lines.
            depth += if name == "ADMISSIBLE_PATHS" || words == [")"] { count("(") - count(")") } else { 0 };
            if matches!(heading(&words), Some((_, true))) {
                return Err(start.error(format!("the section {name} is not closed")));
            }
            entries.extend((depth > 0).then_some(line));
        }
        if name == wanted && found.replace(entries).is_some() {
            return Err(start.error(format!("the section {name} comes twice")));
        }
    }
    found.ok_or_else(|| last_line(text).error(format!("the file has no section {wanted}")))
}

/// The words before any comment. A bracket is a word, with or without spaces around it.
fn words(line: Line<'_>) -> Vec<&str> {
    let spaced = line.text.split_whitespace().take_while(|word| !word.starts_with('#'));
    let parts = spaced.flat_map(|word| word.split_inclusive(['(', ')']));
    let apart = parts.flat_map(|part| <[_; 2]>::from(part.split_at(part.trim_end_matches(['(', ')']).len())));
    apart.filter(|word| !word.is_empty()).collect()
}
