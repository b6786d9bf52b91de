//! The client. Each use connects afresh, so no connection or lock outlives it.

mod address;
mod describe;
mod failure;
mod sample;
mod session;
mod tls;
mod value;

use std::fmt;

use namebound_entity::{Error, ErrorKind, Result};

use self::address::Address;
use self::failure::Failure;
use self::session::Session;
use crate::RowSink;
use crate::database::Clock;
use crate::source::{Description, Selection};

pub(crate) struct Server {
    /// The URL without its password. No other part of the URL is ever shown.
    location: String,
    address: Address,
}

impl Server {
    /// `rest` is the URL after its `://`.
    pub(super) fn new(location: String, rest: &str) -> Result<Self> {
        match Address::parse(rest) {
            Ok(address) => Ok(Self { location, address }),
            Err(problem) => Err(Error::new(ErrorKind::Invalid, format!("{location} {problem}"))),
        }
    }

    pub fn location(&self) -> &str {
        &self.location
    }

    /// Fails unless the server lets the user in.
    pub fn ping(&self) -> Result<()> {
        self.connect().map(drop)
    }

    pub fn describe(&self, selection: &Selection) -> Result<Description> {
        let session = self.connect()?;
        let read = || {
            let mut description = describe::read(&session, selection)?;
            sample::fill(&session, &mut description)?;
            Ok(description)
        };
        read().map_err(|failure: Failure| failure.of_server(&self.location))
    }

    pub fn stream(&self, sql: &str, clock: &Clock, sink: &mut dyn RowSink) -> Result<()> {
        let session = self.connect()?;
        let mut read = || {
            if sink.columns(session.read(sql, clock.left(), 0, |_| Ok(()))?).is_continue() {
                let take = |row| sink.row(row).continue_value().ok_or(Failure::TooBig);
                session.read(sql, clock.left(), usize::MAX, take)?;
            }
            Ok(())
        };
        match read() {
            Ok(()) | Err(Failure::TooBig) => Ok(()),
            Err(failure) => Err(failure.of_query(&self.location, clock.limit())),
        }
    }

    fn connect(&self) -> Result<Session> {
        Session::open(&self.address).map_err(|failure| failure.of_server(&self.location))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Server").field(&self.location).finish()
    }
}
