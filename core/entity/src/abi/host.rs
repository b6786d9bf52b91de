//! The host's half: a plugin's objects behind the traits again, with every answer validated.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Entry;
use super::grammar::HostedGrammar;
use super::message::{About, Bound, Open, Parcel, Vocabulary};
use super::object::Object;
use super::packed::PACKING;
use crate::{
    Catalog, EntitySource, Grammar, Keyword, Language, Options, Plugin, Request, Result, ValueMatch,
};

/// The plugin behind an entry function. Errors call it `origin`, which is best its file's path.
///
/// Every id that comes out of the result is in range, whatever the plugin sends.
///
/// # Safety
/// `entry` and the functions in its table keep this module's rules about memory and threads,
/// and their code stays loaded for the life of the process.
pub unsafe fn connect(entry: Entry, origin: &str) -> Result<Arc<dyn Plugin>> {
    // SAFETY: the caller's promise.
    let (object, about) = unsafe { Object::create(entry, origin) }?;
    HostedPlugin::validated(object, about)
}

/// Gives a plugin of this process the validation and panic handling of a loaded one.
pub fn guard_plugin(plugin: Box<dyn Plugin>) -> Result<Arc<dyn Plugin>> {
    let (object, about) = Object::of_plugin(plugin)?;
    HostedPlugin::validated(object, about)
}

/// Gives a source of this process the validation and panic handling of a loaded one.
pub fn guard_source(source: Box<dyn EntitySource>) -> Result<Box<dyn EntitySource>> {
    let (object, catalog) = Object::of_source(source)?;
    HostedSource::validated(object, catalog)
}

struct HostedPlugin {
    object: Arc<Object>,
    name: String,
    packs: bool,
    language: Option<Arc<dyn Language>>,
}

impl HostedPlugin {
    fn validated(
        object: Object,
        About { name, language, packing }: About,
    ) -> Result<Arc<dyn Plugin>> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            let what = format!("is named {name:?}, which is not letters, digits, - and _");
            return Err(object.fault(what));
        }
        let (object, packs) = (Arc::new(object), packing == Some(PACKING));
        let language = language.map(|words| HostedLanguage::validated(&object, words, packs));
        Ok(Arc::new(Self { language: language.transpose()?, object, name, packs }))
    }
}

impl Plugin for HostedPlugin {
    fn name(&self) -> &str {
        &self.name
    }

    fn open(&self, location: &str, options: &Options) -> Result<Box<dyn EntitySource>> {
        let input =
            Open { location: location.into(), options: Cow::Borrowed(options), packed: self.packs };
        let (object, catalog) = self.object.make(|table| table.open, &input)?;
        HostedSource::validated(object, catalog)
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        self.language.clone()
    }
}

struct HostedSource {
    object: Object,
    catalog: Catalog,
}

impl HostedSource {
    fn validated(object: Object, Parcel { catalog, .. }: Parcel) -> Result<Box<dyn EntitySource>> {
        catalog
            .validate()
            .map_err(|error| object.fault(format!("gave a catalog where {error}")))?;
        Ok(Box::new(Self { object, catalog }))
    }
}

impl EntitySource for HostedSource {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn lookup(&self, request: &Request) -> Result<Vec<ValueMatch>> {
        if self.object.table().lookup.is_none() {
            return Ok(Vec::new());
        }
        let matches: Vec<ValueMatch> = self.object.ask(|table| table.lookup, request)?;
        for ValueMatch { entity, words, .. } in &matches {
            if *entity >= self.catalog.entities.len() || request.slice(words.clone()).is_none() {
                let what = format!("matched words {words:?} to entity {entity}, out of range");
                return Err(self.object.fault(what));
            }
        }
        Ok(matches)
    }
}

struct HostedLanguage {
    plugin: Arc<Object>,
    vocabulary: Vocabulary,
    packs: bool,
}

impl HostedLanguage {
    fn validated(
        plugin: &Arc<Object>,
        vocabulary: Vocabulary,
        packs: bool,
    ) -> Result<Arc<dyn Language>> {
        let mut seen = BTreeSet::new();
        if let Some(twice) = vocabulary.keywords.iter().find(|word| !seen.insert(&word.text)) {
            return Err(plugin.fault(format!("lists the keyword {:?} twice", twice.text)));
        }
        Ok(Arc::new(Self { plugin: Arc::clone(plugin), vocabulary, packs }))
    }
}

impl Language for HostedLanguage {
    fn name(&self) -> &str {
        &self.vocabulary.name
    }

    fn keywords(&self) -> &[Keyword] {
        &self.vocabulary.keywords
    }

    fn bind(&self, catalog: &Catalog) -> Result<Box<dyn Grammar>> {
        let input = Parcel { catalog, is_packed: self.packs };
        let (object, bound): (_, Option<Bound>) = self.plugin.make(|table| table.bind, &input)?;
        let (keywords, entities) = (self.keywords().len(), catalog.entities.len());
        let has_text = bound.is_some_and(|bound| bound.text);
        Ok(Box::new(HostedGrammar { object, keywords, entities, has_text }))
    }
}
