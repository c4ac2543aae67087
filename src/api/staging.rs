//! Output that gets its lasting name only once it is whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{Builder, NamedTempFile, TempDir};

use crate::analyze::Error;

const PREFIX: &str = ".gdsdoctor-";

/// The temporary paths that may exist, for whoever cleans up after a signal. While the lock is held,
/// nothing is made or renamed.
pub fn staged() -> MutexGuard<'static, Vec<PathBuf>> {
    static STAGED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    STAGED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new file, with the permissions that any other new file would get.
fn file_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut staged = staged();
    let file = Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path))?;
    staged.retain(|path| path.exists());
    staged.push(file.path().to_owned());
    Ok(file)
}

/// A new folder, which goes with all in it when it is dropped.
pub fn folder_in(folder: &Path) -> io::Result<TempDir> {
    let mut staged = staged();
    let folder = Builder::new().prefix(PREFIX).tempdir_in(folder)?;
    staged.retain(|path| path.exists());
    staged.push(folder.path().to_owned());
    Ok(folder)
}

/// Adds to a temporary folder, or gives something temporary its lasting name. Done during the
/// clean-up, the one would bring the folder back and the other would publish a part of it.
pub fn undisturbed<T>(change: impl FnOnce() -> T) -> T {
    let _staged = staged();
    change()
}

/// The folder that a path is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let attempt = || {
        // Renaming over a device or a FIFO would replace it.
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            return write(&mut File::options().write(true).open(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = file_in(folder_of(&target))?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        write(file.as_file_mut())?;
        file.as_file().sync_all()?;
        undisturbed(|| file.persist(target)).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| Error::unwritable(path, &error))
}
