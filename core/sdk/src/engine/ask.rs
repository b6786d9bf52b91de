//! One request, with all that can be said about it.

use std::path::Path;

use namebound_entity::{EntityId, Turn};

use super::Source;

/// A request about a source.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ask<'a> {
    pub(super) source: &'a Source,
    pub(super) text: &'a str,
    pub(super) place: Option<&'a str>,
    pub(super) folder: Option<&'a Path>,
    pub(super) picks: Option<&'a [EntityId]>,
    pub(super) history: &'a [Turn],
}

impl<'a> Ask<'a> {
    /// What the code should do. For Python, that is the `def` line with its docstring.
    pub fn new(source: &'a Source, text: &'a str) -> Self {
        Self { source, text, place: None, folder: None, picks: None, history: &[] }
    }

    /// Says where the code belongs: the function `app/orders.py::Cart.total`, or the utility `tar`.
    pub fn at(self, place: impl Into<Option<&'a str>>) -> Self {
        Self { place: place.into(), ..self }
    }

    /// Gives the earlier turns of a conversation, oldest first. The request may then be a
    /// follow-up such as "and in Germany?", or a new subject.
    ///
    /// A model that cannot [read a history](super::Engine::reads_history) answers the request
    /// alone, with a warning.
    pub fn after(self, history: &'a [Turn]) -> Self {
        Self { history, ..self }
    }

    /// Says in which folder a shell command would run. Its paths are then held to the names there.
    /// Without this, no folder is read.
    pub fn in_folder(self, folder: impl Into<Option<&'a Path>>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Chooses the entities for a model that lists some in its prompt, best first.
    pub fn listing(self, entities: impl Into<Option<&'a [EntityId]>>) -> Self {
        Self { picks: entities.into(), ..self }
    }
}

impl<'a> From<(&'a Source, &'a str)> for Ask<'a> {
    fn from((source, text): (&'a Source, &'a str)) -> Self {
        Self::new(source, text)
    }
}
