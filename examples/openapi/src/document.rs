//! An OpenAPI document as a catalog: operations, each with its parameters.

use namebound_entity::{Catalog, Entity, name_words};
use serde_json::Value;

pub const OPERATION: &str = "operation";
/// The properties of an operation.
pub const METHOD: &str = "method";
pub const PATH: &str = "path";
/// The tags of a parameter.
pub const REQUIRED: &str = "required";
pub const NUMBER: &str = "number";

const METHODS: [&str; 6] = ["get", "post", "put", "patch", "delete", "head"];

/// `None` if the document has no paths.
pub fn catalog(document: &Value) -> Option<Catalog> {
    let mut catalog = Catalog::new(crate::LANGUAGE);
    for (path, item) in document["paths"].as_object()? {
        for (method, fields) in METHODS.iter().filter_map(|&it| Some((it, item.get(it)?))) {
            let parent = catalog.push(operation(method, path, fields));
            // An operation's own parameter overrules the path's of the same name.
            let lists = [&fields["parameters"], &item["parameters"]];
            for fields in lists.into_iter().filter_map(Value::as_array).flatten() {
                let Some(mut entity) = parameter(document, resolve(document, fields)) else {
                    continue;
                };
                entity.parent = Some(parent);
                if catalog.entities[parent + 1..].iter().all(|other| other.name != entity.name) {
                    catalog.push(entity);
                }
            }
            if fields.get("requestBody").is_some() {
                let name = &catalog.entities[parent].name;
                catalog.warnings.push(format!("{name} takes a body, which is not written"));
            }
        }
    }
    Some(catalog)
}

fn operation(method: &str, path: &str, fields: &Value) -> Entity {
    let derived = || name_words(&format!("{method} {path}")).join("_");
    let name = fields["operationId"].as_str().map_or_else(derived, Into::into);
    let mut entity = Entity::new(OPERATION, name);
    let description = fields["summary"].as_str().or(fields["description"].as_str());
    entity.description = description.unwrap_or_default().into();
    entity.properties = [(METHOD.into(), method.to_uppercase()), (PATH.into(), path.into())].into();
    entity
}

fn parameter(document: &Value, fields: &Value) -> Option<Entity> {
    let place = fields["in"].as_str().filter(|place| ["path", "query"].contains(place))?;
    let mut entity = Entity::new("parameter", fields["name"].as_str()?);
    let schema = resolve(document, &fields["schema"]);
    entity.description = fields["description"].as_str().unwrap_or_default().into();
    if place == "path" || fields["required"] == true {
        entity.tags.push(REQUIRED.into());
    }
    if schema["type"] == "integer" || schema["type"] == "number" {
        entity.tags.push(NUMBER.into());
    }
    let values = schema["enum"].as_array().into_iter().flatten();
    entity.values = values.map(|it| it.as_str().map_or(it.to_string(), Into::into)).collect();
    if schema["type"] == "boolean" {
        entity.values = vec!["true".into(), "false".into()];
    }
    Some(entity)
}

/// Follows one reference within the document.
fn resolve<'a>(document: &'a Value, value: &'a Value) -> &'a Value {
    let target = |reference: &str| document.pointer(reference.strip_prefix('#')?);
    value["$ref"].as_str().and_then(target).unwrap_or(value)
}
