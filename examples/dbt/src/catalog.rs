//! Models become tables, and their tests tell of keys and values.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::{Catalog, Entity, EntityId, Link};

use crate::manifest::{Column, Manifest, Node};

/// Each column's entity, by its node's unique id and its name.
type Columns<'a> = BTreeMap<(&'a str, &'a str), EntityId>;

pub fn of(manifest: &Manifest, dialect: Option<&str>) -> Catalog {
    let mut catalog = Catalog::new("sql");
    let mut columns = Columns::new();
    let own_dialect = match manifest.metadata.adapter_type.as_deref() {
        Some("sqlite") => "sqlite",
        Some("mysql" | "mariadb") => "mysql",
        // It is the nearest to most warehouses.
        _ => "postgres",
    };
    catalog.properties.insert("dialect".into(), dialect.unwrap_or(own_dialect).into());
    for (id, node) in manifest.nodes.iter().filter(|(_, node)| node.is_table()) {
        if node.columns.is_empty() {
            let warning = format!("{} was left out, since it documents no columns", node.name);
            catalog.warnings.push(warning);
            continue;
        }
        let parent = catalog.push(table(node));
        for (name, documented) in &node.columns {
            columns.insert((id, name), catalog.push(column(parent, name, documented)));
        }
    }
    apply_tests(&mut catalog, manifest, &columns);
    catalog
}

fn table(node: &Node) -> Entity {
    let mut table = Entity::new("table", node.alias.as_ref().unwrap_or(&node.name));
    table.description.clone_from(&node.description);
    if let Some(schema) = node.schema.as_ref().filter(|it| !["public", "main"].contains(&&***it)) {
        table.properties.insert("schema".into(), schema.clone());
    }
    table
}

fn column(parent: EntityId, name: &str, documented: &Column) -> Entity {
    let mut column = Entity::new("column", name);
    column.parent = Some(parent);
    column.description.clone_from(&documented.description);
    if let Some(declared) = &documented.data_type {
        column.tags.push(type_tag(&declared.to_lowercase()).into());
        column.properties.insert("type".into(), declared.clone());
    }
    column
}

fn type_tag(declared: &str) -> &'static str {
    let starts = |words: &[&str]| words.iter().any(|word| declared.starts_with(word));
    if starts(&["bool"]) {
        "boolean"
    } else if starts(&["date", "time", "interval"]) {
        "time"
    } else if starts(&[
        "int",
        "uint",
        "tinyint",
        "smallint",
        "mediumint",
        "bigint",
        "hugeint",
        "serial",
    ]) || starts(&["num", "dec", "float", "double", "real", "money"])
    {
        "number"
    } else {
        "text"
    }
}

fn apply_tests(catalog: &mut Catalog, manifest: &Manifest, columns: &Columns) {
    let mut unique = BTreeSet::new();
    let mut required = BTreeSet::new();
    for node in manifest.nodes.values() {
        let (Some(test), Some(model)) = (&node.test_metadata, &node.attached_node) else {
            continue;
        };
        let find = |model: &str, name: Option<&str>| columns.get(&(model, name?)).copied();
        let Some(id) = find(model, node.column_name.as_deref()) else { continue };
        match &*test.name {
            "unique" => _ = unique.insert(id),
            "not_null" => _ = required.insert(id),
            "accepted_values" => {
                let values = test.kwargs["values"].as_array().into_iter().flatten();
                catalog.entities[id].values =
                    values.map(|it| it.as_str().map_or(it.to_string(), Into::into)).collect();
            }
            "relationships" => {
                // The test depends on both of its ends, or on one if a table refers to itself.
                let other = node.depends_on.nodes.iter().find(|other| *other != model);
                let target = find(other.unwrap_or(model), test.kwargs["field"].as_str());
                catalog.entities[id].links.extend(target.map(|to| Link::new("foreign_key", to)));
            }
            _ => {}
        }
    }
    // Two such columns in a table are two keys, and tagging both would make one of them together.
    let mut keyed = BTreeSet::new();
    for &id in unique.intersection(&required) {
        if keyed.insert(catalog.entities[id].parent) {
            catalog.entities[id].tags.push("primary_key".into());
        }
    }
}
