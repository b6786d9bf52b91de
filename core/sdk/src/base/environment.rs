//! The Hugging Face variables, read as its Python library reads them.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use ipnet::IpNet;
use ureq::http::Uri;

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

/// The proxy for an address. `ureq` alone would use one proxy for both schemes, and would not
/// exempt the subdomains of a name in `NO_PROXY`.
pub(super) fn proxy(uri: &Uri) -> Option<String> {
    choose_proxy(uri, |name| variable(name).or_else(|| variable(&name.to_uppercase())))
}

fn choose_proxy(uri: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let host = uri.host()?.trim_matches(['[', ']']).to_lowercase();
    let covers = |entry: &str| {
        let domain = entry.trim_start_matches(['*', '.']);
        entry == "*" || host == domain || host.ends_with(&format!(".{domain}"))
    };
    let exempt = variable("no_proxy").unwrap_or_default().to_lowercase();
    if exempt.split(',').map(str::trim).any(|entry| covers(entry) || in_network(&host, entry)) {
        return None;
    }
    variable(&format!("{}_proxy", uri.scheme_str()?)).or_else(|| variable("all_proxy"))
}

/// Whether the host is an address in a network such as `10.0.0.0/8`.
fn in_network(host: &str, network: &str) -> bool {
    let Ok(network) = network.parse::<IpNet>() else { return false };
    host.parse::<IpAddr>().is_ok_and(|address| network.contains(&address))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxy_is_chosen_by_scheme_and_host() {
        let variable = |name: &str| match name {
            "https_proxy" => Some("secure".into()),
            "all_proxy" => Some("any".into()),
            "no_proxy" => Some("Corp.example, .lab.example,10.0.0.0/8,::1".into()),
            _ => None,
        };
        for (url, expected) in [
            ("https://hub.example", Some("secure")),
            ("http://hub.example", Some("any")),
            ("https://corp.example:8443", None),
            ("https://hub.corp.example", None),
            ("https://acorp.example", Some("secure")),
            ("https://hub.lab.example", None),
            ("http://10.1.2.3", None),
            ("http://11.1.2.3", Some("any")),
            ("http://[::1]:80", None),
        ] {
            assert_eq!(choose_proxy(&url.parse().unwrap(), variable).as_deref(), expected, "{url}");
        }
    }
}
