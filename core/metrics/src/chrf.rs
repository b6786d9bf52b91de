//! The character n-gram F-score of Popović (2015).

use crate::overlap::shared;

const ORDERS: usize = 6;

/// How many times more recall counts than precision.
const BETA: f64 = 2.0;

/// The n-grams of one length in the whole corpus.
#[derive(Clone, Copy, Default)]
struct Counts {
    wanted: usize,
    predicted: usize,
    matched: usize,
}

/// chrF as sacreBLEU computes it by default: n-grams of 1 to 6 characters, without white space.
pub fn chrf(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> f64 {
    let mut orders = [Counts::default(); ORDERS];
    for (reference, prediction) in pairs {
        let [reference, prediction] = [reference.as_ref(), prediction.as_ref()]
            .map(|text| Vec::from_iter(text.chars().filter(|it| !it.is_whitespace())));
        for (counts, n) in orders.iter_mut().zip(1..=reference.len()) {
            counts.wanted += reference.windows(n).len();
            counts.predicted += prediction.windows(n).len();
            counts.matched += shared(reference.windows(n), prediction.windows(n)).count();
        }
    }
    if orders[0].matched == 0 {
        return 0.0;
    }
    let orders: Vec<_> = orders.iter().filter(|counts| counts.predicted > 0).collect();
    let mean_share = |whole: fn(&Counts) -> usize| {
        let shares = orders.iter().map(|counts| counts.matched as f64 / whole(counts) as f64);
        shares.sum::<f64>() / orders.len() as f64
    };
    let precision = mean_share(|it| it.predicted);
    let recall = mean_share(|it| it.wanted);
    100.0 * (1.0 + BETA * BETA) * precision * recall / (BETA * BETA * precision + recall)
}
