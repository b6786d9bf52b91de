//! What two sequences share.

use std::collections::HashMap;
use std::hash::Hash;

/// The items of `reference` that `prediction` has too. Each of its own pairs with only one.
pub(crate) fn shared<T: Hash + Eq>(
    reference: impl IntoIterator<Item = T>,
    prediction: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = T> {
    let mut unpaired = HashMap::new();
    prediction.into_iter().for_each(|item| *unpaired.entry(item).or_insert(0usize) += 1);
    reference.into_iter().filter(move |item| {
        unpaired.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    })
}
