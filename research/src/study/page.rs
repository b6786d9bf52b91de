//! The results as tables and plots on the study's page.

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;
use xtask::chart::{Axis, Chart, Series};

use super::results::Results;
use super::runs::{EXPERIMENTS, Experiment, Run};

const PAGE: &str = "research/published.md";
/// Fewer targets than this with one number of entities get no point.
const FEWEST_EXAMPLES: u64 = 5;

pub fn write(results: &Results) -> Result<()> {
    let mut page = fs::read_to_string(PAGE)?;
    for experiment in &EXPERIMENTS {
        let rows = experiment.runs.iter().map(|run| Ok((run, results.of(run)?)));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let mut text = markdown(experiment, &rows);
        if let Some(svg) = plot(experiment, &rows) {
            fs::write(format!("research/study/entities-{}.svg", experiment.name), svg)?;
            let alternative = "Entity recall against the number of entities in the target";
            text += &format!("\n![{alternative}](study/entities-{}.svg)\n", experiment.name);
        }
        let marks =
            [format!("<!-- {} -->\n", experiment.name), format!("<!-- end of {}", experiment.name)];
        let [start, end] = marks.each_ref().map(|mark| page.find(mark));
        let (start, end) = start.zip(end).with_context(|| format!("{PAGE} lacks {marks:?}"))?;
        page.replace_range(start + marks[0].len()..end, &(text + "\n"));
    }
    Ok(fs::write(PAGE, page)?)
}

fn markdown(experiment: &Experiment, rows: &[(&Run, Option<&Value>)]) -> String {
    let headings = experiment.measures.map(|(_, heading)| heading).join(" | ");
    let mut text = format!("| Variant | {headings} | Minutes |\n|---|---|---|---|---|---|\n");
    for (run, result) in rows {
        let cells = experiment.measures.iter().enumerate().map(|(at, (name, _))| {
            let part = |part: &str| (*result)?["scores"][name][part].as_f64();
            let ours = part("score").map_or("not run".into(), |score| format!("{score:.1}"));
            let margin = part("margin").map(|margin| format!(" ± {margin:.1}"));
            let theirs = run.published.get(at).and_then(|it| Some(format!(" *({:.1})*", (*it)?)));
            ours + &margin.unwrap_or_default() + &theirs.unwrap_or_default()
        });
        let minutes = result.and_then(|it| it["minutes"].as_f64()).map(|it| it.to_string());
        let cells = Vec::from_iter(cells.chain([minutes.unwrap_or_default()]));
        text += &format!("| {} | {} |\n", run.label, cells.join(" | "));
    }
    text
}

fn plot(experiment: &Experiment, rows: &[(&Run, Option<&Value>)]) -> Option<String> {
    let series = rows.iter().filter(|(run, _)| run.is_plotted).filter_map(|&(run, result)| {
        let points = (1..).zip(result?["by_entities"].as_array()?).filter_map(|(count, group)| {
            let recall = group["recall"].as_f64();
            let recall = recall.filter(|_| group["examples"].as_u64() >= Some(FEWEST_EXAMPLES))?;
            Some(([f64::from(count), recall], String::new()))
        });
        Some(Series { name: run.label.into(), points: points.collect() })
    });
    let series = Vec::from_iter(series);
    let most = experiment.most_entities;
    let label = |count: usize| format!("{count}{}", if count == most { " or more" } else { "" });
    let counts = (1..=most).map(|count| (count as f64, label(count)));
    let shares = (0..=5).map(|fifth| (f64::from(20 * fifth), format!("{}%", 20 * fifth)));
    let axes = [
        Axis { range: [0.7, most as f64 + 0.3], marks: counts.collect() },
        Axis { range: [0.0, 100.0], marks: shares.collect() },
    ];
    let title = &format!("Entity recall: {}", experiment.title);
    let caption = &format!("A point stands for at least {FEWEST_EXAMPLES} examples.");
    let across = "Entities in the right answer";
    (!series.is_empty()).then(|| Chart { title, across, caption, axes, series }.svg())
}
