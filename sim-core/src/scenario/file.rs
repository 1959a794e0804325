//! A scenario file: one text, read into one or more variants.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::{Scenario, layers, limits, overrides, resolve};
use crate::document::{Error, Item, Table, Thousands, Value};
use crate::expect::Expect;
use crate::{FULL, sort};

#[derive(Clone, Debug, PartialEq)]
pub struct ScenarioFile {
    /// In the order written, and never empty.
    pub variants: Vec<Variant>,
    /// What is valid but has no effect, sorted: real Kafka settings that the model does not use,
    /// and the `member` tables of those who never run.
    pub ignored: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub scenario: Rc<Scenario>,
    pub expect: Expect,
}

pub fn read(text: &str) -> Result<ScenarioFile, Error> {
    read_with(text, &[])
}

/// Reads a file as if it also set each dotted path to a TOML value, such as
/// `("topics.orders.partitions", "6")` or, by an action's `id`, `("actions.stall.for", "'90s'")`.
///
/// An override is laid over every variant that has the topic, group or action that it names, or
/// over one variant if its path begins with `variants.<name>.`.
pub fn read_with(text: &str, overrides: &[(&str, &str)]) -> Result<ScenarioFile, Error> {
    let mut merged = merge_variants(Table::parse(text)?)?;
    for (path, value) in overrides {
        overrides::apply(&mut merged, path, value)
            .map_err(|error| Error::new(None, format!("cannot set `{path}`: {}", error.message)))?;
    }

    let mut ignored = Vec::new();
    let mut results = merged.iter().map(|(name, table)| read_variant(name, table, &mut ignored));
    let mut variants = Vec::new();
    while let Some(result) = results.next() {
        match result {
            Ok(variant) => variants.push(variant),
            Err(mut error) => {
                let everywhere = variants.is_empty()
                    && results.all(|other| other.is_err_and(|other| other == error));
                if !everywhere {
                    error.message += &format!(" (in variant `{}`)", merged[variants.len()].0);
                }
                return Err(error);
            }
        }
    }
    ignored.extend(unused_member_tables(&merged, &variants)?);
    Ok(ScenarioFile { variants, ignored: sort::distinct(ignored) })
}

/// Such a table may wait for a `start` yet to be written, or may be `c1` where `c01` was meant.
fn unused_member_tables(
    merged: &[(String, Table)],
    variants: &[Variant],
) -> Result<Vec<String>, Error> {
    let path = |group: &str, member: &str| format!("groups.{group}.member.{member}");
    let mut unused = Vec::new();
    for (_, table) in merged {
        for group in table.entries("groups")? {
            let members = group.table()?.entries("member")?;
            unused.extend(members.iter().map(|member| path(&group.key, &member.key)));
        }
    }
    for Variant { scenario, .. } in variants {
        let members = scenario.members.iter();
        let used = members.map(|member| path(&scenario.groups[member.group].name, &member.name));
        let used = sort::distinct(used.collect());
        unused.retain(|table| used.binary_search(table).is_err());
    }
    Ok(unused)
}

fn merge_variants(mut base: Table) -> Result<Vec<(String, Table)>, Error> {
    // They are for whoever tells the run.
    base.remove("captions");
    let variants = base.remove("variants");
    layers::normalise(&mut base)?;
    let variants = variants.as_ref().map(Item::table).transpose()?;
    let Some(variants) = variants.filter(|variants| !variants.items.is_empty()) else {
        return Ok(vec![("default".into(), base)]);
    };
    let (mut merged, shared) = (Vec::new(), if FULL { values(&base.items) } else { 0 });
    for variant in &variants.items {
        if FULL && shared * merged.len() > limits::REPEATED_VALUES {
            let limit = Thousands(limits::REPEATED_VALUES as u64);
            return Err(variant.error(format!(
                "this passes the limit of {limit} values that variants repeat: use fewer variants"
            )));
        }
        limits::at_most(variant, merged.len() + 1, limits::VARIANTS, "variants")?;
        let mut layer = variant.table()?.clone();
        layers::normalise(&mut layer)?;
        let mut table = base.clone();
        layers::merge(&mut table, layer);
        merged.push((variant.key.clone(), table));
    }
    Ok(merged)
}

fn values(items: &[Item]) -> usize {
    let within = |item: &Item| match &item.value {
        Value::List(items) => values(items),
        Value::Table(table) => values(&table.items),
        _ => 0,
    };
    items.len() + items.iter().map(within).sum::<usize>()
}

fn read_variant(name: &str, table: &Table, ignored: &mut Vec<String>) -> Result<Variant, Error> {
    let scenario = resolve::scenario(table, ignored)?;
    let expect = table.optional("expect", |expect| Expect::read(expect.table()?, &scenario))?;
    Ok(Variant {
        name: name.into(),
        scenario: Rc::new(scenario),
        expect: expect.unwrap_or_default(),
    })
}
