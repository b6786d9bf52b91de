//! The committed results, which say what is done.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::runs::{Experiment, Run};

const FILE: &str = "research/study/results.jsonl";

/// A line for each finished run, by its name.
pub struct Results(BTreeMap<String, Value>);

impl Results {
    pub fn read() -> Result<Self> {
        let entry = |line: &str| {
            let result: Value = serde_json::from_str(line)?;
            Ok((result["run"].as_str().context("a result has no run")?.to_owned(), result))
        };
        fs::read_to_string(FILE)?.lines().map(entry).collect::<Result<_>>().map(Self)
    }

    /// `None` if the run is not done, or its configuration has changed since.
    pub fn of(&self, run: &Run) -> Result<Option<&Value>> {
        let checksum = checksum(run.stages)?;
        Ok(self.0.get(run.name).filter(|result| result["configuration"] == *checksum))
    }

    pub fn save(&mut self, run: &Run, result: Value) -> Result<()> {
        self.0.insert(run.name.into(), result);
        Ok(fs::write(FILE, String::from_iter(self.0.values().map(|line| format!("{line}\n"))))?)
    }
}

pub fn configuration(stage: &str) -> PathBuf {
    format!("research/{stage}.toml").into()
}

/// Of the configurations, without their comments.
pub fn checksum(stages: &[&str]) -> Result<String> {
    let mut hasher = crc32fast::Hasher::new();
    for stage in stages {
        let text = fs::read_to_string(configuration(stage))?;
        text.lines().filter(|it| !it.starts_with('#')).for_each(|it| hasher.update(it.as_bytes()));
    }
    Ok(format!("{:08x}", hasher.finalize()))
}

/// Each score with its margin, and entity recall by the number of entities in the target.
pub fn summary(
    experiment: &Experiment,
    run: &Run,
    report: &Value,
    predictions: &[Value],
) -> Result<Value> {
    let values = |name: &str, keep: &dyn Fn(usize) -> bool| {
        let kept =
            predictions.iter().filter(|it| keep(it["wanted"].as_array().map_or(0, Vec::len)));
        Vec::from_iter(kept.filter_map(|line| line["measures"][name].as_f64()))
    };
    let scores = experiment.measures.map(|(name, _)| {
        let margin = estimate(&values(name, &|_| true)).map(|(_, margin)| margin);
        (name, json!({ "score": report["scores"][name], "margin": margin }))
    });
    let by_entities = (1..=experiment.most_entities).map(|count| {
        let own = values("entity_recall", &|wanted| wanted.min(experiment.most_entities) == count);
        json!({ "examples": own.len(), "recall": estimate(&own).map(|(mean, _)| mean) })
    });
    Ok(json!({
        "run": run.name,
        "configuration": checksum(run.stages)?,
        "examples": predictions.len(),
        "answered": report["scores"]["answered"],
        "scores": BTreeMap::from(scores),
        "by_entities": Vec::from_iter(by_entities),
    }))
}

/// The mean in percent, and half the width of its 95% interval by the normal approximation.
fn estimate(values: &[f64]) -> Option<(f64, f64)> {
    let count = Some(values.len() as f64).filter(|&count| count > 1.0)?;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    Some([mean, 1.96 * (variance / count).sqrt()].map(|it| (1e3 * it).round() / 10.0).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_of_a_thousand_is_uncertain_by_three_points() {
        assert_eq!(estimate(&[0.0, 1.0].repeat(500)), Some((50.0, 3.1)));
        assert_eq!(estimate(&[1.0]), None);
    }
}
