//! The evidence that the retriever gets for each entity of a menu.
//!
//! A pack is trained on these exact numbers. Changing one needs a new pack format.

use namebound_entity::EntityId;
use namebound_kernels::dot;

use super::index::Item;
use super::ranker::{Ranked, Ranker, Ranking};
use crate::Labels;

/// The numbers for each entity, before its traits.
pub(super) const EVIDENCE: usize = 14;
/// The numbers for each pair of an entity and a term of the request.
pub(super) const LINKS: usize = 5;
/// A description says what matters most in this many terms.
const OPENING_TERMS: usize = 8;
/// The rarity of a term that one entity in some fifty has.
const USUAL_RARITY: f32 = 4.0;

/// One entity on one menu of one request. It gets a row of the dynamic vocabulary.
pub(super) struct Entry {
    /// The request's position in the batch.
    pub request: usize,
    pub entity: EntityId,
    /// How far its relevance is below the menu's best. An untrained retriever scores by this.
    pub lag: f32,
    /// [`EVIDENCE`] numbers, then 0 or 1 for each of [`Labels::traits`].
    pub evidence: Vec<f32>,
    /// For each term of the request.
    pub links: Vec<[f32; LINKS]>,
}

impl Ranker {
    pub fn entries(&self, request: usize, ranking: &Ranking, labels: &Labels) -> Vec<Entry> {
        let all = &ranking.entities;
        let best_likeness = all.iter().map(|ranked| ranked.likeness).fold(0.0, f32::max);
        let entry = |(rank, ranked): (usize, &Ranked)| {
            let item = &self.index.items[ranked.entity];
            let terms = item.terms();
            let links = self.links(item, &ranking.rarities);
            let opening = &terms.description[..terms.description.len().min(OPENING_TERMS)];
            let evidence: [f32; EVIDENCE] = [
                (ranked.overlap / 10.0).min(2.0),
                ranked.overlap_share,
                ranked.likeness,
                ranked.likeness - best_likeness,
                1.0 / (1.0 + rank as f32),
                ranked.weight,
                self.coverage(&terms.name),
                self.coverage(opening),
                f32::from(self.quotes(item)),
                f32::from(item.familiar.is_some()),
                links.iter().map(|link| link[LINKS - 1]).fold(0.0, f32::max),
                (all.len() as f32).ln() / 4.0,
                (terms.description.len() as f32).ln_1p() / 4.0,
                ranked.position,
            ];
            let mut traits = vec![0.0; labels.traits.len()];
            let hinted =
                self.hints.get(&ranked.entity).into_iter().flat_map(Labels::traits_of_hint);
            let hinted = hinted.filter_map(|tag| labels.place_of(&tag));
            item.traits.iter().copied().chain(hinted).for_each(|place| traits[place] = 1.0);
            let lag = all[0].relevance() - ranked.relevance();
            Entry {
                request,
                entity: ranked.entity,
                lag,
                evidence: [&evidence[..], &traits].concat(),
                links,
            }
        };
        all.iter().enumerate().map(entry).collect()
    }

    fn links(&self, item: &Item, rarities: &[f32]) -> Vec<[f32; LINKS]> {
        let own = item.terms();
        let links = self.terms.iter().zip(rarities).map(|(term, rarity)| {
            let place = own.description.iter().position(|own| *own == term.text);
            let starts = |long: &str, short: &str| short.len() > 2 && long.starts_with(short);
            [
                f32::from(own.name.contains(&term.text)),
                f32::from(
                    own.name.iter().any(|own| starts(own, &term.text) || starts(&term.text, own)),
                ),
                place.map_or(0.0, |_| (rarity / USUAL_RARITY).min(1.5)),
                f32::from(place.is_some_and(|place| place < OPENING_TERMS)),
                dot(&term.meaning, item.meaning()),
            ]
        });
        links.collect()
    }

    /// The share of some terms that the request has.
    fn coverage(&self, terms: &[String]) -> f32 {
        let found = terms.iter().filter(|term| self.place_of_term.contains_key(*term));
        found.count() as f32 / terms.len().max(1) as f32
    }

    /// Whether the request spells the name or an alias, as a word of its own.
    fn quotes(&self, item: &Item) -> bool {
        let text = self.request.text();
        let in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
        [&item.name].into_iter().chain(&item.aliases).any(|name| {
            text.match_indices(name).any(|(at, _)| {
                !text[..at].ends_with(in_name) && !text[at + name.len()..].starts_with(in_name)
            })
        })
    }
}
