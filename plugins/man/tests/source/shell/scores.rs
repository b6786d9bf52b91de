//! Scoring a prediction against a reference.

use namebound_man::Scorer;

#[test]
fn what_matches_exactly_and_what_as_a_template() {
    let scorer = Scorer::new(&super::catalog());
    for (reference, prediction, exact, template) in [
        ("rm -rf /tmp/a", "rm --force -R \"$b\"", 1, 1),
        ("tar xzf a.tgz", "tar --file=b.tgz -zx", 1, 1),
        ("head -5 a > b", "head -n 5 c >d", 1, 1),
        ("grep \"a b\" x", "grep a\\ b y", 1, 1),
        ("echo `ls -la`", "echo \"$(ls -al)\"", 1, 1),
        ("find -type f -name \\*.c -print", "find /src -name '*.c' -type f", 1, 1),
        ("find . ! -type d -or -name a", "find . -not -type d -o -name a", 1, 1),
        ("ls /a/*.c", "ls *.c", 1, 1),
        ("frob -x a | ls -z", "frob  -x a|ls -z", 1, 1),
        ("ls *.c", "ls *.h", 0, 1),
        ("rm a b", "rm a", 0, 1),
        ("grep a x", "grep b x", 0, 1),
        ("echo a", "echo b", 0, 1),
        ("chmod 644 a", "chmod 755 a", 0, 1),
        ("find . -name a", "find . -name b", 0, 1),
        ("find . -mtime -7", "find . -mtime +7", 0, 1),
        ("find . -exec rm {} +", "find . -exec rm {} \\;", 0, 1),
        ("find . -exec rm {} +", "find . -exec rm a \\;", 0, 1),
        ("find . ! -name a -type f", "find . -name a ! -type f", 0, 0),
        ("find . -prune -o -print", "find . -prune -o", 0, 0),
        ("find . -exec rm -f {} +", "find . -exec rm {} +", 0, 0),
        ("rm $(ls -a)", "rm $(ls)", 0, 0),
        ("sh -c 'ls -a'", "sh -c ls", 0, 0),
        ("ls | head", "ls; head", 0, 0),
        ("gzip a", "gunzip a", 0, 0),
        ("ls 'a", "ls \"a", 0, 0),
        ("ls", "", 0, 0),
    ] {
        let scores = scorer.compare(reference, prediction);
        assert_eq!(
            [scores.exact, scores.template],
            [exact, template].map(f64::from),
            "{reference}"
        );
    }
}

#[test]
fn flags_are_counted_with_their_utility() {
    let scorer = Scorer::new(&super::catalog());
    for (reference, prediction, f1, invented) in [
        ("ls -la", "ls --all -z", Some(0.5), 1.0),
        ("rm -r a", "grep -r a", Some(0.0), 0.0),
        ("ls -z -l -a", "ls -l", Some(0.5), 0.0),
        ("ls -l", "ls '", Some(0.0), 0.0),
        ("find . -print", "frob -x", None, 1.0),
        ("ls", "chmod -x a; ./run --fast", None, 0.0),
    ] {
        let scores = scorer.compare(reference, prediction);
        assert_eq!((scores.flag_f1, scores.invented), (f1, invented), "{prediction}");
    }
    let named = [("exact", 1.0), ("template", 1.0), ("invented", 0.0)];
    assert_eq!(scorer.compare("ls", "ls").named(), named);
}
