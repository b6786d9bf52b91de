//! A catalog as a graph of holders with their members, such as tables with their columns.

use namebound_entity::{Catalog, EntityId};

/// An entity that has children or no parent, with those of its children that have none.
pub(super) struct Family {
    pub holder: EntityId,
    pub members: Vec<EntityId>,
    /// The families that a link or a parent ties it to, in order.
    pub neighbours: Vec<usize>,
}

pub(super) struct Families {
    pub all: Vec<Family>,
    /// Each entity's family.
    pub of: Vec<usize>,
    /// Whether each entity is at either end of a link.
    pub is_linked: Vec<bool>,
}

impl Families {
    /// `catalog` must be valid.
    pub fn new(catalog: &Catalog) -> Self {
        let entities = &catalog.entities;
        let mut has_children = vec![false; entities.len()];
        entities.iter().filter_map(|entity| entity.parent).for_each(|id| has_children[id] = true);
        let mut all = Vec::<Family>::new();
        let mut of = Vec::<usize>::new();
        let mut ties = Vec::new();
        let mut is_linked = vec![false; entities.len()];
        for (id, entity) in entities.iter().enumerate() {
            if let Some(parent) = entity.parent.filter(|_| !has_children[id]) {
                all[of[parent]].members.push(id);
                of.push(of[parent]);
            } else {
                of.push(all.len());
                all.push(Family { holder: id, members: Vec::new(), neighbours: Vec::new() });
                ties.extend(entity.parent.map(|parent| (id, parent)));
            }
            for link in &entity.links {
                (is_linked[id], is_linked[link.target]) = (true, true);
                ties.push((id, link.target));
            }
        }
        for (one, other) in ties.into_iter().map(|(one, other)| (of[one], of[other])) {
            if one != other {
                all[one].neighbours.push(other);
                all[other].neighbours.push(one);
            }
        }
        for family in &mut all {
            family.neighbours.sort_unstable();
            family.neighbours.dedup();
        }
        Self { all, of, is_linked }
    }

    pub fn are_neighbours(&self, one: usize, other: usize) -> bool {
        self.all[one].neighbours.binary_search(&other).is_ok()
    }
}

impl Family {
    pub fn entities(&self) -> impl Iterator<Item = EntityId> + '_ {
        [self.holder].into_iter().chain(self.members.iter().copied())
    }
}
