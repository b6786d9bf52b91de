//! How long sources take to open for the first time, and again from the cache.
//!
//! `cargo bench --workspace --bench open -- man: python:FOLDER`

use std::time::Instant;

use namebound::Plugins;
use namebound::entity::Options;

/// The command line's allocator, since opening a large source is mostly allocation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let plugins = Plugins::built_in()?;
    for source in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let mut best = [f64::MAX; 2];
        let mut entities = 0;
        for _ in 0..ROUNDS {
            let cache = tempfile::tempdir()?;
            let mut options = Options::default();
            options.cache = Some(cache.path().into());
            for best in &mut best {
                let start = Instant::now();
                let opened = plugins.open_with(&source, &options)?;
                *best = best.min(start.elapsed().as_secs_f64());
                entities = opened.catalog().entities.len();
            }
        }
        let [first, again] = best;
        println!(
            "{source}: {entities} entities, first {first:.3} s, again {again:.3} s, ratio {:.3}",
            again / first
        );
    }
    Ok(())
}
