//! The C interface between a host and its plugins. It is provisional, and its version says so.
//!
//! A plugin exports one [`Entry`] function, which returns a [`Table`]. Every operation in the
//! table is a [`Method`]: it takes an object and a JSON message, and gives a [`Reply`]. A Rust
//! plugin needs only [`export_plugin!`](crate::export_plugin), and a host only [`connect`].
//!
//! - The side that allocates frees: the host only lends its input, and hands each reply's message
//!   to [`Table::free`] and each object to [`Table::release`].
//! - An object is released after every object that was made from it.
//! - Any method may be called from any thread, and from several at once.
//! - Nothing unwinds across the boundary.
//!
//! Large catalogs cross faster in a binary encoding. A Rust plugin offers it as `"packing"` in its
//! answer to `create`, and a plugin that does not is only ever sent and asked for JSON.

mod grammar;
#[doc(hidden)]
pub mod guest;
mod host;
mod message;
mod object;
mod packed;
mod table;
#[cfg(test)]
mod tests;

pub use host::{connect, guard_plugin, guard_source};
pub use table::{Bytes, ENTRY_SYMBOL, Entry, Method, Reply, Table, VERSION};

/// Exports a [`Plugin`](crate::Plugin) from a `cdylib`, as `pub fn namebound_plugin`.
///
/// ```
/// use namebound_entity::{Catalog, Entity, EntitySource, Options, Plugin, Result};
///
/// struct OneTable;
/// struct Source(Catalog);
///
/// impl Plugin for OneTable {
///     fn name(&self) -> &str {
///         "table"
///     }
///
///     fn open(&self, location: &str, _: &Options) -> Result<Box<dyn EntitySource>> {
///         let mut catalog = Catalog::new("sql");
///         catalog.push(Entity::new("table", location));
///         Ok(Box::new(Source(catalog)))
///     }
/// }
///
/// impl EntitySource for Source {
///     fn catalog(&self) -> &Catalog {
///         &self.0
///     }
/// }
///
/// namebound_entity::export_plugin!(OneTable);
/// ```
///
/// One binary cannot hold a symbol twice, so a crate that is also linked into programs writes
/// `export_plugin!(OneTable, linkable)`. Its symbol is then `<crate name>_plugin`, which a host
/// derives from the library's file name.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:expr $(,)?) => {
        $crate::export_plugin!(@as "namebound_plugin", $plugin);
    };
    ($plugin:expr, linkable $(,)?) => {
        $crate::export_plugin!(@as concat!(env!("CARGO_CRATE_NAME"), "_plugin"), $plugin);
    };
    (@as $symbol:expr, $plugin:expr) => {
        /// The entry function of this Namebound plugin.
        #[unsafe(export_name = $symbol)]
        pub extern "C" fn namebound_plugin() -> *const $crate::abi::Table {
            extern "C" fn namebound_create() -> $crate::abi::Reply {
                $crate::abi::guest::create(|| ::std::boxed::Box::new($plugin))
            }
            static TABLE: $crate::abi::Table = $crate::abi::guest::table(Some(namebound_create));
            &TABLE
        }
    };
}
