//! A table's items, in the order written.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Error, Item, suggest};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// What errors call it.
    pub name: String,
    pub line: Option<usize>,
    pub items: Vec<Item>,
}

impl Table {
    /// Refuses a key that comes twice.
    pub fn new(name: &str, line: Option<usize>, items: Vec<Item>) -> Result<Self, Error> {
        let mut seen = BTreeSet::new();
        if let Some(repeat) = items.iter().find(|item| !seen.insert(item.key.as_str())) {
            return Err(repeat.error(format!("`{}` is set twice", repeat.key)));
        }
        Ok(Self { name: name.into(), line, items })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.key.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.key == key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.key == key)
    }

    pub fn remove(&mut self, key: &str) -> Option<Item> {
        let place = self.keys().position(|name| name == key)?;
        Some(self.items.remove(place))
    }

    pub fn require(&self, key: &str) -> Result<&Item, Error> {
        self.get(key).ok_or_else(|| Error::new(self.line, format!("{} needs `{key}`", self.name)))
    }

    /// Reads `key` with a getter such as [`Item::duration`], if it is there.
    pub fn optional<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Item) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).map(read).transpose()
    }

    /// The items of the table at `key`: none if it is missing.
    pub fn entries(&self, key: &str) -> Result<&[Item], Error> {
        Ok(self.optional(key, Item::table)?.map_or(&[], |table| &table.items))
    }

    /// The items of the list at `key`: none if it is missing.
    pub fn list(&self, key: &str) -> Result<&[Item], Error> {
        Ok(self.optional(key, Item::list)?.unwrap_or_default())
    }

    /// Refuses any other key, and offers the right spelling for a near miss.
    pub fn allow_only(&self, known: &[&str]) -> Result<(), Error> {
        let Some(stray) = self.items.iter().find(|item| !known.contains(&item.key.as_str())) else {
            return Ok(());
        };
        let advice = suggest(&stray.key, known);
        Err(stray.error(format!("unknown key `{}` in {}{advice}", stray.key, self.name)))
    }
}
