//! The shell language: command lines whose utilities and flags are all in a manual.
//!
//! `read` turns a line, or the start of one, into a `tree`, and `print` turns that into a draft or
//! into code. `index` holds the catalog, `asked` the request, and `usage` what pages omit.
//! A command may have only the `effects` that the request's `intent` calls for, and only the
//! `operands` that the request supplies.

mod asked;
mod doubts;
mod effects;
mod english;
mod hints;
mod index;
mod intent;
mod operands;
mod print;
mod prompt;
mod quotation;
mod read;
mod score;
mod tree;
mod usage;
mod warnings;

use namebound_entity::{
    Catalog, ChatOptions, ChatPrompt, EntityId, Error, ErrorKind, Fit, Grammar, Hint, Language,
    Marked, Reader, Rendered, Request, Result, TextGrammar,
};

use self::asked::Asked;
use self::index::Index;
use self::read::{Expected, Mode, Rules, Stop};
pub use self::score::{Scorer, Scores};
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
        Ok(Box::new(ShellGrammar { index: Index::new(catalog) }))
    }
}

struct ShellGrammar {
    index: Index,
}

impl ShellGrammar {
    fn rules<'a>(&'a self, asked: &'a Asked, mode: Mode) -> Rules<'a> {
        Rules { index: &self.index, asked: Some(asked), mode }
    }

    /// Reads a request, if a prompt can be made of it and these entities.
    fn for_prompt<'a>(&self, request: &'a Request, listed: &[EntityId]) -> Result<Asked<'a>> {
        let asked = Asked::new(&self.index, request)?;
        self.rules(&asked, Mode::Draft).check_place()?;
        if let Some(id) = listed.iter().find(|&&id| !self.index.has(id)) {
            return Err(Error::new(ErrorKind::Invalid, format!("the catalog has no entity {id}")));
        }
        Ok(asked)
    }

    /// The utility that was asked for, what may come before it, and its subcommands.
    fn first_utilities(&self, asked: &Asked) -> Vec<EntityId> {
        let place = asked.place.iter().map(|(name, _)| name.as_str());
        let wrappers = usage::WRAPPERS.iter().map(|it| it.0);
        let wrappers = wrappers.filter(|it| place.clone().all(|own| own != *it));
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

    fn offered(&self, asked: &Asked, expected: Expected) -> Vec<EntityId> {
        match expected {
            Expected::Nothing => Vec::new(),
            Expected::Utility => self.index.utilities().to_vec(),
            Expected::Place => self.first_utilities(asked),
            Expected::FlagOf(utility) => self.index.flags(utility).to_vec(),
            Expected::Wrapped { wrapper, is_place } => {
                let inner = if is_place { Expected::Place } else { Expected::Utility };
                [self.index.flags(wrapper), &self.offered(asked, inner)].concat()
            }
        }
    }
}

impl Grammar for ShellGrammar {
    fn check(&self, code: &str) -> Result<()> {
        let rules = Rules { index: &self.index, asked: None, mode: Mode::Whole };
        rules.tree(code.trim_end_matches('\n')).map(drop)
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for ShellGrammar {
    fn hints(&self, request: &Request) -> Result<Vec<Hint>> {
        Ok(hints::hints(&self.index, &Asked::new(&self.index, request)?))
    }

    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        let asked = self.for_prompt(request, listed)?;
        Ok(match reader {
            Reader::Pack => prompt::for_pack(&self.index, &asked, listed),
            _ => prompt::for_stock(&self.index, &asked, listed),
        })
    }

    fn chat(&self, request: &Request, listed: &[EntityId], _: ChatOptions) -> Result<ChatPrompt> {
        Ok(prompt::chat(&self.index, &self.for_prompt(request, listed)?, listed))
    }

    fn mark(&self, request: &Request, code: &str) -> Result<Marked> {
        let asked = Asked::new(&self.index, request)?;
        let rules = self.rules(&asked, Mode::Whole);
        let marked = print::draft(&self.index, &rules.tree(code.trim_end_matches('\n'))?);
        // Respelling can change how a line reads, as when a flag's name has a quote in it.
        rules.tree(&marked.draft)?;
        Ok(marked)
    }

    fn names(&self, request: &Request, draft: &str) -> Result<Vec<EntityId>> {
        let asked = Asked::new(&self.index, request)?;
        Ok(match self.rules(&asked, Mode::Draft).read(draft) {
            Err(Stop::Open(expected)) => self.offered(&asked, expected),
            _ => Vec::new(),
        })
    }

    fn fit(&self, request: &Request, draft: &str) -> Result<Fit> {
        let asked = Asked::new(&self.index, request)?;
        let end = match draft.find('\n') {
            Some(end) => end,
            None => match self.rules(&asked, Mode::Draft).read(draft) {
                Err(Stop::Comment(end)) => end,
                Err(Stop::Wrong(_)) if !asked.is_being_copied(draft) => return Ok(Fit::Dead),
                _ => return Ok(Fit::Open),
            },
        };
        let is_whole = self.rules(&asked, Mode::Whole).read(&draft[..end]).is_ok();
        Ok(if is_whole { Fit::Ends(end) } else { Fit::Dead })
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        let asked = Asked::new(&self.index, request)?;
        let mut nodes = self.rules(&asked, Mode::Whole).tree(draft.trim_end_matches('\n'))?;
        let placeholders = operands::settle(&self.index, &asked, &mut nodes)?;
        operands::check_required(&self.index, &nodes)?;
        effects::check_inputs_survive(&self.index, &nodes)?;
        let mut rendered = Rendered::new(print::code(&self.index, &nodes));
        // The guarantee is about the text that is handed over, read as a shell would read it.
        self.check(&rendered.code)?;
        for call in tree::calls(&nodes) {
            for id in call.utility.into_iter().chain(call.flags().filter_map(|flag| flag.id)) {
                if !rendered.entities.contains(&id) {
                    rendered.entities.push(id);
                }
            }
        }
        rendered.warnings = warnings::warnings(&self.index, &asked, &nodes, &placeholders);
        doubts::add(&self.index, request, &asked, &nodes, &mut rendered);
        Ok(rendered)
    }
}
