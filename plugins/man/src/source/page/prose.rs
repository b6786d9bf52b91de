//! Describes a flag that no list has, by the sentences that mention it.

use std::collections::HashMap;

/// More sentences than this say little more about a flag.
const MAX_SENTENCES: usize = 4;
/// A longer sentence is a list, and describes none of the flags in it.
const MAX_SENTENCE_BYTES: usize = 1_000;

/// The first sentences that mention each word which starts with a dash.
pub struct Mentions<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Mentions<'a> {
    pub fn new(paragraphs: &'a [String]) -> Self {
        let mut mentions: HashMap<_, Vec<_>> = HashMap::new();
        let all = paragraphs.iter().flat_map(|text| sentences(text));
        for sentence in all.filter(|sentence| sentence.len() <= MAX_SENTENCE_BYTES) {
            let words = sentence.split([' ', ',', '.', ';', '(', ')', '=']);
            for word in words.filter(|word| word.starts_with('-')) {
                let found = mentions.entry(word).or_default();
                if found.len() < MAX_SENTENCES && found.last() != Some(&sentence) {
                    found.push(sentence);
                }
            }
        }
        Self(mentions)
    }

    pub fn describe(&self, flag: &str) -> String {
        self.0.get(flag).map(|sentences| sentences.join(" ")).unwrap_or_default()
    }
}

/// The directories `.` and `..` end no sentence.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let stops = text.match_indices(". ").filter(|&(at, _)| !text[..at].ends_with(['.', ' ']));
    let ends = stops.map(|(at, _)| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(text[std::mem::replace(start, end)..end].trim_start()))
}
