//! A shortlist as a small catalog of its own, with a grammar to match.

use namebound_entity::{Catalog, EntityId, Grammar, Mask, Rendered, Request, Result, Token};

use crate::{Job, Outcome, Shortlist};

/// Some entities of a catalog, numbered afresh, and the links among them.
///
/// `ids` are in order. An entity whose parent is not among them has none.
pub(crate) fn catalog(whole: &Catalog, ids: &[EntityId]) -> Catalog {
    let mut part = Catalog::new(&whole.language);
    part.properties = whole.properties.clone();
    for &id in ids {
        let mut entity = whole.entities[id].clone();
        entity.parent = entity.parent.and_then(|parent| place(ids, parent));
        entity
            .links
            .retain_mut(|link| place(ids, link.target).map(|at| link.target = at).is_some());
        part.push(entity);
    }
    part
}

/// A request with only the values that are stored under `ids`, numbered as in [`catalog`].
pub(crate) fn request(whole: &Request, ids: &[EntityId]) -> Request {
    let values = whole.values().iter().filter_map(|found| {
        let entity = place(ids, found.entity)?;
        let mut found = found.clone();
        found.entity = entity;
        Some(found)
    });
    let part = Request::new(whole.text()).with_place(whole.place().map(str::to_owned));
    part.with_values(values.collect())
}

fn place(ids: &[EntityId], id: EntityId) -> Option<usize> {
    ids.binary_search(&id).ok()
}

/// A grammar whose entity tokens are places in a shortlist.
///
/// Masks and rendering come from the language as bound to the list's scope, so they cost the same
/// in a catalog of any size. The check is the whole catalog's.
pub(crate) struct Narrowed<'a> {
    list: &'a Shortlist,
    whole: &'a dyn Grammar,
    scoped: Box<dyn Grammar>,
    /// The request as `scoped` numbers its values.
    request: Request,
    /// For each listed entity, its place in the scope.
    places: Vec<usize>,
}

impl<'a> Narrowed<'a> {
    pub fn new(job: &Job<'a>, whole: &Catalog, list: &'a Shortlist) -> Result<Self> {
        Ok(Self {
            list,
            whole: job.grammar,
            scoped: job.language.bind(&catalog(whole, &list.scope))?,
            request: request(job.request, &list.scope),
            places: list.entities.iter().filter_map(|&id| place(&list.scope, id)).collect(),
        })
    }

    /// Gives an outcome the ids of the whole catalog, which has `count` entities.
    pub fn widen(&self, mut outcome: Outcome, count: usize) -> Outcome {
        let listed = &self.list.entities;
        for candidate in &mut outcome.candidates {
            candidate.tokens = renumbered(&candidate.tokens, listed);
            candidate.reasons.iter_mut().for_each(|reason| reason.renumber(listed));
        }
        outcome.attention.iter_mut().flatten().for_each(|(id, _)| *id = listed[*id]);
        outcome.explain();
        let scores = std::mem::replace(&mut outcome.entity_scores, vec![0.0; count]);
        listed.iter().zip(scores).for_each(|(&id, score)| outcome.entity_scores[id] = score);
        outcome.shortlist = listed.clone();
        outcome
    }
}

impl Grammar for Narrowed<'_> {
    fn allowed(&self, _: &Request, prefix: &[Token]) -> Result<Mask> {
        let mask = self.scoped.allowed(&self.request, &renumbered(prefix, &self.places))?;
        let listed = mask.tokens().filter_map(|token| match token {
            Token::Entity(id) => place(&self.places, id).map(Token::Entity),
            other => Some(other),
        });
        Ok(listed.collect())
    }

    /// The result names entities by their ids in the whole catalog, since it may add unlisted ones.
    fn render(&self, _: &Request, tokens: &[Token]) -> Result<Rendered> {
        let mut rendered = self.scoped.render(&self.request, &renumbered(tokens, &self.places))?;
        let in_whole = |places: &[EntityId]| {
            places.iter().filter_map(|&at| self.list.scope.get(at).copied()).collect()
        };
        rendered.entities = in_whole(&rendered.entities);
        rendered.rivals.iter_mut().for_each(|rival| rival.entities = in_whole(&rival.entities));
        Ok(rendered)
    }

    fn check(&self, code: &str) -> Result<()> {
        self.whole.check(code)
    }
}

fn renumbered(tokens: &[Token], ids: &[EntityId]) -> Vec<Token> {
    let renumber = |&token: &Token| match token {
        Token::Entity(at) => Token::Entity(ids[at]),
        other => other,
    };
    tokens.iter().map(renumber).collect()
}
