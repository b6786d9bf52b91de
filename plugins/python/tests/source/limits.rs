//! Input that is too large or too deep.

use namebound_entity::{ErrorKind, Limits, Options};

use crate::{Project, assert_warns, definitions, module, modules};

const TOO_DEEP: &str = "skipped code that is nested deeper than limits.nesting";

fn limited(change: impl FnOnce(&mut Limits)) -> Options {
    let mut options = Options::default();
    change(&mut options.limits);
    options
}

#[track_caller]
fn assert_refused(project: &Project, location: &str, options: &Options, limit: &str) {
    let error = project.open_with(location, options).unwrap_err();
    assert!(error.kind == ErrorKind::Limit && error.message.contains(limit), "{error:?}");
}

#[test]
fn a_large_file_is_a_warning_among_others_and_an_error_alone() {
    let project = Project::new(&[("large.py", "def large(): ..."), ("small.py", "")]);
    let options = limited(|limits| limits.file_bytes = 15);
    let catalog = project.open_with("", &options).unwrap();
    assert_eq!(modules(&catalog), ["small"]);
    assert_warns(&catalog, "large.py: not read: its 16 bytes are over limits.file_bytes");
    assert_refused(&project, "large.py", &options, "limits.file_bytes");
}

#[test]
fn too_many_entities_are_refused() {
    let project = Project::new(&[("m.py", "def a(): ...\ndef b(): ...")]);
    assert!(project.open_with("", &limited(|limits| limits.catalog_entities = 3)).is_ok());
    let options = limited(|limits| limits.catalog_entities = 2);
    assert_refused(&project, "", &options, "limits.catalog_entities");
}

#[test]
fn a_deep_expression_costs_no_definition() {
    let shapes = [
        ("(", ")"),
        ("[0, ", "]"),
        ("f'{", "}'"),
        ("1 + ", ""),
        ("2 ** ", ""),
        ("-", ""),
        ("not ", ""),
        ("await ", ""),
        ("yield a, ", ""),
        ("a if b else ", ""),
        ("lambda a, b=", ": 0"),
        ("lambda a, b: ", ""),
        ("", ".b"),
        ("", "(1, 2)"),
        ("", "[0]"),
    ];
    for (left, right) in shapes {
        let deep = format!("{}a{}", left.repeat(30_000), right.repeat(30_000));
        let catalog = module(format!("def holder():\n    x = {deep}\ndef after(): ..."));
        assert_eq!(definitions(&catalog), ["m.holder", "m.after"], "{left}a{right}");
        assert_warns(&catalog, &format!("m.py:2: {TOO_DEEP}"));
    }
}

#[test]
fn chains_inside_brackets_add_up() {
    let chain = format!("{})", " + 1".repeat(1_000));
    let catalog = module(format!("x = {}1{}", "(".repeat(50), chain.repeat(50)));
    assert_warns(&catalog, &format!("m.py:1: {TOO_DEEP}"));
}

#[test]
fn a_chain_that_only_error_recovery_sees_is_survived() {
    let chain = "1+".repeat(100_000);
    // In all but the first, the parser throws away a tree that it has built.
    for (left, right) in
        [("", "1"), ("with (", "1) + 1: pass"), ("match (", "1).x = 1"), ("f(", "1=2)")]
    {
        let hidden = format!("\"\"\"\n{left}{chain}{right}\n\"\"\"");
        for code in [format!("f'{{a'\n}}'{hidden}"), format!("f'''{{a b {hidden}}}''' + = 1")] {
            let catalog = module(format!("def before(): ...\n{code}\n"));
            assert_eq!(definitions(&catalog), ["m.before"]);
            assert!(catalog.warnings[0].contains("syntax error"), "{:?}", catalog.warnings);
        }
    }
}

#[test]
fn templates_of_every_form_are_passed_over() {
    let long = format!("f\"{}\"", "{a} ".repeat(1_000));
    for template in [
        r#"f"{a["}"]!r:>{b}#'} {{ \N{EM DASH} \{c}""#,
        r#"Rf'\'{f'{f'{(lambda: {1: 2})()}'}'}' "" f"" 'f' if"f"else 0"#,
        "t\"\"\"\"\n{a # \"\"\"}\n=}\ndef phantom(): ...\"\"\"",
        &long,
    ] {
        let catalog = module(format!("def f(a={template}): ... # f'\ndef g(): ..."));
        assert_eq!(
            (definitions(&catalog).join(" "), &catalog.warnings),
            ("m.f m.g".into(), &vec![])
        );
        assert!(catalog.entities[1].description.contains(&template[..4]));
    }
    assert_warns(&module("a = 1\nb = f'{a b}'"), "m.py:2: syntax error");
}

#[test]
fn long_flat_code_is_read() {
    let branches = "elif a.b: pass\n".repeat(10_000);
    let table = "lambda: -a.b, ".repeat(5_000);
    let sum = "1 + ".repeat(1_500);
    let catalog = module(format!("x = [{table}]\nif {sum}1: pass\n{branches}else:\n def f(): ..."));
    assert_eq!((definitions(&catalog), catalog.warnings.len()), (vec!["m.f".to_owned()], 0));
}

#[test]
fn deep_blocks_are_refused_whatever_the_limit() {
    let nest: String = (0..1_000).map(|depth| " ".repeat(depth) + "def f():\n").collect();
    let project = Project::new(&[("m.py", &format!("{nest}{:1000}pass\ndef after(): ...", ""))]);
    for (nesting, line) in [(100, 102), (usize::MAX, 202)] {
        let options = limited(|limits| limits.nesting = nesting);
        let catalog = project.open_with("", &options).unwrap();
        assert_eq!(definitions(&catalog).last().unwrap(), "m.after");
        assert_warns(&catalog, &format!("m.py:{line}: {TOO_DEEP}"));
        assert_refused(&project, "m.py", &options, "limits.nesting");
    }
}

#[test]
fn the_deepest_code_that_is_allowed_fits_the_stack() {
    let blocks: String = (0..199).map(|depth| " ".repeat(depth) + "def f():\n").collect();
    for (left, right) in [("-", ""), ("", ".b"), ("", "+1"), ("lambda:", "")] {
        let count = if left == "lambda:" { 1_990 } else { 3_990 };
        let text = format!("{blocks}{:199}{}a{}", "", left.repeat(count), right.repeat(count));
        let options = limited(|limits| limits.nesting = usize::MAX);
        let catalog = Project::new(&[("m.py", &text)]).open_with("", &options).unwrap();
        assert_eq!((catalog.entities.len(), catalog.warnings.len()), (200, 0));
    }
}

#[test]
fn a_deep_folder_is_a_warning() {
    let project = Project::new(&[("a/near.py", ""), ("a/b/far.py", "")]);
    let catalog = project.open_with("", &limited(|limits| limits.nesting = 1)).unwrap();
    assert_eq!(modules(&catalog), ["a.near"]);
    assert_warns(&catalog, "a/b: not read: deeper than limits.nesting");
}

#[test]
fn a_huge_name_is_not_repeated_for_every_member() {
    let catalog = module(format!("class {}:\n def a(self): ...\ndef b(): ...", "N".repeat(2_000)));
    assert_eq!(definitions(&catalog), ["m.b"]);
    assert_warns(&catalog, "m.py:1: skipped a definition");
}
