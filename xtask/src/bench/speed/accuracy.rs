//! What speed costs in accuracy, on all of Spider dev.

use std::path::Path;

use anyhow::Result;
use xtask::process::{self, cargo};

use super::Bench;
use super::report::Line;
use crate::scores::{LEAST_ANSWERED, Scores};

pub fn row(bench: &Bench) -> Result<Vec<Line>> {
    let dev = process::sql_data()?.join("spider/dev.jsonl");
    let plain = score(bench, &dev, &[])?;
    let exact = score(bench, &dev, &["--exact"])?;
    let folder = bench.scratch.join("hidden");
    // What it prints would land in the table.
    eprint!("{}", process::output(cargo(&["research", "hidden"]).arg(&folder))?);
    let hidden = score(bench, &folder.join("dev.jsonl"), &[])?;
    std::fs::remove_dir_all(folder)?;
    Ok(vec![
        loss("Spider dev with int8 weights", &plain, ("`--exact`", &exact), 1.0),
        loss("Spider dev, each schema hidden among others", &hidden, ("alone", &plain), 10.0),
    ])
}

fn score(bench: &Bench, examples: &Path, flags: &[&str]) -> Result<Scores> {
    Scores::parse(&process::output(bench.namebound().arg("eval").arg(examples).args(flags))?)
}

fn loss(work: &str, ours: &Scores, (name, other): (&str, &Scores), most: f64) -> Line {
    let change = ours.execution - other.execution;
    Line {
        work: work.into(),
        ours: format!("{:.1}% right, {:.1}% answered", ours.execution, ours.answered),
        beside: format!("{name}: {:.1}% right", other.execution),
        result: format!("{change:+.1} points"),
        target: Some((
            format!("at least -{most}, {LEAST_ANSWERED}% answered"),
            change >= -most && ours.answers_enough(),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_refusal_in_a_hundred_meets_the_target_and_more_do_not() {
        let is_met = |answered| {
            let scores = Scores { execution: 75.0, answered, compiles: answered };
            loss("Work", &scores, ("Other", &scores), 1.0).target.unwrap().1
        };
        assert_eq!([100.0, 99.0, 98.9].map(is_met), [true, true, false]);
    }
}
