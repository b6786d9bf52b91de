//! A utility and its arguments, and the commands that it runs.

use namebound_english::is_in;

use super::flags::looks_like_flag;
use super::list::OPENERS;
use super::paths::require;
use super::{Expected, Mode, Parser, Rules, Step, Stop, wrong};
use crate::language::index::Takes;
use crate::language::request::ParsedRequest;
use crate::language::tree::{Argument, Atom, Call, Flag, Node, Word, is_identifier};
use crate::language::usage::{self, FIND_OPTIONS, FIND_PUNCTUATION, FIND_RUNNERS};
use crate::language::{operands, print, tools};

/// A utility with this many pages of subcommands is taken to have a page for each.
const MANY_SUBCOMMANDS: usize = 40;

/// The lower-case variables that a line may set anywhere.
const VARIABLES: &str = "count dir f file i last latest max n name newest now out size sum tmp \
    today total";

/// The words that ask for a line that does nothing but set a variable.
const ASSIGNING: &str = "add adds append appends assign assigns change define defines increment \
    put save saves set sets store stores var variable variables";

const PROGRAM_FOLDERS: [&str; 5] =
    ["/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/"];

/// What the next operand of a call is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Operand,
    /// It must be a subcommand.
    Subcommand,
    Command,
    Script,
    /// It must be an operator of find's.
    Expression,
}

impl Parser<'_> {
    pub fn simple_command(&mut self, nodes: &mut Vec<Node>) -> Step<()> {
        let rules = self.rules;
        let start = nodes.len();
        loop {
            let place = self.place;
            let closers = self.scope.closers;
            // A loop's body needs names of its own.
            let can_assign = |word: &Word| rules.can_assign(word, closers.contains(&"done"), place);
            let can_go_on = |word: &Word| {
                let head = word.head();
                place.is_none() && OPENERS.iter().chain(closers).any(|it| it.starts_with(&head))
                    || can_assign(word)
                    || rules.can_name_utility(word, place)
            };
            let Some(word) = self.next_word(self.expected_utility(), can_go_on)? else {
                let is_empty = nodes.len() == start && self.scope.redirects.is_empty();
                return if is_empty { self.missing("a command") } else { Ok(()) };
            };
            match word.assigned() {
                Some(_) if can_assign(&word) => nodes.push(Node::Word(word)),
                Some(name) => return wrong(format!("the request has no variable {name}")),
                None => {
                    nodes.push(Node::Call(self.call(word, false)?));
                    return Ok(());
                }
            }
        }
    }

    fn expected_utility(&self) -> Expected {
        if self.place.is_some() { Expected::Place } else { Expected::Utility }
    }

    fn call(&mut self, word: Word, is_fed: bool) -> Step<Call> {
        let mut call = Call { is_fed, ..self.rules.utility(word)? };
        self.advance_place(&call.name)?;
        self.checked_arguments(&mut call)?;
        self.guard.pass(&call);
        Ok(call)
    }

    /// Reads a call's arguments, and stops at one that does what the request does not ask for.
    fn checked_arguments(&mut self, call: &mut Call) -> Step<()> {
        let read = self.nested(|parser| parser.arguments(call));
        if !matches!(read, Err(Stop::Wrong(_))) {
            self.rules.check_effects(call, read.is_ok())?;
        }
        read
    }

    fn advance_place(&mut self, name: &str) -> Step<()> {
        match self.place {
            Some(place) if place == name => self.place = None,
            Some(place) if !leads_to(name, place) => {
                return wrong(format!("the command must start with {place}, not {name}"));
            }
            _ => {}
        }
        Ok(())
    }

    fn arguments(&mut self, call: &mut Call) -> Step<()> {
        let rules = self.rules;
        let mut takes_flags = true;
        loop {
            let next = self.next_operand(call);
            let place = self.place;
            let expected = match (next, call.utility) {
                (Next::Command, _) if !takes_flags => self.expected_utility(),
                (Next::Command, utility) => self.flag_or_utility(utility),
                (_, Some(utility)) if takes_flags => Expected::FlagOf(utility),
                _ => Expected::Nothing,
            };
            let depth = self.depth;
            let guard = self.guard.clone();
            let is_path = matches!(next, Next::Operand);
            let can_go_on = |word: &Word| match word.head().starts_with('-') && takes_flags {
                true => rules.can_become_flag(call, word) || rules.starts_dashed_name(call, word),
                false if is_path => {
                    rules.is_sound_script(call, word, true)
                        && guard.admits_operand(call, word, true)
                }
                false => rules.can_become_operand(call, word, next, place, depth),
            };
            let Some(word) = self.next_word(expected, can_go_on)? else {
                return self.end_call(call, next);
            };
            if takes_flags && word.is("--") {
                takes_flags = false;
                call.arguments.push(Argument::Operand(word));
            } else if let Some(name) = rules.dashed_name(call, &word).filter(|_| takes_flags) {
                call.arguments.push(name);
            } else if let Some(flags) = rules.flags(call, &word, takes_flags)? {
                for flag in flags {
                    self.add_flag(call, flag)?;
                }
            } else {
                if !rules.is_sound_script(call, &word, false) {
                    return wrong(format!("sed cannot read {}", print::word(&word)));
                }
                require(!is_path || guard.admits_operand(call, &word, false), &word)?;
                self.add_operand(call, word, next)?;
                takes_flags &= !usage::stops_at_operand(&call.name);
                // What follows the script is the script's to read.
                takes_flags &= !matches!(call.arguments.last(), Some(Argument::Script(..)))
                    || call.name == "su";
                if matches!(call.arguments.last(), Some(Argument::Call(_))) {
                    return Ok(());
                }
            }
        }
    }

    fn flag_or_utility(&self, wrapper: Option<usize>) -> Expected {
        match wrapper {
            Some(wrapper) => Expected::Wrapped { wrapper, is_place: self.place.is_some() },
            None => self.expected_utility(),
        }
    }

    fn next_operand(&self, call: &Call) -> Next {
        let index = self.rules.index;
        let name = call.name.as_str();
        let has = |spelling| call.has_flag(index, spelling);
        let has_script = call.arguments.iter().any(|it| matches!(it, Argument::Script(..)));
        let operands = call.operands().count();
        if name == "find" {
            let is_last =
                |it: &Argument| matches!(it, Argument::Flag(it) if it.spelling == "-fprintf");
            let is_expression = call.flags().any(|it| !FIND_OPTIONS.contains(&&*it.spelling));
            let is_due = call.arguments.last().is_some_and(is_last);
            if is_expression && !is_due { Next::Expression } else { Next::Operand }
        } else if has_script || (name == "command" && (has("-v") || has("-V"))) {
            Next::Operand
        } else if usage::SHELLS.contains(&name) && has("-c") {
            Next::Script
        } else if usage::operands_before_command(name).is_some_and(|before| operands >= before) {
            Next::Command
        } else if operands == 0 && call.written.as_ref().is_none_or(|it| !it.head().contains('/')) {
            let below = index.below(name).len();
            let needs = below >= MANY_SUBCOMMANDS || (below > 0 && call.utility.is_none());
            if needs || self.place.is_some() { Next::Subcommand } else { Next::Operand }
        } else {
            Next::Operand
        }
    }

    fn end_call(&self, call: &Call, next: Next) -> Step<()> {
        let count = |sign| call.operands().filter(|word| word.is(sign)).count();
        match self.place {
            _ if self.rules.is_lenient() => Ok(()),
            Some(place) => wrong(format!("the command must start with {place}")),
            None if next == Next::Script => self.missing("a command line for -c"),
            None if next == Next::Subcommand && call.utility.is_none() => {
                wrong(format!("there is no manual page for {}", call.name))
            }
            None if call.name == "find" && count("(") != count(")") => {
                wrong("find's parentheses do not match")
            }
            None => Ok(()),
        }
    }

    fn add_flag(&mut self, call: &mut Call, mut flag: Flag) -> Step<()> {
        let rules = self.rules;
        if call.name == "find" && FIND_RUNNERS.contains(&&*flag.spelling) {
            call.arguments.push(Argument::Flag(flag));
            return self.exec(call);
        }
        if flag.value.is_none() && rules.needs_value(call, &flag) {
            let guard = self.guard.clone();
            let admits = |word: &Word, is_cut| guard.admits_value(call, &flag, word, is_cut);
            let value = self.next_word(Expected::Nothing, |word| admits(word, true))?;
            value.iter().try_for_each(|word| require(admits(word, false), word))?;
            flag.value = value;
            if flag.value.is_none() && !rules.is_lenient() {
                return wrong(format!("{} {} needs a value", call.name, flag.spelling));
            }
        }
        if let (Some(id), Some(value)) = (flag.id, &mut flag.value) {
            self.restore_case(value);
            if usage::takes_pattern(&call.name, rules.index.name(id), rules.index.placeholder(id)) {
                value.quote_globs();
            }
        }
        let runs_line = usage::SHELLS.contains(&&*call.name)
            && flag.id.is_some_and(|id| {
                rules.index.is_spelled(id, "-c") && rules.index.takes(id) == Takes::Value
            });
        let line = flag.value.take_if(|_| runs_line);
        call.arguments.push(Argument::Flag(flag));
        if let Some(line) = line {
            call.arguments.push(self.script(line)?);
        }
        Ok(())
    }

    /// The command after find's `-exec`, and the word that ends it.
    fn exec(&mut self, find: &mut Call) -> Step<()> {
        let rules = self.rules;
        self.guard.pass(find);
        let outer = std::mem::replace(&mut self.scope.in_exec, true);
        let can_go_on = |word: &Word| rules.can_name_utility(word, None);
        let Some(word) = self.next_word(Expected::Utility, can_go_on)? else {
            return self.missing("a command for find to run");
        };
        find.arguments.push(Argument::Call(self.call(word, false)?));
        self.scope.in_exec = false;
        match self.next_word(Expected::Nothing, |_| true)? {
            Some(end) => find.arguments.push(Argument::Operand(end)),
            None if rules.is_lenient() => {}
            None => return self.missing("`\\;` or `{} +`"),
        }
        self.scope.in_exec = outer;
        Ok(())
    }

    fn add_operand(&mut self, call: &mut Call, mut word: Word, next: Next) -> Step<()> {
        let rules = self.rules;
        if let Some(name) = rules.subcommand(call, &word) {
            self.advance_place(&name)?;
            let utility = rules.index.utility(&name);
            if call.arguments.is_empty() && call.written.is_none() {
                call.name = name;
                call.utility = utility;
            } else {
                self.guard.pass(call);
                let mut inner =
                    Call { is_fed: call.is_fed, ..Call::new(name, utility, Some(word)) };
                self.checked_arguments(&mut inner)?;
                call.arguments.push(Argument::Call(inner));
            }
            return Ok(());
        }
        if matches!(next, Next::Script | Next::Command) {
            self.guard.pass(call);
        }
        let argument = match next {
            Next::Script => self.script(word)?,
            Next::Command if is_line(call, &word) => self.script(word)?,
            Next::Command if !is_setting(call, &word) => self.wrapped(call, word)?,
            Next::Subcommand if !rules.is_lenient() => {
                return wrong(format!("{} has no subcommand {}", call.name, print::word(&word)));
            }
            Next::Expression if !rules.is_lenient() && !is_find_operand(&word) => {
                return wrong(format!("find cannot take {} after a test", print::word(&word)));
            }
            _ => {
                self.restore_case(&mut word);
                if call.name == "tr" || rules.awaits_pattern(call) {
                    word.quote_globs();
                }
                Argument::Operand(word)
            }
        };
        call.arguments.push(argument);
        Ok(())
    }

    /// The command that `wrapper` runs. Some wrappers join its words for a second shell, which
    /// would take the request's text apart, so they get it as one quoted line.
    fn wrapped(&mut self, wrapper: &Call, word: Word) -> Step<Argument> {
        let rules = self.rules;
        let feeds = wrapper.name == "parallel"
            || (wrapper.name == "xargs" && !wrapper.has_flag(rules.index, "-I -i"));
        let inner = self.call(word, feeds || wrapper.is_fed)?;
        if !rules.joins_words(wrapper) || !rules.passes_fragile_text(&inner) {
            return Ok(Argument::Call(inner));
        }
        if inner.operands().any(starts_input) {
            return wrong("the request's text cannot be quoted in this command");
        }
        let line = Word::literal(&print::call(rules.index, &inner));
        Ok(Argument::Script(line, vec![Node::Call(inner)]))
    }

    fn script(&mut self, word: Word) -> Step<Argument> {
        let mode = if self.is_draft() { Mode::Whole } else { self.rules.mode };
        let text = script_text(&word);
        let mut inner = Parser::new(Rules { mode, ..self.rules }, &text, self.depth + 1);
        inner.guard = self.guard.clone();
        let nodes = match inner.line() {
            Err(_) if self.rules.is_lenient() => Vec::new(),
            nodes => nodes?,
        };
        // The inner shell must see the request's text quoted too.
        let word = match (inner.has_shielded, word.text()) {
            (false, _) => word,
            (true, Some(_)) => Word::literal(&print::code(self.rules.index, &nodes)),
            (true, None) => return wrong("the request's text cannot be quoted in this script"),
        };
        self.has_shielded |= inner.has_shielded;
        Ok(Argument::Script(word, nodes))
    }
}

impl Rules<'_> {
    /// A call with no arguments yet.
    fn utility(self, word: Word) -> Step<Call> {
        let plain = word.text().filter(|text| !text.contains(['/', ' ']) && text != "{}");
        if let Some(name) = plain {
            let utility = self.index.utility(&name);
            if utility.is_none() && self.index.below(&name).is_empty() && !self.is_lenient() {
                return match self.tools_without_page().any(|it| it == name) {
                    true => Err(Stop::Wrong(tools::refusal(&name))),
                    false => wrong(format!("there is no manual page for {name:?}")),
                };
            }
            if self.is_missing(&name) {
                return wrong(format!("{name} is not installed"));
            }
            return Ok(Call::new(name, utility, None));
        }
        let typed = print::unquoted(&word);
        let is_path = typed.contains(['/', '$']) && self.is_given(&typed, false);
        let installed = PROGRAM_FOLDERS.iter().find_map(|folder| typed.strip_prefix(folder));
        let utility = installed.and_then(|name| self.index.utility(name));
        if !is_path && utility.is_none() && !self.is_lenient() {
            return wrong(format!("{typed:?} is neither a utility nor a program in the request"));
        }
        let name = installed.filter(|_| utility.is_some()).unwrap_or(&typed).into();
        // A folder that the request does not give is a guess, and the shell needs none.
        let written = (is_path || utility.is_none()).then_some(word);
        Ok(Call::new(name, utility, written))
    }

    /// Whether the request has this program, or singles it out in the folder.
    fn is_given(self, path: &str, is_cut: bool) -> bool {
        let name = path.strip_prefix("./").unwrap_or(path);
        let folder = self.request.and_then(|it| it.folder).filter(|_| path.contains('/'));
        let mut programs = folder.iter().flat_map(|it| it.singled_out()).map(|it| &it.path);
        (is_cut && "./".starts_with(path))
            || self.request_has(name, is_cut)
            || programs.any(|it| if is_cut { it.starts_with(name) } else { it == name })
    }

    fn tools_without_page(&self) -> impl Iterator<Item = &str> {
        self.request.into_iter().flat_map(|it| tools::without_page(self.index, it))
    }

    pub(super) fn is_missing(self, name: &str) -> bool {
        self.request.is_some_and(|it| tools::is_missing(self.index, it, name))
    }

    fn can_name_utility(self, start: &Word, place: Option<&str>) -> bool {
        let typed = print::unquoted(start);
        match place {
            Some(place) => {
                let wrappers = usage::WRAPPERS.split(' ');
                let mut names = wrappers.filter(|it| self.index.utility(it).is_some());
                place.starts_with(&typed) || names.any(|name| name.starts_with(&typed))
            }
            None => {
                self.can_start(&typed)
                    || self.is_given(&typed, true)
                    || self.tools_without_page().any(|it| it.starts_with(&typed))
            }
        }
    }

    /// A variable is in capitals, in the request or a usual one, unless the name `is_free`.
    /// Otherwise any invented utility would stay alive as the start of an assignment. Before the
    /// utility that was asked for, which a model may be loath to write, only the request's will do.
    fn can_assign(self, start: &Word, is_free: bool, place: Option<&str>) -> bool {
        let assigned = start.assigned();
        let is_cut = assigned.is_none();
        let name = assigned.unwrap_or_else(|| start.head().trim_end_matches('+').into());
        let is_usual = !name.contains(char::is_lowercase)
            || is_in(VARIABLES, &name)
            || is_cut && VARIABLES.split(' ').any(|it| it.starts_with(&name));
        let is_given = match place {
            Some(_) => !name.contains(char::is_lowercase) && self.request_has(&name, is_cut),
            None => is_usual || self.request_has(&name, is_cut),
        };
        is_identifier(&name)
            && (is_free || is_given || self.request.is_some_and(|it| it.allows_any_variable))
    }

    /// Stops a line that only assigns, unless that is asked for. A model that is kept from its
    /// utility finds that way out, and the line would do nothing.
    pub(super) fn check_acts(self, nodes: &[Node]) -> Step<()> {
        let only_assigns = matches!(nodes.first(), Some(Node::Word(_)))
            && !nodes.iter().any(|it| matches!(it, Node::Call(_)));
        match only_assigns && self.request.is_some_and(|it| !it.says(ASSIGNING)) {
            true => wrong("the line only sets a variable"),
            false => Ok(()),
        }
    }

    /// The longer name, if the word picks a subcommand or leads to one.
    fn subcommand(self, call: &Call, word: &Word) -> Option<String> {
        if call.operands().next().is_some() || looks_like_flag(word) {
            return None;
        }
        let name = format!("{} {}", call.name, word.text().filter(|it| !it.contains(' '))?);
        (self.index.utility(&name).is_some() || !self.index.below(&name).is_empty()).then_some(name)
    }

    fn can_become_operand(
        self,
        call: &Call,
        start: &Word,
        next: Next,
        place: Option<&str>,
        depth: usize,
    ) -> bool {
        let can_become_line = || {
            let text = script_text(start);
            !matches!(Parser::new(self, &text, depth + 1).line(), Err(Stop::Wrong(_)))
                || self.request.is_some_and(|request| request.is_being_copied(&text))
        };
        match next {
            Next::Operand => true,
            Next::Expression => is_find_operand(start),
            Next::Script => can_become_line(),
            Next::Subcommand => {
                let name = format!("{} {}", call.name, start.head());
                place.is_none_or(|place| place.starts_with(&name)) && self.can_start(&name)
            }
            Next::Command => {
                self.can_name_utility(start, place)
                    || is_setting(call, start)
                    || (takes_settings(call) && self.can_assign(start, false, None))
                    || (usage::LINE_WRAPPERS.contains(&&*call.name) && can_become_line())
            }
        }
    }

    fn joins_words(self, wrapper: &Call) -> bool {
        let keeps_words = |name, flag| wrapper.name == name && wrapper.has_flag(self.index, flag);
        usage::LINE_WRAPPERS.contains(&&*wrapper.name)
            && !keeps_words("watch", "-x")
            && !keeps_words("parallel", "-q")
    }

    /// Whether any word of the call has request text that a shell would take apart.
    fn passes_fragile_text(self, call: &Call) -> bool {
        let Some(request) = self.request else { return false };
        let words = call.with_nested().flat_map(|call| {
            call.operands().take_while(|word| !starts_input(word)).chain(call.values())
        });
        let mut texts = words.map(print::unquoted);
        texts.any(|text| text.char_indices().any(|(at, _)| request.copy_at(&text, at).is_some()))
    }

    /// The slashes of a quoted text are escaped later, so only other scripts are judged.
    fn is_sound_script(self, call: &Call, word: &Word, is_cut: bool) -> bool {
        let has_slash = |it: &ParsedRequest| it.quotations.iter().any(|it| it.text.contains('/'));
        call.name != "sed"
            || !self.awaits_pattern(call)
            || self.request.is_none_or(has_slash)
            || usage::is_sound_substitution(&word.head(), is_cut || word.text().is_none())
    }

    fn awaits_pattern(self, call: &Call) -> bool {
        usage::starts_with_pattern(&call.name)
            && call.operands().next().is_none()
            && !call.has_flag(self.index, "-e -f")
    }

    fn starts_dashed_name(self, call: &Call, start: &Word) -> bool {
        let mut names = self.request.iter().flat_map(|request| request.dashed_names());
        names.any(|name| name.starts_with(&start.head()))
            && usage::operands_before_files(&call.name).is_some()
    }

    /// A quoted name that starts with a dash, in a form that the utility does not take for a flag.
    fn dashed_name(self, call: &Call, word: &Word) -> Option<Argument> {
        let name = self.request?.dashed_names().find(|name| word.is(name))?;
        let before = operands::before_files(self.index, call)?;
        if self.awaits_pattern(call) {
            let flag = Flag::named(self.index, self.index.flag(call.utility?, "-e")?);
            return Some(Argument::Flag(Flag { value: Some(Word::literal(name)), ..flag }));
        }
        let is_file = call.operands().count() >= before;
        is_file.then(|| Argument::Operand(Word::literal(&format!("./{name}"))))
    }
}

/// Whether `name` wraps `place`, or holds it as a subcommand.
fn leads_to(name: &str, place: &str) -> bool {
    usage::operands_before_command(name).is_some()
        || place.strip_prefix(name).is_some_and(|rest| rest.starts_with(' '))
}

fn takes_settings(wrapper: &Call) -> bool {
    ["env", "sudo"].contains(&&*wrapper.name)
}

/// Whether a wrapper reads the word itself, though it stands where the command could.
fn is_setting(wrapper: &Call, word: &Word) -> bool {
    word.head().starts_with('-') || (takes_settings(wrapper) && word.assigned().is_some())
}

fn is_line(wrapper: &Call, word: &Word) -> bool {
    usage::LINE_WRAPPERS.contains(&&*wrapper.name) && word.head().contains([' ', ';', '|'])
}

/// What follows `:::` is input, which parallel quotes itself.
fn starts_input(word: &Word) -> bool {
    word.head().starts_with(":::")
}

fn is_find_operand(word: &Word) -> bool {
    let head = word.head();
    head.is_empty() || FIND_PUNCTUATION.iter().any(|it| word.is(it))
}

/// What an inner shell reads. An outer substitution has been checked, and stands as a variable.
fn script_text(word: &Word) -> String {
    let part = |atom: &Atom| match atom {
        Atom::Text(it) | Atom::Active(it) => it.to_string(),
        Atom::Expansion { text, .. } => text.clone(),
        Atom::Substitution { .. } => "$_".into(),
    };
    word.0.iter().map(part).collect()
}
