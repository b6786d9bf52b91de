//! The address of an OpenAI-compatible server, as the `generator` setting gives it.

use std::fmt;
use std::net::IpAddr;

use ureq::http::Uri;

const EXAMPLE: &str = "http://127.0.0.1:8080/v1";

/// A base such as `http://127.0.0.1:8080/v1`. It holds no credentials, so it may be printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address(Uri);

impl Address {
    /// Whether a generator's name is meant as an address, and not as a path or a name on the hub.
    pub fn is_meant(name: &str) -> bool {
        let first = name.split('/').next().unwrap_or_default();
        let has_port = first.rsplit_once(':').is_some_and(|(host, port)| {
            let is_host = host == "localhost" || host.contains(['.', ']']) || name.ends_with("/v1");
            is_host && port.parse::<u16>().is_ok()
        });
        name.contains("://") || has_port && !std::path::Path::new(name).exists()
    }

    /// The error never quotes the text, which may hold a key.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains(['@', '?', '#']) {
            return Err("the generator's address has a password or a query; \
                        leave that out, and put any key in NAMEBOUND_SERVER_KEY"
                .into());
        }
        let malformed = || format!("the generator's address is malformed; write it like {EXAMPLE}");
        let uri: Uri = text.trim().parse().map_err(|_| malformed())?;
        let scheme = uri.scheme_str().filter(|it| ["http", "https"].contains(it));
        let (scheme, authority) = scheme.zip(uri.authority()).ok_or_else(malformed)?;
        let host = authority.host();
        // A port that is no number would be taken for none.
        if host.is_empty() || authority.as_str() != host && authority.port().is_none() {
            return Err(malformed());
        }
        let path = uri.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let path = if uri.path() == "/" { "/v1" } else { path };
        let base = format!("{scheme}://{}{path}", authority.as_str().to_lowercase());
        base.parse().map(Self).map_err(|_| malformed())
    }

    pub fn uri(&self) -> &Uri {
        &self.0
    }

    /// Whether it is surely this machine. No name is looked up, since its meaning can change.
    pub fn is_loopback(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost"
            || host.parse::<IpAddr>().is_ok_and(|it| it.to_canonical().is_loopback())
    }

    pub fn is_openai(&self) -> bool {
        self.origin() == (Some("https"), Some("api.openai.com"), 443)
    }

    pub fn is_same_server(&self, other: &Self) -> bool {
        self.origin() == other.origin()
    }

    fn origin(&self) -> (Option<&str>, Option<&str>, u16) {
        let scheme = self.0.scheme_str();
        let usual_port = if scheme == Some("https") { 443 } else { 80 };
        (scheme, self.0.host(), self.0.port_u16().unwrap_or(usual_port))
    }
}

/// With no slash at the end.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.to_string().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> Address {
        Address::parse(text).unwrap()
    }

    #[test]
    fn a_base_is_found_in_what_people_paste() {
        for text in ["http://a:1/v1/", "HTTP://A:1", "http://a:1/v1/chat/completions"] {
            assert_eq!(address(text).to_string(), "http://a:1/v1");
        }
        assert_eq!(address("https://a/chat/completions").to_string(), "https://a");
        for text in ["ftp://a/v1", "http://", "http://a:b/v1", "http://a b", "localhost:8080/v1"] {
            assert!(Address::is_meant(text) && Address::parse(text).is_err(), "{text}");
        }
        assert!(
            !["acme/tiny@main", "./a.gguf", "C:/a", "tiny:1"].into_iter().any(Address::is_meant)
        );
    }

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |host| address(&format!("http://{host}:1")).is_loopback();
        assert!(
            ["LocalHost", "127.0.0.2", "[::1]", "[::ffff:127.0.0.1]"].into_iter().all(is_loopback)
        );
        let others = ["localhost.example", "127.0.0.1.example", "192.0.2.1", "[2001:db8::1]"];
        assert!(!others.into_iter().any(is_loopback));
    }

    #[test]
    fn only_its_own_host_over_tls_is_openai() {
        assert!(address("https://api.openai.com/v1").is_openai());
        for text in [
            "http://api.openai.com/v1",
            "https://api.openai.com.example/v1",
            "https://example/api.openai.com",
            "https://api.openai.com:8443/v1",
        ] {
            assert!(!address(text).is_openai(), "{text}");
        }
    }
}
