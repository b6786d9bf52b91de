//! `namebound plugin list`

use std::process::ExitCode;

use anyhow::Result;
use namebound::entity::Plugin;
use namebound::{Attempt, Origin, Plugins};

use super::line;
use crate::commands::status;
use crate::flags::GlobalFlags;
use crate::output;

pub fn run(flags: &GlobalFlags) -> Result<ExitCode> {
    let (_, attempts) = Plugins::survey(&flags.settings()?);
    for (at, Attempt { origin, outcome, .. }) in attempts.iter().enumerate() {
        match outcome {
            Ok(plugin) => describe(&**plugin, origin, &attempts[at + 1..])?,
            Err(error) => line("FAIL", "", &error.to_string())?,
        }
    }
    for folder in Plugins::folders() {
        let state = if folder.is_dir() { "" } else { ", which does not exist" };
        output::note(format_args!("searched {}{state}", folder.display()));
    }
    Ok(status(attempts.iter().filter(|attempt| attempt.outcome.is_err()).count()))
}

fn describe(plugin: &dyn Plugin, origin: &Origin, later: &[Attempt]) -> Result<()> {
    let name = plugin.name();
    let place = place_of(origin);
    let is_namesake = |other: &&Attempt| other.outcome.as_ref().is_ok_and(|it| it.name() == name);
    match (later.iter().rfind(is_namesake), plugin.language()) {
        (Some(winner), _) => {
            line("off", name, &format!("{place}, replaced by {}", place_of(&winner.origin)))
        }
        (None, Some(language)) => {
            line("ok", name, &format!("{place}, with the language {}", language.name()))
        }
        (None, None) => line("ok", name, &place),
    }
}

fn place_of(origin: &Origin) -> String {
    match origin {
        Origin::Library(path) => path.display().to_string(),
        _ => "built in".into(),
    }
}
