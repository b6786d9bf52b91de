//! Converted weights, and the pack that they come from.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::Sandbox;

const ASK: [&str; 4] = ["sql", "shop.sql", "Which three customers spent the most?", "--json"];

/// The cache's files that are large enough to be weights.
fn conversions(folder: PathBuf) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { conversions(path) } else { vec![path] });
    found.filter(|path| path.metadata().unwrap().len() > 10 << 20).collect()
}

#[test]
fn weights_are_converted_once_and_again_if_they_are_damaged() {
    let sandbox = Sandbox::new();
    let exact = sandbox.run(&[&ASK[..], &["--exact"]].concat()).succeeded().json_lines();
    assert!(conversions(sandbox.path("cache")).is_empty());

    let first = sandbox.run(&ASK).succeeded();
    assert_eq!(first.json_lines()[0]["code"], exact[0]["code"]);
    assert_ne!(first.json_lines()[0]["confidence"], exact[0]["confidence"]);
    let [kept] = &conversions(sandbox.path("cache"))[..] else { panic!("not one conversion") };
    let whole = fs::read(kept).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() / 2]] {
        fs::write(kept, damaged).unwrap();
        assert_eq!(sandbox.run(&ASK).succeeded().stdout, first.stdout);
        assert!(fs::read(kept).unwrap() == whole);
    }
}

#[test]
fn a_saved_pack_is_the_built_in_one() {
    let sandbox = Sandbox::new();
    sandbox.run_without_model(&["pack", "--language", "shell", "--save", "a/b.pack"]).succeeded();
    let [saved, built_in] = [&["pack", "a/b.pack"][..], &["pack", "--language", "shell"]]
        .map(|arguments| sandbox.run_without_model(arguments).succeeded().stdout);
    assert_eq!(saved, built_in);
}
