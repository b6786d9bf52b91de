//! Training speed beside a command of the user's own that trains the same recipe.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use xtask::process;

/// The time between these two steps counts, so that neither side's start-up does.
const STEPS: [usize; 2] = [25, 50];
pub const BATCH: usize = 24;
pub const CONFIGURATION: &str = "xtask/src/bench/spider.toml";

/// The peer must use batches of 24 on `threads` threads, and print a line for every 25th step
/// whose first number is that step.
pub fn run(threads: &str, program: &str, arguments: &[&str]) -> Result<()> {
    let folder = process::scratch_folder("bench-train")?;
    let mut ours = Command::new(process::namebound()?);
    ours.args(["train", CONFIGURATION, "--threads", threads, "--data"]);
    ours.arg(process::sql_data()?).arg("--output").arg(folder.join("bench.pack"));
    let mut peer = Command::new(program);
    peer.args(arguments);
    let ours = examples_per_second(ours)?;
    let peer = examples_per_second(peer)?;
    println!(
        "examples/s on {threads} threads: {ours:.1}, peer {peer:.1}, ratio {:.2}",
        ours / peer
    );
    Ok(())
}

fn examples_per_second(mut command: Command) -> Result<f64> {
    let (reader, writer) = std::io::pipe()?;
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds the pipe's writing end, which would keep it open after the child has gone.
    drop(command);
    let mut lines =
        BufReader::new(reader).lines().map_while(Result::ok).inspect(|line| eprintln!("{line}"));
    let times =
        STEPS.map(|step| lines.find(|line| step_of(line) == Some(step)).map(|_| Instant::now()));
    child.kill()?;
    child.wait()?;
    let (start, end) =
        times[0].zip(times[1]).context("the trainer ended before the last timed step")?;
    Ok(((STEPS[1] - STEPS[0]) * BATCH) as f64 / (end - start).as_secs_f64())
}

fn step_of(line: &str) -> Option<usize> {
    line.trim_start_matches("step ").split([' ', '/']).next()?.parse().ok()
}
