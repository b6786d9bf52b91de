//! The language, measured on a mined data set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use namebound_entity::{EntityId, Hint, Options, Plugin, Request};
use namebound_python::PythonPlugin;
use serde_json::Value;

use crate::drafts::assert_sound;

const FROM_EACH_PROJECT: usize = 25;

#[derive(Default)]
struct Tally {
    examples: usize,
    marked: usize,
    refusals: BTreeMap<String, usize>,
    entities: usize,
    /// True entities among the 5 and the 48 heaviest hints.
    found: [usize; 2],
}

impl Tally {
    fn rank(&mut self, mut hints: Vec<Hint>, named: &BTreeSet<EntityId>) {
        hints.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.entities += named.len();
        for (found, top) in self.found.iter_mut().zip([5, 48]) {
            *found += hints.iter().take(top).filter(|it| named.contains(&it.entity)).count();
        }
    }
}

#[test]
#[ignore = "needs PYTHON_EXAMPLES, the path of a mined split"]
fn most_mined_bodies_are_accepted_and_their_entities_hinted() {
    let path = PathBuf::from(std::env::var("PYTHON_EXAMPLES").unwrap());
    let file = std::fs::read_to_string(&path).unwrap();
    let home = path.parent().unwrap();
    let mut projects = BTreeMap::<String, Vec<Value>>::new();
    for example in file.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        projects.entry(example["source"].as_str().unwrap().into()).or_default().push(example);
    }
    let mut tally = Tally::default();
    for (source, examples) in projects {
        let folder =
            source.strip_prefix("python:").unwrap().replace("{folder}", home.to_str().unwrap());
        let source = PythonPlugin.open(&folder, &Options::default()).unwrap();
        let grammar = PythonPlugin.language().unwrap().bind(source.catalog()).unwrap();
        let text = grammar.text().unwrap();
        for example in examples.iter().step_by(examples.len().div_ceil(FROM_EACH_PROJECT)) {
            let field = |name: &str| example[name].as_str().unwrap();
            let request = Request::new(field("request")).with_place(Some(field("place").into()));
            tally.examples += 1;
            match text.mark(&request, field("code")) {
                Ok(marked) => {
                    tally.marked += 1;
                    let named = marked.mentions.iter().map(|it| it.entity).collect();
                    tally.rank(text.hints(&request).unwrap(), &named);
                    if tally.marked % 10 == 0 {
                        assert_sound(text, &request, field("code"));
                    }
                }
                Err(error) => {
                    let cause: Vec<_> = error.message.split('`').step_by(2).collect();
                    *tally.refusals.entry(cause.join("_")).or_default() += 1;
                }
            }
        }
    }
    let Tally { examples, marked, refusals, entities, found: [in_5, in_48] } = tally;
    println!("accepted {marked} of {examples}; refusals: {refusals:#?}");
    println!("of {entities} entities, {in_5} are in the top 5 and {in_48} in the top 48");
    assert!(marked * 10 >= examples * 9 && in_48 * 10 >= entities * 7);
}
