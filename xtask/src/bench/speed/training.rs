//! Training beside the same model in PyTorch, on the same examples.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Bench;
use super::examples::{self, Example};
use super::report::Line;
use super::side::{Side, WarmProcess, race};
use crate::bench::peers;
use crate::bench::train::{BATCH, CONFIGURATION};

/// A round is an epoch over this many examples.
const EXAMPLES: usize = 3 * BATCH;

pub fn row(bench: &Bench) -> Result<Vec<Line>> {
    // Some cannot be trained on.
    let candidates = examples::spider("train", EXAMPLES * 5 / 4)?;
    let candidates = Vec::from_iter(candidates.iter().map(Example::json));
    let workload = json!({ "kind": "encode", "examples": candidates });
    let reply = WarmProcess::new(bench.driver(), &workload).round()?;
    let all = candidates.iter().zip(reply["examples"].as_array().context("no encoded examples")?);
    let usable = all.filter(|(_, encoded)| !encoded.is_null()).take(EXAMPLES);
    let (lines, encoded): (String, Vec<_>) =
        usable.map(|(example, encoded)| (format!("{example}\n"), encoded)).unzip();
    ensure!(encoded.len() == EXAMPLES, "only {} examples can be trained on", encoded.len());

    let folder = bench.scratch.join("training");
    fs::create_dir_all(folder.join("spider"))?;
    fs::write(folder.join("spider/train.jsonl"), lines)?;
    let workload = json!({ "kind": "train", "configuration": CONFIGURATION, "folder": folder });
    let mut ours = WarmProcess::new(bench.driver(), &workload);
    let workload = json!({
        "model": peers::T5,
        "threads": bench.threads,
        "batch": BATCH,
        "keywords": reply["keywords"],
        "examples": encoded,
    });
    let mut peer = WarmProcess::new(bench.script("train.py")?, &workload);
    let [ours, peer] = race(bench.rounds(3), [&mut ours, &mut peer])?;
    for side in [&ours, &peer] {
        let seen = side.field("examples");
        ensure!(seen == EXAMPLES, "a side trained on {seen} examples, not {EXAMPLES}");
    }
    let peers = [(peer.name(), peer.seconds())];
    Ok(vec![Line::rates(
        "Training the SQL model",
        EXAMPLES,
        "examples",
        ours.seconds(),
        &peers,
        1.0,
    )])
}
