//! A training configuration.

use std::path::{Path, PathBuf};

use namebound_model::published::PublishedNetwork;
use namebound_model::{Architecture, BaseModel, Decoding, EntityText, Pack};
use serde::{Deserialize, Serialize};

use crate::files::{folder_of, read_text};
use crate::{Error, Result};

/// Everything that decides what a pack becomes.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The language to learn.
    pub language: String,
    /// The pack to write.
    pub output: PathBuf,
    /// The pretrained model to adapt.
    pub base: BaseModel,
    /// The model that reads entities for a decoder-only base model, or for a published variant.
    pub encoder: Option<BaseModel>,
    /// A pack to train further, in place of untrained weights.
    pub start_from: Option<PathBuf>,
    /// The sizes of the trained parts.
    #[serde(default)]
    pub architecture: Architecture,
    /// How long and how fast to learn.
    #[serde(default)]
    pub schedule: Schedule,
    /// How a decoder-only pack will search.
    #[serde(default)]
    pub decoding: Decoding,
    /// What to learn from, if there are [weights](Architecture::has_weights).
    #[serde(default)]
    pub data: Vec<DataSet>,
    /// What the pack holds, to show a frozen generator the nearest.
    #[serde(default)]
    pub examples: Vec<ExampleSet>,
    /// A file of the pack's answers that were judged elsewhere, to fit the ranking, the confidence
    /// and its threshold on. It stands in for [`held_out`](Self::held_out).
    pub verdicts: Option<PathBuf>,
    /// What to fit the ranking and the confidence on. It must not be among the data.
    #[serde(default)]
    pub held_out: Vec<TestSet>,
    /// The deviation of the prior on each weight of the confidence.
    #[serde(default = "default_prior")]
    pub confidence_prior: f64,
    /// What to score the finished pack on. It never influences the weights.
    #[serde(default)]
    pub test: Vec<TestSet>,
}

fn default_prior() -> f64 {
    crate::calibrate::DEFAULT_PRIOR
}

/// How long and how fast to learn.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// Decides the first weights, the order of examples and the dropout.
    pub seed: u64,
    /// Passes over the data.
    pub epochs: usize,
    /// Examples in each step.
    pub batch: usize,
    /// Whether an epoch takes the examples of one source in a row. Prompts that start alike then
    /// share a shard, in which their common start is read once.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub group_by_source: bool,
    /// The parts that a batch is cut into, which threads work on side by side.
    pub shards: usize,
    /// The peak learning rate of the base model's adapters.
    pub adapter_rate: f64,
    /// The peak learning rate of everything else.
    pub retriever_rate: f64,
    /// The steps over which the rates rise to their peak.
    pub warmup_steps: usize,
    /// The final share of the run over which the rates fall to almost nothing.
    pub decay_share: f64,
    /// AdamW's weight decay.
    pub weight_decay: f32,
    /// The largest length of a step's gradient.
    pub clip: f32,
    /// For T5, examples whose catalog is larger are skipped, since they cost many times the usual.
    pub max_entities: usize,
    /// The parts of the published system that learn.
    #[serde(skip_serializing_if = "Trained::is_all")]
    pub trains: Trained,
    /// How the base model's frozen weights multiply, if not as exactly as they were published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<LowPrecision>,
}

/// A faster way for frozen weights to multiply on a CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LowPrecision {
    /// In BF16, which needs AVX-512 BF16.
    Bf16,
    /// In eight bits with AVX-512 VNNI, and otherwise in more.
    Int8,
}

/// The parts of the published system that a run trains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trained {
    /// The generator and the retriever, jointly.
    All,
    /// The generator, which meanwhile spells every name.
    Generator,
    /// The retriever, for a generator that stays as it is.
    Retriever,
}

impl Trained {
    fn is_all(&self) -> bool {
        *self == Self::All
    }

    pub(crate) fn changes(self, parameter: &str) -> bool {
        let is_generators = parameter.starts_with(Pack::ADAPTER_PREFIX)
            && !parameter.starts_with(PublishedNetwork::RETRIEVER_PREFIX);
        self.is_all() || is_generators == (self == Self::Generator)
    }
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            seed: 0,
            epochs: 5,
            batch: 24,
            group_by_source: false,
            shards: 2,
            adapter_rate: 3e-3,
            retriever_rate: 9e-4,
            warmup_steps: 40,
            decay_share: 0.625,
            weight_decay: 0.01,
            clip: 5.0,
            max_entities: 130,
            trains: Trained::All,
            precision: None,
        }
    }
}

/// One file of training examples.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DataSet {
    /// Its name in the pack's manifest.
    pub name: String,
    /// Who made it.
    #[serde(default)]
    pub credit: String,
    /// Its licence.
    #[serde(default)]
    pub licence: String,
    /// The file.
    pub examples: PathBuf,
    /// The source of examples that name none. See [`Examples::read`](crate::Examples::read).
    pub source: Option<String>,
    /// How much of the set an epoch takes: 0.5 is half of it, in turn, and 2 is all of it twice.
    #[serde(default = "whole")]
    pub share: f64,
    /// Whether each request is followed by its [definition](crate::Example::definition).
    #[serde(default)]
    pub definitions: bool,
}

fn whole() -> f64 {
    1.0
}

/// One file of examples for prompts.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExampleSet {
    /// Its name in the pack's manifest.
    pub name: String,
    /// Who made it.
    #[serde(default)]
    pub credit: String,
    /// Its licence.
    #[serde(default)]
    pub licence: String,
    /// The file.
    pub examples: PathBuf,
}

/// One file of examples to score on.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TestSet {
    /// The start of its scores' names in the pack's manifest.
    pub name: String,
    /// The file.
    pub examples: PathBuf,
    /// The source of examples that name none.
    pub source: Option<String>,
    /// Whether a query must agree on DISTINCT to be right.
    #[serde(default)]
    pub keep_distinct: bool,
    /// Whether a query is right if its result is [useful](crate::BuiltInJudge::useful).
    #[serde(default)]
    pub useful: bool,
    /// Keeps only the examples whose source has one of these names, such as `zoo` for
    /// `zoo.sqlite`. No data set then trains on such a source.
    #[serde(default)]
    pub only: Vec<String>,
}

impl Config {
    /// Reads a TOML file. Packs and verdicts are relative to it, and so are the example files unless
    /// `data_folder` is given. With `start_from` and no `base`, that pack supplies the models and
    /// sizes that the file leaves out.
    pub fn read(path: &Path, data_folder: Option<&Path>) -> Result<Self> {
        let text = read_text(path)?;
        let parsed = match completed(path, &text)? {
            Some(table) => table.try_into(),
            None => toml::from_str(&text),
        };
        let mut config: Self = parsed.map_err(|error| Error::content(path, error))?;
        if let Some(rule) = config.broken_rule() {
            return Err(Error::content(path, rule));
        }
        config.output = folder_of(path).join(&config.output);
        config.start_from = config.start_from.map(|pack| folder_of(path).join(pack));
        // A pack that is not there yet is reported when the run needs it.
        if let Some(Ok(pack)) = config.start_from.as_deref().map(namebound::read_pack) {
            config.keep_inputs_of(&pack.manifest().architecture);
        }
        config.verdicts = config.verdicts.map(|file| folder_of(path).join(file));
        let training = config.data.iter_mut().map(|set| &mut set.examples);
        let shown = config.examples.iter_mut().map(|set| &mut set.examples);
        let scored = config.held_out.iter_mut().chain(&mut config.test);
        for file in training.chain(shown).chain(scored.map(|set| &mut set.examples)) {
            *file = data_folder.unwrap_or(folder_of(path)).join(&*file);
        }
        Ok(config)
    }

    /// A pack that is trained further goes on reading the histories and comments that it read.
    fn keep_inputs_of(&mut self, earlier: &Architecture) {
        self.architecture.history |= earlier.history;
        if (earlier.reads, self.architecture.reads) == (EntityText::Comment, EntityText::Name) {
            self.architecture.reads = EntityText::Comment;
        }
    }

    /// The names of the sources that are kept out of training.
    pub(crate) fn reserved_sources(&self) -> Vec<String> {
        self.held_out.iter().chain(&self.test).flat_map(|set| set.only.clone()).collect()
    }

    fn broken_rule(&self) -> Option<&'static str> {
        let schedule = &self.schedule;
        let positive = |value: f64| value > 0.0 && value.is_finite();
        let learns = self.architecture.has_weights();
        let shown = self.architecture.text.as_ref().map_or(0, |text| text.examples);
        let rules = [
            (!learns || !self.data.is_empty(), "there must be at least one [[data]] table"),
            (
                learns || self.data.is_empty() && self.start_from.is_none(),
                "with no adapted_layers and no entity_tokens, nothing learns from [[data]] or start_from",
            ),
            (
                self.examples.is_empty() == (shown == 0),
                "[[examples]] tables and a number of examples in [architecture.text] need each other",
            ),
            (shown == 0 || !learns, "examples need adapted_layers = 0 and entity_tokens = false"),
            (
                self.verdicts.is_none() || self.held_out.is_empty(),
                "there can be verdicts or [[held_out]] tables, and not both",
            ),
            (
                self.data.iter().all(|set| positive(set.share) && set.share <= 1e3),
                "a share must be above 0 and at most 1000",
            ),
            ((1..=10_000).contains(&schedule.epochs), "epochs must be from 1 to 10000"),
            (schedule.batch > 0 && schedule.shards > 0, "batch and shards must be at least 1"),
            (
                positive(schedule.adapter_rate) && positive(schedule.retriever_rate),
                "the learning rates must be above 0",
            ),
            (
                positive(schedule.decay_share) && schedule.decay_share <= 1.0,
                "decay_share must be above 0 and at most 1",
            ),
            (
                self.decoding.is_valid(),
                "max_beam and max_pieces must be at least 1, and bonuses and penalties numbers",
            ),
            (
                self.held_out.iter().all(|held| {
                    !held.only.is_empty()
                        || self.data.iter().all(|set| set.examples != held.examples)
                }),
                "a [[held_out]] file cannot be among the [[data]], unless it has only some sources",
            ),
            (
                (0.01..=10.0).contains(&self.confidence_prior),
                "confidence_prior must be from 0.01 to 10",
            ),
            (
                schedule.trains.is_all()
                    || self
                        .architecture
                        .published
                        .as_ref()
                        .is_some_and(|it| it.retriever.is_some()),
                "trains needs a retriever in [architecture.published]",
            ),
            (positive(schedule.clip.into()), "clip must be above 0"),
            ((0.0..=1.0).contains(&schedule.weight_decay), "weight_decay must be from 0 to 1"),
        ];
        rules.into_iter().find(|(kept, _)| !kept).map(|(_, rule)| rule)
    }
}

/// A configuration with no base model, completed from the pack that it starts from. `None` for
/// any other.
fn completed(path: &Path, text: &str) -> Result<Option<toml::Table>> {
    let own: toml::Table = text.parse().map_err(|error| Error::content(path, error))?;
    let start = own.get("start_from").and_then(toml::Value::as_str);
    let Some(start) = start.filter(|_| !own.contains_key("base")) else { return Ok(None) };
    let pack = namebound::read_pack(&folder_of(path).join(start))?;
    let mut tables =
        toml::Table::try_from(pack.manifest()).map_err(|error| Error::content(path, error))?;
    // Another encoder shares nothing with the pack's, least of all its digests.
    let kept = |key: &str| key == "encoder" && !own.contains_key(key);
    tables.retain(|key, _| ["base", "architecture", "decoding"].contains(&key) || kept(key));
    Ok(Some(overlay(tables, own)))
}

fn overlay(mut below: toml::Table, above: toml::Table) -> toml::Table {
    for (key, value) in above {
        let value = match (below.remove(&key), value) {
            (Some(toml::Value::Table(old)), toml::Value::Table(new)) => overlay(old, new).into(),
            (_, value) => value,
        };
        below.insert(key, value);
    }
    below
}
