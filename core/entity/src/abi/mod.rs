//! The C interface between a host and its plugins, which `namebound.h` declares for C.
//!
//! A plugin exports one [`Entry`] function, which returns a [`Table`]. Every operation in the
//! table is a [`Method`]: it takes an object and an [`Input`], and answers through a [`Reply`].
//! A Rust plugin needs only [`export_plugin!`](crate::export_plugin), and a host only [`connect`].
//!
//! - The side that allocates frees: the host lends its input, and copies what it is given.
//! - An object is released after every object that was made from it.
//! - Any method may be called from any thread, and from several at once.
//! - Nothing unwinds across the boundary.
//! - Structs grow only at the end, and both sides skip fields of JSON that they do not know.
//!
//! Large catalogs cross faster in a binary encoding. With the feature `packed`, a Rust plugin offers
//! it in its answer to `create`. A plugin that does not is only ever sent and asked for JSON.

mod call;
mod grammar;
#[doc(hidden)]
pub mod guest;
mod host;
mod message;
mod object;
mod packed;
mod raw;
mod table;
#[cfg(test)]
mod tests;

pub use host::{connect, guard_plugin, guard_source};
pub use table::*;

/// The name under which a library exports its [`Entry`].
pub const ENTRY_SYMBOL: &str = "namebound_plugin";

/// A plugin's one exported function. The table that it returns lives for ever.
pub type Entry = unsafe extern "C" fn() -> *const Table;

/// Exports a [`Plugin`](crate::Plugin) from a `cdylib`, as `pub fn namebound_plugin`.
///
/// The expression makes the plugin when a host loads it. A panic in any method becomes an error.
///
/// ```
/// #![forbid(unsafe_code)]
/// use namebound_entity::{Catalog, Entity, EntitySource, Options, Plugin, Result};
///
/// struct OneTable;
///
/// impl Plugin for OneTable {
///     fn name(&self) -> &str {
///         "table"
///     }
///
///     fn open(&self, location: &str, _: &Options) -> Result<Box<dyn EntitySource>> {
///         let mut catalog = Catalog::new("sql");
///         catalog.push(Entity::new("table", location));
///         Ok(Box::new(catalog))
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
        #[cfg(all(panic = "abort", not(target_family = "wasm")))]
        compile_error!("a panic in this plugin would end its host; remove panic = \"abort\"");
        $crate::export_plugin!(@as "namebound_plugin", $plugin);
    };
    ($plugin:expr, linkable $(,)?) => {
        $crate::export_plugin!(@as concat!(env!("CARGO_CRATE_NAME"), "_plugin"), $plugin);
    };
    (@as $symbol:expr, $plugin:expr) => {
        /// The entry function of this Namebound plugin.
        #[unsafe(export_name = $symbol)]
        pub extern "C" fn namebound_plugin() -> *const $crate::abi::Table {
            struct NameboundMaker;
            impl $crate::abi::guest::Maker for NameboundMaker {
                fn make() -> ::std::boxed::Box<dyn $crate::Plugin> {
                    ::std::boxed::Box::new($plugin)
                }
            }
            static NAMEBOUND_TABLE: $crate::abi::Table =
                $crate::abi::guest::table($crate::abi::guest::creator::<NameboundMaker>());
            &NAMEBOUND_TABLE
        }
    };
}
