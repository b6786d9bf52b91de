//! Lines of text from a file or a pipe, as they arrive.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, ensure};
use encoding_rs::{Decoder, UTF_8};

const LONGEST_LINE: usize = 1 << 20;
const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// A line that is not blank.
pub struct Line {
    /// Counted from 1, with the blank lines.
    pub number: usize,
    text: String,
}

impl Line {
    pub fn text(&self) -> Result<&str> {
        ensure!(self.text.len() <= LONGEST_LINE, "the line is longer than the limit of 1 MiB");
        let is_whole = !self.text.contains(char::REPLACEMENT_CHARACTER);
        ensure!(is_whole, "the line is not UTF-8; save the file as UTF-8");
        Ok(self.text.trim())
    }
}

pub struct Lines<R> {
    input: BufReader<R>,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    unfinished: String,
    count: usize,
    /// Whether the last character was a carriage return, to which a line feed would belong.
    after_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(1 << 16, input);
        Self {
            input,
            decoder: Some(UTF_8.new_decoder()),
            unfinished: String::new(),
            count: 0,
            after_return: false,
        }
    }

    /// The lines that one read completes, or `None` at the end. It never waits for more, so a
    /// program can write a line and wait for its answer.
    pub fn read(&mut self) -> io::Result<Option<Vec<Line>>> {
        let Some(decoder) = &mut self.decoder else { return Ok(None) };
        let bytes = self.input.fill_buf()?;
        let (length, is_last) = (bytes.len(), bytes.is_empty());
        let room = decoder.max_utf8_buffer_length(length).expect("the buffer is small");
        let mut text = String::with_capacity(room);
        let _ = decoder.decode_to_string(bytes, &mut text, is_last);
        self.input.consume(length);
        if is_last {
            self.decoder = None;
            text.push('\n');
        }
        Ok(Some(text.split_inclusive(LINE_ENDS).filter_map(|piece| self.push(piece)).collect()))
    }

    fn push(&mut self, piece: &str) -> Option<Line> {
        if std::mem::replace(&mut self.after_return, piece.ends_with('\r')) && piece == "\n" {
            return None;
        }
        if self.unfinished.len() <= LONGEST_LINE {
            self.unfinished.push_str(piece);
        }
        if !piece.ends_with(LINE_ENDS) {
            return None;
        }
        self.count += 1;
        let text = std::mem::take(&mut self.unfinished);
        let is_blank = text.len() <= LONGEST_LINE && text.trim().is_empty();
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
        let text = "\u{feff}Łódź\r\n \r\r\nlast";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for cut in 0..bytes.len() {
                let expected = [(1, Some("Łódź".into())), (4, Some("last".into()))];
                assert_eq!(lines(bytes[..cut].chain(&bytes[cut..])), expected);
            }
        }
    }

    #[test]
    fn a_bad_line_spoils_only_itself() {
        let input = io::repeat(b'x').take(3 << 20).chain(&b"\nMu\xf1oz\nfine\n"[..]);
        assert_eq!(lines(input), [(1, None), (2, None), (3, Some("fine".into()))]);
    }
}
