//! Stored values that stand for words, as `S` does for shipped.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use namebound_entity::Entity;
use regex::Regex;

use crate::schema;

/// The most words in a meaning that a comment gives.
const LONGEST_MEANING: usize = 6;

/// Each stored value, with the words for it.
pub(crate) type Codes = BTreeMap<String, Vec<String>>;

/// A code and what parts it from its meaning, in each way of writing a list, the plainest first.
static LEADS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    const CODE: &str = r#"'[^']+'|"[^"]+"|-?[A-Za-z0-9_]+"#;
    [
        format!(r"(?:^|[\s,;:.|(\[])({CODE})\s*(?:=>|->|→|=)\s*"),
        format!(r"(?:^|[\s,;:.|(\[])({CODE})(?:\s*[:–]|\s+-|\s+means|\s+for|\s+is)\s+"),
        format!(r"(?:^|[\s,;:.|\[])({CODE})\s*\("),
        format!(r"(?:^|[,;:|(\[])\s*({CODE})[\s:-]+"),
    ]
    .map(|pattern| Regex::new(&pattern).expect("the patterns are valid"))
});

/// The codes that a column's entity declares.
pub(crate) fn of(column: &Entity) -> Codes {
    let declared = column.properties.get(schema::CODES);
    declared.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// The codes that a comment lists, if it has at least two. A word counts as a code only if it
/// `is_stored`, or looks like one.
pub(crate) fn in_comment(comment: &str, is_stored: impl Fn(&str) -> bool) -> Codes {
    if comment.is_empty() {
        return Codes::new();
    }
    let is_code = |code: &str| {
        is_stored(code)
            || code.parse::<i32>().is_ok()
            || code.len() <= 4 && !code.contains(char::is_lowercase)
    };
    let mut lists = LEADS.iter().map(|lead| listed(comment, lead, &is_code));
    lists.find(|codes| codes.len() > 1).unwrap_or_default()
}

fn listed(comment: &str, lead: &Regex, is_code: &dyn Fn(&str) -> bool) -> Codes {
    let mut leads = Vec::new();
    let mut from = 0;
    while let Some(found) = lead.captures_at(comment, from)
        && let (Some(whole), Some(code)) = (found.get(0), found.get(1))
    {
        let bare = code.as_str().trim_matches(['\'', '"']);
        // The marks after a word that is no code may lead to one, as in `Status: A: active`.
        from = code.end();
        if bare != code.as_str() || is_code(bare) {
            leads.push((bare, whole.range()));
            from = whole.end();
        }
    }
    let mut codes = Codes::new();
    for (at, (code, place)) in leads.iter().enumerate() {
        let end = leads.get(at + 1).map_or(comment.len(), |(_, next)| next.start);
        let meanings = meanings(&comment[place.end..end]);
        if !meanings.is_empty() {
            codes.insert((*code).to_owned(), meanings);
        }
    }
    codes
}

/// The phrase that a text opens with, and the choices in it: `void or cancelled` is three.
fn meanings(text: &str) -> Vec<String> {
    let phrase = text.split([',', ';', '|', '(', ')', '[', ']']).next().unwrap_or_default();
    let phrase = phrase.split(". ").next().unwrap_or_default();
    let phrase = phrase.trim_matches(|it: char| it.is_whitespace() || "'\"./".contains(it));
    let phrase = [" and", " or"].iter().find_map(|it| phrase.strip_suffix(it)).unwrap_or(phrase);
    if !phrase.contains(char::is_alphabetic) || phrase.split(' ').count() > LONGEST_MEANING {
        return Vec::new();
    }
    let choices = Vec::from_iter(phrase.split(" or ").flat_map(|it| it.split('/')).map(str::trim));
    // Neither `n/a` nor `3 or more` is a choice.
    let is_word = |it: &&str| it.len() > 2 && !["more", "less", "fewer", "other"].contains(it);
    let has_choices = choices.len() > 1 && choices.iter().all(is_word);
    let choices = choices.into_iter().filter(|_| has_choices);
    [phrase].into_iter().chain(choices).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_list_codes_in_many_ways() {
        for (comment, expected) in [
            ("Order status: S = shipped, P = pending", "P:pending S:shipped"),
            ("1=new;2=in progress;-1=lost. Set by the app", "-1:lost 1:new 2:in progress"),
            ("S=shipped P=pending", "P:pending S:shipped"),
            ("Status: A: active, I: inactive", "A:active I:inactive"),
            ("kind (1 - retail, 2 - trade)", "1:retail 2:trade"),
            ("'wip' means started and 'ok' means done", "ok:done wip:started"),
            ("M (male) or F (female)", "F:female M:male"),
            ("Stage: 0 draft, 1 sent, 2 paid", "0:draft 1:sent 2:paid"),
            ("X = void or cancelled, N = n/a", "N:n/a X:void or cancelled+void+cancelled"),
            ("open = not yet seen, shut = done", "open:not yet seen shut:done"),
            ("total = net + tax, net = price * quantity", ""),
            ("1 = highest", ""),
            ("From 1 to 5, where 5 is best", ""),
            ("Note: in UTC; see: the wiki", ""),
        ] {
            let codes = in_comment(comment, |value| ["open", "shut"].contains(&value));
            let codes = codes.iter().map(|(code, words)| format!("{code}:{}", words.join("+")));
            assert_eq!(Vec::from_iter(codes).join(" "), expected, "{comment}");
        }
    }
}
