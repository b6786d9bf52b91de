//! A connection that can only read, and that no silent server can hang.
//!
//! The client has no time-outs of its own past the TCP handshake, and panics inside an async
//! runtime. So it lives on a thread, which ends once the session is dropped and the server has
//! answered or hung up.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use postgres::error::SqlState;
use postgres::{Client, SimpleQueryMessage, Transaction};

use super::address::Address;
use super::failure::Failure;
use super::value;
use crate::Value;

/// How long a statement waits for a table that a writer holds.
const LOCK_TIME: Duration = Duration::from_secs(1);
/// How long past its own time-out the server may take to say so.
const GRACE: Duration = Duration::from_secs(3);
/// The rows of the first fetch. Later ones go by the size of those before, up to the other bounds.
const FIRST_ROWS: usize = 32;
const FETCH_ROWS: usize = 10_000;
const FETCH_BYTES: usize = 8 << 20;

pub(super) struct Session {
    jobs: Sender<Job>,
    replies: Receiver<Reply>,
}

struct Job {
    sql: String,
    time: Duration,
    rows: usize,
}

enum Reply {
    Rows(Vec<Vec<Value>>),
    /// The end of connecting, or that of a job with the names of its columns.
    Done(Result<Vec<String>, Failure>),
}

impl Session {
    pub fn open(address: &Address) -> Result<Self, Failure> {
        let ((jobs, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::sync_channel(1));
        let own = address.clone();
        (thread::Builder::new().name("postgres".into()).spawn(move || serve(&own, inbox, &outbox)))
            .map_err(|error| Failure::Connection(error.to_string()))?;
        let session = Self { jobs, replies };
        session.finish(address.connect_time(), |_| Ok(()))?;
        Ok(session)
    }

    /// Gives `take` at most `rows` rows of one query, and returns the names of its columns.
    /// The session is still good after a [`Failure::Statement`], and after no other.
    pub fn read(
        &self,
        sql: &str,
        time: Duration,
        rows: usize,
        take: impl FnMut(Vec<Value>) -> Result<(), Failure>,
    ) -> Result<Vec<String>, Failure> {
        self.jobs.send(Job { sql: sql.into(), time, rows }).map_err(|_| closed())?;
        self.finish(time.saturating_add(GRACE), take)
    }

    fn finish(
        &self,
        patience: Duration,
        mut take: impl FnMut(Vec<Value>) -> Result<(), Failure>,
    ) -> Result<Vec<String>, Failure> {
        loop {
            match self.replies.recv_timeout(patience) {
                Ok(Reply::Rows(rows)) => rows.into_iter().try_for_each(&mut take)?,
                Ok(Reply::Done(outcome)) => return outcome,
                Err(RecvTimeoutError::Timeout) => return Err(Failure::Silence(patience)),
                Err(RecvTimeoutError::Disconnected) => return Err(closed()),
            }
        }
    }
}

fn serve(address: &Address, jobs: Receiver<Job>, replies: &SyncSender<Reply>) {
    let done = |outcome| replies.send(Reply::Done(outcome)).is_ok();
    let mut client = match address.connect() {
        Ok(client) => client,
        Err(failure) => {
            done(Err(failure));
            return;
        }
    };
    let mut outcome = Ok(Vec::new());
    while done(outcome)
        && let Ok(job) = jobs.recv()
    {
        outcome = run(&mut client, &job, replies);
    }
}

/// Runs a job in a read-only transaction, which rolls back when it is dropped.
fn run(
    client: &mut Client,
    job: &Job,
    replies: &SyncSender<Reply>,
) -> Result<Vec<String>, Failure> {
    let start = Instant::now();
    // The query could change the setting, so it is set anew for each statement.
    let time_left = || match job.time.saturating_sub(start.elapsed()).as_millis() {
        0 => Err(Failure::out_of_time()),
        left => Ok(format!("SET LOCAL statement_timeout = {}", left.min(i32::MAX as u128))),
    };
    let mut transaction = client.build_transaction().read_only(true).start()?;
    let settings =
        format!("SET LOCAL lock_timeout = {}; SET LOCAL datestyle = ISO", LOCK_TIME.as_millis());
    transaction.batch_execute(&format!("{}; {settings}", time_left()?))?;
    declare(&mut transaction, &job.sql)?;
    let shape = transaction.prepare("FETCH 1 FROM result")?;
    let (mut left, mut batch) = (job.rows, FIRST_ROWS);
    while left > 0 {
        let count = batch.min(left);
        // Only the simple protocol gives every type as text.
        let fetched =
            transaction.simple_query(&format!("{}; FETCH {count} FROM result", time_left()?))?;
        let rows = values(&fetched, shape.columns());
        left = if rows.len() < count { 0 } else { left - count };
        let bytes: usize = rows.iter().flatten().map(value::size).sum();
        batch = (FETCH_BYTES / (bytes / count).max(1)).clamp(1, FETCH_ROWS);
        replies.send(Reply::Rows(rows)).map_err(|_| closed())?;
    }
    Ok(shape.columns().iter().map(|column| column.name().into()).collect())
}

/// A cursor takes only a query that changes nothing, and the extended protocol only one statement.
fn declare(transaction: &mut Transaction, sql: &str) -> Result<(), Failure> {
    if sql.contains('\0') {
        return Err(Failure::not_a_query());
    }
    let declaration = format!("DECLARE result NO SCROLL CURSOR FOR {sql}");
    match transaction.query_typed(&declaration, &[]).map_err(Failure::from) {
        Err(Failure::Statement(
            code @ (SqlState::SYNTAX_ERROR | SqlState::FEATURE_NOT_SUPPORTED),
            reason,
        )) => Err(Failure::Statement(code, format!("{reason}; give one SELECT statement"))),
        outcome => outcome.map(drop),
    }
}

fn values(messages: &[SimpleQueryMessage], columns: &[postgres::Column]) -> Vec<Vec<Value>> {
    let row = |message: &SimpleQueryMessage| {
        let SimpleQueryMessage::Row(row) = message else { return None };
        let cell = |at: usize| value::read(columns[at].type_(), row.try_get(at).ok().flatten());
        Some((0..columns.len()).map(cell).collect())
    };
    messages.iter().filter_map(row).collect()
}

fn closed() -> Failure {
    Failure::Connection("the connection closed".into())
}
