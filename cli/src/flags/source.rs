//! The flags that say how to open a source.

use namebound::Settings;
use namebound::entity::Options;
use namebound_sql::schema::{DIALECT, EXCLUDE, INCLUDE, KNOWLEDGE};

#[derive(clap::Args)]
#[command(next_help_heading = "Sources")]
pub struct SourceFlags {
    /// The SQL to write: sqlite, postgres or mysql [default: the source's own]
    #[arg(long, value_name = "NAME", ignore_case = true, hide_possible_values = true,
          value_parser = ["sqlite", "postgres", "postgresql", "mysql"])]
    dialect: Option<String>,
    /// Use only the tables that match, such as 'order*' or 'sales.*' (repeatable)
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Leave out the tables that match (repeatable)
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// A TOML file of descriptions, synonyms, codes, units, keys, default filters and metrics
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    knowledge: Option<String>,
    /// Pass an option to the source's plugin (repeatable)
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value)]
    others: Vec<(String, String)>,
}

impl SourceFlags {
    pub fn options(&self, settings: &Settings) -> Options {
        let dialect = self.dialect.iter().map(|dialect| (DIALECT, dialect));
        let knowledge = self.knowledge.iter().map(|path| (KNOWLEDGE, path));
        let patterns = [(INCLUDE, &self.include), (EXCLUDE, &self.exclude)];
        let patterns =
            patterns.into_iter().flat_map(|(name, all)| all.iter().map(move |one| (name, one)));
        let others = self.others.iter().map(|(name, value)| (name.as_str(), value));
        (dialect.chain(knowledge).chain(patterns).chain(others))
            .fold(settings.source_options(), |options, (name, value)| options.with(name, value))
    }
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), value.into()))
}
