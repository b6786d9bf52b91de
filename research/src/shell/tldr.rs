//! Gives tldr's examples their utilities, and splits them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use namebound_entity::Catalog;
use namebound_man::schema;

use super::examples::{self, Example};

/// One training utility in this many is held out for tuning.
const TUNE_SHARE: u32 = 20;

/// Returns the utilities that are held out of training.
pub fn write(
    folder: &Path,
    catalog: &Catalog,
    train: Vec<Example>,
    dev: Vec<Example>,
) -> Result<HashSet<String>> {
    let places = Places::new(catalog);
    let dev = placed("dev", dev, |title| places.own(title));
    let mut train = placed("train", train, |title| places.own(title).or(places.holder(title)));
    let mut unseen: HashSet<_> = dev.iter().flat_map(|example| example.place.clone()).collect();
    train.retain(|example| example.place.as_ref().is_some_and(|place| !unseen.contains(place)));
    let (tune, train): (Vec<_>, _) = train.into_iter().partition(is_for_tuning);
    unseen.extend(tune.iter().flat_map(|example| example.place.clone()));
    let open: Vec<_> =
        train.iter().map(|example| Example { place: None, ..example.clone() }).collect();
    let (train, plain): (Vec<_>, _) = train.into_iter().partition(has_flag);
    let splits =
        [("train", train), ("train-plain", plain), ("open", open), ("tune", tune), ("dev", dev)];
    for (name, examples) in &splits {
        examples::write(folder, &format!("tldr-{name}"), examples)?;
    }
    Ok(unseen)
}

/// The utility that each name and alias means, with hyphens for spaces as in the dev set's titles.
struct Places<'a> {
    names: HashMap<String, &'a str>,
    /// The utilities whose subcommands have pages.
    divided: HashSet<&'a str>,
}

impl<'a> Places<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let utilities = || catalog.entities.iter().filter(|it| it.kind == schema::UTILITY);
        let aliases = utilities().flat_map(|it| it.aliases.iter().map(move |alias| (alias, it)));
        let names = aliases.chain(utilities().map(|it| (&it.name, it)));
        Self {
            names: names.map(|(name, it)| (name.replace(' ', "-"), it.name.as_str())).collect(),
            divided: utilities().filter_map(|it| Some(it.name.split_once(' ')?.0)).collect(),
        }
    }

    fn own(&self, title: &str) -> Option<&'a str> {
        self.names.get(&title.replace(' ', "-")).copied()
    }

    /// `systemctl` for `systemctl start`, since one page covers all of its subcommands.
    fn holder(&self, title: &str) -> Option<&'a str> {
        self.own(title.split_once(' ')?.0).filter(|name| !self.divided.contains(name))
    }
}

/// The examples that run a utility which has a page, with its name in place of their title.
fn placed<'a>(
    split: &str,
    examples: Vec<Example>,
    find: impl Fn(&str) -> Option<&'a str>,
) -> Vec<Example> {
    let titles: HashSet<_> = examples.iter().flat_map(|example| &example.place).collect();
    let found = titles.iter().filter(|title| find(title).is_some()).count();
    println!("tldr's {split} set: {found} of {} titles have a page", titles.len());
    let place = |example: Example| {
        let title = example.place.as_deref()?;
        let place = find(title).filter(|_| runs(&example, title))?;
        Some(Example { place: Some(place.into()), ..example })
    };
    examples.into_iter().filter_map(place).collect()
}

/// Some examples are keys to press, or lines for the utility's own prompt.
fn runs(example: &Example, title: &str) -> bool {
    let program = title.split([' ', '-']).next().unwrap_or_default();
    let mut words = example.code.split([' ', '-', '(', '`', '|', ';']);
    words.any(|word| word == program) && !example.request.starts_with("[Interactive]")
}

fn is_for_tuning(example: &Example) -> bool {
    let place = example.place.as_deref().unwrap_or_default();
    crc32fast::hash(place.as_bytes()).is_multiple_of(TUNE_SHARE)
}

fn has_flag(example: &Example) -> bool {
    example
        .code
        .split(' ')
        .any(|word| word.starts_with('-') && word.contains(char::is_alphanumeric))
}
