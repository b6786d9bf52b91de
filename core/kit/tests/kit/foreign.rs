//! Plugins in C, built by the system's compiler.

use std::mem::offset_of;
use std::process::Command;
use std::sync::Arc;

use libloading::Library;
use namebound_entity::{
    ChatOptions, ErrorKind, Fit, Likeness, Options, Plugin, Reader, Request, Result, Token,
    ValueMatch, abi,
};
use namebound_kit::{Sample, Suite, Verdict};
use serde_json::json;

fn compile(file: &str, definitions: &[&str]) -> &'static Library {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plugin.so");
    let mut command = Command::new("cc");
    command.args(["-std=c11", "-Wall", "-Werror", "-shared", "-fPIC", "-I../entity/include"]);
    command.args(definitions.iter().map(|definition| format!("-D{definition}")));
    let status = command.arg(format!("tests/kit/c/{file}")).arg("-o").arg(&path).status();
    assert!(status.unwrap().success());
    // SAFETY: the library is one of this folder's.
    Box::leak(Box::new(unsafe { Library::new(&path) }.unwrap()))
}

fn connect(library: &'static Library) -> Result<Arc<dyn Plugin>> {
    // SAFETY: the libraries of this folder keep the rules about memory, and stay loaded.
    unsafe { abi::connect(*library.get(abi::ENTRY_SYMBOL).unwrap(), "plugin.so") }
}

fn frozen() -> Arc<dyn Plugin> {
    connect(compile("frozen.c", &[])).unwrap()
}

/// Whether `whole` has all that `part` has, since later releases may add fields.
fn holds(whole: &serde_json::Value, part: &serde_json::Value) -> bool {
    match part {
        serde_json::Value::Object(fields) => fields.iter().all(|(key, it)| holds(&whole[key], it)),
        serde_json::Value::Array(items) => (0..items.len()).all(|at| holds(&whole[at], &items[at])),
        _ => whole == part,
    }
}

#[test]
fn the_frozen_plugin_opens_a_source() {
    let plugin = frozen();
    let options = Options::default();
    let source = plugin.open("here", &options).unwrap();
    let world = json!({
        "name": "world", "kind": "planet", "parent": 0, "aliases": ["earth"], "tags": ["t"],
        "description": "\"Łódź\"\n\0\\", "values": ["v"], "properties": {"p": "q"},
        "links": [{"kind": "in", "target": 0, "group": "g"}],
    });
    let expected = json!({
        "language": "greetings", "warnings": ["w"], "properties": {"p": "q"},
        "entities": [{"name": "sky", "parent": null}, world],
    });
    assert!(holds(&json!(source.catalog()), &expected), "{:?}", source.catalog());
    let found = source.lookup(&Request::new("hello  Muñoz!"));
    assert_eq!(found, Ok(vec![ValueMatch::new(1, 1..2, "Muñoz", Likeness::Exact)]));
    assert_eq!(source.lookup(&Request::new("hello")), Ok(Vec::new()));

    use ErrorKind::*;
    let kinds = [Other, NotFound, Locked, Invalid, Unsupported, Limit, Fault];
    for (number, kind) in kinds.into_iter().enumerate() {
        let error = plugin.open(&format!("fail {number}"), &options).err().unwrap();
        assert!(error.kind == kind && error.message.contains("as asked"), "{error:?}");
    }
}

#[test]
fn the_frozen_plugin_writes_its_language() {
    let plugin = frozen();
    let source = plugin.open("here", &Options::default()).unwrap();
    let language = plugin.language();
    let language = language.unwrap();
    assert_eq!((language.name(), &*language.keywords()[0].gloss), ("greetings", "say hello"));
    let grammar = language.bind(source.catalog()).unwrap();
    let request = Request::new("añ b");
    let request = &request.clone().with_values(source.lookup(&request).unwrap());

    let tokens = grammar.encode(request, "greet world").unwrap();
    assert_eq!(tokens, [Token::Keyword(0), Token::Entity(1), Token::Word(0)]);
    for (at, &token) in tokens.iter().chain([&Token::End]).enumerate() {
        assert_eq!(grammar.allowed(request, &tokens[..at]), Ok([token].into_iter().collect()));
    }
    let expected = json!({
        "code": "greet world", "entities": [1], "warnings": ["añ"], "doubts": {"d": 2},
        "unused": [{"start": 0, "end": 1}],
    });
    assert!(holds(&json!(grammar.render(request, &tokens).unwrap()), &expected));

    let rules = grammar.text().unwrap();
    let hint = rules.hints(request).unwrap().remove(0);
    assert_eq!((hint.entity, hint.weight, &*hint.tags[0]), (1, 0.5, "near"));
    assert_eq!(rules.prompt(request, &[1, 0], Reader::Pack).unwrap(), "pack world sky: añ b");
    assert_eq!(rules.prompt(request, &[], Reader::Stock).unwrap(), "stock: añ b");
    // Its table ends before `chat`.
    assert_eq!(rules.chat(request, &[], ChatOptions::server(true)).unwrap().user, "stock: añ b");
    assert_eq!(rules.mark(request, "greet world").unwrap().mentions[0].bytes, 7..12);
    assert_eq!(rules.names(request, " greet "), Ok(vec![1]));
    let fits = [" gr", " x", " greet world\n"].map(|draft| rules.fit(request, draft).unwrap());
    assert_eq!(fits, [Fit::Open, Fit::Dead, Fit::Ends(12)]);
    assert!(holds(&json!(rules.finish(request, " greet world").unwrap()), &expected));
}

#[test]
fn the_frozen_plugin_conforms_and_gets_every_object_back() {
    let library = compile("frozen.c", &[]);
    // SAFETY: that is the function's signature.
    let live = unsafe { library.get::<extern "C" fn() -> i32>("frozen_live_objects") }.unwrap();
    let plugin = connect(library).unwrap();
    let mut suite = Suite::default();
    suite.location = Some("here".into());
    suite.samples.push(Sample::new("say hello", "greet world"));
    suite.run(&*plugin, |_| None, |it| assert_eq!(it.verdict, Verdict::Passed, "{it:?}"));

    let source = plugin.open("here", &Options::default()).unwrap();
    drop(plugin);
    assert_eq!(live(), 2, "a source keeps its plugin");
    drop(source);
    assert_eq!(live(), 0);
}

#[test]
fn a_plugin_is_lent_no_id_that_is_out_of_range() {
    let plugin = frozen();
    let request = Request::new("word");
    let mut catalog = plugin.open("here", &Options::default()).unwrap().catalog().clone();
    let grammar = plugin.language().unwrap().bind(&catalog).unwrap();
    let rules = grammar.text().unwrap();
    let matching = |entity, words| {
        request.clone().with_values(vec![ValueMatch::new(entity, words, "", Likeness::Part)])
    };
    catalog.entities[0].parent = Some(7);
    for error in [
        rules.prompt(&request, &[1 << 30], Reader::Pack).err(),
        grammar.allowed(&request, &[Token::Keyword(1)]).err(),
        grammar.render(&request, &[Token::Word(1)]).err(),
        rules.fit(&matching(2, 0..1), "").err(),
        rules.hints(&matching(1, 0..2)).err(),
        plugin.language().unwrap().bind(&catalog).err(),
    ] {
        assert_eq!(error.map(|it| it.kind), Some(ErrorKind::Invalid));
    }
}

#[test]
fn a_table_may_be_shorter_or_longer_than_the_hosts() {
    let lookup = |size: usize| {
        let plugin = connect(compile("faulty.c", &[&format!("SIZE={size}")]))?;
        plugin.open("", &Options::default())?.lookup(&Request::new("any"))
    };
    assert_eq!(lookup(offset_of!(abi::Table, lookup)), Ok(Vec::new()));
    assert_eq!(lookup(offset_of!(abi::Table, open)).unwrap_err().kind, ErrorKind::Unsupported);
    let error = lookup(size_of::<abi::Table>() + 2 * size_of::<usize>()).unwrap_err();
    assert_eq!((error.kind, &*error.message), (ErrorKind::Other, "looked up"));
    assert!(lookup(offset_of!(abi::Table, open) + 1).unwrap_err().message.contains("bytes"));
}
