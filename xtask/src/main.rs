//! Project automation, run as `cargo xtask`.

mod bench;
mod chart;
mod cross;
mod dist;
mod everyday;
mod gpu;
mod header;
mod hidden;
mod neon;
mod process;
mod python;
mod shell;
mod study;
mod test;
mod verify;
mod web;

use std::path::Path;

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: cargo xtask TASK

  test [ARGUMENTS]       set up what the tests need, then run them all
  verify [CHECK...]      the slower checks: install, ignored, plugins, web, accuracy, neon, dist, gpu
                         (default: all)
  dist [BUILT]           make the archive for a release, perhaps of files that are built already
  site [BUILT]           build the browser demo into target/site, and the npm package
  serve                  build the demo and serve it
  lint-web               lint and type-check the demo, the package and their Rust crate
  header                 write the C header from the plugin interface's structs
  bench speed [ROW...] [--threads N] [--rounds N] [--built FOLDER] [--write]
                         speed beside CTranslate2, llama.cpp and PyTorch: spider, t5, llama, train,
                         process, catalog, plot, accuracy (default: all; quick: all but the last)
  bench gpu wgpu|cuda [TOKENS]
                         a GPU's results against the CPU's, and its speed beside PyTorch's
  bench plugins [BUILT]  the cost of loaded plugins beside built-in ones
  bench web [BUILT]      a SQL answer in Chromium beside a native one
  study [--built FOLDER] [RUN...]
                         train and score the published system, its baselines and ours, but for the
                         runs that are done, and write docs/published.md
  everyday FOLDER        write the SQL pack's everyday training pairs, test sets and databases
  hidden FOLDER          write Spider's questions with each schema hidden among many, from $SQL_DATA
  shell-data SOURCES FOLDER
                         write the shell pack's manual and pairs (needs Debian)
  python-data PACKAGES.tsv FOLDER
                         download and unpack the Python packages that examples are mined from
  bench train THREADS PEER...
                         training speed beside a command of your own

`verify accuracy`, `study`, `bench speed` and `bench train` read data sets from the folder $SQL_DATA.
`verify gpu` tests the device in $TEST_DEVICE, or else wgpu with fewer tests.";

fn main() -> Result<()> {
    // Read when run: checkouts that share a target folder can share this binary too.
    let own_folder = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    std::env::set_current_dir(Path::new(&own_folder).join(".."))?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test", arguments @ ..] => test::run(arguments),
        ["--help"] | [_, "--help"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["verify", checks @ ..] => verify::run(checks),
        ["dist", built @ ..] if built.len() < 2 => {
            dist::run(built.first().map(Path::new)).map(drop)
        }
        ["site", built @ ..] if built.len() < 2 => web::site(built.first().map(Path::new)),
        ["serve"] => web::serve(),
        ["lint-web"] => web::lint(),
        ["header"] => header::write(),
        ["bench", "gpu", arguments @ ..] => bench::gpu::run(arguments),
        ["bench", "speed", arguments @ ..] => bench::speed::run(arguments),
        ["bench", "plugins", built @ ..] if built.len() < 2 => {
            bench::plugins::run(built.first().map(Path::new))
        }
        ["bench", "web", built @ ..] if built.len() < 2 => {
            web::check("bench", built.first().map(Path::new), web::Modules::Cpu)
        }
        ["study", arguments @ ..] => study::run(arguments),
        ["everyday", folder] => everyday::write(Path::new(folder)),
        ["hidden", folder] => hidden::write(Path::new(folder)),
        ["shell-data", sources, folder] => shell::write(Path::new(sources), Path::new(folder)),
        ["python-data", list, folder] => python::fetch(Path::new(list), Path::new(folder)),
        ["bench", "train", threads, program, arguments @ ..] => {
            bench::train::run(threads, program, arguments)
        }
        _ => bail!(USAGE),
    }
}
