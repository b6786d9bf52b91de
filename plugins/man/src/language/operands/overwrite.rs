//! Which of the folder's files a line may write over.
//!
//! That a request speaks of a file is not enough, since it speaks of its inputs too. It must send
//! something there, or ask for that file to be edited or emptied.

use namebound_english::is_in;
use namebound_entity::{Error, ErrorKind, Result};

use super::access::Access;
use super::names::bare;
use super::paths::Paths;
use crate::language::effects::{self, Harm};
use crate::language::index::Index;
use crate::language::intent::Change;
use crate::language::print;
use crate::language::request::ParsedRequest;
use crate::language::tree::{self, Call, Node, Part, Word};

/// Words that lead up to where something goes, and verbs whose object is made anew.
const GOALS: &str = "> >> as called clobber create generate into named onto over overwrite \
    rebuild recreate refresh regenerate replace to";
/// After these verbs, "in" does so too, unless another word does.
const STORING: &str = "collect dump keep list put record save store write";
/// The changes that put other content in a file's place, with no need to read it.
const REPLACING: [Change; 4] = [Change::Empty, Change::Overwrite, Change::Resize, Change::Revert];

/// A word of a line that names what is written to.
struct Target {
    word: Word,
    /// Whether what it holds stays, as when it is appended to.
    is_extended: bool,
}

/// Whether the request offers the file at `path`, which exists, to be written to.
pub fn is_offered(request: &ParsedRequest, path: &str) -> bool {
    let intent = request.intent();
    // What a link goes to is what it must not replace.
    if intent.orders(Change::Link) {
        return !leads(request, path).any(|it| is_in("at to", &it));
    }
    let Some(folder) = request.folder else { return true };
    let mut files = folder.singled_out().filter(|it| !it.is_folder);
    let is_changed = REPLACING.into_iter().any(|it| intent.orders(it))
        || intent.orders(Change::Edit)
        || intent.orders(Change::Append)
        || intent.orders(Change::Write) && request.says("back it itself same");
    is_goal(request, path) || is_changed && !files.any(|it| is_goal(request, &it.path))
}

fn is_goal(request: &ParsedRequest, path: &str) -> bool {
    let is_stored = request.says(STORING) && !request.says("as into onto to");
    leads(request, path).any(|it| is_in(GOALS, &it) || is_stored && it == "in")
}

/// The word before each place where the request speaks of a file.
fn leads(request: &ParsedRequest, path: &str) -> impl Iterator<Item = String> {
    let mention = request.folder.and_then(|it| it.mention_of(path));
    let spelled = request.text.match_indices(path).map(|it| it.0);
    let starts = spelled.filter(move |_| request.has(path, false));
    let starts = starts.chain(mention.map(|it| it.bytes.start));
    starts.filter_map(|start| request.words_before(start).next())
}

/// Refuses a line that writes to a file which exists, and which the request does not offer.
pub fn check(index: &Index, request: &ParsedRequest, nodes: &[Node]) -> Result<()> {
    let Some(mut paths) = Paths::new(request) else { return Ok(()) };
    let code = print::code(index, nodes);
    let is_replaced = REPLACING.into_iter().any(|it| request.intent().orders(it));
    for part in tree::visit(nodes) {
        for Target { word, is_extended } in targets(index, part) {
            // An edit is made of what the file holds, so the line has its name once more.
            let is_read = code.matches(bare(&print::word(&word))).count() > 1;
            let is_sound = |path: &str| {
                let is_linked = request.intent().orders(Change::Link);
                let is_due = is_extended || is_read || is_replaced || is_linked;
                is_offered(request, path) && (is_due || is_goal(request, path))
            };
            if let Some(path) = paths.files(&word).into_iter().find(|it| !is_sound(it)) {
                let message = format!(
                    "the command would write to {path}, which the request does not ask for"
                );
                return Err(Error::new(ErrorKind::Invalid, message));
            }
        }
        if let Part::Call(call) = part {
            paths.pass(index, call);
        }
    }
    Ok(())
}

fn targets(index: &Index, part: Part) -> Vec<Target> {
    match part {
        Part::Redirect(operator, word) => {
            let effect = effects::of_redirect(operator, word);
            Vec::from_iter(
                effect.map(|it| Target { word: word.clone(), is_extended: it.harm.is_none() }),
            )
        }
        Part::Call(call) => {
            let effects = effects::of_call(index, call);
            let overwrites = effects.iter().any(|it| it.harm == Some(Harm::Overwrites));
            let is_extended = call.name == "zip"
                || call.name == "tee" && !overwrites
                || effects.iter().any(|it| it.cause == ">>");
            let mut words = written(index, call, overwrites);
            if effects.iter().any(|it| it.cause.starts_with('>')) {
                words.extend(call.values().chain(call.operands()).flat_map(names_in_program));
            }
            Vec::from_iter(words.into_iter().map(|word| Target { word, is_extended }))
        }
    }
}

/// The arguments that a call writes to. A destination counts only if the call `overwrites`.
fn written(index: &Index, call: &Call, overwrites: bool) -> Vec<Word> {
    let is_written = |access: Option<Access>| match access {
        Some(Access::Creates) => !is_in("mkdir touch", &call.name),
        access => access == Some(Access::Receives) && overwrites,
    };
    let operands = call.operands().enumerate();
    let operands = operands.filter(|it| is_written(Access::of_operand(index, call, it.0)));
    let flags = call.flags().filter(|flag| is_written(Access::of_value(index, call, flag)));
    let words = operands.map(|it| it.1).chain(flags.filter_map(|flag| flag.value.as_ref()));
    let outputs = call.operands().filter(|it| call.name == "dd" && it.head().starts_with("of="));
    words.cloned().chain(outputs.map(|it| it.after("of=".len()))).collect()
}

/// What may be the name of a file in a program that writes one: a string, or what ends sed's `w`.
fn names_in_program(word: &Word) -> Vec<Word> {
    let text = print::unquoted(word);
    let strings = text.split(['"', '\'']).skip(1).step_by(2);
    strings.chain(text.rsplit_once("w ").map(|it| it.1)).map(Word::literal).collect()
}
