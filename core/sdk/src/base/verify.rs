//! Telling a sound model file from a cut or corrupt one.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use namebound_model::{BaseModel, FileBytes};
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use super::file::contents;

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{} {cause}", .path.display())]
pub(super) struct Fault {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("is missing")]
    Missing,
    #[error("cannot be read ({0})")]
    Unreadable(std::io::Error),
    #[error("is a web page, perhaps from a proxy or a sign-in portal")]
    WebPage,
    #[error("is cut short or corrupt ({0})")]
    Malformed(String),
    #[error("is corrupt or of another model (its SHA-256 is {found}, not {expected})")]
    Digest { expected: String, found: String },
}

pub(super) fn read_verified(
    base: &BaseModel,
    folder: &Path,
    file: &str,
) -> Result<FileBytes, Fault> {
    let path = folder.join(file);
    let blob = path.read_link().unwrap_or_default();
    let blob_digest = || as_digest(blob.file_name()?.to_str()?);
    let digest = base.sha256.get(file).map(String::as_str).or_else(blob_digest);
    read(&path, file, digest).map_err(|cause| Fault { path, cause })
}

/// Reads what should be the model's `file`, checked by its SHA-256 or else by its format.
pub(super) fn read(path: &Path, file: &str, digest: Option<&str>) -> Result<FileBytes, Cause> {
    let bytes = contents(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Cause::Missing,
        _ => Cause::Unreadable(error),
    })?;
    let Some(expected) = digest else {
        return check_format(file, &bytes).map(|()| bytes);
    };
    let mut hasher = Sha256::new();
    bytes.for_each_part(|part| hasher.update(part));
    let found = hex::encode(hasher.finalize());
    if found.eq_ignore_ascii_case(expected) {
        return Ok(bytes);
    }
    // The format tells the user more than a digest does.
    check_format(file, &bytes)?;
    Err(Cause::Digest { expected: expected.into(), found })
}

/// The blob of a large file is named by its SHA-256.
pub(super) fn as_digest(blob: &str) -> Option<&str> {
    (blob.len() == 64 && blob.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(blob)
}

fn check_format(file: &str, bytes: &[u8]) -> Result<(), Cause> {
    let error = if file.ends_with(".json") {
        serde_json::from_slice::<BTreeMap<String, IgnoredAny>>(bytes).err().map(|e| e.to_string())
    } else if file.ends_with(".jinja") {
        // A template may well start with `<`, as in `<|im_start|>`, but it always has a tag.
        let has_tag = |text: &str| text.contains("{{") || text.contains("{%");
        let start = bytes.trim_ascii_start().to_ascii_lowercase();
        let is_page = start.starts_with(b"<!doctype") || start.starts_with(b"<html");
        let is_template = str::from_utf8(bytes).is_ok_and(has_tag) && !is_page;
        (!is_template).then(|| "it is no Jinja template".into())
    } else {
        safetensors::SafeTensors::deserialize(bytes).err().map(|error| error.to_string())
    };
    match error {
        None => Ok(()),
        Some(_) if bytes.trim_ascii_start().starts_with(b"<") => Err(Cause::WebPage),
        Some(error) => Err(Cause::Malformed(error)),
    }
}
