//! Tests of what the sandbox does to a scenario's text: edits, links and privacy.

mod edits;
mod form;
mod formats;
mod incidents;
mod links;
mod privacy;
mod spellings;
mod support;
