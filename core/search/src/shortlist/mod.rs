//! Choosing the few entities of a large catalog that a request may be about.
//!
//! The [`cues`] of a request are looked up in a [`lexicon`] of names. That gives [`relevance`] for
//! [`families`], which grow into [`clusters`] along their links, and [`fill`] makes a list of each.

mod clusters;
mod cues;
mod families;
mod fill;
mod lexicon;
mod relevance;

use namebound_entity::{Catalog, EntityId, Request};

use self::families::Families;
use self::lexicon::Lexicon;
use self::relevance::Relevance;
use crate::{Error, Result};

/// The most shortlists that a request gets.
const MOST_RIVALS: usize = 6;
/// A cluster whose score is lower by this much is e times less likely to be what was meant.
const TEMPERATURE: f32 = 0.35;

/// Gives a lower-case word a unit vector, such that related words have a large dot product.
/// With `None`, words are compared by their spelling alone.
pub type Embed<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<f32>>>;

/// One part of a catalog that a request may be about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shortlist {
    /// What the retriever weighs, in catalog order. It has the parent of each.
    pub entities: Vec<EntityId>,
    /// What the language is bound to, in catalog order: `entities`, the siblings that were left
    /// out, and the holders that tie two listed ones together, with their members.
    pub scope: Vec<EntityId>,
    /// The entity that it was grown from.
    pub lead: EntityId,
    /// How likely it is to be the part that was meant. A request's shares add up to one.
    pub share: f32,
}

impl Shortlist {
    /// A catalog of up to this many entities is weighed whole.
    pub const THRESHOLD: usize = 160;
    /// The most [`entities`](Self::entities), unless one alone has more ancestors.
    pub const LARGEST: usize = 130;
}

/// A catalog's names and links, indexed so that a request touches little of them.
pub struct Shortlister {
    families: Families,
    lexicon: Lexicon,
}

impl Shortlister {
    /// Indexes a valid catalog that has entities, in time linear in its size. `embed` is called once for a distinct word.
    pub fn new(catalog: &Catalog, embed: Embed) -> Result<Self> {
        let families = Families::new(catalog);
        Ok(Self { lexicon: Lexicon::new(catalog, &families, embed)?, families })
    }

    /// At least one shortlist, likeliest first. `catalog` and `embed` are those that it was made with.
    pub fn shortlists(
        &self,
        catalog: &Catalog,
        request: &Request,
        embed: Embed,
    ) -> Result<Vec<Shortlist>> {
        if catalog.entities.len() != self.families.of.len() {
            return Err(Error::ForeignIndex);
        }
        let cues = cues::read(request, &self.lexicon, embed)?;
        Ok(self.rivals(catalog, &Relevance::new(self, request, &cues)))
    }

    fn rivals(&self, catalog: &Catalog, relevance: &Relevance) -> Vec<Shortlist> {
        let clusters = clusters::find(relevance);
        let mut lists = Vec::<Shortlist>::new();
        for cluster in &clusters {
            let holders = || cluster.families.iter().map(|&it| self.families.all[it].holder);
            let has_it = |list: &Shortlist| holders().all(|id| list.entities.contains(&id));
            if lists.len() < MOST_RIVALS && !lists.iter().any(has_it) {
                let share = ((cluster.score - clusters[0].score) / TEMPERATURE).exp();
                lists.push(Shortlist {
                    share,
                    ..fill::shortlist(catalog, relevance, &cluster.families)
                });
            }
        }
        let total: f32 = lists.iter().map(|list| list.share).sum();
        lists.iter_mut().for_each(|list| list.share /= total);
        lists
    }

    /// Whether a member of either family has no link and is named after the other, as an
    /// undeclared key is.
    fn may_be_linked(&self, one: usize, other: usize) -> bool {
        let families = &self.families;
        let lexicon = &self.lexicon;
        let has = |entity, name: &[usize]| {
            name.iter().all(|term| lexicon.terms_of(entity).contains(term))
        };
        [(one, other), (other, one)].into_iter().any(|(from, to)| {
            let from = &families.all[from];
            let name = lexicon.terms_of(families.all[to].holder);
            !has(from.holder, name)
                && from.members.iter().any(|&it| !families.is_linked[it] && has(it, name))
        })
    }
}
