//! Writes a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::terminal;

/// The one name of the file that writing to `path` would replace or make. `None` for a stream or a device.
pub(super) fn replaced_file(path: &Path) -> Option<PathBuf> {
    if path == Path::new("-") || is_descriptor(path) {
        return None;
    }
    match fs::canonicalize(path) {
        Ok(real) => real.is_file().then_some(real),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path).ok()?;
            let folder = path.parent()?;
            if let Ok(dangling) = fs::read_link(&path) {
                return replaced_file(&folder.join(dangling));
            }
            let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
            Some(folder.join(path.file_name()?))
        }
        Err(_) => None,
    }
}

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|root| path.starts_with(root))
}

/// Whether writing to `target` would replace the file that is read as `input`.
pub(super) fn overwrites(target: &Path, input: &Path) -> bool {
    // Standard input may have been redirected from the file.
    let input = if input == Path::new("-") {
        Path::new("/dev/stdin")
    } else {
        input
    };
    replaced_file(target)
        .is_some_and(|target| fs::canonicalize(input).is_ok_and(|read| read == target))
}

/// Refuses a `path`, given for `flag`, that leads to one of the `inputs`.
pub(super) fn check_not_an_input<'a>(
    flag: &str,
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), String> {
    if inputs.into_iter().any(|input| overwrites(path, input)) {
        return Err(format!(
            "{flag} would overwrite the input '{}'",
            path.display()
        ));
    }
    Ok(())
}

/// Whether one of two outputs would replace the other.
pub(super) fn collide(one: &Path, other: &Path) -> bool {
    replaced_file(one).is_some_and(|one| replaced_file(other) == Some(one))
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
    if is_descriptor(path)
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
