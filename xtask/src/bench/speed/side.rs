//! The sides of a comparison, and the turns that they take.
//!
//! A side's program reads a workload, which is one line of JSON. For each further line it does one
//! round and prints a line of JSON, whose `seconds` lists the time of each part of that round.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wait4::Wait4;

/// Thread pools spin for a while after their work, which would take time from the next side.
const REST: Duration = Duration::from_millis(100);

pub trait Side {
    fn round(&mut self) -> Result<Value>;
}

/// A program that keeps its model loaded between rounds, and times them itself.
pub struct WarmProcess {
    command: Command,
    workload: String,
    /// Started by the first round, so that it does not load during another side's.
    child: Option<Child>,
}

impl WarmProcess {
    pub fn new(command: Command, workload: &Value) -> Self {
        Self { command, workload: format!("{workload}\n"), child: None }
    }
}

impl Side for WarmProcess {
    fn round(&mut self) -> Result<Value> {
        let child = match &mut self.child {
            Some(child) => child,
            None => self.child.insert(start(&mut self.command)?),
        };
        let (input, output) = child.stdin.as_mut().zip(child.stdout.as_mut()).context("no pipe")?;
        let mut reply = String::new();
        // If the program has gone, it has said why, and the reply is empty.
        let _ = writeln!(input, "{}", std::mem::take(&mut self.workload));
        BufReader::new(output).read_line(&mut reply)?;
        serde_json::from_str(&reply).with_context(|| format!("no reply from {:?}", self.command))
    }
}

impl Drop for WarmProcess {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.as_mut().map(Child::wait);
    }
}

/// A program that is timed from its start to its exit. Its reply has its `output` and the peak of
/// its `resident` bytes.
pub struct ColdProcess {
    command: Command,
    input: String,
}

impl ColdProcess {
    pub fn new(command: Command) -> Self {
        Self { command, input: String::new() }
    }

    /// A side's program that does one round of a workload.
    pub fn once(command: Command, workload: &Value) -> Self {
        Self { command, input: format!("{workload}\n\n") }
    }
}

impl Side for ColdProcess {
    fn round(&mut self) -> Result<Value> {
        let (mut errors, errors_end) = std::io::pipe()?;
        self.command.stderr(errors_end);
        let errors = std::thread::spawn(move || std::io::read_to_string(&mut errors));
        let begun = Instant::now();
        let mut output = String::new();
        let mut child = start(&mut self.command)?;
        // The command holds the pipe's writing end, which would keep it open for ever.
        self.command.stderr(Stdio::null());
        let _ = child.stdin.take().context("no pipe")?.write_all(self.input.as_bytes());
        child.stdout.take().context("no pipe")?.read_to_string(&mut output)?;
        let end = child.wait4()?;
        let seconds = [begun.elapsed().as_secs_f64()];
        let errors = errors.join().ok().and_then(Result::ok).unwrap_or_default();
        ensure!(end.status.success(), "{:?} failed: {}", self.command, errors.trim_end());
        Ok(json!({ "seconds": seconds, "resident": end.rusage.maxrss, "output": output }))
    }
}

fn start(command: &mut Command) -> Result<Child> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    child.with_context(|| format!("cannot start {command:?}"))
}

/// What one side did.
pub struct Timing {
    /// Each part's time in the round that warms up.
    pub first: Vec<f64>,
    /// Each part's median time in the other rounds.
    pub parts: Vec<f64>,
    /// The replies of those rounds.
    pub replies: Vec<Value>,
}

impl Timing {
    fn new(mut replies: Vec<Value>) -> Result<Self> {
        let seconds = |reply: &Value| serde_json::from_value::<Vec<f64>>(reply["seconds"].clone());
        let first = seconds(&replies.remove(0))?;
        let rounds = replies.iter().map(seconds).collect::<Result<Vec<_>, _>>()?;
        let part = |at| median(rounds.iter().map(|round: &Vec<f64>| round[at]).collect());
        Ok(Self { parts: (0..first.len()).map(part).collect(), first, replies })
    }

    /// The mean of the parts.
    pub fn seconds(&self) -> f64 {
        mean(&self.parts)
    }

    /// A peer's name and version.
    pub fn name(&self) -> &str {
        self.field("name").as_str().unwrap_or_default()
    }

    /// A field of a reply, for those that are the same in all rounds.
    pub fn field(&self, name: &str) -> &Value {
        &self.replies[0][name]
    }

    /// The largest value of a field in any round.
    pub fn most(&self, name: &str) -> Result<f64> {
        let values = self.replies.iter().filter_map(|reply| reply[name].as_f64());
        values.reduce(f64::max).with_context(|| format!("a side gave no {name}"))
    }
}

/// Has the sides take turns, for one round that warms up and then for `rounds` more. The order is
/// reversed each time, so that a drift in the machine's speed meets all alike.
pub fn race<const N: usize>(rounds: usize, sides: [&mut dyn Side; N]) -> Result<[Timing; N]> {
    let mut replies = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for turn in 0..N {
            let at = if round % 2 == 0 { turn } else { N - 1 - turn };
            std::thread::sleep(REST);
            replies[at].push(sides[at].round()?);
        }
    }
    let timings = replies.into_iter().map(Timing::new).collect::<Result<Vec<_>>>()?;
    timings.try_into().ok().context("a side is missing")
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn each_part_gets_its_own_median_and_the_warm_up_does_not_count() {
        let script = r#"read workload; for s in 90,90 3,1 1,7 2,8; do read _; echo "{\"seconds\":[$s],\"workload\":$workload}"; done"#;
        let [timing] = race(3, [&mut WarmProcess::new(shell(script), &json!(5))]).unwrap();
        assert_eq!((&timing.first[..], &timing.parts[..]), (&[90.0; 2][..], &[2.0, 7.0][..]));
        assert_eq!((timing.seconds(), timing.field("workload")), (4.5, &json!(5)));
        assert_eq!(median(vec![4.0, 1.0, 9.0, 2.0]), 3.0);
    }

    #[test]
    fn a_side_that_fails_is_an_error_and_not_a_fast_time() {
        assert!(WarmProcess::new(shell("exit 1"), &json!({})).round().is_err());
        let error = ColdProcess::new(shell("echo no $((6 * 7)) >&2; exit 1")).round().unwrap_err();
        assert!(error.to_string().ends_with("no 42"), "{error}");
    }
}
