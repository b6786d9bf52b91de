//! `namebound pack`: what a pack says about itself, and its converted weights.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use namebound::{Progress, Recipe, Size, find_pack, read_pack};
use namebound_sql::schema::LANGUAGE;
use namebound_train::write_atomically;

use crate::flags::GlobalFlags;
use crate::output::{self, consent};

#[derive(clap::Args)]
pub struct Arguments {
    /// The pack [default: the one that the settings name, or a built-in one]
    file: Option<PathBuf>,
    /// The language of the built-in pack: sql, shell or python [default: sql]
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    language: Option<String>,
    /// Also write its base models to this file, rounded as a web page loads them
    /// (the size is then small by default)
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
    /// Also write the pack itself to this file, to train it further (likewise)
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let mut settings = flags.settings()?;
    // Only the small packs have weights to train further, or fit in a web page.
    if arguments.bundle.is_some() || arguments.save.is_some() {
        settings.size.get_or_insert(Size::Small);
    }
    let named = settings.pack.as_ref().filter(|_| arguments.language.is_none());
    let pack = match arguments.file.as_ref().or(named) {
        Some(file) => read_pack(file)?,
        None => find_pack(arguments.language.as_deref().unwrap_or(LANGUAGE), &settings)?,
    };
    // A closed pipe ends the command, but must not cost the files.
    let printed = output::indented_json(pack.manifest());
    if let Some(file) = arguments.save {
        write_atomically(&file, &pack.to_bytes())?;
    }
    if let Some(file) = arguments.bundle {
        consent::confirm_base(&pack.manifest().base, &settings)?;
        let bundle = Recipe::Pack(Box::new(pack)).bundle(&settings, Progress::Bar)?;
        write_atomically(&file, bundle.as_bytes())?;
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}
