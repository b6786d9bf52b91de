//! The time that a database has for its work.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
use std::time::Instant;

use namebound_entity::{Error, ErrorKind};
#[cfg(target_family = "wasm")]
use web_time::Instant;

use super::{RowSink, TimeLimit, Value};

/// A limit on time, which can be paused and restarted. Clones share it.
#[derive(Clone)]
pub(crate) struct Timer {
    pub limit: Duration,
    start: Arc<Mutex<Instant>>,
    is_stopped: fn() -> bool,
}

impl Timer {
    pub fn new(limit: Duration) -> Self {
        Self { limit, start: Arc::new(Mutex::new(Instant::now())), is_stopped: || false }
    }

    /// Has the time be up as soon as `is_stopped` says so.
    pub fn until(self, is_stopped: fn() -> bool) -> Self {
        Self { is_stopped, ..self }
    }

    pub fn is_stopped(&self) -> bool {
        (self.is_stopped)()
    }

    /// Zero once the time is up.
    pub fn left(&self) -> Duration {
        if self.is_stopped() {
            return Duration::ZERO;
        }
        self.limit.saturating_sub(self.start().elapsed())
    }

    pub fn is_up(&self) -> bool {
        self.left().is_zero()
    }

    pub fn restart(&self) {
        *self.start() = Instant::now();
    }

    /// Does `work` without counting its time.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        let pause = Instant::now();
        let outcome = work();
        *self.start() += pause.elapsed();
        outcome
    }

    /// The error for a query that ran out of time.
    pub fn refusal(&self) -> Error {
        if self.is_stopped() {
            return Error::new(ErrorKind::Limit, "the query was stopped");
        }
        let message = format!(
            "the query ran past its time limit of {:?} (run_seconds, or --timeout); \
             narrow it with a filter, or allow more time",
            self.limit
        );
        Error::new(ErrorKind::Limit, message)
    }

    fn start(&self) -> MutexGuard<'_, Instant> {
        self.start.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A sink whose time is not the database's.
pub(crate) struct Untimed<'a> {
    pub sink: &'a mut dyn RowSink,
    pub timer: &'a Timer,
    pub limit: TimeLimit,
}

impl RowSink for Untimed<'_> {
    fn columns(&mut self, names: Vec<String>) -> ControlFlow<()> {
        self.timer.paused(|| self.sink.columns(names))
    }

    fn row(&mut self, row: Vec<Value>) -> ControlFlow<()> {
        match self.limit {
            TimeLimit::Total(_) => self.timer.paused(|| self.sink.row(row)),
            TimeLimit::EachRow(_) => {
                let flow = self.sink.row(row);
                self.timer.restart();
                flow
            }
        }
    }
}
