//! Finished code, with what its language found out about it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::EntityId;

/// Finished code, with what is known about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rendered {
    /// The text.
    pub code: String,
    /// Each entity that the text names, once, including any that rendering derived.
    pub entities: Vec<EntityId>,
    /// What the user should know, such as a literal that was changed to a stored value.
    pub warnings: Vec<String>,
    /// Runs of the request's words that ask for something which the code does not do.
    pub unused: Vec<Range<usize>>,
    /// How often each sign of a wrong answer shows, by a name that never changes its meaning:
    /// `number_unused`. A pack learns on held-out data what each one weighs.
    pub doubts: BTreeMap<String, u32>,
    /// The statements that must stand before the code: `from app.mail import send`.
    pub imports: Vec<String>,
    /// Other code for the same tokens, where the request does not choose, such as a join along
    /// another path. They become the first alternatives, and their own rivals are ignored.
    pub rivals: Vec<Rendered>,
}

impl Rendered {
    /// Code with no entities and no warnings yet.
    pub fn new(code: impl Into<String>) -> Self {
        Self { code: code.into(), ..Self::default() }
    }

    /// Adds an entity to [`entities`](Self::entities), unless it is there.
    pub fn add_entity(&mut self, id: EntityId) {
        if !self.entities.contains(&id) {
            self.entities.push(id);
        }
    }

    /// Counts one more of the [`doubts`](Self::doubts) of this name.
    pub fn add_doubt(&mut self, name: &str) {
        *self.doubts.entry(name.into()).or_default() += 1;
    }

    /// Counts a doubt that is plain enough to show the user its [`unused`](Self::unused) words.
    pub fn add_unused(&mut self, doubt: &str, words: Range<usize>) {
        self.add_doubt(doubt);
        self.unused.push(words);
    }

    /// Puts the [`unused`](Self::unused) runs in order, and joins those that touch or overlap.
    pub fn merge_unused(&mut self) {
        self.unused.sort_by_key(|run| run.start);
        self.unused.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
    }
}
