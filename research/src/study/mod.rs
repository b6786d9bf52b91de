//! `cargo research study`: the published comparison, each variant trained at one budget.

mod page;
mod results;
mod runs;
mod worker;

use std::sync::Mutex;

use anyhow::{Result, ensure};
use xtask::process;

use self::results::Results;
use self::runs::{EXPERIMENTS, Experiment, Run, Scoring};
use self::worker::Worker;

/// Does the runs whose names start with any of `wanted`, or all, but for those that are done.
pub fn run(arguments: &[&str]) -> Result<()> {
    let (built, wanted) = match arguments {
        ["--built", folder, rest @ ..] => (Some(*folder), rest),
        _ => (None, arguments),
    };
    for start in wanted {
        ensure!(all().any(|(_, run)| run.name.starts_with(start)), "there is no run {start:?}");
    }
    let results = Results::read()?;
    let mut open = Vec::new();
    for (experiment, run) in all() {
        let is_wanted = wanted.is_empty() || wanted.iter().any(|it| run.name.starts_with(it));
        if is_wanted && results.of(run)?.is_none() {
            open.push((experiment, run));
        }
    }
    if !open.is_empty() {
        let built = built.map(|folder| Ok(process::binary(folder.as_ref())));
        let worker = Worker::new(built.unwrap_or_else(process::namebound)?)?;
        share_out(open, &worker, &Mutex::new(results))?;
    }
    page::write(&Results::read()?)
}

fn all() -> impl Iterator<Item = (&'static Experiment, &'static Run)> {
    EXPERIMENTS
        .iter()
        .flat_map(|experiment| experiment.runs.iter().map(move |run| (experiment, run)))
}

/// Each run has one core, so as many go at once as there are cores.
fn share_out(
    mut open: Vec<(&Experiment, &Run)>,
    worker: &Worker,
    results: &Mutex<Results>,
) -> Result<()> {
    // These score a pack that another run trains, and would leave a core idle until it is there.
    open.sort_by_key(|(_, run)| matches!(run.scoring, Scoring::Picks(_) | Scoring::True));
    let queue = Mutex::new(open.into_iter());
    let next = || queue.lock().expect("taking a run cannot panic").next();
    let drain = || {
        std::iter::from_fn(next).try_for_each(|(experiment, run)| {
            let result = worker.complete(experiment, run)?;
            results.lock().expect("saving a result cannot panic").save(run, result)
        })
    };
    let cores = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..cores).map(|_| scope.spawn(drain)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a run cannot panic"))
    })
}
