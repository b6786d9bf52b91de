//! Turns a command as people lay it out, with a prompt, comments and line breaks, into one line.

use namebound_entity::{Error, ErrorKind, Result};

use super::index::Index;
use super::read::{Mode, Rules};
use super::tree::Quote;

/// After these a line break is only white space. Elsewhere in a block it is a `;`.
const LEADING_WORDS: [&str; 4] = ["do", "then", "else", "{"];
const LEADING_SIGNS: [char; 4] = ['|', '&', ';', '('];

pub fn join(index: &Index, code: &str) -> Result<String> {
    let has_prompt = code.lines().any(|line| line.trim_start().starts_with("$ "));
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines = Vec::from_iter(code.lines().filter(is_code));
    // The request's own text may hold a lone quote, which only the reader can tell.
    if let [line] = lines[..] {
        return Ok(without_prompt(line).into());
    }
    let is_whole =
        |text: &str| Rules { index, request: None, mode: Mode::Lenient }.tree(text).is_ok();
    let mut joined = String::new();
    let mut is_continued = false;
    for line in lines {
        if is_continued {
            // `a\` and `b` are one word, as in a shell.
            joined += if joined.ends_with(' ') { line.trim_start() } else { line };
        } else if joined.is_empty() {
            joined += without_prompt(line);
        } else if !is_whole(&joined) {
            joined += separator(&joined);
            joined += line.trim_start();
        } else if has_prompt && !line.trim_start().starts_with("$ ") {
            // What the command would print.
            continue;
        } else {
            // They may be steps or alternatives, and to run all of the latter could do harm.
            return Err(invalid("there are several commands; give one, or join them with && or |"));
        }
        is_continued = end_line(&mut joined)?;
    }
    Ok(joined)
}

fn without_prompt(line: &str) -> &str {
    let line = line.trim_start();
    line.strip_prefix("$ ").unwrap_or(line).trim_start()
}

fn separator(line: &str) -> &'static str {
    let last_word = line.rsplit([' ', ';']).next().unwrap_or_default();
    let leads = LEADING_WORDS.contains(&last_word) || line.ends_with(LEADING_SIGNS);
    if leads && !line.ends_with("\\;") { " " } else { "; " }
}

/// Removes a comment or a backslash from the end, and says whether it was a backslash.
fn end_line(line: &mut String) -> Result<bool> {
    let mut quote = Quote::None;
    let mut end = line.len();
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if quote != Quote::Single => {
                if characters.next().is_none() {
                    line.pop();
                    return Ok(true);
                }
            }
            '#' if quote == Quote::None && line[..at].ends_with([' ', '\t']) => {
                end = at;
                break;
            }
            _ => quote = quote.after(character),
        }
    }
    if quote != Quote::None {
        return Err(invalid("a quote is not closed on its line; write the command on one line"));
    }
    line.truncate(line[..end].trim_end().len());
    Ok(false)
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
