//! Starts the built command.

use std::io::Write;
use std::process::{Child, Command, Stdio};

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_partiscope"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

pub fn finish(mut child: Child, input: &[u8]) -> Outcome {
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().unwrap();
    Outcome { status, out: text(output.stdout), err: text(output.stderr) }
}

pub fn partiscope(arguments: &[&str], input: &str) -> Outcome {
    finish(spawn(arguments), input.as_bytes())
}
