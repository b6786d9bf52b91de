//! A language's model on a device.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use js_sys::{Function, Promise};
use namebound::model::{Bundle, Device};
use namebound::{Answerer, Limits, Model, Pack, Turn};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::answer;
use crate::failure::{Failure, Result};
use crate::input::Bytes;
use crate::source::Source;
use crate::turns::in_turns;

/// A bundle, which the packs of several languages may share.
#[wasm_bindgen]
pub struct Weights(Bundle);

#[wasm_bindgen]
impl Weights {
    #[wasm_bindgen(constructor)]
    pub fn new(bundle: Bytes) -> Result<Self> {
        Ok(Self(Bundle::from_bytes(bundle.0)?))
    }

    /// Another handle on the same bytes, for a call that takes one.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }
}

#[wasm_bindgen]
pub struct Writer(Arc<Model>);

#[wasm_bindgen]
impl Writer {
    pub async fn load(pack: Bytes, weights: Weights) -> Result<Writer> {
        let device = device().await?;
        let pack = Pack::from_bytes(&{ pack.0 })?;
        Ok(Self(Arc::new(Model::from_bundle(Some(&pack), &weights.0, &device)?)))
    }

    /// Resolves to the answer as JSON. `watch` is shown each draft, and says whether to go on.
    /// `history` is the earlier turns as JSON.
    pub fn answer(
        &self,
        source: &Source,
        text: String,
        place: Option<String>,
        watch: Function,
        history: Option<String>,
    ) -> Promise {
        // Shared, so that the source may be closed while it is being written about.
        let slot = Rc::clone(&source.answerer);
        let model = Arc::clone(&self.0);
        let language = Arc::clone(&source.language);
        let entities = Arc::clone(&source.entities);
        future_to_promise(async move {
            let history: Vec<Turn> =
                serde_json::from_str(history.as_deref().unwrap_or("[]")).map_err(Failure::from)?;
            if slot.get().is_none() {
                _ = slot
                    .set(Answerer::new(model, language, entities).await.map_err(Failure::from)?);
            }
            let answerer = slot.get().expect("it was set just now");
            let watch = |draft: &str| match watch.call1(&JsValue::NULL, &draft.into()) {
                Ok(goes_on) if goes_on.is_truthy() => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            };
            let limits = Limits::default();
            let place = place.as_deref();
            let answer =
                in_turns(answerer.answer_after(&history, &text, place, &limits, Some(&watch)))
                    .await;
            Ok(answer::to_json(&answer.map_err(Failure::from)?, &text).into())
        })
    }
}

#[cfg(not(feature = "webgpu"))]
async fn device() -> Result<Device> {
    Ok(Device::flex())
}

#[cfg(feature = "webgpu")]
async fn device() -> Result<Device> {
    thread_local! {
        /// burn refuses to start a device twice.
        static GPU: std::cell::OnceCell<Device> = const { std::cell::OnceCell::new() };
    }
    if let Some(device) = GPU.with(|known| known.get().cloned()) {
        return Ok(device);
    }
    let device = Device::wgpu_options().init_async().await;
    let device = device.map_err(|error| Failure::new("model", error))?;
    Ok(GPU.with(|known| known.get_or_init(|| device).clone()))
}
