//! Renames the tables in one of Spider's queries.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::merge::Names;

/// A table's name stands after `FROM` or `JOIN`, or before a dot. Quoted text is left alone.
pub fn tables(query: &str, names: &Names) -> String {
    static PLACES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)'[^']*'|"[^"]*"|(\b(?:from|join)\s+)?(\w+)(\s*\.)?"#)
            .expect("the pattern is a valid constant")
    });
    let renamed = PLACES.replace_all(query, |found: &Captures| {
        let [before, word, after] = [1, 2, 3].map(|at| found.get(at).map_or("", |it| it.as_str()));
        match names.get(&word.to_lowercase()).filter(|_| !before.is_empty() || !after.is_empty()) {
            Some(name) => format!("{before}{name}{after}"),
            None => found[0].to_owned(),
        }
    });
    renamed.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_and_text_that_share_a_tables_name_keep_it() {
        let names = Names::from([("city".into(), "City__".into())]);
        assert_eq!(
            tables("SELECT city, CITY.city FROM a JOIN city WHERE x = 'from city'", &names),
            "SELECT city, City__.city FROM a JOIN City__ WHERE x = 'from city'"
        );
    }
}
