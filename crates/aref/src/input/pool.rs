//! Loaded files, shared for as long as anybody holds them, and never stale.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};

use aref_ir::Source;

use super::read::read_sized;
use crate::{Error, Result, lock};

/// Longer than the tick of any file system's clock. FAT's is two seconds.
const CLOCK_TICK: Duration = Duration::from_secs(3);

/// Loaded files, by canonical path, size and modification time.
///
/// The same file gives the same handle, under the name that it was first loaded by. A changed file is read again. The
/// pool holds files weakly, so it keeps no text alive.
#[derive(Debug, Default)]
pub struct FilePool {
    files: Mutex<HashMap<PathBuf, Entry>>,
}

#[derive(Debug)]
struct Entry {
    source: Weak<Source>,
    /// `None` if the file was read within a tick of its last change. It could then change again under the same stamp,
    /// so only its bytes can tell.
    trusted_stamp: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    /// Unlike `modified`, this cannot be set back, as `cp -p` and `rsync` do.
    status_changed: SystemTime,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?;
        #[cfg(unix)]
        let status_changed = {
            use std::os::unix::fs::MetadataExt;
            SystemTime::UNIX_EPOCH
                + Duration::new(
                    metadata.ctime().try_into().ok()?,
                    metadata.ctime_nsec() as u32,
                )
        };
        #[cfg(not(unix))]
        let status_changed = modified;
        Some(Self {
            size: metadata.len(),
            modified,
            status_changed,
        })
    }

    fn is_settled_at(&self, now: SystemTime) -> bool {
        now.duration_since(self.modified.max(self.status_changed))
            .is_ok_and(|age| age > CLOCK_TICK)
    }
}

impl FilePool {
    /// The text of the file at `path`.
    ///
    /// A byte-order mark is dropped and line ends become `\n`. UTF-16, binary files and files over
    /// [`MAX_INPUT_BYTES`](crate::MAX_INPUT_BYTES) are refused by name.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Arc<Source>> {
        self.load_at(path.as_ref(), SystemTime::now())
    }

    /// One line, from 1, of a file that a `loc(...)` names, if that is a readable text file.
    pub fn line(&self, path: impl AsRef<Path>, number: usize) -> Option<String> {
        Some(self.source(path)?.line(number)?.into())
    }

    /// The whole of such a file.
    pub(crate) fn source(&self, path: impl AsRef<Path>) -> Option<Arc<Source>> {
        // The IR chose this path, and opening a pipe or a terminal could block.
        let path = Some(path.as_ref()).filter(|path| path.is_file())?;
        self.load(path).ok()
    }

    fn load_at(&self, path: &Path, now: SystemTime) -> Result<Arc<Source>> {
        let failed = |source| Error::Read {
            path: path.into(),
            source,
        };
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let name = path.to_string_lossy();
        let Some(key) = fs::canonicalize(path).ok().filter(|_| metadata.is_file()) else {
            return read_sized(&name, file, 0);
        };
        let stamp = Stamp::of(&metadata);
        if let Some(entry) = lock(&self.files)
            .get(&key)
            .filter(|entry| stamp.is_some() && entry.trusted_stamp == stamp)
            && let Some(source) = entry.source.upgrade()
        {
            return Ok(source);
        }
        let fresh = read_sized(&name, file, metadata.len())?;
        Ok(self.admit(key, fresh, stamp.filter(|stamp| stamp.is_settled_at(now))))
    }

    /// Returns the handle that is already out if its text is that of `fresh`, and `fresh` otherwise.
    fn admit(&self, key: PathBuf, fresh: Arc<Source>, trusted_stamp: Option<Stamp>) -> Arc<Source> {
        let mut files = lock(&self.files);
        let known = files.get(&key).and_then(|entry| entry.source.upgrade());
        let source = known
            .filter(|known| known.text() == fresh.text())
            .unwrap_or(fresh);
        if files.len() == files.capacity() {
            // Sweeping only when the table is full, and leaving as much room as was kept, costs a constant a load.
            files.retain(|_, entry| entry.source.strong_count() > 0);
            let kept = files.len();
            files.reserve(kept);
        }
        files.insert(
            key,
            Entry {
                source: Arc::downgrade(&source),
                trusted_stamp,
            },
        );
        source
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewrite_under_the_same_stamp_is_seen_until_the_file_settles() {
        let (pool, file) = (FilePool::default(), tempfile::NamedTempFile::new().unwrap());
        let (key, later) = (
            fs::canonicalize(&file).unwrap(),
            SystemTime::now() + 2 * CLOCK_TICK,
        );
        // No test can hold the clock still, so the pool is instead handed a text that the file does not have.
        let load_twice = |now| {
            pool.load_at(file.path(), now).unwrap();
            let before = Source::new("before", "before");
            lock(&pool.files).get_mut(&key).unwrap().source = Arc::downgrade(&before);
            pool.load_at(file.path(), now).unwrap().text().to_owned()
        };
        fs::write(&file, "after!").unwrap();
        assert_eq!(
            load_twice(file.as_file().metadata().unwrap().modified().unwrap()),
            "after!"
        );
        assert_eq!(
            load_twice(later),
            "before",
            "a settled file is not read again"
        );
    }

    #[test]
    fn entries_of_dropped_files_do_not_pile_up() {
        let (pool, folder) = (FilePool::default(), tempfile::tempdir().unwrap());
        for path in (0..200).map(|index| folder.path().join(index.to_string())) {
            fs::write(&path, "").unwrap();
            pool.load(path).unwrap();
        }
        assert!(lock(&pool.files).len() < 10);
    }
}
