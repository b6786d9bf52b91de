//! The language on a real manual and real commands.

use namebound_entity::{Options, Request};
use serde_json::Value;

use super::{Shell, bash_parses};

#[test]
#[ignore = "needs a manual in MANPATH, and lines of request and code in the file SHELL_EXAMPLES"]
fn real_commands_can_be_marked() {
    let path = std::env::var("SHELL_EXAMPLES").expect("set SHELL_EXAMPLES");
    let examples = std::fs::read_to_string(path).unwrap();
    let shell = Shell::of(crate::open("", &Options::default()).unwrap());
    let (mut marked, total) = (0, examples.lines().count());
    for (at, line) in examples.lines().enumerate() {
        let example: Value = serde_json::from_str(line).unwrap();
        let request = Request::new(example["request"].as_str().unwrap())
            .with_place(example["place"].as_str().map(Into::into));
        let code = example["code"].as_str().unwrap();
        if shell.text().mark(&request, code).is_ok() {
            marked += 1;
            // Trying every start of every draft would take minutes.
            if at % 8 == 0 {
                assert!(bash_parses(&shell.round_trip(&request, code).unwrap().1), "{code}");
            }
        }
    }
    println!("{marked} of {total} commands can be marked");
    assert!(marked * 10 >= total * 9);
}
