//! The names that code imports, binds and calls.

use namebound_entity::{ErrorKind, Options};
use namebound_python::schema;

use crate::{Project, find, id, module};

const CODE: &str = "\
import os.path, numpy as np
try:
    import ujson as json
except ImportError as error:
    import json
    np = None
from . import db
from ..money import Cents as Money, Rate
from .. import *
from ... import beyond
LIMIT, (low, *rest) = 1, (2, 3)
squares: list = [n * n for n in range(3)]
for row in []:
    os.last = row

class Cart(db.Model, Generic[T], make(), metaclass=Meta):
    size: int
    count = count_all()
    def __init__(self, key=default()):
        import sys
        global opened
        self.lines, local = load(load(key)), 1
        self.db.cursor = os.path.join(key).strip()
        def later():
            self.done = self.save()
";

#[test]
fn knows_what_is_imported_bound_and_called() {
    for damage in ["", "def oops(:\n"] {
        let code = [CODE, damage].concat();
        let files = [("app/__init__.py", "from .shop import m"), ("app/shop/m.py", &code)];
        let catalog = Project::new(&files).open("");
        let at = |name: &str| id(&catalog, &["app.shop.m", name].concat());
        let imports = |id| schema::imports(&catalog, id).map(|it| (it.name, it.target, it.path));
        let expected = [
            ("os", "os", Some("os.path")),
            ("np", "numpy", None),
            ("json", "ujson", None),
            ("json", "json", Some("json")),
            ("db", "app.shop.db", None),
            ("Money", "app.money.Cents", None),
            ("Rate", "app.money.Rate", None),
            ("*", "app", None),
            ("beyond", "...beyond", None),
        ];
        assert_eq!(imports(at("")).collect::<Vec<_>>(), expected);
        assert_eq!(imports(0).collect::<Vec<_>>(), [("m", "app.shop.m", None)]);
        let globals: Vec<_> = schema::globals(&catalog, at("")).collect();
        assert_eq!(globals, ["LIMIT", "low", "opened", "rest", "row", "squares"]);
        let bases: Vec<_> = schema::bases(&catalog, at(".Cart")).collect();
        assert_eq!(bases, ["db.Model", "Generic", "?"]);
        let attributes: Vec<_> = schema::attributes(&catalog, at(".Cart")).collect();
        assert_eq!(attributes, ["count", "done", "lines", "size"]);
        let calls = |name| schema::calls(&catalog, at(name)).collect::<Vec<_>>();
        assert_eq!(calls(".Cart.__init__"), ["load", "os.path.join"]);
        assert_eq!(calls(".Cart.__init__.<locals>.later"), ["self.save"]);
    }
}

#[test]
fn a_signature_is_one_line_whatever_its_defaults() {
    let catalog = module("def f(a='''x\ny'''):\n    'Doc.'");
    assert_eq!(schema::signature(&catalog, 1), r"def f(a='''x\ny''')");
    assert_eq!(schema::docstring(&catalog, 1), "Doc.");
}

#[test]
fn bodies_and_later_paragraphs_come_only_on_request() {
    let project = Project::new(&[("m.py", r"def f(): 'A\nb.\n\nC.'; return 1")]);
    let cache = Project::new(&[]);
    let open = |value| {
        let mut options = Options::default().with("full", value);
        options.cache = Some(cache.path(""));
        project.open_with("", &options)
    };
    assert!(!find(&project.open(""), "m.f").properties.contains_key("body"));
    assert_eq!(schema::body(&open("false").unwrap(), 1), "");
    assert_eq!(schema::body(&open("true").unwrap(), 1), "return 1");
    assert_eq!(schema::docstring(&open("false").unwrap(), 1), "A\nb.");
    assert_eq!(schema::docstring(&open("true").unwrap(), 1), "A\nb.\n\nC.");
    assert_eq!(open("yes").unwrap_err().kind, ErrorKind::Invalid);
}
