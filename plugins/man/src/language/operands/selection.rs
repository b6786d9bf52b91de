//! Works out which of the folder's entries a pattern picks, or a call such as `find`.

use std::iter::Peekable;
use std::slice;

use globset::GlobBuilder;
use namebound_english::is_in;

use super::paths::{Paths, is_within};
use super::role;
use crate::language::folder::{Entry, Folder};
use crate::language::index::Index;
use crate::language::tree::{Argument, Atom, Call, Flag, Word};
use crate::language::{print, usage};

/// A `find` with more arguments than this is not worked out.
const MAX_ARGUMENTS: usize = 64;

/// Whether a test holds for an entry. Only names and types are looked at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

pub struct Selection<'a> {
    /// The folders that are searched, from the root. That is the empty path.
    pub roots: Vec<String>,
    /// The patterns that names and paths are held to.
    pub patterns: String,
    /// The entries that may be picked, as far as that can be told.
    pub entries: Vec<(&'a Entry, Truth)>,
}

impl<'a> Selection<'a> {
    /// For a word that the shell expands to some entries.
    pub fn of_glob(paths: &Paths, folder: &'a Folder, word: &Word) -> Option<Self> {
        let is_glob = word.0.iter().any(|it| matches!(it, Atom::Active('*' | '?' | '[')));
        let pattern = paths.located(&word.text().filter(|_| is_glob)?)?;
        let entries =
            Vec::from_iter(folder.matching(&pattern).into_iter().map(|it| (it, Truth::Yes)));
        let roots = Vec::from_iter(entries.iter().map(|it| it.0.path.clone()));
        Some(Self { roots, patterns: String::new(), entries })
    }

    /// For a call that prints the names of files, runs a command on each, or discards their changes.
    pub fn of_call(index: &Index, paths: &Paths, folder: &'a Folder, call: &Call) -> Option<Self> {
        let descends = usage::GREPS.contains(&&*call.name) && call.has_flag(index, "-r -R");
        let is_here = |word: &&Word| word.text().is_some_and(|it| folder.has(&it));
        let starts = match &*call.name {
            "git reset" if call.has_flag(index, "--hard") => Vec::new(),
            "git checkout" | "git restore" if call.operands().any(|it| is_here(&it)) => {
                Vec::from_iter(call.operands().filter(is_here))
            }
            "find" => Vec::from_iter(call.operands().take(role::starting_points(call))),
            "git clean" | "ls" => Vec::from_iter(call.operands()),
            _ if descends => Vec::from_iter(call.operands().skip(role::before_files(index, call)?)),
            _ => return None,
        };
        let mut starts = starts.into_iter().map(Word::text).collect::<Option<Vec<_>>>()?;
        starts.extend(starts.is_empty().then(|| ".".into()));
        starts.retain(|it| !it.contains(['*', '?', '[']));
        let number = |spelling| {
            let flag = call.flags().find(|it| it.spelling == spelling);
            flag.and_then(|it| it.value.as_ref()?.text()?.parse::<usize>().ok())
        };
        let deepest = if call.name == "ls" { Some(1) } else { number("-maxdepth") };
        let depths = number("-mindepth").unwrap_or(0)..=deepest.unwrap_or(usize::MAX);
        let mut roots = Vec::new();
        let mut found = Vec::new();
        for start in starts {
            let root = paths.located(&start)?;
            for entry in folder.entries.iter().filter(|it| is_within(&it.path, &root)) {
                let rest = entry.path[root.len()..].trim_start_matches('/');
                let depth = if rest.is_empty() { 0 } else { 1 + rest.matches('/').count() };
                let shown = format!("{}/{rest}", start.trim_end_matches('/'));
                let shown = shown.trim_end_matches('/').to_owned();
                found.extend(depths.contains(&depth).then_some((entry, shown)));
            }
            roots.push(root);
        }
        let truths = match &*call.name {
            "find" => Expression::truths(call, &found),
            "ls" => Vec::from_iter(found.iter().map(|it| Truth::from(!it.0.is_hidden()))),
            _ if descends => searched(index, call, &found),
            _ if call.has_flag(index, "--exclude") => Vec::new(),
            _ => vec![Truth::Maybe; found.len()],
        };
        let entries = found.iter().map(|it| it.0).zip(truths).filter(|it| it.1 > Truth::No);
        let patterns = Vec::from_iter(call.values().map(print::unquoted)).join(" ");
        Some(Self { roots, patterns, entries: entries.collect() })
    }
}

/// An entry, and its path as the utility would print it.
type Found<'a> = (&'a Entry, String);

/// For each entry, whether `flag`'s pattern matches its name or its path.
fn matches(flag: &Flag, found: &[Found], is_of_path: bool) -> Vec<Truth> {
    let pattern = flag.value.as_ref().and_then(Word::text);
    let ignores_case = is_in("-iname -ipath -iwholename", &flag.spelling);
    let glob =
        pattern.and_then(|it| GlobBuilder::new(&it).case_insensitive(ignores_case).build().ok());
    let Some(matcher) = glob.map(|it| it.compile_matcher()) else {
        return vec![Truth::Maybe; found.len()];
    };
    let holds = |it: &Found| matcher.is_match(if is_of_path { &it.1 } else { it.0.name() });
    found.iter().map(holds).map(Truth::from).collect()
}

/// The files that `grep -r` reads. Those that it is told to skip are not worked out.
fn searched(index: &Index, grep: &Call, found: &[Found]) -> Vec<Truth> {
    if grep.has_flag(index, "--exclude --exclude-dir") {
        return Vec::new();
    }
    let included = grep.flags().filter(|it| it.is_one_of(index, "--include"));
    let included = Vec::from_iter(included.map(|flag| matches(flag, found, false)));
    let truth = |at: usize| match found[at].0.is_folder {
        true => Truth::No,
        false => included.iter().map(|it| it[at]).max().unwrap_or(Truth::Yes).min(Truth::Maybe),
    };
    (0..found.len()).map(truth).collect()
}

/// find's tests, worked out for all entries at once.
struct Expression<'a> {
    terms: Peekable<slice::Iter<'a, Argument>>,
    found: &'a [Found<'a>],
}

impl<'a> Expression<'a> {
    fn truths(find: &'a Call, found: &'a [Found<'a>]) -> Vec<Truth> {
        let has = |list| find.flags().any(|it| is_in(list, &it.spelling));
        let is_opaque = has("-prune") && has("-o -or") || has("-iregex -regex");
        if is_opaque || find.arguments.len() > MAX_ARGUMENTS {
            return Vec::new();
        }
        Self { terms: find.arguments.iter().peekable(), found }.alternatives()
    }

    fn eat(&mut self, list: &str) -> bool {
        self.terms.next_if(|it| is_sign(it, list)).is_some()
    }

    fn alternatives(&mut self) -> Vec<Truth> {
        let mut truths = self.all();
        while self.eat("-o -or") {
            truths.iter_mut().zip(self.all()).for_each(|(own, other)| *own = other.max(*own));
        }
        truths
    }

    fn all(&mut self) -> Vec<Truth> {
        let mut truths = vec![Truth::Yes; self.found.len()];
        while self.terms.peek().is_some_and(|it| !is_sign(it, ") -o -or")) {
            truths.iter_mut().zip(self.term()).for_each(|(own, other)| *own = other.min(*own));
        }
        truths
    }

    fn term(&mut self) -> Vec<Truth> {
        if self.eat("! -not") {
            let opposite = |it| [Truth::Yes, Truth::Maybe, Truth::No][it as usize];
            return self.term().into_iter().map(opposite).collect();
        }
        if self.eat("(") {
            let truths = self.alternatives();
            self.eat(")");
            return truths;
        }
        let found = self.found;
        let Some(Argument::Flag(flag)) = self.terms.next() else {
            return vec![Truth::Yes; found.len()];
        };
        let of_folders = flag.value.as_ref().is_some_and(|it| it.is("d"));
        let is_plain_type = of_folders || flag.value.as_ref().is_some_and(|it| it.is("f"));
        match &*flag.spelling {
            "-name" | "-iname" => matches(flag, found, false),
            "-path" | "-ipath" | "-wholename" | "-iwholename" => matches(flag, found, true),
            "-type" if is_plain_type => {
                found.iter().map(|it| Truth::from(it.0.is_folder == of_folders)).collect()
            }
            name if is_in(usage::FIND_ACTIONS, name) => vec![Truth::Yes; found.len()],
            "-a" | "-and" | "-depth" | "-maxdepth" | "-mindepth" | "-prune" | "-xdev" => {
                vec![Truth::Yes; found.len()]
            }
            _ => vec![Truth::Maybe; found.len()],
        }
    }
}

fn is_sign(argument: &Argument, list: &str) -> bool {
    match argument {
        Argument::Flag(flag) => is_in(list, &flag.spelling),
        Argument::Operand(word) => is_in(list, &word.head()),
        _ => false,
    }
}
