//! The draft's form, `listPets(status="sold", limit=5)`, read as far as it goes.

use std::collections::BTreeMap;

use namebound_entity::{Catalog, Entity, EntityId};

use crate::document::{NUMBER, OPERATION, REQUIRED};

pub struct Api {
    pub entities: Vec<Entity>,
    /// Each operation's parameters.
    pub operations: BTreeMap<EntityId, Vec<EntityId>>,
}

pub struct Call {
    pub operation: EntityId,
    pub arguments: Vec<(EntityId, String)>,
}

/// Why a draft is not a whole call.
pub enum Stop {
    /// It ends early, and one of these names may come next.
    Short(Vec<EntityId>),
    Wrong(String),
}

impl Api {
    pub fn new(catalog: &Catalog) -> Self {
        let mut operations = BTreeMap::<_, Vec<_>>::new();
        for (id, entity) in catalog.entities.iter().enumerate() {
            if entity.kind == OPERATION {
                operations.insert(id, Vec::new());
            } else if let Some(siblings) = entity.parent.and_then(|it| operations.get_mut(&it)) {
                siblings.push(id);
            }
        }
        Self { entities: catalog.entities.clone(), operations }
    }

    /// The call that a draft starts with, and its length in bytes.
    ///
    /// One reader serves `names`, `fit` and `finish`, so that they cannot disagree.
    pub fn read(&self, draft: &str) -> Result<(Call, usize), Stop> {
        let mut rest = draft.strip_prefix(' ').unwrap_or(draft);
        let operation = self.name(&mut rest, self.operations.keys().copied().collect(), '(')?;
        let mut call = Call { operation, arguments: Vec::new() };
        while !rest.starts_with(')') {
            let unused = self.unused(&call);
            if !call.arguments.is_empty() {
                expect(&mut rest, if unused.is_empty() { ")" } else { ", " })?;
            }
            let parameter = self.name(&mut rest, unused, '=')?;
            call.arguments.push((parameter, self.value(&mut rest, parameter)?));
        }
        self.complete(&call).map_err(Stop::Wrong)?;
        Ok((call, draft.len() - rest.len() + 1))
    }

    pub fn unused(&self, call: &Call) -> Vec<EntityId> {
        let all = self.operations[&call.operation].iter().copied();
        all.filter(|id| call.arguments.iter().all(|(used, _)| used != id)).collect()
    }

    /// Checks that every value suits its parameter, and that none is missing.
    pub fn complete(&self, call: &Call) -> Result<(), String> {
        for (id, value) in &call.arguments {
            let Entity { name, values, .. } = &self.entities[*id];
            // In a path, these would lead to another resource.
            if ["", ".", ".."].contains(&&**value)
                || !values.is_empty() && !values.contains(value)
                || self.entities[*id].has_tag(NUMBER) && !value.parse().is_ok_and(f64::is_finite)
            {
                return Err(format!("{name} cannot be {value:?}"));
            }
        }
        match self.unused(call).into_iter().find(|&id| self.entities[id].has_tag(REQUIRED)) {
            Some(id) => Err(format!("{} is missing", self.entities[id].name)),
            None => Ok(()),
        }
    }

    /// Takes one of the names in `among`, and the mark after it.
    fn name(&self, rest: &mut &str, among: Vec<EntityId>, mark: char) -> Result<EntityId, Stop> {
        if rest.is_empty() {
            return Err(Stop::Short(among));
        }
        let (name, after) = rest.split_once(mark).map_or((*rest, None), |(a, b)| (a, Some(b)));
        let mut names = among.into_iter().map(|id| (id, &self.entities[id].name));
        let unknown = || Stop::Wrong(format!("the API has no {name:?} here"));
        let Some(after) = after else {
            let may_go_on = names.any(|(_, known)| known.starts_with(name));
            return Err(if may_go_on { Stop::Short(Vec::new()) } else { unknown() });
        };
        *rest = after;
        names.find(|(_, known)| *known == name).map(|(id, _)| id).ok_or_else(unknown)
    }

    /// Takes a number, or text in quotation marks.
    fn value(&self, rest: &mut &str, parameter: EntityId) -> Result<String, Stop> {
        let entity = &self.entities[parameter];
        let is_number = entity.has_tag(NUMBER);
        let quote = if is_number { "" } else { "\"" };
        expect(rest, quote)?;
        let belongs = |c: char| match is_number {
            true => c.is_ascii_digit() || "-.".contains(c),
            false => c != '"' && !c.is_control(),
        };
        let (value, after) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
        let suits = |known: &String| known == value || after.is_empty() && known.starts_with(value);
        if !entity.values.is_empty() && !entity.values.iter().any(suits)
            || value.is_empty() && !after.is_empty()
        {
            return Err(Stop::Wrong(format!("{} cannot be {value:?}", entity.name)));
        }
        *rest = after;
        expect(rest, quote)?;
        Ok(value.into())
    }
}

fn expect(rest: &mut &str, text: &str) -> Result<(), Stop> {
    match rest.strip_prefix(text) {
        Some(after) => *rest = after,
        None if text.starts_with(*rest) => return Err(Stop::Short(Vec::new())),
        None => return Err(Stop::Wrong(format!("{text:?} should come before {rest:?}"))),
    }
    Ok(())
}
