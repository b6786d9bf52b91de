//! Checks on opening a source, its catalog and its stored values.

use std::collections::HashSet;
use std::thread;

use namebound_entity::{Catalog, EntitySource, ErrorKind, Likeness, Options, Plugin, Request};

use super::{INVENTED, Outcome, fail, odd_texts, tolerate, warn};

const THREADS: usize = 4;
/// How many of a catalog's names and values are looked up.
const LOOKED_UP: usize = 20;

pub(super) fn bad_locations(plugin: &dyn Plugin, options: &Options) -> Outcome {
    for location in odd_texts().map(|text| format!("{INVENTED}/{text}")) {
        tolerate(plugin.open(&location, options), &location)?;
    }
    match plugin.open(&format!("{INVENTED}/{INVENTED}"), options) {
        Err(error) if error.kind == ErrorKind::Fault => Err(error.into()),
        Err(error) if error.message.trim().is_empty() => fail("an error has no text; say why"),
        Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Unsupported) => {
            Ok("a missing one is refused".into())
        }
        Err(error) => warn(format!("a missing one gives {:?}, and not NotFound", error.kind)),
        Ok(_) => warn("a missing one opens; refuse it, so that a typo is noticed"),
    }
}

pub(super) struct Opening<'a> {
    pub plugin: &'a dyn Plugin,
    pub location: &'a str,
    pub options: &'a Options,
}

impl Opening<'_> {
    pub fn open(&self) -> Outcome<(Box<dyn EntitySource>, String)> {
        let stamp = || std::fs::metadata(self.location).and_then(|file| file.modified()).ok();
        let before = stamp();
        let source = self.plugin.open(self.location, self.options)?;
        if stamp() != before {
            return fail("opening the location changed it; only read it");
        }
        let Catalog { entities, warnings, .. } = source.catalog();
        let detail = format!("entities: {}, warnings: {}", entities.len(), warnings.len());
        Ok((source, detail))
    }

    pub fn unknown_option(&self) -> Outcome {
        let options = self.options.clone().with(INVENTED, "1");
        match tolerate(self.plugin.open(self.location, &options), INVENTED)? {
            Some(_) => warn("an unknown one is ignored; refuse it, so that a typo is noticed"),
            None => Ok("an unknown one is refused".into()),
        }
    }

    /// Several threads open the location and ask `source` at once, and drop what they opened.
    pub fn on_threads(&self, source: &dyn EntitySource) -> Outcome {
        let request = Request::new(known_words(source.catalog()).join(" "));
        let expected = source.lookup(&request);
        let work = || {
            if self.plugin.open(self.location, self.options)?.catalog() != source.catalog() {
                return fail(
                    "the location gave another catalog this time; fix the order of entities",
                );
            }
            if source.lookup(&request) != expected {
                return fail("a request gave other values this time; keep no state in `lookup`");
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers = Vec::from_iter((0..THREADS).map(|_| scope.spawn(work)));
            let outcomes = Vec::from_iter(workers.into_iter().map(|worker| worker.join()));
            outcomes.into_iter().try_for_each(|it| it.unwrap_or_else(|_| fail("a thread panicked")))
        })?;
        Ok(format!("{THREADS} at once get the same results"))
    }
}

pub(super) fn catalog(catalog: &Catalog) -> Outcome {
    if catalog.entities.is_empty() {
        return fail("it has no entities, so no code can be written");
    }
    let mut seen = HashSet::new();
    let mut repeated = None;
    for (id, entity) in catalog.entities.iter().enumerate() {
        if entity.name.trim().is_empty() {
            return fail(format!("entity {id} has no name"));
        }
        if entity.kind.is_empty() {
            return fail(format!("entity {id} ({:?}) has no kind", entity.name));
        }
        if !seen.insert((entity.parent, &entity.kind, &entity.name)) {
            repeated.get_or_insert(id);
        }
    }
    match repeated.map(|id| catalog.qualified_name(id)) {
        Some(name) => {
            warn(format!("{name:?} is there twice, and a model cannot tell which is meant"))
        }
        None => Ok("every entity has a kind, and a name of its own".into()),
    }
}

pub(super) fn lookup(source: &dyn EntitySource) -> Outcome {
    let mut count = 0;
    for text in odd_texts().into_iter().chain(known_words(source.catalog())) {
        let request = Request::new(&*text);
        for found in tolerate(source.lookup(&request), &text)?.unwrap_or_default() {
            let typed = request.slice(found.words).unwrap_or_default();
            if found.likeness == Likeness::Exact && typed != found.value {
                let value = found.value;
                return fail(format!("{typed:?} is called an exact match of {value:?}; it is not"));
            }
            count += 1;
        }
    }
    Ok(format!("matches: {count}"))
}

/// Some stored values and names, as they are and in upper case.
fn known_words(catalog: &Catalog) -> Vec<String> {
    let values = catalog.entities.iter().flat_map(|entity| &entity.values);
    let words = values.chain(catalog.entities.iter().map(|entity| &entity.name)).take(LOOKED_UP);
    words.flat_map(|word| [word.clone(), word.to_uppercase()]).collect()
}
