//! A read-only tree of files in memory. It has no links, and its root is the working folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{Cursor, ErrorKind, Read, Result};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// By absolute path. A folder has no bytes, and what it holds comes directly after it.
type Tree = BTreeMap<PathBuf, Option<Arc<Vec<u8>>>>;

static TREE: Mutex<Tree> = Mutex::new(Tree::new());

fn with_tree<T>(work: impl FnOnce(&mut Tree) -> T) -> T {
    work(&mut TREE.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Replaces the whole tree with these files and the folders around them.
pub fn mount(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) {
    let mut tree = Tree::new();
    for (path, bytes) in files {
        let path = absolute(&path);
        tree.extend(path.ancestors().skip(1).map(|folder| (folder.to_owned(), None)));
        tree.insert(path, Some(Arc::new(bytes)));
    }
    with_tree(|old| *old = tree);
}

fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => whole.push(name),
            Component::ParentDir => drop(whole.pop()),
            _ => {}
        }
    }
    whole
}

fn find(path: &Path) -> Result<Option<Arc<Vec<u8>>>> {
    with_tree(|tree| tree.get(&absolute(path)).cloned()).ok_or(ErrorKind::NotFound.into())
}

/// As [`std::fs::canonicalize`].
pub fn canonicalize(path: impl AsRef<Path>) -> Result<PathBuf> {
    find(path.as_ref()).map(|_| absolute(path.as_ref()))
}

/// As [`std::fs::metadata`].
pub fn metadata(path: impl AsRef<Path>) -> Result<Metadata> {
    Ok(Metadata(find(path.as_ref())?.map(|bytes| bytes.len())))
}

/// As [`std::fs::read`].
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    Ok(File::open(path)?.bytes.to_vec())
}

/// As [`std::fs::read_dir`].
pub fn read_dir(path: impl AsRef<Path>) -> Result<impl Iterator<Item = Result<DirEntry>>> {
    let shown = path.as_ref();
    let folder = absolute(path.as_ref());
    if find(shown)?.is_some() {
        return Err(ErrorKind::NotADirectory.into());
    }
    let entries = with_tree(|tree| {
        let below = tree.range(folder.clone()..).take_while(|(path, _)| path.starts_with(&folder));
        let own = below.filter(|(path, _)| path.parent() == Some(&folder));
        Vec::from_iter(own.filter_map(|(path, bytes)| {
            let kind = FileType { is_dir: bytes.is_none() };
            Some(Ok(DirEntry { path: shown.join(path.file_name()?), kind }))
        }))
    });
    Ok(entries.into_iter())
}

/// As [`std::fs::File`].
pub struct File {
    bytes: Arc<Vec<u8>>,
    position: u64,
}

/// As [`std::fs::Metadata`].
pub struct Metadata(Option<usize>);

/// As [`std::fs::FileType`].
#[derive(Clone, Copy)]
pub struct FileType {
    is_dir: bool,
}

/// As [`std::fs::DirEntry`].
pub struct DirEntry {
    path: PathBuf,
    kind: FileType,
}

#[allow(missing_docs, reason = "each is as in std::fs")]
impl File {
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { bytes: find(path.as_ref())?.ok_or(ErrorKind::IsADirectory)?, position: 0 })
    }

    pub fn metadata(&self) -> Result<Metadata> {
        Ok(Metadata(Some(self.bytes.len())))
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let mut cursor = Cursor::new(&self.bytes[..]);
        cursor.set_position(self.position);
        cursor.read(buffer).inspect(|&count| self.position += count as u64)
    }
}

#[allow(missing_docs, clippy::len_without_is_empty, reason = "each is as in std::fs")]
impl Metadata {
    pub fn len(&self) -> u64 {
        self.0.unwrap_or(0) as u64
    }

    pub fn file_type(&self) -> FileType {
        FileType { is_dir: self.0.is_none() }
    }

    pub fn is_dir(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_file(&self) -> bool {
        self.0.is_some()
    }
}

#[allow(missing_docs, reason = "each is as in std::fs")]
impl FileType {
    pub fn is_dir(&self) -> bool {
        self.is_dir
    }

    pub fn is_file(&self) -> bool {
        !self.is_dir
    }

    pub fn is_symlink(&self) -> bool {
        false
    }
}

#[allow(missing_docs, reason = "each is as in std::fs")]
impl DirEntry {
    pub fn path(&self) -> PathBuf {
        self.path.clone()
    }

    pub fn file_name(&self) -> OsString {
        self.path.file_name().unwrap_or_default().into()
    }

    pub fn file_type(&self) -> Result<FileType> {
        Ok(self.kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_reads_like_a_folder() {
        let names = ["app/b.py", "app/sub/c.py", "app-2/d.py", "app.py"];
        mount(names.map(|name| (name.into(), name.into())));
        let listed = read_dir("./app").unwrap().flatten();
        let listed: Vec<_> = listed.map(|it| (it.path(), it.kind.is_dir())).collect();
        assert_eq!(listed, [("./app/b.py".into(), false), ("./app/sub".into(), true)]);
        assert_eq!(canonicalize("app/sub/../b.py").unwrap(), Path::new("/app/b.py"));
        let mut text = String::new();
        File::open("/app/sub/c.py").unwrap().take(7).read_to_string(&mut text).unwrap();
        assert_eq!(text, "app/sub");
        assert_eq!(read("app").unwrap_err().kind(), ErrorKind::IsADirectory);

        mount([]);
        assert_eq!(read("app.py").unwrap_err().kind(), ErrorKind::NotFound);
    }
}
