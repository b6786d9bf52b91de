//! A live PostgreSQL server, by URL.

mod redact;
#[cfg(feature = "postgres")]
mod server;

use std::path::Path;

use namebound_entity::{Error, ErrorKind, Result};

pub use redact::redact;
#[cfg(feature = "postgres")]
pub(crate) use server::Server;

/// What follows `://` in a server's URL, or `None` for a path.
///
/// A mistyped URL is refused here, because the error for a missing file would show its password.
pub(crate) fn address(location: &str) -> Result<Option<&str>> {
    let shown = redact(location);
    match location.split_once("://") {
        Some((scheme, rest)) if ["postgres", "postgresql"].contains(&&*scheme.to_lowercase()) => {
            Ok(Some(rest))
        }
        url if (url.is_some() || shown != location) && !Path::new(location).exists() => {
            let message = format!(
                "{shown} is neither a file nor a PostgreSQL URL; \
                 give a path, or postgres://user@host/database"
            );
            Err(Error::new(ErrorKind::NotFound, message))
        }
        _ => Ok(None),
    }
}
