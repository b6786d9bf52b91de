//! A plugin that keeps a thread-local with a destructor, and panics when asked to.

use std::cell::RefCell;

use namebound_entity::{Catalog, Entity, EntitySource, Options, Plugin, Result};

namebound_entity::export_plugin!(Awkward);

thread_local! {
    static LAST_LOCATION: RefCell<String> = const { RefCell::new(String::new()) };
}

struct Awkward;

impl Plugin for Awkward {
    fn name(&self) -> &str {
        "awkward"
    }

    fn open(&self, location: &str, _: &Options) -> Result<Box<dyn EntitySource>> {
        assert!(location != "panic", "as asked");
        LAST_LOCATION.set(location.into());
        let mut catalog = Catalog::default();
        catalog.push(Entity::new("thing", LAST_LOCATION.with_borrow(String::clone)));
        Ok(Box::new(catalog))
    }
}
