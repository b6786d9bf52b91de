//! Reopening.

use std::path::PathBuf;

use namebound_entity::ErrorKind;

use crate::{Manual, ZAP, ZAP_FLAGS, flags, page, utilities};

fn cached_manual() -> Manual {
    let mut manual = Manual::new();
    manual.options.cache = Some(manual.folder.path().join("cache"));
    manual.file("man1/zap.1.gz", ZAP);
    manual
}

fn cache_files(manual: &Manual) -> Vec<PathBuf> {
    let entries = manual.options.cache.as_ref().unwrap().read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn an_unchanged_manual_is_not_read_again() {
    let manual = cached_manual();
    manual.file("man1/empty.1", "");
    let first = manual.open("").unwrap();
    // Reading any page would put a new file in the place of the one that is linked here.
    let [store] = &cache_files(&manual)[..] else { panic!("expected one cache file") };
    let old = manual.folder.path().join("old");
    std::fs::hard_link(store, &old).unwrap();
    assert_eq!(manual.open("").unwrap(), first);
    std::fs::write(old, "damaged").unwrap();
    assert_eq!(std::fs::read(store).unwrap(), b"damaged");
    assert_eq!(manual.open("").unwrap(), first);
}

#[test]
fn pages_come_and_go() {
    let manual = cached_manual();
    manual.open("").unwrap();
    let added = manual.file("man1/add.1", page("add", "-a"));
    assert_eq!(utilities(&manual.open("").unwrap()), ["add", "zap"]);
    std::fs::remove_file(added).unwrap();
    assert_eq!(utilities(&manual.open("").unwrap()), ["zap"]);
}

#[test]
fn a_redirect_follows_its_targets_changes() {
    let manual = cached_manual();
    manual.file("man1/alias.1", ".so man7/topic.7\n");
    for flag in ["--old", "--newer"] {
        manual.file("man7/topic.7", page("topic", flag));
        assert_eq!(flags(&manual.open("alias").unwrap()), [format!("{flag}: text")]);
        assert_eq!(flags(&manual.open("").unwrap())[2], format!("{flag}: text"));
    }
}

#[test]
fn a_changed_limit_takes_effect() {
    let mut manual = cached_manual();
    assert_eq!(flags(&manual.open("zap").unwrap()), ZAP_FLAGS);
    manual.options.limits.decompressed_bytes = 10;
    assert_eq!(manual.open("zap").unwrap_err().kind, ErrorKind::Limit);
}
