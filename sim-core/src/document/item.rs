//! One value, and the typed ways to read it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::numbers::scaled;
use super::spelling::nearest;
use super::{Error, Table, Thousands, parse_duration};
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The items of a list carry the list's key.
    pub key: String,
    pub line: Option<usize>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Integer(i64),
    /// Kept as written, so that it is read exactly and the page needs no float parser.
    Decimal(String),
    Bool(bool),
    List(Vec<Item>),
    Table(Table),
}

impl Item {
    /// An error on this item's line.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.line, message)
    }

    /// Says "`key` must be `wanted`, not" what it is.
    pub fn must_be(&self, wanted: &str) -> Error {
        let found = match &self.value {
            Value::Text(text) => format!("\"{text}\""),
            Value::Integer(number) => number.to_string(),
            Value::Decimal(number) => number.clone(),
            Value::Bool(value) => value.to_string(),
            Value::List(items) if items.is_empty() => "an empty list".into(),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", self.key))
    }

    /// Without the spaces around it.
    pub fn text(&self) -> Result<&str, Error> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    pub fn bool(&self) -> Result<bool, Error> {
        match self.value {
            Value::Bool(value) => Ok(value),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn number(&self, range: RangeInclusive<u64>) -> Result<u64, Error> {
        let number = match self.value {
            Value::Integer(number) => u64::try_from(number).ok(),
            _ => None,
        };
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (min, max) = (Thousands(*range.start()), Thousands(*range.end()));
            self.must_be(&match max.0 {
                u64::MAX => format!("a whole number, {min} or more"),
                _ => format!("a whole number from {min} to {max}"),
            })
        })
    }

    /// A number that may have a fraction, in thousandths: 1.5 is 1,500.
    pub fn thousandths(&self, max: u64) -> Result<u64, Error> {
        let written = match &self.value {
            Value::Integer(number) => number.to_string(),
            Value::Decimal(number) => number.clone(),
            _ => String::new(),
        };
        scaled(&written, 1_000).filter(|&number| number <= max.saturating_mul(1_000)).ok_or_else(
            || self.must_be(&format!("0, or a number from 0.001 to {}", Thousands(max))),
        )
    }

    pub fn duration(&self) -> Result<Time, Error> {
        self.text()
            .and_then(parse_duration)
            .map_err(|_| self.must_be("a duration such as \"250ms\", \"1m30s\" or \"7d\""))
    }

    /// The place in `options` of this item's text.
    pub fn choice(&self, options: &[&str]) -> Result<usize, Error> {
        let text = self.text().unwrap_or_default();
        options.iter().position(|&option| option == text).ok_or_else(|| {
            let mut error = self.must_be(&format!("one of \"{}\"", options.join("\", \"")));
            if let Some(option) = nearest(text, options) {
                error.message += &format!("; did you mean \"{option}\"?");
            }
            error
        })
    }

    pub fn list(&self) -> Result<&[Self], Error> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.must_be("a list")),
        }
    }

    /// A list of texts.
    pub fn texts(&self) -> Result<Vec<&str>, Error> {
        each(self.list()?, Self::text)
    }

    pub fn table(&self) -> Result<&Table, Error> {
        match &self.value {
            Value::Table(table) => Ok(table),
            _ => Err(self.must_be("a table")),
        }
    }

    pub fn as_table_mut(&mut self) -> Option<&mut Table> {
        match &mut self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    /// The same key and line with another value.
    pub fn with(&self, value: Value) -> Self {
        Self { key: self.key.clone(), line: self.line, value }
    }
}

/// Reads every item, and stops at the first error.
pub fn each<'a, T>(
    items: &'a [Item],
    read: impl Fn(&'a Item) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let mut values = Vec::with_capacity(items.len());
    for item in items {
        values.push(read(item)?);
    }
    Ok(values)
}
