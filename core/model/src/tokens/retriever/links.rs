//! Link features: the plain evidence that a request word means an entity.
//!
//! A pack is trained on these exact numbers. Changing one needs a new pack format.

use std::collections::{BTreeSet, HashMap};

use namebound_entity::{Catalog, EntityId, Likeness, Request, name_words};
use namebound_kernels::dot;

use super::comment::{self, Comment};
use crate::family::t5::T5Tokenizer;
use crate::{Linking, Result};
use namebound_english::{abbreviates, is_stop_word, misspells, stem};

pub(super) const FEATURES: usize = 8;
pub(super) type Features = [f32; FEATURES];

/// The word is in a run that spells the whole name.
pub(super) const WHOLE_NAME: usize = 0;
/// The word is one of the name's.
pub(super) const NAME_WORD: usize = 1;
/// With `NAME_WORD`, the share of the name's words that the request has anywhere.
pub(super) const COVERAGE: usize = 2;
/// The best embedding similarity to a word of the name.
pub(super) const SIMILARITY: usize = 3;
/// The word lies inside the name, or starts with a word of it.
const PARTIAL: usize = 4;
/// The word is in a run that is a stored value.
pub(super) const VALUE: usize = 5;
/// The word occurs in a stored value.
pub(super) const VALUE_WORD: usize = 6;
/// The parent's `COVERAGE`.
const PARENT_COVERAGE: usize = 7;

/// The `PARTIAL` of a word that a comment has after its heading.
const REMARK: f32 = 0.5;

/// The words of a catalog's names.
pub(super) struct Names {
    /// Each distinct word once.
    words: Vec<Word>,
    entities: Vec<Name>,
    linking: Linking,
}

struct Name {
    words: Vec<usize>,
    /// The words run together, as in `lifeexpectancy`.
    joined: String,
    parent: Option<EntityId>,
    /// The content words of its synonyms and of its comment's heading, each with its strength.
    others: Vec<(Vec<usize>, f32)>,
    /// The stems of its comment.
    remarks: BTreeSet<String>,
}

struct Word {
    text: String,
    stem: String,
    direction: Vec<f32>,
    is_stop_word: bool,
    /// The stems of the words of names that are short for it.
    abbreviations: Vec<String>,
}

impl Word {
    fn new(text: String, pieces: &T5Tokenizer) -> Result<Self> {
        let is_stop_word = is_stop_word(&text);
        let stem = stem(&text);
        let direction = pieces.direction(&text)?;
        Ok(Self { stem, direction, is_stop_word, text, abbreviations: Vec::new() })
    }

    /// Whether this word of a request stands for a word of a name.
    fn means(&self, own: &Self) -> bool {
        self.stem == own.stem || self.abbreviations.contains(&own.stem)
    }
}

impl Names {
    /// `comments` has one for each entity.
    pub fn new(
        catalog: &Catalog,
        comments: &[Comment],
        pieces: &T5Tokenizer,
        linking: Linking,
    ) -> Result<Self> {
        let mut words = Vec::new();
        let mut entities = Vec::new();
        let mut known = HashMap::new();
        let mut number = |texts: &[String]| -> Result<Vec<usize>> {
            for text in texts {
                if !known.contains_key(text) {
                    known.insert(text.clone(), words.len());
                    words.push(Word::new(text.clone(), pieces)?);
                }
            }
            Ok(texts.iter().map(|text| known[text]).collect())
        };
        for (entity, comment) in catalog.entities.iter().zip(comments) {
            let texts = name_words(&entity.name);
            let synonyms = comment::synonyms(entity).map(|texts| (texts, 1.0));
            let heading = (comment::content(comment.heading.clone()), comment.strength());
            let others = synonyms.chain([heading]).filter(|(texts, _)| !texts.is_empty());
            entities.push(Name {
                words: number(&texts)?,
                joined: texts.concat(),
                parent: entity.parent,
                others: others
                    .map(|(texts, strength)| Ok((number(&texts)?, strength)))
                    .collect::<Result<_>>()?,
                remarks: comment.words.iter().map(|word| stem(word)).collect(),
            });
        }
        Ok(Self { words, entities, linking })
    }

    pub fn len(&self) -> usize {
        self.entities.len()
    }

    pub fn has_parent(&self, entity: EntityId) -> bool {
        self.entities[entity].parent.is_some()
    }

    /// The features of each entity with each word, and with the request's end, where they are zero.
    pub fn link(&self, request: &Request, pieces: &T5Tokenizer) -> Result<Vec<Vec<Features>>> {
        if self.linking == Linking::None {
            return Ok(vec![vec![Features::default(); request.len() + 1]; self.len()]);
        }
        let asked = request.words().map(|word| self.read(word.to_lowercase(), pieces));
        let asked = asked.collect::<Result<Vec<_>>>()?;
        let similarities: Vec<Vec<f32>> = (self.words.iter())
            .map(|own| asked.iter().map(|word| dot(&own.direction, &word.direction)).collect())
            .collect();
        let mut links: Vec<Vec<Features>> = Vec::with_capacity(self.len());
        for name in &self.entities {
            let mut row = vec![Features::default(); asked.len() + 1];
            self.link_spelling(name, &asked, &mut row);
            for (at, word) in asked.iter().enumerate() {
                let best = name.words.iter().map(|&own| similarities[own][at]).fold(0.0, f32::max);
                row[at][SIMILARITY] = if word.is_stop_word { 0.3 * best } else { best };
                row[at][PARENT_COVERAGE] =
                    name.parent.map_or(0.0, |parent| links[parent][at][COVERAGE]);
            }
            self.link_others(name, &asked, &similarities, &mut row);
            links.push(row);
        }
        for found in request.values() {
            let words =
                links.get_mut(found.entity).and_then(|row| row.get_mut(found.words.clone()));
            for features in words.into_iter().flatten() {
                match found.likeness {
                    Likeness::Exact | Likeness::Spelling => features[VALUE] = 1.0,
                    Likeness::Typo => features[VALUE] = features[VALUE].max(0.7),
                    _ => features[VALUE_WORD] = 1.0,
                }
            }
        }
        Ok(links)
    }

    /// A word of a request, with the words of names that it may stand for.
    fn read(&self, text: String, pieces: &T5Tokenizer) -> Result<Word> {
        let mut word = Word::new(text, pieces)?;
        if self.linking == Linking::Plain || word.is_stop_word {
            return Ok(word);
        }
        // A common word is one piece, and is meant as it stands: "older" is not `order`.
        let is_known = self.words.iter().any(|own| own.stem == word.stem);
        if !is_known
            && let Some(meant) = self.words.iter().find(|own| misspells(&word.text, &own.text))
            && pieces.of_text(&word.text)?.len() > 1
        {
            word = Word::new(meant.text.clone(), pieces)?;
        }
        let short = self.words.iter().filter(|own| abbreviates(&own.text, &word.text));
        word.abbreviations = short.map(|own| own.stem.clone()).collect();
        Ok(word)
    }

    /// Raises the features of the words that an entity's other names or its comment have.
    fn link_others(
        &self,
        name: &Name,
        asked: &[Word],
        similarities: &[Vec<f32>],
        row: &mut [Features],
    ) {
        let content = || asked.iter().enumerate().filter(|(_, word)| !word.is_stop_word);
        for (other, strength) in &name.others {
            let own = || other.iter().map(|&word| &self.words[word]);
            let found = own().filter(|own| asked.iter().any(|word| word.means(own))).count();
            for (at, word) in content() {
                let mut raise = |feature: usize, value: f32| {
                    row[at][feature] = row[at][feature].max(strength * value);
                };
                other.iter().for_each(|&own| raise(SIMILARITY, similarities[own][at]));
                if own().any(|own| word.means(own)) {
                    raise(NAME_WORD, 1.0);
                    raise(COVERAGE, found as f32 / other.len() as f32);
                    raise(WHOLE_NAME, f32::from(found == other.len()));
                }
            }
        }
        for (at, _) in content().filter(|(_, word)| name.remarks.contains(&word.stem)) {
            if row[at][NAME_WORD] == 0.0 {
                row[at][PARTIAL] = row[at][PARTIAL].max(REMARK);
            }
        }
    }

    fn link_spelling(&self, name: &Name, asked: &[Word], row: &mut [Features]) {
        let own = || name.words.iter().map(|&word| &self.words[word]);
        let found = own().filter(|own| asked.iter().any(|word| word.means(own))).count();
        let joined_stem = stem(&name.joined);
        for (at, word) in asked.iter().enumerate() {
            let rest = &asked[at..];
            let in_order =
                rest.len() >= own().len() && rest.iter().zip(own()).all(|(it, own)| it.means(own));
            // `life expectancy` for `lifeexpectancy`, and `firstname` for `first name`.
            let run_together = (1..=rest.len().min(3)).find(|&length| {
                joined_stem.starts_with(&word.stem)
                    && stem(&String::from_iter(rest[..length].iter().map(|word| &*word.text)))
                        == joined_stem
            });
            let length = if in_order { own().len() } else { run_together.unwrap_or(0) };
            row[at..at + length].iter_mut().for_each(|features| features[WHOLE_NAME] = 1.0);
            if word.is_stop_word {
                continue;
            }
            if own().any(|own| word.means(own)) {
                row[at][NAME_WORD] = 1.0;
                row[at][COVERAGE] = found as f32 / own().len() as f32;
            } else if word.stem.len() > 2 {
                let abbreviated =
                    own().any(|own| own.text.len() > 2 && word.text.starts_with(&own.text));
                row[at][PARTIAL] = f32::from(abbreviated || name.joined.contains(&word.stem));
            }
        }
    }
}
