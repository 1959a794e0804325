//! How a run is told: lessons, narration and diagrams.
//!
//! A [`lesson::Lesson`] and the reader's "what if" choices make a [`telling::Telling`], which
//! gives each step's instant and caption. [`draw`] turns an instant into shapes.
#![warn(clippy::disallowed_methods)]

pub mod audit;
pub mod challenge;
pub mod chronicle;
pub mod compare;
pub mod course;
mod diagnosis;
pub mod draw;
pub mod edit;
pub mod explain;
pub mod figures;
pub mod form;
pub mod glossary;
pub mod incident;
pub mod lesson;
pub mod link;
pub mod narrate;
pub mod playlist;
pub mod progress;
mod records;
pub mod side;
pub mod svg;
pub mod telling;
pub mod tenant;
pub mod text;
pub mod timeline;
pub mod why;
pub mod within;
