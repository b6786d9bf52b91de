//! Letting the worker hear its messages during a long search.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::ready;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// A timer may take four milliseconds, so a turn is much longer.
const TURN_MILLISECONDS: f64 = 100.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function);
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// Does `work`, and now and then returns to the event loop where it pauses. A future that only
/// woke itself would go on as a microtask, ahead of every message.
pub async fn in_turns<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    let mut start = now();
    let mut pause = None::<JsFuture>;
    poll_fn(|context| {
        if pause.is_none() && now() - start > TURN_MILLISECONDS {
            pause = Some(Promise::new(&mut |resolve, _| set_timeout(&resolve)).into());
        }
        if let Some(timer) = &mut pause {
            _ = ready!(Pin::new(timer).poll(context));
            (pause, start) = (None, now());
        }
        work.as_mut().poll(context)
    })
    .await
}
