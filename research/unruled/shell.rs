//! A stand-in for the manual and its language. Loaded with `--plugin`, it shows what a chat model
//! writes for a shell request alone, with no context and no rules.

use std::sync::Arc;

use namebound_entity::{
    Catalog, ChatOptions, ChatPrompt, Entity, EntityId, EntitySource, Fit, Grammar, Language,
    Marked, Options, Plugin, Reader, Rendered, Request, Result, TextGrammar,
};

const LANGUAGE: &str = "shell";
const SYSTEM: &str = "You are a Linux shell expert. Reply with the simplest Bash command that does \
    the task, on one line, in a code block. It runs in the current directory.";

struct Unruled;

struct Source(Catalog);

namebound_entity::export_plugin!(Unruled);

impl Plugin for Unruled {
    fn name(&self) -> &str {
        "man"
    }

    fn open(&self, _: &str, _: &Options) -> Result<Box<dyn EntitySource>> {
        let mut catalog = Catalog::new(LANGUAGE);
        // A source must have something in it.
        catalog.push(Entity::new("utility", "true"));
        Ok(Box::new(Source(catalog)))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Self))
    }
}

impl EntitySource for Source {
    fn catalog(&self) -> &Catalog {
        &self.0
    }
}

impl Language for Unruled {
    fn name(&self) -> &str {
        LANGUAGE
    }

    fn bind(&self, _: &Catalog) -> Result<Box<dyn Grammar>> {
        Ok(Box::new(Self))
    }
}

impl Grammar for Unruled {
    fn check(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for Unruled {
    fn prompt(&self, request: &Request, _: &[EntityId], _: Reader) -> Result<String> {
        Ok(format!("# {}\n$", request.text()))
    }

    fn chat(&self, request: &Request, _: &[EntityId], _: ChatOptions) -> Result<ChatPrompt> {
        Ok(ChatPrompt::new(SYSTEM, request.text(), "```bash\n"))
    }

    fn mark(&self, _: &Request, code: &str) -> Result<Marked> {
        Ok(Marked::new(code))
    }

    fn names(&self, _: &Request, _: &str) -> Result<Vec<EntityId>> {
        Ok(Vec::new())
    }

    fn fit(&self, _: &Request, draft: &str) -> Result<Fit> {
        Ok(draft.find("```").map_or(Fit::Open, Fit::Ends))
    }

    fn finish(&self, _: &Request, draft: &str) -> Result<Rendered> {
        Ok(Rendered::new(draft.trim()))
    }
}
