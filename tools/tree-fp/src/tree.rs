//! Git's tree objects, built in memory and never stored.

use std::collections::BTreeMap;
use std::io::{self, Write};

use docket_core::manifest::{Blob, Mode, ObjectId, TreePath};
use gix::hash::Kind;

/// One folder. Its git object doubles as the most compact list of its files.
#[derive(Default)]
pub struct Tree {
    object: Vec<u8>,
    subtrees: Vec<Tree>,
}

const FOLDER_MODE: &str = "40000";

/// Entries must be added in git's order: by name, as if a folder's ended in `/`.
impl Tree {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { object: Vec::with_capacity(bytes), subtrees: Vec::new() }
    }

    pub fn add_file(&mut self, name: &[u8], blob: Blob) {
        self.add(blob.mode.name(), name, blob.id);
    }

    pub fn add_folder(&mut self, name: &[u8], tree: Self, id: ObjectId) {
        self.add(FOLDER_MODE, name, id);
        self.subtrees.push(tree);
    }

    fn add(&mut self, mode: &str, name: &[u8], id: ObjectId) {
        for part in [mode.as_bytes(), b" ", name, b"\0", id.as_bytes()] {
            self.object.extend_from_slice(part);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.object.is_empty()
    }

    pub fn has_file(&self, name: &[u8], kind: Kind) -> bool {
        gix::objs::TreeRefIter::from_bytes(&self.object, kind).flatten().any(|entry| entry.filename == name)
    }

    pub fn id(&self, kind: Kind) -> io::Result<ObjectId> {
        let mut hasher = ObjectHasher::new(kind, "tree", self.object.len() as u64);
        hasher.update(&self.object);
        hasher.finish()
    }
}

/// A whole tree.
pub struct Root {
    pub tree: Tree,
    pub kind: Kind,
}

impl Root {
    /// Every file, in path order.
    pub fn files(&self) -> Vec<(TreePath, Blob)> {
        let mut files = Vec::new();
        self.collect(&self.tree, b"", &mut files);
        files
    }

    fn collect(&self, tree: &Tree, folder: &[u8], files: &mut Vec<(TreePath, Blob)>) {
        let mut subtrees = tree.subtrees.iter();
        for entry in gix::objs::TreeRefIter::from_bytes(&tree.object, self.kind) {
            let entry = entry.expect("we wrote the object ourselves");
            match mode_of(entry.mode.kind()) {
                Some(mode) => files
                    .push((TreePath([folder, entry.filename].concat()), Blob { mode, id: id_of(entry.oid) })),
                None => {
                    let subtree = subtrees.next().expect("each folder's entry comes with its tree");
                    self.collect(subtree, &[folder, entry.filename, b"/"].concat(), files);
                }
            }
        }
    }
}

/// The id of the tree that holds exactly these files.
pub fn id_of_listing(files: &BTreeMap<TreePath, Blob>, kind: Kind) -> io::Result<ObjectId> {
    // The folders from the root down to the latest file. Path order finishes each before the next begins.
    let mut parents: Vec<(Tree, &[u8])> = Vec::new();
    let mut current = Tree::default();
    let close = |parents: &mut Vec<(Tree, &[u8])>, current: &mut Tree, depth: usize| -> io::Result<()> {
        for (parent, name) in parents.drain(depth..).rev() {
            let id = std::mem::replace(current, parent).id(kind)?;
            current.add(FOLDER_MODE, name, id);
        }
        Ok(())
    };
    for (path, &blob) in files {
        let mut folders = path.0.split(|&byte| byte == b'/');
        let name = folders.next_back().unwrap_or_default();
        let shared = folders.clone().zip(&parents).take_while(|(folder, (_, open))| folder == open).count();
        close(&mut parents, &mut current, shared)?;
        parents.extend(folders.skip(shared).map(|folder| (std::mem::take(&mut current), folder)));
        current.add_file(name, blob);
    }
    close(&mut parents, &mut current, 0)?;
    current.id(kind)
}

/// Hashes an object whose size is known beforehand, piece by piece.
pub struct ObjectHasher(gix::hash::Hasher);

impl ObjectHasher {
    pub fn new(kind: Kind, object_type: &str, size: u64) -> Self {
        let mut header = io::Cursor::new([0; 32]);
        write!(header, "{object_type} {size}\0").expect("a type and 20 digits fit");
        let mut hasher = gix::hash::hasher(kind);
        hasher.update(&header.get_ref()[..header.position() as usize]);
        Self(hasher)
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Fails, as git does, on content that was made to collide under SHA-1.
    pub fn finish(self) -> io::Result<ObjectId> {
        let id = self.0.try_finalize().map_err(|_| io::Error::other("it is part of a SHA-1 collision"))?;
        Ok(id_of(&id))
    }
}

pub fn id_of(id: &gix::oid) -> ObjectId {
    ObjectId::from_bytes(id.as_bytes()).expect("git has only SHA-1 and SHA-256")
}

pub fn kind_of(id: ObjectId) -> Kind {
    match id {
        ObjectId::Sha1(_) => Kind::Sha1,
        ObjectId::Sha256(_) => Kind::Sha256,
    }
}

/// Nothing for a folder or a submodule.
pub fn mode_of(kind: gix::objs::tree::EntryKind) -> Option<Mode> {
    use gix::objs::tree::EntryKind;
    match kind {
        EntryKind::Blob => Some(Mode::File),
        EntryKind::BlobExecutable => Some(Mode::Executable),
        EntryKind::Link => Some(Mode::Symlink),
        EntryKind::Tree | EntryKind::Commit => None,
    }
}
