//! Drops comments, docstrings and blank lines before code is parsed.

/// Code that cannot be cut into tokens, for an open bracket or a stray indentation, stays whole.
pub(super) fn comments_and_docstrings(code: &str) -> String {
    let Some(kept) = strip(code) else { return code.into() };
    Vec::from_iter(kept.split('\n').filter(|line| !line.trim().is_empty())).join("\n")
}

fn strip(mut rest: &str) -> Option<String> {
    let mut kept = String::new();
    let mut indents = vec![0];
    let mut follows_code = true;
    while !rest.is_empty() {
        let code = rest.trim_start_matches([' ', '\t']);
        if code.starts_with(['#', '\n', '\r']) {
            rest = code.split_once('\n').map_or("", |(_, next)| next);
            follows_code = false;
            continue;
        }
        let indent = rest.len() - code.len();
        let outer = *indents.last()?;
        indents.retain(|&open| open <= indent);
        if indent > outer {
            indents.push(indent);
        } else if indents.last() != Some(&indent) {
            return None;
        }
        kept.push_str(&rest[..indent]);
        // This is the package's test for a docstring, which misses one after a dedent or a gap.
        let drops_string = indent > outer || indent == outer && follows_code;
        rest = statement(code, drops_string || indent == 0, &mut kept)?;
        follows_code = true;
    }
    Some(kept)
}

/// Copies one logical line to `kept`, and returns what follows it.
fn statement<'a>(mut rest: &'a str, mut drops_string: bool, kept: &mut String) -> Option<&'a str> {
    let mut depth = 0i64;
    while let Some(first) = rest.chars().next() {
        let string = string_length(rest)?;
        let word = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
        let (length, is_kept) = match first {
            _ if string > 0 => (string, !drops_string),
            '#' => (rest.find('\n').unwrap_or(rest.len()), false),
            '\\' if rest.starts_with("\\\n") => (2, false),
            _ => (word.max(first.len_utf8()), true),
        };
        kept.push_str(if is_kept { &rest[..length] } else { "" });
        depth += i64::from("([{".contains(first)) - i64::from(")]}".contains(first));
        rest = &rest[length..];
        drops_string = first == '\n';
        if first == '\n' && depth == 0 {
            break;
        }
    }
    (depth == 0).then_some(rest)
}

/// The bytes of the string that starts `code`: 0 if none does, `None` if triple quotes stay open.
fn string_length(code: &str) -> Option<usize> {
    let bytes = code.as_bytes();
    let prefix = bytes.iter().take(2).take_while(|byte| b"bfruBFRU".contains(byte)).count();
    let quotes = ["\"\"\"", "'''", "\"", "'"].map(str::as_bytes);
    let Some(quotes) = quotes.into_iter().find(|it| bytes[prefix..].starts_with(it)) else {
        return Some(0);
    };
    let mut at = prefix + quotes.len();
    while at < bytes.len() && (quotes.len() == 3 || bytes[at] != b'\n') {
        if bytes[at..].starts_with(quotes) {
            return Some(at + quotes.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (quotes.len() == 1).then_some(0)
}
