//! Lines of text from a file or a pipe, as they arrive. Each is decoded by itself.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow, ensure};
use namebound::entity::decode_text;

const LONGEST_LINE: usize = 1 << 20;

/// How lines end under a byte-order mark.
struct Framing {
    mark: &'static [u8],
    feed: &'static [u8],
    carriage_return: &'static [u8],
}

const FRAMINGS: [Framing; 4] = [
    Framing { mark: b"\xff\xfe", feed: b"\n\0", carriage_return: b"\r\0" },
    Framing { mark: b"\xfe\xff", feed: b"\0\n", carriage_return: b"\0\r" },
    Framing { mark: b"\xef\xbb\xbf", feed: b"\n", carriage_return: b"\r" },
    Framing { mark: b"", feed: b"\n", carriage_return: b"\r" },
];

/// A line that is not blank.
pub struct Line {
    /// Counted from 1, with the blank lines.
    pub number: usize,
    text: Result<String>,
}

impl Line {
    pub fn text(&self) -> Result<&str> {
        self.text.as_deref().map_err(|error| anyhow!("the line {error}"))
    }
}

pub struct Lines<R> {
    input: BufReader<R>,
    has_ended: bool,
    /// `None` until enough has arrived to tell.
    framing: Option<&'static Framing>,
    /// What has arrived of a mark, or of one UTF-16 unit.
    unread: Vec<u8>,
    unfinished: Vec<u8>,
    count: usize,
    /// Whether the last character was a carriage return, to which a line feed would belong.
    after_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, input),
            has_ended: false,
            framing: None,
            unread: Vec::new(),
            unfinished: Vec::new(),
            count: 0,
            after_return: false,
        }
    }

    /// The lines that one read completes, or `None` at the end. It never waits for more, so a
    /// program can write a line and wait for its answer.
    pub fn read(&mut self) -> io::Result<Option<Vec<Line>>> {
        if self.has_ended {
            return Ok(None);
        }
        let arrived = self.input.fill_buf()?;
        let length = arrived.len();
        self.unread.extend_from_slice(arrived);
        self.input.consume(length);
        self.has_ended = length == 0;
        let Some(framing) = self.framing.or_else(|| self.take_mark()) else {
            return Ok(Some(Vec::new()));
        };
        let bytes = std::mem::take(&mut self.unread);
        let units = bytes.chunks_exact(framing.feed.len());
        self.unread = units.remainder().into();
        let mut lines = Vec::from_iter(units.filter_map(|unit| self.push(unit, framing)));
        if self.has_ended {
            self.unfinished.append(&mut self.unread);
            lines.extend(self.finish(framing));
        }
        Ok(Some(lines))
    }

    fn take_mark(&mut self) -> Option<&'static Framing> {
        let may_come =
            |it: &Framing| it.mark.len() > self.unread.len() && it.mark.starts_with(&self.unread);
        if !self.has_ended && FRAMINGS.iter().any(may_come) {
            return None;
        }
        self.framing = FRAMINGS.iter().find(|it| self.unread.starts_with(it.mark));
        self.unread.drain(..self.framing?.mark.len());
        self.framing
    }

    fn push(&mut self, unit: &[u8], framing: &Framing) -> Option<Line> {
        let is_return = unit == framing.carriage_return;
        let after_return = std::mem::replace(&mut self.after_return, is_return);
        if is_return || unit == framing.feed && !after_return {
            return self.finish(framing);
        }
        if unit != framing.feed && self.unfinished.len() <= LONGEST_LINE {
            self.unfinished.extend_from_slice(unit);
        }
        None
    }

    fn finish(&mut self, framing: &Framing) -> Option<Line> {
        self.count += 1;
        let bytes = std::mem::take(&mut self.unfinished);
        let decode = || {
            ensure!(bytes.len() <= LONGEST_LINE, "is longer than the limit of 1 MiB");
            Ok(decode_text(&[framing.mark, &bytes].concat())?.trim().to_owned())
        };
        let text = decode();
        let is_blank = text.as_ref().is_ok_and(String::is_empty);
        (!is_blank).then_some(Line { number: self.count, text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: impl Read) -> Vec<(usize, Option<String>)> {
        let mut lines = Lines::new(input);
        std::iter::from_fn(|| lines.read().unwrap())
            .flatten()
            .map(|line| (line.number, line.text().ok().map(String::from)))
            .collect()
    }

    #[test]
    fn lines_are_the_same_wherever_a_read_ends() {
        // In UTF-16, one byte of `Ċ` is a line feed's.
        let text = "\u{feff}Łódź Ċ\r\n \r\r\nlast";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
        for bytes in [text.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
            for cut in 0..bytes.len() {
                let expected = [(1, Some("Łódź Ċ".into())), (4, Some("last".into()))];
                assert_eq!(lines(bytes[..cut].chain(&bytes[cut..])), expected);
            }
        }
    }

    #[test]
    fn windows_1252_is_read() {
        assert_eq!(lines(&b"orders of Mu\xf1oz\n"[..]), [(1, Some("orders of Muñoz".into()))]);
    }

    #[test]
    fn a_bad_line_spoils_only_itself() {
        let long = io::repeat(b'x').take(3 << 20);
        let input = b"\xef\xbb\xbf".chain(long).chain(&b"\nMu\xf1oz\nfine\n"[..]);
        assert_eq!(lines(input), [(1, None), (2, None), (3, Some("fine".into()))]);
    }
}
