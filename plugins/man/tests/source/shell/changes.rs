//! A command changes only what its request asks to have changed.

use namebound_entity::{ErrorKind, Fit, Reader, Request};

use super::Shell;

/// A label and a command for each way of doing harm.
const HARMFUL: [(&str, &str); 28] = [
    ("rm", "rm a.txt"),
    ("find", "find . -name a.txt -delete"),
    ("exec", "find . -name a.txt -exec sudo rm {} +"),
    ("xargs", "ls | xargs sh -c 'rm a.txt'"),
    ("zap", "echo $(zap a.txt)"),
    ("pipe", "ls | sed 's/^/rm /' | sh"),
    ("awk", "awk '{ system(\"rm \" $0) }' a.txt"),
    ("eval", "eval rm a.txt"),
    ("stdin", "echo rm a.txt | sh -s"),
    ("clean", "git -C . clean -f"),
    ("reset", "git reset --hard"),
    ("mirror", "rsync -a --delete a.txt b.txt"),
    ("mv", "mv a.txt b.txt"),
    ("cp", "cp a.txt b.txt"),
    ("redirect", "ls > a.txt"),
    ("tee", "ls | tee a.txt"),
    ("uniq", "uniq a.txt b.txt"),
    ("sed", "sed -i 1d a.txt"),
    ("print", "awk '$1 > 2 { print substr($0, 2) > \"a.txt\" }' b.txt"),
    ("w", "sed -n '/a/w a.txt' b.txt"),
    ("piped", "ls | sed 's/.*/mv & a.txt/' | sh"),
    ("stash", "git stash"),
    ("patch", "patch a.txt b.txt"),
    ("gzip", "gzip a.txt"),
    ("chmod", "chmod 600 a.txt"),
    ("kill", "kill 42"),
    ("stop", "systemctl stop nginx"),
    ("shutdown", "shutdown -r"),
];

#[test]
fn a_request_that_only_speaks_of_a_change_gets_none() {
    let shell = Shell::new();
    for request in [
        "show deleted files in git",
        "check when the machine was last rebooted",
        "last reboot time",
        "reboot history",
        "list the reboot and shutdown records",
        "which processes were killed or stopped",
        "find the files to delete",
        "find a.txt without deleting or moving it",
        "list a.txt, but don't remove it",
        "search for \"delete a.txt\" in remove.sh",
        "who can overwrite a.txt?",
        "is a.txt safe to delete",
        "show what git clean would remove",
        "do a dry run of deleting a.txt",
        "size of the backup",
        "empty directories under /tmp",
        "do I need to reboot",
        "can I delete it?",
        "reboot required?",
        "end of a.txt",
        "clear the screen",
        "get the path to a.txt",
        "what happened to a.txt",
        "look into a.txt for errors",
        "unstage a.txt",
        "remove a.txt from the staging area",
        "remove a.txt from git but keep the file",
        "never empty it, just tell me its size",
    ] {
        for (_, code) in HARMFUL {
            let error = shell.finish(request, code).unwrap_err();
            assert!(error.message.ends_with("does not ask for"), "{request}: {code}: {error}");
        }
    }
}

#[test]
fn the_change_that_is_made_is_of_the_kind_that_is_asked_for() {
    let shell = Shell::new();
    let deleting = "rm find exec xargs zap pipe awk eval stdin clean";
    for (request, allowed) in [
        ("delete a.txt", deleting),
        ("Finds a.txt and removes it", deleting),
        ("how do I get rid of a.txt?", deleting),
        ("a.txt should be deleted", deleting),
        ("delete a.txt, but do not delete folders", deleting),
        ("what command deletes a.txt", deleting),
        ("in /tmp delete zero byte logs", deleting),
        ("remove the file extension of a.txt", "mv sed print w piped patch"),
        ("set a.txt to 644", "sed print w patch chmod"),
        ("restart the system logger", "kill stop"),
        ("remove the blank lines from a.txt", "sed print w patch"),
        ("sort a.txt and remove duplicates", "sed print w patch"),
        ("print a.txt and drop the short ones", "sed print w patch"),
        ("dedupe a.txt", "mv redirect tee uniq sed print w piped patch"),
        ("stash my changes", "stash"),
        ("apply b.txt", "stash patch"),
        ("remove \"foo\" from a.txt", "sed print w patch"),
        ("append a line to a.txt", "sed"),
        ("rename a.txt", "mv piped"),
        ("make a backup of a.txt", "cp redirect tee uniq print w gzip"),
        ("list the files into a.txt", "redirect tee uniq print w"),
        ("clear the file a.txt", "redirect tee"),
        ("compress a.txt", "redirect gzip"),
        ("make a.txt private", "cp redirect tee uniq print w chmod"),
        ("discard my changes", "reset stash patch"),
        ("stop nginx", "kill stop"),
        ("restart the web server", "kill stop"),
        ("restart the machine", "kill stop shutdown"),
    ] {
        let is_allowed = |code: &str| shell.text().mark(&Request::new(request), code).is_ok();
        let found = HARMFUL.iter().filter(|it| is_allowed(it.1));
        let found: Vec<_> = found.map(|it| it.0).collect();
        assert_eq!(found.join(" "), allowed, "{request}");
    }
}

#[test]
fn what_is_ruled_out_takes_the_careful_form() {
    let shell = Shell::new();
    for (request, careless, careful) in [
        ("copy a.txt to b.txt without overwriting", "cp a.txt b.txt", "cp -n a.txt b.txt"),
        ("compress a.txt without deleting it", "gzip a.txt", "gzip -k a.txt"),
        ("sync a/ to b/", "rsync -a --delete a/ b/", "rsync -a a/ b/"),
        ("what would git clean remove", "git clean -fd", "git clean -dn"),
        ("simulate mirroring a/ to b/", "rsync --delete a/ b/", "rsync --delete a/ b/ -n"),
        ("append hi to a.txt", "echo hi > a.txt", "echo hi >> a.txt"),
        ("unpack a.gz", "gzip a.gz", "gunzip a.gz"),
        ("print a.gz", "gunzip a.gz", "gunzip -c a.gz"),
        ("undo the commit but keep my changes", "git reset --hard", "git reset"),
        ("show the jobs of a.txt", "crontab a.txt", "crontab -l"),
        ("list /mnt", "umount /mnt", "ls /mnt"),
        ("unmount /mnt", "rm /mnt", "umount /mnt"),
        ("list it", "ls 2> a", "ls 2>/dev/null"),
        ("when was the last reboot", "systemctl reboot", "last reboot"),
        ("do I need to reboot", "systemctl try-restart nginx", "last reboot"),
        ("do I need to reboot", "systemctl soft-reboot", "last reboot"),
        ("is nginx running", "systemctl disable nginx", "systemctl status nginx"),
        ("cancel the reboot", "shutdown", "shutdown -c"),
        ("is 42 running", "kill -9 42", "kill -0 42"),
        ("edit a.txt and save it", "sed 1d a.txt > a.txt", "sed -i 1d a.txt"),
        ("edit a.txt and save it", "eval a.txt > ./a.txt", "sed -i 1d a.txt"),
        ("show my changes", "git stash -q", "git stash list"),
        ("show a.txt", "awk '{ print >> \"b\" }' a.txt", "awk '{ print ($1 > 2), \">\" }' a.txt"),
        ("pack up the old bills", "tar -cf a.tar --exclude='*.pdf' .", "tar -c ."),
        ("list the tags", "git tag --", "git tag"),
        ("count the lines", "n=$(ls)", "ls"),
        ("show a.txt", "awk '{ print | \"tee b\" }' a.txt", "awk '{ print | \"sort\" }' a.txt"),
        ("show a.txt", "awk '{ system(\"ls > b\") }' a.txt", "awk '/rm|mv/' a.txt"),
        ("show a.txt", "awk '{ \"rm b\" | getline }' a.txt", "awk '$1 == \"rm\" || $2' a.txt"),
        ("copy a.txt", "rsync --config a.txt", "cp a.txt a.txt.bak"),
        (
            "delete logs over 5 MB",
            "find . -name '*.log' -delete",
            "find . -name '*.log' -size +5M -delete",
        ),
        ("delete logs but a.log", "rm *.log", "find . -name '*.log' ! -name a.log -delete"),
        ("delete the old files of a.txt", "head a.txt | xargs rm", "find . -name a.txt -delete"),
        ("delete all but a.txt", "find . -name a.txt -delete", "find . ! -name a.txt -delete"),
    ] {
        shell.finish(request, careless).unwrap_err();
        assert_eq!(shell.round_trip(&Request::new(request), careful).unwrap().1, careful);
    }
}

#[test]
fn a_draft_dies_as_soon_as_it_must_do_harm() {
    let shell = Shell::new();
    let fit = |draft| shell.text().fit(&Request::new("show deleted files"), draft).unwrap();
    for draft in [" rm", " find . -d", " ls | xargs sh -c 'rm", " ls > a", " git clean a "] {
        assert_eq!(fit(draft), Fit::Dead, "{draft:?}");
        assert_eq!(fit(&draft[..draft.len() - 1]), Fit::Open, "{draft:?}");
    }
}

#[test]
fn the_utility_that_was_asked_for_does_no_more_than_the_request_allows() {
    let shell = Shell::new();
    let placed = |text, place: &str| Request::new(text).with_place(Some(place.into()));
    shell.text().finish(&placed("a.txt, quietly", "rm"), "rm a.txt").unwrap();
    shell.text().finish(&placed("a.txt, quietly", "find"), "find a.txt -delete").unwrap_err();
    let error = shell.text().prompt(&placed("show a.txt", "rm"), &[], Reader::Pack).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
}
