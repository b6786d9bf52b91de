//! Which entities attend to each other, and as what.

use std::collections::BTreeMap;

use namebound_entity::{Catalog, EntityId};

/// An entity sees this many siblings on either side, which keeps the graph linear in the catalog.
const SIBLING_REACH: usize = 16;

const SELF: usize = 0;
const PARENT: usize = 1;
const CHILD: usize = 2;
const SIBLING: usize = 3;
/// Each kind of link adds four: along it and against it, between its ends and between their parents.
const FIRST_LINK: usize = 4;

/// The number of relations that there are with these kinds of link.
pub(super) fn relation_count(link_kinds: &[String]) -> usize {
    FIRST_LINK + 4 * link_kinds.len()
}

/// For each entity, its neighbours and a 0/1 vector of the relations that hold to each.
pub(super) fn neighbours(
    catalog: &Catalog,
    link_kinds: &[String],
) -> Vec<BTreeMap<EntityId, Vec<f32>>> {
    let entities = &catalog.entities;
    let mut graph = vec![BTreeMap::new(); entities.len()];
    let mut relate = |from: EntityId, to: EntityId, forth: usize, back: usize| {
        for (from, to, relation) in [(from, to, forth), (to, from, back)] {
            graph[from].entry(to).or_insert_with(|| vec![0.0; relation_count(link_kinds)])
                [relation] = 1.0;
        }
    };
    let mut families: BTreeMap<Option<EntityId>, Vec<EntityId>> = BTreeMap::new();
    for (id, entity) in entities.iter().enumerate() {
        relate(id, id, SELF, SELF);
        if let Some(parent) = entity.parent {
            relate(id, parent, PARENT, CHILD);
        }
        let elders = families.entry(entity.parent).or_default();
        for &elder in elders.iter().rev().take(SIBLING_REACH) {
            relate(id, elder, SIBLING, SIBLING);
        }
        elders.push(id);
        for link in &entity.links {
            let Some(kind) = link_kinds.iter().position(|kind| *kind == link.kind) else {
                continue;
            };
            let first = FIRST_LINK + 4 * kind;
            relate(id, link.target, first, first + 1);
            if let (Some(from), Some(to)) = (entity.parent, entities[link.target].parent) {
                relate(from, to, first + 2, first + 3);
            }
        }
    }
    graph
}

#[cfg(test)]
mod tests {
    use namebound_entity::{Entity, Link};

    use super::*;

    fn child(parent: EntityId) -> Entity {
        let mut entity = Entity::new("column", "c");
        entity.parent = Some(parent);
        entity
    }

    #[test]
    fn a_link_relates_its_ends_and_their_parents() {
        let mut catalog = Catalog::new("any");
        let [left, right] = ["a", "b"].map(|name| catalog.push(Entity::new("table", name)));
        let [target, source] = [left, right].map(|parent| catalog.push(child(parent)));
        catalog.entities[source].links.push(Link::new("key", target));
        let graph = neighbours(&catalog, &["key".into()]);
        assert_eq!(graph[source][&target], [0., 0., 0., 0., 1., 0., 0., 0.]);
        assert_eq!(graph[left][&right], [0., 0., 0., 1., 0., 0., 0., 1.]);
        assert!(!graph[source].contains_key(&left));
    }

    #[test]
    fn a_wide_table_does_not_make_the_graph_quadratic() {
        let mut catalog = Catalog::new("any");
        catalog.push(Entity::new("table", "wide"));
        catalog.entities.extend((0..1000).map(|_| child(0)));
        let edges: usize = neighbours(&catalog, &[]).iter().map(BTreeMap::len).sum();
        assert!(edges <= 1001 * (2 * SIBLING_REACH + 3));
    }
}
