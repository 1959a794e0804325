//! Builds the static site.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, announce, cargo};
use crate::toolchain::WasmToolchain;
use crate::{cache, paths, stylesheet};

/// Data that the page fetches when it needs it: a folder of the checkout, and its name in the site.
const DATA_FOLDERS: &[(&str, &str)] = &[
    ("glossary", "glossary"),
    ("lessons", "lessons"),
    ("story/text", "text"),
    ("conformance/recordings", "recordings"),
    ("conformance/scenarios", "scenarios"),
    ("sim-core/tests/cases", "cases"),
];

/// Marks a folder as ours to replace.
const SITE_MARKER: &str = ".partiscope-site";

#[derive(clap::Args)]
pub struct Options {
    /// Only the full build, unoptimised: quick to rebuild, too large to publish
    #[arg(long)]
    pub quick: bool,
    /// With --quick, also make everything else that a release has
    #[arg(long, requires = "quick")]
    pub complete: bool,
    /// The folder to write the site to [default: dist]
    #[arg(long, value_name = "DIR", default_value_os_t = paths::dist(), hide_default_value = true)]
    pub out: PathBuf,
}

pub fn build(options: &Options) -> Result<()> {
    ensure_replaceable(&options.out)?;
    let toolchain = WasmToolchain::prepare()?;

    announce("Building the page");
    // index.html names the stylesheet's path, so this folder ignores CARGO_TARGET_DIR.
    let scratch = paths::root().join("target");
    let _lock = cache::lock(&scratch.join("site.lock"))?;
    fs::write(scratch.join("style.css"), stylesheet::bundle(&paths::root().join("style"))?)?;
    let trunk = |out: &Path, args: &[&str]| {
        toolchain.trunk()?.arg("build").arg("--dist").arg(out).args(args).run()
    };
    let profile: &[&str] = match options.quick {
        true => &["--cargo-profile", "web-quick"],
        false => &["--release", "--cargo-profile", "web"],
    };
    let (page, lean) = (scratch.join("page"), scratch.join("page-lean"));
    trunk(&page, profile)?;
    assemble(&page, &options.out)
        .with_context(|| format!("could not write the site to {}", options.out.display()))?;
    if options.complete || !options.quick {
        trunk(&lean, &[profile, &["--features", "lean"]].concat())?;
        publish(&options.out, &lean)?;
    }
    announce(format!("Wrote the site to {}", options.out.display()));
    Ok(())
}

/// This is a program of its own because it needs the simulator, which `xtask` must not wait for.
fn publish(site: &Path, lean: &Path) -> Result<()> {
    announce("Completing the site");
    let run = ["run", "--quiet", "--locked", "--package=partiscope-publish", "--"];
    cargo().args(run).args([&path::absolute(site)?, lean]).run()
}

/// A build empties its folder, so a mistyped `--out` must not reach anyone's files.
fn ensure_replaceable(out: &Path) -> Result<()> {
    if !out.exists() || out.join(SITE_MARKER).exists() {
        return Ok(());
    }
    let mut entries = fs::read_dir(out).with_context(|| format!("cannot use {}", out.display()))?;
    ensure!(
        entries.next().is_none(),
        "{} holds files that are not a Partiscope site: empty it or choose another --out",
        out.display()
    );
    Ok(())
}

fn assemble(page: &Path, out: &Path) -> Result<()> {
    if out.exists() {
        fs::remove_dir_all(out)?;
    }
    fs::create_dir_all(out)?;
    fs::write(out.join(SITE_MARKER), "")?;
    copy_folder(page, out)?;
    for (source, name) in DATA_FOLDERS {
        let source = paths::root().join(source);
        if source.exists() {
            copy_folder(&source, &out.join(name))?;
        }
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            copy_folder(&source, &copy)?;
        } else {
            fs::copy(&source, copy).with_context(|| format!("copying {}", source.display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_folder_an_empty_one_or_an_earlier_site_is_replaced() -> Result<()> {
        let (page, out) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let site = out.path().join("site");
        ensure_replaceable(out.path())?;
        ensure_replaceable(&site)?;

        assemble(page.path(), &site)?;
        fs::write(site.join("stale.js"), "")?;
        ensure_replaceable(&site)?;
        assemble(page.path(), &site)?;
        assert!(!site.join("stale.js").exists());

        let error = ensure_replaceable(out.path()).unwrap_err();
        assert!(error.to_string().contains("not a Partiscope site"), "{error}");
        Ok(())
    }
}
