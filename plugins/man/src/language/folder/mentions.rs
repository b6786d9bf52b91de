//! Which of a folder's entries a request speaks of.

use std::ops::Range;

use namebound_english::{is_in, stem, words};

use super::Entry;
use crate::language::request::{is_code, trimmed};
use crate::language::terms::is_filler;

/// A longer request is searched for descriptions only so far.
const MAX_WORDS: usize = 100;
/// Words that name a kind of file, with the extensions and the names of folders of that kind.
const KINDS: [(&str, &str); 17] = [
    ("archive tarball", "7z bz2 gz tar tgz xz zip"),
    ("audio music song", "flac m4a mp3 ogg wav"),
    ("backup", "bak old orig"),
    ("code source", "src"),
    ("config configuration setting", "cfg conf ini toml yaml yml"),
    ("documentation", "doc docs"),
    ("image photo pic picture", "bmp gif heic img jpeg jpg png svg tif tiff webp"),
    ("javascript", "js"),
    ("jpeg jpg", "jpeg jpg"),
    ("markdown", "md"),
    ("python", "py"),
    ("rust", "rs"),
    ("script shell", "sh"),
    ("spreadsheet", "csv tsv xls xlsx"),
    ("temp temporary", "tmp"),
    ("text", "txt"),
    ("movie video", "avi mkv mov mp4"),
];
/// How the names of spare copies end.
const COPIES: &str = "bak example old orig sample swp";
/// Words of nearly every request, which single out nothing.
const EVERYWHERE: &str = "dir directories directory file files folder folders line lines";
/// Words after which a folder only says where something is.
const PLACES: &str = "clear contents empty from in inside under within";
const PADDING: &str = "dir directory folder my of our out that the this";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// The request has its name.
    Named,
    /// The request has the words of its name: "the quarterly report".
    Described,
    /// The request has its kind or one word of its name: "the pdfs".
    Alike,
}

pub struct Mention {
    pub entry: usize,
    pub strength: Strength,
    /// The words of the request.
    pub bytes: Range<usize>,
    /// Whether those words fit no other entry.
    pub is_alone: bool,
    /// Whether they speak of several.
    pub is_plural: bool,
    /// Whether they say what kind all the files in question are: "the pdfs", "every .log".
    pub is_kind: bool,
    /// Whether they only say where something is: "in logs".
    pub is_place: bool,
}

impl Mention {
    /// Whether the request surely includes the entry, which a command may then change.
    pub fn is_sure(&self) -> bool {
        self.is_alone || self.is_plural
    }
}

/// A word that may stand for entries.
struct Cue {
    stem: String,
    bytes: Range<usize>,
    is_plural: bool,
    /// Whether it is written as an extension: `.log`.
    is_extension: bool,
    /// Whether it says what something is to become: "to .md", "called pics".
    is_goal: bool,
}

/// At most one mention of each entry, strongest first.
pub fn find(request: &str, entries: &[Entry]) -> Vec<Mention> {
    // Bytes keep their places only in this kind of lower case.
    let lower = request.to_ascii_lowercase();
    let mention = |entry, strength, bytes: &Range<usize>, is_plural| {
        let is_place = is_place(&lower, bytes);
        let bytes = bytes.clone();
        Mention { entry, strength, bytes, is_alone: false, is_plural, is_kind: false, is_place }
    };
    let named = named(request, &lower, entries);
    let cues = cues(&lower, &named);
    let all = speaks_of_all(&lower);
    let mut found =
        Vec::from_iter(named.iter().map(|it| mention(it.0, Strength::Named, &it.1, all)));
    let mut others = Vec::from_iter(entries.iter().map(name_parts).enumerate());
    others.retain(|(at, _)| named.iter().all(|it| it.0 != *at));
    for (at, cue) in described(&others, &cues) {
        others.retain(|it| it.0 != at);
        found.push(mention(at, Strength::Described, &cue.bytes, cue.is_plural));
    }
    let places =
        found.iter().filter(|it| follows_place(&lower, &it.bytes)).map(|it| &entries[it.entry]);
    let places = Vec::from_iter(places.map(|it| format!("{}/", it.path)));
    let stronger = Vec::from_iter(found.iter().map(|it| name_parts(&entries[it.entry])));
    // In "the access log", the second word has done its work, and so has that of "the photos folder".
    let is_spent = |cue: &&Cue| {
        let is_folder = found.iter().any(|it| it.bytes == cue.bytes)
            && follows_place(&lower, &cue.bytes)
            || lower[cue.bytes.end..].starts_with(" folder");
        is_folder || !cue.is_plural && stronger.iter().any(|parts| is_alike(parts, cue))
    };
    for cue in Vec::from_iter(cues.iter().filter(|cue| !cue.is_goal && !is_spent(cue))) {
        let alike = others.extract_if(.., |it| is_alike(&it.1, cue));
        let mut alike = Vec::from_iter(alike.map(|it| it.0));
        let is_in_place = |at: &usize| places.iter().any(|it| entries[*at].path.starts_with(it));
        if alike.iter().any(is_in_place) {
            alike.retain(is_in_place);
        }
        let after = &lower[cue.bytes.end..];
        let is_general =
            cue.is_extension || lower[..cue.bytes.end].ends_with('s') || after.starts_with(" file");
        found.extend(alike.iter().map(|&at| Mention {
            is_kind: is_general
                && !entries[at].is_folder
                && is_of_kind(&name_parts(&entries[at]), cue),
            ..mention(at, Strength::Alike, &cue.bytes, cue.is_plural)
        }));
    }
    found.sort_by_key(|it| (it.strength, it.bytes.start));
    for same in found.chunk_by_mut(|a, b| a.strength == b.strength && a.bytes == b.bytes) {
        same[0].is_alone = same.len() == 1;
    }
    found
}

/// The entries whose path or name the request has, with where it has that.
fn named(request: &str, lower: &str, entries: &[Entry]) -> Vec<(usize, Range<usize>)> {
    let mut found = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        let spellings = [&*entry.path, entry.name()];
        let place = |text: &str| Some((place_of(lower, &text.to_ascii_lowercase())?, text.len()));
        let Some((start, length)) = spellings.into_iter().find_map(place) else { continue };
        let bytes = start..start + length;
        let closeness = (length == entry.path.len(), entry.path.ends_with(&request[bytes.clone()]));
        found.push((at, bytes, closeness));
    }
    let is_outdone = |own: &Range<usize>, closeness| {
        let covers = |other: &Range<usize>| other.start <= own.start && own.end <= other.end;
        found.iter().any(|(_, other, rival)| covers(other) && (other != own || *rival > closeness))
    };
    let best = found.iter().filter(|(_, bytes, closeness)| !is_outdone(bytes, *closeness));
    best.map(|(at, bytes, _)| (*at, bytes.clone())).collect()
}

/// Where `name` stands in `text` as a name of its own.
fn place_of(text: &str, name: &str) -> Option<usize> {
    let joins = |it: char| it.is_alphanumeric() || "_-*".contains(it);
    let is_apart = |&start: &usize| {
        let before = text[..start].strip_suffix("./").unwrap_or(&text[..start]);
        let after = &text[start + name.len()..];
        let is_english = name.split(' ').all(is_filler)
            || name.chars().all(char::is_alphabetic)
                && (start == 0 || name.len() < 2 || is_in(EVERYWHERE, name));
        let is_marked = after.starts_with(['/', '"', '\'']) || after.starts_with(" folder");
        !before.ends_with(|it| joins(it) || it == '.' || it == '/')
            && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
            && (!is_english || is_marked)
    };
    text.match_indices(name).map(|it| it.0).find(is_apart)
}

/// The plain words of a request but its verb, and the extensions in `.log` and `*.log`.
fn cues(lower: &str, named: &[(usize, Range<usize>)]) -> Vec<Cue> {
    let all = speaks_of_all(lower);
    let is_taken = |start: usize| {
        let is_phrase = |bytes: &Range<usize>| lower[bytes.clone()].contains(' ');
        named.iter().any(|(_, bytes)| bytes.contains(&start) && is_phrase(bytes))
    };
    let mut cues = Vec::new();
    for word in words(lower).take(MAX_WORDS) {
        let before = lower[..word.start].rsplit(char::is_whitespace).next().unwrap_or_default();
        let after = lower[word.start..].split(char::is_whitespace).next().unwrap_or_default();
        let token = trimmed(&lower[word.start - before.len()..word.start + after.len()]);
        let is_extension = token.trim_start_matches('*').strip_prefix('.') == Some(&*word.text);
        let is_verb = word.start == 0 && !lower[word.end..].starts_with(" files");
        let is_plain = !is_verb && !is_code(token) && !is_filler(&word.text);
        if (is_extension || is_plain) && !is_in(EVERYWHERE, &word.text) && !is_taken(word.start) {
            let is_plural = all
                || word.text.ends_with('s') && !word.text.ends_with("ss")
                || lower[word.end..].starts_with(" files")
                || token.starts_with('*');
            let bytes = word.start..word.end;
            let lead = lead(lower, &bytes);
            let is_goal = is_in("called named", lead) || is_extension && is_in("as into to", lead);
            cues.push(Cue { stem: stem(&word.text), bytes, is_plural, is_extension, is_goal });
        }
    }
    cues
}

fn speaks_of_all(lower: &str) -> bool {
    lower.split(' ').any(|word| is_in("all both each every", word))
}

/// The words of a name, and what follows its last dot.
struct NameParts {
    stems: Vec<String>,
    /// A folder's is its name.
    kind: String,
    is_folder: bool,
}

fn name_parts(entry: &Entry) -> NameParts {
    let name = entry.name().trim_start_matches('.');
    let start = name.split('.').next().unwrap_or_default();
    let kind = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    NameParts {
        stems: words(start).map(|it| stem(&it.text)).collect(),
        kind,
        is_folder: entry.is_folder,
    }
}

/// The entries that have a cue for each word of their names, with the cue for the first. Of
/// `app.ini` and `app.ini.bak`, the one is meant whose kind is said, or else the one that is no copy.
fn described<'a>(entries: &[(usize, NameParts)], cues: &'a [Cue]) -> Vec<(usize, &'a Cue)> {
    let cue = |own: &String| cues.iter().find(|it| it.stem == *own && !it.is_extension);
    let mut found = Vec::new();
    for (at, parts) in entries.iter().filter(|it| it.1.stems.iter().all(|own| cue(own).is_some())) {
        let Some(first) = parts.stems.first().and_then(cue) else { continue };
        let has_kind = cues.iter().any(|it| it.bytes != first.bytes && is_of_kind(parts, it));
        found.push((*at, first, (parts.stems.len(), has_kind, !is_in(COPIES, &parts.kind))));
    }
    let is_outdone = |own: &Cue, closeness| {
        found.iter().any(|(_, other, rival)| other.bytes == own.bytes && *rival > closeness)
    };
    found.iter().filter(|it| !is_outdone(it.1, it.2)).map(|it| (it.0, it.1)).collect()
}

fn is_of_kind(parts: &NameParts, cue: &Cue) -> bool {
    let is_named = |(names, kinds): &(&str, &str)| {
        is_in(kinds, &parts.kind) && names.split(' ').any(|it| stem(it) == cue.stem)
    };
    stem(&parts.kind) == cue.stem || !cue.is_extension && KINDS.iter().any(is_named)
}

fn is_alike(parts: &NameParts, cue: &Cue) -> bool {
    match cue.is_extension {
        true => is_of_kind(parts, cue) && !parts.is_folder,
        false => is_of_kind(parts, cue) || cue.stem.len() > 3 && parts.stems.contains(&cue.stem),
    }
}

/// The word that leads up to some bytes of the request.
fn lead<'a>(lower: &'a str, bytes: &Range<usize>) -> &'a str {
    let mut before = lower[..bytes.start].split([' ', '"', '\'']).rev();
    before.find(|it| !is_in(" . *. ./", it) && !is_in(PADDING, it)).unwrap_or_default()
}

fn follows_place(lower: &str, bytes: &Range<usize>) -> bool {
    is_in(PLACES, lead(lower, bytes))
}

/// Whether a folder at these bytes is not itself what the request is about. "The tmp files" are
/// not the folder `tmp`.
fn is_place(lower: &str, bytes: &Range<usize>) -> bool {
    let after = &lower[bytes.end..];
    let goes_on = after.strip_prefix('/').is_some_and(|rest| {
        rest.starts_with(|it: char| it.is_alphanumeric() || it == '*' || it == '.')
    });
    goes_on || after.starts_with(" file") || follows_place(lower, bytes)
}
