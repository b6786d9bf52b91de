//! Seeded noise for training.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use burn::tensor::Tensor;
use namebound_entity::EntityId;
use namebound_kernels::matrix;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::Segments;

/// The noise that a network trains under. The default is none.
#[derive(Clone, Debug, Default)]
pub struct Dropout(Option<Arc<Mutex<StdRng>>>);

impl Dropout {
    /// Noise that the same seed repeats exactly.
    pub fn seeded(seed: u64) -> Self {
        Self(Some(Arc::new(Mutex::new(StdRng::seed_from_u64(seed)))))
    }

    /// For each of `count` things, whether it is dropped. `None` when not training.
    pub(crate) fn draw(&self, count: usize, rate: f32) -> Option<Vec<bool>> {
        let mut rng = self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        Some((0..count).map(|_| rng.random::<f32>() < rate).collect())
    }

    /// Keeps `count` of the things, or all when not training.
    pub(crate) fn keep_some<T>(&self, things: &mut Vec<T>, count: usize) {
        if let Some(rng) = &self.0 {
            things.shuffle(&mut *rng.lock().unwrap_or_else(PoisonError::into_inner));
            things.truncate(count);
        }
    }

    /// The entities in a training example's prompt. A network that has only its prompt to go by sometimes
    /// gets the true ones, alone or among the nearest, so that it learns to use a good list.
    pub(crate) fn listing(
        &self,
        mut nearest: Vec<EntityId>,
        true_ones: &BTreeSet<EntityId>,
        count: usize,
    ) -> Vec<EntityId> {
        if let Some(&[true, is_alone]) = self.draw(2, 0.5).as_deref() {
            nearest.retain(|entity| !is_alone && !true_ones.contains(entity));
            nearest.truncate(count.saturating_sub(true_ones.len()));
            nearest.extend(true_ones.iter().take(count));
            nearest.sort_unstable();
        }
        nearest
    }

    /// Silences the same random columns in all the rows of a request.
    pub(crate) fn columns(&self, input: Tensor<2>, rows: &Segments, rate: f32) -> Tensor<2> {
        let [count, width] = input.dims();
        let Some(dropped) = self.draw(rows.iter().len() * width, rate) else { return input };
        let kept = (1.0 - rate).recip();
        let mut factors = Vec::with_capacity(count * width);
        for (rows, dropped) in rows.iter().zip(dropped.chunks(width)) {
            let row: Vec<f32> = dropped.iter().map(|&gone| if gone { 0.0 } else { kept }).collect();
            rows.for_each(|_| factors.extend_from_slice(&row));
        }
        let device = input.device().without_autodiff();
        input * matrix(factors, [count, width], &device)
    }
}
