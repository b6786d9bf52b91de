//! Holds the files that a line picks for a change to those that its request speaks of.
//!
//! A request narrows them by a folder ("in cache"), by a kind or a name ("the pdfs"), and by an
//! exception ("but a.pdf"). Its other conditions, such as an age, are left to `reach`.

use std::collections::HashSet;
use std::slice;
use std::sync::LazyLock;

use namebound_english::is_in;
use namebound_entity::{Error, ErrorKind, Result};
use regex::Regex;

use super::access::{Access, Stake};
use super::names::bare;
use super::paths::{Paths, is_within};
use super::role;
use super::selection::{Selection, Truth};
use crate::language::folder::{Entry, Folder, Mention, Strength};
use crate::language::index::Index;
use crate::language::print;
use crate::language::request::{ParsedRequest, is_code};
use crate::language::tree::{self, Call, Node, Word};

const PLACES: &str = "from in inside under within";
const EXCEPTIONS: &str =
    "apart besides but except excluding keep keeping non not outside skip skipping spare";
/// Words that may stand between one of those and what it excepts.
const LINKS: &str = "anything for from in inside ones those under";
/// Shortly after one of these, a folder or a kind narrows nothing: "that don't end in .log".
const HEDGES: &str = "aren't doesn't don't even including isn't no not without";
/// Phrases that keep a change out of the subfolders.
static SHALLOW: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)top.level|(non.?|not |n't |without )recurs|(only|just) (in )?(this|the current) (folder|dir)|(this|current) (folder|dir\w*) only|(not?|n't|skip\w*|ignor\w+|without|leave)( \w+){0,2} sub.?(folder|dir)";
    Regex::new(pattern).expect("the pattern is valid")
});
const JOINING: &str = "also and or plus too";

pub fn check(index: &Index, request: &ParsedRequest, nodes: &[Node]) -> Result<()> {
    let Some((folder, paths)) = request.folder.zip(Paths::new(request)) else { return Ok(()) };
    let selections = selections(index, folder, paths, nodes);
    let scope = Scope { index, request, folder, nodes };
    let fault = (scope.beyond_places(&selections))
        .or_else(|| scope.beyond_top_level(&selections))
        .or_else(|| scope.beside_branch())
        .or_else(|| scope.excepted(&selections))
        .or_else(|| scope.beyond_subjects(&selections));
    fault
        .map_or(Ok(()), |it| Err(Error::new(ErrorKind::Invalid, format!("the command would {it}"))))
}

/// What picks the files that the line changes.
fn selections<'a>(
    index: &Index,
    folder: &'a Folder,
    mut paths: Paths,
    nodes: &[Node],
) -> Vec<Selection<'a>> {
    let changes = |call: &Call| Stake::of(index, call, Access::Reads) > Stake::Nothing;
    let is_variable = |word: &Word| word.text().is_none_or(|it| it.contains("{}"));
    let takes_input =
        |call: &Call| call.is_fed || call.name == "find" || call.operands().any(is_variable);
    let is_indirect = tree::calls(nodes).any(|call| changes(call) && takes_input(call));
    let mut selections = Vec::new();
    for node in nodes {
        if let Node::Word(word) = node {
            selections.extend(Selection::of_glob(&paths, folder, word).filter(|_| is_indirect));
        }
        for call in tree::calls(slice::from_ref(node)) {
            if is_indirect || changes(call) {
                selections.extend(Selection::of_call(index, &paths, folder, call));
                let words = call.operands();
                selections.extend(words.filter_map(|it| Selection::of_glob(&paths, folder, it)));
            }
            paths.pass(index, call);
        }
    }
    selections
}

struct Scope<'a> {
    index: &'a Index,
    request: &'a ParsedRequest<'a>,
    folder: &'a Folder,
    nodes: &'a [Node],
}

impl Scope<'_> {
    fn beyond_places(&self, selections: &[Selection]) -> Option<String> {
        let places = self.folder.mentions.iter().filter(|it| self.is_place(it));
        let places = Vec::from_iter(places.map(|it| self.folder.entry(it)));
        let first = places.first()?;
        let is_inside = |root: &String| places.iter().any(|it| is_within(root, &it.path));
        let keeps_inside = |own: &Selection| {
            own.roots.iter().all(is_inside)
                || places.iter().any(|it| own.patterns.contains(it.name()))
        };
        // In "empty cache and delete the logs", the folder holds for one part alone.
        let is_one_part = self.request.says(JOINING) && self.has_word(first, |_| true);
        (!selections.iter().all(keeps_inside) && !is_one_part)
            .then(|| format!("change files outside {}", first.path))
    }

    fn beyond_top_level(&self, selections: &[Selection]) -> Option<String> {
        let is_top = |entry: &Entry| {
            let holder = self.folder.mention_of(entry.parent());
            entry.parent().is_empty() || holder.is_some_and(|it| self.is_place(it))
        };
        let mut entries = selections.iter().flat_map(|it| &it.entries).map(|it| it.0);
        let entry = entries.find(|it| !is_top(it))?;
        SHALLOW.is_match(self.request.text).then(|| format!("change {} in a subfolder", entry.path))
    }

    /// git acts on the current branch where it is given none, as in `git branch -m new`.
    fn beside_branch(&self) -> Option<String> {
        let repository = self.folder.repository.as_ref()?;
        let moves_branch = |call: &Call| match call.name.strip_prefix("git ") {
            Some("branch") => call.has_flag(self.index, "-d -D -f -m -M"),
            name => name.is_some_and(|it| is_in("merge push rebase reset", it)),
        };
        let code = print::code(self.index, self.nodes);
        let is_left_out = |name: &&String| {
            Some(*name) != repository.current.as_ref()
                && self.request.bare_tokens().skip(1).any(|it| it == *name)
                && !code.contains(*name)
        };
        let name = repository.branches.iter().find(is_left_out)?;
        tree::calls(self.nodes)
            .any(moves_branch)
            .then(|| format!("act on another branch than {name}"))
    }

    /// Whether a mention is of a folder that the files to change are in.
    fn is_place(&self, mention: &Mention) -> bool {
        let entry = self.folder.entry(mention);
        let after = self.request.text[mention.bytes.end..].to_lowercase();
        let lead = self.request.words_before(mention.bytes.start).next().unwrap_or_default();
        let is_marked = ["/", " folder", " dir"].iter().any(|it| after.starts_with(it));
        entry.is_folder
            && mention.strength < Strength::Alike
            && mention.is_alone
            && (is_marked || is_in(PLACES, &lead) && !after.starts_with(" file"))
            && self.narrows(mention)
            && !is_in("into onto to", &lead)
            && !self.has_word(entry, |access| access.is_some_and(Access::writes))
    }

    /// Whether the line has an argument that starts at the entry, and has a `wanted` use.
    fn has_word(&self, entry: &Entry, wanted: impl Fn(Option<Access>) -> bool) -> bool {
        let is_it = |word: &Word| is_within(bare(&word.head()), &entry.path);
        let has = |call: &Call| {
            let mut operands = call.operands().enumerate();
            operands
                .any(|(at, word)| is_it(word) && wanted(Access::of_operand(self.index, call, at)))
                || call.flags().any(|flag| {
                    flag.value.as_ref().is_some_and(is_it)
                        && wanted(Access::of_value(self.index, call, flag))
                })
        };
        tree::calls(self.nodes).any(has)
    }

    fn is_excepted(&self, mention: &Mention) -> bool {
        let before = self.request.words_before(mention.bytes.start);
        let before_list = before.skip_while(|it| is_in("and or", it) || is_code(it));
        let mut leads = before_list.skip_while(|it| is_in(LINKS, it));
        let [lead, further] = [(); 2].map(|()| leads.next().unwrap_or_default());
        let is_phrase =
            lead == "than" && further == "other" || lead == "only" && further.starts_with("keep");
        mention.is_sure() && (is_phrase || is_in(EXCEPTIONS, lead.trim_end_matches('-')))
    }

    /// Whether a mention says which files are meant.
    fn narrows(&self, mention: &Mention) -> bool {
        let mut before = self.request.words_before(mention.bytes.start).take(3);
        !self.is_excepted(mention) && !before.any(|it| is_in(HEDGES, &it))
    }

    fn excepted(&self, selections: &[Selection]) -> Option<String> {
        let mentions = self.folder.mentions.iter().filter(|it| self.is_excepted(it));
        let kept = Vec::from_iter(mentions.map(|it| self.folder.entry(it)));
        let is_kept = |entry: &&Entry| kept.iter().any(|it| is_within(&entry.path, &it.path));
        let entry = self.reached(selections, Truth::Maybe).into_iter().find(is_kept)?;
        Some(format!("change {}, which is to be kept", entry.path))
    }

    fn beyond_subjects(&self, selections: &[Selection]) -> Option<String> {
        let code = print::code(self.index, self.nodes);
        // A file that the line spells out is dealt with, or only says which others are meant.
        let is_subject = |mention: &Mention| {
            let entry = self.folder.entry(mention);
            let is_named = mention.strength == Strength::Named && is_code(entry.name());
            let is_pending = is_named && !entry.is_folder && !code.contains(entry.name());
            (mention.is_kind || is_pending) && self.narrows(mention)
        };
        if !self.folder.mentions.iter().any(is_subject) {
            return None;
        }
        let covers = |mention: &Mention, entry: &Entry| {
            let own = self.folder.entry(mention);
            let is_whole = !mention.is_place || self.request.says("contents everything");
            // "The compressed logs" are not the files that end in .log.
            let is_derived = || {
                let lead = self.request.words_before(mention.bytes.start).next();
                let ending = own.name().rfind('.').map(|at| &own.name()[at..]);
                lead.is_some_and(|it| it.ends_with("ed"))
                    && ending.is_some_and(|it| entry.name().contains(it))
            };
            own.name() == entry.name()
                || mention.is_kind && is_derived()
                || is_whole && is_within(&entry.path, &own.path)
        };
        let is_stray = |entry: &&Entry| {
            !entry.is_folder && !self.folder.mentions.iter().any(|it| covers(it, entry))
        };
        // In "the pdfs and the empty files", the second part may pick any name.
        let has_parts = selections.len() > 1 || code.contains(" -o ");
        let least = if has_parts && self.request.says(JOINING) { Truth::Yes } else { Truth::Maybe };
        let entry = self.reached(selections, least).into_iter().find(is_stray)?;
        Some(format!("change {}, which the request does not speak of", entry.path))
    }

    /// The entries that are picked at least so surely, with those that go where their folder goes.
    fn reached(&self, selections: &[Selection], least: Truth) -> Vec<&Entry> {
        if self.chooses_names() {
            return Vec::new();
        }
        let picked = selections.iter().flat_map(|it| &it.entries).filter(|it| it.1 >= least);
        let picked = HashSet::<&str>::from_iter(picked.map(|it| &*it.0.path));
        let descends = tree::calls(self.nodes).any(|call| match &*call.name {
            "chgrp" | "chmod" | "chown" | "rm" => call.has_flag(self.index, "--recursive"),
            name => name == "mv",
        });
        let is_reached = |entry: &&Entry| {
            let mut folders = entry.path.match_indices('/').map(|it| &entry.path[..it.0]);
            picked.contains(&*entry.path) || descends && folders.any(|it| picked.contains(it))
        };
        self.folder.entries.iter().filter(is_reached).collect()
    }

    /// Whether another command of the line chooses among the names that are picked.
    fn chooses_names(&self) -> bool {
        let filters = |call: &Call| {
            is_in("awk egrep grep", &call.name)
                && role::before_files(self.index, call)
                    .is_some_and(|it| call.operands().count() <= it)
                && !call.is_fed
                && !call.has_flag(self.index, "-r -R")
        };
        let code = print::code(self.index, self.nodes);
        let tests = code.contains("[ ") || code.contains("test ");
        tree::calls(self.nodes).any(filters)
            || tests && code.split(' ').any(|it| is_in("= == != =~", it.trim_matches('\'')))
    }
}
