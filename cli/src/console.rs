//! Output that survives a closed pipe, where `println!` would panic.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// Writes a line of results. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}
