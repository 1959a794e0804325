//! Turns the full build of the page into the whole release. `cargo xtask dist` runs it.

mod lean;
mod site;

use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail};

use self::site::Site;

fn main() -> Result<()> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [site, lean] = &folders[..] else { bail!("run `cargo xtask dist` instead") };
    lean::add(&Site::at(site), &Site::at(lean))
}
