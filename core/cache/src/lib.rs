//! Keeps what a Namebound source read of files, until they change.
//!
//! A cache only ever saves time. One that is missing, damaged, from another release or impossible
//! to write is passed over, and the files are read again. It is replaced in one step, so any number
//! of processes can share it, and only its owner can read it.

mod bulk;
mod journal;
mod prune;
mod stamp;
mod store;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use bulk::{Bulk, Mapped};
pub use journal::Journal;
use stamp::Stamp;
use store::{Encoded, Store};

/// The cache of one source.
#[derive(Debug)]
pub struct Cache(Option<Store>);

impl Cache {
    /// The cache for `key` in `folder`, or one that keeps nothing if there is no folder.
    ///
    /// `key` must hold everything but the files that decides what is read: the plugin, the version
    /// of what it stores, the absolute location, and any option or limit. It must hold no secret.
    pub fn new(folder: Option<&Path>, key: &str) -> Self {
        Self(folder.map(|folder| Store::new(folder, key)))
    }

    /// What `read` gives for each file, in order. Only files that changed are read, in parallel.
    pub fn each<T>(&self, files: &[PathBuf], read: impl Fn(&Path) -> T + Sync) -> Vec<T>
    where
        T: Serialize + DeserializeOwned + Send + Sync,
    {
        let Some(store) = &self.0 else { return files.par_iter().map(|file| read(file)).collect() };
        let stamps: Vec<_> = files.par_iter().map(|file| Stamp::of(file)).collect();
        let contents = store.read().unwrap_or_default();
        // Each result is encoded by itself, so that all can be decoded at once.
        let kept: HashMap<Stamp, &[u8]> = store.decode(&contents).unwrap_or_default();
        let (results, is_kept): (Vec<T>, Vec<bool>) = (files, &stamps)
            .into_par_iter()
            .map(|(file, stamp)| {
                let old = stamp.as_ref().and_then(|it| postcard::from_bytes(kept.get(it)?).ok());
                old.map_or_else(|| (read(file), false), |old| (old, true))
            })
            .unzip();
        let unchanged = is_kept.iter().filter(|&&it| it).count();
        if unchanged < stamps.iter().flatten().count().max(kept.len()) {
            let entries = (&stamps, &results).into_par_iter().filter_map(|(stamp, result)| {
                Some((stamp.as_ref()?, Encoded(postcard::to_stdvec(result).ok()?)))
            });
            store.save(&entries.collect::<HashMap<_, _>>());
        }
        results
    }

    /// What `read` gives for all of `files` together. It runs if any of them changed, came or went.
    /// An error is not kept.
    pub fn all<T, E>(&self, files: &[PathBuf], read: impl FnOnce() -> Result<T, E>) -> Result<T, E>
    where
        T: Serialize + DeserializeOwned,
    {
        let stamps: Option<Vec<Stamp>> = files.iter().map(|file| Stamp::of(file)).collect();
        let Some((store, stamps)) = self.0.as_ref().zip(stamps) else { return read() };
        match store.read().and_then(|contents| store.decode::<(Vec<Stamp>, T)>(&contents)) {
            Some((then, kept)) if then == stamps => Ok(kept),
            _ => read().inspect(|result| store.save(&(&stamps, result))),
        }
    }
}
