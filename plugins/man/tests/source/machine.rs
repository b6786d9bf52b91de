//! Checks against the pages and programs that are installed.

use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use namebound_entity::{Options, Plugin};
use namebound_man::ManPlugin;
use regex::Regex;

use crate::{open, utilities};

/// Programs that do nothing but print when given `--help`.
const PROGRAMS: &str = "b2sum base32 base64 basename cat chgrp chmod chown cksum cmp column comm cp \
    csplit curl cut date dd df diff diff3 dirname du env expand file find fmt fold free getopt grep \
    gzip head hexdump id install join ln ls lsblk lscpu make md5sum mkdir mkfifo mktemp mv nice nl \
    nm nproc numfmt objdump od paste patch pr ptx readelf readlink realpath rm rmdir sdiff sed seq \
    sha256sum shuf sort split stat strings tac tail tar tee timeout touch tr truncate uname \
    unexpand uniq wc wget who xargs xz";

/// The manual to check: the first folder of `MANPATH`, or the system's.
fn manual() -> (PathBuf, Options) {
    let manpath = std::env::var_os("MANPATH").unwrap_or_default();
    let first = std::env::split_paths(&manpath).find(|folder| folder.is_dir());
    let folder = first.unwrap_or("/usr/share/man".into());
    let options = Options::default().with("manpath", folder.to_str().unwrap());
    (folder, options)
}

#[test]
#[ignore = "reads every installed page"]
fn every_installed_page_parses_or_warns() {
    let (folder, mut options) = manual();
    let cache = tempfile::tempdir().unwrap();
    options.cache = Some(cache.path().into());
    let timed = || {
        let start = Instant::now();
        let source = ManPlugin.open("", &options);
        (source.unwrap(), start.elapsed())
    };
    let (first, cold) = timed();
    let (second, warm) = timed();
    let catalog = first.catalog();
    assert!(catalog == second.catalog(), "the cache changed the catalog");

    let joined = |name: &str| name.replace([' ', '_'], "-");
    let tops = catalog.entities.iter().filter(|entity| entity.parent.is_none());
    let names: HashSet<_> =
        tops.flat_map(|it| it.aliases.iter().chain([&it.name])).map(|name| joined(name)).collect();
    let sections = ["man1", "man6", "man8"].map(|section| folder.join(section).read_dir());
    let files: Vec<_> =
        sections.into_iter().flatten().flatten().map(|it| it.unwrap().path()).collect();
    for file in &files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let stem = Path::new(name.trim_end_matches(".gz")).file_stem().unwrap().to_str().unwrap();
        let real = file.canonicalize().unwrap_or(file.clone());
        let is_reported = |warning: &String| warning.contains(real.to_str().unwrap());
        assert!(
            names.contains(&joined(stem)) || catalog.warnings.iter().any(is_reported),
            "{file:?}"
        );
    }
    let count = utilities(catalog).len();
    println!(
        "{} files: {count} utilities, {} flags, {} warnings; {cold:.2?}, then {warm:.2?} cached",
        files.len(),
        catalog.entities.len() - count,
        catalog.warnings.len(),
    );
    catalog.warnings.iter().for_each(|warning| println!("{warning}"));
}

#[test]
#[ignore = "needs 50 installed programs with their pages"]
fn the_long_options_in_help_are_found() {
    let (folder, options) = manual();
    let long_option = Regex::new(r"(?:^|[^\w-])(--[a-z0-9]+(?:-[a-z0-9]+)*)").unwrap();
    let fonts_and_spaces = Regex::new(r"\\f(\(..|\[\w*\]|.)|\\[&^%:|/,]").unwrap();
    let mentions = |text: &str| -> BTreeSet<String> {
        long_option.captures_iter(text).map(|found| found[1].into()).collect()
    };
    let mut programs = 0;
    let mut expected = 0;
    let mut missed = Vec::new();
    for program in PROGRAMS.split(' ') {
        let Some((help, source)) = help(program).zip(page_source(&folder, program)) else {
            continue;
        };
        let text = fonts_and_spaces.replace_all(&source, "").replace("\\-", "-");
        let catalog = open(program, &options).unwrap();
        let found: HashSet<_> =
            catalog.entities.iter().flat_map(|it| it.aliases.iter().chain([&it.name])).collect();
        let both = &mentions(&help) & &mentions(&text);
        programs += usize::from(!both.is_empty());
        expected += both.len();
        missed.extend(
            both.iter().filter(|it| !found.contains(it)).map(|it| format!("{program} {it}")),
        );
    }
    let found = expected - missed.len();
    println!("{found} of {expected} long options in {programs} programs; missed {missed:?}");
    assert!(programs >= 50, "install more of the programs, with their pages");
    assert!(found * 100 >= expected * 95);
}

fn help(program: &str) -> Option<String> {
    let mut command = Command::new(program);
    let output = command.arg("--help").env("LC_ALL", "C").stdin(Stdio::null()).output().ok()?;
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

/// Read without the plugin, so that its faults cannot shrink what is expected of it.
fn page_source(folder: &Path, program: &str) -> Option<String> {
    let read = |name: String| std::fs::read(folder.join(name)).ok();
    let bytes = [1, 8].into_iter().find_map(|section| {
        let name = format!("man{section}/{program}.{section}");
        let Some(packed) = read(format!("{name}.gz")) else { return read(name) };
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
        Some(bytes)
    })?;
    Some(String::from_utf8_lossy(&bytes).into())
}
