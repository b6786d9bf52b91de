//! Finds the code in a reply, among thoughts, prose and fences.
//!
//! It takes one piece, and never tries another when that fails the check: a later block is often an
//! example or a single step, and would pass as the answer to another question.

use crate::Reply;

/// The labels of blocks that show what code prints.
const OUTPUT_LABELS: [&str; 5] = ["output", "plaintext", "result", "text", "txt"];

/// The code, with the indentation of its first line. `None` if there is none, or it is not whole.
pub(super) fn find(reply: &Reply) -> Option<String> {
    let text = reply.text.replace("\r\n", "\n");
    let text = after_thoughts(&text)?;
    let blocks = blocks(text);
    let code = match blocks.iter().find(|block| !block.is_output).or(blocks.first()) {
        Some(block) if block.is_closed || !reply.is_cut => block.lines.join("\n"),
        None if !reply.is_cut => among_prose(text)?,
        _ => return None,
    };
    let start = code.find(|it: char| !it.is_whitespace())?;
    let first_line = code[..start].rfind('\n').map_or(0, |end| end + 1);
    Some(code[first_line..].trim_end().into())
}

/// What follows a reasoning model's thoughts, unless they never end.
fn after_thoughts(text: &str) -> Option<&str> {
    for (open, close) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
        if text.trim_start().starts_with(open) {
            return text.split_once(close).map(|(_, rest)| rest);
        }
        // Some templates open the thoughts in the prompt. Inside a line, the tag may be code.
        if let Some((_, rest)) = text.split_once(&format!("{close}\n")) {
            return Some(rest);
        }
    }
    Some(text)
}

/// A fenced block that is not blank.
struct Block<'a> {
    lines: Vec<&'a str>,
    is_output: bool,
    is_closed: bool,
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some((fence, label)) = opening(line) else { continue };
        if let Some((code, _)) = label.split_once(fence) {
            let lines = vec![without_label(code.trim())];
            blocks.push(Block { lines, is_output: false, is_closed: true });
            continue;
        }
        let is_output = OUTPUT_LABELS.contains(&label.trim().to_lowercase().as_str());
        let mut block = Block { lines: Vec::new(), is_output, is_closed: false };
        // Inside a list, a block is indented as a whole.
        let margin = &line[..line.len() - line.trim_start().len()];
        for line in lines.by_ref() {
            let line = line.strip_prefix(margin).unwrap_or(line);
            // A fence that is indented further stands in a string, such as a docstring.
            let last = line.trim_end().strip_suffix(fence);
            let last = last.filter(|it| !it.starts_with("    ") || !it.trim().is_empty());
            block.lines.push(last.unwrap_or(line));
            if last.is_some() {
                block.is_closed = true;
                break;
            }
        }
        blocks.push(block);
    }
    blocks.retain(|block| block.lines.iter().any(|line| !line.trim().is_empty()));
    blocks
}

/// The fence that a line opens, and what follows it.
fn opening(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let start = if line.starts_with("~~~") { 0 } else { line.find("```")? };
    let (before, rest) = line.split_at(start);
    let label = rest.trim_start_matches(&rest[..1]);
    // After anything but words, the marks are part of some code.
    let is_fence = before.is_empty() || starts_sentence(before.trim_start_matches('*'));
    is_fence.then(|| (&rest[..rest.len() - label.len()], label))
}

/// The code of a block on one line, as in ```` ```sql SELECT 1``` ````.
fn without_label(code: &str) -> &str {
    match code.split_once(' ') {
        Some(("sql" | "bash" | "shell", rest)) if !rest.starts_with('-') => rest,
        _ => code,
    }
}

/// The first run of lines that are no sentences, or else a span of code inside a sentence.
fn among_prose(text: &str) -> Option<String> {
    let mut lines = text.lines().skip_while(|line| line.trim().is_empty() || is_prose(line));
    let Some(first) = lines.next() else { return span(text).map(String::from) };
    let first = Some(after_lead_in(first)).filter(|line| !line.starts_with("```"))?;
    let rest = lines.take_while(|line| !is_prose(line) && !line.starts_with("```"));
    let code = Vec::from_iter([first].into_iter().chain(rest)).join("\n");
    let inner = code.trim().strip_prefix('`').and_then(|it| it.strip_suffix('`'));
    Some(inner.filter(|it| !it.contains('`')).unwrap_or(&code).into())
}

fn is_prose(line: &str) -> bool {
    let line = line.trim_end().trim_matches('*');
    let ends_sentence = line.strip_suffix(['.', ':', '!', '?']);
    // After a space or a dot, a dot is a folder.
    starts_sentence(line) && ends_sentence.is_some_and(|it| !it.ends_with([' ', '.', '/']))
}

fn starts_sentence(text: &str) -> bool {
    let word = text.split([' ', ',', '.', ':', '!', '?']).next().unwrap_or_default();
    word.starts_with(char::is_uppercase)
        && word.chars().all(|it| it.is_alphabetic() || it == '\'' || it == '’')
}

/// What follows `Code:` or `The command is:`.
fn after_lead_in(line: &str) -> &str {
    let is_words = |text: &str| {
        starts_sentence(text) && text.chars().all(|it| it.is_alphabetic() || " ,!’".contains(it))
    };
    match line.split_once(": ") {
        Some((lead_in, code)) if is_words(&lead_in.replace("'s ", " ")) => code,
        _ => line,
    }
}

/// The first span between backticks that is more than the mention of a name.
fn span(text: &str) -> Option<&str> {
    let parts = Vec::from_iter(text.split('`'));
    let mut spans = parts.get(1..)?.chunks_exact(2);
    let is_code = |pair: &&[&str]| pair[0].contains(' ') || pair[1].trim() == ".";
    spans.find(is_code).map(|pair| pair[0])
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_code_is_found_however_it_is_wrapped() {
        for (text, code) in [
            ("ls -l", "ls -l"),
            ("Sure!\r\n\r\n```bash\r\nls -l\r\n```\r\nIt lists.\n```\nls\n```", "ls -l"),
            ("Here it is: ```sql\nSELECT 1\n\nFROM t;```", "SELECT 1\n\nFROM t;"),
            ("```sql SELECT 1```", "SELECT 1"),
            ("```bash -c ls```", "bash -c ls"),
            ("~~~\nls\n~~~", "ls"),
            ("```\nls", "ls"),
            ("ls\n```", "ls"),
            ("1. Run:\n   ```sh\n   ls |\n     wc\n   ```", "ls |\n  wc"),
            ("```text\n3 files\n```\n```sh\nls\n```", "ls"),
            ("```text\nls\n```", "ls"),
            ("````\na\n```\nb\n````", "a\n```\nb"),
            ("```py\n\n    x = '''\n    ```\n    '''\n```", "    x = '''\n    ```\n    '''"),
            ("<think>\n```\nrm x\n```\n</think>ls", "ls"),
            ("Perhaps `rm x`.\n</think>\n\nls", "ls"),
            ("return text.split('</think>')[1]", "return text.split('</think>')[1]"),
            ("return text.strip('```')", "return text.strip('```')"),
            ("**Query:**\n\nSELECT 1\nFROM t;\n\nThis counts.\n- more", "SELECT 1\nFROM t;"),
            ("SELECT 'a: b'", "SELECT 'a: b'"),
            ("Here's the command: du -sh .", "du -sh ."),
            ("Code: make all", "make all"),
            ("`ls -l`", "ls -l"),
            ("With `ls`, run `ls -l` to see them.", "ls -l"),
            ("Use `pwd`.", "pwd"),
            ("if a:\n    return B.\nreturn 2", "if a:\n    return B.\nreturn 2"),
        ] {
            assert_eq!(find(&Reply::new(text)).as_deref(), Some(code), "{text}");
        }
    }

    #[test]
    fn prose_and_thoughts_alone_are_no_code() {
        for text in ["", " \n", "```\n```", "<think>ls", "I can't.", "The `ls` command cannot."] {
            assert_eq!(find(&Reply::new(text)), None, "{text}");
        }
    }

    #[test]
    fn a_cut_reply_counts_only_if_its_block_is_closed() {
        let cut = |text: &str| find(&Reply { text: text.into(), is_cut: true });
        assert_eq!(cut("```\nrm -r a/b\n```\nThis remo").as_deref(), Some("rm -r a/b"));
        assert_eq!([cut("```\nrm -r a/"), cut("rm -r a/")], [None, None]);
    }

    #[test]
    fn any_text_gives_lines_of_its_own_or_nothing() {
        let pieces = [
            "```", "`", "~~~", "\n", "    ", "é", "Use ", ": ", ".", "<think>", "</think>", "*",
            "sql ", "’", "\u{a0}",
        ];
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..20_000 {
            let count = rng.random_range(0..12);
            let text = String::from_iter((0..count).map(|_| *pieces.choose(&mut rng).unwrap()));
            let code = find(&Reply::new(&text)).unwrap_or_default();
            assert!(code.lines().all(|line| text.contains(line)), "{text:?}");
        }
    }
}
