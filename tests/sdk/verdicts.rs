//! What a language's verdict on the likeliest sequence does to the answer.

use std::sync::{Arc, LazyLock};

use namebound::entity::{
    self, Catalog, Entity, EntitySource, ErrorKind, Grammar, Keyword, Language, Mask, Options,
    Plugin, Rendered, Request, Token,
};
use namebound::{Answer, Engine, Error, Plugins};

const LIKELIEST: &str = "SELECT COUNT(*) FROM pet";
const RIVAL: &str = "SELECT COUNT(name) FROM pet WHERE 1 = 1";

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let sql = Plugins::built_in().unwrap().language("sql").unwrap();
    Engine::builder().plugin(Judged(sql)).build().unwrap()
});

/// SQL, with the verdict on [`LIKELIEST`] that a catalog's property names.
struct Judged(Arc<dyn Language>);

struct JudgedGrammar {
    sql: Box<dyn Grammar>,
    verdict: String,
}

impl Plugin for Judged {
    fn name(&self) -> &str {
        "judged"
    }

    fn open(&self, verdict: &str, _: &Options) -> entity::Result<Box<dyn EntitySource>> {
        let mut catalog = Catalog::new("sql");
        let mut column = Entity::new("column", "name");
        column.parent = Some(catalog.push(Entity::new("table", "pet")));
        catalog.push(column);
        catalog.properties.insert("verdict".into(), verdict.into());
        Ok(Box::new(catalog))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Self(Arc::clone(&self.0))))
    }
}

impl Language for Judged {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn keywords(&self) -> &[Keyword] {
        self.0.keywords()
    }

    fn bind(&self, catalog: &Catalog) -> entity::Result<Box<dyn Grammar>> {
        let verdict = catalog.properties["verdict"].clone();
        Ok(Box::new(JudgedGrammar { sql: self.0.bind(catalog)?, verdict }))
    }
}

impl Grammar for JudgedGrammar {
    fn allowed(&self, request: &Request, prefix: &[Token]) -> entity::Result<Mask> {
        self.sql.allowed(request, prefix)
    }

    fn render(&self, request: &Request, tokens: &[Token]) -> entity::Result<Rendered> {
        let mut rendered = self.sql.render(request, tokens)?;
        match (&*self.verdict, rendered.code == LIKELIEST) {
            ("refuse", true) | ("refuse the others", false) => {
                return Err(entity::Error::new(ErrorKind::Refused, "pets cannot be counted"));
            }
            ("reject", true) => return Err(entity::Error::new(ErrorKind::Invalid, "not that")),
            ("offer rivals", true) => {
                let mut rival = Rendered::new(RIVAL);
                rival.warnings.push("it skips the nameless".into());
                rival.imports.push("ATTACH zoo".into());
                rendered.rivals = vec![Rendered::new("SELECT invented FROM pet"), rival];
            }
            _ => {}
        }
        Ok(rendered)
    }

    fn check(&self, code: &str) -> entity::Result<()> {
        self.sql.check(code)
    }
}

fn ask(verdict: &str) -> namebound::Result<Answer> {
    ENGINE.generate(&ENGINE.open(&format!("judged:{verdict}"))?, "How many pets are there?")
}

#[test]
fn a_refusal_of_the_likeliest_refuses_the_request() {
    let Err(Error::Plugin(error)) = ask("refuse") else { panic!("not refused") };
    assert_eq!((error.kind, &*error.message), (ErrorKind::Refused, "pets cannot be counted"));
    assert_eq!(ask("refuse the others").unwrap().code, LIKELIEST);
}

#[test]
fn a_rejected_sequence_gives_way_to_the_next() {
    let code = ask("reject").unwrap().code;
    assert!(code != LIKELIEST && code.contains("FROM pet"), "{code}");
}

#[test]
fn rivals_that_pass_the_check_are_the_first_alternatives() {
    let answer = ask("offer rivals").unwrap();
    let first = &answer.alternatives[0];
    assert_eq!((&*answer.code, &*first.code), (LIKELIEST, RIVAL));
    assert_eq!(first.warnings, ["it skips the nameless"]);
    assert_eq!(first.imports, ["ATTACH zoo"]);
    assert!(first.confidence <= answer.confidence);
    assert!(answer.warnings.is_empty() && answer.imports.is_empty(), "{answer:?}");
}
