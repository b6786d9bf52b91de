//! Which files are read.

use namebound_entity::{ErrorKind, Options};

use crate::{Project, modules};

#[test]
fn skips_what_is_ignored_hidden_or_installed() {
    let project = Project::new(&[
        (".gitignore", "build/\n*_pb2.py\n"),
        ("api/.gitignore", "!kept_pb2.py\n"),
        ("api/kept_pb2.py", ""),
        ("api/lost_pb2.py", ""),
        ("build/a.py", ""),
        (".tox/a.py", ""),
        ("__pycache__/a.py", ""),
        ("anything/pyvenv.cfg", ""),
        ("anything/bin/a.py", ""),
        ("mamba/conda-meta/history", ""),
        ("mamba/a.py", ""),
        ("lib/site-packages/a.py", ""),
        ("compiled.pyi", ""),
        ("main.py", ""),
        ("main.pyi", ""),
        ("notes.txt", ""),
        ("venv/ours.py", ""),
    ]);
    let catalog = project.open("");
    assert_eq!(modules(&catalog), ["api.kept_pb2", "compiled", "main", "venv.ours"]);
    assert_eq!(catalog.warnings, [""; 0]);
}

#[test]
fn outer_rules_apply_within_a_checkout_but_not_to_what_is_asked_for() {
    let project = Project::new(&[
        (".gitignore", "/app/made.py\nbuild/\nbuild/*\n"),
        ("app/made.py", ""),
        ("app/own.py", ""),
        ("build/built.py", ""),
    ]);
    assert_eq!(modules(&project.open("app")), ["made", "own"]);
    project.write(".git/HEAD", "");
    assert_eq!(modules(&project.open("app")), ["own"]);
    assert_eq!(modules(&project.open("app/made.py")), ["made"]);
    assert_eq!(modules(&project.open("build")), ["built"]);
}

#[test]
fn refuses_a_location_with_nothing_to_read() {
    let project = Project::new(&[("docs/notes.txt", ""), ("m.py", "")]);
    let kind = |name, options| project.open_with(name, &options).unwrap_err().kind;
    assert_eq!(kind("missing", Options::default()), ErrorKind::NotFound);
    assert_eq!(kind("docs", Options::default()), ErrorKind::Invalid);
    assert_eq!(kind("m.py", Options::default().with("unknown", "1")), ErrorKind::Invalid);
}

#[cfg(unix)]
#[test]
fn links_and_pipes_do_not_hang() {
    let project = Project::new(&[("top/app/real.py", ""), ("outside/shared.py", "")]);
    let links = [
        ("..", "top/app/loop"),
        ("..", "top/above"),
        ("app", "top/again"),
        ("../outside", "top/linked"),
        (".", "outside/loop"),
        ("app/real.py", "top/twin.py"),
        ("itself.py", "top/itself.py"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    let pipes = ["top/pipe.py", "top/.gitignore"].map(|name| project.path(name));
    assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());

    let catalog = project.open("top");
    assert_eq!(modules(&catalog), ["app.real", "linked.shared", "twin"]);
    let warned = catalog.warnings.iter().map(|warning| warning.split(':').next().unwrap());
    assert_eq!(warned.collect::<Vec<_>>(), ["top/itself.py", "top/pipe.py"]);
    let refusal = project.open_with("top/pipe.py", &Options::default()).unwrap_err();
    assert_eq!(refusal.kind, ErrorKind::Invalid);
}
