//! Large results, which are mapped into memory and not read.
//!
//! A file is the result, then its label, then a CRC-32 of the result.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapOptions};
use rayon::prelude::*;

use crate::stamp::Stamp;

pub(crate) const EXTENSION: &str = "bulk";
/// How many a folder keeps. The one that was used longest ago goes first.
const KEPT: usize = 8;
/// Threads check this many bytes at a time.
const CHECKED_AT_ONCE: usize = 4 << 20;

/// The place for one large result that was made of some files.
#[derive(Debug)]
pub struct Bulk {
    path: PathBuf,
    /// The release, the key and the state of the files.
    label: Vec<u8>,
}

/// A result in its file. Processes that map the same one share its memory.
#[derive(Debug)]
pub struct Mapped {
    file: Mmap,
    length: usize,
}

impl Bulk {
    /// `None` if a file is missing, or changed too lately to be vouched for. `key` is as for
    /// [`Cache::new`](crate::Cache::new).
    pub fn new(folder: &Path, key: &str, files: &[PathBuf]) -> Option<Self> {
        let stamps: Vec<Stamp> = files.iter().map(|file| Stamp::of(file)).collect::<Option<_>>()?;
        let mut hasher = DefaultHasher::new();
        (key, files).hash(&mut hasher);
        Some(Self {
            path: folder.join(format!("{:016x}.{EXTENSION}", hasher.finish())),
            label: postcard::to_stdvec(&(env!("CARGO_PKG_VERSION"), key, stamps)).ok()?,
        })
    }

    /// What was saved, unless it is damaged or the files have changed since.
    pub fn map(&self) -> Option<Mapped> {
        let opened = File::open(&self.path).ok()?;
        // SAFETY: these files are replaced or removed, and never written in place.
        let file = unsafe { MmapOptions::new().map(&opened) }.ok()?;
        let (contents, expected) = file.split_last_chunk()?;
        let result = contents.strip_suffix(&*self.label)?;
        let length = (checksum(result) == *expected).then_some(result.len())?;
        crate::prune::touch(&opened);
        Some(Mapped { file, length })
    }

    /// A failure costs only time, on the next use.
    pub fn save(&self, result: &[u8]) {
        let save = || {
            let folder = self.path.parent()?;
            std::fs::create_dir_all(folder).ok()?;
            let mut file = crate::stage(folder).ok()?;
            let parts = [result, &self.label, &checksum(result)];
            parts.iter().try_for_each(|part| file.write_all(part)).ok()?;
            file.persist(&self.path).ok()?;
            remove_old(folder)
        };
        save();
    }
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.file[..self.length]
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let parts = bytes.par_chunks(CHECKED_AT_ONCE).map(|part| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(part);
        hasher
    });
    let whole = parts.reduce(crc32fast::Hasher::new, |mut first, second| {
        first.combine(&second);
        first
    });
    whole.finalize().to_le_bytes()
}

fn remove_old(folder: &Path) -> Option<()> {
    let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let ours = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let mut ours: Vec<_> =
        ours.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
    ours.sort();
    ours.iter().rev().skip(KEPT).try_for_each(|(_, path)| std::fs::remove_file(path).ok())
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    fn write_long_ago(path: &Path, text: &str) {
        std::fs::write(path, text).unwrap();
        File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }

    #[test]
    fn a_result_comes_back_until_it_or_its_files_change() {
        let folder = tempfile::tempdir().unwrap();
        let files = [folder.path().join("weights")];
        let bulk = |key| Bulk::new(folder.path(), key, &files).unwrap();
        write_long_ago(&files[0], "one");
        let result = Vec::from_iter((0..CHECKED_AT_ONCE * 2 + 5).map(|at| (at % 251) as u8));
        bulk("a").save(&result);
        assert!(bulk("a").map().unwrap().as_ref() == result);
        assert!(bulk("b").map().is_none());

        let sound = std::fs::read(bulk("a").path).unwrap();
        let mut flipped = sound.clone();
        flipped[CHECKED_AT_ONCE + 1] ^= 1;
        for damaged in [&flipped[..], &sound[..sound.len() - 1], &sound[1..], &[]] {
            std::fs::write(bulk("a").path, damaged).unwrap();
            assert!(bulk("a").map().is_none());
        }
        bulk("a").save(&result);
        write_long_ago(&files[0], "other");
        assert!(bulk("a").map().is_none());
    }

    #[test]
    fn the_least_recently_used_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let bulk = |key: usize| Bulk::new(folder.path(), &key.to_string(), &[]).unwrap();
        write_long_ago(&folder.path().join("other.catalog"), "kept");
        for key in 0..KEPT {
            bulk(key).save(b"result");
            let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1000 * (1 + key as u64));
            File::open(bulk(key).path).unwrap().set_modified(then).unwrap();
        }
        bulk(0).map().unwrap();
        bulk(KEPT).save(b"result");
        assert_eq!(Vec::from_iter((0..=KEPT).filter(|&key| bulk(key).map().is_none())), [1]);
        assert!(folder.path().join("other.catalog").exists());
    }
}
