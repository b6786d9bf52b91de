//! The half of a model that writes whole drafts, because it cannot be stepped.

use crate::Result;

/// Replies to a conversation that asks for code, as a model behind a server does.
///
/// The search writes the conversation, finds the code in the reply, and has the language check it.
/// If that fails, it says why and asks again. So a writer need know nothing of any language.
#[expect(async_fn_in_trait, reason = "a search runs on one thread, so nothing need be Send")]
pub trait Writer: Send + Sync + 'static {
    /// How the search may use it.
    fn config(&self) -> WriterConfig;

    /// The next message of a conversation. An error fails the request, and no other.
    ///
    /// One thread polls all the calls of a batch, so they overlap only if they wait without
    /// blocking. The future is dropped if the request is cancelled, which is asked whenever it wakes.
    async fn write(&self, conversation: &[Message]) -> Result<Reply>;
}

/// What a search must know of a writer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WriterConfig {
    /// The most replies that one request gets.
    pub max_replies: usize,
    /// The most requests of a batch that wait for a reply at once.
    pub concurrency: usize,
    /// Whether a conversation may quote a source's stored values.
    pub sees_values: bool,
}

/// Four replies, one request at a time, and no stored values.
impl Default for WriterConfig {
    fn default() -> Self {
        Self { max_replies: 4, concurrency: 1, sees_values: false }
    }
}

/// One turn of a conversation, which starts and ends with the user's.
///
/// The instructions open the first turn, because some chat templates have no system role.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// What is said.
    pub text: String,
}

/// The two sides of a conversation, which take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The search.
    User,
    /// The writer.
    Assistant,
}

/// What a writer wrote. The code may stand among thoughts, prose and fences.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The text.
    pub text: String,
    /// Whether it was stopped before its end. Its code then counts only if a fence closes it.
    pub is_cut: bool,
}

impl Reply {
    /// A reply that came to its end.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_cut: false }
    }
}
