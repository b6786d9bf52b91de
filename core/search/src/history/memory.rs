//! The recaps of the code that was last written for a catalog.
//!
//! A language cannot read all its own code back into tokens, least of all in another dialect.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::Recap;
use crate::Outcome;

/// Enough for the answers and alternatives of some dozens of conversations at once.
const MOST_RECAPS: usize = 512;

#[derive(Default)]
pub(crate) struct RecapMemory(Mutex<VecDeque<(String, Recap)>>);

impl RecapMemory {
    pub fn get(&self, code: &str) -> Option<Recap> {
        let recaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        recaps.iter().rfind(|(own, _)| own == code.trim()).map(|(_, recap)| recap.clone())
    }

    /// Takes over the recaps of the candidates.
    pub fn keep(&self, outcome: &mut Outcome) {
        let mut recaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for candidate in &mut outcome.candidates {
            recaps.extend(candidate.recap.take().map(|it| (candidate.rendered.code.clone(), it)));
        }
        let excess = recaps.len().saturating_sub(MOST_RECAPS);
        recaps.drain(..excess);
    }
}
