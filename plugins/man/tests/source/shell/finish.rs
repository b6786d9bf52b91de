//! The final check, the request's own text, and warnings.

use namebound_entity::{ErrorKind, Fit, Request};

use super::{ANYTHING, Shell, bash_parses};

#[test]
fn check_says_what_is_wrong() {
    let shell = Shell::new();
    for (code, message) in [
        ("frob", "there is no manual page for \"frob\""),
        ("ls -lz", "the page of ls has no flag -lz"),
        ("ls '-z'", "the page of ls has no flag -z"),
        ("ls -$a", "the page of ls has no flag -$a"),
        ("/bin/ls -z", "the page of ls has no flag -z"),
        ("find . -exec sudo ls -print \\;", "the page of ls has no flag -print"),
        ("find . -exec sh -c 'ls | frob' \\;", "there is no manual page for \"frob\""),
        ("echo ${a:-$(frob)}", "a command or an open quote within"),
        ("head -n", "head -n needs a value"),
        ("rm -r -R a", "rm has -R twice"),
        ("find . \\( -print", "find's parentheses do not match"),
        ("find . -exec ls {}", "expected `\\;` or `{} +` at the end"),
        ("ls |", "expected a command at the end"),
        ("ls 'a", "a quote is not closed"),
        ("if ls; then ls", "expected `fi` at the end"),
        ("ls\nls", "a command is one line"),
        ("ls \u{202e}a", "a command is one line"),
        ("", "expected a command at the end"),
    ] {
        let error = shell.grammar.check(code).unwrap_err();
        assert!(error.message.starts_with(message), "{code}: {error}");
    }
}

#[test]
fn deep_or_long_lines_are_refused() {
    let shell = Shell::new();
    for piece in
        ["echo $(", "( ", "sudo ", "! ", "find -exec ", "watch ", "ls aaaaaaaaaaaaaaaaaaaaa "]
    {
        let code = piece.repeat(1000);
        assert_eq!(shell.grammar.check(&code).unwrap_err().kind, ErrorKind::Limit, "{piece}");
        assert_eq!(shell.text().fit(&Request::new(""), &code).unwrap(), Fit::Dead, "{piece}");
    }
}

#[test]
fn quoted_text_from_the_request_stays_text() {
    let shell = Shell::new();
    for (request, draft, code) in [
        ("list \"a; rm -rf ~\"", " ls a; rm -rf ~", "ls 'a; rm -rf ~'"),
        ("list \"; rm -rf ~\"", " ls ; rm -rf ~", "ls '; rm -rf ~'"),
        ("list \"a; frob b\"", " ls a; frob b", "ls 'a; frob b'"),
        ("list 'x$(rm a).txt'", " ls \"x$(rm a).txt\"", "ls 'x$(rm a).txt'"),
        ("list \"`rm a`\"", " ls ./`rm a`", "ls './`rm a`'"),
        ("list \"a; rm b\"", " sh -c 'ls a; rm b'", "sh -c \"ls 'a; rm b'\""),
        ("list \"a; rm b\"", " watch ls a; rm b", "watch \"ls 'a; rm b'\""),
        ("list \"my docs\"", " watch sudo ls my docs", "watch \"sudo ls 'my docs'\""),
        ("list \"a; rm b\" on box", " ssh box ls a; rm b", "ssh box \"ls 'a; rm b'\""),
        ("list \"my docs\"", " parallel ls my docs", "parallel \"ls 'my docs'\""),
        ("list \"my docs\"", " parallel -q ls my docs", "parallel -q ls 'my docs'"),
        ("list \"my docs\"", " parallel ls ::: my docs", "parallel ls ::: 'my docs'"),
        ("list \"Bob's file\"", " ls 'Bob's file'", "ls \"Bob's file\""),
        ("save in “my notes”", " ls > my notes", "ls > 'my notes'"),
        ("list \"$HOME/my docs/*.c\"", " ls $HOME/my docs/*.c", "ls \"$HOME/my docs/\"*.c"),
        ("watch \"ls -l\"", " watch ls -l", "watch ls -l"),
        ("list \"My Files\"", " ls my files", "ls 'My Files'"),
        ("count \"|\" signs", " ls | grep '|'", "ls | grep '|'"),
        ("find *.JPG in ~/Photos.", " find ~/photos -name *.jpg", "find ~/Photos -name '*.JPG'"),
        ("List \"README\"", " ls readme", "ls README"),
    ] {
        assert_eq!(shell.finish(request, draft).unwrap().code, code);
        assert!(bash_parses(code), "{code}");
        shell.round_trip(&Request::new(request), draft).unwrap();
        for start in (0..=draft.len()).filter_map(|end| draft.get(..end)) {
            let fit = shell.text().fit(&Request::new(request), start).unwrap();
            assert_eq!(fit, Fit::Open, "{start:?}");
        }
    }
}

#[test]
fn every_entity_is_listed_once() {
    let shell = Shell::new();
    let rendered = shell.finish(ANYTHING, " ls -l $(ls -l) | xargs sh -c 'rm -f a'").unwrap();
    let names = ["ls", "ls.-l", "xargs", "sh", "sh.-c", "rm", "rm.--force"];
    assert_eq!(rendered.entities, names.map(|name| shell.id(name)));
}

#[test]
fn the_part_that_does_harm_is_named() {
    let shell = Shell::new();
    for (draft, warning) in [
        ("ls | xargs sudo rm --force", "`rm -f` deletes data."),
        ("find . -exec sh -c 'rm a' \\;", "`rm a` deletes data."),
        ("echo $(find . -delete)", "`find . -delete` deletes data."),
        ("sed -i 1d a", "`sed -i 1d a` can overwrite data."),
        ("ls | xargs mv -t a", "`mv -t a` can overwrite data."),
        ("dd of=a", "`dd of=a` can overwrite data."),
        ("ls | tee a", "`tee a` can overwrite data."),
        ("git reset --hard", "`git reset --hard` can overwrite data."),
        ("kill -9 1", "`kill -9 1` ends processes."),
        ("ls > a", "`> a` overwrites that file."),
        ("zap a", "`zap a` deletes data."),
        ("tidy --purge a", "`tidy --purge a` deletes data."),
        ("ls path/to/file", "`FILE` is a placeholder; put in your own."),
        ("ls /etc/passwd", "`/etc/passwd` is not in the request; check it, or put in your own."),
        ("ls | sed 's/^/rm /' | sh", "The text that is piped to a shell deletes data."),
    ] {
        assert_eq!(shell.finish(ANYTHING, draft).unwrap().warnings, [warning]);
    }
    for draft in [
        "ls >> a 2>/dev/null >&2",
        "ls | tee -a a | tee /dev/null",
        "dd if=a of=/dev/null",
        "sed s/a/b/ ./notes.txt",
        "tidy --no-delete a",
        "git clean -nd",
        "rsync -an --delete a b",
        "cp -n a b",
        "echo rm",
        "kill -l",
        "find / ~ . -name '*.c'",
    ] {
        assert_eq!(
            shell.finish(&format!("{ANYTHING} notes.txt"), draft).unwrap().warnings,
            [""; 0],
            "{draft}"
        );
    }
}
