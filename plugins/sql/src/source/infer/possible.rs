//! The keys that nothing suggests or rules out. Only a query that asks for one joins by it.

use namebound_entity::{Entity, EntityId};

use super::names::is_measure;
use crate::schema;

/// Whether a column could refer to the rows of some table, although no key says so.
pub(crate) fn may_refer(column: &Entity) -> bool {
    column.links.is_empty() && !column.has_tag(schema::TIME) && !is_measure(column)
}

/// The one of a table's `columns` that it would refer to: a sole primary key, or else `id`.
pub(crate) fn row_identifier(entities: &[Entity], columns: &[EntityId]) -> Option<EntityId> {
    let primary = columns.iter().filter(|&&id| entities[id].has_tag(schema::PRIMARY_KEY));
    match Vec::from_iter(primary)[..] {
        [&only] => Some(only),
        _ => columns.iter().copied().find(|&id| entities[id].name.eq_ignore_ascii_case("id")),
    }
}
