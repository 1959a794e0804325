//! Turns the `toml` crate's byte spans into lines, and its sorted tables into written order.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Error, Item, Table, Thousands, Value};
use crate::sort;

/// The longest text that is read.
pub const MAX_BYTES: usize = 1_000_000;
/// Spaces and quotes that come with text pasted from a web page or a word processor.
const LOOKALIKES: &str = "\u{a0}\u{200b}\u{3000}“”‘’";

impl Table {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let source = Source::new(text, true)?;
        let root = DeTable::parse(text).map_err(|error| source.explain(&error))?;
        source.table("the file", None, root.get_ref())
    }
}

impl Item {
    /// Reads one TOML value that comes from no file, and so has no line.
    pub fn parse(key: &str, text: &str) -> Result<Self, Error> {
        let source = Source::new(text.trim(), false)?;
        let value = DeValue::parse(source.text).map_err(|error| source.explain(&error))?;
        source.item(key, 0, value.get_ref())
    }
}

struct Source<'a> {
    text: &'a str,
    line_ends: Option<Vec<usize>>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str, has_lines: bool) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            let limit = Thousands(MAX_BYTES as u64);
            return Err(Error::new(None, format!("the text is over the limit of {limit} bytes")));
        }
        let line_ends = has_lines.then(|| text.match_indices('\n').map(|(at, _)| at).collect());
        Ok(Self { text, line_ends })
    }

    fn line(&self, offset: usize) -> Option<usize> {
        Some(self.line_ends.as_ref()?.partition_point(|&end| end < offset) + 1)
    }

    fn explain(&self, error: &toml::de::Error) -> Error {
        let mut message = format!("not valid TOML: {}", error.message());
        let line = error.span().and_then(|span| self.line(span.start));
        let text = line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or_default();
        if let Some(pasted) = text.chars().find(|&c| LOOKALIKES.contains(c)) {
            let code = pasted as u32;
            message +=
                &format!("; this line has U+{code:04X}, which is not a plain space or quote");
        } else if error.message().starts_with("invalid unquoted key") {
            message += "; put any other name in quotes";
        }
        Error::new(line, message)
    }

    fn table(&self, name: &str, line: Option<usize>, table: &DeTable) -> Result<Table, Error> {
        let place = |key: &Spanned<_>, value| first_offset(key.span().start, value);
        let mut entries: Vec<_> =
            table.iter().map(|(k, v)| (place(k, v.get_ref()), k, v)).collect();
        sort::by_key(&mut entries, |entry| entry.0);
        let items = entries.iter().map(|(_, key, value)| {
            self.item(key.get_ref().trim(), key.span().start, value.get_ref())
        });
        Table::new(name, line, items.collect::<Result<_, _>>()?)
    }

    fn item(&self, key: &str, offset: usize, value: &DeValue) -> Result<Item, Error> {
        let line = self.line(offset);
        let value = match value {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(Value::Integer)
                .map_err(|_| Error::new(line, format!("`{key}` is too large a number")))?,
            DeValue::Float(number) => Value::Decimal(number.as_str().to_string()),
            DeValue::Boolean(value) => Value::Bool(*value),
            DeValue::Datetime(_) => {
                let message = format!("`{key}` cannot be a date or a time of day; try \"1m30s\"");
                return Err(Error::new(line, message));
            }
            DeValue::Array(values) => {
                let items = values.iter().map(|v| self.item(key, v.span().start, v.get_ref()));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => Value::Table(self.table(&format!("`{key}`"), line, table)?),
        };
        Ok(Item { key: key.to_string(), line, value })
    }
}

/// A table's own header may come after those of the tables inside it.
fn first_offset(key_offset: usize, value: &DeValue) -> usize {
    let inside = value.as_table().into_iter().flatten();
    inside
        .map(|(key, value)| first_offset(key.span().start, value.get_ref()))
        .fold(key_offset, usize::min)
}
