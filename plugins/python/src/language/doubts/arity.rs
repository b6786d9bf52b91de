//! Calls whose arguments do not fit the definition in the project.

use namebound_entity::{EntityId, Mention};
use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;

use crate::language::header::Header;
use crate::language::members::Value;
use crate::language::scope::Scope;
use crate::language::verify::DEF;
use crate::schema::{self, kind, tag};

pub fn is_wrong(scope: &Scope, mentions: &[Mention], call: &ExprCall) -> bool {
    let end = usize::from(call.func.end()) - DEF.len();
    let Ok(at) = mentions.binary_search_by_key(&end, |it| it.bytes.end) else { return false };
    let Some((function, bound)) = callee(scope, mentions[at].entity, &call.func) else {
        return false;
    };
    let keywords = call.arguments.keywords.iter().map(|it| it.arg.as_deref());
    let keywords: Option<Vec<_>> = keywords.collect();
    let header = Header::read(schema::signature(&scope.project.catalog, function));
    match (keywords, header) {
        (Some(keywords), Ok(header)) if !call.arguments.args.iter().any(Expr::is_starred_expr) => {
            !fits(&header.plain_parameters, call.arguments.args.len() + bound, &keywords)
        }
        _ => false,
    }
}

/// The function that runs when `written` is called, and how many arguments Python adds.
fn callee(scope: &Scope, id: EntityId, written: &Expr) -> Option<(EntityId, usize)> {
    let project = &scope.project;
    let has = |name| project.entity(id).has_tag(name);
    if project.is(id, kind::CLASS) {
        return Some((project.members(id).get("__init__")?.entity()?, 1));
    }
    if !project.is_function(id) || [tag::PROPERTY, tag::SETTER, tag::OVERLOAD].into_iter().any(has)
    {
        return None;
    }
    let is_on_object = match written.as_attribute_expr().map(|it| &*it.value) {
        Some(Expr::Name(name)) => {
            scope.binding(&name.id).is_some_and(|it| it.value == Value::Receiver)
        }
        other => other.is_some_and(Expr::is_call_expr),
    };
    let is_bound = project.is(id, kind::METHOD)
        && !has(tag::STATIC_METHOD)
        && (is_on_object || has(tag::CLASS_METHOD));
    Some((id, usize::from(is_bound)))
}

fn fits(parameters: &[String], mut positional: usize, keywords: &[&str]) -> bool {
    let mut is_past_star = false;
    let mut matched = 0;
    for parameter in parameters.iter().filter(|it| *it != "/") {
        if parameter.starts_with("**") {
            matched = keywords.len();
        } else if parameter.starts_with('*') {
            is_past_star = true;
            positional = if parameter == "*" { positional } else { 0 };
        } else if positional > 0 && !is_past_star {
            positional -= 1;
        } else if keywords.contains(&parameter.split('=').next().unwrap_or_default()) {
            matched += 1;
        } else if !parameter.contains('=') {
            return false;
        }
    }
    positional == 0 && matched == keywords.len()
}
