//! What every HTTP client here has in common: the system's certificates, and the user's proxies.

use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use rustls::crypto::aws_lc_rs;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Proxy};

/// A client that leaves statuses and redirects to its caller, who gives each request its [`proxy`].
pub(crate) fn config() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(aws_lc_rs::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("namebound/", env!("CARGO_PKG_VERSION")))
        .accept_encoding("identity")
        .http_status_as_error(false)
        .max_redirects(0)
}

/// The proxy for an address. `ureq` alone would use one proxy for both schemes, and would not
/// exempt the subdomains of a name in `NO_PROXY`.
pub(crate) fn proxy(uri: &Uri) -> Result<Option<Proxy>, ureq::Error> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let chosen =
        choose_proxy(uri, |name| variable(name).or_else(|| variable(&name.to_uppercase())));
    chosen.as_deref().map(Proxy::new).transpose()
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
