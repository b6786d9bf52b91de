//! The client. Each use connects afresh, so no connection or lock outlives it.

mod connect;
mod describe;
mod failure;
mod host;
mod password;
mod probe;
mod sample;
mod session;
mod settings;
mod stream;
mod tls;
mod value;
mod watch;

use std::fmt;
use std::time::Instant;

use namebound_entity::{Error, ErrorKind, Result};

use self::connect::Connector;
use self::failure::Failure;
use self::session::Session;
use self::watch::Watch;
use crate::query::{RowSink, Timer};
use crate::source::{Description, Knowledge, Selection};

pub(crate) struct Server {
    /// The URL without its password.
    pub location: String,
    connector: Connector,
}

impl Server {
    /// `rest` is the URL after its `://`. Nothing is connected yet.
    pub fn new(location: String, rest: &str) -> Result<Self> {
        match Connector::new(rest) {
            Ok(connector) => Ok(Self { location, connector }),
            Err(problem) => Err(Error::new(ErrorKind::Invalid, format!("{location} {problem}"))),
        }
    }

    /// Fails unless the server lets the user in.
    pub fn ping(&self) -> Result<()> {
        self.connect().map(drop)
    }

    pub fn describe(
        &self,
        selection: &Selection,
        knowledge: Option<&Knowledge>,
    ) -> Result<(Description, Watch)> {
        let session = self.connect()?;
        let read = || {
            let start = Instant::now();
            let transactions = watch::transactions(&session)?;
            let mut description = describe::read(&session, selection)?;
            let schema = watch::digest(&description);
            sample::fill(&session, &mut description)?;
            let outcome = description.finish(knowledge, &mut probe::ServerProbe::new(&session));
            let watch = Watch { transactions, schema, values_expire: watch::expiry(start) };
            Ok(outcome.map(|()| (description, watch)))
        };
        read().map_err(|failure: Failure| failure.of_server(&self.location))?
    }

    /// `watch` is what [`describe`](Self::describe) gave for this `selection`.
    pub fn has_changed(&self, watch: &Watch, selection: &Selection) -> Result<bool> {
        let outcome = watch.has_changed(&self.connect()?, selection);
        outcome.map_err(|failure| failure.of_server(&self.location))
    }

    pub fn stream(&self, sql: &str, timer: &Timer, sink: &mut dyn RowSink) -> Result<()> {
        let session = timer.paused(|| self.connect())?;
        let outcome = session.stream(sql, timer, sink);
        if timer.is_stopped() {
            session.cancel(&self.connector);
        }
        outcome.map_err(|failure| failure.of_query(&self.location, timer))
    }

    fn connect(&self) -> Result<Session> {
        Session::open(&self.connector).map_err(|failure| failure.of_server(&self.location))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Server").field(&self.location).finish()
    }
}
