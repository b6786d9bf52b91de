//! `cargo research shell-data`: the shell pack's manual, and its pairs of request and command.

mod manual;
mod markup;
mod pages;
mod pairs;
mod tldr;

use std::path::Path;

use anyhow::Result;
use namebound_entity::{Options, Plugin};
use namebound_man::ManPlugin;

use pairs::Pair;

pub fn write(sources: &Path, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let read = |name: &str| pairs::read(&sources.join(name));
    let dev = read("nl2bash/dev.jsonl")?;
    let test = read("nl2bash/test.jsonl")?;
    let held_out = pairs::HeldOut::new(dev.iter().chain(&test));
    let mut train = read("nl2bash/train.jsonl")?;
    train.retain(|pair| !held_out.has(pair));
    for (split, pairs) in [("train", &train), ("dev", &dev), ("test", &test)] {
        pairs::write(folder, &format!("nl2bash-{split}"), pairs)?;
    }

    let train = read("tldr/train.jsonl")?;
    let dev = read("tldr/dev.jsonl")?;
    let titles = train.iter().chain(&dev).filter_map(|pair| pair.place.as_deref());
    let manual = manual::write(folder, titles)?;
    let options = Options::default().with("manpath", manual.to_string_lossy());
    let source = ManPlugin.open("", &options)?;
    let train: Vec<Pair> =
        train.into_iter().map(markup::remove).filter(|pair| !held_out.has(pair)).collect();
    let dev = dev.into_iter().map(markup::remove).collect();
    let unseen = tldr::write(folder, source.catalog(), train, dev)?;

    let mut pages = pages::pairs(source.catalog(), |utility| unseen.contains(utility));
    pages.retain(|pair| !held_out.has(pair));
    pairs::write(folder, "pages-train", &pages)
}
