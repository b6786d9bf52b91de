//! How the servers compare text, times and an enum's labels, as SQLite's collations.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashMap;

use jiff::tz::TimeZone;
use namebound_english::is_in;
use rusqlite::Connection;
use unicode_normalization::char::decompose_canonical;

use crate::lexer::Flavor;
use crate::sqlite::script::value::interval::Interval;
use crate::sqlite::script::value::time::{self, DateOrder, Moment};

/// Compares dates, times and intervals by what they stand for, however they are written.
pub(crate) const TIME: &str = "namebound_time";

/// The parts of a collation's name that say that it has no language's own rules.
const NEUTRAL: &str = "general unicode 0900 uca1400 520 bin binary bin2 c posix default ucs_basic \
    en und nocase rtrim swedish";

/// A way to compare text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Collation {
    pub strength: Strength,
    pub alphabet: Alphabet,
    /// Whether trailing spaces are ignored.
    pub pads: bool,
}

/// Which differences count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Strength {
    Letters,
    Accents,
    Case,
    #[default]
    Bytes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Alphabet {
    /// Marks come before digits and letters, and `ß` is `ss`.
    #[default]
    Unicode,
    /// MySQL's `unicode_ci`, where `æ`, `ø`, `ł` and `đ` are letters of their own.
    OldUnicode,
    /// MySQL's `general`, where each character is its capital without accents.
    General,
    /// The default of MySQL's Latin-1, where `å`, `ä` and `ö` follow `z`.
    Swedish,
    /// Another language's, whose rules are not known beyond ASCII.
    Tailored,
}

impl Alphabet {
    pub const ALL: [Self; 5] =
        [Self::Unicode, Self::OldUnicode, Self::General, Self::Swedish, Self::Tailored];

    /// The text in capitals without accents.
    pub fn letters(self, text: &str) -> String {
        let mut letters = String::with_capacity(text.len());
        for character in text.chars() {
            let capital = if character == 'ß' {
                'ß'
            } else {
                character.to_uppercase().next().unwrap_or(character)
            };
            match (self, capital) {
                (Self::Swedish, 'Å') => letters.push('['),
                (Self::Swedish, 'Ä' | 'Æ') => letters.push('\\'),
                (Self::Swedish, 'Ö') => letters.push(']'),
                (Self::Swedish, 'Ü') => letters.push('Y'),
                (Self::General, 'ß') => letters.push('S'),
                (Self::Unicode | Self::OldUnicode, 'ß') => letters.push_str("SS"),
                (Self::Unicode, 'Æ') => letters.push_str("AE"),
                (Self::Unicode | Self::OldUnicode, 'Œ') => letters.push_str("OE"),
                (Self::Unicode, 'Ø') => letters.push('O'),
                (Self::Unicode, 'Ł') => letters.push('L'),
                (Self::Unicode, 'Đ') => letters.push('D'),
                (Self::Unicode | Self::OldUnicode, '\u{300}'..='\u{36f}') => {}
                // Each follows all that starts with the letter that it is made from.
                (Self::OldUnicode, 'Æ') => letters.push_str("Aǿ"),
                (Self::OldUnicode, 'Ø') => letters.push_str("Oǿ"),
                (Self::OldUnicode, 'Ł') => letters.push_str("Lǿ"),
                (Self::OldUnicode, 'Đ') => letters.push_str("Dǿ"),
                // Latin and Greek. In other scripts a mark makes another letter.
                (_, ..='\u{3ff}' | '\u{1e00}'..='\u{1fff}' | 'Ё') => {
                    let mut base = None;
                    decompose_canonical(capital, |part| base = base.or(Some(part)));
                    letters.extend(base);
                }
                _ => letters.push(capital),
            }
        }
        letters
    }
}

impl Collation {
    pub const CASELESS: Self =
        Self { strength: Strength::Accents, alphabet: Alphabet::Unicode, pads: false };

    /// That of a server as it is installed.
    pub fn usual(flavor: Flavor) -> Self {
        match flavor {
            Flavor::MySql => Self::of_character_set("utf8mb4"),
            Flavor::SqlServer => Self { pads: true, ..Self::CASELESS },
            _ => Self::default(),
        }
    }

    pub fn of_character_set(name: &str) -> Self {
        let name = match name.to_ascii_lowercase().as_str() {
            "binary" => "binary",
            "latin1" => "swedish_ci",
            _ => "general_ci",
        };
        Self::named(name, Flavor::MySql)
    }

    pub fn named(name: &str, flavor: Flavor) -> Self {
        let name = name.to_ascii_lowercase();
        let has = |list: &str| name.split(['_', '-', '.']).any(|part| is_in(list, part));
        let is_mysql = flavor == Flavor::MySql;
        let strength = match () {
            () if has("bin binary bin2 c posix default ucs rtrim") => Strength::Bytes,
            () if name == "latin1_general_ci" => Strength::Accents,
            () if has("ci") && (has("ai") || is_mysql && !has("as")) => Strength::Letters,
            () if has("ci nocase") => Strength::Accents,
            () => Strength::Case,
        };
        let is_neutral = has(NEUTRAL)
            && (!has("0900") || name.starts_with("utf8mb4_0900"))
            && (!has("uca1400") || ["0_ai", "0_as", "0_nopad"].iter().any(|it| name.contains(it)));
        let alphabet = match () {
            () if has("swedish") => Alphabet::Swedish,
            () if is_mysql && has("unicode") && !has("520") => Alphabet::OldUnicode,
            () if is_mysql && has("general") => Alphabet::General,
            // In PostgreSQL a language changes only the order, and never what is equal.
            () if is_neutral || flavor == Flavor::Postgres => Alphabet::Unicode,
            () => Alphabet::Tailored,
        };
        let pads = is_mysql && !has("0900 nopad binary") || flavor == Flavor::SqlServer;
        Self { strength, alphabet, pads: pads || has("rtrim") }
    }

    /// The name under which it is registered.
    pub fn name(self) -> String {
        match self {
            Self { strength: Strength::Bytes, pads: false, .. } => "BINARY".into(),
            Self { strength: Strength::Bytes, pads: true, .. } => "RTRIM".into(),
            _ => format!("namebound_{:?}_{:?}_{}", self.strength, self.alphabet, self.pads),
        }
    }

    pub fn compare(self, one: &str, other: &str) -> Ordering {
        let one = self.unpadded(one);
        let other = self.unpadded(other);
        if one == other || self.strength == Strength::Bytes {
            return one.cmp(other);
        }
        let by_letters = if one.is_ascii() && other.is_ascii() {
            let weight = |byte: u8| self.weight(byte.to_ascii_uppercase().into());
            one.bytes().map(weight).cmp(other.bytes().map(weight))
        } else {
            let weight = |letter| self.weight(letter);
            let letters = |text| self.alphabet.letters(text);
            letters(one).chars().map(weight).cmp(letters(other).chars().map(weight))
        };
        let by_accents = || {
            let small = char::to_lowercase;
            one.chars().flat_map(small).cmp(other.chars().flat_map(small))
        };
        match self.strength {
            Strength::Letters => by_letters,
            Strength::Accents => by_letters.then_with(by_accents),
            // A small letter comes before its capital.
            _ => by_letters.then_with(by_accents).then_with(|| other.cmp(one)),
        }
    }

    fn unpadded(self, text: &str) -> &str {
        if self.pads { text.trim_end_matches(' ') } else { text }
    }

    fn weight(self, letter: char) -> (bool, char) {
        let marks_lead = !matches!(self.alphabet, Alphabet::General | Alphabet::Swedish);
        (marks_lead && letter.is_alphanumeric(), letter)
    }

    fn all() -> impl Iterator<Item = Self> {
        [Strength::Letters, Strength::Accents, Strength::Case].into_iter().flat_map(|strength| {
            let with = move |alphabet| [false, true].map(|pads| Self { strength, alphabet, pads });
            Alphabet::ALL.into_iter().flat_map(with)
        })
    }
}

pub(crate) fn register(connection: &Connection, flavor: Flavor) -> rusqlite::Result<()> {
    for collation in Collation::all() {
        let compare = move |one: &str, other: &str| collation.compare(one, other);
        connection.create_collation(collation.name().as_str(), compare)?;
    }
    connection.create_collation(TIME, move |one, other| compare_times(one, other, flavor))
}

/// Registers the order of an enum. Text that is no label comes first.
pub(crate) fn register_labels(
    connection: &Connection,
    name: &str,
    labels: &[String],
    text: Collation,
) -> rusqlite::Result<()> {
    let places: HashMap<String, usize> = labels.iter().cloned().zip(0..).collect();
    let labels = labels.to_vec();
    connection.create_collation(name, move |one, other| {
        let place = |label: &str| {
            let alike = || labels.iter().position(|own| text.compare(own, label).is_eq());
            places.get(label).copied().or_else(alike)
        };
        match (place(one), place(other)) {
            (None, None) => text.compare(one, other),
            (one, other) => one.cmp(&other),
        }
    })
}

fn compare_times(one: &str, other: &str, flavor: Flavor) -> Ordering {
    if !time::starts_with_date(one)
        && !time::starts_with_date(other)
        && let Some((one, other)) = Interval::read(one).zip(Interval::read(other))
    {
        return one.length().cmp(&other.length());
    }
    shortest(one, flavor).cmp(&shortest(other, flavor))
}

/// One text for all the ways to write a moment. These texts sort as their moments do.
fn shortest(text: &str, flavor: Flavor) -> Cow<'_, str> {
    let is_stored = match text.as_bytes().get(10..) {
        Some([] | [b' ', _, _, b':', _, _, b':', _, _]) => true,
        Some([b' ', _, _, b':', _, _, b':', _, _, b'.', digits @ .., b'1'..=b'9']) => {
            digits.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    };
    if is_stored && time::starts_with_date(text) {
        return text.strip_suffix(" 00:00:00").unwrap_or(text).into();
    }
    let moment = Moment::read(text, flavor, DateOrder::default());
    let civil = moment.and_then(|moment| moment.in_utc(Some(&TimeZone::UTC)));
    civil.map_or(text.into(), |civil| time::shortest_text(civil).into())
}
