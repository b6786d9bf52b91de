//! The scores beside those of the reference packages, which `record.py` records.

use namebound_metrics::{CodeBleu, chrf, codebleu};
use rand::prelude::*;

type Pair = (String, String);

const COLUMNS: [&str; 6] = ["chrF", "n-grams", "weighted", "syntax", "data flow", "CodeBLEU"];

fn own_pairs() -> Vec<Pair> {
    serde_json::from_str(include_str!("pairs.json")).unwrap()
}

/// For each pair, and last for all together, how far each column is from what was recorded.
fn differences(pairs: &[Pair], recorded: &str) -> Vec<[f64; 6]> {
    assert_eq!(recorded.lines().count(), pairs.len() + 1);
    let rows = pairs.chunks(1).chain([pairs]).zip(recorded.lines()).map(|(corpus, line)| {
        let mut expected: [f64; 6] = serde_json::from_str(line).unwrap();
        let parts = CodeBleu::of(corpus);
        if parts.data_flow.is_some() && expected[4] == 0.0 {
            // The package takes no match at all for a perfect one.
            expected[5] -= 25.0;
        }
        let chrf = chrf(corpus);
        let flow = parts.data_flow.unwrap_or(0.0);
        let found = [chrf, parts.ngrams, parts.weighted_ngrams, parts.syntax, flow, parts.score()];
        std::array::from_fn(|column| (found[column] - expected[column]).abs())
    });
    rows.collect()
}

#[test]
fn scores_are_those_of_the_reference_packages() {
    let rows = differences(&own_pairs(), include_str!("recorded.jsonl"));
    for (row, differences) in rows.iter().enumerate() {
        assert!(differences.iter().all(|&it| it < 1e-5), "row {row}: {differences:?}");
    }
}

#[test]
#[ignore = "compares the pairs.json and recorded.jsonl in the folder $METRIC_PAIRS, if that is set"]
fn a_larger_corpus_scores_nearly_the_same() {
    let folder = std::env::var("METRIC_PAIRS");
    let folder = folder.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference").into());
    let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let pairs: Vec<Pair> = serde_json::from_str(&read("pairs.json")).unwrap();
    let mut rows = differences(&pairs, &read("recorded.jsonl"));
    let corpus = rows.pop().unwrap();
    for (column, name) in COLUMNS.iter().enumerate() {
        let differing = rows.iter().filter(|row| row[column] > 1e-5).count();
        let largest = rows.iter().map(|row| row[column]).fold(0.0, f64::max);
        let count = rows.len();
        let corpus = corpus[column];
        println!("{name}: {differing} of {count} differ, by up to {largest:.2}; all: {corpus:.4}");
    }
    assert!(corpus[0] < 1e-5 && corpus[5] < 0.5);
}

#[test]
fn nothing_scores_nothing() {
    let missing = [("total = price * count\nreturn total", "")];
    for pairs in [&missing[..], &[]] {
        assert_eq!((chrf(pairs), codebleu(pairs)), (0.0, 0.0));
    }
}

#[test]
fn any_text_scores_within_bounds() {
    let pairs = own_pairs();
    let mut random = StdRng::seed_from_u64(1);
    let pieces = ["\"\"\"", "'", "\\", "\n", "\t", "(", "]", "#", "é", "=", " for ", "\r", "\0"];
    let loops: String = (0..60).map(|depth| " ".repeat(depth) + "while a:\n").collect();
    let mut texts = vec!["(".repeat(5_000) + &")".repeat(5_000), "a+".repeat(5_000) + "a"];
    texts.extend(["-".repeat(190) + "a", loops + &" ".repeat(60) + "a = b"]);
    for _ in 0..300 {
        let mut text = pairs.choose(&mut random).unwrap().0.clone();
        for _ in 0..3 {
            let at = text.floor_char_boundary(random.random_range(0..=text.len()));
            text.insert_str(at, pieces.choose(&mut random).unwrap());
        }
        texts.push(text);
    }
    for text in texts {
        let pair = [(&pairs[0].0, &text)];
        assert!(
            [chrf(&pair), codebleu(&pair)].iter().all(|it| (0.0..=100.0).contains(it)),
            "{text}"
        );
    }
}
