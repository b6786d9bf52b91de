//! Downloading one file from the hub.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use namebound_model::BaseModel;

use super::cache::Cache;
use super::{Progress, environment};
use crate::error::with_causes;
use crate::{Error, Result, Settings};

/// How long the hub may stay silent, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const PATIENCE_SECONDS: u64 = 60;
const HUB: &str = "https://huggingface.co";

/// Downloads beside the cache, and moves the file in only once it is verified. `None` means that
/// the model has no such file.
pub(super) fn download(
    cache: &Cache,
    base: &BaseModel,
    file: &str,
    settings: &Settings,
    progress: Progress,
) -> Result<Option<Vec<u8>>> {
    let failed = |reason| Error::Download { model: base.id.clone(), file: file.into(), reason };
    let unwritable = |error| failed(format!("cannot write to {}: {error}", cache.root().display()));
    let staging = cache.stage().map_err(unwritable)?;
    // Another process may have fetched it while this one waited for the lock.
    if let Ok(bytes) = cache.read(file) {
        return Ok(Some(bytes));
    }
    let bar = bar(progress, base, file);
    if !transfer(&staging.cache, base, file, settings, &bar).map_err(failed)? {
        return Ok(None);
    }
    let bytes = (staging.cache.read(file))
        .map_err(|fault| failed(format!("what the server sent {}", fault.cause)))?;
    cache.accept(&staging).map_err(unwritable)?;
    Ok(Some(bytes))
}

enum Event {
    Progress(DownloadEvent),
    Done(std::result::Result<(), HFError>),
}

struct Reporter(Sender<Event>);

impl ProgressHandler for Reporter {
    fn on_progress(&self, event: &ProgressEvent) {
        if let ProgressEvent::Download(event) = event {
            // No one listens after a time-out.
            let _ = self.0.send(Event::Progress(event.clone()));
        }
    }
}

/// Whether the file exists. The client has no time-out, so it runs on a thread that can be left behind.
fn transfer(
    into: &Cache,
    base: &BaseModel,
    file: &str,
    settings: &Settings,
    bar: &ProgressBar,
) -> std::result::Result<bool, String> {
    let endpoint = settings.hub_endpoint.clone().or_else(|| environment::variable("HF_ENDPOINT"));
    let mut client =
        HFClient::builder().cache_dir(into.root()).endpoint(endpoint.unwrap_or(HUB.into()));
    if let Some(token) = environment::token() {
        client = client.token(token);
    }
    let (sender, events) = mpsc::channel();
    let id = base.id.clone();
    let revision = base.revision.clone();
    let file = file.to_owned();
    std::thread::spawn(move || {
        let (owner, name) = hf_hub::split_id(&id);
        let outcome = client.build_sync().and_then(|client| {
            let repository = client.model(owner, name);
            let request = repository.download_file().filename(file).revision(revision);
            request.progress(Reporter(sender.clone())).send()
        });
        let _ = sender.send(Event::Done(outcome.map(drop)));
    });
    let variable = environment::variable("HF_HUB_DOWNLOAD_TIMEOUT");
    let seconds = variable.and_then(|text| text.parse().ok()).unwrap_or(PATIENCE_SECONDS);
    loop {
        match events.recv_timeout(Duration::from_secs(seconds)) {
            Ok(Event::Progress(event)) => advance(bar, &event),
            Ok(Event::Done(Err(HFError::EntryNotFound { .. }))) => return Ok(false),
            Ok(Event::Done(outcome)) => {
                return outcome.map(|()| true).map_err(|error| explain(&error));
            }
            Err(RecvTimeoutError::Timeout) => {
                return Err(format!("the server sent nothing for {seconds} seconds"));
            }
            Err(RecvTimeoutError::Disconnected) => return Err("the client crashed".into()),
        }
    }
}

fn explain(error: &HFError) -> String {
    let cause = with_causes(error);
    match error {
        HFError::AuthRequired { .. } | HFError::Forbidden { .. } => {
            format!("the hub refused ({cause}), so check the model's name and HF_TOKEN")
        }
        HFError::MalformedResponse { .. } => {
            format!("the answer is not a hub's, perhaps a proxy's or a sign-in portal's ({cause})")
        }
        _ => cause,
    }
}

fn bar(progress: Progress, base: &BaseModel, file: &str) -> ProgressBar {
    if progress == Progress::Silent {
        return ProgressBar::hidden();
    }
    // The bar hides itself in a log, which should still say why the first run is slow.
    let line = format!("downloading {file} of {}\n", base.id);
    let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left");
    ProgressBar::new(0)
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear)
}

fn advance(bar: &ProgressBar, event: &DownloadEvent) {
    match event {
        DownloadEvent::Start { total_bytes, .. } => bar.set_length(*total_bytes),
        DownloadEvent::Progress { files } => {
            bar.set_position(files.iter().map(|file| file.bytes_completed).sum());
        }
        DownloadEvent::AggregateProgress { bytes_completed, .. } => {
            bar.set_position(*bytes_completed);
        }
        DownloadEvent::Complete => {}
    }
}
