//! A place where a long search lets its executor do something else.

use std::task::Poll;

/// Is pending once. On the CPU nothing else in a search ever is, so without this a browser's worker
/// could not hear that it is to stop.
pub(crate) async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|context| {
        if std::mem::replace(&mut has_paused, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
