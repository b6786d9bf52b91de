use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use namebound_entity::{Catalog, ErrorKind, Options, Plugin, Result};
use namebound_sql::{Database, SqlPlugin, schema};

use crate::{Folder, dumps, links, tables};

fn read(path: &Path, options: &Options) -> Result<Catalog> {
    Ok(SqlPlugin.open(path.to_str().unwrap(), options)?.catalog().clone())
}

#[test]
fn patterns_choose_tables_and_the_dialect_can_be_set() {
    let folder = Folder::new();
    let path = folder.file("dump.sql", dumps::POSTGRES);
    let options = [
        ("include", "SALES.*"),
        ("include", "public.ord*"),
        ("exclude", "months"),
        ("exclude", "nope"),
        ("dialect", "mysql"),
    ];
    let options = options.into_iter().fold(Options::default(), |all, it| all.with(it.0, it.1));
    let catalog = read(&path, &options).unwrap();
    assert_eq!(tables(&catalog), ["orders", "sales.orders", "sales.lines"]);
    assert_eq!(links(&catalog).len(), 2);
    assert_eq!(catalog.warnings.last().unwrap(), "the exclude pattern \"nope\" matches no table");
    assert_eq!(catalog.properties[schema::DIALECT], "mysql");
    for (name, value) in [("dialect", "oracle"), ("include", "["), ("exclude", "*")] {
        let error = read(&path, &Options::default().with(name, value)).unwrap_err();
        assert!(error.kind == ErrorKind::Invalid && error.message.contains(name), "{error}");
    }
}

#[test]
fn an_excluded_csv_file_is_not_read() {
    let folder = Folder::new();
    folder.file("a.csv", "x\n1\n");
    folder.file("b.csv", b"\0\xff");
    let catalog = read(&folder.path(""), &Options::default().with("exclude", "b")).unwrap();
    assert_eq!((tables(&catalog), catalog.warnings.len()), (vec!["a".into()], 0));
}

#[test]
fn each_limit_is_named() {
    let folder = Folder::new();
    let path = folder.file("a.sql", "CREATE TABLE a (x, y); INSERT INTO a VALUES (((1)), 2)");
    let mut options = [(); 3].map(|()| Options::default());
    options[0].limits.data_bytes = 10;
    options[1].limits.catalog_entities = 2;
    options[2].limits.nesting = 2;
    for (options, name) in options.iter().zip(["data_bytes", "catalog_entities"]) {
        let error = read(&path, options).unwrap_err();
        assert!(error.kind == ErrorKind::Limit && error.message.contains(name), "{error}");
    }
    let database = Database::open_with(path.to_str().unwrap(), &options[2]).unwrap();
    assert!(database.warnings()[0].contains("nesting"));
}

#[test]
fn nothing_of_a_database_is_cached() {
    let folder = Folder::new();
    let cache = Folder::new();
    let path = folder.sqlite("a.db", "CREATE TABLE t AS SELECT 'hunter2' AS password");
    File::open(&path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    let mut options = Options::default();
    options.cache = Some(cache.path(""));
    assert_eq!(tables(&read(&path, &options).unwrap()), ["t"]);
    assert!(cache.contents().is_empty());
}
