//! What can go wrong with a server, and how it is told.

use std::error::Error as _;
use std::time::Duration;

use namebound_entity::{Error, ErrorKind};
use postgres::error::{Severity, SqlState};

use crate::database::one_line;

#[derive(Debug)]
pub(super) enum Failure {
    /// The server refused a statement, and takes others.
    Statement(SqlState, String),
    /// The server refused or ended the connection.
    Refused(SqlState, String),
    /// There is no connection, for a reason on the way to the server.
    Connection(String),
    /// Nothing came for so long.
    Silence(Duration),
    TooBig,
}

impl From<postgres::Error> for Failure {
    fn from(error: postgres::Error) -> Self {
        let Some(report) = error.as_db_error() else {
            let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
            return Self::Connection(one_line(&format!("{error}{cause}")));
        };
        let (code, message) = (report.code().clone(), one_line(report.message()));
        match report.parsed_severity() {
            Some(Severity::Error) => Self::Statement(code, message),
            _ => Self::Refused(code, message),
        }
    }
}

impl Failure {
    pub fn out_of_time() -> Self {
        Self::Statement(SqlState::QUERY_CANCELED, "it took too long".into())
    }

    pub fn not_a_query() -> Self {
        Self::Statement(SqlState::READ_ONLY_SQL_TRANSACTION, "it is not one SELECT".into())
    }

    pub fn of_server(self, location: &str) -> Error {
        const PASSWORD: &str = "check the user, and the password in the URL or in PGPASSWORD";
        let (kind, reason, fix) = match self {
            Self::Statement(code, reason) | Self::Refused(code, reason) => match code {
                SqlState::INVALID_CATALOG_NAME => {
                    (ErrorKind::NotFound, reason, "check the database's name")
                }
                SqlState::INVALID_PASSWORD => (ErrorKind::Other, reason, PASSWORD),
                SqlState::CANNOT_CONNECT_NOW
                | SqlState::TOO_MANY_CONNECTIONS
                | SqlState::LOCK_NOT_AVAILABLE => (ErrorKind::Locked, reason, "try again later"),
                SqlState::QUERY_CANCELED => (ErrorKind::Limit, reason, "try again later"),
                _ => (ErrorKind::Other, reason, "check the user's rights and sslmode"),
            },
            Self::Connection(reason) if reason.contains("password") => {
                (ErrorKind::Other, reason, PASSWORD)
            }
            Self::Connection(reason) if reason.contains("TLS") => {
                (ErrorKind::Other, reason, "check sslmode, sslrootcert and the host's name")
            }
            Self::Connection(reason) => {
                (ErrorKind::Other, reason, "check the host and port, and that the server runs")
            }
            Self::Silence(time) => (
                ErrorKind::Limit,
                format!("the server gave no answer in {time:?}"),
                "check the host and port, or raise connect_timeout",
            ),
            Self::TooBig => (
                ErrorKind::Limit,
                "the result passed its memory limit".into(),
                "narrow it with a filter",
            ),
        };
        Error::new(kind, format!("cannot read {location}: {reason}; {fix}"))
    }

    pub fn of_query(self, location: &str, time: Duration) -> Error {
        let (kind, message) = match self {
            Self::Statement(SqlState::QUERY_CANCELED, _) | Self::Silence(_) => (
                ErrorKind::Limit,
                format!(
                    "the query ran past its time limit of {time:?}; \
                     narrow it with a filter, or allow more time"
                ),
            ),
            Self::Statement(SqlState::LOCK_NOT_AVAILABLE, _) => (
                ErrorKind::Locked,
                "a table of the query is locked by another program; try again later".into(),
            ),
            Self::Statement(SqlState::READ_ONLY_SQL_TRANSACTION, _) => {
                (ErrorKind::Invalid, "the database is read-only; give one SELECT statement".into())
            }
            Self::Statement(_, reason) => {
                (ErrorKind::Invalid, format!("the query failed: {reason}"))
            }
            other => return other.of_server(location),
        };
        Error::new(kind, message)
    }
}
