//! Syntax errors, which must cost no function but their own.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::definitions::SAMPLE;
use crate::{Project, assert_warns, definitions, find, module};

const AROUND: &str = r#"def before(): ...
class Shop:
    def hurt(self):
        DAMAGE
    @staticmethod
    def beside(a,
               b):  # noqa
        """Beside.

def ghost():
        """
        return 1
if True:
    async def after():
        # type: () -> None
        """
        After.
        """
"#;

#[test]
fn definitions_around_an_error_survive() {
    let damages = [
        "x = = 1",
        "print 'old'",
        "x = call(1,",
        "x = [{(",
        "x = 1)",
        "x = (1]",
        "x = 'open",
        "call('open,\n            2)",
        "x = f'{open",
        "x = f\"\"\"{open",
        "\"\"\"Isn't closed.",
        "x = '''open",
        "x = $",
        "if x",
        "x = 1 \\ 2",
        "\0",
    ];
    for damage in damages {
        let catalog = module(AROUND.replace("DAMAGE", damage));
        let all = ["m.before", "m.Shop", "m.Shop.hurt", "m.Shop.beside", "m.after"];
        assert_eq!(definitions(&catalog), all, "{damage}");
        assert_warns(&catalog, "m.py:4: syntax error: ");
        let beside = find(&catalog, "m.Shop.beside");
        assert_eq!(beside.tags, ["staticmethod"], "{damage}");
        assert_eq!(beside.description, "def beside(a, b)\nBeside.\n\ndef ghost():", "{damage}");
        assert_eq!(beside.properties["body"], "        return 1", "{damage}");
    }
}

#[test]
fn an_open_docstring_does_not_pair_with_the_next() {
    for gap in ["", "  # noqa", "\n    # type: () -> None"] {
        let text = format!("def a():\n    '''Open.\ndef b():{gap}\n    '''\n    Shut.\n    '''\n");
        let catalog = module(text);
        assert_eq!(
            namebound_python::schema::docstring(&catalog, crate::id(&catalog, "m.b")),
            "Shut."
        );
        assert_warns(&catalog, "m.py:2: syntax error: a string is never closed");
    }
}

#[test]
fn an_error_at_the_end_only_tags_the_module() {
    for damage in ["x = = 1", "x = (", "x = \"\"\""] {
        let catalog = module(format!("{SAMPLE}{damage}\n"));
        let mut sound = module(SAMPLE).entities;
        sound[0].tags.push("broken".into());
        assert_eq!(catalog.entities, sound, "{damage}");
        assert_warns(&catalog, "m.py:72: syntax error: ");
    }
}

#[test]
fn a_broken_header_keeps_its_name_and_its_members() {
    let catalog = module("class Shop(Base:\n    def open(self): ...\ndef after(): ...\n");
    assert_eq!(definitions(&catalog), ["m.Shop", "m.Shop.open", "m.after"]);
    assert_eq!(find(&catalog, "m.Shop").tags, ["broken"]);
    assert_warns(&catalog, "m.py:1: syntax error: a bracket is never closed");
}

#[test]
fn a_merge_conflict_or_a_stray_indent_does_not_end_a_class() {
    let conflict = "<<<<<<< HEAD\n    x = 1\n=======\n    x = 2\n>>>>>>> other";
    for damage in [conflict, "        x = 1", "  x = 1"] {
        let catalog = module(format!("class A:\n    y = 0\n{damage}\n    def b(self): ...\n"));
        assert_eq!(definitions(&catalog), ["m.A", "m.A.b"]);
        assert_warns(&catalog, "m.py:3: syntax error: ");
    }
}

#[test]
fn many_errors_are_counted() {
    let catalog = module("x = (\n".repeat(5_000) + "def after(): ...");
    assert_eq!(definitions(&catalog), ["m.after"]);
    assert_eq!(catalog.warnings[10..], ["m.py: 4990 more problems"]);
}

#[test]
fn mutations_never_panic_and_spare_what_comes_before() {
    let pieces = [
        "(", ")", "[", "}", "'", "\"", "\"\"\"", "'''", "f'{", "\\", "\n", "\t", "\r", "\x0c", "#",
        ":", "@", "def ", "class ", "async ", "lambda ", "é", "\u{feff}", "\0", "\\\n", "",
    ];
    let mut random = StdRng::seed_from_u64(7);
    let project = Project::new(&[]);
    for file in 0..400 {
        let mut text = SAMPLE.to_owned();
        for _ in 0..random.random_range(1..6) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let cut = *[0, 0, 1, 8, 60, 9_000].choose(&mut random).unwrap();
            let end = text.floor_char_boundary(start + cut);
            text.replace_range(start..end, pieces.choose(&mut random).unwrap());
        }
        project.write(&format!("m{file}.py"), format!("def intact(): ...\nx = 1\n{text}"));
    }
    let catalog = project.open("");
    assert_eq!(catalog.entities.iter().filter(|it| it.name == "intact").count(), 400);
    assert!(catalog.warnings.len() > 200);
}
