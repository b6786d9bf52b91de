//! The default retriever: cross-attention guided by link features.

mod comment;
mod graph;
mod history;
mod index;
mod layer;
mod links;

use burn::tensor::Tensor;
use namebound_entity::{Catalog, Request};
use namebound_kernels::{Edges, matrix};
use namebound_search::{BoundRequest, EmbeddingCache, Retrieved, Retriever};

use self::graph::relation_count;
use self::history::HistoryInputs;
use self::index::EntityEncoder;
pub use self::index::LinkIndex;
use self::layer::{Batch, Layer};
use self::links::{FEATURES, Features};
use crate::family::t5::{EncoderOutput, T5};
use crate::layers::{EdgeFeatures, Init, LayerNorm, Linear, Projection, VarBuilder};
use crate::{Dropout, EntityRows, Manifest, Result, Segments};

/// Keeps the retriever's feedback below the size of T5's final states.
const FEEDBACK_SIZE: f32 = 0.3;

/// One request's features, `[entities][words + 1]`.
type Links = Vec<Vec<Features>>;

/// A retriever in which entities attend to the request, then to each other along their links, and
/// the request then attends to the entities. Its cost is linear in the size of the catalog.
pub struct LinkRetriever {
    entity_encoder: EntityEncoder,
    /// The generator's T5. Entities attend to its encoder's states of the request.
    generator: T5,
    /// From a word's strongest links to a hint for the generator.
    hint: Linear,
    description: Linear,
    /// From an entity's traits and strongest links.
    evidence: Linear,
    word: Projection,
    layers: Vec<Layer>,
    entity_norm: LayerNorm,
    word_norm: LayerNorm,
    word_row: Linear,
    /// From a word's final state back into the generator's.
    feedback: Linear,
    history: Option<HistoryInputs>,
    dropout: Dropout,
}

impl LinkRetriever {
    /// The parameter whose first columns are one for each trait.
    pub const TRAIT_COLUMNS: &str = "retriever.evidence.weight";

    pub(crate) fn new(
        base: &T5,
        generator: &T5,
        manifest: &Manifest,
        vars: &mut VarBuilder,
        dropout: Dropout,
    ) -> Result<Self> {
        let sizes = &manifest.architecture;
        let labels = &manifest.labels;
        let width = sizes.width;
        let outer = base.width();
        let relations = relation_count(&labels.links);
        let layer = |at| Layer::new(vars, &format!("retriever.layer.{at}"), sizes, relations);
        let layers = (0..sizes.layers).map(layer).collect::<Result<_>>()?;
        let faint = Init::Normal { deviation: 0.04 };
        let clear = Init::Normal { deviation: 0.25 };
        Ok(Self {
            entity_encoder: EntityEncoder {
                pieces: base.pieces.clone(),
                encoder: base.encoder.clone(),
                reads: sizes.reads,
                linking: sizes.linking,
                labels: labels.clone(),
                device: base.device().clone(),
            },
            generator: generator.clone(),
            hint: Linear::starting(vars, "retriever.hint", 2 * FEATURES, outer, faint)?,
            description: Linear::new(vars, "retriever.description", 2 * outer, width)?,
            evidence: Linear::starting(
                vars,
                "retriever.evidence",
                labels.traits.len() + FEATURES,
                width,
                clear,
            )?,
            word: Projection::new(vars, "retriever.word", outer, width)?,
            layers,
            entity_norm: LayerNorm::new(vars, "retriever.entity_norm", width)?,
            word_norm: LayerNorm::new(vars, "retriever.word_norm", width)?,
            word_row: Linear::new(vars, "retriever.word_row", width, width)?,
            feedback: Linear::starting(
                vars,
                "retriever.feedback",
                width,
                outer,
                Init::Constant(0.0),
            )?,
            history: sizes.history.then(|| HistoryInputs::new(vars, outer, width)).transpose()?,
            dropout,
        })
    }

    fn link(&self, request: &Request, index: &LinkIndex) -> Result<Links> {
        let mut links = index.names.link(request, &self.entity_encoder.pieces)?;
        // Training hides some words' links, so that the model can also do without.
        let hidden = self.dropout.draw(request.len(), 0.05).unwrap_or_default();
        for word in (0..hidden.len()).filter(|&word| hidden[word]) {
            links.iter_mut().for_each(|row| row[word] = Features::default());
        }
        history::link_recap(request, &mut links);
        Ok(links)
    }

    fn wire(&self, indexes: &[&LinkIndex], links: &[Links], words: Segments) -> Batch {
        let entities = Segments::new(indexes.iter().map(|index| index.names.len()));
        let mut to_words = Edges::new(FEATURES);
        let mut to_entities = Edges::new(FEATURES);
        let mut graph = Edges::new(relation_count(&self.entity_encoder.labels.links));
        for (at, (index, links)) in indexes.iter().zip(links).enumerate() {
            for (row, neighbours) in links.iter().zip(&index.neighbours) {
                words.of(at).zip(row).for_each(|(word, features)| to_words.push(word, features));
                to_words.end_query();
                for (neighbour, relations) in neighbours {
                    graph.push(entities.of(at).start + neighbour, relations);
                }
                graph.end_query();
            }
            for word in 0..words.of(at).len() {
                entities
                    .of(at)
                    .zip(links)
                    .for_each(|(entity, row)| to_entities.push(entity, &row[word]));
                to_entities.end_query();
            }
        }
        let [entities_to_words, entities_to_entities, words_to_entities] =
            [to_words, graph, to_entities]
                .map(|edges| EdgeFeatures::new(edges, &self.entity_encoder.device));
        Batch { entities, words, entities_to_words, entities_to_entities, words_to_entities }
    }

    /// For each word, its strongest links to entities without a parent and to those with one.
    fn hints(&self, indexes: &[&LinkIndex], links: &[Links], batch: &Batch) -> Tensor<2> {
        let mut strongest = vec![[Features::default(); 2]; batch.words.total()];
        for ((index, links), words) in indexes.iter().zip(links).zip(batch.words.iter()) {
            for (entity, row) in links.iter().enumerate() {
                let level = usize::from(index.names.has_parent(entity));
                for (strongest, features) in strongest[words.clone()].iter_mut().zip(row) {
                    strongest[level] = stronger(strongest[level], features);
                }
            }
        }
        let shape = [strongest.len(), 2 * FEATURES];
        self.hint.forward(matrix(strongest.concat().concat(), shape, &self.entity_encoder.device))
    }

    fn entity_states(
        &self,
        requests: &[&Request],
        indexes: &[&LinkIndex],
        links: &[Links],
        batch: &Batch,
    ) -> Tensor<2> {
        let described =
            Tensor::cat(indexes.iter().map(|index| index.descriptions.clone()).collect(), 0);
        let [count, columns] = described.dims();
        let text = 2 * self.entity_encoder.pieces.width();
        let typed = requests
            .iter()
            .zip(links)
            .flat_map(|(request, links)| links.iter().map(move |row| &row[..request.typed_len()]));
        let strongest = typed.flat_map(|row| row.iter().fold(Features::default(), stronger));
        let strongest = matrix(strongest.collect(), [count, FEATURES], &self.entity_encoder.device);
        let evidence =
            Tensor::cat(vec![described.clone().narrow(1, text, columns - text), strongest], 1);
        let text = self.dropout.columns(described.narrow(1, 0, text), &batch.entities, 0.25);
        self.description.forward(text) + self.evidence.forward(evidence)
    }

    /// Encodes a batch of requests, and makes the rows that extend the generator's vocabulary.
    pub(super) fn rows(&self, batch: &[(&Request, &LinkIndex)]) -> Result<EntityRows> {
        let links = batch.iter().map(|(request, index)| self.link(request, index));
        let links = links.collect::<Result<Vec<_>>>()?;
        let (requests, indexes): (Vec<&Request>, Vec<&LinkIndex>) = batch.iter().copied().unzip();
        let batch = self.wire(&indexes, &links, EncoderOutput::word_rows(&requests));

        let mut hints = self.hints(&indexes, &links, &batch);
        let mut entities = self.entity_states(&requests, &indexes, &links, &batch);
        let has_follow_up = requests.iter().any(|request| request.recap().is_some());
        if let Some(history) = self.history.as_ref().filter(|_| has_follow_up) {
            hints = hints + history.of_words(&requests);
            entities = entities + history.of_entities(&requests, &links);
        }
        let encoded = self.generator.read(&requests, Some(hints), &self.dropout)?;
        let start = [entities, self.word.forward(encoded.word_states())];
        let mut attention_inputs = Vec::new();
        let [entities, words] = self.layers.iter().fold(start, |states, layer| {
            layer.forward(states, &batch, &self.dropout, &mut attention_inputs)
        });

        let words = self.word_norm.forward(words);
        let rows = vec![self.entity_norm.forward(entities), self.word_row.forward(words.clone())];
        let encoded = encoded.add_to_words(self.feedback.forward(words) * FEEDBACK_SIZE);
        let rows = Tensor::cat(rows, 0);
        Ok(EntityRows { encoded, entities: batch.entities, rows, attention: attention_inputs })
    }
}

impl Retriever for LinkRetriever {
    type Index = LinkIndex;
    type Rows = EntityRows;

    async fn index(
        &self,
        catalog: &Catalog,
        cache: &EmbeddingCache,
    ) -> namebound_search::Result<LinkIndex> {
        Ok(self.entity_encoder.index(catalog, cache).await?)
    }

    async fn retrieve(
        &self,
        batch: &[(&BoundRequest<'_>, &LinkIndex)],
    ) -> namebound_search::Result<Retrieved<EntityRows>> {
        let batch = Vec::from_iter(batch.iter().map(|&(bound, index)| (bound.request, index)));
        Ok(Retrieved { picks: Vec::new(), rows: self.rows(&batch)? })
    }

    fn embed_word(&self, word: &str) -> namebound_search::Result<Option<Vec<f32>>> {
        Ok(Some(self.entity_encoder.pieces.direction(word)?))
    }
}

fn stronger(left: Features, right: &Features) -> Features {
    std::array::from_fn(|at| left[at].max(right[at]))
}
