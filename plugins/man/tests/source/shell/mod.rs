//! The shell language, on a small catalog that is the same on every machine.

mod changes;
mod corpus;
mod doubts;
mod drafts;
mod finish;
mod folder;
mod harm;
mod mutations;
mod operands;
mod prompts;
mod scores;
mod scripts;
mod whole;

use namebound_entity::{Catalog, Entity, EntityId, Grammar, Plugin, Rendered, Request, Result};
use namebound_man::{ManPlugin, schema};

/// Each utility with its description and flags. A flag is its spellings, then `=VALUE` or `?VALUE`.
const PAGES: &[(&str, &str, &str)] = &[
    (
        "find",
        "search for files",
        "-name=pattern -path=pattern -iname=pattern -type=c -mtime=n -size=n -perm=mode -newermt=reference -print \
         -print0 -prune -delete -exec=command -or,-o -not -L",
    ),
    ("xargs", "build command lines", "--null,-0 -I=text --max-args,-n=N --replace,-i?text"),
    (
        "grep",
        "print lines that match",
        "--ignore-case,-i -E -F --recursive,-r --regexp,-e=PATTERNS --include=GLOB --color?WHEN",
    ),
    ("rm", "remove files", "--recursive,-r,-R --force,-f"),
    ("ls", "list a folder", "-l --all,-a"),
    ("head", "output the first part", "--lines,-n=NUM"),
    ("tail", "output the last part", "--lines,-n=NUM --follow,-f?HOW"),
    (
        "tar",
        "an archiver",
        "--create,-c --extract,-x --list,-t --gzip,-z --file,-f=ARCHIVE --exclude=PATTERN",
    ),
    ("sed", "stream editor", "--in-place,-i?SUFFIX --quiet,-n"),
    ("diff", "compare files", "--unified,-u,-U?NUM"),
    ("gzip,gunzip", "compress or expand files", "--keep,-k --stdout,-c"),
    ("git", "content tracker", "-C=path"),
    ("git commit", "record changes", "--all,-a --message,-m=msg"),
    ("git reset", "move HEAD", "--hard"),
    ("git branch", "list or change branches", "--move,-m"),
    ("git restore", "restore files", ""),
    ("git tag", "Create, list or delete a tag", ""),
    ("sudo", "run as another user", "--user,-u=user"),
    ("timeout", "run with a limit", "--signal,-s=SIGNAL"),
    ("watch", "run again and again", "--interval,-n=seconds"),
    ("ssh", "log in to another machine", "-p=port"),
    ("parallel", "run jobs at once", "--quote,-q"),
    ("sh", "command interpreter", "-c -s"),
    ("chmod", "change mode bits", "--recursive,-R"),
    ("kill", "send a signal", "--list,-l"),
    ("echo", "display text", "-n"),
    ("time", "measure a command", "-p"),
    ("tee", "copy input to files", "--append,-a"),
    ("mktemp", "create a temporary file", "--tmpdir,-p?DIR"),
    ("mv", "move files", "--target-directory,-t=DIR"),
    ("cp", "copy files", "--no-clobber,-n --recursive,-r --target-directory,-t=DIR"),
    ("git clean", "remove untracked files", "--dry-run,-n --force,-f -d"),
    ("rsync", "a copying tool", "--archive,-a --config=FILE --delete --dry-run,-n"),
    ("shutdown", "halt or reboot the machine", "--reboot,-r -c"),
    ("systemctl", "control the service manager", ""),
    ("last", "show past logins", ""),
    ("awk", "a pattern language", ""),
    ("pgrep", "look up processes", ""),
    ("tr", "translate characters", ""),
    ("dd", "convert and copy", ""),
    ("eval", "run its operands", ""),
    ("uniq", "omit repeated lines", ""),
    ("crontab", "maintain tables of jobs", "-l"),
    ("umount", "unmount filesystems", "--help"),
    ("mkdir", "make folders", "--parents,-p"),
    ("git stash", "put changes aside", "--quiet,-q"),
    ("patch", "apply a diff", "--dry-run"),
    ("zap", "erase a disk", ""),
    ("tidy", "sort a folder", "--purge --no-delete"),
];

const SYNOPSES: [(&str, &str); 6] = [
    ("git tag", "git tag <tagname>"),
    ("cp", "cp [OPTION]... [-T] SOURCE DEST\ncp [OPTION]... -t DIRECTORY SOURCE..."),
    ("grep", "grep [OPTION...] PATTERNS [FILE...]\ngrep [OPTION...] -e PATTERNS ... [FILE...]"),
    ("kill", "kill [options] <pid> [...]"),
    ("systemctl", "systemctl [OPTIONS...] COMMAND [UNIT...]"),
    ("tidy", "tidy [--purge] folder"),
];

/// A request that asks for every kind of change, and gives every name that the tests use.
const ANYTHING: &str = "delete, move, copy, extract, edit, save, reset, kill, change permissions \
    here: a/ b/ c/ f/ ^c/ dir/ a.tgz ~/a*.{gz,z} 1 [^a]*";

fn catalog() -> Catalog {
    let mut catalog = Catalog::new(schema::LANGUAGE);
    let entity = |kind, spellings: &str| {
        let mut spellings = spellings.split(',').map(String::from);
        let mut entity = Entity::new(kind, spellings.next().unwrap());
        entity.aliases = spellings.collect();
        entity
    };
    for (names, description, flags) in PAGES {
        let utility = catalog.push(entity(schema::UTILITY, names));
        catalog.entities[utility].description = (*description).into();
        for (_, synopsis) in SYNOPSES.iter().filter(|it| it.0 == *names) {
            catalog.entities[utility]
                .properties
                .insert(schema::SYNOPSIS.into(), (*synopsis).into());
        }
        for text in flags.split_whitespace() {
            let (spellings, value) = text.split_once(['=', '?']).unwrap_or((text, ""));
            let mut flag = entity(schema::FLAG, spellings);
            flag.parent = Some(utility);
            if !value.is_empty() {
                let tag =
                    if text.contains('?') { schema::OPTIONAL_VALUE } else { schema::TAKES_VALUE };
                flag.tags.push(tag.into());
                flag.properties.insert(schema::PLACEHOLDER.into(), value.into());
            }
            catalog.push(flag);
        }
    }
    catalog
}

struct Shell {
    catalog: Catalog,
    grammar: Box<dyn Grammar>,
}

impl Shell {
    fn new() -> Self {
        Self::of(catalog())
    }

    fn of(catalog: Catalog) -> Self {
        let grammar = ManPlugin.language().unwrap().bind(&catalog).unwrap();
        Self { catalog, grammar }
    }

    fn text(&self) -> &dyn namebound_entity::TextGrammar {
        self.grammar.text().unwrap()
    }

    fn finish(&self, request: &str, draft: &str) -> Result<Rendered> {
        self.text().finish(&Request::new(request), draft)
    }

    fn id(&self, qualified: &str) -> EntityId {
        let mut ids = 0..self.catalog.entities.len();
        ids.find(|&id| self.catalog.qualified_name(id) == qualified).unwrap()
    }

    /// Marks `code`, asserts all that is promised of the draft, and returns it with its code.
    fn round_trip(&self, request: &Request, code: &str) -> Result<(String, String)> {
        let text = self.text();
        let marked = text.mark(request, code)?;
        let draft = marked.draft;
        for start in (0..=draft.len()).filter_map(|end| draft.get(..end)) {
            let fit = text.fit(request, start).unwrap();
            assert_eq!(fit, namebound_entity::Fit::Open, "{start:?} of {draft:?} from {code:?}");
        }
        for mention in marked.mentions {
            assert_eq!(draft[mention.bytes.clone()], self.catalog.entities[mention.entity].name);
            let names = text.names(request, &draft[..mention.bytes.start]).unwrap();
            assert!(names.contains(&mention.entity), "{:?} of {draft:?}", mention.bytes);
        }
        let finished = text.finish(request, &draft)?;
        self.grammar.check(&finished.code).unwrap();
        let again = text.mark(request, &finished.code).unwrap().draft;
        if !finished.warnings.concat().contains("placeholder") {
            assert_eq!(text.finish(request, &again).unwrap().code, finished.code, "from {code:?}");
        }
        Ok((draft, finished.code))
    }
}

/// Whether bash can parse the line. With `-n` it runs nothing.
fn bash_parses(code: &str) -> bool {
    let output = std::process::Command::new("bash").args(["-n", "-c", "--", code]).output();
    output.expect("these tests need bash").status.success()
}

fn placed(place: &str) -> Request {
    Request::new("do it").with_place(Some(place.into()))
}
