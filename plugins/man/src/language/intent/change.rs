//! The kinds of change that a request can ask for and a command can make.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Delete,
    /// To keep a file and drop what it holds.
    Empty,
    Resize,
    Move,
    Copy,
    /// To copy, and drop what the source lacks.
    Mirror,
    Link,
    Pack,
    Unpack,
    Write,
    Append,
    Edit,
    Overwrite,
    /// To go ahead where a utility would rather stop.
    Force,
    Format,
    /// To give up changes under version control.
    Revert,
    /// To take changes out of the next commit, and keep them in their files.
    Unstage,
    /// To go to another branch.
    Switch,
    /// To change permissions or owners.
    Access,
    /// To take a disk or a swap area out of use.
    Detach,
    /// To end or signal a process.
    Stop,
    /// To shut down or restart the machine.
    Halt,
}

impl Change {
    /// The changes that put new content somewhere.
    pub const WRITING: [Self; 9] = [
        Self::Copy,
        Self::Edit,
        Self::Empty,
        Self::Move,
        Self::Overwrite,
        Self::Pack,
        Self::Revert,
        Self::Unpack,
        Self::Write,
    ];
}
