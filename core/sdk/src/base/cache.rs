//! One model's place in the Hugging Face cache, which other tools share.
//!
//! Reading needs no client, which would cost a thread and the system's certificates.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use namebound_model::BaseModel;

use super::environment;
use super::verify::{Fault, read_verified};
use crate::{Error, Result, Settings};

/// The folder in which each model has one for its locks, and our two names there.
const LOCKS: &str = ".locks";
const LOCK: &str = "namebound.lock";
const INCOMPLETE: &str = "namebound.incomplete";

pub(super) struct Cache<'a> {
    base: &'a BaseModel,
    root: PathBuf,
}

impl<'a> Cache<'a> {
    pub fn new(base: &'a BaseModel, settings: &Settings) -> Result<Self> {
        // Both come from a pack, and both become paths.
        if !is_plain(&base.id) || base.id.matches('/').count() > 1 || !is_plain(&base.revision) {
            let reason = format!(
                "it is no folder, and no name on the hub with a revision (here {:?}); \
                 give one such as google-t5/t5-small at main",
                base.revision
            );
            return Err(Error::BaseModel { model: format!("{:?}", base.id), reason });
        }
        Ok(Self { base, root: root(settings) })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder of the revision's files. A branch stays at the commit that was first fetched.
    pub fn snapshot(&self) -> PathBuf {
        let repository = self.root.join(self.folder_name());
        let commit = fs::read_to_string(repository.join("refs").join(&self.base.revision));
        repository.join("snapshots").join(commit.as_deref().map_or(&*self.base.revision, str::trim))
    }

    pub fn read(&self, file: &str) -> std::result::Result<Vec<u8>, Fault> {
        read_verified(self.base, &self.snapshot(), file)
    }

    /// Waits for any other download of this model, then gives an empty cache to download into.
    pub fn stage(&self) -> io::Result<Staging<'a>> {
        let folder = self.root.join(LOCKS).join(self.folder_name());
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        // The name is fixed so that what a killed process left is cleared here.
        let root = folder.join(INCOMPLETE);
        if root.exists() {
            fs::remove_dir_all(&root)?;
        }
        Ok(Staging { cache: Self { base: self.base, root }, _lock: lock })
    }

    /// Moves a verified download in. Blobs go first, so that no link ever dangles.
    pub fn accept(&self, staging: &Staging) -> io::Result<()> {
        let from = staging.cache.root.join(self.folder_name());
        let to = self.root.join(self.folder_name());
        ["blobs", "snapshots", "refs"]
            .iter()
            .filter(|part| from.join(part).exists())
            .try_for_each(|part| merge(&from.join(part), &to.join(part)))
    }

    fn folder_name(&self) -> String {
        format!("models--{}", self.base.id.replace('/', "--"))
    }
}

/// A private cache on the same disk as the real one. Dropping it deletes what is left in it.
pub(super) struct Staging<'a> {
    pub cache: Cache<'a>,
    _lock: File,
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        // The next download clears whatever cannot be removed now.
        let _ = fs::remove_dir_all(&self.cache.root);
    }
}

/// Removes what killed processes had downloaded of any model. A live one holds its lock.
pub(crate) fn clear_abandoned(settings: &Settings) {
    for model in root(settings).join(LOCKS).read_dir().into_iter().flatten().flatten() {
        let incomplete = model.path().join(INCOMPLETE);
        if incomplete.exists()
            && let Ok(lock) = File::open(model.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            // The next run tries again.
            let _ = fs::remove_dir_all(incomplete);
        }
    }
}

fn root(settings: &Settings) -> PathBuf {
    settings.hub_cache.clone().unwrap_or_else(environment::hub_cache)
}

fn merge(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            merge(&entry.path(), &target)?;
        } else {
            fs::rename(entry.path(), target)?;
        }
    }
    Ok(())
}

pub(super) fn is_plain(name: &str) -> bool {
    name.split('/').all(|part| {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        !part.is_empty() && !part.starts_with('.') && part.chars().all(is_safe)
    })
}
