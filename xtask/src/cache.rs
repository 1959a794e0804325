//! The per-user folder of installed tools, which every checkout shares.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, path};

use anyhow::{Context, Result};

use crate::process::announce;

/// Returns the folder of the tool `name`, calling `install` to fill it the first time.
/// The name carries the version, so an upgrade gets a new folder.
pub fn tool(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = match env::var_os("PARTISCOPE_CACHE") {
        Some(folder) => path::absolute(folder).context("PARTISCOPE_CACHE is not a path")?,
        None => {
            dirs::cache_dir().context("no cache folder: set PARTISCOPE_CACHE")?.join("partiscope")
        }
    };
    install_once(&cache, name, install)
}

/// Conda environments cannot be moved, so a finished install is marked rather than renamed.
fn install_once(
    cache: &Path,
    name: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder = cache.join(name);
    let finished = folder.join(".installed");
    let _lock = lock(&cache.join(format!("{name}.lock")))?;
    if !finished.exists() {
        announce(format!("Installing {name} into {}", folder.display()));
        if folder.exists() {
            fs::remove_dir_all(&folder).context("could not clear an unfinished install")?;
        }
        install(&folder).with_context(|| format!("could not install {name}"))?;
        File::create(finished)?;
    }
    Ok(folder)
}

/// Keeps other `xtask` processes out until the file is dropped or this process ends.
pub fn lock(path: &Path) -> Result<File> {
    let file = (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| File::create(path))
        .with_context(|| format!("could not create {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            announce(format!("Waiting for another process to release {}", path.display()));
            file.lock()?;
        }
        other => other?,
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn an_interrupted_install_starts_afresh_and_a_finished_one_is_kept() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let interrupted = install_once(cache.path(), "tool-1", |folder| {
            fs::create_dir_all(folder.join("half"))?;
            bail!("interrupted")
        });
        assert!(interrupted.is_err());

        let folder = install_once(cache.path(), "tool-1", |folder| Ok(fs::create_dir(folder)?))?;
        assert!(!folder.join("half").exists());
        assert_eq!(install_once(cache.path(), "tool-1", |_| bail!("installed twice"))?, folder);
        Ok(())
    }
}
