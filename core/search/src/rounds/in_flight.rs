//! Runs a few futures at once on one thread.

use std::collections::BTreeMap;
use std::task::Poll;

/// The output of each future, in order. The next is started as soon as fewer than `most` wait.
pub(crate) async fn in_flight<F: Future>(
    futures: impl IntoIterator<Item = F>,
    most: usize,
) -> Vec<F::Output> {
    let mut waiting = futures.into_iter().map(Box::pin).enumerate();
    let mut running = Vec::new();
    let mut done = BTreeMap::new();
    std::future::poll_fn(|context| {
        loop {
            running.extend(waiting.by_ref().take(most.max(1) - running.len()));
            if running.is_empty() {
                return Poll::Ready(());
            }
            let done_before = done.len();
            running.retain_mut(|(at, future)| match future.as_mut().poll(context) {
                Poll::Ready(output) => {
                    done.insert(*at, output);
                    false
                }
                Poll::Pending => true,
            });
            if done.len() == done_before {
                return Poll::Pending;
            }
        }
    })
    .await;
    done.into_values().collect()
}
