//! The scores that `namebound eval` gives for SQL.

use anyhow::{Context, Result};
use serde_json::Value;

/// The share of questions, in percent, that the built-in pack must answer.
pub const LEAST_ANSWERED: f64 = 99.0;

/// Each is a share of all the questions, in percent.
pub struct Scores {
    pub execution: f64,
    pub answered: f64,
    pub compiles: f64,
}

impl Scores {
    pub fn parse(report: &str) -> Result<Self> {
        let report: Value = serde_json::from_str(report)?;
        let score =
            |name| report["scores"][name].as_f64().with_context(|| format!("no {name} score"));
        Ok(Self {
            execution: score("execution")?,
            answered: score("answered")?,
            compiles: score("compiles")?,
        })
    }

    pub fn answers_enough(&self) -> bool {
        self.answered >= LEAST_ANSWERED
    }
}
