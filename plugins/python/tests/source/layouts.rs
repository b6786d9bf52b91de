//! Module names and re-exports.

use crate::{Project, find, import, modules};

fn empty(files: &[&str]) -> Project {
    Project::new(&files.iter().map(|&file| (file, "")).collect::<Vec<_>>())
}

#[test]
fn a_package_has_one_name_wherever_it_is_opened() {
    let project = empty(&["app/__init__.py", "app/Z.py", "app/db/__init__.py", "app/data/rows.py"]);
    for location in ["", "app", "app/db/.."] {
        assert_eq!(modules(&project.open(location)), ["app", "app.Z", "app.data.rows", "app.db"]);
    }
    assert_eq!(modules(&project.open("app/db")), ["app.db"]);
    assert_eq!(modules(&project.open("app/db/__init__.py")), ["app.db"]);
    assert_eq!(modules(&project.open("app/data/rows.py")), ["app.data.rows"]);

    let catalog = project.open("");
    let db = find(&catalog, "app.db");
    assert_eq!((db.name.as_str(), db.parent), ("db", Some(0)));
    assert_eq!(db.tags, ["package"]);
    assert_eq!(db.properties["file"], "app/db/__init__.py");
}

#[test]
fn imports_start_at_src_and_at_the_top_of_a_project() {
    let project = empty(&[
        "api/pyproject.toml",
        "api/src/company/tool/run.py",
        "api/tests/test_run.py",
        "my-scripts/clean.py",
        "space/inner/leaf.py",
        "src/app/__init__.py",
        "src/app/src/deep.py",
    ]);
    let all = ["company.tool.run", "test_run", "clean", "space.inner.leaf", "app", "app.src.deep"];
    assert_eq!(modules(&project.open("")), all);
    assert_eq!(modules(&project.open("api/src/company/tool/run.py")), ["company.tool.run"]);
    assert_eq!(modules(&project.open("space/inner")), ["leaf"]);
}

#[test]
fn names_start_where_the_projects_imports_do() {
    let project = Project::new(&[
        ("backend/app/cache.py", "import redis\nfrom celery import Celery"),
        ("backend/app/celery.py", "from celery import Celery"),
        ("backend/app/redis.py", ""),
        ("backend/app/routes.py", "from app.cache import redis"),
        ("backend/worker.py", ""),
        ("main.py", "from src.billing import rates"),
        ("src/billing/rates.py", ""),
        ("tools/clean.py", "import paths"),
        ("tools/paths.py", "import numpy"),
        ("typings/numpy/__init__.pyi", ""),
    ]);
    let app = ["app.cache", "app.celery", "app.redis", "app.routes"];
    let others = ["worker", "main", "src.billing.rates", "clean", "paths", "typings.numpy"];
    assert_eq!(modules(&project.open("")), [&app[..], &others].concat());
    assert_eq!(modules(&project.open("backend/app")), app);
}

#[test]
fn a_name_that_no_statement_can_spell_has_no_import() {
    let files = ["0001_start.py", "class.py", "my-tool.py", "match.py", "script"];
    let project = Project::new(&files.map(|file| (file, "def run(): ...")));
    let catalog = project.open("");
    for name in ["0001_start.run", "class.run", "my-tool.run"] {
        assert_eq!(import(&catalog, name), None);
    }
    assert_eq!(import(&catalog, "match.run").as_deref(), Some("from match import run"));
    assert_eq!(import(&project.open("script"), "script.run"), None);
}

#[test]
fn re_exported_names_are_aliases() {
    let top = "from .orders import refund_total, Cart as Basket\nfrom app.db import *\n\
               from other import used, offered\nfrom ......... import lost\nfrom . import *\n\
               __all__ = ['offered']\ndef late():\n    from .orders import hidden";
    let project = Project::new(&[
        ("app/__init__.py", top),
        ("app/orders.py", "def refund_total(): ...\nclass Cart: ...\ndef hidden(): ..."),
        ("app/db/__init__.py", "from .core import *\nfrom .free import *\nx = ("),
        ("app/db/core.py", "__all__ = []\n__all__ += ['load']\ndef load(): ...\ndef save(): ..."),
        ("app/db/free.py", "def public(): ...\ndef _private(): ..."),
        ("other.py", "def used(): ...\ndef offered(): ..."),
    ]);
    let catalog = project.open("");
    let aliases = |name| find(&catalog, name).aliases.join(" ");
    assert_eq!(aliases("app.orders.refund_total"), "app.refund_total");
    assert_eq!(aliases("app.orders.Cart"), "app.Basket");
    assert_eq!(aliases("app.db.core.load"), "app.db.load app.load");
    assert_eq!(aliases("app.db.free.public"), "app.db.public app.public");
    assert_eq!(aliases("other.offered"), "app.offered");
    let plain =
        ["app.late", "app.orders.hidden", "app.db.core.save", "app.db.free._private", "other.used"];
    assert_eq!(plain.map(aliases), [""; 5]);
    let statement = "from app.orders import refund_total";
    assert_eq!(import(&catalog, "app.orders.refund_total").as_deref(), Some(statement));
}
