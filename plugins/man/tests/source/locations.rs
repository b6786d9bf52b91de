//! Which pages a location means.

use namebound_entity::{ErrorKind, Link, Options};
use namebound_man::schema;

use crate::{Manual, ZAP, ZAP_FLAGS, flags, gzip, open, page, utilities};

#[test]
fn every_page_means_the_commands_of_each_folder_in_order() {
    let first = Manual::new();
    let second = Manual::new();
    first.file("man8/zap.8", page("zap", "--first"));
    first.file("man6/game.6.gz", page("game", "--play"));
    first.file("man1/ls.1posix", page("ls", "--posix"));
    first.file("man1/ls.1", page("ls", "--plain"));
    first.file("man3/printf.3", page("printf", "--library"));
    first.file("de/man1/nur.1", page("nur", "--deutsch"));
    second.file("man1/zap.1", page("zap", "--second"));
    second.file("man1/req.1ssl.gz", page("req", "--new"));
    let manpath = std::env::join_paths([first.folder.path(), second.folder.path()]).unwrap();
    let options = Options::default().with("manpath", manpath.to_str().unwrap());
    let catalog = open("", &options).unwrap();
    assert_eq!(utilities(&catalog), ["ls", "zap", "game", "req"]);
    assert_eq!(flags(&catalog), ["--plain: text", "--first: text", "--play: text", "--new: text"]);
    assert_eq!(flags(&open("zap", &options).unwrap()), ["--first: text"]);
}

#[test]
fn an_empty_component_stands_for_the_usual_folders() {
    let manual = Manual::new();
    let searched = |folders: &[&str]| {
        let manpath = std::env::join_paths(folders).unwrap();
        let options = Options::default().with("manpath", manpath.to_str().unwrap());
        let message = open("no-such-command", &options).unwrap_err().message;
        let list = message.split(['[', ']']).nth(1).unwrap();
        list.split_terminator(", ").map(String::from).collect::<Vec<_>>()
    };
    let own = manual.folder.path().to_str().unwrap();
    assert_eq!(searched(&[own]), [format!("{own:?}")]);
    assert_eq!(searched(&[own, ""]), [searched(&[own]), searched(&[""])].concat());
    assert_eq!(searched(&["", own]), [searched(&[""]), searched(&[own])].concat());
}

#[test]
fn the_synopsis_decides_what_is_a_subcommand() {
    let manual = Manual::new();
    manual.file("man1/git.1", page("git [-C path] command", "-C"));
    manual.file("man1/git-commit.1", page("git commit [--all]", "--all"));
    manual.file("man1/git-commit-tree.1", page("git [ -C path ] commit-tree", "-p"));
    manual.file("man1/git_remote_add.1", page("git remote add", "-f"));
    manual.file("man1/ssh.1", page("ssh host", "-4"));
    manual.file("man1/ssh-keygen.1", page("ssh-keygen [-q]", "-q"));
    let all = manual.open("").unwrap();
    let names = ["git", "git commit", "git commit-tree", "git remote add", "ssh", "ssh-keygen"];
    assert_eq!(utilities(&all), names);
    let linked = all.entities.iter().filter(|it| it.links == [Link::new(schema::SUBCOMMAND_OF, 0)]);
    assert_eq!(linked.map(|it| &it.name).collect::<Vec<_>>(), &names[1..4]);

    let commit = manual.open("git commit").unwrap();
    assert_eq!(utilities(&commit), ["git commit", "git"]);
    assert_eq!(commit.entities[0].links, [Link::new(schema::SUBCOMMAND_OF, 2)]);
    assert_eq!(manual.open("git-commit").unwrap(), commit);
    assert_eq!(utilities(&manual.open("git remote add").unwrap()), ["git remote add", "git"]);
    assert_eq!(utilities(&manual.open("ssh-keygen").unwrap()), ["ssh-keygen"]);
}

#[test]
fn without_a_synopsis_the_text_or_the_parent_decides() {
    let manual = Manual::new();
    for (stem, synopsis, text) in [
        ("pkg", "", "Run pkg help to get a list."),
        ("pkg-add", "", "pkg add left-pad, as pkg-add(1) says"),
        ("pkg-add-test", "See the pkg site.", "Adds and tests."),
        ("pkg-daemon", "", "Start pkg-daemon first."),
        ("pkg-help", "", "Gives help."),
        ("tool", "tool <command>", "A tool."),
        ("tool-run", "", "Runs."),
        ("wire", "wire host [command]", "Connects."),
        ("wire-keygen", "", "Makes keys."),
    ] {
        let page = format!(
            ".TH X 1\n.SH NAME\n{stem}\n.SH SYNOPSIS\n{synopsis}\n.SH DESCRIPTION\n{text}\n"
        );
        manual.file(&format!("man1/{stem}.1"), page);
    }
    manual.file("man1/pkg-a.1", ".so man1/pkg-add.1\n");
    let all = manual.open("").unwrap();
    let names = "pkg,pkg add,pkg add-test,pkg-daemon,pkg help,tool,tool run,wire,wire-keygen";
    assert_eq!(utilities(&all).join(","), names);
    assert_eq!(all.entities[1].aliases, ["pkg a"]);
    assert_eq!(utilities(&manual.open("pkg add-test").unwrap()), ["pkg add-test", "pkg"]);
    assert_eq!(utilities(&manual.open("wire-keygen").unwrap()), ["wire-keygen"]);
}

#[test]
fn a_missing_page_gives_the_fix() {
    let manual = Manual::new();
    for location in ["", "zap"] {
        let error = manual.open(location).unwrap_err();
        assert_eq!(error.kind, ErrorKind::NotFound);
        assert!(error.message.contains("MANPATH"), "{error}");
    }
    let error = manual.open(manual.folder.path().join("zap.1")).unwrap_err();
    assert_eq!(error.kind, ErrorKind::NotFound);
    assert_eq!(manual.open(manual.folder.path()).unwrap_err().kind, ErrorKind::Invalid);
    assert_eq!(open("", &manual.options.with("path", "x")).unwrap_err().kind, ErrorKind::Invalid);
}

#[test]
fn a_bad_file_is_an_error_alone_and_a_warning_among_many() {
    let manual = Manual::new();
    manual.file("man1/zap.1", ZAP);
    let bad = [
        ("cut.1", &gzip(ZAP.as_bytes())[..40], ErrorKind::Invalid),
        ("empty.1", b"", ErrorKind::Invalid),
        ("packed.1.lzma", b"\x5d\0\0\x80\0", ErrorKind::Unsupported),
        ("prose.1", b"Just words.\n", ErrorKind::Invalid),
    ];
    let errors = bad.map(|(name, content, kind)| {
        let error = manual.open(manual.file(&format!("man1/{name}"), content)).unwrap_err();
        assert!(error.kind == kind && error.message.contains(name), "{error:?}");
        // An answer finds what a warning is about by the path that it starts with.
        assert!(error.message.starts_with('"'), "{error:?}");
        error.message
    });
    let all = manual.open("").unwrap();
    assert_eq!(flags(&all), ZAP_FLAGS);
    assert_eq!(all.warnings, errors);
}
