//! `namebound entities`: what a source offers.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use namebound::entity::{Catalog, EntityId};
use namebound_python::schema as python;
use serde::Serialize;

use crate::flags::{GlobalFlags, SourceFlags, engine};
use crate::output::answer::source_warnings;
use crate::output::{self, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the names come from, such as sql:shop.db, man:tar or python:src
    #[arg(value_name = "PLUGIN:LOCATION")]
    source: String,
    /// Print one JSON line for each entity
    #[arg(long)]
    json: bool,
    /// Add the tags, values and properties, such as a function's body, to each line
    #[arg(long, requires = "json")]
    full: bool,
    #[command(flatten)]
    source_flags: SourceFlags,
}

#[derive(Serialize)]
struct EntityLine<'a> {
    name: &'a str,
    kind: &'a str,
    parent: Option<&'a str>,
    aliases: &'a [String],
    description: &'a str,
    links: Vec<LinkLine<'a>>,
    #[serde(flatten)]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
struct Details<'a> {
    tags: &'a [String],
    values: &'a [String],
    properties: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct LinkLine<'a> {
    kind: &'a str,
    target: String,
}

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let engine = engine(flags.settings()?)?;
    let mut options = arguments.source_flags.options(engine.settings());
    if arguments.full && arguments.source.starts_with("python:") {
        options = options.with("full", "true");
    }
    let source = engine.open_with(&arguments.source, &options)?;
    source_warnings(&source);
    let catalog = source.catalog();
    output::lines(catalog.entities.iter().enumerate().map(|(id, entity)| {
        let line = EntityLine::new(catalog, id, arguments.full);
        if arguments.json {
            output::json_line(&line)
        } else {
            Ok(visible(&line.describe(&catalog.qualified_name(id), &entity.tags)))
        }
    }))?;
    Ok(ExitCode::SUCCESS)
}

impl<'a> EntityLine<'a> {
    fn new(catalog: &'a Catalog, id: EntityId, full: bool) -> Self {
        let entity = &catalog.entities[id];
        let details = || Details {
            tags: &entity.tags,
            values: &entity.values,
            properties: properties(catalog, id),
        };
        let links = (entity.links.iter())
            .map(|link| LinkLine { kind: &link.kind, target: catalog.qualified_name(link.target) });
        Self {
            name: &entity.name,
            kind: &entity.kind,
            parent: entity.parent.map(|parent| &*catalog.entities[parent].name),
            aliases: &entity.aliases,
            description: &entity.description,
            links: links.collect(),
            details: full.then(details),
        }
    }

    /// As in `  orders.customer_id (column, number, foreign_key -> customers.id): who ordered`.
    fn describe(&self, name: &str, tags: &[String]) -> String {
        let mut facts = vec![self.kind.to_owned()];
        facts.extend_from_slice(tags);
        facts.extend(self.aliases.iter().map(|alias| format!("also {alias}")));
        facts.extend(self.links.iter().map(|link| format!("{} -> {}", link.kind, link.target)));
        let indent = if self.parent.is_some() { "  " } else { "" };
        let description = Vec::from_iter(self.description.split_whitespace()).join(" ");
        let colon = if description.is_empty() { "" } else { ": " };
        format!("{indent}{name} ({}){colon}{description}", facts.join(", "))
    }
}

/// An entity's properties, with those that a Python catalog leaves to be derived.
fn properties(catalog: &Catalog, id: EntityId) -> BTreeMap<String, String> {
    let mut all = catalog.entities[id].properties.clone();
    if catalog.language == python::LANGUAGE {
        let derived = [
            (python::property::QUALIFIED_NAME, python::qualified_name(catalog, id)),
            (python::property::IMPORT, python::import_statement(catalog, id).unwrap_or_default()),
            (python::property::FILE, python::file(catalog, id).into()),
            ("signature", python::signature(catalog, id).into()),
            ("docstring", python::docstring(catalog, id).into()),
        ];
        all.extend(
            derived
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| (name.into(), value)),
        );
    }
    all
}
