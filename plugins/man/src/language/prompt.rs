//! The text that a generator continues.

use namebound_entity::{ChatPrompt, EntityId};

use super::index::{Index, Takes};
use super::read::is_control;
use super::request::ParsedRequest;
use super::usage;

const PACK_WORDS: usize = 8;
const STOCK_WORDS: usize = 12;

const SYSTEM: &str = "Do the task with one line of Bash, run in the current folder. \
    Use the task's own file names. Use the manual only where it fits. \
    Reply with the command alone, in a code block.";

const EXAMPLES: &str = "\
# Count the lines of \"notes.txt\"
$ wc -l notes.txt

# List the empty folders under /srv
$ find /srv -type d -empty

# Show the three largest entries here
$ du -s * | sort -rn | head -n 3
";

pub fn for_pack(index: &Index, request: &ParsedRequest, listed: &[EntityId]) -> String {
    let line = |&id: &EntityId| {
        let owner = index.owner(id).map_or(String::new(), |it| format!("{} ", index.name(it)));
        format!("# {owner}{}\n", describe(index, id, PACK_WORDS))
    };
    listed.iter().map(line).collect::<String>() + &question(request)
}

pub fn for_stock(index: &Index, request: &ParsedRequest, listed: &[EntityId]) -> String {
    format!("# Bash one-liners\n\n{EXAMPLES}\n{}{}", manual(index, listed, "# "), question(request))
}

pub fn chat(index: &Index, request: &ParsedRequest, listed: &[EntityId]) -> ChatPrompt {
    // A wrapper such as xargs ranks high for any request, and a small model starts with whatever
    // the manual shows first.
    let is_telling = |&id: &EntityId| {
        let utility = index.owner(id).unwrap_or(id);
        let name = index.name(utility);
        let is_placed = request.place.as_ref().is_some_and(|&(_, place)| place == utility);
        usage::operands_before_command(name).is_none() || is_placed || request.has(name, false)
    };
    let listed = &Vec::from_iter(listed.iter().copied().filter(is_telling));
    let heading = if listed.is_empty() { "" } else { "Manual:\n" };
    // Only the ends are trimmed, since the spaces in a quoted name count.
    let mut user = format!("{heading}{}Task: {}", manual(index, listed, ""), request.text.trim());
    if let Some((name, _)) = &request.place {
        user += &format!("\nStart with {name}.");
    }
    // Right before the command, the task outweighs the manual.
    let task = Vec::from_iter(words(request.text)).join(" ");
    ChatPrompt::new(SYSTEM, user, format!("```bash\n# {task}\n"))
}

/// Each utility over its flags, with `margin` before each line, and then a blank line.
fn manual(index: &Index, listed: &[EntityId], margin: &str) -> String {
    let mut utilities = Vec::new();
    for utility in listed.iter().map(|&id| index.owner(id).unwrap_or(id)) {
        if !utilities.contains(&utility) {
            utilities.push(utility);
        }
    }
    let mut text = String::new();
    for &utility in &utilities {
        text += &format!("{margin}{}\n", describe(index, utility, STOCK_WORDS));
        for &flag in listed.iter().filter(|&&id| index.owner(id) == Some(utility)) {
            text += &format!("{margin}  {}\n", describe(index, flag, STOCK_WORDS));
        }
    }
    text + if utilities.is_empty() { "" } else { "\n" }
}

fn question(request: &ParsedRequest) -> String {
    let place = request.place.as_ref().map_or(String::new(), |(name, _)| format!("{name}: "));
    format!("# {place}{}\n$", words(request.text).collect::<Vec<_>>().join(" "))
}

/// `--lines NUM: print the first NUM lines`
fn describe(index: &Index, id: EntityId, max_words: usize) -> String {
    let placeholder = words(index.placeholder(id)).next().unwrap_or("VALUE");
    let value = match index.takes(id) {
        Takes::Nothing => String::new(),
        Takes::Value => format!(" {placeholder}"),
        Takes::OptionalValue => format!("[={placeholder}]"),
    };
    let sentence = index.summary(id).split(". ").next().unwrap_or_default();
    let start = words(sentence).take(max_words).collect::<Vec<_>>().join(" ");
    let start = start.trim_end_matches(['.', ',', ';', ':']);
    format!("{}{value}{}{start}", index.name(id), if start.is_empty() { "" } else { ": " })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| it.is_whitespace() || is_control(it)).filter(|it| !it.is_empty())
}
