//! The table of results, and its place in the performance page.

use std::{fmt, fs};

use anyhow::{Context, Result};

const PAGE: &str = "docs/internals/performance.md";
const MARKS: [&str; 2] = ["<!-- measured -->\n", "<!-- end of measured -->"];
pub const HEADER: &str = "| Work | Namebound | Beside | Result | Target |\n|---|---|---|---|---|";

pub struct Line {
    /// Also what a later run finds this line by.
    pub work: String,
    pub ours: String,
    pub beside: String,
    pub result: String,
    /// A target in words, and whether it was met.
    pub target: Option<(String, bool)>,
}

impl Line {
    /// Two times in seconds, of which the peer's should be `least` times ours.
    pub fn faster(work: &str, [ours, theirs]: [f64; 2], peer: &str, least: f64) -> Self {
        Self {
            work: work.into(),
            ours: time(ours),
            beside: format!("{peer}: {}", time(theirs)),
            result: format!("{} times as fast", figure(theirs / ours)),
            target: Some((format!("at least {least}"), theirs / ours >= least)),
        }
    }

    /// The times for `count` things, shown as rates. Ours should be `least` times the highest.
    pub fn rates(
        work: &str,
        count: usize,
        unit: &str,
        ours: f64,
        peers: &[(&str, f64)],
        least: f64,
    ) -> Self {
        let rate = |seconds| format!("{} {unit}/s", figure(count as f64 / seconds));
        let all = peers.iter().map(|&(peer, seconds)| format!("{peer}: {}", rate(seconds)));
        let best = peers.iter().map(|peer| peer.1).fold(f64::MAX, f64::min);
        let beside = Vec::from_iter(all).join("; ");
        Self { ours: rate(ours), beside, ..Self::faster(work, [ours, best], "", least) }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { work, ours, beside, result, target } = self;
        let target = match target {
            Some((target, true)) => format!("{target}: met"),
            Some((target, false)) => format!("{target}: **missed**"),
            None => "none".into(),
        };
        write!(formatter, "| {work} | {ours} | {beside} | {result} | {target} |")
    }
}

/// Three significant digits, or all that are before the point.
pub fn figure(value: f64) -> String {
    format!("{value:.*}", [100.0, 10.0].iter().filter(|&&bound| value < bound).count())
}

pub fn time(seconds: f64) -> String {
    if seconds < 1.0 { figure(seconds * 1e3) + " ms" } else { figure(seconds) + " s" }
}

pub fn machine(threads: usize) -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let name = name.map_or(std::env::consts::ARCH, |(_, name)| name);
    let flags = ["avx2", "avx512f", "avx512_vnni", "avx_vnni", "asimd", "asimddp"].into_iter();
    let vectors = flags.filter(|flag| about.split_whitespace().any(|word| word == *flag));
    let parts = [name.to_owned()].into_iter().chain(vectors.map(str::to_uppercase));
    let unit = if threads == 1 { "thread" } else { "threads" };
    format!("Machine: {}. Each side has {threads} {unit}.", Vec::from_iter(parts).join(", "))
}

pub fn write(machine: &str, lines: &[Line]) -> Result<()> {
    Ok(fs::write(PAGE, merged(&fs::read_to_string(PAGE)?, machine, lines)?)?)
}

/// The page with these lines in its table. Those of other rows stay, if they are of this machine.
fn merged(page: &str, machine: &str, lines: &[Line]) -> Result<String> {
    let lacks = |mark: &str| format!("{PAGE} lacks {}", mark.trim_end());
    let (before, rest) = page.split_once(MARKS[0]).with_context(|| lacks(MARKS[0]))?;
    let (old, after) = rest.split_once(MARKS[1]).with_context(|| lacks(MARKS[1]))?;
    let head = format!("{machine}\n\n{HEADER}\n");
    let old = old.strip_prefix(&head).unwrap_or_default();
    let mut rows = Vec::from_iter(old.trim_end().lines().map(str::to_owned));
    for line in lines {
        match rows.iter_mut().find(|row| row.starts_with(&format!("| {} |", line.work))) {
            Some(row) => *row = line.to_string(),
            None => rows.push(line.to_string()),
        }
    }
    Ok(format!("{before}{}{head}{}\n\n{}{after}", MARKS[0], rows.join("\n"), MARKS[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_held_against_the_fastest_peer() {
        assert_eq!(
            Line::rates("Work", 10, "tokens", 0.5, &[("A", 1.0), ("B", 0.04)], 1.0).to_string(),
            "| Work | 20.0 tokens/s | A: 10.0 tokens/s; B: 250 tokens/s | 0.08 times as fast \
             | at least 1: **missed** |"
        );
    }

    #[test]
    fn a_run_replaces_its_own_lines_and_all_of_another_machine() {
        let line = |work, ours| Line::faster(work, [ours, 6.0], "Peer", 2.0);
        let page = include_str!("../../../../docs/internals/performance.md");
        let both = merged(page, "One.", &[line("A", 6.0), line("B", 3.0)]).unwrap();
        let again = merged(&both, "One.", &[line("A", 0.5)]).unwrap();
        assert_eq!(again, merged(page, "One.", &[line("A", 0.5), line("B", 3.0)]).unwrap());
        assert!(
            again.contains("| A | 500 ms | Peer: 6.00 s | 12.0 times as fast | at least 2: met |")
        );
        assert!(!merged(&both, "Two.", &[line("A", 0.5)]).unwrap().contains("| B |"));
    }
}
