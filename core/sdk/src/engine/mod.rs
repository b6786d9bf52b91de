//! The engine: from a source and a request to an answer.

mod builder;
mod models;
mod source;

use std::collections::BTreeMap;
use std::sync::Arc;

use namebound_entity::{EntitySource, Options, Request, abi};
use namebound_model::Search;

pub use self::builder::EngineBuilder;
use self::models::{Models, Writer};
pub use self::source::Source;
use crate::{Answer, Plugins, Result, Settings};

/// The most requests in one search, which bounds its memory.
const LARGEST_SEARCH: usize = 32;
/// The most pairs of an entity and a word in one search, unless a single request has more.
const MOST_PAIRS: usize = 1 << 18;

/// Writes code for requests. Make one, and share it and its [`Source`]s between threads.
///
/// A language's model is loaded by the first request for it, which on a new machine also
/// downloads the base model. Every call blocks until it is done.
pub struct Engine {
    settings: Settings,
    plugins: Plugins,
    models: Models,
}

/// A request that passed the limits, and its place in the batch.
struct Task<'a> {
    position: usize,
    source: &'a Source,
    request: Request,
}

impl Engine {
    /// An engine with the user's settings, as [`Settings::load`] finds them.
    pub fn new() -> Result<Self> {
        Self::builder().settings(Settings::load(None)?).build()
    }

    /// An engine with other settings, plugins or models.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The plugins in use.
    pub fn plugins(&self) -> &Plugins {
        &self.plugins
    }

    /// Opens `PLUGIN:LOCATION`, such as `sql:shop.db`. This needs no model.
    pub fn open(&self, source: &str) -> Result<Source> {
        self.open_with(source, &self.settings.source_options())
    }

    /// Opens `PLUGIN:LOCATION` with other options. Start from [`Settings::source_options`].
    pub fn open_with(&self, source: &str, options: &Options) -> Result<Source> {
        Ok(Source::new(self.plugins.open_with(source, options)?))
    }

    /// Opens a source of the application's own. Its catalog's language picks the pack.
    pub fn open_source(&self, source: impl EntitySource + 'static) -> Result<Source> {
        Ok(Source::new(abi::guard_source(Box::new(source))?))
    }

    /// Loads the model and indexes the source now, so that the first request need not wait.
    pub fn prepare(&self, source: &Source) -> Result<()> {
        source.check_size(&self.settings.limits)?;
        let writer = self.models.get(&source.catalog().language, &self.plugins, &self.settings)?;
        source.prepare(&writer).map(drop)
    }

    /// Writes code for one request.
    pub fn generate(&self, source: &Source, request: &str) -> Result<Answer> {
        self.generate_batch([(source, request)]).remove(0)
    }

    /// Writes code for several requests in batched searches, which is faster than one by one.
    ///
    /// Each request gets its own result, in order, so one that fails does not fail the others.
    pub fn generate_batch<'a>(
        &self,
        requests: impl IntoIterator<Item = (&'a Source, &'a str)>,
    ) -> Vec<Result<Answer>> {
        let mut results = BTreeMap::new();
        let mut by_language: BTreeMap<&str, Vec<Task>> = BTreeMap::new();
        for (position, (source, text)) in requests.into_iter().enumerate() {
            match source.request(text, &self.settings.limits) {
                Ok(request) => {
                    let tasks = by_language.entry(&source.catalog().language).or_default();
                    tasks.push(Task { position, source, request });
                }
                Err(error) => drop(results.insert(position, Err(error))),
            }
        }
        for (language, tasks) in by_language {
            match self.models.get(language, &self.plugins, &self.settings) {
                Ok(writer) => results.extend(
                    tasks.chunks(search_size(&tasks)).flat_map(|some| self.search(&writer, some)),
                ),
                Err(error) => {
                    results.extend(tasks.iter().map(|task| (task.position, Err(error.clone()))));
                }
            }
        }
        results.into_values().collect()
    }

    /// Each task's position and result, in any order.
    fn search(&self, writer: &Arc<Writer>, tasks: &[Task]) -> Vec<(usize, Result<Answer>)> {
        let (mut results, mut ready) = (Vec::new(), Vec::new());
        for task in tasks {
            match task.source.prepare(writer) {
                Ok(prepared) => ready.push((task, prepared)),
                Err(error) => results.push((task.position, Err(error))),
            }
        }
        let jobs: Vec<_> =
            ready.iter().map(|(task, prepared)| prepared.job(&task.request)).collect();
        let outcomes = writer.write(&jobs, &Search::with_beam(self.settings.beam));
        results.extend(ready.iter().zip(outcomes).map(|((task, _), outcome)| {
            (task.position, outcome.map(|outcome| Answer::new(outcome, task.source.catalog())))
        }));
        results
    }
}

fn search_size(tasks: &[Task]) -> usize {
    let pairs = tasks.iter().map(|task| task.request.len() * task.source.catalog().entities.len());
    (MOST_PAIRS / pairs.fold(1, usize::max)).clamp(1, LARGEST_SEARCH)
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Engine");
        fields.field("settings", &self.settings).field("plugins", &self.plugins);
        fields.finish_non_exhaustive()
    }
}
