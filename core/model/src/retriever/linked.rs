//! The default retriever: cross-attention guided by link features.

use burn::tensor::Tensor;
use namebound_entity::{Catalog, Request};
use namebound_kernels::{Edges, matrix};

use super::graph::relation_count;
use super::index::{Describer, LinkIndex};
use super::layer::{Batch, Layer, Wiring};
use super::links::{FEATURES, Features};
use crate::layers::{LayerNorm, Linear, Projection};
use crate::parameters::{Start, Supply};
use crate::t5::T5;
use crate::{
    Dropout, Encodings, Generator, Manifest, Reading, Result, Retrieved, Retriever, Segments,
};

/// Keeps the retriever's feedback below the size of T5's final states.
const FEEDBACK_SIZE: f32 = 0.3;

/// One request's features, `[entities][words + 1]`.
type Links = Vec<Vec<Features>>;

/// A retriever in which entities attend to the request, then to each other along their links, and
/// the request then attends to the entities. Its cost is linear in the size of the catalog.
pub struct LinkRetriever {
    describer: Describer,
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
    dropout: Dropout,
}

impl LinkRetriever {
    pub(crate) fn new(
        base: &T5,
        manifest: &Manifest,
        supply: &mut Supply,
        dropout: Dropout,
    ) -> Result<Self> {
        let sizes = &manifest.architecture;
        let labels = &manifest.labels;
        let width = sizes.width;
        let outer = base.width();
        let relations = relation_count(&labels.links);
        let layer = |at| Layer::new(supply, &format!("retriever.layer.{at}"), sizes, relations);
        let layers = (0..sizes.layers).map(layer).collect::<Result<_>>()?;
        let faint = Start::Normal { deviation: 0.04 };
        let clear = Start::Normal { deviation: 0.25 };
        Ok(Self {
            describer: Describer {
                pieces: base.pieces.clone(),
                encoder: base.encoder.clone(),
                reads: sizes.reads,
                linking: sizes.linking,
                labels: labels.clone(),
                device: base.device().clone(),
            },
            hint: Linear::starting(supply, "retriever.hint", 2 * FEATURES, outer, faint)?,
            description: Linear::new(supply, "retriever.description", 2 * outer, width)?,
            evidence: Linear::starting(
                supply,
                "retriever.evidence",
                labels.traits.len() + FEATURES,
                width,
                clear,
            )?,
            word: Projection::new(supply, "retriever.word", outer, width)?,
            layers,
            entity_norm: LayerNorm::new(supply, "retriever.entity_norm", width)?,
            word_norm: LayerNorm::new(supply, "retriever.word_norm", width)?,
            word_row: Linear::new(supply, "retriever.word_row", width, width)?,
            feedback: Linear::starting(
                supply,
                "retriever.feedback",
                width,
                outer,
                Start::Constant(0.0),
            )?,
            dropout,
        })
    }

    fn link(&self, request: &Request, index: &LinkIndex) -> Result<Links> {
        let mut links = index.names.link(request, &self.describer.pieces)?;
        // Training hides some words' links, so that the model can also do without.
        let hidden = self.dropout.draw(request.len(), 0.05).unwrap_or_default();
        for word in (0..hidden.len()).filter(|&word| hidden[word]) {
            links.iter_mut().for_each(|row| row[word] = Features::default());
        }
        Ok(links)
    }

    fn wire(&self, indexes: &[&LinkIndex], links: &[Links], words: Segments) -> Batch {
        let entities = Segments::new(indexes.iter().map(|index| index.names.len()));
        let mut to_words = Edges::new(FEATURES);
        let mut to_entities = Edges::new(FEATURES);
        let mut graph = Edges::new(relation_count(&self.describer.labels.links));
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
            [to_words, graph, to_entities].map(|edges| Wiring::new(edges, &self.describer.device));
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
        self.hint.forward(matrix(strongest.concat().concat(), shape, &self.describer.device))
    }

    fn entity_states(&self, indexes: &[&LinkIndex], links: &[Links], batch: &Batch) -> Tensor<2> {
        let described =
            Tensor::cat(indexes.iter().map(|index| index.descriptions.clone()).collect(), 0);
        let [count, columns] = described.dims();
        let text = 2 * self.describer.pieces.width();
        let strongest =
            links.iter().flatten().flat_map(|row| row.iter().fold(Features::default(), stronger));
        let strongest = matrix(strongest.collect(), [count, FEATURES], &self.describer.device);
        let evidence =
            Tensor::cat(vec![described.clone().narrow(1, text, columns - text), strongest], 1);
        let text = self.dropout.columns(described.narrow(1, 0, text), &batch.entities, 0.25);
        self.description.forward(text) + self.evidence.forward(evidence)
    }
}

impl Retriever for LinkRetriever {
    type Index = LinkIndex;

    fn index(&self, catalog: &Catalog) -> Result<LinkIndex> {
        self.index_with(catalog, &Encodings::default())
    }

    fn index_with(&self, catalog: &Catalog, encodings: &Encodings) -> Result<LinkIndex> {
        self.describer.index(catalog, encodings)
    }

    fn direction(&self, word: &str) -> Result<Option<Vec<f32>>> {
        self.describer.pieces.direction(word).map(Some)
    }

    fn retrieve(
        &self,
        batch: &[(&Request, &LinkIndex)],
        generator: &dyn Generator,
    ) -> Result<Retrieved> {
        let links = batch.iter().map(|(request, index)| self.link(request, index));
        let links = links.collect::<Result<Vec<_>>>()?;
        let (requests, indexes): (Vec<&Request>, Vec<&LinkIndex>) = batch.iter().copied().unzip();
        let batch = self.wire(&indexes, &links, Reading::word_rows(&requests));

        let reading = generator.read(&requests, Some(self.hints(&indexes, &links, &batch)))?;
        let start = [
            self.entity_states(&indexes, &links, &batch),
            self.word.forward(reading.word_states()),
        ];
        let mut gazes = Vec::new();
        let [entities, words] = self
            .layers
            .iter()
            .fold(start, |states, layer| layer.forward(states, &batch, &self.dropout, &mut gazes));

        let words = self.word_norm.forward(words);
        let rows = vec![self.entity_norm.forward(entities), self.word_row.forward(words.clone())];
        let reading = reading.add_to_words(self.feedback.forward(words) * FEEDBACK_SIZE);
        Ok(Retrieved { gazes, ..Retrieved::new(reading, batch.entities, Tensor::cat(rows, 0)) })
    }
}

fn stronger(left: Features, right: &Features) -> Features {
    std::array::from_fn(|at| left[at].max(right[at]))
}
