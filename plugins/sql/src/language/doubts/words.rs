//! A request's words, and which of them the query accounts for.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use namebound_entity::{EntityId, Request, Token};

use super::vocabulary::{Vocabulary, stem};

/// Words of any question about any data. They never stand for a name or a value.
static FILLERS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a about across all along already also am among an and another any anybody anyone anything \
     apart are aren as associated at available be been being belong belongs both but by calculate \
     called came can combined come common compute contain corresponding could current currently d \
     data detail details did didn display do does doesn doing don done each either entire equal \
     equals ever every everybody everyone everything exist existing far fetch find for frequent \
     frequently from full get give given go got had has hasn have haven having he her here him \
     his how i identify if in include includes including individual info information into \
     involved is isn it its just kind kinds know let letter list listed ll look m made make many \
     me much my named need now number numbers of off often on one ones only or other our out \
     overall own people please possible print provide pull re record recorded records related \
     report respective return right row rows s same see select she show single so some somebody \
     someone something specific still tell that the their them there these they things this those \
     time times to together up us use used value values various ve very want was wasn we were \
     weren what whats when where whether which while who whole whom whose will with within word \
     would yet you your"
        .split(' ')
        .collect()
});

pub struct Words {
    /// In lower case, at the positions of [`Request::words`].
    lower: Vec<String>,
    stems: Vec<String>,
    /// How many times the query copies each.
    pub copies: Vec<usize>,
    /// Whether each is like the name of something in the query.
    is_name: Vec<bool>,
}

impl Words {
    pub fn new(
        request: &Request,
        tokens: &[Token],
        entities: &[EntityId],
        vocabulary: &Vocabulary,
    ) -> Self {
        let lower: Vec<_> = request.words().map(str::to_lowercase).collect();
        let stems: Vec<_> = lower.iter().map(|word| stem(word)).collect();
        let copies = |at| tokens.iter().filter(|&&token| token == Token::Word(at)).count();
        let is_name = |stem: &String| entities.iter().any(|&id| vocabulary.suggests(stem, id));
        Self {
            copies: (0..lower.len()).map(copies).collect(),
            is_name: stems.iter().map(is_name).collect(),
            lower,
            stems,
        }
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.lower.len()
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
        self.at(at).starts_with(char::is_alphabetic) && !FILLERS.contains(self.at(at))
    }

    /// Whether any word is in `list`.
    pub fn says(&self, list: &str) -> bool {
        list.split(' ').any(|own| self.lower.iter().any(|word| word == own))
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.stems.iter().any(|own| own == stem)
    }
}

/// Whether `word` is one of the words of `list`.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}
