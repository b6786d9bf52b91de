//! Seeded choices.

use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Each use has a seed of its own, so that editing one domain leaves the others alone.
    pub fn seeded(purpose: &str) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(crc32fast::hash(purpose.as_bytes()).into()))
    }

    pub fn percent(&mut self, percent: u32) -> bool {
        self.0.random_ratio(percent, 100)
    }

    pub fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.random_range(range)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.0.random_range(0..length)
    }

    /// One of items that cannot be empty.
    pub fn one<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.index(items.len())])
    }

    pub fn weighted<'a, T>(&mut self, items: &'a [T], weight: fn(&T) -> usize) -> &'a T {
        let mut left = self.index(items.iter().map(weight).sum());
        let mut at = 0;
        while let Some(rest) = left.checked_sub(weight(&items[at])) {
            left = rest;
            at += 1;
        }
        &items[at]
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        items.shuffle(&mut self.0);
        items
    }
}
