//! Reads a URL, and connects as it says.

use std::env;
use std::time::Duration;

use postgres::config::{Host, SslMode};
use postgres::error::SqlState;
use postgres::{Client, Config};

use super::failure::Failure;
use super::tls::Tls;
use crate::postgres::redact::{decoded, password_parameter};

const CONNECT_TIME: Duration = Duration::from_secs(10);

/// It holds the password, so it has no `Debug`.
#[derive(Clone)]
pub(super) struct Address {
    config: Config,
    tls: Tls,
}

impl Address {
    /// Parses what follows `://`. An error quotes nothing, since any part of a URL that does not
    /// parse may be a password.
    pub fn parse(url: &str) -> Result<Self, String> {
        let (user, rest) = split_user(url)?;
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (mut mode, mut roots) = (variable("PGSSLMODE"), variable("PGSSLROOTCERT"));
        let mut others = Vec::new();
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=') {
                Some(("sslmode", value)) => mode = Some(decoded(value)),
                Some(("sslrootcert", value)) => roots = Some(decoded(value)),
                _ => others.push(parameter),
            }
        }
        // The client's parser would take the first `@` anywhere for the end of the user.
        let [user, query] = [user, &others.join("&")].map(|part| part.replace('@', "%40"));
        let at = if user.is_empty() { "" } else { "@" };
        let mut config: Config =
            format!("postgres://{user}{at}{path}?{query}").parse().map_err(|_| {
                "has a bad port or parameter; write postgres://user:password@host:port/database, \
             with any special character percent-encoded"
            })?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err("names no host; write postgres://user@host/database".into());
        }
        if let (None, Some(password)) = (config.get_password(), variable("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIME);
        }
        if config.get_application_name().is_none() {
            config.application_name("namebound");
        }
        Ok(Self { config, tls: Tls::new(mode.as_deref(), roots.as_deref())? })
    }

    /// How long connecting may take, with a turn for each host.
    pub fn connect_time(&self) -> Duration {
        let each = self.config.get_connect_timeout().unwrap_or(&CONNECT_TIME);
        each.saturating_mul(self.config.get_hosts().len().max(1).try_into().unwrap_or(u32::MAX))
    }

    pub fn connect(&self) -> Result<Client, Failure> {
        let attempt = |mode| self.config.clone().ssl_mode(mode).connect(self.tls.connector());
        // As in libpq, a Unix socket is never encrypted.
        let is_tcp = |host: &Host| matches!(host, Host::Tcp(_));
        let is_local =
            self.config.get_hostaddrs().is_empty() && !self.config.get_hosts().iter().any(is_tcp);
        let (first, second) = if is_local { (SslMode::Disable, None) } else { self.tls.attempts };
        match (attempt(first), second) {
            (Err(error), Some(second)) if depends_on_tls(&error) => Ok(attempt(second)?),
            (outcome, _) => Ok(outcome?),
        }
    }
}

/// Whether the handshake failed, or the server's rules refuse this kind of connection.
fn depends_on_tls(error: &postgres::Error) -> bool {
    error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
        || error.to_string().contains("TLS")
}

/// The user with any password, and what follows their `@`.
fn split_user(url: &str) -> Result<(&str, &str), &'static str> {
    let authority = url.split(['/', '?']).next().unwrap_or_default();
    let (user, rest) = authority.rfind('@').map_or(("", url), |at| (&url[..at], &url[at + 1..]));
    // With a `/` or `?` in a password, its parts would be taken for the host and the database.
    let open = &rest[..password_parameter(rest).unwrap_or(rest.len())];
    let is_in_doubt = open.contains('@') && (authority.contains(':') || !rest.contains('?'));
    if is_in_doubt {
        return Err(
            "has an @ after a / or ?; write those as %40, %2F and %3F in a password or name",
        );
    }
    Ok((user, rest))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
