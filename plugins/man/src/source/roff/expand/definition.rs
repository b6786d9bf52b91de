//! Defines and calls macros and strings.

use super::line::{Lines, copied, split_arguments, split_request, split_word};
use super::{Flow, Interpreter, Stop};

/// What a word costs beyond its text, so that the budget bounds memory too.
const WORD_BYTES: usize = 16;

#[derive(Clone, Default)]
pub struct Definition {
    /// The macro of man or mdoc that this extends or renames. It runs before the body.
    standard: Option<String>,
    pub body: String,
}

impl Definition {
    fn standard(name: &str) -> Self {
        Self { standard: Some(name.into()), body: String::new() }
    }

    fn bytes(&self) -> usize {
        self.standard.as_ref().map_or(0, String::len) + self.body.len()
    }
}

impl Interpreter {
    pub(super) fn call(&mut self, name: &str, arguments: &str) -> Flow {
        let definition = self.definitions.get(name).cloned().unwrap_or_default();
        self.spend(definition.bytes() + arguments.matches(' ').count() * WORD_BYTES)?;
        if let Some(standard) = &definition.standard {
            self.output.request(standard, arguments);
        }
        let outer = std::mem::replace(&mut self.arguments, split_arguments(arguments));
        let result = self.run_body(&definition.body);
        self.arguments = outer;
        match result {
            Err(Stop::Return) => Ok(()),
            result => result,
        }
    }

    /// `.de`, `.am` and `.ig`, which take the lines up to `..` or to a call of a named macro.
    pub(super) fn define_macro(&mut self, request: &str, words: &str, lines: &mut Lines) -> Flow {
        let (name, rest) = if request == "ig" { ("", words) } else { split_word(words) };
        let end = split_word(rest).0;
        let mut body = String::new();
        for line in lines {
            let called = split_request(&line, self.control).map(|(name, _)| name);
            if called.is_some_and(|called| called == "." || called == end && !end.is_empty()) {
                break;
            }
            match self.interpolated(&line) {
                Ok(line) => body.extend([&copied(&line), "\n"]),
                // Leaving here would run the rest of the body as the page's own lines.
                Err(Stop::Endless) => {}
                Err(stop) => return Err(stop),
            }
        }
        if request.starts_with("am") {
            let definition = self.definitions.entry(name.into());
            definition.or_insert_with(|| Definition::standard(name)).body.push_str(&body);
        } else if !name.is_empty() {
            self.definitions.insert(name.into(), Definition { standard: None, body });
        }
        Ok(())
    }

    /// `.ds` and `.as`.
    pub(super) fn define_string(&mut self, request: &str, words: &str) {
        let (name, text) = split_word(words);
        if name.is_empty() {
            return;
        }
        let definition = self.definitions.entry(name.into()).or_default();
        if request.starts_with("ds") {
            *definition = Definition::default();
        }
        definition.body.push_str(&copied(text.strip_prefix('"').unwrap_or(text)));
    }

    /// `.als new old` and `.rn old new`.
    pub(super) fn rename(&mut self, request: &str, words: &str) -> Flow {
        let (first, rest) = split_word(words);
        let second = split_word(rest).0;
        let (new, old, definition) = match request {
            "als" => (first, second, self.definitions.get(second).cloned()),
            _ => (second, first, self.definitions.remove(first)),
        };
        let definition = definition.unwrap_or_else(|| Definition::standard(old));
        self.spend(definition.bytes())?;
        if !second.is_empty() {
            self.definitions.insert(new.into(), definition);
        }
        Ok(())
    }
}
