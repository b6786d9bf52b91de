//! `namebound plugin check`

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use namebound::Plugins;
use namebound_kit::{Sample, Suite, Verdict};

use super::line;
use crate::flags::{GlobalFlags, SourceFlags};

/// Set for the process that loads the library, so that another is left to report its crash.
const IS_CHILD: &str = "NAMEBOUND_CHECK_CHILD";
/// How that process ends when the suite ran to its end, with a failure and without. They are not 1
/// and 0, which a library that calls `exit` would give.
const FAILED: u8 = 71;
const PASSED: u8 = 70;

#[derive(clap::Args)]
pub struct Arguments {
    /// The plugin's dynamic library
    library: PathBuf,
    /// Something that the plugin can open: the part after PLUGIN:
    location: Option<String>,
    /// A request and right code for it, to check the language on (repeatable)
    #[arg(long = "sample", num_args = 2, value_names = ["REQUEST", "CODE"], requires = "location")]
    samples: Vec<String>,
    #[command(flatten)]
    source_flags: SourceFlags,
}

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let mut settings = flags.settings()?;
    if env::var_os(IS_CHILD).is_none() {
        return supervise(&arguments.library);
    }
    settings.cache = false;
    let plugin = match Plugins::read(&arguments.library) {
        Ok(plugin) => plugin,
        Err(error) => return line("FAIL", "load", &error.to_string()).map(|()| FAILED.into()),
    };
    line("ok", "load", &format!("its name is {}", plugin.name()))?;

    let mut suite = Suite::default();
    suite.location = arguments.location.map(|it| without_name(&it, plugin.name()).into());
    suite.options = arguments.source_flags.options(&settings);
    suite.samples = arguments.samples.chunks(2).map(|it| Sample::new(&it[0], &it[1])).collect();
    // An installed copy that is broken must not stop the check of its successor.
    let languages = |name: &str| Plugins::survey(&settings).0.language(name).ok();
    let mut failures = 0;
    let mut printed = Ok(());
    suite.run(&*plugin, languages, |finding| {
        let verdict = match finding.verdict {
            Verdict::Passed => "ok",
            Verdict::Skipped => "skip",
            Verdict::Warning => "warn",
            Verdict::Failed => "FAIL",
        };
        failures += usize::from(finding.verdict == Verdict::Failed);
        if printed.is_ok() {
            printed = line(verdict, finding.topic, &finding.detail);
        }
    });
    printed.map(|()| if failures == 0 { PASSED } else { FAILED }.into())
}

/// The other commands need `PLUGIN:` before a location, so people type it here too. A URL's scheme
/// may be the plugin's name as well, and stays.
fn without_name<'a>(location: &'a str, name: &str) -> &'a str {
    match location.split_once(':') {
        Some((prefix, rest)) if prefix == name && !rest.starts_with("//") => rest,
        _ => location,
    }
}

fn supervise(library: &Path) -> Result<ExitCode> {
    let mut child = Command::new(env::current_exe().context("cannot find this program")?);
    let ending = child.args(env::args_os().skip(1)).env(IS_CHILD, "1").status();
    let ending = ending.context("cannot start a process for the check")?;
    match ending.code().and_then(|code| u8::try_from(code).ok()) {
        Some(PASSED) => return Ok(ExitCode::SUCCESS),
        Some(FAILED) => return Ok(ExitCode::FAILURE),
        _ => {}
    }
    let library = library.display();
    let detail = format!(
        "{library} ended the process ({ending}); to see where, run this in a debugger with \
         {IS_CHILD}=1"
    );
    line("FAIL", "crash", &detail).map(|()| ExitCode::FAILURE)
}
