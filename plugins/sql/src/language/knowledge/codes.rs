//! Puts the stored code in the place of the words for it.

use namebound_english::is_in;
use namebound_entity::{Entity, EntityId, Request};

use crate::cells::codes;
use crate::cells::truth;
use crate::language::{Expr, Kw, Literal, Role, Tables, number};
use crate::schema;
use crate::spelling::{self, ending};

/// Changes `test` if it compares a column that has codes with words for some of them.
pub fn decode(tables: &Tables, request: &Request, test: &mut Expr) {
    let Expr::Apply(head, operands) = test else { return };
    let is_equality = matches!(head, Kw::Equal | Kw::NotEqual | Kw::In);
    let is_order = head.role() == Role::Comparison || *head == Kw::Between;
    if !is_equality && !is_order && head.role() != Role::Pattern {
        return;
    }
    let subject = match &operands[0] {
        Expr::Apply(Kw::Lower | Kw::Upper | Kw::Trim, of) => &of[0],
        subject => subject,
    };
    let Some(id) = subject.column().filter(|&id| tables[id].has_tag(schema::CODED)) else { return };
    let column = Coded { id, entity: &tables[id], request };
    let found = Vec::from_iter(operands[1..].iter().map(|object| column.meant(object)));
    let takes_several = is_equality || !is_order;
    if found.iter().all(Vec::is_empty) || !takes_several && found.iter().any(|it| it.len() > 1) {
        return;
    }
    let mut decoded = vec![subject.clone()];
    for (object, codes) in operands[1..].iter().zip(found) {
        decoded.extend(codes.is_empty().then(|| object.clone()));
        decoded.extend(codes.into_iter().map(|code| column.literal(&code)));
    }
    *test = match *head {
        Kw::NotEqual if decoded.len() > 2 => Expr::apply(Kw::Not, [Expr::Apply(Kw::In, decoded)]),
        _ if takes_several && decoded.len() > 2 => Expr::Apply(Kw::In, decoded),
        pattern if pattern.role() == Role::Pattern => Expr::Apply(Kw::In, decoded),
        head => Expr::Apply(head, decoded),
    };
}

/// The codes of a column whose meaning is `typed`, or else is so but for its ending. There are none
/// if the column stores that very text.
pub fn codes_for(column: &Entity, typed: &str) -> Vec<String> {
    let codes = codes::of(column);
    if column.values.iter().chain(codes.keys()).any(|value| spelling::is_same(typed, value)) {
        return Vec::new();
    }
    let with_meaning = |fits: &dyn Fn(&String) -> bool| {
        let meant = codes.iter().filter(|(_, meanings)| meanings.iter().any(fits));
        Vec::from_iter(meant.map(|(code, _)| code.clone()))
    };
    let forms = ending::other_forms(&spelling::bare(typed));
    match with_meaning(&|meaning| spelling::is_same(typed, meaning)) {
        none if none.is_empty() => with_meaning(&|it| forms.contains(&spelling::bare(it))),
        same => same,
    }
}

struct Coded<'a> {
    id: EntityId,
    entity: &'a Entity,
    request: &'a Request,
}

impl Coded<'_> {
    /// The codes that a literal stands for, or none if it is to stay.
    fn meant(&self, object: &Expr) -> Vec<String> {
        match object {
            Expr::Literal(Literal::Text(words)) => {
                codes_for(self.entity, self.request.slice(words.clone()).unwrap_or_default())
            }
            Expr::Literal(Literal::Keyword(keyword)) => self.guessed(*keyword),
            _ => Vec::new(),
        }
    }

    /// A pack may write a constant of its own for a word, as `1` or `'F'`. It cannot know the
    /// codes, so the one that the request mentions takes the constant's place.
    fn guessed(&self, keyword: Kw) -> Vec<String> {
        let request = self.request;
        let glossed = codes_for(self.entity, keyword.gloss());
        if matches!(keyword, Kw::CodeF | Kw::CodeM) && !glossed.is_empty() {
            return glossed;
        }
        let is_typed = |at| number::read(request, at, None).as_deref() == Some(keyword.text());
        let is_constant = matches!(keyword.role(), Role::Whole | Role::Code)
            || matches!(keyword, Kw::True | Kw::False);
        // "Not shipped" may be the very reason for another constant.
        let is_denied = (request.words().take(request.typed_len()))
            .any(|it| is_in("not no non t never except other without", &it.to_lowercase()));
        if !is_constant || is_denied || (0..request.typed_len()).any(is_typed) {
            return Vec::new();
        }
        let matches = request.values().iter().filter(|found| found.entity == self.id);
        let matches = matches.filter(|found| found.words.end <= request.typed_len());
        let typed = matches.filter_map(|found| request.slice(found.words.clone()));
        let mut mentioned = Vec::from_iter(typed.map(|typed| codes_for(self.entity, typed)));
        mentioned.retain(|codes| !codes.is_empty());
        mentioned.dedup();
        mentioned.pop().filter(|_| mentioned.is_empty()).unwrap_or_default()
    }

    fn literal(&self, code: &str) -> Expr {
        match truth::meaning(code).filter(|_| truth::is_yes_no(self.entity)) {
            Some(truth) => Expr::constant(if truth { Kw::True } else { Kw::False }),
            None if number::is_plain(code) => Expr::Literal(Literal::DeclaredNumber(code.into())),
            None => Expr::Literal(Literal::DeclaredText(code.into())),
        }
    }
}
