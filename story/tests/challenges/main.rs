//! Tests of the challenges, the glossary and the reader's progress.

mod challenges;
mod glossary;
mod progress;
