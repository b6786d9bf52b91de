//! Whether "add" or "create" makes a row or a table, or only a part of the result.

use namebound_english::is_in;

use super::Classifier;
use super::sentence::{Word, has, is_at};
use super::words::{LONGEST_OBJECT, MEASURES, PREPOSITIONS, ROWS, STRUCTURES};

impl Classifier<'_> {
    pub(super) fn adds(&self, verb: &str, object: &[Word]) -> bool {
        let is_extra = has(object, "too well") || is_at(object, 0, "up together in");
        if is_extra && !has(object, "new") {
            return false;
        }
        let is_counted = object[0].is("a an another one two three") || object[0].is_number();
        if is_counted && self.is_new(&object[1..]) {
            return true;
        }
        let mut places = (1..object.len()).filter(|&at| object[at].is("to into"));
        let enters = places.any(|at| self.is_store(&object[at + 1..]));
        // The other verbs are also nouns, as in "store 5" and "book titles".
        if !is_in("add append create", verb) {
            return enters && verb == "put";
        }
        let is_given = object[0].is_name() || object[0].is_number();
        enters
            || is_given && has(object, "to into as with")
            || (object[0].is("new") || object[0].is(STRUCTURES)) && self.is_new(object)
            || self.is_one_row(object)
    }

    /// Whether the words after "a" are a row or a part of the schema.
    fn is_new(&self, thing: &[Word]) -> bool {
        let ends = |word: &Word| word.is(PREPOSITIONS) || word.is("list");
        let head = &thing[..thing.iter().take(LONGEST_OBJECT).take_while(|it| !ends(it)).count()];
        if has(head, "named called") {
            return true;
        }
        let is_noun = |word: &Word| word.is(STRUCTURES) || word.is(ROWS) || self.is_table(word);
        let is_said_new = head.len() > 1 && head[0].is("new");
        let Some(at) = head.iter().position(is_noun) else { return is_said_new };
        let after = &thing[at + 1..];
        let is_shown = is_at(after, 0, "showing listing comparing");
        if thing[at].is("column columns field") {
            return is_said_new && !is_shown;
        }
        if thing[at].is(STRUCTURES) {
            let has_contents = is_at(after, 0, "of that containing")
                || is_at(after, 0, "with") && !is_at(after, 1, "columns");
            return !is_shown && !has_contents;
        }
        // "A customer count" is no customer.
        let is_head = |word: &Word| {
            word.is(MEASURES)
                || word.is("list column")
                || !word.is_name() && !self.named(&word.lower).is_empty()
        };
        !is_shown && (is_said_new || !after.first().is_some_and(is_head))
    }

    /// Whether the words after "to" are a table by its name, or the database.
    fn is_store(&self, place: &[Word]) -> bool {
        let place = &place[usize::from(is_at(place, 0, "the our my"))..];
        let ends = |word: &Word| word.is("table as ,") || word.is(PREPOSITIONS);
        match place {
            [first, ..] if first.is("database") => true,
            [first, name, ..] if first.is("table") => self.is_table(name),
            [name, rest @ ..] => self.is_table(name) && rest.first().is_none_or(ends),
            [] => false,
        }
    }
}
