//! `namebound train`: a pack from a configuration.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar};
use namebound::{Engine, Pack, Progress, Settings};
use namebound_train::{
    Config, Event, Example, Listing, Report, Run, TestSet, calibrate_with_prior, reopen, train,
    write_atomically,
};

use super::eval;
use crate::options::Options;
use crate::output::{self, progress};

/// A line is logged for this many steps, with their mean loss.
const STEPS_PER_LINE: usize = 25;
/// Of each data set, this many skipped examples are shown unless all are asked for.
const SKIPPED_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The training configuration
    #[arg(value_name = "CONFIG.toml")]
    configuration: PathBuf,
    /// The folder that example files are relative to [default: the configuration's]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// Write the pack here, in place of the configuration's output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save progress here, and resume from it [default: the output with .checkpoint added]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Seconds between saves
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    save_every: u64,
    /// Save and stop at this step; running again goes on from there
    #[arg(long, value_name = "STEP")]
    pause_at: Option<usize>,
    /// Keep the weights of the pack at the output; only set [decoding], calibrate and score again
    #[arg(long, conflicts_with = "pause_at")]
    keep_weights: bool,
    /// List every example that cannot be used
    #[arg(long)]
    list_skipped: bool,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let settings = options.settings()?;
    let mut config = Config::read(&arguments.configuration, arguments.data.as_deref())?;
    config.output = arguments.output.unwrap_or(config.output);
    let mut run = Run::new(&config);
    run.checkpoint = arguments.checkpoint.unwrap_or(run.checkpoint);
    run.save_every = Duration::from_secs(arguments.save_every);
    run.pause_at = arguments.pause_at;
    run.download = Progress::Bar;
    // Read first, so that a wrong path shows now and not after hours.
    let held_out = read(&config.held_out)?;
    let tests = read(&config.test)?;
    open_sources(held_out.iter().chain(&tests).flat_map(|(_, examples)| examples), &settings)?;

    let mut display = Display::new(arguments.list_skipped);
    let trained = match arguments.keep_weights {
        true => reopen(&config).map(Some),
        false => train(&config, &run, &settings, |event| display.show(event)),
    };
    display.bar.finish_and_clear();
    let Some(mut pack) = trained? else {
        output::note(format_args!("paused; progress is in {}", run.checkpoint.display()));
        return Ok(ExitCode::SUCCESS);
    };
    if !held_out.is_empty() {
        let reports = score(&pack, &held_out, &settings)?.into_iter();
        let trials: Vec<_> = reports.flat_map(|report| report.trials).collect();
        *pack.calibration_mut() = Some(calibrate_with_prior(&trials, config.confidence_prior));
    }
    write_atomically(&config.output, &pack.to_bytes())?;
    output::note(format_args!("wrote {}", config.output.display()));

    if tests.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    for (report, (set, _)) in score(&pack, &tests, &settings)?.into_iter().zip(&tests) {
        let named = |(measure, score)| (format!("{} {measure}", set.name), score);
        pack.scores_mut().extend(report.scores.into_iter().map(named));
    }
    write_atomically(&config.output, &pack.to_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn read(sets: &[TestSet]) -> Result<Vec<(&TestSet, Vec<Example>)>> {
    sets.iter().map(|set| Ok((set, eval::read(&set.examples, set.source.as_deref())?))).collect()
}

fn open_sources<'a>(
    examples: impl Iterator<Item = &'a Example>,
    settings: &Settings,
) -> Result<()> {
    let engine = Engine::builder().settings(settings.clone()).build()?;
    for source in BTreeSet::from_iter(examples.map(|example| &example.source)) {
        engine.open(source)?;
    }
    Ok(())
}

/// Scores the pack on each set, and shows the scores.
fn score(
    pack: &Pack,
    sets: &[(&TestSet, Vec<Example>)],
    settings: &Settings,
) -> Result<Vec<Report>> {
    let engine = Engine::builder().settings(settings.clone()).pack(pack.clone()).build()?;
    let reports = sets.iter().map(|(set, examples)| {
        let report = eval::score(&engine, examples, &Listing::Nearest, set.keep_distinct)?;
        for (measure, score) in &report.scores {
            output::note(format_args!("{} {measure}: {score:.1}", set.name));
        }
        Ok(report)
    });
    reports.collect()
}

struct Display {
    list_skipped: bool,
    bar: ProgressBar,
    steps: usize,
    /// When this process took its first step, and from which.
    started: (Instant, usize),
    examples: usize,
    /// The losses since the last logged line.
    losses: Vec<f32>,
}

impl Display {
    fn new(list_skipped: bool) -> Self {
        let bar = ProgressBar::hidden();
        let started = (Instant::now(), 0);
        Self { list_skipped, bar, steps: 0, started, examples: 0, losses: Vec::new() }
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Read { set, skipped, .. } => {
                let shown = if self.list_skipped { skipped.len() } else { SKIPPED_SHOWN };
                skipped.iter().take(shown).for_each(output::warning);
                let rest = if skipped.len() > shown { " (--list-skipped shows all)" } else { "" };
                output::note(format_args!(
                    "{}: {} examples, {} skipped{rest}",
                    set.name,
                    set.examples,
                    skipped.len()
                ));
            }
            Event::Starting { done, steps, device, .. } => {
                output::note(format_args!("training on {device}"));
                if done > 0 {
                    output::note(format_args!("resuming after step {done}"));
                }
                self.bar = progress::bar(steps).with_position(done as u64);
                (self.steps, self.started) = (steps, (Instant::now(), done));
            }
            Event::Stepped { step, examples, loss, .. } => self.stepped(step, examples, loss),
            _ => {}
        }
    }

    fn stepped(&mut self, step: usize, examples: usize, loss: f32) {
        self.examples += examples;
        self.losses.push(loss);
        let elapsed = self.started.0.elapsed();
        let taken = step - self.started.1;
        let status = format!(
            "loss {:.2}, {:.1} examples/s, {} left",
            self.losses.iter().sum::<f32>() / self.losses.len() as f32,
            self.examples as f32 / elapsed.as_secs_f32(),
            HumanDuration(elapsed.mul_f64((self.steps - step) as f64 / taken as f64)),
        );
        if step.is_multiple_of(STEPS_PER_LINE) || step == self.steps {
            self.bar.suspend(|| output::note(format_args!("step {step}/{}: {status}", self.steps)));
            self.losses.clear();
        }
        self.bar.set_position(step as u64);
        self.bar.set_message(status);
    }
}
