//! The earlier turns of a conversation.

use serde::{Deserialize, Serialize};

/// An earlier request, with the code that answered it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// What was asked for. It is empty for code that the user wrote unasked.
    #[serde(default)]
    pub request: String,
    /// The answer, as the user last edited it.
    pub code: String,
}

impl Turn {
    /// A model reads no more than this many of the last turns, so a conversation need keep no more.
    pub const MOST_READ: usize = 8;

    /// A request and its code.
    pub fn new(request: impl Into<String>, code: impl Into<String>) -> Self {
        Self { request: request.into(), code: code.into() }
    }
}
