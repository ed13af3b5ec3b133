//! Notices that a file has been saved. It polls, which also sees editors that replace the file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Watched {
    pub path: PathBuf,
    seen: Option<(SystemTime, u64)>,
}

impl Watched {
    /// A file whose present contents are yet to be read.
    pub fn unread(path: &Path) -> Self {
        Self { path: path.to_owned(), seen: None }
    }

    /// A file whose present contents are about to be read.
    pub fn current(path: &Path) -> Self {
        let mut watched = Self::unread(path);
        watched.has_changed();
        watched
    }

    /// Whether it differs from the last time. A file that is missing, perhaps mid-save, does not.
    pub fn has_changed(&mut self) -> bool {
        let now =
            self.path.metadata().ok().filter(|it| it.is_file()).and_then(|it| Some((it.modified().ok()?, it.len())));
        now.is_some() && std::mem::replace(&mut self.seen, now) != now
    }
}
