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
use crate::database::RESULT_BYTES;
use crate::source::{Description, Selection};
use crate::{Rows, RunLimits};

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

    pub fn query(&self, sql: &str, limits: &RunLimits) -> Result<Rows> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        let wanted = limits.rows.saturating_add(1);
        let outcome = self.connect()?.read(sql, limits.time, wanted, |row| {
            bytes += row.iter().map(value::size).sum::<usize>();
            rows.push(row);
            if bytes > RESULT_BYTES { Err(Failure::TooBig) } else { Ok(()) }
        });
        let columns = outcome.map_err(|failure| failure.of_query(&self.location, limits.time))?;
        let truncated = rows.len() > limits.rows;
        rows.truncate(limits.rows);
        Ok(Rows { columns, rows, truncated })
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
