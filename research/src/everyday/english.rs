//! The little English grammar that names and questions need.

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// Singular and plural endings. The first that fits decides.
const ENDINGS: [(&str, &str); 24] = [
    ("person", "people"),
    ("child", "children"),
    ("series", "series"),
    ("species", "species"),
    ("movie", "movies"),
    ("calorie", "calories"),
    ("shelf", "shelves"),
    ("diagnosis", "diagnoses"),
    ("status", "statuses"),
    ("campus", "campuses"),
    ("bonus", "bonuses"),
    ("bus", "buses"),
    ("quiz", "quizzes"),
    ("hero", "heroes"),
    ("ss", "sses"),
    ("sh", "shes"),
    ("ch", "ches"),
    ("x", "xes"),
    ("ay", "ays"),
    ("ey", "eys"),
    ("oy", "oys"),
    ("y", "ies"),
    ("man", "men"),
    ("", "s"),
];

pub fn singular(noun: &str) -> String {
    let is_singular = |(one, _): &(&str, &str)| one.ends_with('s') && noun.ends_with(one);
    if ENDINGS.iter().any(is_singular) || noun.len() < 3 {
        return noun.to_owned();
    }
    let stem = |(one, many): &(&str, &str)| Some(noun.strip_suffix(many)?.to_owned() + one);
    ENDINGS.iter().find_map(stem).unwrap_or_else(|| noun.to_owned())
}

/// The plural of a noun, which may be one already.
pub fn plural(noun: &str) -> String {
    let noun = singular(noun);
    let form = |(one, many): &(&str, &str)| Some(noun.strip_suffix(one)?.to_owned() + many);
    ENDINGS.iter().find_map(form).unwrap_or(noun)
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map_or(String::new(), |it| it.to_uppercase().chain(characters).collect())
}

/// Closes up spaces, drops a repeated word, and writes the article `a~` as the next word needs it.
pub fn tidied(text: &str) -> String {
    let mut words: Vec<&str> = text.split_whitespace().collect();
    words.dedup_by(|word, last| word == last && word.bytes().all(|it| it.is_ascii_lowercase()));
    let mut tidy = String::new();
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).map_or(String::new(), |next| next.to_lowercase());
        let starts = |starts: &[&str]| starts.iter().any(|start| next.starts_with(start));
        let has_vowel = starts(&["a", "e", "i", "o", "u", "hour"])
            && !starts(&["uni", "us", "ut", "eu", "one", "url"]);
        if at > 0 && !matches!(word, "," | "?" | "." | ":" | ";") {
            tidy.push(' ');
        }
        tidy += match word {
            "a~" if has_vowel => "an",
            "a~" => "a",
            _ => word,
        };
    }
    tidy
}
