//! The class of a method whose place names none.

use namebound_entity::{ErrorKind, Grammar, Plugin, Reader, Request};
use namebound_python::PythonPlugin;

use crate::Project;
use crate::language::at;

const SHOP: &str = "\
class Cart:
    def net_total(self): return self.shipping()
    def size(self): 'Count the items.'
    def clear(self): pass
class Invoice:
    def due_date(self): return 1
    def size(self): 'Count the pages.'
    def clear(self): pass
";

fn grammar(location: &str) -> Box<dyn Grammar> {
    let project = Project::new(&[
        ("shop.py", SHOP),
        ("one.py", "class Only:\n    def real(self): return 1"),
        ("none.py", "def patched(self): pass\ndef task(self): self.retry()"),
    ]);
    PythonPlugin.language().unwrap().bind(&project.open(location)).unwrap()
}

#[test]
fn the_class_is_found_where_something_tells_it() {
    let grammar = grammar("");
    for (place, text, class) in [
        ("one.py", "def new(self):", "Only"),
        ("one.py::new", "def new(self):", "Only"),
        ("one.py", "@classmethod\ndef new(cls):", "Only"),
        ("shop.py", "def due_date(self):", "Invoice"),
        ("shop.py", "def size(self): 'Count the pages.'", "Invoice"),
        ("shop.py", "def shipping(self):", "Cart"),
        ("shop.py", "def late(self): 'Whether due_date is past.'", "Invoice"),
        ("shop.py", "def new(self: 'Invoice'):", "Invoice"),
        ("shop.py::Invoice", "def new(self):", "Invoice"),
    ] {
        let request = at(place, text);
        let rules = grammar.text().unwrap();
        let prompt = rules.prompt(&request, &[], Reader::Pack).unwrap();
        assert!(prompt.starts_with(&format!("class {class}:")), "{text}: {prompt}");
        let receiver = if text.contains("cls") { "cls" } else { "self" };
        let error = rules.finish(&request, &format!("\n        return {receiver}.invented()"));
        assert!(error.unwrap_err().message.contains("no member `invented`"), "{text}");
    }
    let guessed =
        grammar.text().unwrap().finish(&at("shop.py", "def shipping(self):"), "\n        return 5");
    assert!(guessed.unwrap().warnings[0].contains("the class `Cart`"));
}

#[test]
fn otherwise_it_is_asked_for() {
    for (location, request, parts) in [
        (
            "",
            at("shop.py", "def new(self): 'Add an invoice.'"),
            ["(Cart, Invoice)", "`shop.py::Cart`"],
        ),
        ("", at("shop.py", "def clear(self):"), ["(Cart, Invoice)", "`self: Cart`"]),
        ("shop.py", Request::new("def new(self):"), ["(Cart, Invoice)", "`self: Cart`"]),
        ("", at("none.py", "def new(self):"), ["has no class", "FILE::CLASS"]),
    ] {
        let error = grammar(location).text().unwrap().hints(&request).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Refused);
        assert!(parts.iter().all(|it| error.message.contains(it)), "{error}");
    }
}

#[test]
fn a_function_outside_any_class_calls_no_unknown_method() {
    let grammar = grammar("");
    let finish = |text, call| {
        let draft = format!("\n    return self.{call}()");
        grammar.text().unwrap().finish(&at("none.py::patched", text), &draft)
    };
    assert!(finish("def patched(self):", "retry").unwrap().warnings[0].contains("no class"));
    let new = at("none.py::new", "def new(self):");
    assert!(grammar.text().unwrap().finish(&new, "\n    self.retry()").is_ok());
    assert!(finish("def patched(self):", "invented").is_err());
    assert!(finish("def patched(self: Cart):", "net_total").unwrap().warnings.is_empty());
    assert!(finish("def patched(self: Cart):", "due_date").is_err());
}
