//! Turns what people hold about a consumer group into a scenario.
//!
//! [`Found::read`] takes each text apart (`read/`). [`Found::plan`] then settles what is in force:
//! `consumers` applies each framework's rules, `plan` joins the consumers to the tools' tables, and
//! `warnings` judges the result.
//!
//! A [`Plan`] is all that leaves the crate, and it holds no free text from the input: only numbers,
//! this crate's own words, and names that passed `setting::name`.
//!
//! ```
//! use partiscope_import::{Choices, Found, Input};
//!
//! let text = "group.id=billing\nsasl.password=hunter2".to_owned();
//! let plan = Found::read(&[Input { name: String::new(), text }]).plan(&Choices::default());
//! let scenario = plan.scenario(&Default::default()).unwrap();
//! assert!(scenario.contains("[groups.billing]") && !scenario.contains("hunter2"));
//! ```

mod choices;
mod consumers;
mod found;
mod group;
mod json;
mod key;
mod note;
mod placeholder;
mod plan;
mod profiles;
mod read;
mod scenario;
mod setting;
mod shape;
mod warnings;

pub use choices::{Choices, Question, Rate, parse_process};
pub use found::{Format, Found, Input, Origin};
pub use group::{Group, Stated};
pub use note::{Level, Note, Remark};
pub use plan::Plan;
pub use setting::Value;
pub use shape::{Described, Topic};

/// The longest text that is read.
pub const MAX_BYTES: usize = partiscope_sim::document::MAX_BYTES;
