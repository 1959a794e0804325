//! Installs the MkDocs that a browser test builds a documentation site with.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::process::{Run, command};
use crate::toolchain::{conda_environment, has_micromamba};
use crate::{cache, debian, paths};

const CONDA_PYTHON: &str = "3.12";
/// Where a virtual environment keeps its programs.
const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

/// Returns the `mkdocs` program.
pub fn install() -> Result<PathBuf> {
    let requirements = paths::root().join("e2e/mkdocs/requirements.txt");
    let mut pins = DefaultHasher::new();
    fs::read(&requirements)?.hash(&mut pins);
    let folder = cache::tool(&format!("mkdocs-{:x}", pins.finish()), |folder| {
        command(python()?).args(["-m", "venv"]).arg(folder).run()?;
        command(folder.join(PROGRAMS).join("python"))
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"])
            .arg(&requirements)
            .run()
    })?;
    Ok(folder.join(PROGRAMS).join("mkdocs").with_extension(env::consts::EXE_EXTENSION))
}

/// One that can make a virtual environment, which Debian's cannot until it is given a package.
fn python() -> Result<PathBuf> {
    let check = "import ensurepip, sys; assert sys.version_info >= (3, 11)";
    let is_able = |name: &&str| command(name).args(["-c", check]).read().is_ok();
    if let Some(name) = ["python3", "python"].into_iter().find(is_able) {
        return Ok(name.into());
    }
    if has_micromamba() {
        let name = format!("python-{CONDA_PYTHON}");
        let folder = conda_environment(&name, &[format!("python={CONDA_PYTHON}")])?;
        return Ok(folder.join(if cfg!(windows) { "python.exe" } else { "bin/python" }));
    }
    ensure!(debian::is_root(), "install Python 3.11 or later, with venv");
    debian::install(&["python3-venv"])?;
    Ok("python3".into())
}
