//! Reduces the forms of a word to one stem.

/// No ending is removed if that would leave fewer bytes.
const SHORTEST_STEM: usize = 3;

/// Strips a lower-case word's endings, crudely but alike for all its forms: `cities` and `city`
/// agree.
pub fn stem(word: &str) -> String {
    let singular = match word {
        "ids" => "id".to_owned(),
        _ => replace_ending(word, &[("ss", "ss"), ("us", "us"), ("s", "")]),
    };
    replace_ending(&singular, &[("ied", "y"), ("ie", "y"), ("ing", ""), ("ed", ""), ("e", "")])
}

/// The [`stem`] without a last letter that its forms change or double: `ship` for `shipped`, and
/// `verif` for `verify`. It joins more forms, and is nearly always a prefix of each.
pub fn loose_stem(word: &str) -> String {
    let mut stem = replace_ending(&stem(word), &[("i", ""), ("y", "")]);
    let is_doubled = matches!(stem.as_bytes(), [.., a, b] if a == b && a.is_ascii_alphabetic());
    if is_doubled && stem.len() > SHORTEST_STEM {
        stem.pop();
    }
    stem
}

/// Applies the first of the `(ending, replacement)` rules that fits.
fn replace_ending(word: &str, rules: &[(&str, &str)]) -> String {
    let replaced = rules.iter().find_map(|(ending, replacement)| {
        let root = word.strip_suffix(ending)?;
        (root.len() + replacement.len() >= SHORTEST_STEM).then(|| format!("{root}{replacement}"))
    });
    replaced.unwrap_or_else(|| word.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_are_those_that_the_packs_were_trained_on() {
        for (forms, expected) in [
            ("city cities", "city"),
            ("movie movies", "movy"),
            ("copy copied", "copy"),
            ("class classes", "class"),
            ("status statuses", "status"),
            ("rate rating ratings", "rat"),
            ("name named", "nam"),
            ("age ages", "age"),
            ("agent", "agent"),
            ("id ids", "id"),
            ("shipped", "shipp"),
            ("used", "used"),
            ("cafés", "café"),
        ] {
            forms.split(' ').for_each(|form| assert_eq!(stem(form), expected));
        }
    }

    #[test]
    fn a_loose_stem_joins_forms_whose_last_letter_changes() {
        for (forms, expected) in [
            ("ship ships shipped shipping", "ship"),
            ("verify verified verifies", "verif"),
            ("add added", "add"),
            ("day days", "day"),
        ] {
            forms.split(' ').for_each(|form| assert_eq!(loose_stem(form), expected));
        }
    }
}
