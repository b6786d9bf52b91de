//! Rows as one line of JSON: an array of objects whose keys keep the columns' order.

use std::collections::HashSet;

use namebound_sql::Value;

use super::{Layout, plain};
use crate::output::inert_json;

#[derive(Default)]
pub(super) struct Json {
    /// Each as a JSON string.
    keys: Vec<String>,
    has_rows: bool,
}

impl Layout for Json {
    fn columns(&mut self, names: Vec<String>, out: &mut String) {
        self.keys = distinct(&names).into_iter().map(literal).collect();
        out.push('[');
    }

    fn row(&mut self, row: Vec<Value>, out: &mut String) {
        *out += if self.has_rows { ",{" } else { "{" };
        self.has_rows = true;
        for (at, (key, value)) in self.keys.iter().zip(row).enumerate() {
            let value = match value {
                Value::Null => "null".into(),
                Value::Real(real) if real.is_finite() => literal(real),
                Value::Integer(_) | Value::Decimal(_) => plain(value),
                other => literal(plain(other)),
            };
            out.extend([if at == 0 { "" } else { "," }, key, ":", &value]);
        }
        out.push('}');
    }

    fn end(&mut self, is_whole: bool, out: &mut String) {
        *out += if is_whole { "]\n" } else { "\n" };
    }
}

fn literal(value: impl Into<serde_json::Value>) -> String {
    inert_json(&value.into().to_string())
}

/// Numbers repeated names, because a JSON reader keeps only one value for a key.
fn distinct(columns: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name_for = |column: &String| {
        let numbered =
            (2..).map(|n| format!("{column}_{n}")).filter(|name| !columns.contains(name));
        std::iter::once(column.clone()).chain(numbered).find(|name| taken.insert(name.clone()))
    };
    columns.iter().filter_map(name_for).collect()
}

#[cfg(test)]
mod tests {
    use super::super::tests::{DECIMAL, every_type, printed};
    use super::*;

    #[test]
    fn every_column_is_kept_in_order() {
        let json = |rows| printed(Json::default(), &["z", "a", "a", "d", "a_2", "a"], rows);
        let object = format!(
            r#"{{"z":null,"a":-7,"a_3":0.30000000000000004,"d":{DECIMAL},"a_2":"a,\"b\"\n\u001b","a_4":"x'00ff'"}}"#
        );
        assert_eq!(json(vec![every_type(); 2]), format!("[{object},{object}]\n"));
        assert_eq!(json(Vec::new()), "[]\n");
    }
}
