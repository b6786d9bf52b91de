//! Holds paths and git's names to the folder in which a line would run.
//!
//! A path exists, is in the request, or is made by the line. What a line changes must also be
//! something that the request speaks of. The reader asks while a draft is written, and `rewrite`
//! asks again of the finished line.

use namebound_english::is_in;

use super::access::{Access, Stake};
use super::names::{EVERYWHERE, bare};
use super::overwrite;
use super::placeholder::is_generic;
use crate::language::folder::{Entry, Folder};
use crate::language::index::Index;
use crate::language::request::{ParsedRequest, is_code};
use crate::language::terms::is_filler;
use crate::language::tree::{Atom, Call, Word};
use crate::language::usage;

const HERE: &str = "cwd dir directory folder here project repo repository";
/// Words that may send a command elsewhere.
const ELSEWHERE: &str = "desktop downloads etc home opt parent proc tmp usr var";
/// Utilities after which files may exist that the line does not name.
const PRODUCERS: &str = "bunzip2 bzip2 csplit curl gunzip gzip make patch split tar unxz unzip \
    wget xz zip zstd";
/// What git knows in any repository.
const REVISIONS: &str = "FETCH_HEAD HEAD MERGE_HEAD ORIG_HEAD stash";

/// How a path stands to the folder.
pub enum Finding {
    Sound,
    /// The line would make it.
    New,
    /// It does not exist, and the request means this.
    Meant(Word),
    /// It does not exist, but it is the request's own.
    Absent,
    /// It is made up, or the line would change it though the request does not speak of it.
    Unfounded,
    /// The folder cannot tell.
    Unknown,
}

/// The folder, and what the line has done to it so far.
#[derive(Clone)]
pub struct Paths<'a> {
    request: &'a ParsedRequest<'a>,
    folder: &'a Folder,
    /// Where `cd` went.
    base: String,
    /// Whether the line runs in a place that is not known.
    is_lost: bool,
    /// Whether it may have made files that it does not name.
    has_produced: bool,
    /// Its earlier words, any of which may have been made.
    made: Vec<String>,
}

impl<'a> Paths<'a> {
    pub fn new(request: &'a ParsedRequest<'a>) -> Option<Self> {
        Some(Self {
            request,
            folder: request.folder?,
            base: String::new(),
            is_lost: false,
            has_produced: false,
            made: Vec::new(),
        })
    }

    /// Takes note of a call, before what follows it or what it runs.
    pub fn pass(&mut self, index: &Index, call: &Call) {
        if is_in("cd pushd", &call.name) {
            let target = call.operands().next().and_then(Word::text);
            match target.filter(|it| !is_outside(it) && it != "-") {
                Some(target) => self.base = self.joined(bare(&target)),
                None => self.is_lost = true,
            }
        }
        self.is_lost |= is_in("chroot popd ssh", &call.name)
            || call.name == "find" && call.has_flag(index, "-execdir -okdir")
            || call.name == "git" && call.has_flag(index, "-C");
        self.has_produced |= is_in(PRODUCERS, &call.name) || call.name == "git clone";
        call.operands().chain(call.values()).for_each(|word| self.make(word));
    }

    pub fn make(&mut self, word: &Word) {
        self.made.extend(word.text().map(|it| bare(&it).to_owned()));
    }

    fn joined(&self, path: &str) -> String {
        if self.base.is_empty() { path.into() } else { format!("{}/{path}", self.base) }
    }

    /// The path from the root, if it exists. A `cd` may have been undone since, as in a subshell.
    fn existing(&self, path: &str) -> Option<String> {
        [self.joined(path), path.into()].into_iter().find(|it| self.folder.has(it))
    }

    /// Where a path or a pattern starts from the root, which is the empty path.
    pub fn located(&self, path: &str) -> Option<String> {
        (!self.is_lost).then(|| match bare(path) {
            "." => self.base.clone(),
            path if is_outside(path) => path.into(),
            path => self.joined(path),
        })
    }

    /// The files that exist, and that a word names or is expanded to.
    pub fn files(&self, word: &Word) -> Vec<String> {
        let Some(path) = word.text().and_then(|it| self.located(&it)) else { return Vec::new() };
        let mut found = match word.0.iter().any(|it| matches!(it, Atom::Active('*' | '?'))) {
            true => Vec::from_iter(self.folder.matching(&path).iter().map(|it| it.path.clone())),
            false => vec![path],
        };
        found.retain(|it| !is_outside(it) && self.folder.has(it) && !self.folder.has_folder(it));
        found
    }

    fn is_made(&self, path: &str) -> bool {
        self.has_produced || self.made.iter().any(|it| it == path || is_below(path, it))
    }

    /// The paths and the plain words that the request gives.
    fn given(&self) -> impl Iterator<Item = &'a str> {
        let before = std::iter::once("").chain(self.request.bare_tokens());
        let tokens = before.zip(self.request.bare_tokens()).filter(|&(before, token)| {
            let is_name = !is_generic(token) || is_in("called into named to", before);
            is_code(token) || !before.is_empty() && is_name && !is_filler(&token.to_lowercase())
        });
        let quoted = self.request.quotations.iter().map(|it| it.text);
        quoted.chain(tokens.map(|it| it.1)).map(bare)
    }

    fn is_given(&self, path: &str) -> bool {
        self.given().any(|it| it.eq_ignore_ascii_case(path))
    }

    /// Whether the request names no file at all, so that a made-up one becomes a placeholder.
    fn is_vague(&self) -> bool {
        self.folder.mentions.is_empty() && !self.given().any(is_code)
    }

    fn may_change(&self, path: &str, stake: Stake) -> bool {
        match (stake, self.folder.mention_of(path)) {
            (Stake::Nothing, _) => true,
            (Stake::Removed, Some(it)) if it.is_place && self.folder.entry(it).is_folder => false,
            (Stake::Replaced, _) if !overwrite::is_offered(self.request, path) => false,
            (_, Some(mention)) if mention.is_sure() => true,
            _ => self.given().any(|it| it == path),
        }
    }

    /// Whether the request gives a reason for a path that starts at `/` or `~`.
    fn may_leave(&self, access: Access) -> bool {
        let is_local = !self.folder.mentions.is_empty() || self.request.says(HERE);
        self.is_lost
            || self.given().any(is_outside)
            || self.request.says(EVERYWHERE)
            || self.request.says("home random zeros")
            || self.request.says(ELSEWHERE) && (self.folder.mentions.is_empty() || access.writes())
            || !is_local && access != Access::Searches
    }

    pub fn judge(&self, word: &Word, access: Access, stake: Stake) -> Finding {
        let Some(text) = word.text() else { return Finding::Unknown };
        let path = bare(&text);
        if self.is_lost || is_outside(path) || is_in(" - . ..", path) || path.contains("{}") {
            return Finding::Unknown;
        }
        if let Some(found) = self.existing(path).filter(|_| !path.contains('*')) {
            return match self.may_change(&found, stake) {
                true => Finding::Sound,
                false => Finding::Unfounded,
            };
        }
        if word.0.iter().any(|atom| matches!(atom, Atom::Active(_))) {
            return if access.writes() { Finding::New } else { self.judge_glob(word, path, stake) };
        }
        if self.is_made(path) {
            return Finding::Sound;
        }
        let is_suited = |entry: &&Entry| match access {
            Access::Creates => false,
            Access::Receives => entry.is_folder,
            _ => self.base.is_empty() && self.may_change(&entry.path, stake),
        };
        match self.folder.resolve(path).filter(is_suited) {
            Some(entry) => {
                let start = if entry.path.starts_with('-') { "./" } else { "" };
                let end = if entry.is_folder && text.ends_with('/') { "/" } else { "" };
                Finding::Meant(Word::literal(&format!("{start}{}{end}", entry.path)))
            }
            None if access.writes() && self.can_create(&text, access) => Finding::New,
            None if access.writes() => Finding::Unknown,
            None if self.is_given(path) => Finding::Absent,
            None => Finding::Unfounded,
        }
    }

    /// Whether the folder is there to hold a new path. A plain word that a line makes up for a
    /// destination stands for a folder, and not for a new name.
    fn can_create(&self, text: &str, access: Access) -> bool {
        let is_folder = text.ends_with('/') || text.chars().all(char::is_alphabetic);
        let holder = match text.trim_end_matches('/').rsplit_once('/') {
            _ if is_folder && access == Access::Receives => text,
            split => split.map_or(".", |it| it.0),
        };
        let holder = bare(holder);
        self.existing(holder).is_some() || self.is_made(holder) || self.is_given(holder)
    }

    /// Whether a word of no known use is the name of an entry or of a branch that it may be used on.
    pub fn knows(&self, text: &str, stake: Stake) -> bool {
        let is_it = |entry: &&Entry| entry.path == bare(text) || entry.name() == text;
        let mut branches = self.folder.repository.iter().flat_map(|it| &it.branches);
        let is_spoken_of = |part: &str| self.given().any(|it| it == part);
        self.folder.entries.iter().filter(is_it).any(|it| self.may_change(&it.path, stake))
            || branches.any(|it| it == text) && text.split(['/', '-', '_']).any(is_spoken_of)
    }

    fn judge_glob(&self, word: &Word, pattern: &str, stake: Stake) -> Finding {
        let matches = self.folder.matching(&self.joined(pattern));
        let is_mentioned = |entry: &&Entry| self.folder.mention_of(&entry.path).is_some();
        if !matches.is_empty() {
            let is_sound = stake == Stake::Nothing || matches.iter().all(is_mentioned);
            return if is_sound { Finding::Sound } else { Finding::Unknown };
        }
        // The files of that kind may all be in one folder below.
        let below = self.folder.matching(&format!("**/{pattern}"));
        let parent = below.first().map(|it| it.parent()).filter(|_| !pattern.contains('/'));
        let is_plain = self.base.is_empty() && !self.has_produced;
        match parent.filter(|parent| is_plain && below.iter().all(|it| it.parent() == *parent)) {
            Some(parent) if stake == Stake::Nothing || self.folder.mention_of(parent).is_some() => {
                let start = Word::literal(&format!("./{parent}/"));
                let own = word.after(if word.head().starts_with("./") { 2 } else { 0 });
                Finding::Meant(Word(
                    [start.after(if parent.starts_with('-') { 0 } else { 2 }).0, own.0].concat(),
                ))
            }
            _ => Finding::Unknown,
        }
    }

    /// Whether a draft may go on after a word, or within one that `is_cut`.
    pub fn admits(&self, word: &Word, access: Access, stake: Stake, is_cut: bool) -> bool {
        let head = word.head();
        if is_outside(&head) {
            let is_stream = usage::is_stream(&head) || is_cut && "/dev/null".starts_with(&head);
            // What is moved there is lost.
            return self.may_leave(access) || is_stream && access == Access::Creates;
        }
        if self.is_lost || self.is_vague() && access != Access::Searches {
            return true;
        }
        let is_literal = |atom: &&Atom| matches!(atom, Atom::Text(it) if *it != '{');
        let literal: String =
            word.0.iter().take_while(is_literal).flat_map(Atom::character).collect();
        if literal.chars().count() < word.0.len() {
            let parent = bare(literal.rsplit_once('/').map_or(".", |it| it.0));
            return access.writes()
                || self.existing(parent).is_some()
                || self.is_made(parent)
                || self.may_start(&format!("{parent}/"), Stake::Nothing)
                || self.is_given(parent);
        }
        match is_cut {
            true => access.writes() || self.may_start(&literal, stake),
            false => !matches!(self.judge(word, access, stake), Finding::Unfounded),
        }
    }

    /// Whether a path that is to be read can begin with `start`.
    fn may_start(&self, start: &str, stake: Stake) -> bool {
        let start = start.strip_prefix("./").unwrap_or(start);
        let lower = start.to_lowercase();
        let fits = |own: &str| format!("{}/", own.to_lowercase()).starts_with(&lower);
        let is_here = |start: &str| {
            let parent = start.rsplit_once('/').map_or("", |it| it.0);
            let is_begun = |entry: &&Entry| entry.path.starts_with(start);
            // Its start may also be that of a pattern, or of a path that leads further down.
            let is_spoken_of = |entry: &Entry| {
                let mut mentioned = self.folder.mentions.iter().map(|it| self.folder.entry(it));
                stake == Stake::Nothing
                    || mentioned.any(|it| {
                        it.path == entry.path
                            || is_below(&it.path, &entry.path)
                            || is_below(&entry.path, &it.path)
                    })
            };
            self.folder.has_folder(parent)
                && (!self.folder.is_listed(parent) || start.ends_with('/'))
                || self.folder.entries.iter().filter(is_begun).any(is_spoken_of)
        };
        is_in(" - . ..", start)
            || self.has_produced
            || self.given().any(fits)
            || self.made.iter().any(|it| fits(it) || is_below(start, it))
            || is_here(start)
            || is_here(&self.joined(start))
    }

    /// Whether an operand of git's is, or can become, a revision, a remote or a path.
    pub fn admits_revision(&self, word: &Word, is_cut: bool) -> bool {
        let Some(repository) =
            self.folder.repository.as_ref().filter(|it| !it.is_partial && !self.is_lost)
        else {
            return true;
        };
        let Some(text) = word.text().filter(|it| !it.contains(['*', '?', ':'])) else {
            return true;
        };
        // A range has two names, and each may go on with `~2`, `^` or `@{1}`.
        let pieces = Vec::from_iter(text.split(".."));
        let is_known = |(at, piece): (usize, &&str)| {
            let piece = piece.trim_start_matches(['.', '^', '+']);
            let name = piece.split(['~', '^', '@']).next().unwrap_or_default();
            let is_open = is_cut && at + 1 == pieces.len() && name == piece;
            let name = if is_open { name.trim_end_matches('.') } else { name };
            let made = self.made.iter().map(String::as_str);
            let mut known = repository.names().chain(REVISIONS.split(' ')).chain(made);
            name.is_empty()
                || name.starts_with('-')
                || name.starts_with("refs/")
                || self.request.has(name, is_open)
                || known.any(|it| if is_open { it.starts_with(name) } else { it == name })
        };
        pieces.iter().enumerate().all(is_known)
            || self.existing(bare(&text)).is_some()
            || is_cut && self.may_start(&text, Stake::Nothing)
    }
}

pub fn is_outside(path: &str) -> bool {
    path.starts_with(['/', '~'])
}

/// Whether `path` is `folder` or lies below it. The empty path is the root.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path == folder || is_below(path, folder)
}

fn is_below(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
