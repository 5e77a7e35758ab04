use anyhow::{Context, Result};
use planlib::{
    Axis, AxisKind, Footprint, Miss, PlanId, PlanMap, Point,
    analysis::{Edge, Reach, Summary, Volatility},
    domains::{AnyLibrary, InstanceError, Instances},
};
use serde_json::{Value, json};
use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use crate::files;

#[derive(clap::Args)]
pub struct Inspect {
    /// The library
    library: PathBuf,
    /// Also show how far each feature of this instance can move before its plan changes, as in --at 31,58
    #[arg(long, value_name = "INSTANCE", allow_hyphen_values = true)]
    at: Option<String>,
    /// The most gaps to list in JSON, the largest first
    #[arg(long, value_name = "N", default_value_t = 100, requires = "json")]
    gaps: usize,
}

impl Inspect {
    pub fn run(self, json: bool) -> Result<()> {
        let (map, footprint) =
            files::load(&self.library, |blob| Ok((PlanMap::from_bytes(blob)?, AnyLibrary::footprint(blob))))?;
        let summary = match &self.at {
            Some(text) => instance(&map, text).and_then(|at| Ok(Summary::of(&map).at(&at)?)).context("--at")?,
            None => Summary::of(&map),
        };
        let text = match footprint {
            _ if json => to_json(&summary, footprint.ok(), self.gaps).to_string(),
            Ok(footprint) => format!("{summary}\n\nOn a controller: {footprint}."),
            Err(cause) => format!("{summary}\n\nIts flash and RAM are unknown: {cause}."),
        };
        Ok(writeln!(stdout(), "{text}")?)
    }
}

fn instance(map: &PlanMap, text: &str) -> Result<Point> {
    match Instances::new(map.space(), text.as_bytes()).next().context("expected a value for each axis")? {
        Err(InstanceError::Parse(fault)) => anyhow::bail!(fault.message),
        read => Ok(read?.1),
    }
}

fn to_json(
    Summary { map, coverage, volatility, leeway, .. }: &Summary<'_>,
    footprint: Option<Footprint>,
    most_gaps: usize,
) -> Value {
    let gaps = (coverage.gaps.iter().take(most_gaps)).map(
        |gap| json!({ "miss": gap.miss.name(), "share": gap.share, "min": gap.region.min(), "max": gap.region.max() }),
    );
    json!({
        "world": world(map),
        "footprint": footprint.map(self::footprint),
        "plans": map.plan_count(),
        "regions": map.region_count(),
        "solved_points": map.solved_points().count(),
        "audit": map.audit(),
        "axes": Value::from_iter(map.space().axes().iter().zip(volatility).map(axis)),
        "answered": coverage.answered,
        "no_plan_known": coverage.no_plan_known,
        "not_shown_feasible": coverage.not_shown_feasible,
        "plan_shares": coverage.plan_shares,
        "gap_count": coverage.gaps.len(),
        "gaps": Value::from_iter(gaps),
        "at": leeway.as_ref().map(|it| json!({
            "answer": answer(it.answer),
            "axes": Value::from_iter(it.axes.iter().map(reach)),
        })),
    })
}

pub fn world(map: &PlanMap) -> Value {
    json!({ "name": map.world().name(), "digest": format!("{:032x}", map.world().digest()) })
}

pub fn footprint(Footprint { blob, heap, image, answers_image, .. }: Footprint) -> Value {
    json!({ "blob": blob, "heap": heap, "image": image, "answers_image": answers_image })
}

fn axis((axis, volatility): (&Axis, &Volatility)) -> Value {
    let (kind, labels) = match axis.kind() {
        AxisKind::Int { .. } => ("int", None),
        AxisKind::Real { .. } => ("real", None),
        AxisKind::Periodic { .. } => ("periodic", None),
        AxisKind::Choice { labels } => ("choice", Some(labels)),
    };
    json!({
        "name": axis.name(),
        "kind": kind,
        "labels": labels,
        "min": axis.range().start(),
        "max": axis.range().end(),
        "cells": axis.cells(),
        "margin": axis.margin(),
        "plan_changes": volatility.plan_changes,
        "miss_borders": volatility.miss_borders,
    })
}

fn reach(reach: &Reach) -> Value {
    let edge = |edge: &Edge| json!({ "last": edge.last, "distance": edge.distance, "beyond": answer(edge.beyond) });
    match reach {
        Reach::Between { down, up } => json!({ "down": edge(down), "up": edge(up) }),
        Reach::AllRound => json!({ "all_round": true }),
        Reach::Labels(answers) => json!({ "labels": Value::from_iter(answers.iter().copied().map(answer)) }),
    }
}

fn answer(answer: Result<PlanId, Miss>) -> Value {
    answer.map_or_else(|miss| json!({ "miss": miss.name() }), |id| json!({ "id": id.index() }))
}
