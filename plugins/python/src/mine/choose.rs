//! Chooses a project's targets so that none needs another, since all are removed together.

use std::collections::{BTreeSet, HashMap};

use super::file::{File, Function};
use super::index::Index;
use super::{Hash, Project, hash};
use crate::dotted::last_part;
use crate::location::with_slashes;

pub(super) struct Candidate<'a> {
    pub file: &'a File,
    pub function: &'a Function,
    /// `app/orders.py::Cart.total`
    pub place: String,
    pub rank: Hash,
    needs: Vec<Mention<'a>>,
}

/// Types are unknown, so a mention stands for everything in the project that has its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention<'a> {
    Bare(&'a str),
    AfterDot(&'a str),
}

/// The functions that qualify, in the order of their ranks. `copies` counts each body everywhere.
pub(super) fn candidates<'a>(
    project: &'a Project,
    copies: &HashMap<Hash, usize>,
) -> Vec<Candidate<'a>> {
    let index = Index::new(&project.files);
    let mut candidates = Vec::new();
    for file in &project.files {
        for function in &file.functions {
            if copies[&function.body] == 1 && index.calls_within_project(file, function) {
                let place = format!("{}::{}", with_slashes(&file.path), function.qualified_name());
                let rank = hash(&format!("{}/{place}", project.place.name));
                let needs = needs(&index, file, function);
                candidates.push(Candidate { file, function, place, rank, needs });
            }
        }
    }
    candidates.sort_by_key(|candidate| candidate.rank);
    candidates
}

fn needs<'a>(index: &Index<'a>, file: &'a File, function: &'a Function) -> Vec<Mention<'a>> {
    let usage = &function.usage;
    let names = usage.names.difference(&usage.locals);
    // An import may have renamed it.
    let originals = names.clone().chain(&usage.calls);
    let originals = originals.filter_map(|name| Some(index.resolve_in(file, function, name)?.name));
    let own_class = usage.calls.contains("cls").then(|| last_part(&function.class));
    let bare = names.map(String::as_str).chain(originals).chain(own_class).map(Mention::Bare);
    bare.chain(usage.attributes.iter().map(|name| Mention::AfterDot(name))).collect()
}

impl<'a> Candidate<'a> {
    /// What would be missing, or would have lost its parameters, without this function.
    fn provides(&self) -> Vec<Mention<'a>> {
        let Function { class, name, usage, .. } = self.function;
        let mut provides = vec![Mention::AfterDot(name)];
        let Some(definition) = self.file.definitions.get(class) else {
            provides.push(Mention::Bare(name));
            return provides;
        };
        if name == "__init__" || name == "__new__" {
            provides.extend([Mention::Bare(last_part(class)), Mention::AfterDot(last_part(class))]);
        }
        let attributes = usage.assigned_attributes.difference(&definition.lasting_attributes);
        provides.extend(attributes.map(|name| Mention::AfterDot(name)));
        provides
    }
}

/// At most `most` of the candidates, of which none needs what another provides.
pub(super) fn targets(candidates: Vec<Candidate>, most: usize) -> Vec<Candidate> {
    let is_chosen = independent_set(conflicts(&candidates));
    let chosen = candidates.into_iter().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen);
    let mut targets: Vec<_> = chosen.map(|(candidate, _)| candidate).take(most).collect();
    targets.sort_by_key(|target| (&target.file.path, target.function.excerpt.lines.start));
    targets
}

/// For each candidate, those that cannot be targets beside it.
fn conflicts(candidates: &[Candidate]) -> Vec<BTreeSet<usize>> {
    let mut providers = HashMap::<_, Vec<_>>::new();
    for (position, candidate) in candidates.iter().enumerate() {
        for mention in candidate.provides() {
            providers.entry(mention).or_default().push(position);
        }
    }
    let mut conflicts = vec![BTreeSet::new(); candidates.len()];
    for (user, candidate) in candidates.iter().enumerate() {
        let needed = candidate.needs.iter().filter_map(|it| providers.get(it)).flatten();
        for &provider in needed.filter(|&&provider| provider != user) {
            conflicts[user].insert(provider);
            conflicts[provider].insert(user);
        }
    }
    conflicts
}

/// Again and again takes the node with the fewest neighbours left, and drops those neighbours.
fn independent_set(mut neighbours: Vec<BTreeSet<usize>>) -> Vec<bool> {
    let mut is_chosen = vec![false; neighbours.len()];
    let mut queue: BTreeSet<_> = neighbours.iter().map(BTreeSet::len).zip(0..).collect();
    while let Some((_, chosen)) = queue.pop_first() {
        is_chosen[chosen] = true;
        for dropped in std::mem::take(&mut neighbours[chosen]) {
            queue.remove(&(neighbours[dropped].len(), dropped));
            for other in std::mem::take(&mut neighbours[dropped]) {
                if queue.remove(&(neighbours[other].len(), other)) {
                    neighbours[other].remove(&dropped);
                    queue.insert((neighbours[other].len(), other));
                }
            }
        }
    }
    is_chosen
}
