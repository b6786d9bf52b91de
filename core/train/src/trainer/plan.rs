//! Which examples each step sees, and how fast it learns. All of it follows from the seed.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::Schedule;

/// A data set, and a place in it.
pub(crate) type Pick = (usize, usize);

/// The order of examples for a whole run, given each set's size and share of an epoch.
pub(crate) fn order(sets: &[(usize, f64)], schedule: &Schedule) -> Vec<Pick> {
    let rng = &mut StdRng::seed_from_u64(schedule.seed);
    // A set is dealt like a deck of cards: none comes again before all have come.
    let mut decks = vec![Vec::new(); sets.len()];
    let mut order = Vec::new();
    for _ in 0..schedule.epochs {
        let start = order.len();
        for (set, (&(size, share), deck)) in sets.iter().zip(&mut decks).enumerate() {
            for _ in 0..(size as f64 * share).ceil() as usize {
                if deck.is_empty() {
                    deck.extend(0..size);
                    deck.shuffle(rng);
                }
                order.extend(deck.pop().map(|place| (set, place)));
            }
        }
        order[start..].shuffle(rng);
    }
    order
}

/// Within each epoch, moves the examples of a source up to its first.
pub(crate) fn group<T>(order: &mut [T], epochs: usize, source: impl Fn(&T) -> usize) {
    let length = (order.len() / epochs.max(1)).max(1);
    for epoch in order.chunks_mut(length) {
        let firsts: HashMap<usize, usize> =
            epoch.iter().enumerate().rev().map(|(at, it)| (source(it), at)).collect();
        epoch.sort_by_key(|it| firsts[&source(it)]);
    }
}

/// Cuts a batch into at most `count` shards of about equal cost.
pub(crate) fn shards<T: Copy>(batch: &[T], count: usize, cost: impl Fn(T) -> usize) -> Vec<Vec<T>> {
    let mut items = batch.to_vec();
    items.sort_by_key(|&item| std::cmp::Reverse(cost(item)));
    let mut shards = vec![(0, Vec::new()); count.min(items.len())];
    for item in items {
        if let Some((load, shard)) = shards.iter_mut().min_by_key(|(load, _)| *load) {
            *load += cost(item).max(1);
            shard.push(item);
        }
    }
    shards.into_iter().map(|(_, shard)| shard).collect()
}

/// The share of the peak learning rate at a step, counted from zero: a rise, a plateau and a fall.
pub(crate) fn rate(step: usize, steps: usize, schedule: &Schedule) -> f64 {
    let rising = (step + 1) as f64 / schedule.warmup_steps.max(1) as f64;
    let falling = (steps - step) as f64 / (steps as f64 * schedule.decay_share) + 0.01;
    rising.min(falling).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_share_shows_every_example_once_in_two_epochs() {
        let mut picks =
            order(&[(3, 1.0), (4, 0.5)], &Schedule { epochs: 2, ..Schedule::default() });
        picks.sort();
        let twice = [(0, 0), (0, 0), (0, 1), (0, 1), (0, 2), (0, 2)];
        assert_eq!(picks, [&twice[..], &[(1, 0), (1, 1), (1, 2), (1, 3)]].concat());
    }

    #[test]
    fn the_seed_decides_the_order() {
        let with = |seed| order(&[(50, 1.0)], &Schedule { seed, ..Schedule::default() });
        assert_eq!(with(1), with(1));
        assert_ne!(with(1), with(2));
    }

    #[test]
    fn grouping_stays_within_an_epoch() {
        let mut order = [21, 10, 20, 11, 11, 20, 10, 21];
        group(&mut order, 2, |example| example / 10);
        assert_eq!(order, [21, 20, 10, 11, 11, 10, 20, 21]);
    }

    #[test]
    fn shards_are_balanced_and_never_empty() {
        assert_eq!(shards(&[1, 5, 2, 4], 2, |cost| cost), [[5, 1], [4, 2]]);
        assert_eq!(shards(&[7], 4, |cost| cost), [[7]]);
    }

    #[test]
    fn the_rate_rises_holds_and_falls() {
        let schedule = Schedule { warmup_steps: 10, decay_share: 0.5, ..Schedule::default() };
        let rates = [0, 9, 49, 75, 99].map(|step| (rate(step, 100, &schedule) * 100.0).round());
        assert_eq!(rates, [10.0, 100.0, 100.0, 51.0, 3.0]);
    }
}
