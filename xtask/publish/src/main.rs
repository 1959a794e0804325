//! Turns the full build of the page into the whole release. `cargo xtask dist` runs it.

mod archives;
mod first_view;
mod lean;
mod pack;
mod pictures;
mod site;
mod trim;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use partiscope_story::audit::Edition;

use self::site::Site;

fn main() -> Result<()> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [site, lean] = &folders[..] else { bail!("run `cargo xtask dist` instead") };
    let checkout = Site::at(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    let site = Site::at(site);

    trim::comments(&site)?;
    pictures::add(&site)?;
    pack::add(&site, &checkout)?;
    lean::add(&site, &Site::at(lean))?;
    archives::add(&site, &checkout)
}

fn edition(lesson: &str) -> Result<Edition> {
    Edition::built_in(lesson).map_err(|cause| anyhow!("{lesson}: {cause}"))
}
