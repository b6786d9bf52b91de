//! Puts names and texts between quotes, and undoes their escapes.

/// A name in double quotes, safe to put in a statement.
pub(crate) fn quoted(name: &str) -> String {
    quoted_with(name, '"')
}

/// Names in double quotes, with commas between them.
pub(crate) fn quoted_list(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    Vec::from_iter(names.into_iter().map(|name| quoted(name.as_ref()))).join(", ")
}

/// `text` between two `quote`s, with its own doubled.
pub(crate) fn quoted_with(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &format!("{quote}{quote}")))
}

/// Undoes backslash escapes, and the doubling of `quote`. PostgreSQL's escapes have codes, such as
/// `\303` and `\u00e9`, and MySQL's do not.
pub(crate) fn unescape(mut text: &[u8], quote: Option<u8>, has_codes: bool) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let is_escape = *first == b'\\' || Some(*first) == quote;
        let Some((&second, after)) = rest.split_first().filter(|_| is_escape) else {
            result.push(*first);
            text = rest;
            continue;
        };
        text = after;
        match (second, has_codes) {
            (b'n', _) => result.push(b'\n'),
            (b'r', _) => result.push(b'\r'),
            (b't', _) => result.push(b'\t'),
            (b'b', _) => result.push(8),
            (b'f', true) => result.push(0xc),
            (b'v', true) => result.push(0xb),
            (b'0', false) => result.push(0),
            (b'Z', false) => result.push(0x1a),
            (b'%' | b'_', false) => result.extend([b'\\', second]),
            (b'0'..=b'7', true) => {
                text = rest;
                result.extend(take_code(&mut text, 8, 3).map(|code| code as u8));
            }
            (b'x', true) => result.push(take_code(&mut text, 16, 2).map_or(b'x', |it| it as u8)),
            (b'u' | b'U', true) => {
                let mut code = take_code(&mut text, 16, if second == b'u' { 4 } else { 8 });
                if let (Some(high @ 0xd800..0xdc00), [b'\\', b'u', low @ ..]) = (code, text) {
                    text = low;
                    let low = take_code(&mut text, 16, 4);
                    code = low.map(|low| 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff));
                }
                match code.and_then(char::from_u32) {
                    Some(character) => result.extend(character.to_string().bytes()),
                    // This byte is in no text, so the value is known to be wrong.
                    None => result.push(0xff),
                }
            }
            _ => result.push(second),
        }
    }
    result
}

fn take_code(text: &mut &[u8], radix: u32, longest: usize) -> Option<u32> {
    let digits = text.iter().take(longest).map_while(|&byte| char::from(byte).to_digit(radix));
    let length = digits.clone().count();
    let code = digits.reduce(|code, digit| code * radix + digit);
    *text = &text[length..];
    code
}
