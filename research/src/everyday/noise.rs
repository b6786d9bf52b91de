//! The slips of people who type quickly. None touches a word that a literal is copied from.

use super::english::{MONTHS, NUMBERS, WEEKDAYS};
use super::query;
use super::random::Random;

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const OTHER_NUMBERS: &str = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty \
    thirty forty fifty sixty seventy eighty ninety hundred thousand million billion percent dozen \
    twice double first second third fourth fifth sixth seventh eighth ninth tenth";

pub fn noisy(question: &str, query: &str, random: &mut Random) -> String {
    let literals = query::texts(query).join(" ").to_lowercase();
    let mut words: Vec<String> = question.split(' ').map(str::to_owned).collect();
    if random.percent(10) {
        // "A day" and "a dozen" are amounts, so only "the" can always go.
        let is_spare = |word: &str| word == "the" && !literals.split(' ').any(|it| it == word);
        words.retain(|word| !is_spare(word));
    }
    if random.percent(10) {
        let open: Vec<usize> =
            (0..words.len()).filter(|&at| may_slip(&words[at], &literals)).collect();
        if let Some(&at) = random.pick(&open) {
            words[at] = mistyped(&words[at], random);
        }
    }
    let mut question = words.join(" ");
    if random.percent(25) {
        question = question.to_lowercase();
    }
    if random.percent(25) {
        question.truncate(question.trim_end_matches(['?', '.']).len());
    }
    question
}

fn may_slip(word: &str, literals: &str) -> bool {
    if word.len() < 5 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return false;
    }
    let mut numbers =
        MONTHS.into_iter().chain(WEEKDAYS).chain(NUMBERS).chain(OTHER_NUMBERS.split(' '));
    !literals.contains(&word[..4])
        && !numbers.any(|number| word.starts_with(&number.to_lowercase()))
}

fn mistyped(word: &str, random: &mut Random) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let at = 1 + random.index(letters.len() - 2);
    match random.index(4) {
        0 => letters.swap(at, at + 1),
        1 => drop(letters.remove(at)),
        2 => letters.insert(at, letters[at]),
        _ => letters[at] = neighbour(letters[at], random),
    }
    letters.into_iter().collect()
}

fn neighbour(letter: char, random: &mut Random) -> char {
    let beside = KEYBOARD.iter().filter_map(|row| row.split_once(letter));
    let keys = beside
        .flat_map(|(left, right)| left.chars().last().into_iter().chain(right.chars().next()));
    random.one(&keys.collect::<Vec<_>>())
}
