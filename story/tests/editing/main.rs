//! Tests of what the sandbox does to a scenario's text: edits, links and privacy.

mod edits;
mod links;
mod privacy;
mod spellings;
mod support;
