//! What can go wrong in training and evaluation.

use std::path::{Path, PathBuf};

/// The result of training or evaluating.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to train or evaluate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A configuration, data file or checkpoint holds something unusable.
    #[error("{}: {reason}", path.display())]
    Content {
        /// The file.
        path: PathBuf,
        /// The cause and the fix.
        reason: String,
    },
    /// A file to score on has examples that cannot be read.
    #[error("{first}; mend or remove it (unusable examples: {count})")]
    UnusableExamples {
        /// Where the first is, and what is wrong with it.
        first: String,
        /// How many there are.
        count: usize,
    },
    /// A pack cannot decode as it was asked to.
    #[error("{0}")]
    Decoding(String),
    /// The loss or its gradient stopped being a number.
    #[error("training diverged at step {step}; lower the learning rates and start again")]
    Diverged {
        /// The step, counted from one.
        step: usize,
    },
    /// The schedule asks for BF16, and the device has none.
    #[error("bf16 needs a CPU with AVX-512 BF16 as the device; remove `precision` from [schedule]")]
    NoBf16,
    /// The system refused to start threads.
    #[error("cannot start the training threads: {0}")]
    Threads(String),
    /// A plugin, a source or the base model failed.
    #[error(transparent)]
    Engine(#[from] namebound::Error),
    /// A language or a judge failed.
    #[error(transparent)]
    Language(#[from] namebound_entity::Error),
    /// The network failed.
    #[error(transparent)]
    Model(#[from] namebound_model::Error),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn content(path: &Path, reason: impl ToString) -> Self {
        Self::Content { path: path.to_owned(), reason: reason.to_string() }
    }
}
