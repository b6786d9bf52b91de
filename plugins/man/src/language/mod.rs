//! The shell language: command lines whose utilities and flags are all in a manual.
//!
//! `read` turns a line, or the start of one, into a `tree`, and `print` turns that into a draft or
//! into code. `index` holds the catalog, `request` what was asked, and `usage` what pages omit.
//! A command may have only the `effects` that the request's `intent` calls for, and only the
//! `operands` that the request or its `folder` supplies. `slips` mends what the folder shows to be
//! wrong, and `tools` has those that cannot be used.

mod check;
mod doubts;
mod effects;
mod folder;
mod hints;
mod index;
mod intent;
mod lines;
mod operands;
mod print;
pub(crate) mod programs;
mod prompt;
mod quotation;
mod read;
mod request;
mod score;
mod slips;
mod terms;
mod tools;
mod tree;
mod usage;
mod warnings;

use namebound_entity::{
    Catalog, ChatOptions, ChatPrompt, Diagnostics, EntityId, Error, ErrorKind, Fit, Grammar, Hint,
    Language, Marked, Reader, Rendered, Request, Result, TextGrammar,
};

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::check::possible_names;
use self::folder::{Folder, FolderCache};
use self::index::Index;
use self::read::{Expected, Mode, Rules, Stop};
use self::request::ParsedRequest;
pub use self::score::{Scorer, Scores};
use self::tree::{Call, Node};
use crate::schema;

/// One-line commands for a POSIX shell, with bash's common extensions.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShellLanguage;

impl Language for ShellLanguage {
    fn name(&self) -> &str {
        schema::LANGUAGE
    }

    fn bind(&self, catalog: &Catalog) -> Result<Box<dyn Grammar>> {
        if catalog.language != schema::LANGUAGE {
            let message = format!("a catalog for {:?} has no shell commands", catalog.language);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let index = Index::new(catalog);
        Ok(Box::new(ShellGrammar {
            index,
            folders: FolderCache::default(),
            notes: check::Notes::new(catalog),
        }))
    }
}

struct ShellGrammar {
    index: Index,
    /// A request's folder is read again whenever its hints or its prompt are asked for.
    folders: FolderCache,
    notes: check::Notes,
}

impl ShellGrammar {
    fn rules<'a>(&'a self, request: &'a ParsedRequest, mode: Mode) -> Rules<'a> {
        Rules { index: &self.index, request: Some(request), mode }
    }

    /// Reads a request, if a prompt can be made of it and these entities.
    fn for_prompt<'a>(
        &self,
        request: &'a Request,
        folder: Option<&'a Folder>,
        listed: &[EntityId],
    ) -> Result<ParsedRequest<'a>> {
        let request = ParsedRequest::new(&self.index, request, folder)?;
        self.rules(&request, Mode::Draft).check_place()?;
        if let Some(id) = listed.iter().find(|&&id| !self.index.has(id)) {
            return Err(Error::new(ErrorKind::Invalid, format!("the catalog has no entity {id}")));
        }
        Ok(request)
    }

    /// Checks a whole line against the manual and the request.
    fn settle(&self, request: &ParsedRequest, line: &str) -> Result<Rendered> {
        let mut nodes = self.rules(request, Mode::Whole).tree(line)?;
        slips::check_complete(&self.index, request, &nodes)?;
        let notes = operands::settle(&self.index, request, &mut nodes)?;
        let is_mended = slips::mend(&self.index, request, &mut nodes);
        operands::check_required(&self.index, &nodes)?;
        effects::check_inputs_survive(&self.index, &nodes)?;
        self.check_harm(request, &nodes)?;
        let mut rendered = Rendered::new(print::code(&self.index, &nodes));
        // The guarantee is about the text that is handed over, read as a shell would read it.
        self.check(&rendered.code)?;
        tools::check_substitute(&self.index, request, &rendered.code)?;
        tree::calls(&nodes).flat_map(Call::entities).for_each(|id| rendered.add_entity(id));
        rendered.warnings = warnings::warnings(&self.index, request, &nodes, &notes);
        doubts::add(&self.index, request, &nodes, &notes, &mut rendered);
        if is_mended {
            rendered.add_doubt("mended");
        }
        operands::check_conditions(&self.index, request, &nodes, &rendered)?;
        Ok(rendered)
    }

    /// Refuses a line that would change a file which the request leaves alone.
    fn check_harm(&self, request: &ParsedRequest, nodes: &[Node]) -> Result<()> {
        operands::check_overwrites(&self.index, request, nodes)?;
        operands::check_scope(&self.index, request, nodes)
    }

    /// The utility that was asked for, what may come before it, and its subcommands.
    fn first_utilities(&self, request: &ParsedRequest) -> Vec<EntityId> {
        let place = request.place.iter().map(|(name, _)| name.as_str());
        let wrappers = usage::WRAPPERS.split(' ').filter(|it| place.clone().all(|own| own != *it));
        let holders = place.clone().flat_map(|it| it.match_indices(' ').map(|(at, _)| &it[..at]));
        let names = place.clone().chain(holders).chain(wrappers);
        // An alias cannot be offered: the name of its entity is another command.
        let find = |name| self.index.utility(name).filter(|&id| self.index.name(id) == name);
        let mut utilities: Vec<_> = names.filter_map(find).collect();
        for (name, id) in place.flat_map(|name| self.index.below(name)) {
            utilities.extend((self.index.name(*id) == name).then_some(id));
        }
        utilities
    }

    fn offered(&self, request: &ParsedRequest, expected: Expected) -> Vec<EntityId> {
        match expected {
            Expected::Nothing => Vec::new(),
            Expected::Utility => self.index.utilities().to_vec(),
            Expected::Place => self.first_utilities(request),
            Expected::FlagOf(utility) => self.index.flags(utility).to_vec(),
            Expected::Wrapped { wrapper, is_place } => {
                let inner = if is_place { Expected::Place } else { Expected::Utility };
                [self.index.flags(wrapper), &self.offered(request, inner)].concat()
            }
        }
    }
}

impl Grammar for ShellGrammar {
    fn check(&self, code: &str) -> Result<()> {
        let rules = Rules { index: &self.index, request: None, mode: Mode::Whole };
        rules.tree(code.trim_end_matches('\n')).map(drop)
    }

    fn diagnose(&self, code: &str, _: Option<&str>) -> Result<Diagnostics> {
        check::diagnose(&self.index, &self.notes, code)
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for ShellGrammar {
    fn hints(&self, request: &Request) -> Result<Vec<Hint>> {
        self.folders.read(request)?;
        Ok(hints::hints(&self.index, &ParsedRequest::new(&self.index, request, None)?))
    }

    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        let folder = self.folders.read(request)?;
        let request = self.for_prompt(request, folder.as_deref(), listed)?;
        Ok(match reader {
            Reader::Pack => prompt::for_pack(&self.index, &request, listed),
            _ => prompt::for_stock(&self.index, &request, listed),
        })
    }

    fn chat(
        &self,
        request: &Request,
        listed: &[EntityId],
        options: ChatOptions,
    ) -> Result<ChatPrompt> {
        let folder = self.folders.read(request)?.filter(|_| options.shows_values);
        let request = self.for_prompt(request, folder.as_deref(), listed)?;
        Ok(prompt::chat(&self.index, &request, listed))
    }

    fn mark(&self, request: &Request, code: &str) -> Result<Marked> {
        let folder = self.folders.get(request)?;
        let request = ParsedRequest::new(&self.index, request, folder.as_deref())?;
        let rules = self.rules(&request, Mode::Whole);
        let marked = print::draft(&self.index, &rules.tree(code.trim_end_matches('\n'))?);
        // Respelling can change how a line reads, as when a flag's name has a quote in it.
        rules.tree(&marked.draft)?;
        Ok(marked)
    }

    fn names(&self, request: &Request, draft: &str) -> Result<Vec<EntityId>> {
        let folder = self.folders.get(request)?;
        let request = ParsedRequest::new(&self.index, request, folder.as_deref())?;
        Ok(match self.rules(&request, Mode::Draft).read(draft) {
            Err(Stop::Open(expected)) => self.offered(&request, expected),
            _ => Vec::new(),
        })
    }

    fn fit(&self, request: &Request, draft: &str) -> Result<Fit> {
        let folder = self.folders.get(request)?;
        let mut request = ParsedRequest::new(&self.index, request, folder.as_deref())?;
        request.holds_paths = true;
        let is_refusal = |error: &Error| error.kind == ErrorKind::Refused;
        let end = match draft.find('\n') {
            Some(end) => end,
            None => match self.rules(&request, Mode::Draft).read(draft) {
                Err(Stop::Comment(end)) => end,
                // It is left to `finish`, whose refusal ends the search for a substitute too.
                Err(Stop::Wrong(error)) if is_refusal(&error) => draft.len(),
                Err(Stop::Wrong(_)) if !request.is_being_copied(draft) => return Ok(Fit::Dead),
                _ => return Ok(Fit::Open),
            },
        };
        let is_over = match self.rules(&request, Mode::Whole).tree(&draft[..end]) {
            Ok(nodes) => {
                slips::check_complete(&self.index, &request, &nodes).is_ok()
                    && self.check_harm(&request, &nodes).is_ok()
            }
            Err(error) => is_refusal(&error),
        };
        Ok(if is_over { Fit::Ends(end) } else { Fit::Dead })
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        let folder = self.folders.get(request)?;
        let request = ParsedRequest::new(&self.index, request, folder.as_deref())?;
        self.settle(&request, draft.trim_end_matches('\n'))
    }

    fn accept(&self, request: &Request, code: &str) -> Result<Rendered> {
        let folder = self.folders.read(request)?;
        let mut request = self.for_prompt(request, folder.as_deref(), &[])?;
        request.allows_any_variable = true;
        self.settle(&request, &lines::join(&self.index, code)?)
    }
}
