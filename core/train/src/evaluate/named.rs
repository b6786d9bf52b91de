//! The entities in code that its language rejected, by which a baseline is scored.

use std::collections::HashSet;

use namebound_entity::{Catalog, Entity, EntityId};

/// The entities that code of any form names: after their parent's name, or alone if that occurs too.
pub(super) fn named(catalog: &Catalog, code: &str) -> Vec<EntityId> {
    let code = code.to_lowercase();
    let words: HashSet<&str> =
        code.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)).collect();
    let has = |name: &str| words.contains(&*name.to_lowercase());
    let is_named = |&id: &EntityId| {
        let Entity { name, parent, .. } = &catalog.entities[id];
        has(&catalog.qualified_name(id))
            || has(name) && parent.is_some_and(|parent| has(&catalog.entities[parent].name))
    };
    (0..catalog.entities.len()).filter(is_named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_member_belongs_to_a_holder_that_is_named() {
        let mut catalog = Catalog::new("sql");
        for table in ["pet", "owner"] {
            let parent = Some(catalog.push(Entity::new("table", table)));
            for name in ["name", "age"] {
                let column = catalog.push(Entity::new("column", name));
                catalog.entities[column].parent = parent;
            }
        }
        assert_eq!(named(&catalog, "MAX(Name), owner.age FROM pet WHERE ages"), [0, 1, 5]);
    }
}
