//! What a line at the prompt asks for.

use anyhow::{Context, Result, bail, ensure};

pub const HELP: &str = "\
QUESTION              Write a query. A follow-up such as \"and in Germany?\" changes the last one.
SELECT ...            Run your own query, read-only. It becomes the last query.
.new [QUESTION]       Forget the conversation, and start afresh.
.undo                 Go back to the query before the last.
.alt [N]              List the other queries for the last question, or take the Nth.
.run                  Run the last query.
.save [--force] FILE  Write all its rows to a .csv or .json file. --force replaces the file.
.tables [TEXT]        List the tables, or those whose names have the text.
.schema [TABLE]       Show the columns of every table, or of one.
help                  Show this.
exit                  End, as Ctrl-D does. Ctrl-C only stops a query or an answer.";

#[derive(Debug, PartialEq)]
pub enum Command<'a> {
    /// A request, or the user's own query.
    Text(&'a str),
    New(Option<&'a str>),
    Undo,
    Alternatives(Option<usize>),
    Run,
    Save {
        file: &'a str,
        replaces: bool,
    },
    Tables(&'a str),
    Schema(&'a str),
    Help,
    Exit,
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self> {
        let line = line.trim();
        let bare = line.trim_end_matches(';').trim_end();
        let (name, rest) = bare.split_once(char::is_whitespace).unwrap_or((bare, ""));
        let rest = rest.trim_start();
        Ok(match (&*name.to_lowercase(), rest) {
            ("help" | ".help" | "?" | "\\?", "") => Self::Help,
            ("exit" | "quit" | ".exit" | ".quit" | "\\q", "") => Self::Exit,
            (".new", _) => Self::New(Some(rest).filter(|rest| !rest.is_empty())),
            (".undo", "") => Self::Undo,
            (".run", "") => Self::Run,
            (".alt" | ".alternatives", "") => Self::Alternatives(None),
            (".alt" | ".alternatives", _) => {
                Self::Alternatives(Some(rest.parse().ok().context("give a number, as in .alt 2")?))
            }
            (".save", _) => {
                let forced = rest.strip_prefix("--force ").or(rest.strip_suffix("--force"));
                let file = unquoted(forced.unwrap_or(rest).trim());
                ensure!(!file.is_empty(), "give a file, as in .save rows.csv");
                Self::Save { file, replaces: forced.is_some() }
            }
            (".tables", _) => Self::Tables(unquoted(rest)),
            (".schema", _) => Self::Schema(unquoted(rest)),
            (".help" | ".exit" | ".quit" | ".undo" | ".run", _) => {
                bail!("{name} takes no argument")
            }
            _ if is_command(name) => bail!("there is no command {name}; type help"),
            _ => Self::Text(line),
        })
    }
}

/// ".NET developers" and "...and in Spain" are requests.
fn is_command(word: &str) -> bool {
    let name = word.strip_prefix(['.', '\\']).unwrap_or_default();
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn unquoted(text: &str) -> &str {
    let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark);
    ['"', '\''].into_iter().find_map(inside).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_command_is_one() {
        for (line, command) in [
            (" EXIT; ", Command::Exit),
            ("exit interviews per month", Command::Text("exit interviews per month")),
            ("help desk tickets", Command::Text("help desk tickets")),
            (".NET developers", Command::Text(".NET developers")),
            (".new  open orders", Command::New(Some("open orders"))),
            (".alt 2", Command::Alternatives(Some(2))),
            (".schema 'order items'", Command::Schema("order items")),
            (".save my rows.csv", Command::Save { file: "my rows.csv", replaces: false }),
            (".save a.csv --force", Command::Save { file: "a.csv", replaces: true }),
        ] {
            assert_eq!(Command::parse(line).unwrap(), command);
        }
        for line in [".tabels", "\\dt", ".alt two", ".save", ".save --force", ".undo 3"] {
            assert!(Command::parse(line).is_err(), "{line}");
        }
    }
}
