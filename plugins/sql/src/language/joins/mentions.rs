//! What a request says about joins: the tables and keys that it names, and what it counts.

use std::collections::BTreeSet;

use namebound_english::{cardinal, is_in, loose_stem};
use namebound_entity::{EntityId, Request, name_words};

use super::clause::Routes;
use crate::language::keys::Key;
use crate::language::routes::Route;
use crate::language::{Expr, Hint, Item, Query, Select, Tables};
use crate::source::names::{self, KEY_ENDINGS};
use crate::spelling::ending::singulars;

/// Words that end a noun phrase. They name nothing, in a request or in a name.
const BREAKS: &str = "\
    about across after among and are as at be been before between but by can could did do does \
    each for from had has have having her his in into is its it not of on or over per than that \
    their them there they times to under was we were what when where which who whose will with \
    within without would you";
/// Words that say what to do, though a table may be called so.
const COMMANDS: &str = "average count find give list many name names number return show total";
/// The other words that may come before a request's subject.
const OPENERS: &str = ", all and are avg for get is me mean of sum the what";
/// The words before a value that is summed or averaged.
const SUMMARIES: &str = "average avg mean total";
/// What a table of the parts of another's rows may be called.
const PARTS: &str = "detail item line";
/// The words before what is counted, directly or past `of` or a number.
const COUNTERS: &str = "many most fewest least more fewer";
const COUNTERS_OF: &str = "amount count counts fraction no num number numbers percent percentage \
    proportion share";
const IRREGULAR_PLURALS: &str = "people children men women staff crew faculty personnel aircraft";
/// The stems of a request's words, with those of the roles that they speak of in other words.
const ROLES: [(&str, &str); 8] = [
    ("from depart leav origin originat sourc", "from origin sourc src depart start send"),
    ("to into arriv destination", "to dest target arriv end receiv recipient"),
    ("sent", "send"),
    ("bought", "buy"),
    ("sold", "seller"),
    ("won", "winner"),
    ("lost", "loser"),
    ("wrot written", "author writer"),
];
/// The longest noun phrase, in words.
const PHRASE: usize = 5;

/// Positions of a request's words.
pub type Places = BTreeSet<usize>;

pub struct Mentions<'a> {
    tables: &'a Tables,
    words: Vec<Word>,
    /// The positions of the nouns that the request counts.
    counted: Vec<usize>,
}

struct Word {
    text: String,
    /// The stems of names that it may speak of.
    stems: Vec<String>,
    /// Whether the query has it as a value.
    is_copied: bool,
    /// Whether the query accounts for it without any join.
    is_taken: bool,
}

impl<'a> Mentions<'a> {
    pub fn new(tables: &'a Tables, request: &Request, query: &Query) -> Self {
        let word = |text: &str| {
            let text = text.to_lowercase();
            Word { text, stems: Vec::new(), is_copied: false, is_taken: false }
        };
        let words = request.words().map(word).collect();
        let mut mentions = Self { tables, words, counted: Vec::new() };
        let mut used = Vec::new();
        query.all_selects().into_iter().for_each(|select| mentions.review(select, &mut used));
        for at in 0..mentions.words.len() {
            mentions.words[at].stems = mentions.stems_at(at);
        }
        mentions.counted = (0..request.len()).filter_map(|at| mentions.counted_at(at)).collect();
        let used: Vec<_> = used.iter().flat_map(|&id| mentions.stems_of(id)).collect();
        for (at, word) in mentions.words.iter_mut().enumerate() {
            word.is_taken = mentions.counted.contains(&at) || used.iter().any(|it| word.says(it));
        }
        mentions
    }

    /// The words that name a table. Those that the query has count only if it `is_chosen`. The
    /// parts of its name that are its parents' need not be said: "members" names `project_members`.
    pub fn of_table(&self, table: EntityId, is_chosen: bool) -> Places {
        let keys = self.tables.keys().of(table).filter(|key| key.from == table);
        let parents: Vec<_> = keys.flat_map(|key| self.stems_of(key.to)).collect();
        let mut own = self.stems_of(table);
        own.retain(|stem| !is_chosen || !parents.contains(stem));
        let mut places: Places = own.iter().flat_map(|it| self.places(it, is_chosen)).collect();
        places.retain(|at| !self.counted.contains(at));
        let is_said = |stem: &String| parents.contains(stem) || !self.places(stem, true).is_empty();
        if !places.is_empty() && own.iter().all(is_said) { places } else { Places::new() }
    }

    /// Whether the name of a table has the last word of another's.
    pub fn is_named_after(&self, table: EntityId, other: EntityId) -> bool {
        self.stems_of(other).last().is_some_and(|last| self.stems_of(table).contains(last))
    }

    /// The words that name a key's role, as "billing" does for `billing_address_id`. Those that
    /// the query has count only if it `is_chosen`.
    pub fn of_key(&self, key: &Key, is_chosen: bool) -> Places {
        let (column, target) = key.pairs[0];
        let role = self.stems_beyond(column, &[key.from, key.to, target]);
        role.iter().flat_map(|stem| self.places(stem, is_chosen)).collect()
    }

    /// Whether a key's name says more, or something else, than what it refers to.
    pub fn has_role(&self, key: &Key) -> bool {
        let (column, target) = key.pairs[0];
        let own = self.stems_of(column);
        !self.stems_beyond(column, &[key.from, key.to, target]).is_empty()
            || !own.is_empty() && self.stems_beyond(column, &[key.to, target]) == own
    }

    /// The stems of a name that are not, even cut short, in those of the `others`.
    fn stems_beyond(&self, id: EntityId, others: &[EntityId]) -> Vec<String> {
        let known: Vec<_> = others.iter().flat_map(|&other| self.stems_of(other)).collect();
        let is_known = |stem: &String| {
            known.iter().any(|it| it.starts_with(stem) || it.len() > 2 && stem.starts_with(it))
        };
        let mut stems = self.stems_of(id);
        stems.retain(|stem| !is_known(stem));
        stems
    }

    /// Whether the request has the last word of a name.
    pub fn names(&self, id: EntityId) -> bool {
        self.stems_of(id).last().is_some_and(|stem| !self.places(stem, true).is_empty())
    }

    /// Those of `routes` whose rows the request counts, in its order.
    pub fn counted<'r>(&self, routes: &[&'r Route]) -> Vec<&'r Route> {
        self.counted.iter().filter_map(|&at| self.meant(at, routes)).collect()
    }

    /// Those of `routes` that the request wants a row for each of: its subject, as in "the cities
    /// of orders", and any after "each".
    pub fn listed(&self, routes: &Routes) -> Vec<Route> {
        let routes = Vec::from_iter(routes);
        let each = (0..self.words.len()).filter(|&at| is_in("each every", self.text(at)));
        let nouns = each.filter_map(|at| self.head(at + 1)).chain(self.subject(&routes));
        nouns.filter_map(|at| self.meant(at, &routes)).cloned().collect()
    }

    /// Whether the request's subject is none of `routes` by name.
    pub fn has_unknown_subject(&self, routes: &Routes) -> bool {
        let routes = Vec::from_iter(routes);
        self.subject(&routes).is_some_and(|at| self.meant(at, &routes).is_none())
    }

    /// Whether the request names a column's table, and not only its value, as "average grade" does.
    pub fn names_rows_of(&self, column: EntityId) -> bool {
        let Some(stem) = self.stems_of(self.tables.owner(column)).pop() else { return false };
        let may_be_value = self.stems_of(column).contains(&stem) || !self.names(column);
        let is_value = |at: usize| {
            let opens =
                is_in(SUMMARIES, self.text(at.wrapping_sub(1))) || self.says_at(at + 1, column);
            may_be_value && opens && !self.is_plural(at)
        };
        !self.places(&stem, true).into_iter().all(is_value)
    }

    /// Whether a table is named as the parts of another's rows are: `order_notes`, or `lines`.
    pub fn is_part_of(&self, table: EntityId, whole: EntityId) -> bool {
        let own = self.stems_of(table);
        own.len() > 1 && own.first() == self.stems_of(whole).last()
            || own.last().is_some_and(|last| PARTS.split(' ').any(|part| loose_stem(part) == *last))
    }

    fn says_at(&self, at: usize, id: EntityId) -> bool {
        self.words.get(at).is_some_and(|word| self.stems_of(id).iter().any(|it| word.says(it)))
    }

    /// The plural that the request opens with, past the columns that it asks for.
    fn subject(&self, routes: &[&Route]) -> Option<usize> {
        let is_passed = |&at: &usize| {
            let Word { text, is_taken, .. } = &self.words[at];
            let is_table = self.is_plural(at) && self.meant(at, routes).is_some();
            is_in(OPENERS, text) || is_in(COMMANDS, text) || *is_taken && !is_table
        };
        let start = (0..self.words.len()).find(|at| !is_passed(at))?;
        let head = self.head(start).filter(|&head| self.is_plural(head))?;
        // In "anyone buying Office items", the plural is an object.
        let before = self.words[start..head].iter().filter(|it| !it.is_copied && it.text.len() > 2);
        (before.count() < 2).then_some(head)
    }

    /// The one of `routes` that the noun at `at` names.
    fn meant<'r>(&self, at: usize, routes: &[&'r Route]) -> Option<&'r Route> {
        let nouns = singulars(&self.words[at].text);
        let fit = |route: &&'r Route| {
            let words = name_words(&self.tables[*route.keys.last().unwrap_or(&route.table)].name);
            let mut words = names::without_affixes(&words).to_vec();
            words.pop_if(|last| KEY_ENDINGS.contains(&last.as_str()));
            let own = singulars(words.last()?);
            let is_same = own.iter().any(|stem| nouns.contains(stem));
            let is_short = own.iter().any(|it| it.len() > 2 && nouns[0].starts_with(it));
            let unsaid = words.iter().filter(|it| self.places(&loose_stem(it), true).is_empty());
            let rank = (!is_same, unsaid.count(), !self.text(at.wrapping_sub(1)).eq(&words[0]));
            (is_same || is_short).then_some(((rank, words.len()), *route))
        };
        routes.iter().filter_map(fit).min_by_key(|&(rank, _)| rank).map(|(_, route)| route)
    }

    /// Whether the request has one of the words of `list`, other than in a value.
    pub fn says(&self, list: &str) -> bool {
        self.words.iter().any(|word| !word.is_copied && is_in(list, &word.text))
    }

    /// Whether it asks for each row of a table beside each row of another.
    pub fn asks_for_all_pairs(&self) -> bool {
        self.says("cartesian combination combinations")
            || self.says("cross") && self.says("join joined product")
            || self.says("pair pairs paired pairing pairings") && self.says("all every possible")
    }

    /// Notes the words that a select copies, and collects the names that it uses.
    fn review(&mut self, select: &Select, used: &mut Vec<EntityId>) {
        for item in &select.items {
            used.extend(if let Item::AllOf(table) = item { Some(*table) } else { None });
        }
        used.extend(select.hints.iter().filter_map(|hint| match *hint {
            Hint::Table(id) | Hint::Left(id) | Hint::LeftThrough(id) | Hint::Via(id) => Some(id),
            Hint::On(..) => None,
        }));
        for expr in select.parts() {
            used.extend(expr.column().into_iter().flat_map(|id| [id, self.tables.owner(id)]));
            if let Expr::Through(keys, _) = expr {
                used.extend(keys);
            }
            expr.words()
                .cloned()
                .into_iter()
                .flatten()
                .for_each(|at| self.words[at].is_copied = true);
        }
    }

    fn text(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |word| &word.text)
    }

    fn stems_at(&self, at: usize) -> Vec<String> {
        let Word { text, is_copied, .. } = &self.words[at];
        let is_break = is_in(BREAKS, text);
        let is_sorting = text.starts_with("order") && self.text(at + 1) == "by"
            || text == "order" && self.text(at.wrapping_sub(1)).ends_with("ing");
        // "To" and "from" point to an end only before a place.
        let is_before_value = self.words.iter().skip(at + 1).take(2).any(|next| next.is_copied);
        if *is_copied || is_sorting || is_in(COMMANDS, text) || is_break && !is_before_value {
            return Vec::new();
        }
        let own = loose_stem(text);
        // In "sent to Rome", it is the second word that tells Rome's role.
        let is_led_on = self.text(at + 1) == "to";
        let roles = ROLES.iter().filter(|(said, _)| is_in(said, &own) && !is_led_on);
        let mut stems: Vec<_> =
            roles.flat_map(|role| role.1.split(' ')).map(String::from).collect();
        stems.extend((!is_break).then_some(own));
        if at > 1 && self.text(at - 1) == "-" {
            stems.push(loose_stem(&format!("{}{text}", self.text(at - 2))));
        }
        stems
    }

    /// The stems of the words of a name that could be said.
    fn stems_of(&self, id: EntityId) -> Vec<String> {
        let words = name_words(&self.tables[id].name);
        let words = if self.tables.is_table(id) { names::without_affixes(&words) } else { &words };
        let is_telling = |word: &&str| {
            word.len() > 2 && !is_in(BREAKS, word) && !KEY_ENDINGS.contains(word)
                || is_in("from to", word)
        };
        let words = words.iter().map(|word| word.trim_end_matches(char::is_numeric));
        words.filter(is_telling).map(loose_stem).collect()
    }

    fn places(&self, stem: &str, also_taken: bool) -> Places {
        let fits = |word: &Word| (also_taken || !word.is_taken) && word.says(stem);
        (0..self.words.len()).filter(|&at| fits(&self.words[at])).collect()
    }

    /// The noun that the word at `at` asks to count, as in "how many", "at least 3", "order
    /// count", or at the start of "orders per city".
    fn counted_at(&self, at: usize) -> Option<usize> {
        let text = self.text(at);
        let is_number =
            matches!(cardinal(text), Some(1..=10)) || text.parse::<u16>().is_ok_and(|it| it < 1000);
        let is_compared = is_in("than least most over exactly", self.text(at.wrapping_sub(1)));
        if is_in(COUNTERS_OF, text) && self.text(at + 1) == "of" {
            self.head(at + 2)
        } else if is_in(COUNTERS, text) || is_number && is_compared || at == 0 && text == "count" {
            self.head(at + 1)
        } else if is_in("count counts", text) {
            at.checked_sub(1).filter(|&before| !is_in(BREAKS, self.text(before)))
        } else if text == "and" && self.text(at + 1) == "of" {
            self.head(at + 2)
        } else {
            self.head(0).filter(|&head| at == head + 1 && is_in("per by", text))
        }
    }

    fn is_plural(&self, at: usize) -> bool {
        let text = self.text(at);
        let is_regular = text.len() > 2
            && text.strip_suffix('s').is_some_and(|it| !it.ends_with(['s', 'u', 'i']));
        !self.words[at].is_copied && (is_regular || is_in(IRREGULAR_PLURALS, text))
    }

    /// The main noun of the phrase that starts at `start`: its plural, or else its last word.
    fn head(&self, start: usize) -> Option<usize> {
        let is_plural = |at: &usize| self.is_plural(*at);
        let goes_on = |at: &usize| {
            let word = &self.words[*at];
            word.is_copied || !is_in(BREAKS, &word.text) && !is_in(", . ? ;", &word.text)
        };
        let phrase = (start..self.words.len()).take(PHRASE).take_while(goes_on);
        let plurals = phrase.clone().skip_while(|at| !is_plural(at)).take_while(is_plural);
        plurals.last().or(phrase.last())
    }
}

impl Word {
    /// Whether it is a form of a name's word, as "owned" is of `owner` and "dest" of `destination`.
    fn says(&self, stem: &str) -> bool {
        self.stems.iter().any(|own| {
            let (short, long) =
                if own.len() < stem.len() { (&**own, stem) } else { (stem, &**own) };
            long.strip_prefix(short).is_some_and(|rest| {
                rest.is_empty() || short.len() > 3 || short.len() == 3 && is_in("er or", rest)
            })
        })
    }
}
