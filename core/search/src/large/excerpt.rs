//! A shortlist as a small catalog of its own, with a grammar to match.

use std::sync::Arc;

use namebound_entity::{
    Catalog, EntityId, EntitySource, Grammar, Mask, Rendered, Request, Result, Token,
};

use super::LargeIndex;
use crate::pair::Pair;
use crate::{BoundRequest, Index, Shortlist};

/// A request's catalog and grammar, cut down to one shortlist.
///
/// As a grammar, its entity tokens are positions in the list. Masks, rendering and the check come
/// from the language as bound to the list's scope, so they cost the same in a catalog of any size.
pub(crate) struct Excerpt {
    list: Shortlist,
    index: Index,
    /// The request as the list numbers its values.
    request: Request,
    scoped: Box<dyn Grammar>,
    /// The request as `scoped` numbers its values.
    scoped_request: Request,
    /// For each listed entity, its position in the scope.
    positions: Vec<usize>,
}

impl Excerpt {
    pub async fn new(
        bound: &BoundRequest<'_>,
        list: &Shortlist,
        pair: &dyn Pair,
    ) -> crate::Result<Self> {
        let LargeIndex { cache, .. } = bound.index.get()?;
        let source = &*bound.index.source;
        Ok(Self {
            list: list.clone(),
            index: pair.index(Arc::new(excerpt(source, &list.entities)?), cache).await?,
            request: bound.request.renumbered(|id| position(&list.entities, id)),
            scoped: bound.language.bind(&excerpt(source, &list.scope)?)?,
            scoped_request: bound.request.renumbered(|id| position(&list.scope, id)),
            positions: list.entities.iter().filter_map(|&id| position(&list.scope, id)).collect(),
        })
    }

    /// The request that it was made for, about the shortlist alone.
    pub fn narrow<'b>(&'b self, bound: BoundRequest<'b>) -> BoundRequest<'b> {
        BoundRequest {
            request: &self.request,
            index: &self.index,
            grammar: self,
            picks: None,
            whole_ids: Some(&self.list.entities),
            ..bound
        }
    }
}

/// Some entities of a source, numbered afresh, and the links among them.
///
/// `ids` are in order. An entity whose parent is not among them has none.
pub(crate) fn excerpt(source: &dyn EntitySource, ids: &[EntityId]) -> Result<Catalog> {
    let mut entities = source.details(ids)?;
    for entity in &mut entities {
        entity.parent = entity.parent.and_then(|parent| position(ids, parent));
        entity
            .links
            .retain_mut(|link| position(ids, link.target).map(|at| link.target = at).is_some());
    }
    Ok(source.catalog().with_entities(entities))
}

fn position(ids: &[EntityId], id: EntityId) -> Option<usize> {
    ids.binary_search(&id).ok()
}

impl Grammar for Excerpt {
    fn allowed(&self, _: &Request, prefix: &[Token]) -> Result<Mask> {
        let mask =
            self.scoped.allowed(&self.scoped_request, &renumbered(prefix, &self.positions))?;
        let listed = mask.tokens().filter_map(|token| match token {
            Token::Entity(id) => position(&self.positions, id).map(Token::Entity),
            other => Some(other),
        });
        Ok(listed.collect())
    }

    /// The result names entities by their ids in the whole catalog, since it may add unlisted ones.
    fn render(&self, _: &Request, tokens: &[Token]) -> Result<Rendered> {
        let mut rendered =
            self.scoped.render(&self.scoped_request, &renumbered(tokens, &self.positions))?;
        let in_whole = |positions: &[EntityId]| {
            positions.iter().filter_map(|&at| self.list.scope.get(at).copied()).collect()
        };
        rendered.entities = in_whole(&rendered.entities);
        rendered.rivals.iter_mut().for_each(|rival| rival.entities = in_whole(&rival.entities));
        Ok(rendered)
    }

    fn check(&self, code: &str) -> Result<()> {
        self.scoped.check(code)
    }
}

fn renumbered(tokens: &[Token], ids: &[EntityId]) -> Vec<Token> {
    let renumber = |&token: &Token| match token {
        Token::Entity(at) => Token::Entity(ids[at]),
        other => other,
    };
    tokens.iter().map(renumber).collect()
}
