//! A request's words, and which of them the query accounts for.

use std::ops::Range;

use namebound_english::{is_in, loose_stem};
use namebound_entity::{EntityId, Request, Token};

use super::vocabulary::Vocabulary;
use crate::spelling;

/// Words of any question about any data, beside the common ones. They are no names or values.
const FILLERS: &str = "\
    across along already am among another anybody anyone anything apart aren associated available \
    being belong belongs calculate called came combined come common compute contain corresponding \
    could current currently d data detail details didn display doesn doing don done either entire \
    equal equals ever every everybody everyone everything exist existing far fetch frequent \
    frequently full get given go got hasn haven having he her here him his identify include \
    includes including individual info information into involved isn just kind kinds know let \
    letter listed ll look m made make named need now number numbers off often one ones only other \
    out overall own people please possible print provide pull re record recorded records related \
    report respective right row rows same see select she single so some somebody someone something \
    specific still tell things time times together use used value values various ve very want wasn \
    weren whats whether while whole whom will within word would yet your";
/// The common words that compare, deny or group.
const OPERATORS: &str = "more most no not per t than";
/// Words that make a later sentence a definition: "Active means that the status is 'A'."
const DEFINING: &str = "means refers refer defined stands definition hint =";

pub struct Words {
    /// In lower case, at the positions of [`Request::words`].
    lower: Vec<String>,
    stems: Vec<String>,
    /// How many times the query copies each.
    pub copies: Vec<usize>,
    /// Whether each is like the name of something in the query, or is defined by the request.
    is_name: Vec<bool>,
    is_content: Vec<bool>,
    /// The number of words before any definition, and before what was said earlier.
    question: usize,
}

impl Words {
    pub fn new(
        request: &Request,
        tokens: &[Token],
        entities: &[EntityId],
        vocabulary: &Vocabulary,
    ) -> Self {
        let lower: Vec<_> = request.words().map(str::to_lowercase).collect();
        let stems: Vec<_> = lower.iter().map(|word| loose_stem(word)).collect();
        let copies = |at| tokens.iter().filter(|&&token| token == Token::Word(at)).count();
        let question = question_length(&lower[..request.typed_len()]);
        let defined = &stems[question..request.typed_len()];
        let is_name = |stem: &String| {
            defined.contains(stem) || entities.iter().any(|&id| vocabulary.suggests(stem, id))
        };
        let is_content = |word: &String| {
            let is_filler =
                spelling::is_common(word) && !is_in(OPERATORS, word) || is_in(FILLERS, word);
            word.starts_with(char::is_alphabetic) && !is_filler
        };
        Self {
            is_content: lower.iter().map(is_content).collect(),
            copies: (0..lower.len()).map(copies).collect(),
            is_name: stems.iter().map(is_name).collect(),
            question,
            lower,
            stems,
        }
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.lower.len()
    }

    /// The words that the query must account for. Any of the others may explain a part of it.
    pub fn question(&self) -> Range<usize> {
        0..self.question
    }

    /// The word at `at`, or nothing if that is out of range.
    pub fn at(&self, at: usize) -> &str {
        self.lower.get(at).map_or("", String::as_str)
    }

    pub fn before(&self, at: usize) -> &str {
        at.checked_sub(1).map_or("", |at| self.at(at))
    }

    pub fn stem(&self, at: usize) -> &str {
        self.stems.get(at).map_or("", String::as_str)
    }

    pub fn is_copied(&self, at: usize) -> bool {
        self.copies[at] > 0
    }

    /// Whether the query neither copies the word nor names anything like it.
    pub fn is_free(&self, at: usize) -> bool {
        !self.is_copied(at) && !self.is_name[at]
    }

    /// Whether the word could be a name or a value.
    pub fn is_content(&self, at: usize) -> bool {
        self.is_content.get(at) == Some(&true)
    }

    /// Whether any word is in `list`.
    pub fn says(&self, list: &str) -> bool {
        self.lower.iter().any(|word| is_in(list, word))
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.stems.iter().any(|own| own == stem)
    }
}

fn question_length(words: &[String]) -> usize {
    let mut sentences = words.split_inclusive(|word| is_in(". ? ! ;", word));
    let defines = |sentence: &[String]| {
        sentence.iter().any(|word| is_in(DEFINING, word))
            || sentence.windows(2).any(|pair| is_in("i we", &pair[0]) && pair[1] == "mean")
    };
    let first = sentences.next().into_iter();
    first.chain(sentences.take_while(|sentence| !defines(sentence))).map(<[_]>::len).sum()
}
