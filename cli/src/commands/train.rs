//! `namebound train`: a pack from a configuration.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar};
use namebound::Progress;
use namebound_train::{Config, Event, Run, recalibrate, train};

use crate::flags::GlobalFlags;
use crate::output::{self, consent, progress};

/// A line is logged for this many steps, with their mean loss.
const STEPS_PER_LINE: usize = 25;
/// The mean loss of each data set is logged for this many steps.
const STEPS_PER_TABLE: usize = 200;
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

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let settings = flags.settings()?;
    let mut config = Config::read(&arguments.configuration, arguments.data.as_deref())?;
    config.output = arguments.output.unwrap_or(config.output);
    let mut run = Run::new(&config);
    run.checkpoint = arguments.checkpoint.unwrap_or(run.checkpoint);
    run.save_every = Duration::from_secs(arguments.save_every);
    run.pause_at = arguments.pause_at;
    run.download = Progress::Bar;
    let is_scored = !config.held_out.is_empty() || !config.test.is_empty();
    let trains = config.architecture.has_weights() || config.base.sha256.is_empty();
    if trains && !arguments.keep_weights || is_scored {
        consent::confirm_base(&config.base, &settings)?;
    }

    let mut log = TrainingLog::new(arguments.list_skipped);
    let show = |event: Event| log.show(event);
    let pack = match arguments.keep_weights {
        true => recalibrate(&config, &settings, show).map(Some),
        false => train(&config, &run, &settings, show),
    };
    log.bar.finish_and_clear();
    if pack?.is_none() {
        output::note(format_args!("paused; progress is in {}", run.checkpoint.display()));
    }
    Ok(ExitCode::SUCCESS)
}

struct TrainingLog {
    list_skipped: bool,
    bar: ProgressBar,
    steps: usize,
    /// When this process began its steps.
    started: Instant,
    /// The steps that a checkpoint had taken by then.
    resumed_steps: usize,
    examples: usize,
    /// The losses since the last logged line.
    losses: Vec<f32>,
    /// Those of each data set's examples since they were last logged.
    losses_by_set: BTreeMap<String, Vec<f32>>,
}

impl TrainingLog {
    fn new(list_skipped: bool) -> Self {
        Self {
            list_skipped,
            bar: ProgressBar::hidden(),
            steps: 0,
            started: Instant::now(),
            resumed_steps: 0,
            examples: 0,
            losses: Vec::new(),
            losses_by_set: BTreeMap::new(),
        }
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
                self.steps = steps;
                self.started = Instant::now();
                self.resumed_steps = done;
            }
            Event::Stepped { step, examples, loss, by_set, .. } => {
                self.stepped(step, examples, loss);
                self.compare_sets(step, by_set);
            }
            Event::Scoring { done: 0, examples, .. } => {
                self.bar.finish_and_clear();
                self.bar = progress::bar(examples);
            }
            Event::Scoring { done, .. } => self.bar.set_position(done as u64),
            Event::Scored { set, scores, .. } => {
                self.bar.finish_and_clear();
                for (measure, score) in scores {
                    output::note(format_args!("{set} {measure}: {score:.1}"));
                }
            }
            Event::Wrote { path, .. } => {
                self.bar.finish_and_clear();
                output::note(format_args!("wrote {}", path.display()));
            }
            _ => {}
        }
    }

    fn compare_sets(&mut self, step: usize, by_set: &[(&str, f32)]) {
        for &(set, loss) in by_set {
            self.losses_by_set.entry(set.into()).or_default().push(loss);
        }
        let is_due = step.is_multiple_of(STEPS_PER_TABLE) || step == self.steps;
        if is_due && self.losses_by_set.len() > 1 {
            for (set, losses) in std::mem::take(&mut self.losses_by_set) {
                self.bar
                    .suspend(|| output::note(format_args!("  {set}: loss {:.2}", mean(&losses))));
            }
        }
    }

    fn stepped(&mut self, step: usize, examples: usize, loss: f32) {
        self.examples += examples;
        self.losses.push(loss);
        let elapsed = self.started.elapsed();
        let taken = step - self.resumed_steps;
        let status = format!(
            "loss {:.2}, {:.1} examples/s, {} left",
            mean(&self.losses),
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

fn mean(losses: &[f32]) -> f32 {
    losses.iter().sum::<f32>() / losses.len() as f32
}
