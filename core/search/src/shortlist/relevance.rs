//! How well each family accounts for each cue of a request.
//!
//! The weights were tuned on training questions alone.

use namebound_entity::{Likeness, Request};

use super::Shortlister;
use super::cues::{Cue, Resemblance};

/// A cue is worth one, and up to this much more for being rare in the catalog.
const RARITY: f32 = 0.7;
/// The share that is left to a word that no name has, and so may be no name at all.
const UNKNOWN: f32 = 0.8;
/// The share that is left to a word of phrasing, and to one that looks like a value, in a name.
const PHRASING: f32 = 0.3;
const LITERAL_NAME: f32 = 0.6;
/// What the kinds of [`Resemblance`] count for.
const KIN: f32 = 0.8;
const SHORT: f32 = 0.6;
const WITHIN: f32 = 0.6;
const SIMILAR: f32 = 1.1;
/// What a holder's name counts for beside a member's.
const HOLDER: f32 = 1.4;
/// The share that a name loses if the request has none of its other words.
const HOLDER_UNSAID: f32 = 0.4;
const MEMBER_UNSAID: f32 = 0.6;
/// What is left to a member that is at the end of a link, and so mostly repeats another's name.
const LINKED: f32 = 0.9;
/// What a match gains for each other word of the name that the request has too.
const PHRASE: f32 = 0.1;
/// What a stored value counts for, if the words look like one, do not, or are a number.
const LITERAL_VALUE: f32 = 1.2;
const PLAIN_VALUE: f32 = 0.8;
const NUMBER_VALUE: f32 = 0.3;
/// The share of that which is left to a typo, and to one word of a longer value.
const TYPO: f32 = 0.6;
const PART: f32 = 0.4;
/// What an entity of the last code counts for, which is more than any that is only named so.
const RECALLED: f32 = 2.0;
/// What a family gains for the logarithm of its neighbours, and loses for that of its members.
const CENTRALITY: f32 = 0.07;
const BREADTH: f32 = 0.1;

pub(super) struct Relevance<'a> {
    pub shortlister: &'a Shortlister,
    /// The families that account for any cue.
    pub touched: Vec<usize>,
    /// For each entity, the most that it does for any cue.
    pub of_entity: Vec<f32>,
    cues: usize,
    /// `[1 + touched, cues]`. The first row is zero.
    rows: Vec<f32>,
    row_of_family: Vec<usize>,
}

impl<'a> Relevance<'a> {
    pub fn new(shortlister: &'a Shortlister, request: &Request, cues: &[Cue]) -> Self {
        let families = &shortlister.families;
        let mut relevance = Self {
            shortlister,
            touched: Vec::new(),
            of_entity: vec![0.0; families.of.len()],
            cues: cues.len(),
            rows: vec![0.0; cues.len()],
            row_of_family: vec![0; families.all.len()],
        };
        let count = families.all.len() as f32 + 1.0;
        let worth = |cue: &Cue| {
            let rarity = (count / (cue.spread as f32 + 1.0)).ln() / count.ln();
            (1.0 + RARITY * rarity)
                * if cue.is_phrasing && !cue.is_literal { PHRASING } else { 1.0 }
        };
        let worths: Vec<f32> = cues.iter().map(worth).collect();
        relevance.add_names(cues, &worths);
        relevance.add_values(request, cues, &worths);
        relevance.add_recalled(request, cues, &worths);
        relevance
    }

    pub fn cues(&self) -> usize {
        self.cues
    }

    /// What a family does for each cue.
    pub fn row(&self, family: usize) -> &[f32] {
        &self.rows[self.row_of_family[family] * self.cues..][..self.cues]
    }

    /// How well a family would do alone.
    pub fn total(&self, family: usize) -> f32 {
        self.row(family).iter().sum()
    }

    /// How likely a family is to be asked about, against how likely it is to match by chance.
    pub fn prior(&self, family: usize) -> f32 {
        let family = &self.shortlister.families.all[family];
        CENTRALITY * (family.neighbours.len() as f32).ln_1p()
            - BREADTH * (family.members.len() as f32).ln_1p()
    }

    fn add_names(&mut self, cues: &[Cue], worths: &[f32]) {
        let Shortlister { families, lexicon } = self.shortlister;
        let mut said = vec![0.0_f32; lexicon.terms.len()];
        for &(term, like) in cues.iter().flat_map(|cue| &cue.likes) {
            said[term] = said[term].max(strength(like));
        }
        for (at, (cue, worth)) in cues.iter().zip(worths).enumerate() {
            let worth = worth * if cue.is_literal || cue.is_number { LITERAL_NAME } else { 1.0 };
            let worth = worth * if cue.spread == 0 { UNKNOWN } else { 1.0 };
            for &(term, like) in &cue.likes {
                for &name in &lexicon.terms[term].names {
                    let entity = lexicon.names[name].entity;
                    let holder = families.all[families.of[entity]].holder;
                    // A member's words that repeat its holder's go without saying.
                    let implied = if entity == holder { &[] } else { lexicon.terms_of(holder) };
                    let terms = lexicon.terms_of(name);
                    let others = terms.iter().filter(|&own| *own != term && !implied.contains(own));
                    let (heard, unsaid) = others.fold((0.0, 0.0), |sums, &own| {
                        (sums.0 + said[own], sums.1 + 1.0 - said[own])
                    });
                    let unsaid = unsaid / (1.0 + unsaid);
                    let fit = match (entity == holder, families.is_linked[entity]) {
                        (true, _) => HOLDER * (1.0 - HOLDER_UNSAID * unsaid),
                        (false, true) => LINKED * (1.0 - MEMBER_UNSAID * unsaid),
                        (false, false) => 1.0 - MEMBER_UNSAID * unsaid,
                    };
                    self.add(entity, at, worth * strength(like) * fit * (1.0 + PHRASE * heard));
                }
            }
        }
    }

    fn add_values(&mut self, request: &Request, cues: &[Cue], worths: &[f32]) {
        for found in request.values() {
            let share = match found.likeness {
                Likeness::Exact | Likeness::Spelling => 1.0,
                Likeness::Typo => TYPO,
                _ => PART,
            };
            for (at, (cue, worth)) in cues.iter().zip(worths).enumerate() {
                if cue.positions.iter().any(|position| found.words.contains(position)) {
                    let kind = match (cue.is_literal, cue.is_number) {
                        (true, _) => LITERAL_VALUE,
                        (false, true) => NUMBER_VALUE,
                        (false, false) => PLAIN_VALUE,
                    };
                    self.add(found.entity, at, worth * kind * share);
                }
            }
        }
    }

    /// A follow-up's last code names these very entities, and not others that are called alike.
    fn add_recalled(&mut self, request: &Request, cues: &[Cue], worths: &[f32]) {
        for mention in request.recalled() {
            let words = request.words_in(mention.bytes.clone());
            for (at, (cue, worth)) in cues.iter().zip(worths).enumerate() {
                if cue.positions.iter().any(|position| words.contains(position)) {
                    self.add(mention.entity, at, worth * RECALLED);
                }
            }
        }
    }

    fn add(&mut self, entity: usize, cue: usize, amount: f32) {
        let Some(&family) = self.shortlister.families.of.get(entity) else { return };
        if self.row_of_family[family] == 0 {
            self.touched.push(family);
            self.row_of_family[family] = self.touched.len();
            self.rows.resize(self.rows.len() + self.cues, 0.0);
        }
        let cell = &mut self.rows[self.row_of_family[family] * self.cues + cue];
        *cell = cell.max(amount);
        self.of_entity[entity] = self.of_entity[entity].max(amount);
    }
}

fn strength(like: Resemblance) -> f32 {
    match like {
        Resemblance::Same => 1.0,
        Resemblance::Kin => KIN,
        Resemblance::Short => SHORT,
        Resemblance::Within => WITHIN,
        Resemblance::Similar(cosine) => (SIMILAR * cosine).min(1.0),
    }
}
