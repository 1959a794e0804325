//! Builds the static site.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, announce};
use crate::toolchain::WasmToolchain;
use crate::{cache, paths, stylesheet};

/// Data that the page fetches when it needs it: a folder of the checkout, and its name in the site.
const DATA_FOLDERS: &[(&str, &str)] = &[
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
    /// Build once, unoptimised: quick to rebuild, too large to publish
    #[arg(long)]
    pub quick: bool,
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
    let (page, full) = (scratch.join("page"), scratch.join("page-full"));
    if options.quick {
        trunk(&page, &["--cargo-profile", "web-quick"])?;
    } else {
        trunk(&page, &["--release", "--cargo-profile", "web", "--features", "lean"])?;
        trunk(&full, &["--release", "--cargo-profile", "web"])?;
        add_full_build(&full, &page)?;
    }

    assemble(&page, &options.out)
        .with_context(|| format!("could not write the site to {}", options.out.display()))?;
    announce(format!("Wrote the site to {}", options.out.display()));
    Ok(())
}

/// Puts the full build's two files beside the lean page, and tells the loader their name.
fn add_full_build(full: &Path, page: &Path) -> Result<()> {
    let files = fs::read_dir(full)?.flatten().map(|entry| entry.file_name());
    let mut stems =
        files.filter_map(|name| Some(name.to_str()?.strip_suffix("_bg.wasm")?.to_owned()));
    let stem = stems.next().context("Trunk wrote no WebAssembly")?;
    for name in [format!("{stem}.js"), format!("{stem}_bg.wasm")] {
        fs::copy(full.join(&name), page.join(&name))?;
    }
    let index = page.join("index.html");
    let named = format!("data-full=\"{stem}\"");
    Ok(fs::write(&index, fs::read_to_string(&index)?.replace("data-full=\"\"", &named))?)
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
