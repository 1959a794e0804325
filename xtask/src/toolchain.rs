//! Finds or installs what turns the page into WebAssembly.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, announce, cargo, command, require};
use crate::{cache, paths};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// A standard library only works with its own compiler, so conda-forge supplies both.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
const BINARYEN: &str = "121";

/// A Rust compiler that has the WebAssembly target.
pub enum WasmToolchain {
    /// The one that built this program.
    Own,
    /// One from conda-forge, in this environment.
    Conda(PathBuf),
}

impl WasmToolchain {
    /// The installed target, else conda-forge if there is a `micromamba`, else rustup's target.
    pub fn prepare() -> Result<Self> {
        if has_wasm_target()? {
            return Ok(Self::Own);
        }
        if has_micromamba() {
            let packages =
                [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")];
            return conda_environment(&format!("rust-{CONDA_RUST}"), &packages).map(Self::Conda);
        }
        announce(format!("Installing the {WASM_TARGET} target with rustup"));
        require("rustup", &format!("install Rust's {WASM_TARGET} target"))?
            .args(["target", "add", WASM_TARGET])
            .run()?;
        Ok(Self::Own)
    }

    /// This toolchain's Cargo.
    pub fn cargo(&self) -> Result<Command> {
        self.command("cargo", Vec::new())
    }

    /// Trunk, building with this toolchain.
    pub fn trunk(&self) -> Result<Command> {
        let mut trunk = self.command("trunk", install_trunk()?)?;
        trunk.env("TRUNK_SKIP_VERSION_CHECK", "true");
        trunk.env("TRUNK_TOOLS_WASM_OPT", format!("version_{BINARYEN}"));
        // Trunk refuses the usual NO_COLOR=1.
        if env::var_os("NO_COLOR").is_some() {
            trunk.env("NO_COLOR", "true");
        }
        Ok(trunk)
    }

    /// Runs `program` with the given tools, then this toolchain, at the front of `PATH`.
    fn command(&self, program: &str, mut tools: Vec<PathBuf>) -> Result<Command> {
        if let Self::Conda(environment) = self {
            tools.push(environment.clone());
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = tools.iter().flat_map(|tool| program_folders(tool));
        let path = env::join_paths(folders.chain(env::split_paths(&inherited)))?;
        let find = |program| {
            which::which_in(program, Some(&path), paths::root())
                .with_context(|| format!("`{program}` is neither in {tools:?} nor on PATH"))
        };

        let mut command = command(find(program)?);
        command.env("PATH", &path);
        if let Self::Conda(_) = self {
            // Cargo hands its own compiler down, and two compilers cannot share a build folder.
            command.env("CARGO", find("cargo")?).env("RUSTC", find("rustc")?);
            command.env("CARGO_TARGET_DIR", paths::target().join("conda"));
        }
        Ok(command)
    }
}

fn has_wasm_target() -> Result<bool> {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let library =
        command(rustc).args(["--print", "target-libdir", "--target", WASM_TARGET]).read()?;
    Ok(Path::new(&library).is_dir())
}

pub fn has_micromamba() -> bool {
    which::which("micromamba").is_ok()
}

/// Returns the tool folders that Trunk needs. It downloads any `wasm-bindgen` or `wasm-opt` that
/// they lack, which is quickest, but a machine with `micromamba` may only reach registries.
fn install_trunk() -> Result<Vec<PathBuf>> {
    if has_micromamba() {
        let packages = [format!("trunk={TRUNK}"), format!("binaryen={BINARYEN}")];
        return Ok(vec![
            conda_environment(&format!("trunk-{TRUNK}-binaryen-{BINARYEN}"), &packages)?,
            cargo_install("wasm-bindgen-cli", &locked_version("wasm-bindgen")?, "wasm-bindgen")?,
        ]);
    }
    let on_path = command("trunk").arg("--version").read();
    if on_path.is_ok_and(|version| version == format!("trunk {TRUNK}")) {
        return Ok(Vec::new());
    }
    Ok(vec![cargo_install("trunk", TRUNK, "trunk")?])
}

pub fn conda_environment(name: &str, packages: &[String]) -> Result<PathBuf> {
    cache::tool(name, |folder| {
        command("micromamba")
            .args(["create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge"])
            .arg("--prefix")
            .arg(folder)
            .args(packages)
            .run()
    })
}

pub fn cargo_install(package: &str, version: &str, program: &str) -> Result<PathBuf> {
    cache::tool(&format!("{package}-{version}"), |folder| {
        cargo()
            .args(["install", package, "--locked", "--version", version, "--bin", program])
            .arg("--root")
            .arg(folder)
            // Tools are compiled while someone waits, and light optimisation is enough for them.
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")
            .env("CARGO_PROFILE_RELEASE_LTO", "off")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")
            .run()
    })
}

/// The version of `package` in Cargo.lock.
fn locked_version(package: &str) -> Result<String> {
    let id = cargo().args(["pkgid", package]).read()?;
    let (_, version) = id.rsplit_once('@').with_context(|| format!("no version in `{id}`"))?;
    Ok(version.to_owned())
}

/// Conda on Windows uses the second.
pub fn program_folders(tool: &Path) -> [PathBuf; 2] {
    [tool.join("bin"), tool.join("Library").join("bin")]
}
