//! The little that the retrievers know of English.
//!
//! Packs are trained on these exact rules. Changing one needs a new pack format.

/// Words that match a name by accident far more often than by intent.
const FILLER: &[&str] = &[
    "a", "all", "an", "and", "are", "as", "at", "by", "do", "does", "each", "find", "for", "from",
    "give", "has", "have", "how", "in", "is", "its", "list", "me", "of", "on", "or", "return", "s",
    "show", "that", "the", "their", "to", "was", "were", "what", "which", "who", "with",
];

pub(crate) fn is_filler(word: &str) -> bool {
    FILLER.contains(&word)
}

/// Strips English endings, crudely but alike on both sides: `cities` and `city` agree.
pub(crate) fn stem(word: &str) -> String {
    let strip = |word: &str, endings: &[(&str, &str)]| {
        let stripped = endings.iter().find_map(|(ending, replacement)| {
            let root =
                word.strip_suffix(ending).filter(|root| root.len() + replacement.len() >= 3)?;
            Some(format!("{root}{replacement}"))
        });
        stripped.unwrap_or_else(|| word.to_owned())
    };
    let singular = match word {
        "ids" => "id".to_owned(),
        _ => strip(word, &[("ss", "ss"), ("us", "us"), ("s", "")]),
    };
    strip(&singular, &[("ied", "y"), ("ie", "y"), ("ing", ""), ("ed", ""), ("e", "")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_share_a_stem() {
        for forms in [
            ["city", "cities"],
            ["movie", "movies"],
            ["class", "classes"],
            ["status", "statuses"],
            ["rating", "ratings"],
            ["name", "named"],
            ["age", "ages"],
            ["id", "ids"],
        ] {
            assert_eq!(stem(forms[0]), stem(forms[1]));
        }
        assert_ne!(stem("age"), stem("agent"));
    }
}
