//! Rows as CSV.

use namebound_sql::Value;

use super::{Layout, plain};
use crate::output::visible_lines;

pub(super) struct Csv {
    /// Whether it goes to a terminal, where control characters are spelled out.
    pub is_shown: bool,
}

impl Csv {
    fn record(&self, fields: impl Iterator<Item = String>, out: &mut String) {
        let line = Vec::from_iter(fields.map(quoted)).join(",");
        // A blank line would be no row at all.
        let line = if line.is_empty() { "\"\"".into() } else { line };
        *out += &if self.is_shown { visible_lines(&line) } else { line };
        out.push('\n');
    }
}

impl Layout for Csv {
    fn columns(&mut self, names: Vec<String>, out: &mut String) {
        self.record(names.into_iter().map(inert), out);
    }

    fn row(&mut self, row: Vec<Value>, out: &mut String) {
        let field = |value| match value {
            Value::Text(text) => inert(text),
            other => plain(other),
        };
        self.record(row.into_iter().map(field), out);
    }

    fn end(&mut self, _: bool, _: &mut String) {}
}

fn quoted(field: String) -> String {
    if field.contains([',', '"', '\r', '\n']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}

/// A leading apostrophe makes a spreadsheet show text that it would otherwise run.
fn inert(text: String) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !text.parse().is_ok_and(f64::is_finite) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{DECIMAL, every_type, printed};
    use super::*;

    #[test]
    fn it_is_exact() {
        let csv = |names, row| printed(Csv { is_shown: false }, names, vec![row]);
        assert_eq!(
            csv(&["n", "i", "r", "d", "=t", "b"], every_type()),
            format!(
                "n,i,r,d,'=t,b\n,-7,0.30000000000000004,{DECIMAL},\"a,\"\"b\"\"\n\x1b\",x'00ff'\n"
            )
        );
        assert_eq!(csv(&["n"], vec![Value::Null]), "n\n\"\"\n");
    }

    #[test]
    fn text_never_becomes_a_formula() {
        for text in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", "\rx", "  =1", "\n=1", "-inf"] {
            assert_eq!(inert(text.into()), format!("'{text}"));
        }
        for text in ["-5", "+1.5", "a=b", ""] {
            assert_eq!(inert(text.into()), text);
        }
    }
}
