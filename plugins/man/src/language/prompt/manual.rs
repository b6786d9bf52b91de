//! The part of the manual that a prompt shows.

use namebound_english::{Document, bm25, is_in, is_stop_word, loose_stem, words};
use namebound_entity::EntityId;

use super::describe;
use crate::language::hints::{is_everyday, named};
use crate::language::index::Index;
use crate::language::request::ParsedRequest;
use crate::language::usage;

const DESCRIPTION_WORDS: usize = 12;
/// How many flags and subcommands are shown of the utility that was asked for, of one that the
/// request names, and of a subcommand.
const PLACED_MEMBERS: usize = 10;
const NAMED_MEMBERS: usize = 5;
const SUBCOMMAND_FLAGS: usize = 3;
const MAX_NAMED: usize = 2;
/// A name that the pages of this many other utilities use is a word of English.
const ENGLISH_USES: usize = 3;

/// What a stock model should be told. It knows the everyday utilities, and whatever it is shown it
/// is tempted to use, so a large manual gives only the utilities that the request asks for.
pub fn choose(index: &Index, request: &ParsedRequest, listed: &[EntityId]) -> Vec<EntityId> {
    let place = request.place.as_ref().map(|it| it.1);
    if index.is_small() {
        // A wrapper such as xargs ranks high for any request.
        let is_telling = |&id: &EntityId| {
            let utility = index.owner(id).unwrap_or(id);
            let name = index.name(utility);
            usage::operands_before_command(name).is_none()
                || place == Some(utility)
                || request.has(name, false)
        };
        return listed.iter().copied().filter(is_telling).collect();
    }
    if let Some(utility) = place {
        return with_members(index, request, utility, PLACED_MEMBERS);
    }
    let mut utilities = Vec::from_iter(named(index, request).into_iter().map(|it| it.0));
    utilities.retain(|&utility| is_asked_for(index, request, utility));
    // `docker ps` says more than `docker`, and comes later.
    let last = utilities.into_iter().rev().take(MAX_NAMED);
    let is_added = |&id: &EntityId| index.is_added(index.owner(id).unwrap_or(id));
    let mut chosen = Vec::from_iter(listed.iter().copied().filter(is_added));
    for id in last.flat_map(|it| with_members(index, request, it, NAMED_MEMBERS)) {
        if !chosen.contains(&id) {
            chosen.push(id);
        }
    }
    chosen
}

/// Whether a word of the request that is a rare utility's name means that utility.
fn is_asked_for(index: &Index, request: &ParsedRequest, utility: EntityId) -> bool {
    let name = index.name(utility);
    let program = name.split(' ').next().unwrap_or_default();
    let tokens = Vec::from_iter(request.tokens());
    let is_cued = tokens.windows(2).any(|it| is_in("use using via", it[0]) && it[1] == program)
        || request.text.contains(&format!("`{program}"));
    let is_file = request.folder.is_some_and(|it| it.has(program));
    !is_everyday(program)
        && !is_file
        && request.has(program, false)
        && (is_cued || !index.below(program).is_empty() || !is_english(index, program))
}

fn is_english(index: &Index, word: &str) -> bool {
    let spaced = format!(" {word} ");
    let uses = |&&utility: &&EntityId| {
        let mut entities = index.flags(utility).iter().chain([&utility]);
        !index.name(utility).contains(word)
            && entities.any(|&id| index.summary(id).contains(&spaced))
    };
    word.len() < 2 || index.utilities().iter().filter(uses).nth(ENGLISH_USES - 1).is_some()
}

/// A utility, and those of its flags and subcommands that best fit the request.
fn with_members(
    index: &Index,
    request: &ParsedRequest,
    utility: EntityId,
    count: usize,
) -> Vec<EntityId> {
    let subcommands = index.below(index.name(utility)).iter().map(|it| it.1);
    let members = Vec::from_iter(index.flags(utility).iter().copied().chain(subcommands));
    let mut chosen = vec![utility];
    for (rank, member) in best(index, request, &members, count).into_iter().enumerate() {
        chosen.push(member);
        if rank == 0 {
            chosen.extend(best(index, request, index.flags(member), SUBCOMMAND_FLAGS));
        }
    }
    chosen
}

/// Best first, and where words do not tell, in the order of the page.
fn best(index: &Index, request: &ParsedRequest, ids: &[EntityId], count: usize) -> Vec<EntityId> {
    let stems = |text: &str| {
        let content = words(text).filter(|word| !is_stop_word(&word.text));
        Vec::from_iter(content.map(|word| loose_stem(&word.text)))
    };
    let terms = stems(request.text);
    let document = |&id: &EntityId| {
        // A word of the name counts twice.
        let name = stems(index.name(id).rsplit(' ').next().unwrap_or_default());
        let own = [name.clone(), name, stems(index.summary(id))].concat();
        let matches = own.iter().filter_map(|stem| terms.iter().position(|it| it == stem));
        Document::new(matches, 1 + own.len())
    };
    let scores = bm25(terms.len(), &Vec::from_iter(ids.iter().map(document))).scores;
    let mut ranked = Vec::from_iter(ids.iter().copied().zip(scores));
    ranked.retain(|&(id, score)| score > 0.0 || !is_in("--help --version", index.name(id)));
    ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
    ranked.into_iter().take(count).map(|it| it.0).collect()
}

/// Each utility over its flags, and then a blank line.
pub fn print(index: &Index, listed: &[EntityId]) -> String {
    let mut utilities = Vec::new();
    for utility in listed.iter().map(|&id| index.owner(id).unwrap_or(id)) {
        if !utilities.contains(&utility) {
            utilities.push(utility);
        }
    }
    let mut text = String::new();
    for &utility in &utilities {
        text += &format!("{}\n", describe(index, utility, DESCRIPTION_WORDS));
        for &flag in listed.iter().filter(|&&id| index.owner(id) == Some(utility)) {
            text += &format!("  {}\n", describe(index, flag, DESCRIPTION_WORDS));
        }
    }
    text + if utilities.is_empty() { "" } else { "\n" }
}
