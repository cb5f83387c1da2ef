//! Writes a launch's arrays, all of them or none.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::arguments::Origin;
use crate::execute::Array;

/// Refuses a folder in which an output would replace an input or another output.
pub(super) fn check_folder(folder: &Path, origins: &[Origin]) -> Result<(), String> {
    if folder.exists() && !folder.is_dir() {
        return Err(format!("'{}' is not a folder", folder.display()));
    }
    for (index, Origin { name, .. }) in origins.iter().enumerate() {
        let target = folder.join(name);
        let existing = fs::canonicalize(&target).ok();
        let problem = if origins[..index].iter().any(|earlier| earlier.name == *name) {
            "two arrays have that name"
        } else if existing.is_some() && origins.iter().any(|origin| origin.file == existing) {
            "it is an input, and inputs are never changed"
        } else if target.is_dir() {
            "it is a folder"
        } else {
            continue;
        };
        return Err(format!("cannot write '{}': {problem}", target.display()));
    }
    Ok(())
}

/// No array gets its name before all are written in full.
pub(super) fn write_arrays(folder: &Path, origins: &[Origin], arrays: &[Array]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut drafts = Vec::new();
    for array in arrays {
        let mut draft = tempfile::Builder::new()
            .prefix(".aref-")
            .make_in(folder, |path| File::create_new(path))?;
        array.write_npy(draft.as_file_mut())?;
        drafts.push(draft);
    }
    for (draft, origin) in drafts.into_iter().zip(origins) {
        draft.persist(folder.join(&origin.name))?;
    }
    Ok(())
}
