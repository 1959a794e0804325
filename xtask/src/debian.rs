//! Installs system packages, where that is open to us.

use std::fs;

use anyhow::Result;

use crate::process::{Run, announce, command};

/// Not Ubuntu, whose `chromium` is a snap.
pub fn is_root() -> bool {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    release.lines().any(|line| line == "ID=debian")
        && command("id").arg("-u").read().is_ok_and(|user| user == "0")
}

pub fn install(packages: &[&str]) -> Result<()> {
    announce(format!("Installing {} with apt-get", packages.join(", ")));
    command("apt-get").args(["update", "-qq"]).run()?;
    command("apt-get")
        .args(["install", "-qq", "--yes", "--no-install-recommends"])
        .args(packages)
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()
}
