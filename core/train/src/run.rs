//! The options of a training run, and what it reports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use namebound::Progress;
use namebound_model::DataCredit;

use crate::{Config, Skipped};

/// How a run is carried out. Nothing here changes the pack that it ends with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Where progress is saved, and resumed from if the file exists.
    pub checkpoint: PathBuf,
    /// The folder for the states of a frozen generator. It is kept, so that a later run on the same
    /// examples need not work them out again.
    pub states: PathBuf,
    /// How often progress is saved.
    pub save_every: Duration,
    /// Saves and returns once this step is reached.
    pub pause_at: Option<usize>,
    /// Whether a download of the base model shows.
    pub download: Progress,
}

impl Run {
    /// A whole run that saves every minute, beside the pack.
    pub fn new(config: &Config) -> Self {
        Self {
            checkpoint: config.output.with_added_extension("checkpoint"),
            states: config.output.with_added_extension("states"),
            save_every: Duration::from_secs(60),
            pause_at: None,
            download: Progress::default(),
        }
    }
}

/// What a run reports as it goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A data set, or a set of examples for prompts, was read.
    #[non_exhaustive]
    Read {
        /// Its name and the number of examples that will be used.
        set: &'a DataCredit,
        /// The examples that will not.
        skipped: &'a [Skipped],
    },
    /// The steps are about to start.
    #[non_exhaustive]
    Starting {
        /// The steps that a checkpoint had already taken.
        done: usize,
        /// The steps of the whole run.
        steps: usize,
        /// The name of the CPU or GPU that takes them.
        device: &'a str,
    },
    /// A step was taken.
    #[non_exhaustive]
    Stepped {
        /// Its number, from one.
        step: usize,
        /// The size of its batch.
        examples: usize,
        /// The batch's mean negative log-likelihood of a whole target.
        loss: f32,
        /// That of each of its targets of tokens, after the name of the target's data set.
        by_set: &'a [(&'a str, f32)],
    },
    /// A held-out set or a test set is being answered.
    #[non_exhaustive]
    Scoring {
        /// The examples answered so far, from zero.
        done: usize,
        /// The size of the set.
        examples: usize,
    },
    /// That set has been scored.
    #[non_exhaustive]
    Scored {
        /// Its name.
        set: &'a str,
        /// As [`Report::scores`](crate::Report::scores).
        scores: &'a BTreeMap<String, f64>,
    },
    /// The pack can be used. Only its scores on the test sets are still to come.
    #[non_exhaustive]
    Wrote {
        /// Its file.
        path: &'a Path,
    },
}
