//! Which tables keys connect, as disjoint sets.

use namebound_entity::{Catalog, EntityId};

/// For each entity, one that is nearer the leader of its group.
pub(super) struct DisjointSets(Vec<EntityId>);

impl DisjointSets {
    pub fn new(catalog: &Catalog) -> Self {
        let table = |id: EntityId| catalog.entities[id].parent.unwrap_or(id);
        let mut groups = Self((0..catalog.entities.len()).collect());
        for (id, entity) in catalog.entities.iter().enumerate() {
            entity.links.iter().for_each(|link| groups.unite(table(id), table(link.target)));
        }
        groups
    }

    pub fn unite(&mut self, one: EntityId, other: EntityId) {
        let leader = self.leader(one);
        self.0[leader] = self.leader(other);
    }

    pub fn differ(&mut self, one: EntityId, other: EntityId) -> bool {
        self.leader(one) != self.leader(other)
    }

    fn leader(&mut self, mut id: EntityId) -> EntityId {
        while self.0[id] != id {
            self.0[id] = self.0[self.0[id]];
            id = self.0[id];
        }
        id
    }
}
