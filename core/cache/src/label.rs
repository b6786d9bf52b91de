//! The start of a cache file, which says what wrote it and of what source.

use std::path::{Path, PathBuf};

/// No label is longer, since no path is.
pub(crate) const LONGEST: u64 = 8 << 10;
/// The version of the files' own layout, whatever a source keeps in them.
const LAYOUT: u32 = 3;

fn release() -> String {
    format!("namebound {} {LAYOUT}\n", env!("CARGO_PKG_VERSION"))
}

/// The release, the source's absolute path if it has one, and a zero byte.
pub(crate) fn write(source: Option<&Path>) -> Vec<u8> {
    let source = source.and_then(|path| std::path::absolute(path).ok());
    let source = source.as_deref().and_then(Path::to_str).unwrap_or_default();
    format!("{}{source}\0", release()).into_bytes()
}

/// The source and what follows the label, or `None` unless this release wrote it.
pub(crate) fn read(bytes: &[u8]) -> Option<(Option<PathBuf>, &[u8])> {
    let rest = bytes.strip_prefix(release().as_bytes())?;
    let end = rest.iter().position(|&byte| byte == 0)?;
    let source = str::from_utf8(&rest[..end]).ok()?;
    Some(((end > 0).then(|| source.into()), &rest[end + 1..]))
}
