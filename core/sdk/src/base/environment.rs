//! The Hugging Face variables, read as its Python library reads them.

use std::path::PathBuf;
use std::time::Duration;

use crate::settings::with_home;

const PATIENCE_SECONDS: u64 = 60;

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
    let is_true = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
    if variable("HF_HUB_DISABLE_IMPLICIT_TOKEN").is_some_and(is_true) {
        return None;
    }
    let stored = || {
        let file = path("HF_TOKEN_PATH").unwrap_or_else(|| home().join("token"));
        Some(std::fs::read_to_string(file).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
    };
    variable("HF_TOKEN").map(|token| token.trim().into()).or_else(stored)
}

/// How long the hub may stay silent.
pub(super) fn patience() -> Duration {
    let named = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse::<u32>().ok());
    Duration::from_secs(named.filter(|&seconds| seconds > 0).map_or(PATIENCE_SECONDS, u64::from))
}
