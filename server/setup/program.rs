//! Whether the clients and git can start this program by its name, and putting it where they can.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::server_entry::SERVER;

/// From the user's home. Windows has the last on everyone's `PATH`.
const USUAL_FOLDERS: [&str; 3] = [".local/bin", "bin", "AppData/Local/Microsoft/WindowsApps"];

pub fn is_on_path() -> bool {
    which::which_global(SERVER).is_ok()
}

/// One of the user's own, on the `PATH` if any is.
pub fn folder_to_copy_to() -> Option<PathBuf> {
    let home = env::home_dir()?;
    let folders = USUAL_FOLDERS.map(|folder| home.join(folder));
    let on_path =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).find(|own| folders.contains(own));
    on_path.or(folders.into_iter().next())
}

/// A link would not do, since an editor deletes the folder of an extension when it updates that.
pub fn copy_to(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let copy = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(env::current_exe()?, &copy)?;
    Ok(copy.persist(folder.join(SERVER).with_extension(env::consts::EXE_EXTENSION))?)
}
