//! Decides which spellings are one flag.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::head::Spelling;
use super::list::Entry;

/// More spellings than this above one description are an index, and do not share it.
const MAX_SHARING: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct Flag {
    pub name: String,
    pub aliases: Vec<String>,
    pub value: Option<Value>,
    pub description: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Value {
    pub placeholder: String,
    pub is_optional: bool,
}

impl Value {
    /// Reads what follows a flag's name: `=N`, `[=WHEN]`, `<file>`.
    pub fn parse(text: &str) -> Option<Self> {
        if !text.contains(|it: char| it.is_alphanumeric() || it == '=') {
            return None;
        }
        let text = text.trim_start_matches([']', ' ']).trim_end_matches([',', ':', ' ']);
        let optional = enclosed(text, '[', ']');
        let text = optional.unwrap_or(text).trim_start_matches(['=', ' ']).trim_end();
        let placeholder = enclosed(text, '<', '>').unwrap_or(text).into();
        Some(Self { placeholder, is_optional: optional.is_some() })
    }
}

/// What is inside the brackets, if one pair holds all of `text`.
fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    let inside = text.strip_prefix(open)?.strip_suffix(close)?;
    let step =
        |depth: usize, it| (depth + usize::from(it == open)).checked_sub((it == close).into());
    inside.chars().try_fold(0, step).map(|_| inside)
}

/// The flags of one utility. Each spelling belongs to the first entry that has it.
pub fn collect(mut entries: Vec<Entry>) -> Vec<Flag> {
    drop_variables(&mut entries);
    let mut flags: Vec<Flag> = Vec::new();
    let mut owners: HashMap<String, usize> = HashMap::new();
    for entry in entries {
        let is_index = entry.heads.iter().map(Vec::len).sum::<usize>() > MAX_SHARING;
        let description = if is_index { "" } else { &entry.description };
        for group in groups(entry.heads) {
            let mut new = Vec::new();
            for spelling in &group {
                match owners.get(&spelling.name).map(|&owner| &mut flags[owner].description) {
                    Some(earlier) if earlier.is_empty() => earlier.push_str(description),
                    Some(_) => {}
                    None => new.push(spelling),
                }
            }
            owners.extend(new.iter().map(|spelling| (spelling.name.clone(), flags.len())));
            flags.extend(Flag::new(&new, description));
        }
    }
    flags
}

impl Flag {
    fn new(spellings: &[&Spelling], description: &str) -> Option<Self> {
        let named = spellings.iter().min_by_key(|spelling| rank(&spelling.name))?;
        let (own, others): (Vec<&Spelling>, _) =
            spellings.iter().partition(|spelling| spelling.name == named.name);
        let own_value = own.iter().find_map(|spelling| spelling.value.clone()).map(|mut value| {
            value.is_optional |= own.iter().any(|spelling| spelling.value.is_none());
            value
        });
        let mut aliases: Vec<_> = others.iter().map(|spelling| spelling.name.clone()).collect();
        let mut seen = HashSet::new();
        aliases.retain(|alias| seen.insert(alias.clone()));
        Some(Self {
            name: named.name.clone(),
            aliases,
            value: own_value.or_else(|| others.iter().find_map(|spelling| spelling.value.clone())),
            description: description.into(),
        })
    }
}

/// The best name comes first: `--name`, then `-name`, then `-n`.
fn rank(name: &str) -> u8 {
    u8::from(!name.starts_with("--")) + u8::from(is_short(name))
}

fn is_short(name: &str) -> bool {
    name.len() == 2
}

/// Italics mean a variable, except on a page that sets its flags in them.
fn drop_variables(entries: &mut [Entry]) {
    let firsts = || entries.iter().flat_map(|entry| &entry.heads).filter_map(|head| head.first());
    let single_dashes = firsts().filter(|spelling| !spelling.name.starts_with("--")).count();
    if firsts().filter(|spelling| spelling.may_be_variable).count() * 2 <= single_dashes {
        for head in entries.iter_mut().flat_map(|entry| &mut entry.heads) {
            head.retain(|spelling| !spelling.may_be_variable);
        }
    }
}

/// The spellings of each flag that an entry's heads introduce.
fn groups(heads: Vec<Vec<Spelling>>) -> Vec<Vec<Spelling>> {
    // Lines of one spelling each read as one list. Otherwise each line is complete.
    let is_list = heads.len() <= MAX_SHARING && heads.iter().all(|head| head.len() == 1);
    let lists = if is_list { vec![heads.concat()] } else { heads };
    let mut groups = Vec::new();
    for list in lists.iter().flat_map(|list| list.chunks(MAX_SHARING)) {
        for side in split_negations(list) {
            groups.extend(runs(&side).flat_map(synonyms).map(<[_]>::to_vec));
        }
    }
    groups
}

/// Parts `--edit` from `--no-edit`, which takes no value, and for which `-n` is then short.
fn split_negations(list: &[Spelling]) -> [Vec<Spelling>; 2] {
    let negates = |spelling: &Spelling| {
        let word = spelling.name.trim_start_matches('-').strip_prefix("no");
        word.is_some_and(|word| {
            let word = word.trim_start_matches('-');
            list.iter().any(|other| other.name.trim_start_matches('-') == word)
        })
    };
    let has_n = list.iter().any(negates)
        && !list.iter().any(|it| it.name.starts_with("--n") && !negates(it));
    let (mut negative, positive): (Vec<_>, _) =
        list.iter().cloned().partition(|it| negates(it) || has_n && it.name == "-n");
    negative.iter_mut().for_each(|spelling| spelling.value = None);
    [positive, negative]
}

/// Divides `-1, --fast, -9, --best` wherever it returns to the form that it started with.
fn runs(list: &[Spelling]) -> impl Iterator<Item = &[Spelling]> {
    let is_like_first = |it: &Spelling| is_short(&it.name) == is_short(&list[0].name);
    // In `-q, --quiet, -s` nothing is left for the last spelling to pair with.
    let has_pairs = list.len() > 3;
    list.chunk_by(move |a, b| !(has_pairs && !is_like_first(a) && is_like_first(b)))
}

/// Short and long forms together mean the same. Forms of one length, as in `--ours, --theirs`,
/// only share a paragraph, unless they are nearly one word. So does a long medley.
fn synonyms(run: &[Spelling]) -> impl Iterator<Item = &[Spelling]> {
    let count = |wanted| run.iter().filter(|spelling| rank(&spelling.name) == wanted).count();
    let double_dashes = count(0);
    let single_dashes = count(1);
    let shorts = count(2);
    let is_medley = single_dashes > 1 || (shorts > 1 && run.len() > 4);
    let is_one = shorts > 0 && double_dashes + single_dashes > 0 && !is_medley;
    run.chunk_by(move |a, b| is_one || is_same_word(&a.name, &b.name))
}

/// Whether two names differ by no more than their dashes and one added letter: `--colo[u]r`.
fn is_same_word(a: &str, b: &str) -> bool {
    let mut words = [a, b].map(|name| name.replace('-', ""));
    words.sort_by_key(String::len);
    let [short, long] = &words;
    let common = short.bytes().zip(long.bytes()).take_while(|(a, b)| a == b).count();
    let is_inserted = 0 < common && common < short.len() && long[common + 1..] == short[common..];
    short == long || is_inserted
}
