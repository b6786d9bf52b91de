//! The engine: from a source and a request to an answer.

mod ask;
mod builder;
mod kept;
mod models;
mod source;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use namebound_cache::prune;
use namebound_entity::{EntityId, EntitySource, Options, Request, abi};
use namebound_model::{Search, Shortlist, Watch};

pub use self::ask::Ask;
pub use self::builder::EngineBuilder;
use self::models::{Models, Writer};
pub use self::source::Source;
use crate::{Answer, Plugins, Result, Settings};

/// The most requests in one search, which bounds its memory.
const LARGEST_SEARCH: usize = 32;
/// The most pairs of an entity and a word in one search, unless a single request has more.
const MOST_PAIRS: usize = 1 << 18;
/// The most sequences in one search of a model that writes text, whose cache is far larger.
const MOST_DRAFTS: usize = 60;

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
    listed: Option<&'a [EntityId]>,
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
        options.cache.as_deref().into_iter().for_each(prune);
        let location = source.split_once(':').map_or("", |(_, location)| location);
        Ok(Source::new(
            self.plugins.open_with(source, options)?,
            options.cache.as_deref(),
            location,
        ))
    }

    /// Opens a source of the application's own. Its catalog's language picks the pack.
    pub fn open_source(&self, source: impl EntitySource + 'static) -> Result<Source> {
        self.open_source_at(source, "")
    }

    /// As [`open_source`](Self::open_source), for a source that was read from `location`. If that
    /// is a file or a folder, what is cached of the source is removed once it is gone.
    pub fn open_source_at(
        &self,
        source: impl EntitySource + 'static,
        location: &str,
    ) -> Result<Source> {
        let cache = self.settings.source_options().cache;
        cache.as_deref().into_iter().for_each(prune);
        Ok(Source::new(abi::guard_source(Box::new(source))?, cache.as_deref(), location))
    }

    /// Loads the model and indexes the source now, so that the first request need not wait.
    pub fn prepare(&self, source: &Source) -> Result<()> {
        source.prepare(&self.writer(source)?).map(drop)
    }

    /// Does what [`prepare`](Self::prepare) does, and encodes every entity into the cache.
    ///
    /// Otherwise an entity of a large source is encoded by the first request that shortlists it.
    pub fn encode_all(&self, source: &Source) -> Result<()> {
        let writer = self.writer(source)?;
        let prepared = source.prepare(&writer)?;
        writer.pool.install(|| pollster::block_on(writer.model.encode_all(&prepared.index)))?;
        prepared.kept.save();
        Ok(())
    }

    fn writer(&self, source: &Source) -> Result<Arc<Writer>> {
        let language = &source.catalog().language;
        source.check_size(
            &self.settings.limits,
            self.models.writes_text(language, &self.settings)?,
        )?;
        self.models.get(source, &self.plugins, &self.settings)
    }

    /// Writes code for one request.
    pub fn generate(&self, source: &Source, request: &str) -> Result<Answer> {
        self.answer(Ask::new(source, request))
    }

    /// Writes code for one request, of which more is said.
    pub fn answer(&self, ask: Ask) -> Result<Answer> {
        self.answer_all(vec![ask], None).remove(0)
    }

    /// Writes code for one request, and shows `watch` the likeliest draft after each step.
    ///
    /// A later draft may revise an earlier one, and the last call has the finished code. Returning
    /// [`ControlFlow::Break`] before that cancels the request. A T5 pack has no drafts to show.
    pub fn answer_streaming(
        &self,
        ask: Ask,
        watch: impl FnMut(&str) -> ControlFlow<()> + Send,
    ) -> Result<Answer> {
        let watch = Mutex::new(watch);
        let watch = |draft: &str| watch.lock().unwrap_or_else(PoisonError::into_inner)(draft);
        let answer = self.answer_all(vec![ask], Some(&watch)).remove(0)?;
        let _ = watch(&answer.code);
        Ok(answer)
    }

    /// Writes code for several requests in batched searches, which is faster than one by one.
    /// Each is an [`Ask`], or a source and a text.
    ///
    /// Each request gets its own result, in order, so one that fails does not fail the others.
    pub fn generate_batch<'a>(
        &self,
        requests: impl IntoIterator<Item = impl Into<Ask<'a>>>,
    ) -> Vec<Result<Answer>> {
        self.answer_all(requests.into_iter().map(Into::into).collect(), None)
    }

    fn answer_all(&self, asks: Vec<Ask>, watch: Option<Watch>) -> Vec<Result<Answer>> {
        let mut results = BTreeMap::new();
        let mut by_language: BTreeMap<&str, (Result<bool>, Vec<Task>)> = BTreeMap::new();
        for (position, Ask { source, text, place, listed }) in asks.into_iter().enumerate() {
            let (as_text, tasks) = (by_language.entry(&source.catalog().language))
                .or_insert_with_key(|name| {
                    (self.models.writes_text(name, &self.settings), Vec::new())
                });
            match as_text
                .clone()
                .and_then(|as_text| source.request(text, &self.settings.limits, as_text))
            {
                Ok(request) => {
                    let request = request.with_place(place.map(str::to_owned));
                    tasks.push(Task { position, source, request, listed });
                }
                Err(error) => drop(results.insert(position, Err(error))),
            }
        }
        for (_, tasks) in by_language.into_values().filter(|(_, tasks)| !tasks.is_empty()) {
            match self.models.get(tasks[0].source, &self.plugins, &self.settings) {
                Ok(writer) => {
                    let searches = tasks.chunks(self.search_size(&writer, &tasks));
                    results.extend(searches.flat_map(|some| self.search(&writer, some, watch)));
                }
                Err(error) => {
                    results.extend(tasks.iter().map(|task| (task.position, Err(error.clone()))));
                }
            }
        }
        results.into_values().collect()
    }

    /// Each task's position and result, in any order.
    fn search(
        &self,
        writer: &Arc<Writer>,
        tasks: &[Task],
        watch: Option<Watch>,
    ) -> Vec<(usize, Result<Answer>)> {
        let mut results = Vec::new();
        let mut ready = Vec::new();
        for task in tasks {
            match task.source.prepare(writer) {
                Ok(prepared) => ready.push((task, prepared)),
                Err(error) => results.push((task.position, Err(error))),
            }
        }
        let jobs = ready.iter().map(|(task, prepared)| {
            let mut job = prepared.job(&task.request);
            (job.listed, job.watch) = (task.listed, watch);
            job
        });
        let outcomes =
            writer.write(&jobs.collect::<Vec<_>>(), &Search::with_beam(self.settings.beam));
        ready.iter().for_each(|(_, prepared)| prepared.kept.save());
        results.extend(ready.iter().zip(outcomes).map(|((task, _), outcome)| {
            let catalog = task.source.catalog();
            let is_calibrated = writer.model.is_calibrated();
            let answer = |outcome| Answer::new(outcome, &task.request, catalog, is_calibrated);
            (task.position, outcome.map(answer))
        }));
        results
    }

    fn search_size(&self, writer: &Writer, tasks: &[Task]) -> usize {
        let weighed = |task: &Task| task.source.catalog().entities.len().min(Shortlist::THRESHOLD);
        let pairs = tasks.iter().map(|task| task.request.len() * weighed(task));
        let size = match writer.model.writes_text() {
            true => MOST_DRAFTS / self.settings.beam,
            false => MOST_PAIRS / pairs.fold(1, usize::max),
        };
        size.clamp(1, LARGEST_SEARCH)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Engine");
        fields.field("settings", &self.settings).field("plugins", &self.plugins);
        fields.finish_non_exhaustive()
    }
}
