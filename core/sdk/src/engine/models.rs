//! One model for each language, loaded when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use namebound_entity::Language;
use namebound_model::{Job, Model, Outcome, Pack, Search};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Plugins, Progress, Result, Settings, fetch_base, find_pack};

/// What the application gave for a language, in place of the pack that the settings find.
pub(super) enum Supplied {
    Pack(Box<Pack>),
    Model(Arc<Model>),
}

/// A model with its language and its threads.
pub(super) struct Writer {
    pub model: Arc<Model>,
    pub language: Arc<dyn Language>,
    /// Its own, because rayon's global pool is the application's to configure.
    pub pool: ThreadPool,
}

#[derive(Default)]
pub(super) struct Models {
    pub supplied: HashMap<String, Supplied>,
    pub progress: Progress,
    loaded: Mutex<HashMap<String, Arc<Writer>>>,
}

impl Models {
    /// Loads a language's model once, however many threads ask. A failure is tried again.
    pub fn get(&self, name: &str, plugins: &Plugins, settings: &Settings) -> Result<Arc<Writer>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(writer) = loaded.get(name) {
            return Ok(Arc::clone(writer));
        }
        let language = plugins.language(name)?;
        // If the caller is a rayon thread, waiting on the pool would let it take up other work,
        // and that work may want the lock that it holds. Waiting on a plain thread does not.
        let outcome =
            std::thread::scope(|scope| scope.spawn(|| self.load(language, settings)).join());
        let writer = Arc::new(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        loaded.insert(name.into(), Arc::clone(&writer));
        Ok(writer)
    }

    fn load(&self, language: Arc<dyn Language>, settings: &Settings) -> Result<Writer> {
        let pool =
            ThreadPoolBuilder::new().num_threads(settings.threads).build().map_err(|error| {
                Error::Settings { origin: "use".into(), reason: format!("{error}; lower threads") }
            })?;
        let from_pack = |pack: &Pack| -> Result<_> {
            let checkpoint = fetch_base(&pack.manifest().base, settings, self.progress)?;
            Ok(Arc::new(pool.install(|| Model::load(pack, &checkpoint))?))
        };
        let model = match self.supplied.get(language.name()) {
            Some(Supplied::Model(model)) => Arc::clone(model),
            Some(Supplied::Pack(pack)) => from_pack(pack)?,
            None => from_pack(&find_pack(language.name(), settings)?)?,
        };
        Ok(Writer { model, language, pool })
    }
}

impl Writer {
    /// One outcome for each job, in order.
    pub fn write(&self, jobs: &[Job], search: &Search) -> Vec<Result<Outcome>> {
        match self.pool.install(|| pollster::block_on(self.model.generate(jobs, search))) {
            Ok(outcomes) => outcomes.into_iter().map(|outcome| Ok(outcome?)).collect(),
            Err(error) if jobs.len() == 1 => vec![Err(error.into())],
            // The failure may be one job's, and the others still deserve answers.
            Err(_) => jobs.chunks(1).flat_map(|job| self.write(job, search)).collect(),
        }
    }
}
