//! Checks on a language that is written as text.

use namebound_entity::{ChatOptions, Fit, Marked, Mention, Reader, TextGrammar};

use super::{INVENTED, Outcome, Sample, Subject, fail, odd_texts, skip, tolerate, warn};

/// How many entities a prompt is asked to list.
const LISTED: usize = 12;

pub(super) fn drafts(subject: &Subject, rules: &dyn TextGrammar) -> Outcome {
    let request = subject.any_request()?;
    let entities = &subject.catalog().entities;
    let listed = Vec::from_iter(0..entities.len().min(LISTED));
    let names = listed.iter().map(|&id| format!(" {}", entities[id].name));
    for draft in odd_texts().into_iter().chain(names).chain([String::new()]) {
        tolerate(rules.names(&request, &draft), &draft)?;
        tolerate(rules.fit(&request, &draft), &draft)?;
        tolerate(rules.finish(&request, &draft), &draft)?;
    }
    tolerate(rules.hints(&request), request.text())?;
    match tolerate(rules.fit(&request, ""), "")? {
        Some(Fit::Open) => {}
        Some(_) => {
            return fail("`fit` does not call the empty draft open, so nothing can be written");
        }
        None => return skip("the language refuses the request; give a sample in its form"),
    }
    for (reader, listed) in [(Reader::Pack, &[][..]), (Reader::Stock, &listed)] {
        let prompt = tolerate(rules.prompt(&request, listed, reader), request.text())?;
        if prompt.is_some_and(|prompt| prompt.ends_with([' ', '\t'])) {
            return warn("the prompt ends with a space; let the draft start with it, as tokens do");
        }
    }
    for options in [ChatOptions::LOCAL, ChatOptions::server(false)] {
        tolerate(rules.chat(&request, &listed, options), request.text())?;
    }
    Ok("odd drafts do no harm".into())
}

pub(super) fn round_trip(subject: &Subject, rules: &dyn TextGrammar, sample: &Sample) -> Outcome {
    let request = subject.request(&sample.request)?;
    let Marked { draft, mentions, .. } = rules.mark(&request, &sample.code)?;
    for start in draft.char_indices().map(|(end, _)| &draft[..end]) {
        if rules.fit(&request, start)? != Fit::Open {
            return fail(format!(
                "`fit` does not call {start:?} open, though it starts the sample"
            ));
        }
    }
    let rendered = rules.finish(&request, &draft)?;
    if let Err(error) = subject.grammar.check(&rendered.code) {
        return fail(format!("`finish` gives {:?}, and `check` says: {error}", rendered.code));
    }
    for Mention { entity, bytes } in mentions {
        let name = &subject.catalog().entities[entity].name;
        let before = &draft[..bytes.start];
        if draft[bytes.clone()] != *name {
            return fail(format!("`mark` takes {:?} for the name {name:?}", &draft[bytes]));
        }
        if !rules.names(&request, before)?.contains(&entity) {
            return fail(format!("`names` does not offer {name:?} after {before:?}"));
        }
        // The name is lengthened and not replaced, so that a flag stays a flag.
        let changed = format!("{before}{name}_{INVENTED}{}", &draft[bytes.end..]);
        if tolerate(rules.finish(&request, &changed), &changed)?.is_some() {
            return fail(format!("`finish` accepts {changed:?}; refuse any unknown name"));
        }
    }
    Ok(format!("through text: {}", rendered.code))
}
