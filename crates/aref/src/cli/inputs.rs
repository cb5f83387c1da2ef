//! The inputs that a command line names: files, folders and `-`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aref_ir::Source;
use walkdir::WalkDir;

use crate::{Result, Session, read_source};

/// One file to work on, or standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// Where it is, or `-`.
    pub path: PathBuf,
    /// Its path within the folder that it was found in, or its name if it was given directly.
    pub relative: PathBuf,
}

impl Input {
    /// The inputs that `paths` name, in order.
    ///
    /// A folder stands for the files anywhere in it that have one of the `extensions`, sorted by name. What cannot be
    /// read is listed too, so that [`Input::load`] reports it in its turn.
    pub fn find(paths: &[PathBuf], extensions: &[&str]) -> Vec<Self> {
        let is_wanted = |path: &Path| {
            path.extension()
                .is_some_and(|found| extensions.iter().any(|e| found == *e))
        };
        let mut inputs = Vec::new();
        for root in paths {
            if root == Path::new("-") || !root.is_dir() {
                inputs.push(Self {
                    path: root.clone(),
                    relative: root.file_name().unwrap_or_default().into(),
                });
                continue;
            }
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
                let path = match &entry {
                    Ok(entry) => Some(entry.path())
                        .filter(|path| entry.file_type().is_file() && is_wanted(path)),
                    // An error that is not I/O is a link back to an enclosing folder.
                    Err(error) => error
                        .io_error()
                        .and(error.path())
                        .filter(|path| is_wanted(path) || path.is_dir()),
                };
                let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).into();
                inputs.extend(path.map(|path| Self {
                    path: path.into(),
                    relative: relative(path),
                }));
            }
        }
        inputs
    }

    /// Whether it is `-`.
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Its text, named as the command line names it.
    pub fn load(&self, session: &Session) -> Result<Arc<Source>> {
        if self.is_stdin() {
            return read_source("<stdin>", io::stdin().lock());
        }
        // The name reaches the output, so it must not depend on which of two links to one file was loaded first.
        let (source, name) = (
            session.files().load(&self.path)?,
            self.path.to_string_lossy(),
        );
        Ok(if source.name() == name {
            source
        } else {
            Source::new(name, source.text())
        })
    }
}
