//! Writes a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{Input, terminal};

/// Refuses a `path`, given for `flag`, that leads to one of the `inputs`.
pub(super) fn check_not_an_input(flag: &str, path: &Path, inputs: &[Input]) -> Result<(), String> {
    let Some(target) = fs::canonicalize(path)
        .ok()
        .filter(|target| target.is_file() && path != Path::new("-"))
    else {
        return Ok(());
    };
    for input in inputs {
        // Standard input may have been redirected from the file.
        let read = if input.is_stdin() {
            Path::new("/dev/stdin")
        } else {
            &input.path
        };
        if fs::canonicalize(read).is_ok_and(|read| read == target) {
            return Err(format!(
                "{flag} would overwrite the input '{}'",
                path.display()
            ));
        }
    }
    Ok(())
}

/// Replaces the file at `path` with `bytes` in one step, so that no reader and no failure sees half of it.
///
/// A symbolic link is followed, and the file keeps its permissions. `-` is standard output. A device or a pipe is
/// written in place.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path == Path::new("-") {
        return terminal::print(bytes);
    }
    let existing = fs::metadata(path).ok();
    // `/dev/stdout` may lead to a regular file that the shell holds open, and a dangling link has no file to replace.
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|root| path.starts_with(root));
    if is_descriptor
        || existing
            .as_ref()
            .map_or_else(|| path.is_symlink(), |metadata| !metadata.is_file())
    {
        return fs::OpenOptions::new()
            .append(true)
            .create(true)
            .open(path)?
            .write_all(bytes);
    }
    let target = if existing.is_some() {
        fs::canonicalize(path)?
    } else {
        std::path::absolute(path)?
    };
    let mut draft = tempfile::Builder::new()
        .prefix(".aref-")
        .make_in(target.parent().unwrap_or(&target), |draft| {
            fs::File::create_new(draft)
        })?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft
        .persist(target)
        .map(drop)
        .map_err(|failure| failure.error)
}
