//! A scenario's description.txt, which is YAML.

use saphyr::{MarkedYaml, Scalar, YamlData};
use std::collections::{HashMap, HashSet};

use super::yaml;
use crate::text::{self, ParseError, quoted};

/// The size of the largest description.txt of an ASlib scenario.
pub const MAX_DESCRIPTION_BYTES: usize = 1 << 20;

pub(super) struct Description {
    pub(super) name: String,
    pub(super) cutoff: f64,
    /// The attribute of algorithm_runs.arff that holds the seconds.
    pub(super) measure: String,
    /// How many solvers it lists. It need not list any.
    pub(super) solver_count: usize,
    /// The default feature steps, and those that they require.
    pub(super) steps: Vec<FeatureStep>,
}

pub(super) struct FeatureStep {
    pub(super) name: String,
    pub(super) provides: Vec<String>,
}

impl Description {
    pub(super) fn parse(text: &str) -> Result<Self, ParseError> {
        if text.len() > MAX_DESCRIPTION_BYTES {
            let message = format!("the description is larger than the limit of {MAX_DESCRIPTION_BYTES} bytes");
            return Err(ParseError { line: 1, message });
        }
        let documents = yaml::load(text)?;
        let optional = |key| documents.first().and_then(|root| get(root, key));
        let field = |key| optional(key).ok_or_else(|| text::last_line(text).error(format!("the file has no {key}")));

        let cutoff = field("algorithm_cutoff_time")?;
        let seconds = scalar(cutoff)?;
        let Some(cutoff) = seconds.parse().ok().filter(|&it: &f64| it.is_normal() && it > 0.0) else {
            return Err(error(cutoff, format!("expected a cutoff in seconds, found {}", quoted(&seconds))));
        };
        let kinds = field("performance_type")?;
        let is_time = |kind: &&MarkedYaml<'_>| scalar(kind).is_ok_and(|kind| kind.eq_ignore_ascii_case("runtime"));
        let place = items(kinds).iter().position(is_time);
        let place = place.ok_or_else(|| error(kinds, "no measure has the type runtime, and a portfolio needs one"))?;
        let measures = field("performance_measures")?;
        let measure =
            *items(measures).get(place).ok_or_else(|| error(measures, "there are fewer measures than types"))?;
        // Older scenarios list their solvers by kind, and write `?` where they do not know.
        let by_kind = ["algorithms_deterministic", "algorithms_stochastic"].into_iter().filter_map(optional);
        let listed = by_kind.flat_map(items).flat_map(scalar).filter(|name| name != "?");
        let described = optional("metainfo_algorithms").and_then(|solvers| solvers.data.as_mapping());
        // Default steps may also describe the solvers, which a portfolio knows by their runs alone.
        let of_solvers = optional("algorithm_feature_steps").map(by_name).unwrap_or_default();
        let (of_instances, mut wanted) = (by_name(field("feature_steps")?), items(field("default_steps")?));
        wanted.retain(|step| {
            !scalar(step).is_ok_and(|it| of_solvers.contains_key(&it) && !of_instances.contains_key(&it))
        });
        Ok(Self {
            solver_count: described.map_or_else(|| listed.collect::<HashSet<_>>().len(), |solvers| solvers.len()),
            name: optional("scenario_id").and_then(|name| scalar(name).ok()).unwrap_or_default(),
            cutoff,
            measure: scalar(measure)?,
            steps: steps(&of_instances, wanted)?,
        })
    }
}

type Steps<'a, 'y> = HashMap<String, &'a MarkedYaml<'y>>;

fn by_name<'a, 'y>(steps: &'a MarkedYaml<'y>) -> Steps<'a, 'y> {
    steps.data.as_mapping().into_iter().flatten().filter_map(|(key, step)| Some((scalar(key).ok()?, step))).collect()
}

fn steps<'a, 'y>(all: &Steps<'a, 'y>, mut wanted: Vec<&'a MarkedYaml<'y>>) -> Result<Vec<FeatureStep>, ParseError> {
    let (mut steps, mut taken) = (Vec::new(), HashSet::new());
    let mut next = 0;
    while let Some(&mention) = wanted.get(next) {
        next += 1;
        let name = scalar(mention)?;
        if !taken.insert(name.clone()) {
            continue;
        }
        let step = all.get(&name);
        let step = step.ok_or_else(|| error(mention, format!("feature_steps has no step {}", quoted(&name))))?;
        let provides = get(step, "provides");
        let provides = provides.ok_or_else(|| error(step, format!("the step {} has no provides", quoted(&name))))?;
        wanted.extend(get(step, "requires").into_iter().flat_map(items));
        steps.push(FeatureStep { name, provides: items(provides).into_iter().map(scalar).collect::<Result<_, _>>()? });
    }
    Ok(steps)
}

/// The value of a key, in any letter case.
fn get<'a, 'y>(node: &'a MarkedYaml<'y>, key: &str) -> Option<&'a MarkedYaml<'y>> {
    let is_key = |other: &MarkedYaml<'_>| other.data.as_str().is_some_and(|other| other.eq_ignore_ascii_case(key));
    node.data.as_mapping()?.iter().find_map(|(other, value)| is_key(other).then_some(value))
}

/// A list's items. Scenarios also write a single item without the list, and an empty one as nothing.
fn items<'a, 'y>(node: &'a MarkedYaml<'y>) -> Vec<&'a MarkedYaml<'y>> {
    match &node.data {
        YamlData::Sequence(items) => items.iter().collect(),
        data if data.is_null() || data.as_str() == Some("") => Vec::new(),
        _ => vec![node],
    }
}

fn scalar(node: &MarkedYaml<'_>) -> Result<String, ParseError> {
    match &node.data {
        YamlData::Value(Scalar::String(text)) => Ok(text.trim().into()),
        YamlData::Value(Scalar::Integer(number)) => Ok(number.to_string()),
        YamlData::Value(Scalar::FloatingPoint(number)) => Ok(number.to_string()),
        _ => Err(error(node, "expected a name or a number")),
    }
}

fn error(node: &MarkedYaml<'_>, message: impl Into<String>) -> ParseError {
    ParseError { line: node.span.start.line(), message: message.into() }
}
