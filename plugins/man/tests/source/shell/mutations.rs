//! Damaged lines never panic, and those that are still accepted keep every promise.

use namebound_entity::Request;
use namebound_man::Scorer;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::drafts::LINES;
use super::{ANYTHING, Shell, bash_parses};

const PIECES: [&str; 30] = [
    " ", " ", "'", "\"", "\\", "`", "$", "$(", "${", "(", ")", "{", "}", "[", "]", ";", "&", "|",
    "<", ">", "-", "=", "*", "~", "#", "!", ",", "é", "2", "a; b",
];

#[test]
fn mutated_lines_are_refused_or_round_trip() {
    let shell = Shell::new();
    let scorer = Scorer::new(&shell.catalog);
    let request = Request::new(format!("{ANYTHING} for \"a; b\""));
    let mut random = StdRng::seed_from_u64(4);
    let mut accepted = 0;
    for round in 0..1500 {
        let original = LINES[round % LINES.len()][0];
        let mut code = original.to_string();
        for _ in 0..random.random_range(1..=3) {
            let start = code.floor_char_boundary(random.random_range(0..=code.len()));
            let end = code.floor_char_boundary(start + random.random_range(0..3));
            code.replace_range(start..end, PIECES[random.random_range(0..PIECES.len())]);
        }
        scorer.compare(original, &code);
        shell.text().fit(&request, &code).unwrap();
        if let Ok((_, finished)) = shell.round_trip(&request, &code) {
            assert!(bash_parses(&finished), "{finished:?} from {code:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 100, "only {accepted} lines were accepted");
}
