//! Tests of the lessons, their words and their diagrams. Every list comes from the data.

mod audit;
mod cluster;
mod course;
mod epochs;
mod glides;
mod layout;
mod pictures;
mod records;
mod support;
mod words;
