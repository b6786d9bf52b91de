//! Training and scoring one run. Its files are kept, so a run that was stopped goes on.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;
use xtask::process;

use super::results::{checksum, configuration, summary};
use super::runs::{Experiment, Run, Scoring};

/// As many as the nearest entities that a prompt has.
const PICKS: usize = 7;

pub struct Worker {
    binary: PathBuf,
    data: PathBuf,
    /// For each run's and each stage's files.
    locks: HashMap<&'static str, Mutex<()>>,
}

impl Worker {
    pub fn new(binary: PathBuf) -> Result<Self> {
        let names = super::all().flat_map(|(_, run)| run.stages.iter().copied().chain([run.name]));
        let locks = names.map(|name| (name, Mutex::default())).collect();
        Ok(Self { binary, data: std::path::absolute(process::sql_data()?)?, locks })
    }

    pub fn complete(&self, experiment: &Experiment, run: &Run) -> Result<Value> {
        let folder = self.score(experiment, run)?;
        let report = serde_json::from_str(&fs::read_to_string(folder.join("report.json"))?)?;
        let predictions = read_lines(&folder.join("predictions.jsonl"))?;
        let minutes = (1..=run.stages.len()).map(|end| {
            fs::read_to_string(minutes_file(&run.stages[..end]).ok()?).ok()?.parse::<f64>().ok()
        });
        let mut result = summary(experiment, run, &report, &predictions)?;
        result["minutes"] = minutes.sum::<Option<f64>>().map(f64::round).into();
        Ok(result)
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args([subcommand, "--threads=1", "--device=cpu"]);
        command
    }

    /// Returns the pack of the last stage. A stage finds that of the one before it by `start_from`.
    fn train(&self, stages: &[&str]) -> Result<PathBuf> {
        let mut pack = PathBuf::new();
        for (at, &stage) in stages.iter().enumerate() {
            let _alone = self.locks[stage].lock();
            pack = Path::new("target").join(stage.rsplit('/').next().unwrap_or(stage));
            pack.set_extension("pack");
            let done = minutes_file(&stages[..=at])?;
            if !(done.exists() && pack.exists()) {
                eprintln!("training {stage}");
                fs::create_dir_all("target")?;
                let mut train = self.command("train");
                train.arg(configuration(stage)).arg("--data").arg(&self.data);
                let checkpoint = done.with_file_name("checkpoint");
                let is_resumed = checkpoint.exists();
                train.arg("--checkpoint").arg(checkpoint);
                let used = train.arg("--output").arg(&pack).spawn()?.wait4()?;
                ensure!(used.status.success(), "{train:?} failed");
                let minutes = (used.rusage.utime + used.rusage.stime).as_secs_f64() / 60.0;
                fs::write(done, if is_resumed { String::new() } else { minutes.to_string() })?;
            }
        }
        Ok(pack)
    }

    /// Returns the folder that has its report and its predictions.
    fn score(&self, experiment: &Experiment, run: &Run) -> Result<PathBuf> {
        let _alone = self.locks[run.name].lock();
        let folder = folder(run.name, run.stages)?;
        if folder.join("report.json").exists() {
            return Ok(folder);
        }
        let mut eval = self.command("eval");
        eval.arg(self.examples(experiment, &folder)?).arg("--pack").arg(self.train(run.stages)?);
        eval.arg("--predictions").arg(folder.join("predictions.jsonl"));
        match run.scoring {
            Scoring::Plain => &mut eval,
            Scoring::True => eval.arg("--list-true"),
            Scoring::Decoding(setting) => eval.args(["--decoding", setting]),
            Scoring::Picks(name) => {
                eval.arg("--list-picks").arg(self.picks(experiment, name, &folder)?)
            }
        };
        eprintln!("scoring {}", run.name);
        fs::write(folder.join("report.json"), process::output(&mut eval)?)?;
        Ok(folder)
    }

    fn examples(&self, experiment: &Experiment, folder: &Path) -> Result<PathBuf> {
        let all = self.data.join(experiment.examples);
        if experiment.stride == 1 {
            return Ok(all);
        }
        let home = all.parent().unwrap_or(&self.data).display().to_string();
        let some = read_lines(&all)?.into_iter().step_by(experiment.stride).map(|mut line| {
            line["source"] = line["source"].as_str().map(|it| it.replace("{folder}", &home)).into();
            line
        });
        write_lines(folder.join("examples.jsonl"), some)
    }

    fn picks(&self, experiment: &Experiment, name: &str, folder: &Path) -> Result<PathBuf> {
        let picker =
            experiment.runs.iter().find(|run| run.name == name).context("no such picker")?;
        let mut lines = read_lines(&self.score(experiment, picker)?.join("predictions.jsonl"))?;
        let picks = lines.iter_mut().filter_map(|line| line.get_mut("picks")?.as_array_mut());
        picks.for_each(|picks| picks.truncate(PICKS));
        write_lines(folder.join("picks.jsonl"), lines.into_iter())
    }
}

/// Its name changes with the configurations, so nothing stale is reused.
fn folder(name: &str, stages: &[&str]) -> Result<PathBuf> {
    let folder = Path::new("target/study").join(format!("{name}-{}", checksum(stages)?));
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// It marks the last stage as trained, and has its CPU time if that was in one go.
fn minutes_file(stages: &[&str]) -> Result<PathBuf> {
    Ok(folder(stages[stages.len() - 1], stages)?.join("minutes"))
}

fn read_lines(path: &Path) -> Result<Vec<Value>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn write_lines(path: PathBuf, lines: impl Iterator<Item = Value>) -> Result<PathBuf> {
    fs::write(&path, String::from_iter(lines.map(|line| format!("{line}\n"))))?;
    Ok(path)
}
