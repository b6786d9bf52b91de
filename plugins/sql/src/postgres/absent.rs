//! What stands for the client in a build without the `postgres` feature.

use namebound_entity::{Error, ErrorKind, Result};

use crate::query::{RowSink, Timer};
use crate::source::{Description, Selection};

/// There is never one.
#[derive(Debug)]
pub(crate) enum Server {}

impl Server {
    pub(super) fn new(location: String, _: &str) -> Result<Self> {
        let message = format!(
            "{location} needs the PostgreSQL client; build namebound-sql with its postgres feature"
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    pub fn location(&self) -> &str {
        match *self {}
    }

    pub fn ping(&self) -> Result<()> {
        match *self {}
    }

    pub fn describe(&self, _: &Selection) -> Result<Description> {
        match *self {}
    }

    pub fn stream(&self, _: &str, _: &Timer, _: &mut dyn RowSink) -> Result<()> {
        match *self {}
    }
}
