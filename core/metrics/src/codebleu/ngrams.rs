//! The two parts that compare words, each from 0 to 1.

use crate::overlap::shared;

/// The words of a reference, and those of its prediction.
type Pair<'a> = [Vec<&'a str>; 2];

const ORDERS: usize = 4;

/// Stands in for the matches of an order that has none, which would make the whole score 0.
const SMOOTHING: f64 = 0.1;

const KEYWORDS: &str = "False None True and as assert async await break case class continue def \
    del elif else except finally for from global if import in is lambda match nonlocal not or pass \
    raise return try type while with yield";

pub(super) fn plain(pairs: &[Pair]) -> f64 {
    let wanted = pairs.iter().map(|[reference, _]| reference.len()).sum();
    brevity(pairs, wanted) * mean_share(pairs, |[_, prediction]| prediction, |_| 1.0)
}

pub(super) fn weighted(pairs: &[Pair]) -> f64 {
    let weight = |ngram: &[&str]| match ngram {
        [word] if !KEYWORDS.split(' ').any(|keyword| keyword == *word) => 0.2,
        _ => 1.0,
    };
    // The package takes every reference for two words long here. Recall penalises brevity anyway.
    brevity(pairs, 2 * pairs.len()) * mean_share(pairs, |[reference, _]| reference, weight)
}

/// The geometric mean, over the orders, of the matched share of the n-grams on one `side`.
fn mean_share<'a>(
    pairs: &'a [Pair<'a>],
    side: impl Fn(&'a Pair<'a>) -> &'a Vec<&'a str>,
    weight: impl Fn(&[&str]) -> f64,
) -> f64 {
    let mut product = 1.0;
    for n in 1..=ORDERS {
        let mut matched = 0.0;
        let mut whole = 0.0;
        for pair @ [reference, prediction] in pairs {
            matched +=
                shared(reference.windows(n), prediction.windows(n)).map(&weight).sum::<f64>();
            whole += side(pair).windows(n).map(&weight).sum::<f64>().max(1.0);
        }
        if matched == 0.0 && n == 1 {
            return 0.0;
        }
        product *= if matched == 0.0 { SMOOTHING } else { matched } / whole;
    }
    product.powf(1.0 / ORDERS as f64)
}

fn brevity(pairs: &[Pair], wanted: usize) -> f64 {
    match pairs.iter().map(|[_, prediction]| prediction.len()).sum::<usize>() {
        0 => 0.0,
        predicted => (1.0 - wanted as f64 / predicted as f64).exp().min(1.0),
    }
}
