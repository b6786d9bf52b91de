//! The conformance suite, on a plugin that has one flaw at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use namebound_entity::{
    Catalog, Entity, EntityId, EntitySource, Error, ErrorKind, Fit, Grammar, Language, Likeness,
    Marked, Mask, Options, Plugin, Reader, Rendered, Request, Result, TextGrammar, Token,
    ValueMatch, abi,
};
use namebound_kit::{Finding, Sample, Suite, Verdict};

/// The only code in its language is `lamp`.
#[derive(Clone)]
struct Flawed(&'static str, Catalog);

fn refuse<T>(kind: ErrorKind) -> Result<T> {
    Err(Error::new(kind, "no"))
}

impl Plugin for Flawed {
    fn name(&self) -> &str {
        "flawed"
    }

    fn open(&self, location: &str, options: &Options) -> Result<Box<dyn EntitySource>> {
        static OPENED: AtomicUsize = AtomicUsize::new(0);
        assert!(self.0 != "ascii" || location.is_ascii());
        if self.0 != "options" {
            options.expect_only("flawed", &[])?;
        }
        if location != "here" && self.0 != "anywhere" {
            return refuse(ErrorKind::NotFound);
        }
        let mut catalog = Catalog::new(if self.0 == "cobol" { "cobol" } else { "lamps" });
        catalog.push(Entity::new("device", "lamp"));
        let count = || OPENED.fetch_add(1, Ordering::Relaxed).to_string();
        catalog.entities.extend(match self.0 {
            "nameless" => Some(Entity::new("device", "")),
            "twice" => Some(Entity::new("device", "lamp")),
            "restless" => Some(Entity::new("device", count())),
            _ => None,
        });
        Ok(Box::new(Self(self.0, catalog)))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(self.clone()))
    }
}

impl EntitySource for Flawed {
    fn catalog(&self) -> &Catalog {
        &self.1
    }

    fn lookup(&self, request: &Request) -> Result<Vec<ValueMatch>> {
        let is_found = request.text() == if self.0 == "inexact" { "LAMP" } else { "lamp" };
        Ok(Vec::from_iter(is_found.then(|| ValueMatch::new(0, 0..1, "lamp", Likeness::Exact))))
    }
}

impl Language for Flawed {
    fn name(&self) -> &str {
        "lamps"
    }

    fn bind(&self, _: &Catalog) -> Result<Box<dyn Grammar>> {
        Ok(Box::new(self.clone()))
    }
}

impl Grammar for Flawed {
    fn encode(&self, _: &Request, _: &str) -> Result<Vec<Token>> {
        Ok(vec![if self.0 == "encode" { Token::Word(0) } else { Token::Entity(0) }])
    }

    fn allowed(&self, _: &Request, prefix: &[Token]) -> Result<Mask> {
        let first = Token::Entity(if self.0 == "stray" { 7 } else { 0 });
        Ok([if prefix.is_empty() { first } else { Token::End }].into_iter().collect())
    }

    fn render(&self, _: &Request, _: &[Token]) -> Result<Rendered> {
        Ok(Rendered::new("lamp"))
    }

    fn check(&self, code: &str) -> Result<()> {
        if code == "lamp" || self.0 == "lax" { Ok(()) } else { refuse(ErrorKind::Invalid) }
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for Flawed {
    fn prompt(&self, _: &Request, _: &[EntityId], _: Reader) -> Result<String> {
        Ok(if self.0 == "space" { "Code: " } else { "Code:" }.into())
    }

    fn mark(&self, _: &Request, _: &str) -> Result<Marked> {
        let mut marked = Marked::new(" ");
        marked.push_name(0, "lamp");
        Ok(marked)
    }

    fn names(&self, _: &Request, _: &str) -> Result<Vec<EntityId>> {
        Ok(if self.0 == "mute" { vec![] } else { vec![0] })
    }

    fn fit(&self, _: &Request, draft: &str) -> Result<Fit> {
        Ok(if self.0 == "hasty" && draft == " la" { Fit::Dead } else { Fit::Open })
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        match draft == " lamp" || self.0 == "prefix" && draft.starts_with(" lamp") {
            true => self.render(request, &[]),
            false => refuse(ErrorKind::Invalid),
        }
    }
}

fn complaints(flaw: &'static str, suite: &Suite) -> Vec<Finding> {
    let plugin = abi::guard_plugin(Box::new(Flawed(flaw, Catalog::default()))).unwrap();
    let mut findings = Vec::new();
    suite.run(&*plugin, |_| None, |finding| findings.push(finding));
    findings.retain(|finding| finding.verdict != Verdict::Passed);
    findings
}

#[test]
fn each_flaw_is_named_and_a_sound_plugin_passes() {
    let mut suite = Suite::default();
    assert_eq!(complaints("", &suite)[0].verdict, Verdict::Skipped);
    suite.location = Some("here".into());
    suite.samples.push(Sample::new("light", "lamp"));
    assert_eq!(complaints("", &suite), []);
    for (flaw, verdict, topic, cause) in [
        ("ascii", Verdict::Failed, "locations", "panicked"),
        ("anywhere", Verdict::Warning, "locations", "a missing one opens"),
        ("nameless", Verdict::Failed, "catalog", "entity 1 has no name"),
        ("twice", Verdict::Warning, "catalog", "\"lamp\" is there twice"),
        ("options", Verdict::Warning, "options", "ignored"),
        ("inexact", Verdict::Failed, "lookup", "exact match"),
        ("restless", Verdict::Failed, "threads", "another catalog"),
        ("cobol", Verdict::Failed, "language", "\"cobol\""),
        ("lax", Verdict::Failed, "invention", "`check` accepts"),
        ("stray", Verdict::Failed, "tokens", "out of range"),
        ("encode", Verdict::Failed, "sample", "`allowed` forbids"),
        ("space", Verdict::Warning, "text", "ends with a space"),
        ("mute", Verdict::Failed, "sample", "does not offer \"lamp\""),
        ("hasty", Verdict::Failed, "sample", "\" la\" open"),
        ("prefix", Verdict::Failed, "sample", "`finish` accepts"),
    ] {
        let first = complaints(flaw, &suite).into_iter().next().expect(flaw);
        assert_eq!((first.verdict, first.topic), (verdict, topic), "{flaw}: {first:?}");
        assert!(first.detail.contains(cause), "{flaw}: {first:?}");
    }
}
