//! The build that the lessons load.

fn main() {
    partiscope::start(None);
}
