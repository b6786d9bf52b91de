//! The `python` language: the body of one function, in which every name exists.

mod analysis;
mod diagnose;
mod doubts;
mod draft;
mod header;
mod hints;
mod imports;
mod members;
mod modules;
mod package;
mod place;
mod project;
mod prompt;
mod receiver;
mod scope;
mod signature;
mod sources;
pub(crate) mod tidy;
mod verify;
mod whole;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use namebound_entity::{
    Catalog, ChatOptions, ChatPrompt, Diagnostics, EntityId, Error, ErrorKind, Fit, Grammar, Hint,
    Language, Marked, Reader, Rendered, Request, Result, TextGrammar,
};

use crate::schema::LANGUAGE;
use draft::Stop;
use header::Header;
use hints::Calls;
pub(crate) use imports::ImportHazard;
pub(crate) use project::ProjectIndex;
use scope::Scope;
use tidy::{Margin, tidy};
use verify::References;

/// The requests whose scopes are kept.
const CACHED_SCOPES: usize = 96;

/// In bytes, for a request and for a body.
const LONGEST_TEXT: usize = 1 << 20;

/// Why a text is not acceptable code.
#[derive(Debug)]
pub(crate) struct Refusal(String);

fn refuse<T>(cause: impl Into<String>) -> std::result::Result<T, Refusal> {
    Err(Refusal(cause.into()))
}

impl From<Refusal> for Error {
    fn from(Refusal(cause): Refusal) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }
}

/// The `python` language. A request is a `def` line and its docstring, and the code is its body.
#[derive(Clone, Copy, Debug, Default)]
pub struct PythonLanguage;

impl Language for PythonLanguage {
    fn name(&self) -> &str {
        LANGUAGE
    }

    fn bind(&self, catalog: &Catalog) -> Result<Box<dyn Grammar>> {
        catalog.validate()?;
        Ok(Box::new(PythonGrammar {
            entities: catalog.entities.len(),
            project: Arc::new(ProjectIndex::new(catalog.clone())),
            calls: OnceLock::new(),
            anywhere: OnceLock::new(),
            scopes: Mutex::default(),
        }))
    }
}

struct PythonGrammar {
    entities: usize,
    project: Arc<ProjectIndex>,
    calls: OnceLock<Calls>,
    anywhere: OnceLock<Scope>,
    /// The most recently used comes first.
    scopes: Mutex<VecDeque<(Request, Arc<Scope>)>>,
}

impl PythonGrammar {
    fn check_listed(&self, listed: &[EntityId]) -> Result<()> {
        match listed.iter().find(|&&id| id >= self.entities) {
            Some(id) => Ok(refuse(format!("entity {id} is not in the catalog"))?),
            None => Ok(()),
        }
    }

    fn calls(&self) -> &Calls {
        self.calls.get_or_init(|| Calls::new(&self.project))
    }

    fn scope(&self, request: &Request) -> Result<Arc<Scope>> {
        let lock = || self.scopes.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |it: &Request| it.place() == request.place() && it.text() == request.text();
        let mut scopes = lock();
        if let Some(entry) =
            scopes.iter().position(|it| is_same(&it.0)).and_then(|at| scopes.remove(at))
        {
            let scope = entry.1.clone();
            scopes.push_front(entry);
            return Ok(scope);
        }
        drop(scopes);
        let header = Header::of_request(within_limit(request.text())?)?;
        let place = place::find(&self.project, &header, request.place())?;
        let scope = Arc::new(Scope::new(self.project.clone(), header, place));
        let mut scopes = lock();
        scopes.push_front((request.clone(), scope.clone()));
        scopes.truncate(CACHED_SCOPES);
        Ok(scope)
    }

    fn render_body(
        &self,
        scope: &Scope,
        request: &Request,
        draft: &str,
        references: References,
    ) -> Result<Rendered> {
        let mut rendered = Rendered::new(tidy(draft, &Margin::spaces(""))?.trim_start());
        rendered.entities = references.entities.clone();
        rendered.imports = references.imports.iter().cloned().collect();
        let hazards = rendered.imports.iter().filter_map(|import| {
            let hazard = self.project.hazard(scope.module?, import)?;
            Some(format!("`{import}` belongs inside the function, since {hazard}"))
        });
        rendered.warnings = scope.warning.iter().cloned().chain(hazards).collect();
        doubts::add(scope, request, draft, &references, &mut rendered);
        Ok(rendered)
    }
}

fn within_limit(text: &str) -> Result<&str> {
    if text.len() > LONGEST_TEXT {
        let message =
            format!("a function of {} bytes is past the limit of {LONGEST_TEXT}", text.len());
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(text)
}

/// The canonical draft of a body, if every rule holds for it.
fn accept(scope: &Scope, code: &str) -> Result<(String, References)> {
    let draft = tidy(within_limit(code)?, &Margin::spaces(&" ".repeat(scope.indent())))?;
    if draft.is_empty() {
        return Ok(refuse("the body does nothing")?);
    }
    let references = verify::verify(scope, &draft)?;
    match draft::fit(scope, &format!("{draft}\n")) {
        Err(Stop::Dead(refusal)) => Err(refusal.into()),
        _ => Ok((draft, references)),
    }
}

impl Grammar for PythonGrammar {
    fn check(&self, code: &str) -> Result<()> {
        let scope = self.anywhere.get_or_init(|| Scope::anywhere(self.project.clone()));
        verify::verify(scope, &tidy(within_limit(code)?, &Margin::spaces("    "))?)?;
        Ok(())
    }

    fn diagnose(&self, code: &str, file: Option<&str>) -> Result<Diagnostics> {
        diagnose::diagnose(&self.project, self.entities, code, file.map(Path::new))
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for PythonGrammar {
    fn hints(&self, request: &Request) -> Result<Vec<Hint>> {
        let scope = self.scope(request)?;
        Ok(hints::hints(&scope, self.calls()))
    }

    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        self.check_listed(listed)?;
        let scope = self.scope(request)?;
        Ok(match reader {
            Reader::Pack => prompt::for_pack(&scope, listed),
            _ => prompt::for_stock(&scope, self.calls(), listed),
        })
    }

    fn chat(
        &self,
        request: &Request,
        listed: &[EntityId],
        options: ChatOptions,
    ) -> Result<ChatPrompt> {
        self.check_listed(listed)?;
        Ok(prompt::chat(&*self.scope(request)?, self.calls(), listed, options))
    }

    fn mark(&self, request: &Request, code: &str) -> Result<Marked> {
        let scope = self.scope(request)?;
        let (draft, References { mut mentions, .. }) = accept(&scope, code)?;
        mentions.retain(|it| {
            draft::names(&scope, &draft[..it.bytes.start]).binary_search(&it.entity).is_ok()
        });
        let mut marked = Marked::new(draft);
        marked.mentions = mentions;
        Ok(marked)
    }

    fn names(&self, request: &Request, draft: &str) -> Result<Vec<EntityId>> {
        Ok(draft::names(&*self.scope(request)?, draft))
    }

    fn fit(&self, request: &Request, draft: &str) -> Result<Fit> {
        Ok(match draft::fit(&*self.scope(request)?, draft) {
            Ok(()) => Fit::Open,
            Err(Stop::Dead(_)) => Fit::Dead,
            Err(Stop::Ends(length)) => Fit::Ends(length),
        })
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        let scope = self.scope(request)?;
        let (draft, references) = accept(&scope, draft::body(draft, scope.indent()))?;
        self.render_body(&scope, request, &draft, references)
    }

    fn accept(&self, request: &Request, code: &str) -> Result<Rendered> {
        let scope = self.scope(request)?;
        let (draft, references) = whole::read(&scope, request, within_limit(code)?)?;
        self.render_body(&scope, request, &draft, references)
    }
}
