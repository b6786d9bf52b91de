//! Checks on a language that is written in tokens.

use std::mem::discriminant;

use namebound_entity::{ErrorKind, Request, Token};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::{INVENTED, Outcome, Sample, Subject, fail, tolerate, warn};

const WALKS: usize = 100;
const LONGEST_WALK: usize = 60;

pub(super) fn are_written(subject: &Subject) -> bool {
    let first = subject.grammar.allowed(&Request::new("any"), &[]);
    !first.is_err_and(|error| error.kind == ErrorKind::Unsupported)
}

/// Follows the mask at random, as a bad model would.
pub(super) fn walks(subject: &Subject) -> Outcome {
    let request = subject.any_request()?;
    let grammar = subject.grammar;
    let mut random = StdRng::seed_from_u64(1);
    let mut accepted = 0;
    if grammar.allowed(&request, &[])?.tokens().next().is_none() {
        return fail("`allowed` gives no first token");
    }
    for _ in 0..WALKS {
        let Some(tokens) = walk(subject, &request, &mut random)? else { continue };
        let shown = format!("{tokens:?}");
        if let Some(rendered) = tolerate(grammar.render(&request, &tokens), &shown)? {
            accepted += usize::from(tolerate(grammar.check(&rendered.code), &shown)?.is_some());
        }
    }
    match accepted {
        0 => {
            warn(format!("none of {WALKS} random walks gave valid code; check the entities' kinds"))
        }
        _ => Ok(format!("{accepted} of {WALKS} random walks gave valid code")),
    }
}

/// `None` if it comes to no end.
fn walk(subject: &Subject, request: &Request, random: &mut StdRng) -> Outcome<Option<Vec<Token>>> {
    let mut tokens = Vec::new();
    while tokens.len() < LONGEST_WALK {
        let mask = subject.grammar.allowed(request, &tokens)?;
        if mask != subject.grammar.allowed(request, &tokens)? {
            return fail(format!("`allowed` gave two masks after {tokens:?}; keep no state in it"));
        }
        if mask.allows(Token::End) {
            return Ok(Some(tokens));
        }
        // Each kind is as likely as another, or a large catalog would crowd out the keywords.
        let options = Vec::from_iter(mask.tokens());
        let kinds = Vec::from_iter(options.chunk_by(|a, b| discriminant(a) == discriminant(b)));
        match kinds.choose(random).and_then(|kind| kind.choose(random)) {
            Some(&token) => tokens.push(token),
            None => break,
        }
    }
    Ok(None)
}

pub(super) fn round_trip(subject: &Subject, Sample { request, code }: &Sample) -> Outcome {
    let request = subject.request(request)?;
    let grammar = subject.grammar;
    let tokens = grammar.encode(&request, code)?;
    for (at, &token) in tokens.iter().chain([&Token::End]).enumerate() {
        if !grammar.allowed(&request, &tokens[..at])?.allows(token) {
            return fail(format!(
                "`encode` gives {token:?} at step {at}, and `allowed` forbids it"
            ));
        }
    }
    let rendered = grammar.render(&request, &tokens)?;
    if let Err(error) = grammar.check(&rendered.code) {
        return fail(format!("`render` gives {:?}, and `check` says: {error}", rendered.code));
    }
    let names = rendered.entities.iter().map(|&id| &subject.catalog().entities[id].name);
    for name in names {
        // Of a name that stands there twice, one may be a literal, which may be anything.
        if let [(at, _)] = Vec::from_iter(rendered.code.match_indices(&**name))[..] {
            let mut changed = rendered.code.clone();
            changed.replace_range(at..at + name.len(), INVENTED);
            if tolerate(grammar.check(&changed), &changed)?.is_some() {
                return fail(format!("`check` accepts {changed:?}; refuse any unknown name"));
            }
        }
    }
    Ok(format!("through tokens: {}", rendered.code))
}
