//! What the retriever keeps of a catalog: everything that needs no request and no trained weight.

use std::collections::BTreeMap;

use burn::tensor::Tensor;
use namebound_entity::{Catalog, Entity, EntityId, name_words};
use namebound_kernels::{indices, matrix, normalize};
use namebound_search::{EmbeddingCache, TextKey};

use super::comment::Comment;
use super::graph;
use super::links::Names;
use crate::family::t5::{Stack, T5Tokenizer};
use crate::layers::LAYER_NORM;
use crate::tensor::mean_rows;
use crate::{Device, EntityText, HostMatrix, Labels, Linking, Result, Segments};

/// The encoder reads this much of a name or description.
const MAX_PIECES: usize = 48;
/// Texts are encoded this many at a time, which bounds the memory that a large catalog needs.
const TEXTS_PER_PASS: usize = 128;

/// A catalog as a [`LinkRetriever`](super::LinkRetriever) sees it.
pub struct LinkIndex {
    /// `[entities, 2 * T5's width + traits]`: pooled encoder states, name embeddings, 0/1 traits.
    pub(super) descriptions: Tensor<2>,
    pub(super) names: Names,
    pub(super) neighbours: Vec<BTreeMap<EntityId, Vec<f32>>>,
}

/// The frozen parts that descriptions pass through.
pub(super) struct EntityEncoder {
    pub pieces: std::sync::Arc<T5Tokenizer>,
    pub encoder: Stack,
    pub reads: EntityText,
    pub linking: Linking,
    pub labels: Labels,
    pub device: Device,
}

impl EntityEncoder {
    pub async fn index(&self, catalog: &Catalog, cache: &EmbeddingCache) -> Result<LinkIndex> {
        let entities = &catalog.entities;
        let comments = entities.iter().map(|entity| match self.reads {
            EntityText::Comment => Comment::of(entity, &self.pieces),
            _ => Ok(Comment::default()),
        });
        let comments = comments.collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(entities.iter().map(|entity| name_words(&entity.name)));
        let mut vectors = self.vectors(entities, &names, cache).await?;
        if comments.iter().any(|comment| !comment.heading.is_empty()) {
            let headings = comments.iter().zip(names).map(|(comment, name)| {
                if comment.heading.is_empty() { name } else { comment.heading.clone() }
            });
            let headings = self.vectors(entities, &Vec::from_iter(headings), cache).await?;
            let shares = comments.iter().map(Comment::share).collect();
            let shares = matrix(shares, [entities.len(), 1], &self.device);
            for (own, heading) in vectors.iter_mut().zip(headings) {
                *own = self.unit(own.clone() + (heading - own.clone()) * shares.clone());
            }
        }
        let traits = entities.iter().flat_map(|entity| self.traits(entity)).collect();
        let traits = matrix(traits, [entities.len(), self.labels.traits.len()], &self.device);
        Ok(LinkIndex {
            descriptions: Tensor::cat(vectors.into_iter().chain([traits]).collect(), 1),
            names: Names::new(catalog, &comments, &self.pieces, self.linking)?,
            neighbours: graph::neighbours(catalog, &self.labels.links),
        })
    }

    /// The pooled encoder states and the mean embeddings of entities that go by these words.
    async fn vectors(
        &self,
        entities: &[Entity],
        words: &[Vec<String>],
        cache: &EmbeddingCache,
    ) -> Result<[Tensor<2>; 2]> {
        let mut texts = Vec::new();
        let mut text_of_entity = Vec::new();
        let mut embeddings = Vec::new();
        let mut seen = BTreeMap::new();
        for (entity, words) in entities.iter().zip(words) {
            let mut ids = self.pieces.of_text(&words.join(" "))?;
            embeddings.extend(self.pieces.mean_embedding(&ids));
            if self.reads == EntityText::Description {
                ids.extend(self.pieces.of_text(&format!(": {}", entity.description))?);
            }
            ids.truncate(MAX_PIECES);
            // Names such as `id` recur in every table, and are encoded once.
            text_of_entity.push(*seen.entry(ids).or_insert_with_key(|ids| {
                texts.push(ids.clone());
                texts.len() - 1
            }));
        }
        let encoded = self.embed(&texts, cache).await?;
        Ok([
            self.unit(encoded).select(0, indices(text_of_entity, &self.device)),
            self.unit(matrix(embeddings, [entities.len(), self.pieces.width()], &self.device)),
        ])
    }

    fn unit(&self, rows: Tensor<2>) -> Tensor<2> {
        normalize(rows, Tensor::ones([1, self.pieces.width()], &self.device), LAYER_NORM)
    }

    fn traits(&self, entity: &Entity) -> Vec<f32> {
        let own: Vec<String> = Labels::traits_of(entity).collect();
        self.labels.traits.iter().map(|label| f32::from(own.contains(label))).collect()
    }

    /// A vector for each text. Only those that the cache lacks are computed.
    async fn embed(&self, texts: &[Vec<u32>], cache: &EmbeddingCache) -> Result<Tensor<2>> {
        let key = |text: usize| {
            TextKey::new(&Vec::from_iter(texts[text].iter().flat_map(|id| id.to_le_bytes())))
        };
        let width = self.pieces.width();
        let mut vectors = Vec::from_iter((0..texts.len()).map(|text| cache.get(&key(text), width)));
        let unknown = Vec::from_iter((0..texts.len()).filter(|&text| vectors[text].is_none()));
        for some in unknown.chunks(TEXTS_PER_PASS) {
            let rows = self.encode(&Vec::from_iter(some.iter().map(|&text| texts[text].clone())));
            let rows = HostMatrix::read(rows).await?;
            for (row, &text) in some.iter().enumerate() {
                cache.insert(key(text), vectors[text].insert(rows.row(row).into()).clone());
            }
        }
        let numbers = Vec::from_iter(vectors.into_iter().flatten()).concat();
        Ok(matrix(numbers, [texts.len(), width], &self.device))
    }

    /// The mean encoder state of each text, without that of its end mark.
    fn encode(&self, texts: &[Vec<u32>]) -> Tensor<2> {
        let mut ids = Vec::new();
        let mut groups = Vec::new();
        for (group, text) in texts.iter().enumerate() {
            ids.extend(text.iter().chain([&self.pieces.end]));
            groups.extend(text.iter().map(|_| group).chain([texts.len()]));
        }
        let sequences = Segments::new(texts.iter().map(|text| text.len() + 1));
        let states = self.encoder.encode(self.pieces.embed(&ids, &self.device), &sequences);
        mean_rows(states, &groups, texts.len() + 1).narrow(0, 0, texts.len())
    }
}
