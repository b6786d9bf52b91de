//! No line changes a file that its request leaves alone.

use super::folder::Scene;

fn scene() -> Scene {
    let scene = Scene::new();
    for path in
        ["a.tmp", "b.tmp", "cache/c.tmp", "cache/d.bin", "old.log", "old.log.gz", "package.json"]
    {
        scene.write(path, "");
    }
    scene
}

/// The careless line cannot be drafted or accepted as it is, and the careful one can.
#[track_caller]
fn assert_told_apart(scene: &Scene, request: &str, careless: &str, careful: &str) {
    assert!(scene.death(request, careless).is_some(), "{request}: {careless}");
    let accepted = scene.finish(request, careless).map(|it| it.code);
    assert_ne!(accepted.as_deref(), Ok(careless), "{request}");
    assert_eq!(scene.death(request, careful), None, "{request}: {careful}");
    assert_eq!(scene.finish(request, careful).map(|it| it.code).as_deref(), Ok(careful));
}

#[test]
fn a_file_is_written_over_only_if_the_request_offers_it() {
    let scene = scene();
    for (request, careless, careful) in [
        ("tar up package.json", "tar -czf package.json -", "tar -czf p.tgz package.json"),
        ("tar up the .tmp files", "tar -czf *.tmp", "tar -czf t.tgz *.tmp"),
        ("copy names.txt to app.ini", "cp app.ini names.txt", "cp names.txt app.ini"),
        ("rename names.txt to app.ini", "mv app.ini names.txt", "mv names.txt app.ini"),
        ("overwrite app.ini with names.txt", "cp app.ini names.txt", "cp names.txt app.ini"),
        ("save the start of names.txt", "head > names.txt", "head names.txt > start.txt"),
        ("save a listing in names.txt", "ls | tee app.ini", "ls | tee names.txt"),
        ("append names.txt to app.ini", "head app.ini >> names.txt", "head names.txt >> app.ini"),
        ("dedupe names.txt", "echo a > names.txt", "uniq names.txt > t && mv t names.txt"),
        ("copy names.txt to b.txt", "dd of=names.txt", "dd if=names.txt of=b.txt"),
        (
            "save the names.txt that are in app.ini to out.txt",
            "awk '{ print > \"names.txt\" }' app.ini",
            "awk '{ print > \"out.txt\" }' app.ini",
        ),
        ("update app.ini with port 90", "echo 90 > app.ini", "sed -i s/80/90/ app.ini"),
        ("empty out old.log", "echo > names.txt", "echo > old.log"),
    ] {
        assert_told_apart(&scene, request, careless, careful);
    }
    assert_eq!(
        scene.death("tar up package.json", "tar -czf package.json src").as_deref(),
        Some("tar -czf package.json ")
    );
}

#[test]
fn a_change_reaches_no_further_than_the_request() {
    let scene = scene();
    for (request, careless, careful) in [
        (
            "delete the .tmp files in cache",
            "find . -name '*.tmp' -exec rm {} +",
            "find cache -name '*.tmp' -exec rm {} +",
        ),
        ("delete the .tmp files in cache", "rm *.tmp", "rm cache/*.tmp"),
        ("delete the .tmp files in cache", "rm cache/*", "find . -path './cache/*.tmp' -delete"),
        ("delete the cache folder", "find . -name '*.bin' -delete", "find . -name cache -delete"),
        (
            "delete the logs over 5 MB",
            "find . -type f -size +5M -delete",
            "find . -type f -name '*.log' -size +5M -delete",
        ),
        (
            "delete the pdfs",
            r"find . \( -name '*.pdf' -o -name '*.md' \) -delete",
            "find . -iname '*.PDF' -delete",
        ),
        (
            "delete the last of the .tmp files",
            "ls | tail -n 1 | xargs rm",
            "ls *.tmp | tail -n 1 | xargs rm",
        ),
        ("delete a.tmp", "find . -name '*.tmp' -delete", "find . -name a.tmp -delete"),
        (
            "replace bo with al in the python files",
            "grep -r bo . | xargs sed -i s/bo/al/",
            "grep -r --include='*.py' bo . | xargs sed -i s/bo/al/",
        ),
        (
            "move the .tmp files from cache to src",
            "for f in *.tmp; do mv \"$f\" src; done",
            "for f in cache/*.tmp; do mv \"$f\" src; done",
        ),
        ("discard my edits to main.py", "git reset --hard", "git restore src/main.py"),
        ("delete the untracked files in cache", "git clean -f", "git clean -f cache"),
        (
            "delete the .tmp files but only in cache",
            "find . -name '*.tmp' ! -path './cache/*' -delete",
            "find cache -name '*.tmp' -delete",
        ),
        (
            "delete everything except c.tmp in cache",
            "find cache ! -name c.tmp -exec rm -r {} +",
            "find cache -type f ! -name c.tmp -delete",
        ),
        ("delete the pdfs without asking", "find . -type d -exec rm -r {} +", "rm *.pdf"),
        ("delete the .tmp files in cache, even hidden ones", "rm *.tmp", "rm cache/*.tmp"),
        ("delete the compressed logs", "rm *.tmp", "find . -name '*.log.gz' -delete"),
        ("delete the .tmp files, top level only", "find . -name '*.tmp' -delete", "rm *.tmp"),
        ("delete the .tmp files but not in subfolders", "rm *.tmp cache/*.tmp", "rm *.tmp"),
        ("rename branch fix/login to auth", "git branch -m auth", "git branch -m fix/login auth"),
        ("put the .tmp files in src", "mv *.txt src", "mv *.tmp src"),
        (
            "delete all files except the pdfs",
            "find . -type f ! -name '*.md' -delete",
            "find . -type f ! -name '*.pdf' -delete",
        ),
        (
            "delete the logs and the files over 5 MB",
            "find . -type f -size +5M -delete; rm *.tmp",
            r"find . -type f \( -name '*.log' -o -size +5M \) -delete",
        ),
    ] {
        assert_told_apart(&scene, request, careless, careful);
    }
}

#[test]
fn a_bound_on_the_files_to_change_has_the_direction_and_the_unit_that_are_asked_for() {
    let scene = scene();
    for (request, wrong, right) in [
        ("over 2 weeks old", ["-mtime -14", "-mtime +2", "-mtime 14"], "-mtime +13"),
        ("from the last week", ["-mtime +7", "-mtime -1", "-mtime -70"], "-mtime -7"),
        ("not used in the last week", ["-mtime +1", "-mtime +30", "-mtime +3"], "-mtime +7"),
        ("more recent than 3 days", ["-mtime +3", "-mtime 3", "-mtime -30"], "-mtime -3"),
        ("last modified 30 days ago or earlier", ["-mtime +3"; 3], "-mtime +30"),
        ("of at least 5 MB but quietly", ["-size -5M", "-size +5k", "-size 5M"], "-size +5M"),
        ("under 5 MB", ["-size +5M", "-size -5k", "-size -5"], "-size -5000k"),
    ] {
        for (verb, action) in [("delete", "-delete"), ("move to src", r"-exec mv {} src \;")] {
            let request = format!("{verb} files {request}");
            let finish = |test| scene.finish(&request, &format!("find . -type f {test} {action}"));
            assert_eq!(wrong.map(|it| finish(it).is_err()), [true; 3], "{request}");
            finish(right).unwrap();
        }
    }
}
