//! Stops a line at the first change that its request does not ask for.

use namebound_english::{is_in, letters};
use namebound_entity::{Error, ErrorKind};

use super::{Rules, Step, Stop, wrong};
use crate::language::effects;
use crate::language::index::Takes;
use crate::language::print;
use crate::language::tree::{Argument, Call, Flag, Node, Word};

/// How the words start that ask for some files to be left out,
const EXCLUDING: &str = "avoid except exclu filter ignor leav omit skip";
/// and the other such words.
const NEGATIONS: &str = "apart besides but less minus no non not only other out sans t without";

impl Rules<'_> {
    /// Until the call `is_over`, a flag such as `--dry-run` may still make it harmless.
    pub(super) fn check_effects(self, call: &Call, is_over: bool) -> Step<()> {
        let Some(request) = self.request else { return Ok(()) };
        let intent = || request.intent();
        for effect in effects::of_call(self.index, call) {
            // Waiting for that flag any longer would fill the beam with drafts that never get it.
            let may_wait = call.operands().next().is_none() || intent().is_rehearsal;
            let is_open = !is_over && may_wait && effect.can_be_spared(self.index, call);
            if !is_open && !intent().allows(&effect) {
                let call = print::call(self.index, call);
                return wrong(format!("`{call}` {effect}, which the request does not ask for"));
            }
        }
        self.check_exclusions(call, request.text)
    }

    /// An archive or a copy that silently lacks some files is worse than none.
    fn check_exclusions(self, call: &Call, request: &str) -> Step<()> {
        let excludes = |flag: &&Flag| {
            flag.id.is_some_and(|id| {
                self.index.takes(id) == Takes::Value && self.index.is_spelled(id, "--exclude")
            })
        };
        let asks = |word: &str| {
            is_in(NEGATIONS, word) || EXCLUDING.split(' ').any(|start| word.starts_with(start))
        };
        match call.flags().find(excludes) {
            Some(flag) if !letters(&request.to_lowercase()).any(asks) => wrong(format!(
                "`{} {}` leaves files out, which the request does not ask for",
                call.name, flag.spelling
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn check_redirect(self, operator: &str, target: &Word, is_cut: bool) -> Step<()> {
        let Some((request, effect)) = self.request.zip(effects::of_redirect(operator, target))
        else {
            return Ok(());
        };
        let may_be_stream = is_cut && effects::may_become_stream(&target.head());
        if may_be_stream || request.intent().allows(&effect) {
            return Ok(());
        }
        wrong(format!("`{operator}` {effect}, which the request does not ask for"))
    }

    pub(super) fn check_piped_text(self, nodes: &[Node]) -> Step<()> {
        match self.request.zip(effects::of_piped_text(self.index, nodes)) {
            Some((request, effect)) if !request.intent().allows(&effect) => {
                wrong(format!("the piped text {effect}, which the request does not ask for"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a request whose own utility can do nothing that it asks for.
    pub fn check_place(self) -> Result<(), Error> {
        let Some((name, id)) = self.request.and_then(|it| it.place.clone()) else { return Ok(()) };
        match self.check_effects(&Call::new(name, Some(id), None), false) {
            Err(Stop::Wrong(error)) => Err(Error::new(ErrorKind::Refused, error.message)),
            _ => Ok(()),
        }
    }

    /// Whether a name that begins with `start` is that of a utility which the request allows.
    pub(super) fn can_start(self, start: &str) -> bool {
        let mut calls =
            self.index.starting(start).iter().map(|it| Call::new(it.0.clone(), Some(it.1), None));
        calls.any(|call| !self.is_missing(&call.name) && self.check_effects(&call, false).is_ok())
    }

    pub(super) fn may_add(self, call: &Call, flags: Vec<Flag>) -> bool {
        let mut call = call.clone();
        call.arguments.extend(flags.into_iter().map(Argument::Flag));
        self.check_effects(&call, false).is_ok()
    }
}
