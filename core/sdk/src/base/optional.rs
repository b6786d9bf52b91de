//! Files that only some models have, such as a chat template.

use std::collections::BTreeMap;

use namebound_model::BaseModel;

use super::cache::{Cache, is_plain};
use super::verify::Cause;
use super::{CONFIG, Fetcher, Progress, folder, offline_switch, read_from_folder};
use crate::{Error, Result, Settings};

/// Reads those of the small `files` that a model has, as [`fetch_base`](crate::fetch_base) reads
/// the rest. A model that is prompted wants its
/// [`CHAT_FILES`](namebound_model::Checkpoint::CHAT_FILES).
///
/// The hub is asked about each file once. Offline, one that is not cached counts as absent.
pub fn fetch_optional(
    base: &BaseModel,
    files: &[&str],
    settings: &Settings,
    progress: Progress,
) -> Result<BTreeMap<String, Vec<u8>>> {
    if let Some(file) = files.iter().find(|file| file.contains('/') || !is_plain(file)) {
        let reason = format!("{file:?} is no bare file name");
        return Err(Error::BaseModel { model: base.id.clone(), reason });
    }
    let mut found = BTreeMap::new();
    if let Some(folder) = folder(base, settings) {
        for &file in files.iter().filter(|file| folder.join(file).symlink_metadata().is_ok()) {
            found.insert(file.into(), read_from_folder(base, folder, file)?.to_vec());
        }
        return Ok(found);
    }
    let mut fetcher = Fetcher { cache: Cache::new(base, settings)?, base, settings, progress };
    // This settles the commit, and tells a model that does not exist from one that lacks a file.
    fetcher.fetch(CONFIG)?;
    for &file in files {
        let is_settled = fetcher.cache.is_known_absent(file) || offline_switch(settings).is_some();
        let bytes = match fetcher.cache.read(file) {
            Ok(bytes) => Some(bytes),
            Err(fault) if is_settled && matches!(fault.cause, Cause::Missing) => continue,
            Err(_) => fetcher.fetch_if_any(file)?,
        };
        match bytes {
            Some(bytes) => drop(found.insert(file.into(), bytes.to_vec())),
            None => fetcher.cache.record_absent(file),
        }
    }
    Ok(found)
}
