//! A request as the retriever sees it, and the ranking of entities by it.

use std::collections::HashMap;
use std::sync::Arc;

use namebound_english::{Bm25, Document, bm25, words};
use namebound_entity::{EntityId, Hint, Request, TextGrammar};
use namebound_kernels::dot;

use super::EntityIndex;
use super::terms::term;
use crate::family::bert::Bert;
use crate::tensor::unit;
use crate::{HostMatrix, Result};

/// A longer request is matched by its start.
const MOST_WORDS: usize = 72;
/// A match below this is weak, even if it is the best of its list.
const FAIR_MATCH: f32 = 3.0;

pub(super) struct Ranker {
    pub request: Request,
    pub index: EntityIndex,
    encoder: Option<Arc<Bert>>,
    pub hints: HashMap<EntityId, Hint>,
    /// Each distinct term once.
    pub terms: Vec<Term>,
    pub place_of_term: HashMap<String, usize>,
    /// A unit vector, or nothing if the model has no sentence encoder.
    pub meaning: Vec<f32>,
    familiar_names: usize,
}

pub(super) struct Term {
    pub text: String,
    /// What it means here, like [`Ranker::meaning`].
    pub meaning: Vec<f32>,
}

/// An entity of a list, with the plain evidence for it.
#[derive(Clone)]
pub(super) struct Ranked {
    pub entity: EntityId,
    /// How far down the list it stood, from 0 to 1.
    pub position: f32,
    /// Its BM25 score among the list,
    pub overlap: f32,
    /// and that as a share of the best.
    pub overlap_share: f32,
    /// How likely it is whatever the request says.
    pub weight: f32,
    /// The cosine of its meaning and the request's.
    pub likeness: f32,
}

impl Ranked {
    pub fn relevance(&self) -> f32 {
        self.weight + 0.7 * self.overlap_share + 1.5 * self.likeness
    }
}

/// The best entities of a list.
pub(super) struct Ranking {
    /// Best first.
    pub entities: Vec<Ranked>,
    /// How rare each of the request's terms is in the list.
    pub rarities: Vec<f32>,
}

impl Ranker {
    pub async fn new(
        request: &Request,
        rules: Option<&dyn TextGrammar>,
        index: &EntityIndex,
        encoder: Option<Arc<Bert>>,
        familiar_names: usize,
    ) -> Result<Self> {
        let hints = rules.map_or(Ok(Vec::new()), |rules| rules.hints(request))?;
        let mut hints: HashMap<_, _> = hints.into_iter().map(|hint| (hint.entity, hint)).collect();
        for found in request.values() {
            hints.entry(found.entity).or_insert_with(|| Hint::new(found.entity, 0.7));
        }
        let mut terms = Vec::new();
        let mut place_of_term = HashMap::new();
        let mut pieces = Vec::new();
        let mut spans = Vec::new();
        for word in words(request.text()).take(MOST_WORDS) {
            // The encoder's first row is the mark before the text.
            let start = 1 + pieces.len();
            if let Some(encoder) = &encoder {
                pieces.extend(encoder.tokenize(&word.text)?);
            }
            if let Some(text) = term(&word).filter(|term| !place_of_term.contains_key(term)) {
                place_of_term.insert(text.clone(), terms.len());
                terms.push(Term { text, meaning: Vec::new() });
                spans.push(start..1 + pieces.len());
            }
        }
        let mut meaning = Vec::new();
        if let Some(encoder) = &encoder {
            let states = HostMatrix::read(encoder.encode(&[pieces]).0).await?;
            let rows = states.shape[0];
            meaning = unit(states.mean(0..rows));
            for (term, span) in terms.iter_mut().zip(spans) {
                term.meaning = unit(states.mean(span.start..span.end.min(rows)));
            }
        }
        let request = request.clone();
        let index = index.clone();
        Ok(Self { request, index, encoder, hints, terms, place_of_term, meaning, familiar_names })
    }

    /// The `limit` entities of a list that words and hints favour, in the order of their relevance.
    ///
    /// Only those are read by the sentence encoder, which costs a thousand times as much.
    pub async fn rank(&self, list: &[EntityId], limit: usize) -> Result<Ranking> {
        let Bm25 { scores: overlaps, rarities } = self.bm25(list);
        let best = overlaps.iter().copied().fold(FAIR_MATCH, f32::max);
        let ranked = list.iter().zip(overlaps).enumerate().map(|(at, (&entity, overlap))| Ranked {
            entity,
            position: at as f32 / list.len() as f32,
            overlap,
            overlap_share: overlap / best,
            weight: self.weight(entity),
            likeness: 0.0,
        });
        let mut entities: Vec<Ranked> = ranked.collect();
        let best_first =
            |left: &Ranked, right: &Ranked| right.relevance().total_cmp(&left.relevance());
        entities.sort_by(best_first);
        entities.truncate(limit);
        if let Some(encoder) = &self.encoder {
            let kept: Vec<EntityId> = entities.iter().map(|ranked| ranked.entity).collect();
            self.index.encode(&kept, encoder).await?;
        }
        for ranked in &mut entities {
            ranked.likeness = dot(&self.meaning, self.index.items[ranked.entity].meaning());
        }
        entities.sort_by(best_first);
        Ok(Ranking { entities, rarities })
    }

    fn weight(&self, entity: EntityId) -> f32 {
        let familiarity = |place: usize| 0.5 - 0.3 * place as f32 / self.familiar_names as f32;
        let hinted = self.hints.get(&entity).map_or(0.0, |hint| hint.weight);
        self.index.items[entity].familiar.map_or(0.0, familiarity).max(hinted)
    }

    /// Scores each entity by the request's terms, with the list as the collection.
    fn bm25(&self, list: &[EntityId]) -> Bm25 {
        let document = |&entity: &EntityId| {
            let own = self.index.items[entity].terms();
            // A term of the name counts twice.
            let all = own.name.iter().chain(&own.name).chain(&own.description);
            let matches = all.filter_map(|term| self.place_of_term.get(term).copied());
            Document::new(matches, 1 + 2 * own.name.len() + own.description.len())
        };
        bm25(self.terms.len(), &Vec::from_iter(list.iter().map(document)))
    }
}
