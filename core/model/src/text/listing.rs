//! Choosing the entities that a prompt describes.

use std::collections::BTreeSet;

use namebound_entity::{EntityId, TextGrammar};

use super::ranker::{Ranked, Ranker};
use crate::Result;

/// For each entity that is listed, this many are weighed by their meaning.
const WEIGHED_PER_LISTED: usize = 5;
/// One listed entity in this many is a utility or a table that brings its members.
const LISTED_PER_HOLDER: usize = 6;
/// A member gains this share of its holder's relevance.
const HOLDER_SHARE: f32 = 0.8;

impl Ranker {
    /// The `count` entities that best fit the request, best first.
    pub async fn nearest(
        &self,
        count: usize,
        rules: Option<&dyn TextGrammar>,
    ) -> Result<Vec<EntityId>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let items = &self.index.items;
        let mut reachable: BTreeSet<EntityId> = self.hints.keys().copied().collect();
        for (rules, opening) in rules.into_iter().flat_map(|it| [(it, ""), (it, " ")]) {
            reachable.extend(rules.names(&self.request, opening)?);
        }
        if reachable.is_empty() || rules.is_none() {
            reachable.extend(0..items.len());
        }
        let weighed = WEIGHED_PER_LISTED * count;
        let ranking = self.rank(&Vec::from_iter(reachable.iter().copied()), weighed).await?;
        let scored = |ranked: &Ranked| (ranked.relevance(), ranked.entity);
        let mut pool: Vec<(f32, EntityId)> = ranking.entities.iter().map(scored).collect();
        let holders = pool.iter().copied().filter(|&(_, entity)| items[entity].parent.is_none());
        let holders: Vec<_> = holders.take(count.div_ceil(LISTED_PER_HOLDER)).collect();
        for &(relevance, holder) in &holders {
            let members = (holder..items.len()).filter(|&id| items[id].parent == Some(holder));
            let members = self.rank(&Vec::from_iter(members), weighed).await?.entities;
            // Half, because their words were weighed among far fewer than the others' were.
            let share = |ranked: &Ranked| {
                (HOLDER_SHARE * relevance + ranked.relevance() / 2.0, ranked.entity)
            };
            pool.extend(members.iter().map(share));
        }
        pool.sort_by(|left, right| right.0.total_cmp(&left.0));
        let mut seen = BTreeSet::new();
        let entities = holders.into_iter().chain(pool).map(|(_, entity)| entity);
        Ok(entities.filter(|&entity| seen.insert(entity)).take(count).collect())
    }
}
