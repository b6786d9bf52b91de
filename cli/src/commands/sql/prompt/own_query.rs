//! Tells the user's own query from English that starts alike: "select the customers from France".

/// `has_real_names` checks a line against the source. It is only asked about one that may be SQL.
pub fn is_query(line: &str, has_real_names: impl FnOnce() -> bool) -> bool {
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let has = |keyword: &str| words.iter().any(|word| word.eq_ignore_ascii_case(keyword));
    let Some(&first) = words.first() else { return false };
    let opens = |keyword: &str| first.eq_ignore_ascii_case(keyword);
    if !(opens("select") || opens("with") && has("select")) {
        return false;
    }
    // A query with a slip in it should fail, and not be answered as some other question.
    let has_keywords =
        words.contains(&"SELECT") && line.contains(char::is_lowercase) && words.contains(&"FROM");
    let has_marks =
        line.ends_with(';') || ["(*)", "* from", "* FROM"].iter().any(|it| line.contains(it));
    // In "select 5 names from staff", SQL would take `names` for an alias of 5.
    let counts = matches!(line.split_whitespace().nth(1), Some(word) if word.parse::<u32>().is_ok())
        && line.split_whitespace().nth(2).is_some_and(|word| word.starts_with(char::is_alphabetic))
        && !has("as");
    has_marks || has_keywords || !counts && has_real_names()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_that_starts_with_select_is_a_request() {
        for (line, has_real_names, expected) in [
            ("select name from staff", true, true),
            ("select 1 + 1", true, true),
            ("with t as (select 1) select * from t", true, true),
            ("SELECT nmae FROM staff", false, true),
            ("select nmae from staff;", false, true),
            ("select count(*) from stuff", false, true),
            ("select the staff from France", false, false),
            ("Select staff from France where age > 30", false, false),
            ("SELECT THE STAFF FROM FRANCE", false, false),
            ("select 5 names from staff", true, false),
            ("with their emails;", true, false),
            ("selected staff", true, false),
        ] {
            assert_eq!(is_query(line, || has_real_names), expected, "{line}");
        }
    }
}
