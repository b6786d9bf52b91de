//! What people call tables and columns, looked up by the words of their names.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

/// Phrases by their use, such as `most: priciest | dearest`. A bare mark has one empty phrase.
pub type Phrasing = BTreeMap<String, Vec<String>>;

#[derive(Default)]
pub struct Lexicon {
    entries: Vec<Entry>,
    expansions: BTreeMap<String, String>,
    abbreviations: BTreeMap<String, Vec<String>>,
    synonyms: BTreeMap<String, Vec<String>>,
    /// For each word, its synonyms and the words for things that it can be worked out from.
    kin: BTreeMap<String, Vec<String>>,
}

struct Entry {
    class: String,
    patterns: Vec<Pattern>,
    phrasing: Phrasing,
}

/// `start*end @mark`. The star is optional, and the mark is one that the table must have.
struct Pattern {
    start: String,
    end: Option<String>,
    mark: Option<String>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let (text, mark) = text.split_once(" @").map_or((text, None), |(a, b)| (a, Some(b.into())));
        let (start, end) = text.split_once('*').map_or((text, None), |(a, b)| (a, Some(b.into())));
        Self { start: start.to_owned(), end, mark }
    }

    /// What the star stands for.
    fn matched<'a>(&self, name: &'a str, table: &Phrasing) -> Option<&'a str> {
        let rest = name.strip_prefix(&self.start)?;
        let star = match &self.end {
            Some(end) => rest.strip_suffix(end)?,
            None => rest.is_empty().then_some(name)?,
        };
        self.mark.as_ref().is_none_or(|mark| table.contains_key(mark)).then_some(star)
    }
}

impl Lexicon {
    /// Every `.txt` file of a folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut lexicon = Self::default();
        for path in super::files(folder, "txt")? {
            for (number, line) in super::meaningful_lines(&super::read(&path)?) {
                let place = format!("{}:{number}", path.display());
                lexicon
                    .add_line(line)
                    .context(place + ": expected `[class: names]` or its lines")?;
            }
        }
        for entry in &lexicon.entries {
            for (word, others) in &entry.phrasing {
                let class = entry.class.as_str();
                match class {
                    "abbreviations" => lexicon.abbreviations.insert(word.clone(), others.clone()),
                    "synonyms" => lexicon.synonyms.insert(word.clone(), others.clone()),
                    _ => None,
                };
                if matches!(class, "abbreviations" | "expansions") {
                    lexicon.expansions.extend(others.iter().map(|it| (it.clone(), word.clone())));
                }
                if matches!(class, "synonyms" | "kin") {
                    let all = || others.iter().chain([word]).cloned();
                    all().for_each(|member| lexicon.kin.entry(member).or_default().extend(all()));
                }
            }
        }
        Ok(lexicon)
    }

    fn add_line(&mut self, line: &str) -> Option<()> {
        let Some(heading) = line.strip_prefix('[') else {
            let phrasing = &mut self.entries.last_mut()?.phrasing;
            for item in line.split(';') {
                let (key, phrases) = item.split_once(':').unwrap_or((item, ""));
                let phrases = phrases.split('|').map(|phrase| phrase.trim().to_owned());
                phrasing.insert(key.trim().to_owned(), phrases.collect());
            }
            return Some(());
        };
        let heading = heading.strip_suffix(']')?;
        let (class, names) = heading.split_once(':').unwrap_or((heading, ""));
        let patterns = names.split('|').map(|name| Pattern::new(name.trim())).collect();
        self.entries.push(Entry { class: class.to_owned(), patterns, phrasing: Phrasing::new() });
        Some(())
    }

    /// A name as words, with its abbreviations written out.
    pub fn expanded(&self, name: &str) -> String {
        let expand = |text: &str| self.expansions.get(text).cloned();
        let each = |word: &str| expand(word).unwrap_or_else(|| word.to_owned());
        expand(name).unwrap_or_else(|| name.split('_').map(each).collect::<Vec<_>>().join(" "))
    }

    pub fn abbreviations(&self, word: &str) -> &[String] {
        self.abbreviations.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn synonyms(&self, word: &str) -> &[String] {
        self.synonyms.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn kin(&self, word: &str) -> &[String] {
        self.kin.get(word).map_or(&[], Vec::as_slice)
    }

    /// All uses of a class whose entry has no names.
    pub fn listed(&self, class: &str) -> Phrasing {
        self.phrasing(class, &[""], &Phrasing::new())
    }

    pub fn is_countable(&self, noun: &str) -> bool {
        !self.phrasing("table", &[noun], &Phrasing::new()).contains_key("uncountable")
    }

    /// The phrasing for something that goes by any of `names`. For each use, the first entry that
    /// has it decides, and `-` there means none. `$` is what the star of the pattern stands for.
    pub fn phrasing(&self, class: &str, names: &[&str], table: &Phrasing) -> Phrasing {
        let mut found = Phrasing::new();
        for entry in self.entries.iter().filter(|entry| entry.class == class) {
            let matched = |name| entry.patterns.iter().find_map(|it| it.matched(name, table));
            let Some(star) = names.iter().copied().find_map(matched) else { continue };
            for (key, phrases) in &entry.phrasing {
                let filled = || phrases.iter().map(|phrase| phrase.replace('$', star)).collect();
                found.entry(key.clone()).or_insert_with(filled);
            }
        }
        found.retain(|_, phrases| phrases != &["-"]);
        found
    }
}
