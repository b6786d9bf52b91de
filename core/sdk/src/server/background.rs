//! Blocking work on a thread of its own, as a future.

use std::io;
use std::pin::Pin;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::thread;
use std::time::Duration;

/// How often the future wakes while it waits, so that the search can ask whether to cancel.
const TICK: Duration = Duration::from_millis(100);

/// Sleeps, and returns `false` as soon as nobody wants the result any more.
pub(super) type Wait<'a> = &'a dyn Fn(Duration) -> bool;

pub(super) struct Background<T> {
    result: Receiver<T>,
    waker: Arc<Mutex<Waker>>,
    /// Nothing is sent. Dropping it ends the work's waits.
    _wanted: Sender<()>,
}

impl<T: Send + 'static> Background<T> {
    pub fn spawn(work: impl FnOnce(Wait) -> T + Send + 'static) -> io::Result<Self> {
        let (give, result) = mpsc::channel();
        let (wanted, unwanted) = mpsc::channel::<()>();
        let (running, ended) = mpsc::channel::<()>();
        let waker = Arc::new(Mutex::new(Waker::noop().clone()));
        let shared = Arc::clone(&waker);
        thread::Builder::new().spawn(move || {
            let mut is_running = true;
            while is_running {
                is_running = ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
                shared.lock().unwrap_or_else(PoisonError::into_inner).wake_by_ref();
            }
        })?;
        thread::Builder::new().spawn(move || {
            // Dropped last, even by a panic, so that the last wake finds how the work ended.
            let _running = running;
            let give = give;
            let wait = |time| unwanted.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            let _ = give.send(work(&wait));
        })?;
        Ok(Self { result, waker, _wanted: wanted })
    }
}

impl<T> Future for Background<T> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<T> {
        self.waker.lock().unwrap_or_else(PoisonError::into_inner).clone_from(context.waker());
        match self.result.try_recv() {
            Ok(result) => Poll::Ready(result),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => panic!("a request's thread panicked"),
        }
    }
}
