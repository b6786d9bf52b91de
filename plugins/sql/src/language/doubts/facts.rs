//! What a query holds, at any depth.

use namebound_english::loose_stem;
use namebound_entity::{EntityId, Rendered, Token, name_words};

use crate::language::{Expr, Kw, Query, Role, Select};

/// How the dialects ask for the present.
const CLOCKS: [&str; 4] = ["'now'", "now(", "current_date", "curdate("];

pub struct Facts<'a> {
    pub keywords: Vec<Kw>,
    /// The tables and columns that the tokens name, once each.
    pub chosen: Vec<EntityId>,
    /// Those, and the ones that joins added.
    pub entities: Vec<EntityId>,
    pub selects: Vec<&'a Select>,
    /// Every operator, function and test, with its operands.
    pub calls: Vec<(Kw, &'a [Expr])>,
    pub reads_clock: bool,
}

impl<'a> Facts<'a> {
    pub fn new(tokens: &[Token], query: &'a Query, rendered: &Rendered) -> Self {
        let code = rendered.code.to_lowercase();
        let selects = query.all_selects();
        let calls =
            selects.iter().flat_map(|select| select.parts()).filter_map(|expr| match expr {
                Expr::Apply(keyword, operands) => Some((*keyword, &operands[..])),
                _ => None,
            });
        let mut facts = Self {
            keywords: Vec::new(),
            chosen: Vec::new(),
            entities: rendered.entities.clone(),
            calls: calls.collect(),
            selects,
            reads_clock: CLOCKS.iter().any(|clock| code.contains(clock)),
        };
        for token in tokens {
            match *token {
                Token::Keyword(index) => facts.keywords.extend(Kw::ALL.get(index)),
                Token::Entity(id) if !facts.chosen.contains(&id) => facts.chosen.push(id),
                _ => {}
            }
        }

        let implied = facts.keywords.iter().flat_map(|&keyword| implied_by(keyword));
        facts.keywords.extend(Vec::from_iter(implied));
        facts
    }

    pub fn has(&self, keywords: &[Kw]) -> bool {
        keywords.iter().any(|keyword| self.keywords.contains(keyword))
    }

    /// Whether a stem is of a word that names one of its windows, buckets or stretches of time.
    pub fn spells(&self, stem: &str) -> bool {
        let heads = self.calls.iter().map(|call| call.0).chain(self.keywords.iter().copied());
        let mut named = heads.filter(|head| {
            head.is_span()
                || matches!(head.role(), Role::Window | Role::Bucket | Role::ToDate | Role::Ago)
        });
        named.any(|head| {
            let others = match head.role() {
                Role::ToDate => "wtd mtd qtd ytd",
                _ if head.follows_time() => "wow mom qoq yoy",
                _ if head.role() == Role::Bucket || head == Kw::Tile => "put split segment",
                _ => "",
            };
            let words = name_words(&format!("{} {} {others}", head.text(), head.gloss()));
            words.iter().any(|word| loose_stem(word) == stem)
        })
    }

    /// The calls that test their first operand.
    pub fn tests(&self) -> impl Iterator<Item = (Kw, &'a [Expr])> {
        self.calls.iter().copied().filter(|&(keyword, _)| is_test(keyword))
    }

    /// The values that are compared by size, sorted, or searched for their extremes.
    pub fn ranked(&self) -> impl Iterator<Item = &'a Expr> {
        let is_ranking = |keyword| is_by_size(keyword) || matches!(keyword, Kw::Min | Kw::Max);
        let compared = self.calls.iter().filter(move |call| is_ranking(call.0));
        let sorted = self.selects.iter().flat_map(|select| &select.order);
        compared.filter_map(|call| call.1.first()).chain(sorted.map(|key| &key.value))
    }
}

/// The plainer keywords whose work a keyword does, and so whose words it answers.
fn implied_by(keyword: Kw) -> &'static [Kw] {
    use Kw::*;
    match keyword {
        Each | Per => &[GroupBy],
        Rank | Tile => &[OrderBy, Desc],
        RankLowest | Previous => &[OrderBy],
        RunningTotal => &[OrderBy, Sum],
        MovingAverage => &[OrderBy, Avg],
        Change => &[OrderBy, Minus],
        PercentChange => &[OrderBy, Minus, Divide],
        PercentOfTotal | ShareOfTotal => &[Sum, Divide],
        Bucket => &[OrderBy],
        Bands => &[OrderBy, Less, AtLeast],
        _ if keyword.is_span() => &[DaysBetween],
        _ => &[],
    }
}

pub fn is_test(keyword: Kw) -> bool {
    matches!(keyword.role(), Role::Comparison | Role::Pattern)
        || matches!(keyword, Kw::In | Kw::Between | Kw::IsNull | Kw::IsNotNull)
}

pub fn is_by_size(test: Kw) -> bool {
    matches!(test, Kw::Less | Kw::AtMost | Kw::Greater | Kw::AtLeast | Kw::Between)
}

/// The columns within a value.
pub fn columns(value: &Expr) -> Vec<EntityId> {
    value.parts().filter_map(Expr::column).collect()
}

/// Whether a value holds words of the request.
pub fn is_copied(value: &Expr) -> bool {
    value.holds(|it| it.words().is_some())
}
