//! The Hugging Face variables, read as its Python library reads them.
//!
//! The Rust client takes `~` for a folder's name, and an empty value for the working directory.

use std::path::PathBuf;

use crate::settings::with_home;

/// A variable that is set and not empty.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(|it| with_home(it.as_ref()))
}

fn home() -> PathBuf {
    let user = || dirs::home_dir().unwrap_or_else(std::env::temp_dir).join(".cache");
    let caches = || path("XDG_CACHE_HOME").filter(|it| it.is_absolute()).unwrap_or_else(user);
    path("HF_HOME").unwrap_or_else(|| caches().join("huggingface"))
}

pub(super) fn hub_cache() -> PathBuf {
    let named = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
    named.unwrap_or_else(|| home().join("hub"))
}

pub(super) fn token() -> Option<String> {
    if variable("HF_HUB_DISABLE_IMPLICIT_TOKEN").is_some() {
        return None;
    }
    let stored = || {
        let file = path("HF_TOKEN_PATH").unwrap_or_else(|| home().join("token"));
        Some(std::fs::read_to_string(file).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
    };
    variable("HF_TOKEN").or_else(stored)
}
