//! The names that one variant gives to a domain's tables and columns.

use std::collections::{BTreeMap, BTreeSet};

use super::domain::Domain;
use super::english::{capitalised, plural, singular};
use super::lexicon::Lexicon;
use super::random::Random;
use super::style::{Case, Cipher, Style};
use super::vocabulary::Vocabulary;

/// Words that a new name must not be, since some dialect or parser would need them in quotes.
const RESERVED: &str = "order group transaction case table view index check values value user \
    session position desc no key set to in on as by end add all row rows range references limit \
    returning return release plan action match window filter over default left right join select \
    from where cast exists is not null or and top interval grant commit column database trigger \
    each do if of min max avg sum count int exclude offset fetch for with partition sample \
    settings format cluster sort start connect level lock use using having when then else union \
    asc any at div";
const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];

pub struct Naming<'a, 'b> {
    pub domain: &'a Domain,
    pub style: &'b Style,
    pub lexicon: &'b Lexicon,
    pub vocabulary: &'b Vocabulary<'b>,
    pub seed: &'b str,
}

impl<'a> Naming<'a, '_> {
    pub fn tables(&self) -> BTreeMap<&'a str, String> {
        self.all(self.domain.tables.iter().map(|table| table.name.as_str()), |name| {
            if let Some(cipher) = self.style.cipher {
                return self.ciphered(name, cipher, "t");
            }
            let mut words = split(name);
            if let Some(last) = words.last_mut().filter(|_| self.style.flips_number) {
                let is_word = self.lexicon.expanded(last) == *last;
                let is_countable = is_word && self.lexicon.is_countable(last);
                match singular(last) {
                    one if is_word && one != *last => *last = one,
                    one if is_countable => *last = plural(&one),
                    _ => {}
                }
            }
            self.changed(self.style.table_prefix, &words)
        })
    }

    pub fn columns(&self) -> BTreeMap<&'a str, String> {
        self.all(self.domain.columns().map(|column| column.name.as_str()), |name| {
            if let Some(cipher) = self.style.cipher {
                return self.ciphered(name, cipher, "f");
            }
            let holders = self.domain.tables.iter().filter(|table| table.column(name).is_some());
            let prefix = match holders.collect::<Vec<_>>()[..] {
                [only] => only.name.get(..self.style.column_prefix).unwrap_or_default(),
                _ => "",
            };
            self.changed(prefix.trim_end_matches('_'), &split(name))
        })
    }

    /// A name in snake_case, in the variant's case.
    pub fn cased(&self, name: &str) -> String {
        let (first, rest) = name.split_once('_').unwrap_or((name, ""));
        let capitals = |name: &str| name.split('_').map(capitalised).collect::<String>();
        match self.style.case {
            Case::Snake => name.to_owned(),
            Case::Upper => name.to_uppercase(),
            Case::Pascal => capitals(name),
            Case::Camel => first.to_owned() + &capitals(rest),
        }
    }

    /// A name stays where the new one would be reserved or be another's.
    fn all(
        &self,
        names: impl Iterator<Item = &'a str>,
        rename: impl Fn(&str) -> String,
    ) -> BTreeMap<&'a str, String> {
        let names: BTreeSet<&str> = names.collect();
        let mut taken: BTreeSet<String> = names.iter().map(|name| name.replace('_', "")).collect();
        taken.extend(RESERVED.split(' ').map(str::to_owned));
        let each = |name: &'a str| {
            let new = rename(name);
            let is_free = taken.insert(new.replace('_', ""));
            (name, self.cased(if is_free { &new } else { name }))
        };
        names.iter().copied().map(each).collect()
    }

    fn changed(&self, prefix: &str, words: &[String]) -> String {
        let is_prefixed = words[0].starts_with(prefix);
        let prefix = (!is_prefixed).then(|| prefix.to_owned());
        let words = words.iter().map(|word| self.reworded(word).unwrap_or(self.shortened(word)));
        prefix.into_iter().chain(words).collect::<Vec<_>>().join("_")
    }

    /// A synonym that the domain does not use for something else.
    fn reworded(&self, word: &str) -> Option<String> {
        let word = self.lexicon.expanded(word);
        let stem = singular(&word);
        let random = &mut Random::seeded(&format!("synonym of {stem} in {}", self.seed));
        let synonym = random.pick(self.lexicon.synonyms(&stem))?;
        let is_free = synonym.split(' ').all(|word| !self.vocabulary.has(word));
        let synonym = if word == stem { synonym.clone() } else { plural(synonym) };
        (is_free && random.percent(self.style.rewording)).then(|| synonym.replace(' ', "_"))
    }

    /// A word fares the same throughout a database, and in the plural.
    fn shortened(&self, word: &str) -> String {
        let stem = singular(word);
        let random = &mut Random::seeded(&format!("{stem} in {}", self.seed));
        match random.pick(self.lexicon.abbreviations(&stem)) {
            Some(short) if random.percent(self.style.shortening) => short.clone(),
            None if stem.len() > 5 && random.percent(self.style.squeezing) => squeezed(word),
            _ => word.to_owned(),
        }
    }

    fn ciphered(&self, name: &str, cipher: Cipher, initial: &str) -> String {
        let random = &mut Random::seeded(&format!("{initial} {name} in {}", self.seed));
        let clipped = |word: &String| squeezed(word).chars().take(3).collect::<String>();
        let letter = |at| match at {
            1 => random.one(&VOWELS),
            _ => char::from(random.one(b"bdfgklmnprstvwz")),
        };
        match cipher {
            Cipher::Clipped => split(name).iter().map(clipped).collect::<Vec<_>>().join("_"),
            Cipher::Lettered => (0..5).map(letter).collect(),
            Cipher::Numbered => format!("{initial}{:04}", random.within(100..=4999)),
        }
    }
}

fn split(name: &str) -> Vec<String> {
    name.split('_').map(str::to_owned).collect()
}

fn squeezed(word: &str) -> String {
    word[..1].to_owned() + &word[1..].replace(VOWELS, "")
}
