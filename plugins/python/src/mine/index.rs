//! Follows a name through a project's imports to its definition.

use std::collections::{HashMap, HashSet};

use super::file::{Definition, File, Function};

use crate::dotted::{is_receiver, join, last_part};

/// The imports or base classes tried for one name. Cycles and chains of `*` end here.
const MOST_STEPS: usize = 500;

pub(super) struct Index<'a> {
    modules: HashMap<&'a str, &'a File>,
    /// Every name that is defined or renamed to. No other is worth a search through each `*`.
    names: HashSet<&'a str>,
}

/// A definition, with its file and its name there.
pub(super) struct Resolved<'a> {
    file: &'a File,
    pub name: &'a str,
    definition: &'a Definition,
}

impl<'a> Index<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let defined = files.iter().flat_map(|file| file.definitions.keys());
        let imports = files.iter().flat_map(|file| &file.imports);
        let renamed = imports.filter(|(bound, absolute)| bound != last_part(absolute));
        let names = defined.chain(renamed.map(|(bound, _)| bound));
        Self {
            modules: files.iter().map(|file| (file.module.as_str(), file)).collect(),
            names: names.map(|name| last_part(name)).collect(),
        }
    }

    /// Whether `function` calls a module-level function, or a method through `self` or `cls`,
    /// other than itself.
    pub fn calls_within_project(&self, file: &'a File, function: &Function) -> bool {
        function.usage.calls.iter().any(|call| match call.split_once('.') {
            Some((receiver, method)) if is_receiver(receiver) => {
                method != function.name && self.has_method(file, &function.class, method)
            }
            _ => self.resolve_in(file, function, call).is_some_and(|found| {
                let is_itself =
                    std::ptr::eq(found.file, file) && found.name == function.qualified_name();
                !found.definition.is_class && !found.name.contains('.') && !is_itself
            }),
        })
    }

    /// What a plain or dotted name stands for inside `function`.
    pub fn resolve_in(
        &self,
        file: &'a File,
        function: &Function,
        name: &str,
    ) -> Option<Resolved<'a>> {
        let (first, rest) = name.split_once('.').unwrap_or((name, ""));
        match function.usage.imports.iter().find(|(bound, _)| bound == first) {
            Some((_, absolute)) => self.search(self.split(&join(absolute, rest))?),
            None if function.usage.locals.contains(first) => None,
            None => self.search((file, name.into())),
        }
    }

    fn search(&self, start: (&'a File, String)) -> Option<Resolved<'a>> {
        self.names.get(last_part(&start.1))?;
        let mut pending = vec![start];
        let mut seen = HashSet::new();
        while let Some((file, name)) = pending.pop().filter(|_| seen.len() < MOST_STEPS) {
            if let Some((name, definition)) = file.definitions.get_key_value(&name) {
                return Some(Resolved { file, name, definition });
            }
            if seen.insert((&file.module, name.clone())) {
                pending.extend(imported_as(file, &name).filter_map(|it| self.split(&it)));
            }
        }
        None
    }

    /// An absolute name as the longest module that it starts with, and a name in that.
    fn split(&self, absolute: &str) -> Option<(&'a File, String)> {
        absolute.rmatch_indices('.').find_map(|(dot, _)| {
            Some((*self.modules.get(&absolute[..dot])?, absolute[dot + 1..].into()))
        })
    }

    fn has_method(&self, file: &'a File, class: &str, method: &str) -> bool {
        let mut pending = Vec::from_iter(self.search((file, class.into())));
        for _ in 0..MOST_STEPS {
            let Some(Resolved { file, name, definition }) = pending.pop() else { break };
            if file.definitions.get(&join(name, method)).is_some_and(|it| !it.is_class) {
                return true;
            }
            let bases = definition.bases.iter();
            pending.extend(bases.filter_map(|base| self.search((file, base.clone()))));
        }
        false
    }
}

/// The absolute names that a plain or dotted `name` may have by the imports of `file`.
fn imported_as(file: &File, name: &str) -> impl Iterator<Item = String> {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    file.imports.iter().filter_map(move |(bound, absolute)| match bound.as_str() {
        "*" => Some(join(absolute, name)),
        bound => (bound == first).then(|| join(absolute, rest)),
    })
}
