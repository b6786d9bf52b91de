//! `namebound doctor`: whether a request would work, found out without the network.

use std::process::ExitCode;

use anyhow::{Result, bail};
use namebound::{BaseState, Origin, Pack, Plugins, Settings, find_pack, inspect_base};
use namebound_sql::schema::LANGUAGE;

use crate::options::{BadFlag, Options};
use crate::output::{self, visible};

#[derive(Default)]
struct Report {
    failures: usize,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let mut report = Report::default();
    report.check("version", Ok(()), |()| env!("CARGO_PKG_VERSION").into())?;
    let settings = match options.settings() {
        Err(error) if error.is::<BadFlag>() => return Err(error),
        outcome => outcome,
    };
    // Without its settings, the rest would describe a set-up that is not the user's.
    let Some(settings) = report.check("settings", settings, |_| settings_file(options))? else {
        return Ok(ExitCode::FAILURE);
    };
    report.check("plugins", Plugins::new(&settings).map_err(Into::into), describe_plugins)?;
    let pack = find_pack(LANGUAGE, &settings).map_err(Into::into);
    if let Some(pack) = report.check("pack", pack, |pack| describe_pack(pack, &settings))? {
        report.check("base model", describe_base(&pack, &settings), String::clone)?;
    }
    report.check("device", Ok(()), |()| describe_device(&settings))?;
    Ok(super::status(report.failures))
}

impl Report {
    /// Prints one line, and passes on what was found if it is sound.
    fn check<T>(
        &mut self,
        topic: &str,
        outcome: Result<T>,
        describe: impl FnOnce(&T) -> String,
    ) -> Result<Option<T>> {
        let (verdict, detail) = match &outcome {
            Ok(found) => ("ok", describe(found)),
            Err(error) => ("FAIL", format!("{error:#}")),
        };
        self.failures += usize::from(outcome.is_err());
        let detail: Vec<_> = detail.lines().map(visible).collect();
        output::text(format_args!(
            "{verdict:<5} {topic:<11} {}",
            detail.join(&format!("\n{:18}", ""))
        ))?;
        Ok(outcome.ok())
    }
}

fn settings_file(options: &Options) -> String {
    match options.config.clone().or_else(Settings::user_file) {
        Some(file) if file.exists() => file.display().to_string(),
        Some(file) => format!("no file at {}", file.display()),
        None => "no file".into(),
    }
}

fn describe_plugins(plugins: &Plugins) -> String {
    let found = plugins.list().map(|(name, origin)| match origin {
        Origin::Library(path) => format!("{name}, from {}", path.display()),
        _ => format!("{name}, built in"),
    });
    let searched =
        Plugins::folders().into_iter().map(|path| format!("searched {}", path.display()));
    found.chain(searched).collect::<Vec<_>>().join("\n")
}

fn describe_pack(pack: &Pack, settings: &Settings) -> String {
    let origin =
        settings.pack.as_ref().map_or("built in".into(), |file| file.display().to_string());
    format!("{}, {origin}", pack.manifest().language)
}

fn describe_base(pack: &Pack, settings: &Settings) -> Result<String> {
    let base = &pack.manifest().base;
    let state = match inspect_base(base, settings)? {
        BaseState::Ready(folder) => format!("verified in {}", folder.display()),
        BaseState::Damaged(fault) => bail!("{fault}; the next request downloads it again"),
        BaseState::Absent(cache) => {
            format!("not here yet; the first request downloads it into {}", cache.display())
        }
    };
    Ok(format!("{} at {}\n{state}", base.id, base.revision))
}

fn describe_device(settings: &Settings) -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if settings.threads == 0 { cores } else { settings.threads };
    format!("CPU ({}), threads: {threads}, cores: {cores}", std::env::consts::ARCH)
}
