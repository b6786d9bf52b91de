//! A cached project must give just what a fresh reading does.

use std::fs::File;
use std::time::{Duration, SystemTime};

use namebound_entity::Options;

use crate::definitions::SAMPLE;
use crate::{Project, find, modules};

/// The cache keeps nothing of a file that has only just changed.
fn write_settled(project: &Project, name: &str, text: &str) {
    project.write(name, text);
    let file = File::options().write(true).open(project.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
}

#[test]
fn follows_changes_to_files_layout_and_limits() {
    let project = Project::new(&[]);
    write_settled(&project, "app/m.py", SAMPLE);
    write_settled(&project, "app/bad.py", "def f(:\n");
    let mut options = Options::default();
    options.cache = Some(project.path("cache"));
    let reopen = |options: &Options| {
        let mut uncached = options.clone();
        uncached.cache = None;
        let fresh = project.open_with("app", &uncached).unwrap();
        for _ in 0..2 {
            assert_eq!(project.open_with("app", options).unwrap(), fresh);
        }
        fresh
    };
    assert_eq!(reopen(&options).warnings.len(), 1);
    assert_eq!(project.path("cache").read_dir().unwrap().count(), 1);

    write_settled(&project, "app/bad.py", "def mended(): ...");
    write_settled(&project, "app/__init__.py", "from .m import Cart");
    let catalog = reopen(&options);
    assert_eq!(find(&catalog, "app.m.Cart").aliases, ["app.Cart"]);
    assert_eq!(catalog.warnings.len(), 0);

    std::fs::remove_file(project.path("app/bad.py")).unwrap();
    assert_eq!(modules(&reopen(&options)), ["app", "app.m"]);
    options.limits.file_bytes = 100;
    assert_eq!(modules(&reopen(&options)), ["app"]);
}

#[test]
fn keeps_no_value_and_no_text() {
    let code = "'''Module s3cret.'''\nKEY = 'constant-s3cret'\n\
                def connect(\n    password='default-s3cret',  # Why.\n    pin=86420975):\n    \
                '''Docstring s3cret é.'''\n    return 'body-s3cret'\n";
    let project = Project::new(&[]);
    write_settled(&project, "app/m.py", code);
    write_settled(&project, "app/broken.py", "def f(token='broken-s3cret':\n");
    write_settled(&project, "app/escaped.py", "def f(): '\\x41 s3cret'\n");
    for full in ["false", "true"] {
        let mut options = Options::default().with("full", full);
        let fresh = project.open_with("app", &options).unwrap();
        options.cache = Some(project.path("cache"));
        for _ in 0..2 {
            assert_eq!(project.open_with("app", &options).unwrap(), fresh);
        }
    }
    let files = project.path("cache").read_dir().unwrap();
    let kept: Vec<u8> = files.flat_map(|it| std::fs::read(it.unwrap().path()).unwrap()).collect();
    let holds = |text: &str| kept.windows(text.len()).any(|it| it == text.as_bytes());
    assert!(holds("connect"));
    assert!(!holds("s3cret") && !holds("86420975"));
}
