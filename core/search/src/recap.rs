//! Code retold in words for a follow-up, and the memory of that for a catalog's last answers.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use namebound_entity::Mention;

/// Enough for the answers and alternatives of some dozens of conversations at once.
const MOST_RECAPS: usize = 512;

/// The last code of a conversation, in words: `select customers name where city equals quote Rome "`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recap {
    pub(crate) text: String,
    /// A verbatim recap has none.
    pub(crate) mentions: Vec<Mention>,
}

/// A language cannot read all its own code back into tokens, least of all in another dialect.
#[derive(Default)]
pub(crate) struct RecapMemory(Mutex<VecDeque<(String, Recap)>>);

impl RecapMemory {
    pub fn get(&self, code: &str) -> Option<Recap> {
        let recaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        recaps.iter().rfind(|(own, _)| own == code.trim()).map(|(_, recap)| recap.clone())
    }

    /// Takes some codes, each with its recap.
    pub fn keep(&self, new: impl Iterator<Item = (String, Recap)>) {
        let mut recaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        recaps.extend(new);
        let excess = recaps.len().saturating_sub(MOST_RECAPS);
        recaps.drain(..excess);
    }
}
