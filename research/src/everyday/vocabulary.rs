//! The words that a schema uses, which tell what it could not answer without a name.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::{name_words, word_spans};

use super::domain::{Content, Domain};
use super::english::singular;
use super::lexicon::Lexicon;

/// Words that say too little for a request to be refused by them.
const VAGUE: &str = "name date time timestamp number code flag has can for the and per from since \
    until total count average min max first last full type kind value amount description text \
    seconds minutes hours days months years year month day week cents usd percent rate record \
    info detail data log item line";

pub struct Vocabulary<'a> {
    /// The names that use each stem, themselves or in their values.
    users: BTreeMap<String, BTreeSet<String>>,
    lexicon: &'a Lexicon,
}

impl<'a> Vocabulary<'a> {
    pub fn of_names<'n>(names: impl Iterator<Item = &'n str>, lexicon: &'a Lexicon) -> Self {
        let mut vocabulary = Self { users: BTreeMap::new(), lexicon };
        names.for_each(|name| vocabulary.add(name, &lexicon.expanded(name)));
        vocabulary
    }

    pub fn of_domain(domain: &Domain, lexicon: &'a Lexicon) -> Self {
        let tables = domain.tables.iter().map(|table| table.name.as_str());
        let columns = domain.columns().map(|column| column.name.as_str());
        let mut vocabulary = Self::of_names(tables.chain(columns), lexicon);
        for column in domain.columns() {
            match &column.content {
                Content::Listed(values) => vocabulary.add(&column.name, &values.join(" ")),
                Content::Pooled(pool) => vocabulary.add(&column.name, pool.name()),
                _ => {}
            }
        }
        vocabulary
    }

    fn add(&mut self, name: &str, text: &str) {
        for word in name_words(text) {
            self.users.entry(stem(&word)).or_default().insert(name.to_owned());
        }
    }

    pub fn has(&self, word: &str) -> bool {
        self.users.contains_key(&stem(word))
    }

    /// Whether some name could be what these words mean.
    pub fn covers(&self, words: &str) -> bool {
        name_words(words)
            .iter()
            .any(|word| is_telling(word) && self.users_of(word).next().is_some())
    }

    /// Whether nothing could stand for a name once it is gone, along with its `parts`.
    pub fn is_irreplaceable(&self, name: &str, parts: &[&str]) -> bool {
        let is_gone = |user: &String| user == name || parts.contains(&user.as_str());
        self.head(name).is_some_and(|head| self.users_of(&head).all(is_gone))
    }

    /// The words of a question that spell a name, or at least the main word of it.
    pub fn mention<'q>(&self, question: &'q str, name: &str) -> Option<&'q str> {
        let head = self.head(name)?;
        let own = name_words(&self.lexicon.expanded(name));
        let spans = word_spans(question);
        let word = |at: usize| singular(&question[spans[at].clone()].to_lowercase());
        let is_head = |&at: &usize| word(at) == head || word(at).strip_prefix("un") == Some(&head);
        let is_own = |&at: &usize| {
            own.iter().any(|own| own.len() > 2 && own != "has" && singular(own) == word(at))
        };
        let at = (0..spans.len()).find(is_head)?;
        let first = (0..at).rev().take(2).take_while(is_own).last().unwrap_or(at);
        let last = (at + 1..spans.len()).take(1).find(is_own).unwrap_or(at);
        Some(&question[spans[first].start..spans[last].end])
    }

    /// The last word of a name that says something, in the singular.
    fn head(&self, name: &str) -> Option<String> {
        let words = name_words(&self.lexicon.expanded(name));
        words.iter().rfind(|word| is_telling(word)).map(|word| singular(word))
    }

    /// The names that use a word or one of its kin.
    fn users_of(&self, word: &str) -> impl Iterator<Item = &String> {
        let word = singular(word);
        let kin = self.lexicon.kin(&word).iter().flat_map(|kin| kin.split(' '));
        let stems: Vec<String> = kin.chain([word.as_str()]).map(stem).collect();
        stems.into_iter().filter_map(|stem| self.users.get(&stem)).flatten()
    }
}

fn is_telling(word: &str) -> bool {
    word.len() > 2 && !VAGUE.split(' ').any(|vague| vague == word || vague == singular(word))
}

/// Short enough for `cancelled` and `cancellation` to be the same.
fn stem(word: &str) -> String {
    singular(word).chars().take(5).collect()
}
