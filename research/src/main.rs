//! Generators of training and test data, and the study of the published system. Run as
//! `cargo research`.

mod everyday;
mod filler;
mod hidden;
mod python;
mod shell;
mod study;

use std::path::Path;

use anyhow::{Context, Result, bail};
use xtask::process;

const USAGE: &str = "usage: cargo research TASK

  everyday FOLDER        write the SQL pack's everyday training examples, test sets and databases
  everyday-tests FOLDER  write only those test sets and their databases
  lacking FOLDER         write Spider's training questions on databases that have lost columns
  hidden FOLDER          write Spider's questions with each schema hidden among many
  filler ENTITIES FOLDER write a database of that many tables and columns, and print its path
  shell-data SOURCES FOLDER
                         write the shell pack's manual and examples (needs Debian)
  python-data PACKAGES.tsv FOLDER
                         download and unpack the Python packages that examples are mined from
  study [--built FOLDER] [RUN...]
                         train and score the published system, its baselines and ours, but for the
                         runs that are done, and write research/published.md

`lacking`, `hidden` and `study` read data sets from the folder $SQL_DATA.
Relative paths start from the root of the repository.";

fn main() -> Result<()> {
    process::enter_repository().context("run this as `cargo research`")?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--help"] | [_, "--help"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["everyday", folder] => everyday::write(Path::new(folder)),
        ["everyday-tests", folder] => everyday::test_sets::write(Path::new(folder)).map(drop),
        ["lacking", folder] => everyday::lacking::write(Path::new(folder)),
        ["hidden", folder] => hidden::write(Path::new(folder)),
        ["filler", entities, folder] => {
            let entities = entities.parse().context("ENTITIES must be a whole number")?;
            println!("{}", filler::write(entities, Path::new(folder))?.display());
            Ok(())
        }
        ["shell-data", sources, folder] => shell::write(Path::new(sources), Path::new(folder)),
        ["python-data", list, folder] => python::fetch(Path::new(list), Path::new(folder)),
        ["study", arguments @ ..] => study::run(arguments),
        _ => bail!(USAGE),
    }
}
