//! A live PostgreSQL server, by URL.

#[cfg(not(feature = "postgres"))]
mod absent;
mod redact;
#[cfg(feature = "postgres")]
mod server;

use std::path::Path;

use namebound_entity::{Error, ErrorKind, Result};

#[cfg(not(feature = "postgres"))]
pub(crate) use absent::Server;
pub use redact::redact;
#[cfg(feature = "postgres")]
pub(crate) use server::Server;

impl Server {
    /// The server that a location names, or `None` for a path. Nothing is connected yet.
    ///
    /// A mistyped URL is refused here, because the error for a missing file would show its password.
    pub fn at(location: &str) -> Result<Option<Self>> {
        let shown = redact(location);
        match location.split_once("://") {
            Some((scheme, rest))
                if ["postgres", "postgresql"].contains(&&*scheme.to_lowercase()) =>
            {
                Self::new(shown, rest).map(Some)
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
}
