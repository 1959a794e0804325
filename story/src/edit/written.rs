//! What a text says at a path, as opposed to what a scenario makes of it.

use partiscope_sim::document::Error;
use toml_edit::{DocumentMut, Item, Value};

use super::{Planned, actions, layers, open, tree, within};

pub struct Written(DocumentMut);

impl Written {
    pub fn new(text: &str) -> Result<Self, Error> {
        open(text).map(Self)
    }

    /// The value that a variant has or inherits, or the file's own: text without its quotes, and
    /// each entry of a list by itself.
    pub fn get(&self, variant: Option<&str>, keys: &[&str]) -> Option<Vec<String>> {
        Some(match self.item(variant, keys)?.as_value()? {
            Value::Array(list) => list.iter().map(plain).collect(),
            value => vec![plain(value)],
        })
    }

    pub fn is_list(&self, variant: Option<&str>, keys: &[&str]) -> bool {
        self.item(variant, keys).is_some_and(Item::is_array)
    }

    /// The actions of all variants, in the order written.
    pub fn actions(&self) -> Vec<Planned> {
        actions::planned(self.0.as_item())
    }

    fn item(&self, variant: Option<&str>, keys: &[&str]) -> Option<&Item> {
        let root = self.0.as_item();
        let own = variant.and_then(|name| tree::get(root, &[&["variants", name], keys].concat()));
        own.or_else(|| tree::get(root, keys))
    }

    /// The variants that have a value of their own.
    pub fn overriders(&self, keys: &[&str]) -> Vec<String> {
        let root = self.0.as_item();
        let layers = layers(root, None).into_iter().skip(1);
        let own = layers.filter(|layer| tree::get(root, &within(layer, keys)).is_some());
        own.filter_map(|mut layer| layer.pop()).collect()
    }
}

fn plain(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.to_owned(),
        None => value.clone().decorated("", "").to_string(),
    }
}
