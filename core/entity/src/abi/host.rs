//! The host's half: a plugin's objects behind the traits again, with every answer validated.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Entry;
use super::call::{Arguments, Response};
use super::grammar::HostedGrammar;
use super::message::{self, GrammarInfo, LanguageInfo, OpenOptions, PluginInfo};
use super::object::Object;
use super::packed::{self, PACKING};
use crate::{
    Catalog, Entity, EntityId, EntitySource, Error, ErrorKind, Grammar, Keyword, Language, Options,
    Plain, Plugin, Request, Result, Token, ValueMatch,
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
    HostedPlugin::validated(unsafe { Object::create(entry, origin) }?)
}

/// Gives a plugin of this process the validation and panic handling of a loaded one.
pub fn guard_plugin(plugin: Box<dyn Plugin>) -> Result<Arc<dyn Plugin>> {
    HostedPlugin::validated(Object::of_plugin(plugin)?)
}

/// Gives a source of this process the validation and panic handling of a loaded one.
pub fn guard_source(source: Box<dyn EntitySource>) -> Result<Box<dyn EntitySource>> {
    HostedSource::validated(Object::of_source(source)?)
}

struct HostedPlugin {
    object: Arc<Object>,
    name: String,
    packs: bool,
    language: Option<Arc<dyn Language>>,
}

impl HostedPlugin {
    fn validated((object, response): (Object, Response)) -> Result<Arc<dyn Plugin>> {
        let PluginInfo { name, language, packing } = object.read(&response, message::read)?;
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            let what = format!("is named {name:?}, which is not letters, digits, - and _");
            return Err(object.fault(what));
        }
        let object = Arc::new(object);
        let packs = packing.is_some() && packing == PACKING;
        let language = language.map(|words| HostedLanguage::validated(&object, words, packs));
        Ok(Arc::new(Self { language: language.transpose()?, object, name, packs }))
    }
}

impl Plugin for HostedPlugin {
    fn name(&self) -> &str {
        &self.name
    }

    fn open(&self, location: &str, options: &Options) -> Result<Box<dyn EntitySource>> {
        let opening = message::write(&OpenOptions::new(options, self.packs));
        let arguments = Arguments::message(opening).with_text(location);
        let source = HostedSource::validated(self.object.make(
            "open",
            self.object.table().open,
            arguments,
        )?)?;
        let count = source.catalog().entities.len();
        let limit = options.limits.catalog_entities;
        if count > limit {
            let message = format!(
                "the source has {count} entities, past the limit of {limit}; use a smaller part \
                 of it, or raise the setting limits.catalog_entities"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(source)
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
    fn validated((object, response): (Object, Response)) -> Result<Box<dyn EntitySource>> {
        let mut catalog = object.read(&response, packed::read)?;
        catalog
            .validate()
            .map_err(|error| object.fault(format!("gave a catalog where {error}")))?;
        if catalog.language.is_empty() {
            catalog.language = Plain::NAME.into();
        }
        Ok(Box::new(Self { object, catalog }))
    }
}

impl EntitySource for HostedSource {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn lookup(&self, request: &Request) -> Result<Vec<ValueMatch>> {
        let lookup = self.object.table().lookup;
        if lookup.is_none() {
            return Ok(Vec::new());
        }
        let response = self.object.ask("lookup", lookup, Arguments::request(request))?;
        let matches: Vec<ValueMatch> = self.object.read(&response, message::read_or_default)?;
        match matches.iter().find(|it| !it.is_within(request, self.catalog.entities.len())) {
            Some(ValueMatch { entity, words, .. }) => {
                let what = format!("matched words {words:?} to entity {entity}, out of range");
                Err(self.object.fault(what))
            }
            None => Ok(matches),
        }
    }

    fn details(&self, ids: &[EntityId]) -> Result<Vec<Entity>> {
        // This comes first, so that a plugin is never lent an id that is out of range.
        let known = self.catalog.details(ids)?;
        if !self.catalog.is_outline() {
            return Ok(known);
        }
        let arguments = Arguments::default().with_tokens(ids.iter().copied().map(Token::Entity));
        let response = self.object.ask("details", self.object.table().details, arguments)?;
        let details: Vec<Entity> = self.object.read(&response, message::read)?;
        if details.len() != ids.len() {
            let what = format!("gave the details of {} entities for {}", details.len(), ids.len());
            return Err(self.object.fault(what));
        }
        Ok(known.iter().zip(details).map(|(own, details)| own.with_details(details)).collect())
    }

    fn has_changed(&self) -> Result<bool> {
        let method = self.object.table().has_changed;
        if method.is_none() {
            return Ok(false);
        }
        let response = self.object.ask("has_changed", method, Arguments::default())?;
        self.object.read(&response, message::read_or_default)
    }
}

struct HostedLanguage {
    plugin: Arc<Object>,
    info: LanguageInfo,
    packs: bool,
}

impl HostedLanguage {
    fn validated(
        plugin: &Arc<Object>,
        info: LanguageInfo,
        packs: bool,
    ) -> Result<Arc<dyn Language>> {
        let mut seen = BTreeSet::new();
        if let Some(twice) = info.keywords.iter().find(|word| !seen.insert(&word.text)) {
            return Err(plugin.fault(format!("lists the keyword {:?} twice", twice.text)));
        }
        Ok(Arc::new(Self { plugin: Arc::clone(plugin), info, packs }))
    }
}

impl Language for HostedLanguage {
    fn name(&self) -> &str {
        &self.info.name
    }

    fn keywords(&self) -> &[Keyword] {
        &self.info.keywords
    }

    fn bind(&self, catalog: &Catalog) -> Result<Box<dyn Grammar>> {
        catalog.validate()?;
        let arguments = Arguments::message(packed::write(catalog, self.packs));
        let (object, response) = self.plugin.make("bind", self.plugin.table().bind, arguments)?;
        let info: GrammarInfo = object.read(&response, message::read_or_default)?;
        let keywords = self.keywords().len();
        let entities = catalog.entities.len();
        Ok(Box::new(HostedGrammar { object, keywords, entities, info }))
    }
}
