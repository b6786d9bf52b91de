//! A new plugin's crate, with its own copy of `namebound-entity`.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The name of the plugin in the templates.
const PLACEHOLDER: &str = "PLUGIN_NAME";
const LONGEST_NAME: usize = 48;

const TEMPLATES: [(&str, &str); 6] = [
    (".gitignore", "/target\n"),
    ("Cargo.toml", include_str!("../template/crate.toml")),
    ("README.md", include_str!("../template/README.md")),
    ("example.txt", include_str!("../template/example.txt")),
    ("kit/Cargo.toml", include_str!("../template/kit.toml")),
    ("src/lib.rs", include_str!("../template/lib.rs")),
];
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// Why no crate was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScaffoldError {
    /// The folder's name cannot be a plugin's.
    #[error(
        "{0:?} cannot name a plugin; start with a letter, and use up to {LONGEST_NAME} lower-case \
         letters, digits, - and _"
    )]
    Name(String),
    /// Something is there already.
    #[error("{} exists already; choose another name, or remove it", .0.display())]
    Exists(PathBuf),
    /// The folder could not be written, and nothing of it is left.
    #[error("cannot write {}: {reason}", .folder.display())]
    Write {
        /// The crate's folder.
        folder: PathBuf,
        /// What went wrong.
        reason: io::Error,
    },
}

/// Makes `folder`, with a working plugin that is named after it. Returns that name.
///
/// The crate is `NAME-plugin`. It needs only `serde` and `serde_json` from a registry.
pub fn scaffold(folder: &Path) -> Result<String, ScaffoldError> {
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.chars().all(is_plain)
        || name.len() > LONGEST_NAME
    {
        return Err(ScaffoldError::Name(name));
    }
    let unwritable = |reason| ScaffoldError::Write { folder: folder.into(), reason };
    fs::create_dir(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => ScaffoldError::Exists(folder.into()),
        _ => unwritable(error),
    })?;
    fill(folder, &name).map_err(|error| {
        // The folder is new, so this loses nothing, and a second try is not refused.
        let _ = fs::remove_dir_all(folder);
        unwritable(error)
    })?;
    Ok(name)
}

fn fill(folder: &Path, name: &str) -> io::Result<()> {
    let write = |path: PathBuf, text: &str| {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    };
    for (file, template) in TEMPLATES {
        let text = (template.replace(PLACEHOLDER, name))
            .replace("LIBRARY_NAME", &name.replace('-', "_"))
            .replace("KIT_VERSION", env!("CARGO_PKG_VERSION"))
            .replace("RUST_VERSION", env!("CARGO_PKG_RUST_VERSION"));
        write(folder.join(file), &text)?;
    }
    SOURCES.iter().try_for_each(|(file, text)| write(folder.join("kit").join(file), text))
}
