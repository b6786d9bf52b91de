//! The only way by which text reaches libmandoc. It lets through nothing that defines, repeats or
//! computes, whatever the interpreter hands it.

use super::interpolate::KINDS;
use super::line::escapes;

/// Requests that only lay text out. The macros of man and mdoc start with a capital or `%`.
const LAYOUT: [&str; 7] = ["br", "fi", "ft", "in", "nf", "sp", "ti"];
/// Takes the place of a table's format, whose widths are expressions.
const FORMAT: &str = "l l l l l l l l l l l l l l l l.";
/// The parser searches every translation for every character.
const MAX_TRANSLATION_BYTES: usize = 256;
/// Macros of mdoc that write nothing, and that the parser lets stand anywhere. In odd places it
/// then follows a null pointer: `Tg` at the end of a crossed block, `Es Ta` before a list's items.
const UNSAFE_MACROS: [&str; 2] = ["Es", "Tg"];
/// Escapes whose argument the parser reads twice if it starts with another escape.
const READ_TWICE: &[u8] = b"CDFHLMNORSXYZbfhklmovx";
/// How many of those a line may have. Each that is inside another doubles the time.
const MAX_READ_TWICE: usize = 4;

#[derive(Default)]
pub struct Output {
    text: String,
    state: State,
    translation_bytes: usize,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Equation,
    /// In a table's options and format, with what will divide its cells.
    TableHead(char),
    /// In the format that follows `.T&`.
    Format,
}

impl Output {
    pub fn finish(self) -> String {
        self.text
    }

    pub fn text(&mut self, line: &str) {
        let is_last = line.trim_end().ends_with('.');
        match self.state {
            State::Text => {
                // Such a line could be, or become, a request.
                if line.starts_with(|it: char| ".'\\".contains(it) || is_unprintable(it)) {
                    self.text.push_str(r"\&");
                }
                self.end_line(line);
            }
            State::TableHead(divider) => {
                let divider = cell_divider(line).unwrap_or(divider);
                self.state = if is_last { State::Text } else { State::TableHead(divider) };
                if is_last {
                    self.text.push_str(&format!(".TS\ntab({divider});\n{FORMAT}\n"));
                }
            }
            State::Format if is_last => self.state = State::Text,
            State::Format | State::Equation => {}
        }
    }

    pub fn request(&mut self, name: &str, arguments: &str) {
        match (self.state, name) {
            (_, "EN") => self.state = State::Text,
            (State::TableHead(_) | State::Format, "") => self.text("."),
            (State::Text | State::TableHead(_) | State::Format, "TE") => {
                self.state = State::Text;
                self.text.push_str(".TE\n");
            }
            (State::Text, "EQ") => self.state = State::Equation,
            (State::Text, "TS") => self.state = State::TableHead('\t'),
            (State::Text, "T&") => self.state = State::Format,
            (State::Text, "ce" | "rj") => self.text.push_str(".br\n"),
            (State::Text, _) if self.admits(name, arguments) => {
                self.text.extend([".", name, if arguments.is_empty() { "" } else { " " }]);
                self.end_line(arguments);
            }
            _ => {}
        }
    }

    fn admits(&mut self, name: &str, arguments: &str) -> bool {
        if name == "tr" {
            // A character may not turn into an escape of any length.
            self.translation_bytes += arguments.len();
            let is_short = |(_, kind)| matches!(kind, Some('(' | '-' | '&' | ' '));
            return self.translation_bytes <= MAX_TRANSLATION_BYTES
                && escapes(arguments).all(is_short);
        }
        let rest = name.strip_prefix(|first: char| first.is_ascii_uppercase() || first == '%');
        let is_macro = rest.is_some_and(|rest| rest.chars().all(|it| it.is_ascii_alphanumeric()));
        LAYOUT.contains(&name) || is_macro && !UNSAFE_MACROS.contains(&name)
    }

    /// Writes the rest of a line so that it stays one line, does not run on into the next, and
    /// has no backslash before a letter that would interpolate.
    fn end_line(&mut self, text: &str) {
        let interpolates =
            |text: &str| text.starts_with(|kind| KINDS.contains(kind) || kind == 'V');
        let start = self.text.len();
        let mut from = 0;
        let mut end = text.len();
        for (at, kind) in escapes(text) {
            let length = match kind {
                None | Some('#' | '"') => {
                    end = at;
                    break;
                }
                Some('\\') if interpolates(&text[at + 2..]) => 2,
                _ if interpolates(&text[at + 1..]) => 1,
                _ => continue,
            };
            self.push(&text[from..at]);
            self.text.push_str(r"\e");
            from = at + length;
        }
        self.push(&text[from..end]);
        self.text.push('\n');
        self.flatten_escapes(start);
    }

    /// Empties the escapes past [`MAX_READ_TWICE`]. `\\f` counts too: in an argument it is `\f`.
    fn flatten_escapes(&mut self, start: usize) {
        let is_read_twice = |&(_, bytes): &(usize, &[u8])| matches!(bytes, [b'\\', kind, b'\\'] if READ_TWICE.contains(kind));
        let found = self.text.as_bytes()[start..].windows(3).enumerate().filter(is_read_twice);
        for at in Vec::from_iter(found.skip(MAX_READ_TWICE).map(|(at, _)| start + at + 1)) {
            self.text.replace_range(at..=at, "&");
        }
    }

    fn push(&mut self, text: &str) {
        let mut pieces = text.split(is_unprintable);
        self.text.extend(pieces.next());
        self.text.extend(pieces.flat_map(|piece| [" ", piece]));
    }
}

fn is_unprintable(character: char) -> bool {
    character.is_ascii_control() && character != '\t' || character == '\u{feff}'
}

/// The `:` of `tab(:);`.
fn cell_divider(options: &str) -> Option<char> {
    let options = options.rsplit_once(';')?.0;
    let rest = &options[options.to_ascii_lowercase().find("tab")? + "tab".len()..];
    let divider = rest.trim_start().strip_prefix('(')?.chars().next();
    divider.filter(|&it| it.is_ascii() && it != '\\' && !is_unprintable(it))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    const PIECES: [&str; 20] = [
        "\\", "\\", "\\", ".", "'", "*", "n", "E", "#", "\n", "\r", "\u{feff}", " ", "nr", "de",
        "B", "TS", "TE", "w(1/0)", ";",
    ];

    #[test]
    fn nothing_that_computes_gets_through() {
        let mut random = StdRng::seed_from_u64(3);
        let mut some = |most| -> String {
            let count = random.random_range(0..most);
            (0..count).map(|_| *PIECES.choose(&mut random).unwrap()).collect()
        };
        let mut output = Output::default();
        for _ in 0..20_000 {
            output.text(&some(8));
            output.request(&some(3), &some(8));
        }
        let text = output.finish();
        assert!(!text.contains(['\r', '\u{feff}']));
        assert!(KINDS.chars().all(|kind| !text.contains(&format!("\\{kind}"))));
        let tables: Vec<_> = text.split("\n.TS\n").skip(1).collect();
        assert!(tables.len() > 100 && tables.iter().all(|it| it.lines().nth(1) == Some(FORMAT)));
        for line in text.lines() {
            assert!(escapes(line).all(|(_, kind)| !matches!(kind, None | Some('#'))), "{line}");
            let is_request = line.starts_with(['.', '\'', '\\']) && !line.starts_with(r"\&");
            let is_macro = || line.starts_with('.') && line[1..].starts_with(char::is_uppercase);
            assert!(!is_request || is_macro(), "{line}");
        }
    }
}
