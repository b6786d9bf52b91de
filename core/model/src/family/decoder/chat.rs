//! A chat as the pieces that a model was tuned on.
//!
//! The template runs once, on placeholders, and control pieces are looked for only in what it
//! wrote. So a user's text reaches neither the template's logic nor the search for control pieces.

use namebound_entity::ChatPrompt;

use super::template::{Template, fault};
use super::tokenizer::{PieceTokenizer, Segment};
use crate::Result;

/// A template that changes the case of a message, or escapes it, loses these and is refused.
const SYSTEM: &str = "(Namebound's \"system\" text)";
const USER: &str = "(Namebound's \"user\" text)";

/// In bytes, with the placeholders. No model could be prompted at a useful speed past this.
const LONGEST_LAYOUT: usize = 32 << 10;
/// SmolLM3's template opens with a long, dated preamble unless the system message has this.
const NO_PREAMBLE: &str = "/system_override";

enum Part {
    Literal(Segment),
    System,
    User,
}

/// What stands around the messages of a chat, up to the start of the reply.
pub(super) struct ChatLayout(Vec<Part>);

impl ChatLayout {
    pub fn new(template: &Template, tokenizer: &PieceTokenizer) -> Result<Self> {
        let text = render(template)?;
        let literal = |text| tokenizer.segments(text).into_iter().map(Part::Literal);
        // Both are there once, and either may come first.
        let mut slots = [(SYSTEM, Part::System), (USER, Part::User)];
        slots.sort_by_key(|(placeholder, _)| text.find(placeholder));
        let mut parts = Vec::new();
        let mut rest = text.as_str();
        for (placeholder, slot) in slots {
            let (before, after) = rest.split_once(placeholder).ok_or_else(lost_message)?;
            parts.extend(literal(before).chain([slot]));
            rest = after;
        }
        parts.extend(literal(rest));
        Ok(Self(parts))
    }

    pub fn encode(&self, chat: &ChatPrompt, tokenizer: &PieceTokenizer) -> Result<Vec<u32>> {
        let mut pieces = Vec::new();
        // A piece may span the template's text and a message, so all between two controls is one.
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::System => text += chat.system.trim(),
                Part::User => text += chat.user.trim(),
                Part::Literal(Segment::Text(literal)) => text += literal,
                Part::Literal(Segment::Added(piece)) => {
                    tokenizer.push_plain(&std::mem::take(&mut text), &mut pieces)?;
                    pieces.push(*piece);
                }
            }
        }
        tokenizer.push_plain(&(text + &chat.prefill), &mut pieces)?;
        Ok(pieces)
    }
}

/// The template's text, with each placeholder in it once.
fn render(template: &Template) -> Result<String> {
    let has_both = |text: &String| [SYSTEM, USER].iter().all(|it| text.matches(it).count() == 1);
    let switch = if template.source.contains(NO_PREAMBLE) { NO_PREAMBLE } else { "" };
    let apart = template.render(&[("system", &format!("{SYSTEM}{switch}")), ("user", USER)]);
    let mut text = match apart.ok().filter(has_both) {
        Some(text) => text,
        // Some models know no system message, and their templates refuse or drop one.
        None => template.render(&[("user", &format!("{SYSTEM}\n\n{USER}"))])?,
    };
    if !has_both(&text) {
        return Err(lost_message());
    }
    if text.len() > LONGEST_LAYOUT {
        return Err(fault(format!("it adds more than {LONGEST_LAYOUT} bytes to a prompt")));
    }
    // A model that always thinks is given a thought that is already over.
    if text.trim_end().ends_with("<think>") {
        text = format!("{}\n\n</think>\n\n", text.trim_end());
    }
    Ok(text)
}

fn lost_message() -> crate::Error {
    fault("it does not print a message once and unchanged")
}
