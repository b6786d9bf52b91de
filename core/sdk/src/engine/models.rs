//! One model for each language, loaded when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use namebound_entity::Language;
use namebound_model::{Job, Model, Outcome, Search};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Source;
use crate::{Error, Plugins, Processor, Progress, Recipe, Result, Settings};

/// What the application gave for a language, in place of the pack that the settings find.
pub(super) enum Supplied {
    Recipe(Recipe),
    Model(Arc<Model>),
}

/// A model with its language and its threads.
pub(super) struct Writer {
    pub model: Arc<Model>,
    pub language: Arc<dyn Language>,
    /// Its own, because rayon's global pool is the application's to configure.
    pub pool: ThreadPool,
    /// What its encodings are kept under. A model of unknown weights keeps none.
    pub identity: Option<String>,
    processor: Processor,
}

#[derive(Default)]
pub(super) struct Models {
    pub supplied: HashMap<String, Supplied>,
    pub progress: Progress,
    /// Recipes that were looked at, until their models are loaded.
    found: Mutex<HashMap<String, Recipe>>,
    loaded: Mutex<HashMap<String, Arc<Writer>>>,
    /// Held through a download, which must not stop the models that are loaded.
    loading: Mutex<()>,
}

impl Models {
    /// Loads the model for a source's language once, however many threads ask. A failure is tried again.
    pub fn get(
        &self,
        source: &Source,
        plugins: &Plugins,
        settings: &Settings,
    ) -> Result<Arc<Writer>> {
        let name = &*source.catalog().language;
        if let Some(writer) = self.known(name) {
            return Ok(writer);
        }
        let _alone = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(writer) = self.known(name) {
            return Ok(writer);
        }
        let language = plugins.language(name)?;
        // If the caller is a rayon thread, waiting on the pool would let it take up other work,
        // and that work may want the lock that it holds. Waiting on a plain thread does not.
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| self.load(language, source, settings)).join()
        });
        let writer = Arc::new(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.insert(name.into(), Arc::clone(&writer));
        Ok(writer)
    }

    fn known(&self, name: &str) -> Option<Arc<Writer>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
    }

    /// Whether a language's model spells its code. This loads and downloads nothing.
    pub fn writes_text(&self, name: &str, settings: &Settings) -> Result<bool> {
        Ok(match (self.known(name), self.supplied.get(name)) {
            (Some(writer), _) => writer.model.writes_text(),
            (None, Some(Supplied::Model(model))) => model.writes_text(),
            (None, Some(Supplied::Recipe(recipe))) => recipe.writes_text(),
            (None, None) => {
                let recipe = self.take_recipe(name, settings)?;
                let writes_text = recipe.writes_text();
                self.found
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(name.into(), recipe);
                writes_text
            }
        })
    }

    fn take_recipe(&self, name: &str, settings: &Settings) -> Result<Recipe> {
        let found = self.found.lock().unwrap_or_else(PoisonError::into_inner).remove(name);
        found.map_or_else(|| Recipe::find(name, settings), Ok)
    }

    fn load(
        &self,
        language: Arc<dyn Language>,
        source: &Source,
        settings: &Settings,
    ) -> Result<Writer> {
        let pool =
            ThreadPoolBuilder::new().num_threads(settings.threads).build().map_err(|error| {
                Error::Settings { origin: "use".into(), reason: format!("{error}; lower threads") }
            })?;
        let processor = Processor::for_generating(settings.device)?;
        let mut identity = None;
        let mut cook = |recipe: &Recipe| -> Result<_> {
            // Found out first, since the download is large.
            if matches!(recipe, Recipe::Prompted(_)) && source.grammar(&language)?.text().is_none()
            {
                return Err(Error::NoPack(language.name().into()));
            }
            identity = super::kept::identity(recipe, processor.rounds(settings));
            let load = || recipe.load(&processor, settings, self.progress);
            Ok(Arc::new(processor.guard(|| pool.install(load))?))
        };
        let model = match self.supplied.get(language.name()) {
            Some(Supplied::Model(model)) => Arc::clone(model),
            Some(Supplied::Recipe(recipe)) => cook(recipe)?,
            None => cook(&self.take_recipe(language.name(), settings)?)?,
        };
        Ok(Writer { model, language, pool, identity, processor })
    }
}

impl Writer {
    /// Does some of the model's work on its threads.
    pub fn run<T: Send>(
        &self,
        work: impl FnOnce() -> namebound_model::Result<T> + Send,
    ) -> Result<T> {
        self.processor.guard(|| Ok(self.pool.install(work)?))
    }

    /// One outcome for each job, in order.
    pub fn write(&self, jobs: &[Job], search: &Search) -> Vec<Result<Outcome>> {
        match self.run(|| pollster::block_on(self.model.generate(jobs, search))) {
            Ok(outcomes) => outcomes.into_iter().map(|outcome| Ok(outcome?)).collect(),
            Err(error) if jobs.len() == 1 => vec![Err(error)],
            // The failure may be one job's, and the others still deserve answers.
            Err(_) => jobs.chunks(1).flat_map(|job| self.write(job, search)).collect(),
        }
    }
}
