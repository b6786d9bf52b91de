//! Recognises a word that is abbreviated or mistyped.

use crate::stem::stem;
use crate::words::words;

/// Abbreviations that no rule finds, or that a rule would confuse with words of their own.
const SHORT_FORMS: &[(&str, &str)] = &[
    ("acct", "account"),
    ("addr", "address"),
    ("amt", "amount"),
    ("appt", "appointment"),
    ("avg", "average"),
    ("bal", "balance"),
    ("cat", "category"),
    ("cust", "customer"),
    ("dept", "department"),
    ("desc", "description"),
    ("dest", "destination"),
    ("disc", "discount"),
    ("dist", "distance"),
    ("dob", "birth"),
    ("dob", "born"),
    ("dur", "duration"),
    ("emp", "employee"),
    ("exp", "expiry"),
    ("inv", "invoice"),
    ("loc", "location"),
    ("min", "minutes"),
    ("nbr", "number"),
    ("no", "number"),
    ("num", "number"),
    ("ord", "order"),
    ("org", "organization"),
    ("orig", "origin"),
    ("pct", "percent"),
    ("pct", "percentage"),
    ("prod", "product"),
    ("sal", "salary"),
    ("sec", "seconds"),
    ("stat", "status"),
    ("tel", "phone"),
    ("temp", "temperature"),
    ("txn", "transaction"),
    ("val", "value"),
];

/// Whether the characters of `short` come in `word` in the same order, as `txt` does in `text`.
pub fn is_subsequence(short: &str, word: &str) -> bool {
    let mut rest = word.chars();
    short.chars().all(|wanted| rest.any(|own| own == wanted))
}

/// Whether a name's word is short for a request's: a usual form, or its consonants, as in `qty`.
pub fn abbreviates(short: &str, word: &str) -> bool {
    let is_skeleton = short.len() >= 2
        && short.len() < word.len()
        && short.chars().next() == word.chars().next()
        && !short.chars().skip(1).any(|letter| "aeiou".contains(letter) || letter.is_numeric())
        && !(short.len() == 2 && short.starts_with(['a', 'e', 'i', 'o', 'u']))
        && is_subsequence(short, word)
        // Two letters fit too many words, unless they are its first and last consonants.
        && (short.len() > 2 || stem(word).ends_with(|last| short.ends_with(last)));
    is_skeleton || SHORT_FORMS.iter().any(|(own, long)| *own == short && stem(long) == stem(word))
}

/// Whether `typed` is one slip of the fingers from `word` or its plural.
pub fn misspells(typed: &str, word: &str) -> bool {
    let is_near = |meant: &str| strsim::osa_distance(typed, meant) == 1;
    word.len() >= 4
        && typed.len().abs_diff(word.len()) <= 2
        && typed.chars().all(char::is_alphabetic)
        && (is_near(word) || is_near(&format!("{word}s")) || is_near(word.trim_end_matches('s')))
}

/// How alike two names are, from 0 to 1: by their letters, or by the words that they share.
pub fn name_similarity(one: &str, other: &str) -> f32 {
    let [one, other] = [one, other].map(|name| Vec::from_iter(words(name).map(|word| word.text)));
    if one.is_empty() || other.is_empty() {
        return 0.0;
    }
    let shared = one.iter().filter(|word| other.iter().any(|own| stem(own) == stem(word))).count();
    let by_words = shared.min(other.len()) as f32 * 2.0 / (one.len() + other.len()) as f32;
    let [one, other] = [one, other].map(|words| words.concat());
    let longest = one.chars().count().max(other.chars().count());
    let by_letters = 1.0 - strsim::osa_distance(&one, &other) as f32 / longest as f32;
    by_words.max(by_letters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_are_told_from_short_words() {
        let found = |pairs: &str| {
            let pairs = pairs.split(',').filter_map(|pair| pair.trim().split_once(' '));
            Vec::from_iter(pairs.map(|(short, word)| abbreviates(short, word)))
        };
        assert_eq!(found("qty quantity, mgr managers, wt weight, dt date, no numbers"), [true; 5]);
        assert_eq!(found("id included, age average, is items, wt water, tax taxes"), [false; 5]);
    }

    #[test]
    fn names_are_alike_by_their_letters_or_their_words() {
        assert_eq!(name_similarity("unitPrice", "unit_price"), 1.0);
        assert_eq!(name_similarity("price_units", "unit price"), 1.0);
        assert_eq!(name_similarity("--colr", "--color"), 0.8);
        assert_eq!(name_similarity("--", "--color"), 0.0);
    }

    #[test]
    fn a_misspelling_is_one_slip_away() {
        assert!(misspells("custmers", "customer") && misspells("ivnoice", "invoices"));
        assert!(!misspells("costumer", "customer") && !misspells("agr", "age"));
    }
}
