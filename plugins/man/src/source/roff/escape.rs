//! Decodes the escapes that the parser leaves in text. It has expanded strings and registers.

use libmandoc_rs::{SpecialCharacter, special_character};

pub enum Piece<'a> {
    Text(&'a str),
    Character(char),
    Font(Font),
    /// `\c`: the next line goes on without a space.
    Join,
    Nothing,
}

#[derive(Clone, Copy)]
pub enum Font {
    Italic,
    Upright,
    Previous,
}

impl Font {
    pub fn named(name: &str) -> Self {
        match name {
            "" | "P" => Self::Previous,
            "I" | "2" | "CI" | "VI" => Self::Italic,
            _ => Self::Upright,
        }
    }
}

/// The pieces of a line of roff text.
pub struct Pieces<'a>(pub &'a str);

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if self.0.is_empty() {
            return None;
        }
        Some(if self.skip('\\') {
            self.escape()
        } else {
            Piece::Text(self.take(self.0.find('\\').unwrap_or(self.0.len())))
        })
    }
}

impl<'a> Pieces<'a> {
    fn escape(&mut self) -> Piece<'a> {
        self.0 = self.0.trim_start_matches('E');
        if self.0.starts_with(['(', '[']) {
            return named(self.name());
        }
        match self.characters(1) {
            "e" => Piece::Text("\\"),
            " " | "~" | "0" => Piece::Text(" "),
            "c" => Piece::Join,
            "f" => Piece::Font(Font::named(self.name())),
            "C" => named(self.delimited()),
            "N" => numbered(self.delimited(), 10),
            "h" => {
                let is_forward = !self.delimited().starts_with(['-', '0']);
                Piece::Text(if is_forward { " " } else { "" })
            }
            "s" => self.ignoring(Self::size),
            "F" | "M" | "O" | "V" | "Y" | "g" | "k" | "m" | "n" | "*" => self.ignoring(Self::name),
            "A" | "B" | "D" | "H" | "L" | "R" | "S" | "X" | "Z" | "b" | "l" | "o" | "v" | "w"
            | "x" => self.ignoring(Self::delimited),
            "!" | "%" | "&" | ")" | "," | "/" | ":" | "?" | "^" | "a" | "d" | "p" | "r" | "t"
            | "u" | "z" | "{" | "|" | "}" => Piece::Nothing,
            itself => Piece::Text(itself),
        }
    }

    fn ignoring(&mut self, argument: fn(&mut Self) -> &'a str) -> Piece<'a> {
        argument(self);
        Piece::Nothing
    }

    /// An argument in the form `x`, `(xy` or `[name]`.
    fn name(&mut self) -> &'a str {
        if self.skip('(') {
            self.characters(2)
        } else if self.skip('[') {
            self.until("]")
        } else {
            self.characters(1)
        }
    }

    /// An argument between two of the same character, which may be an escape such as `\(aq`.
    fn delimited(&mut self) -> &'a str {
        let start = self.0;
        if self.skip('\\') {
            self.name();
        } else {
            self.characters(1);
        }
        self.until(&start[..start.len() - self.0.len()])
    }

    /// The argument of `\s`. For historical reasons 10 to 39 need no brackets.
    fn size(&mut self) -> &'a str {
        let is_signed = self.skip('+') || self.skip('-');
        match self.0.as_bytes() {
            [b'\'', ..] => self.delimited(),
            [b'1'..=b'3', b'0'..=b'9', ..] if !is_signed => self.characters(2),
            _ => self.name(),
        }
    }

    fn until(&mut self, end: &str) -> &'a str {
        let (argument, rest) = self.0.split_once(end).unwrap_or((self.0, ""));
        self.0 = rest;
        argument
    }

    fn characters(&mut self, count: usize) -> &'a str {
        self.take(self.0.char_indices().nth(count).map_or(self.0.len(), |(at, _)| at))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    fn skip(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).inspect(|rest| self.0 = rest).is_some()
    }
}

fn named(name: &str) -> Piece<'static> {
    match (special_character(name), name.strip_prefix("char"), name.strip_prefix('u')) {
        (Some(SpecialCharacter::Visible(character)), ..) => visible(character),
        (None, Some(decimal), _) => numbered(decimal, 10),
        (None, _, Some(hexadecimal)) => numbered(hexadecimal, 16),
        _ => Piece::Nothing,
    }
}

fn numbered(digits: &str, radix: u32) -> Piece<'static> {
    u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).map_or(Piece::Nothing, visible)
}

/// The parser writes all that is not ASCII as an escape, so every such character passes here.
fn visible(character: char) -> Piece<'static> {
    match character {
        // Hyphens and the minus sign.
        '\u{2010}' | '\u{2011}' | '\u{2212}' => Piece::Text("-"),
        // The soft hyphen, characters of no width, and those that reorder a terminal's text.
        '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => {
            Piece::Nothing
        }
        _ if character.is_whitespace() => Piece::Text(" "),
        _ if character.is_control() => Piece::Nothing,
        _ => Piece::Character(character),
    }
}
