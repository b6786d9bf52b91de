//! Decides which spellings are one flag.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::head::Spelling;
use super::list::Entry;

/// More stacked heads than this are an index, whose lines share nothing.
const MAX_STACKED: usize = 32;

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
        let text = text.trim_end_matches([',', ':', ' ']);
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
    let mut owners = HashMap::new();
    for mut flag in entries.into_iter().flat_map(flags_of) {
        let earlier = owners.get(&flag.name).copied().or_else(|| {
            let mut known = flag.aliases.iter().filter_map(|alias| owners.get(alias).copied());
            known.find(|&index: &usize| {
                flags[index].aliases.is_empty() && is_short(&flags[index].name)
            })
        });
        let index = earlier.unwrap_or(flags.len());
        let mut spellings = std::mem::take(&mut flag.aliases);
        spellings.insert(0, flag.name.clone());
        if earlier.is_none() {
            owners.insert(flag.name.clone(), index);
            flags.push(flag);
        } else if flags[index].description.is_empty() {
            flags[index].description = flag.description;
        }
        for spelling in spellings {
            owners.entry(spelling).or_insert_with_key(|spelling| {
                flags[index].add_spelling(spelling.clone());
                index
            });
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
        Some(Self {
            name: named.name.clone(),
            aliases: others.iter().map(|spelling| spelling.name.clone()).collect(),
            value: own_value.or_else(|| others.iter().find_map(|spelling| spelling.value.clone())),
            description: description.into(),
        })
    }

    fn add_spelling(&mut self, mut spelling: String) {
        if rank(&spelling) < rank(&self.name) {
            std::mem::swap(&mut self.name, &mut spelling);
        }
        self.aliases.push(spelling);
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

fn flags_of(entry: Entry) -> Vec<Flag> {
    let is_index = entry.heads.len() > MAX_STACKED;
    // Lines of one spelling each read as one list. Otherwise each line is complete.
    let lists = if !is_index && entry.heads.iter().all(|head| head.len() == 1) {
        vec![entry.heads.concat()]
    } else {
        entry.heads
    };
    let mut flags = Vec::new();
    for (index, list) in lists.iter().enumerate() {
        let is_described = !is_index || index + 1 == lists.len();
        let description = if is_described { &entry.description } else { "" };
        let (positive, negative) = split_negations(list);
        let groups = synonyms(&positive).into_iter().chain(synonyms(&negative));
        flags.extend(groups.filter_map(|group| Flag::new(&group, description)));
        for flag in flags.iter_mut().rev().take(list.len()) {
            if negative.iter().any(|spelling| spelling.name == flag.name) {
                flag.value = None;
            }
        }
    }
    flags
}

/// Parts `--no-edit` from `--edit`. Beside them, `-n` is short for the negation.
fn split_negations(list: &[Spelling]) -> (Vec<&Spelling>, Vec<&Spelling>) {
    let negates = |spelling: &Spelling| {
        let word = spelling.name.trim_start_matches('-').strip_prefix("no");
        let word = word.map(|word| word.trim_start_matches('-'));
        list.iter().any(|other| Some(other.name.trim_start_matches('-')) == word)
    };
    let has_n = list.iter().any(negates)
        && !list.iter().any(|it| it.name.starts_with("--n") && !negates(it));
    list.iter().partition(|spelling| !(negates(spelling) || has_n && spelling.name == "-n"))
}

/// Groups the spellings that mean the same.
///
/// Short and long forms together do, pair by pair in `-1, --fast, -9, --best`. Forms of one
/// length, as in `--ours, --theirs`, only share a paragraph, unless they are nearly one word.
fn synonyms<'a>(list: &[&'a Spelling]) -> Vec<Vec<&'a Spelling>> {
    let shorts = list.iter().filter(|spelling| is_short(&spelling.name)).count();
    if shorts == 0 || shorts == list.len() {
        let runs = list.chunk_by(|a, b| is_same_word(&a.name, &b.name));
        return runs.map(<[_]>::to_vec).collect();
    }
    let is_pair =
        |pair: &[&Spelling]| matches!(pair, [a, b] if is_short(&a.name) != is_short(&b.name));
    let size = if list.chunks(2).all(is_pair) { 2 } else { list.len() };
    list.chunks(size).map(<[_]>::to_vec).collect()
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
