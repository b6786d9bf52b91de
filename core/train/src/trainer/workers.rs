//! Threads that each work through their own items.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// Splitting a batch between threads keeps them busier than splitting each of its many small
/// operations. Each worker has a pool of its own, to which burn's parallel operations then keep.
pub(crate) struct Workers(Vec<ThreadPool>);

impl Workers {
    /// Up to `most` workers that share `threads` threads, where zero is one for each core.
    pub fn new(threads: usize, most: usize) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 { cores } else { threads };
        let count = threads.min(most).max(1);
        let pool = |_| ThreadPoolBuilder::new().num_threads((threads / count).max(1)).build();
        let pools = (0..count).map(pool).collect::<std::result::Result<_, _>>();
        pools.map(Self).map_err(|error| Error::Threads(error.to_string()))
    }

    /// The result for each item, in order.
    pub fn map<T: Send, U: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> U + Sync,
    ) -> Vec<U> {
        let queue = std::sync::Mutex::new(Vec::from_iter(items).into_iter().enumerate());
        let next = || queue.lock().expect("taking an item cannot panic").next();
        let drain = || Vec::from_iter(std::iter::from_fn(next).map(|(at, item)| (at, work(item))));
        let mut results: Vec<(usize, U)> = std::thread::scope(|scope| {
            let threads: Vec<_> =
                self.0.iter().map(|pool| scope.spawn(move || pool.install(drain))).collect();
            let finished = threads.into_iter().map(|thread| thread.join());
            finished
                .flat_map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// As [`map`](Self::map), or the first item's error.
    pub fn try_map<T: Send, U: Send, E: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> std::result::Result<U, E> + Sync,
    ) -> std::result::Result<Vec<U>, E> {
        self.map(items, work).into_iter().collect()
    }
}
