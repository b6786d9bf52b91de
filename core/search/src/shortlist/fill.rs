//! From a cluster to the entities that the retriever is shown.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::{Catalog, EntityId};

use super::Shortlist;
use super::clusters::best;
use super::families::Families;
use super::relevance::Relevance;

/// Neighbours are added while the list stays within this many entities.
const ROOM: usize = 80;
/// A family that does not fit whole keeps this many members, beside the ends of its links.
const FEW: usize = 6;
/// This many of each family's neighbours are weighed for a place.
const MOST_NEIGHBOURS: usize = 32;
/// What a neighbour gains for each listed family beside it, and loses for each link to the cluster.
const TIE: f32 = 0.5;
const DISTANCE: f32 = 1.5;
/// The most families that are listed for a link that only names suggest.
const MOST_GUESSES: usize = 2;
/// The relevance for a holder at which the request counts as naming it.
const NAMED: f32 = 1.3;
/// The most families that are in scope only because they tie listed ones together.
const MOST_BRIDGES: usize = 16;

struct List<'a> {
    catalog: &'a Catalog,
    relevance: &'a Relevance<'a>,
    all: &'a Families,
    /// The listed families, each with its distance in links from the cluster.
    families: BTreeMap<usize, usize>,
    entities: BTreeSet<EntityId>,
}

pub(super) fn shortlist(catalog: &Catalog, relevance: &Relevance, cluster: &[usize]) -> Shortlist {
    let all = &relevance.shortlister.families;
    let mut list =
        List { catalog, relevance, all, families: BTreeMap::new(), entities: BTreeSet::new() };
    for &family in cluster {
        list.admit(family, 0, 0, Shortlist::LARGEST);
    }
    list.widen();
    list.add_neighbours();
    list.add_guesses(cluster);
    // In a flat catalog nothing is brought along, so each entity competes for itself.
    let loners = relevance.touched.iter().copied().filter(|&it| all.all[it].members.is_empty());
    for family in best(loners, ROOM, |family| relevance.total(family)) {
        list.admit(family, 0, 0, ROOM);
    }
    let lead = all.all[cluster[0]].holder;
    Shortlist {
        scope: list.scope(),
        entities: list.entities.into_iter().collect(),
        lead,
        share: 1.0,
    }
}

impl List<'_> {
    /// Lists a family with its best `members` and the ends of its links to those already listed,
    /// unless that would pass `room`. The first family is always listed.
    fn admit(&mut self, family: usize, distance: usize, members: usize, room: usize) -> bool {
        let own = &self.all.all[family];
        let mut wanted = BTreeSet::from_iter(self.lineage(own.holder));
        wanted.extend(self.best_members(own.members.iter().copied(), members));
        let listed = self.families.keys().copied();
        for other in listed.filter(|&other| self.all.are_neighbours(family, other)) {
            wanted.extend(self.link_ends(family, other).chain(self.link_ends(other, family)));
        }
        wanted.retain(|entity| !self.entities.contains(entity));
        let fits = self.entities.is_empty() || self.entities.len() + wanted.len() <= room;
        if fits {
            self.entities.extend(wanted);
            self.families.entry(family).or_insert(distance);
        }
        fits
    }

    /// Adds the members of the listed families, or the best of them if they are too many.
    fn widen(&mut self) {
        for most in [FEW, Shortlist::LARGEST] {
            let members = self.families.keys().flat_map(|&family| {
                self.best_members(self.all.all[family].members.iter().copied(), most)
            });
            let unlisted = members.filter(|member| !self.entities.contains(member));
            let room = Shortlist::LARGEST.saturating_sub(self.entities.len());
            let added = self.best_members(unlisted, room);
            self.entities.extend(added);
        }
    }

    fn add_neighbours(&mut self) {
        let mut waiting = BTreeMap::new();
        for (&family, &distance) in &self.families {
            self.offer_neighbours(family, distance, &mut waiting);
        }
        while self.entities.len() < ROOM {
            let merit = |family| {
                let (distance, ties) = waiting[&family];
                self.relevance.total(family) + TIE * ties as f32 - DISTANCE * distance as f32
            };
            let Some(family) = best(waiting.keys().copied(), 1, merit).pop() else { break };
            let Some((distance, _)) = waiting.remove(&family) else { break };
            if self.admit(family, distance, ROOM, ROOM) || self.admit(family, distance, FEW, ROOM) {
                self.offer_neighbours(family, distance, &mut waiting);
            } else {
                break;
            }
        }
    }

    /// Adds families that the request names, where no listed one has that name and the cluster
    /// may have an undeclared link to them.
    fn add_guesses(&mut self, cluster: &[usize]) {
        let relevance = self.relevance;
        let all = self.all;
        let mut left = MOST_GUESSES;
        let name = |family: usize| relevance.shortlister.lexicon.terms_of(all.all[family].holder);
        let named = relevance
            .touched
            .iter()
            .copied()
            .filter(|&it| relevance.of_entity[all.all[it].holder] >= NAMED);
        for family in best(named, MOST_NEIGHBOURS, |family| relevance.total(family)) {
            if left > 0
                && cluster.iter().any(|&own| relevance.shortlister.may_be_linked(own, family))
                && self.families.keys().all(|&own| name(own) != name(family))
            {
                left -= usize::from(self.admit(family, 1, ROOM, Shortlist::LARGEST));
            }
        }
    }

    /// `waiting` has each family's distance from the cluster, and how many listed ones it is beside.
    fn offer_neighbours(
        &self,
        family: usize,
        distance: usize,
        waiting: &mut BTreeMap<usize, (usize, usize)>,
    ) {
        let neighbours = self.all.all[family].neighbours.iter().copied();
        let unlisted = neighbours.filter(|other| !self.families.contains_key(other));
        for other in best(unlisted, MOST_NEIGHBOURS, |other| self.relevance.total(other)) {
            let (nearest, ties) = waiting.entry(other).or_insert((distance + 1, 0));
            (*nearest, *ties) = (nearest.to_owned().min(distance + 1), *ties + 1);
        }
    }

    /// The listed families whole, with those that are the shortest way between two of them.
    fn scope(&self) -> Vec<EntityId> {
        let listed: Vec<usize> = self.families.keys().copied().collect();
        let beside = listed.iter().flat_map(|&family| &self.all.all[family].neighbours);
        let mut beside: Vec<usize> = beside.copied().collect();
        beside.sort_unstable();
        let shared = beside.chunk_by(usize::eq).filter(|same| same.len() > 1).map(|same| same[0]);
        let bridges = shared.filter(|family| !self.families.contains_key(family));
        let bridges = best(bridges, MOST_BRIDGES, |family| self.relevance.total(family));
        let families = listed.iter().chain(&bridges).map(|&family| &self.all.all[family]);
        let entities = families.flat_map(|it| it.entities().chain(self.lineage(it.holder)));
        BTreeSet::from_iter(entities).into_iter().collect()
    }

    /// Those that the request points at, then keys, then the earliest.
    fn best_members(&self, members: impl Iterator<Item = EntityId>, most: usize) -> Vec<EntityId> {
        best(members, most, |member| {
            self.relevance.of_entity[member] + 0.1 * f32::from(self.all.is_linked[member])
        })
    }

    /// Both ends of each link from one family to another.
    fn link_ends(&self, from: usize, to: usize) -> impl Iterator<Item = EntityId> {
        self.all.all[from].entities().flat_map(move |source| {
            let targets = self.catalog.entities[source].links.iter().map(|link| link.target);
            targets.filter(move |&it| self.all.of[it] == to).flat_map(move |it| [source, it])
        })
    }

    fn lineage(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(Some(entity), |&id| self.catalog.entities[id].parent)
    }
}
