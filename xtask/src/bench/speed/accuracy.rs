//! What speed costs in accuracy, on all of Spider dev.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Bench;
use super::report::Line;
use crate::process;

pub fn row(bench: &Bench) -> Result<Vec<Line>> {
    let dev = process::sql_data()?.join("spider/dev.jsonl");
    let plain = score(bench, &dev, &[])?;
    let exact = score(bench, &dev, &["--exact"])?;
    let folder = bench.scratch.join("hidden");
    crate::hidden::write(&folder)?;
    let hidden = score(bench, &folder.join("dev.jsonl"), &[])?;
    std::fs::remove_dir_all(folder)?;
    Ok(vec![
        loss("Spider dev with int8 weights", &plain, ("`--exact`", &exact), 1.0),
        loss("Spider dev, each schema hidden among others", &hidden, ("alone", &plain), 10.0),
    ])
}

/// In percent.
struct Score {
    right: f64,
    answered: f64,
}

fn score(bench: &Bench, examples: &Path, flags: &[&str]) -> Result<Score> {
    let report = process::output(bench.namebound().arg("eval").arg(examples).args(flags))?;
    let report: Value = serde_json::from_str(&report)?;
    let score = |name| report["scores"][name].as_f64().with_context(|| format!("no {name} score"));
    Ok(Score { right: score("execution")?, answered: score("answered")? })
}

fn loss(work: &str, ours: &Score, (name, other): (&str, &Score), most: f64) -> Line {
    let change = ours.right - other.right;
    Line {
        work: work.into(),
        ours: format!("{:.1}% right, {:.1}% answered", ours.right, ours.answered),
        beside: format!("{name}: {:.1}% right", other.right),
        result: format!("{change:+.1} points"),
        target: Some((
            format!("at least -{most}, all answered"),
            change >= -most && ours.answered == 100.0,
        )),
    }
}
