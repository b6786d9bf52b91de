//! `namebound entities`: what a source offers.

use std::process::ExitCode;

use anyhow::Result;
use namebound::entity::{Catalog, Entity};
use serde::Serialize;

use crate::options::{Options, engine};
use crate::output::answer::source_warnings;
use crate::output::{self, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the names come from, such as sql:shop.db
    #[arg(value_name = "PLUGIN:LOCATION")]
    source: String,
    /// Print one JSON line for each entity
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct EntityLine<'a> {
    name: &'a str,
    kind: &'a str,
    parent: Option<&'a str>,
    aliases: &'a [String],
    description: &'a str,
    links: Vec<LinkLine<'a>>,
}

#[derive(Serialize)]
struct LinkLine<'a> {
    kind: &'a str,
    target: String,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let source = engine(options.settings()?)?.open(&arguments.source)?;
    source_warnings(&source);
    let catalog = source.catalog();
    for (id, entity) in catalog.entities.iter().enumerate() {
        let line = EntityLine::new(catalog, entity);
        if arguments.json {
            output::json(&line)?;
        } else {
            output::text(visible(&line.describe(&catalog.qualified_name(id), &entity.tags)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> EntityLine<'a> {
    fn new(catalog: &'a Catalog, entity: &'a Entity) -> Self {
        let links = (entity.links.iter())
            .map(|link| LinkLine { kind: &link.kind, target: catalog.qualified_name(link.target) });
        Self {
            name: &entity.name,
            kind: &entity.kind,
            parent: entity.parent.map(|parent| &*catalog.entities[parent].name),
            aliases: &entity.aliases,
            description: &entity.description,
            links: links.collect(),
        }
    }

    /// As in `  orders.customer_id (column, number, foreign_key -> customers.id): who ordered`.
    fn describe(&self, name: &str, tags: &[String]) -> String {
        let mut facts = vec![self.kind.to_owned()];
        facts.extend_from_slice(tags);
        facts.extend(self.aliases.iter().map(|alias| format!("also {alias}")));
        facts.extend(self.links.iter().map(|link| format!("{} -> {}", link.kind, link.target)));
        let indent = if self.parent.is_some() { "  " } else { "" };
        let colon = if self.description.is_empty() { "" } else { ": " };
        format!("{indent}{name} ({}){colon}{}", facts.join(", "), self.description)
    }
}
