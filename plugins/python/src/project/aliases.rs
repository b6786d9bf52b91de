//! Follows the imports of each `__init__.py` to the definitions that it passes on.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Unit;
use crate::module::Module;

/// A unit, and a name that it defines itself. Overloads and `if` branches may define it many times.
pub(super) type Origin<'a> = (usize, &'a str);

type Names<'a> = BTreeMap<&'a str, Origin<'a>>;

/// The other qualified names of definitions, given the position of each unit's path.
pub(super) fn find<'a>(
    units: &'a [Unit],
    positions: &HashMap<&Path, usize>,
) -> BTreeMap<Origin<'a>, BTreeSet<String>> {
    let mut scopes = Scopes { units, known: HashMap::new() };
    let mut aliases = BTreeMap::<_, BTreeSet<_>>::new();
    // Backwards, a package comes after those inside it, whose names it may pass on in turn.
    for (position, unit) in units.iter().enumerate().rev() {
        if !unit.name.is_package || !unit.name.is_importable {
            continue;
        }
        for (name, origin) in scopes.passed_on(unit, positions) {
            // A package's own definition takes the name, as a fallback or a wrapper.
            if *scopes.of(position).entry(name).or_insert(origin) == origin {
                let alias = format!("{}.{name}", unit.name.qualified);
                aliases.entry(origin).or_default().insert(alias);
            }
        }
    }
    aliases
}

/// The names that can be imported from each unit.
struct Scopes<'a> {
    units: &'a [Unit],
    known: HashMap<usize, Names<'a>>,
}

impl<'a> Scopes<'a> {
    fn of(&mut self, position: usize) -> &mut Names<'a> {
        self.known.entry(position).or_insert_with(|| {
            let definitions = self.units[position].module.definitions.iter();
            let own = definitions.filter(|it| it.parent.is_none()).map(|it| it.name.as_str());
            own.map(|name| (name, (position, name))).collect()
        })
    }

    /// What a package imports from inside itself, or from elsewhere and lists in `__all__`.
    fn passed_on(&mut self, package: &'a Unit, positions: &HashMap<&Path, usize>) -> Names<'a> {
        let listed = exports(&package.module).unwrap_or_default();
        let mut names = Names::new();
        let mut starred = HashSet::new();
        for (name, target) in package.imports() {
            let Some((path, original)) = source_of(package, name, target) else { continue };
            let Some(&source) = positions.get(path.as_path()) else { continue };
            let is_inside = path.starts_with(&package.name.path);
            let is_offered = |name: &str| is_inside || listed.contains(name);
            if name != "*" {
                let origin = self.of(source).get(original).filter(|_| is_offered(name));
                names.extend(origin.map(|&origin| (name, origin)));
            } else if starred.insert(source) {
                let all = exports(&self.units[source].module);
                let is_public = |name: &str| match &all {
                    Some(all) => all.contains(name),
                    None => !name.starts_with('_'),
                };
                names.extend(
                    self.of(source).iter().filter(|(it, _)| is_public(it) && is_offered(it)),
                );
            }
        }
        names
    }
}

fn exports(module: &Module) -> Option<HashSet<&str>> {
    Some(module.exports.as_ref()?.split_terminator(' ').collect())
}

/// Where the module lies from which a package imports `name`, and what it is called there.
fn source_of<'a>(package: &Unit, name: &'a str, target: &'a str) -> Option<(PathBuf, &'a str)> {
    let rest = target.trim_start_matches('.');
    let dots = target.len() - rest.len();
    let (module, original) = match rest.rsplit_once('.') {
        _ if name == "*" => (rest, name),
        // `import a.b` binds `a`, and takes nothing from it.
        _ if name == target => return None,
        Some(parts) => parts,
        None if dots > 0 => ("", rest),
        None => return None,
    };
    let depth = package.name.qualified.split('.').count();
    let start = package.name.path.ancestors().nth(dots.checked_sub(1).unwrap_or(depth))?;
    Some((start.iter().chain(module.split_terminator('.').map(AsRef::as_ref)).collect(), original))
}
