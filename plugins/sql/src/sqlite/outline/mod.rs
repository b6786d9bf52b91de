//! Opens a SQLite file of many tables from its cached names and keys.
//!
//! No stored value is cached. The rows are taken from the file on every opening, but a table's are
//! only looked into once its details are asked for.

mod layout;

use std::collections::HashMap;
use std::path::Path;
use std::{panic, thread};

use namebound_cache::FileCache;
use namebound_entity::{Catalog, EntityId, Options};

use self::layout::{Access, Layout};
use super::file::{Pages, Records};
use super::{Sqlite, Store, Watch, scan};
use crate::schema;
use crate::source::{Description, KnownWords, Outline, Table, Texts, table_entities};

/// Rises whenever the same file would give other names, keys, warnings or layouts.
const VERSION: u32 = 2;
/// A smaller catalog is read in less time than the model takes.
const FEWEST_ENTITIES: usize = 2_000;
/// The bytes of records that are held. The tables past that are sampled when the source opens.
const RECORD_BYTES: usize = 64 << 20;

/// The cache of one file in its present state. It has two parts, which are read at the same time.
pub(crate) struct OutlineCache<'a> {
    sqlite: &'a Sqlite,
    path: &'a Path,
    watch: &'a Watch,
    names: FileCache,
    layouts: FileCache,
}

/// Where a table's details come from.
enum Rows {
    Records(Layout, Records),
    Sampled(Table),
}

impl<'a> OutlineCache<'a> {
    /// `None` unless an outline is wanted, and the file holds the whole database.
    pub fn new(sqlite: &'a Sqlite, watch: &'a Watch, options: &Options) -> Option<Self> {
        let Store::File(path) = &sqlite.store else { return None };
        let folder = options.cache.as_deref().filter(|_| options.outline && !watch.has_log())?;
        let selection = [schema::INCLUDE, schema::EXCLUDE].map(|name| options.values(name));
        let key = format!("{VERSION} {selection:?}");
        let part = |name| FileCache::new(folder, &format!("sql {name} {key}"), path);
        Some(Self { sqlite, path, watch, names: part("names")?, layouts: part("layouts")? })
    }

    /// Keeps the outline of a large database. A failure costs only time, in a later run.
    pub fn save(&self, description: &Description) -> Option<()> {
        let Description { tables, catalog, .. } = description;
        // SQLite's reason for failing on a value may quote it.
        let has_faults = catalog.warnings.iter().any(|it| it.starts_with(scan::UNREAD_VALUES));
        (catalog.entities.len() >= FEWEST_ENTITIES && !has_faults).then_some(())?;
        let pages = &mut Pages::open(self.path)?;
        let mut room = RECORD_BYTES;
        let ids = (0..catalog.entities.len()).filter(|&id| catalog.entities[id].parent.is_none());
        let layouts =
            tables.iter().zip(ids).map(|(it, id)| Layout::new(it, id, catalog, pages, &mut room));
        let layouts: Vec<Layout> = layouts.collect::<Option<_>>()?;
        (!self.watch.has_changed()).then(|| {
            self.layouts.save(&layouts);
            self.names.save(&(names_and_keys(catalog), KnownWords::of(catalog)));
        })
    }

    /// `None` if nothing was saved of the file as it is, or it cannot be read as it was then.
    pub fn load(&self) -> Option<Outline> {
        let mut texts = Texts::default();
        let (names, read) = thread::scope(|scope| {
            let load = || self.names.load::<(Catalog, KnownWords)>();
            let names = thread::Builder::new().spawn_scoped(scope, load).ok()?;
            let read = self.read_pages(&mut texts);
            names.join().unwrap_or_else(|panic| panic::resume_unwind(panic)).zip(read)
        })?;
        let (catalog, known_words) = names;
        let (mut tables, unread) = read;
        for (layout, table) in unread.iter().zip(self.query(&unread, &catalog)?) {
            texts.add_table(layout.id, &table);
            tables.insert(layout.id, Rows::Sampled(table));
        }
        let details = Box::new(move |catalog: &Catalog, id: EntityId| match &tables[&id] {
            Rows::Records(layout, records) => {
                Vec::from_iter(table_entities(&layout.sampled(catalog, records), id))
            }
            Rows::Sampled(table) => Vec::from_iter(table_entities(table, id)),
        });
        // The pages were read without a lock, so they count only if nobody wrote meanwhile.
        (!self.watch.has_changed()).then_some(Outline { catalog, known_words, texts, details })
    }

    /// The tables that could be read from their pages, by id, and the others.
    fn read_pages(&self, texts: &mut Texts) -> Option<(HashMap<EntityId, Rows>, Vec<Layout>)> {
        let layouts: Vec<Layout> = self.layouts.load()?;
        let mut pages = Pages::open(self.path)?;
        let mut tables = HashMap::with_capacity(layouts.len());
        let mut unread = Vec::new();
        for layout in layouts {
            let Access::Pages(root) = layout.access else {
                unread.push(layout);
                continue;
            };
            let records = pages.records(root)?;
            layout.add_texts(&records, texts);
            tables.insert(layout.id, Rows::Records(layout, records));
        }
        Some((tables, unread))
    }

    fn query(&self, layouts: &[Layout], catalog: &Catalog) -> Option<Vec<Table>> {
        let table = |layout: &Layout| match layout.access {
            Access::Query(sampler) => Table { sampler: Some(sampler), ..layout.table(catalog) },
            Access::Pages(_) => layout.table(catalog),
        };
        let mut tables = Vec::from_iter(layouts.iter().map(table));
        let mut warnings = Vec::new();
        if !tables.is_empty() {
            self.sqlite.with_connection(|it| scan::fill(it, &mut tables, &mut warnings)).ok()?;
        }
        warnings.is_empty().then_some(tables)
    }
}

/// A catalog without what it says of the values, but for which keys and codes they bear out.
fn names_and_keys(catalog: &Catalog) -> Catalog {
    let mut outline = catalog.outline();
    outline.properties.insert(schema::DIALECT.into(), schema::SQLITE.into());
    for (bare, whole) in outline.entities.iter_mut().zip(&catalog.entities) {
        let kept = [schema::MAY_REPEAT, schema::COMMENT, schema::CODES].into_iter();
        let kept = kept.filter_map(|name| whole.properties.get_key_value(name));
        bare.properties.extend(kept.map(|(name, value)| (name.clone(), value.clone())));
    }
    outline
}
