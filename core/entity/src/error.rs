//! The error that sources and languages return.

use serde::{Deserialize, Serialize};

/// The result of a source's or a language's work.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure in a source or a language. It is plain data, so it crosses the plugin boundary whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// What a program can act on.
    pub kind: ErrorKind,
    /// The cause and, where there is one, the fix.
    pub message: String,
}

impl Error {
    /// An error of a kind, with a message for the user.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

// Written out, because every plugin would otherwise compile one more macro crate.
impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The location does not exist.
    NotFound,
    /// Another process holds it. A later try may work.
    Locked,
    /// The input is damaged, or is not what it should be.
    Invalid,
    /// The input is sound, but this plugin cannot express or read it.
    Unsupported,
    /// The input is past a stated limit of size, nesting or time.
    Limit,
    /// The request is understood, and any code for it would mislead. When the likeliest code is
    /// refused, so is the request: a less likely one would answer another question.
    Refused,
    /// The plugin panicked, or broke a rule of the interface. Only a host gives this.
    Fault,
    /// Anything else, such as a refused read.
    #[serde(other)]
    Other,
}

impl ErrorKind {
    /// What the npm and Python packages call it. To their users a fault is one more `other`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotFound => "not_found",
            Self::Locked => "locked",
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
            Self::Limit => "limit",
            Self::Refused => "refused",
            Self::Fault | Self::Other => "other",
        }
    }
}
