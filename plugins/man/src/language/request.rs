//! What a request says about the command: its utility, and the paths and patterns in it.

use std::cell::OnceCell;

use namebound_english::is_in;
use namebound_entity::{EntityId, Error, ErrorKind, Request, Result};

use super::folder::{Folder, Strength};
use super::index::Index;
use super::intent::Intent;
use super::print::is_safe;
use super::quotation::{self, Quotation, QuotationCopy};
use super::tree::{Atom, Word};

/// A request, with what the shell language reads in it.
pub struct ParsedRequest<'a> {
    pub original: &'a Request,
    pub text: &'a str,
    /// The utility that must come first, as it is typed.
    pub place: Option<(String, EntityId)>,
    /// In order. A name of the folder's that a command must quote is one, even without marks.
    pub quotations: Vec<Quotation<'a>>,
    /// Where the command would run, if that is known.
    pub folder: Option<&'a Folder>,
    /// Whether a path that the folder rules out stops a line, and is not left to be replaced.
    pub holds_paths: bool,
    /// Whether a line may set a variable of any name, as one that was never a draft may.
    pub allows_any_variable: bool,
    /// The quotations that the shell would not leave as they are, longest first.
    fragile: Vec<Quotation<'a>>,
    /// Likewise the names of other entries that it speaks of, which count only if copied exactly.
    implied: Vec<Quotation<'a>>,
    intent: OnceCell<Intent>,
}

impl<'a> ParsedRequest<'a> {
    pub fn new(index: &Index, request: &'a Request, folder: Option<&'a Folder>) -> Result<Self> {
        let place = request.place().map(|name| find_utility(index, name)).transpose()?;
        let mut quotations = quotation::all(request.text());
        if let Some(folder) = folder {
            add_names(request.text(), folder, &mut quotations);
        }
        let mut fragile: Vec<_> = quotations.iter().copied().filter(|it| it.is_fragile()).collect();
        fragile.sort_by_key(|it| std::cmp::Reverse(it.text.len()));
        let text = request.text();
        Ok(Self {
            original: request,
            text,
            place,
            quotations,
            folder,
            holds_paths: false,
            allows_any_variable: false,
            fragile,
            implied: folder.map(|it| implied_names(text, it)).unwrap_or_default(),
            intent: OnceCell::new(),
        })
    }

    pub fn intent(&self) -> &Intent {
        self.intent.get_or_init(|| Intent::of(self))
    }

    /// Whether the request has `text`, from the start of a word and, unless `is_cut`, to the end.
    pub fn has(&self, text: &str, is_cut: bool) -> bool {
        let joins = |it: char| it.is_alphanumeric() || it == '_';
        self.text.match_indices(text).any(|(at, _)| {
            !self.text[..at].ends_with(joins)
                && (is_cut || !self.text[at + text.len()..].starts_with(joins))
        })
    }

    /// Whether a word outside the quotations is in `list`, in any case.
    pub fn says(&self, list: &str) -> bool {
        self.bare_tokens().any(|it| !it.is_empty() && is_in(list, &it.to_lowercase()))
    }

    /// The words before byte `at`, nearest first and in lower case, but for those that only
    /// introduce a name.
    pub fn words_before(&self, at: usize) -> impl Iterator<Item = String> {
        const PADDING: &str = " * ./ a all an any archive dir directory existing file folder my \
            new of our tarball that the this";
        let tokens = self.text[..at].split_whitespace().rev();
        tokens.map(|it| trimmed(it).to_lowercase()).filter(|it| !is_in(PADDING, it))
    }

    /// Whether a word is the name of one of the repository's branches, tags or remotes.
    pub fn names_ref(&self) -> bool {
        let repository = self.folder.and_then(|it| it.repository.as_ref());
        repository.is_some_and(|it| it.names().any(|name| self.tokens().any(|it| it == name)))
    }

    /// The copy of a fragile quotation that starts at byte `at` of `code`.
    pub fn copy_at(&self, code: &str, at: usize) -> Option<QuotationCopy<'a>> {
        let (before, rest) = code.split_at(at);
        let is_in_word = before.ends_with(|it: char| it.is_alphanumeric() || it == '-');
        let starts_here =
            |it: &&Quotation| !is_in_word || !it.text.starts_with(char::is_alphanumeric);
        let all = self.fragile.iter().chain(&self.implied);
        all.filter(starts_here).find_map(|it| it.exact_copy(rest)).or_else(|| {
            if is_in_word || before.ends_with(['_', '$', '.']) {
                return None;
            }
            // After a right copy, a like text is a new name: `mv 'a b' a_b`.
            let awaited = self.fragile.iter().filter(|it| !before.contains(it.text));
            let copies = awaited.filter_map(|it| it.loose_copy(rest));
            let copy = copies.min_by_key(|copy| std::cmp::Reverse(copy.length))?;
            let typed = rest[..copy.length].trim_matches(['\'', '"']);
            let is_other = self.bare_tokens().any(|token| token == typed)
                || self.quotations.iter().any(|it| it.text == typed);
            (!is_other).then_some(copy)
        })
    }

    /// Whether `draft` stops in a fragile quotation, past the point where the shell would break it.
    pub fn is_being_copied(&self, draft: &str) -> bool {
        self.fragile.iter().chain(&self.implied).any(|it| it.is_cut_short_by(draft))
    }

    /// The quotations that are names though they start with a dash.
    pub fn dashed_names(&self) -> impl Iterator<Item = &'a str> {
        self.quotations.iter().filter(|it| it.is_dashed_name).map(|it| it.text)
    }

    /// The stretches of the text that lie before, between and after its quotations.
    pub fn unquoted(&self) -> impl Iterator<Item = &'a str> {
        let text = self.text;
        let starts = std::iter::once(0).chain(self.quotations.iter().map(|it| it.end));
        let ends = self.quotations.iter().map(|it| it.start).chain([text.len()]);
        starts.zip(ends).map(move |(start, end)| &text[start..end])
    }

    /// The [`tokens`](Self::tokens) that are not in a quotation.
    pub fn bare_tokens(&self) -> impl Iterator<Item = &'a str> {
        self.unquoted().flat_map(str::split_whitespace).map(trimmed)
    }

    /// The words between spaces, without the punctuation around them.
    pub fn tokens(&self) -> impl Iterator<Item = &'a str> {
        self.text.split_whitespace().map(trimmed)
    }

    /// Gives a word the case of the request's path or pattern that it otherwise equals, unless
    /// the `line` has that too or the folder has the word.
    pub fn restore_case(&self, word: &mut Word, line: &str) {
        let Some(text) = word.text().filter(|text| !text.starts_with('-')) else { return };
        // One letter is more likely a code, as in `-type f`, than a name.
        if text.len() < 2 || self.has(&text, false) || self.folder.is_some_and(|it| it.has(&text)) {
            return;
        }
        let lower = text.to_lowercase();
        let paths = self.tokens().filter(|token| token.contains(['/', '.', '*', '_']));
        let same = |own: &&str| own.chars().count() == word.0.len() && own.to_lowercase() == lower;
        let Some(own) = self.quotations.iter().map(|it| it.text).chain(paths).find(same) else {
            return;
        };
        if line.contains(own) {
            return;
        }
        for (atom, character) in word.0.iter_mut().zip(own.chars()) {
            if let Atom::Text(it) | Atom::Active(it) = atom {
                *it = character;
            }
        }
    }
}

fn add_names<'a>(request: &str, folder: &'a Folder, quotations: &mut Vec<Quotation<'a>>) {
    for mention in folder.mentions.iter().filter(|it| it.strength == Strength::Named) {
        let bytes = mention.bytes.clone();
        let path = &folder.entry(mention).path;
        let name = &path[path.len() - bytes.len()..];
        let is_apart = quotations.iter().all(|it| it.end <= bytes.start || bytes.end <= it.start);
        // A star in a request is a pattern, whatever a file is called.
        let needs_care = name.starts_with('-') || !name.chars().all(is_safe);
        if is_apart && needs_care && !name.contains('*') {
            quotations.push(Quotation::of_name(request, name, bytes));
        }
    }
    quotations.sort_by_key(|it| it.start);
}

fn implied_names<'a>(request: &str, folder: &'a Folder) -> Vec<Quotation<'a>> {
    const MAX_NAMES: usize = 8;
    let loose = folder.mentions.iter().filter(|it| it.strength != Strength::Named);
    // Without an extension, the words of a name could be a piece of any command.
    let is_spaced = |name: &str| {
        name.contains(' ')
            && name.contains('.')
            && name.chars().all(|it| is_safe(it) || " ()".contains(it))
    };
    let spaced = loose.filter(|it| is_spaced(folder.entry(it).name())).take(MAX_NAMES);
    spaced
        .map(|it| Quotation::of_name(request, folder.entry(it).name(), it.bytes.clone()))
        .collect()
}

fn find_utility(index: &Index, name: &str) -> Result<(String, EntityId)> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    for name in [name.clone(), name.replacen('-', " ", 1), name.replace('-', " ")] {
        if let Some(id) = index.utility(&name) {
            return Ok((name, id));
        }
    }
    let names = index.starting("").iter().map(|(own, _)| own.as_str());
    let near = names.filter(|own| own.len().abs_diff(name.len()) <= 2);
    let mut near: Vec<_> = near.map(|own| (strsim::osa_distance(own, &name), own)).collect();
    near.retain(|&(distance, _)| distance <= 2 && distance < name.len());
    near.sort_unstable();
    let near: Vec<_> = near.iter().take(3).map(|&(_, own)| own).collect();
    let fix = match near[..] {
        [] => format!("install its page, or run `namebound add-tool {name}`"),
        _ => format!("did you mean {}?", near.join(", ")),
    };
    Err(Error::new(ErrorKind::NotFound, format!("there is no manual page for {name:?}; {fix}")))
}

/// A token without the punctuation around it.
pub fn trimmed(token: &str) -> &str {
    let token = token.trim_start_matches(['"', '\'', '`', '“', '‘', '(']);
    token.trim_end_matches(['"', '\'', '`', '”', '’', ')', ',', '.', ';', ':', '?', '!'])
}

/// Whether a token is a path, a pattern, a variable or a file's name, unlike `and/or` and `e.g`.
pub fn is_code(token: &str) -> bool {
    let has_extension = token.rsplit_once('.').is_some_and(|(name, extension)| {
        extension.starts_with(char::is_lowercase) && (name.len() != 1 || extension.len() != 1)
    });
    let is_marked = token.starts_with(['/', '.', '~', '$']) || token.ends_with('/');
    let is_sum = !token.contains(char::is_alphabetic);
    !is_sum && (has_extension || is_marked || token.contains(['*', '_', '@']))
}
