//! The training loop.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use namebound::{Plugins, Progress, Settings, fetch_base};
use namebound_entity::Language;
use namebound_model::t5::T5;
use namebound_model::{
    Checkpoint, DataCredit, Device, Dropout, Labels, LinkIndex, Manifest, Network, Pack,
    Parameters, Retriever, Values,
};
use sha2::{Digest, Sha256};

use crate::corpus::{Corpus, Encoder, Sample};
use crate::files::check_writable;
use crate::optimizer::State;
use crate::workers::Workers;
use crate::{Config, Result, Schedule, Skipped, plan, snapshot, start, write_atomically};

/// How a run is carried out. Nothing here changes the pack that it ends with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Where progress is saved, and resumed from if the file exists.
    pub checkpoint: PathBuf,
    /// How often progress is saved.
    pub save_every: Duration,
    /// Saves and returns once this step is reached.
    pub pause_at: Option<usize>,
    /// Whether a download of the base model shows.
    pub download: Progress,
}

impl Run {
    /// A whole run that saves every minute, beside the pack.
    pub fn new(config: &Config) -> Self {
        Self {
            checkpoint: config.output.with_added_extension("checkpoint"),
            save_every: Duration::from_secs(60),
            pause_at: None,
            download: Progress::default(),
        }
    }
}

/// What a run reports as it goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A data set was read.
    #[non_exhaustive]
    Read {
        /// Its name and the number of examples that will be used.
        set: &'a DataCredit,
        /// The examples that will not.
        skipped: &'a [Skipped],
    },
    /// The steps are about to start.
    #[non_exhaustive]
    Starting {
        /// The steps that a checkpoint had already taken.
        done: usize,
        /// The steps of the whole run.
        steps: usize,
    },
    /// A step was taken.
    #[non_exhaustive]
    Stepped {
        /// Its number, from one.
        step: usize,
        /// The size of its batch.
        examples: usize,
        /// The batch's mean negative log-likelihood of a whole target.
        loss: f32,
    },
}

/// Trains a generator and a retriever jointly, and writes the pack to the configured output.
///
/// The same configuration, data and machine give the same pack, however often the run is
/// interrupted. Returns `None` if it paused at [`Run::pause_at`].
pub fn train(
    config: &Config,
    run: &Run,
    settings: &Settings,
    mut report: impl FnMut(Event),
) -> Result<Option<Pack>> {
    [&config.output, &run.checkpoint].into_iter().try_for_each(|path| check_writable(path))?;
    let (schedule, plugins) = (&config.schedule, Plugins::new(settings)?);
    let language = plugins.language(&config.language)?;
    let workers = Workers::new(settings.threads, schedule.shards)?;
    let options = &settings.source_options();
    let encoder = Encoder { config, plugins: &plugins, language: &*language, options };
    let (corpus, skipped) = encoder.encode(&workers)?;

    let files = fetch_base(&config.base, settings, run.download)?;
    let (mut manifest, base) =
        (manifest(config, &*language, &corpus, &files), T5::load(&files, &Device::flex())?);
    drop(files);
    for (set, skipped) in manifest.data.iter().zip(&skipped) {
        report(Event::Read { set, skipped });
    }

    let parameters = match &config.start_from {
        Some(path) => start::inherit(path, &mut manifest, base.device())?,
        None => Network::initialize(&base, &manifest, language.keywords(), schedule.seed)?,
    };
    let mut state = State { step: 0, parameters, moments: BTreeMap::new() };
    let sizes: Vec<_> =
        corpus.sets.iter().zip(&config.data).map(|(set, data)| (set.len(), data.share)).collect();
    let order: Vec<&Sample> =
        plan::order(&sizes, schedule).into_iter().map(|(set, at)| &corpus.sets[set][at]).collect();
    let fingerprint = fingerprint(&manifest, schedule, &order);
    if run.checkpoint.exists() {
        state = snapshot::load(&run.checkpoint, &state, &fingerprint)?;
    }
    let retriever =
        Network::trainable(&base, &manifest, &state.parameters, Dropout::default())?.retriever;
    let indexes = workers.map(&corpus.catalogs, |catalog| retriever.index(catalog));
    let indexes = indexes.into_iter().collect::<namebound_model::Result<_>>()?;
    let trainer =
        Trainer { schedule, base: &base, manifest: &manifest, corpus: &corpus, indexes, workers };

    let (steps, mut saved) = (order.len().div_ceil(schedule.batch), Instant::now());
    report(Event::Starting { done: state.step, steps });
    for batch in order.chunks(schedule.batch).skip(state.step) {
        if run.pause_at.is_some_and(|step| state.step >= step) {
            return snapshot::save(&run.checkpoint, &state, &fingerprint).map(|()| None);
        }
        let loss = trainer.step(&mut state, batch, steps)?;
        if saved.elapsed() >= run.save_every {
            snapshot::save(&run.checkpoint, &state, &fingerprint)?;
            saved = Instant::now();
        }
        report(Event::Stepped { step: state.step, examples: batch.len(), loss });
    }

    let mut values = BTreeMap::new();
    for (name, tensor) in state.parameters {
        values.insert(name, pollster::block_on(Values::read(tensor))?);
    }
    let pack = Pack::new(manifest, &values);
    write_atomically(&config.output, &pack.to_bytes())?;
    // A short run never saved one, and one left behind would only repeat the last steps.
    let _ = std::fs::remove_file(&run.checkpoint);
    Ok(Some(pack))
}

struct Trainer<'a> {
    schedule: &'a Schedule,
    base: &'a T5,
    manifest: &'a Manifest,
    corpus: &'a Corpus,
    indexes: Vec<LinkIndex>,
    workers: Workers,
}

impl Trainer<'_> {
    /// Learns from a batch and returns its loss.
    fn step(&self, state: &mut State, batch: &[&Sample], steps: usize) -> Result<f32> {
        // A word or a token passes through T5, and an entity only through the much smaller retriever.
        let cost = |sample: &Sample| {
            let entities = self.corpus.catalogs[sample.catalog].entities.len();
            8 * (sample.request.len() + sample.target.len()) + entities
        };
        let shards = plan::shards(batch, self.schedule.shards, cost);
        let first_seed = (self.schedule.seed << 32) ^ (state.step * self.schedule.shards) as u64;
        let results = self.workers.map((first_seed..).zip(shards), |(seed, shard)| {
            self.gradients(&state.parameters, &shard, batch.len(), Dropout::seeded(seed))
        });
        let (losses, gradients): (Vec<f32>, _) = results.into_iter().collect::<Result<_>>()?;
        let rate = plan::rate(state.step, steps, self.schedule);
        state.descend(gradients, rate, self.schedule, &self.workers)?;
        Ok(losses.iter().sum())
    }

    /// A shard's part of the batch's mean loss, and its gradients.
    fn gradients(
        &self,
        parameters: &Parameters,
        shard: &[&Sample],
        batch_size: usize,
        dropout: Dropout,
    ) -> Result<(f32, Parameters)> {
        // Leaves of its own give each shard a graph of its own, so no thread waits on another's lock.
        let leaf = |(name, tensor): (&String, &namebound_model::Tensor<2>)| {
            (name.clone(), tensor.clone().autodiff().require_grad())
        };
        let leaves: Parameters = parameters.iter().map(leaf).collect();
        let network = Network::trainable(self.base, self.manifest, &leaves, dropout)?;
        let inputs: Vec<_> =
            shard.iter().map(|sample| (&sample.request, &self.indexes[sample.catalog])).collect();
        let targets: Vec<_> = shard.iter().map(|sample| &sample.target[..]).collect();
        let loss = network.loss(&inputs, &targets)? / batch_size as f32;
        let mut all = loss.backward();
        let gradients =
            leaves.into_iter().filter_map(|(name, leaf)| Some((name, leaf.grad_remove(&mut all)?)));
        Ok((loss.into_scalar(), gradients.collect()))
    }
}

fn manifest(
    config: &Config,
    language: &dyn Language,
    corpus: &Corpus,
    files: &Checkpoint,
) -> Manifest {
    let mut manifest = Manifest::default();
    manifest.language.clone_from(&config.language);
    manifest.base.clone_from(&config.base);
    let files = [
        ("config.json", &files.config),
        ("tokenizer.json", &files.tokenizer),
        ("model.safetensors", &files.weights),
    ];
    manifest.base.sha256 =
        files.map(|(name, bytes)| (name.to_owned(), hex(&Sha256::digest(bytes)))).into();
    manifest.architecture.clone_from(&config.architecture);
    let keywords = language.keywords().iter().map(|keyword| keyword.text.clone());
    manifest.labels = Labels::collect(keywords.collect(), &corpus.catalogs);
    manifest.data = (config.data.iter().zip(&corpus.sets))
        .map(|(set, samples)| DataCredit::new(&set.name, &set.credit, &set.licence, samples.len()))
        .collect();
    manifest
}

/// Differs whenever going on from a checkpoint would not continue the same run.
fn fingerprint(manifest: &Manifest, schedule: &Schedule, order: &[&Sample]) -> String {
    let mut hasher = Sha256::new();
    let settings = (&manifest.base.sha256, &manifest.architecture, &manifest.labels, schedule);
    hasher.update(serde_json::to_vec(&settings).expect("settings are plain data"));
    for sample in order {
        hasher.update(
            serde_json::to_vec(&(sample.request.text(), &sample.target))
                .expect("samples are plain data"),
        );
    }
    hex(&hasher.finalize())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
