//! Replaces the names in a scenario, so that it can be shown to strangers.

use partiscope_sim::document::Error;
use partiscope_sim::sort;
use toml_edit::{Item, Value};

use super::tree::{self, Step};
use super::{comments, open, scrub};

/// Variants with these names say nothing about anybody's service.
const PLAIN_VARIANTS: [&str; 8] =
    ["default", "eager", "cooperative", "static", "both", "consumer", "classic", "kip848"];

/// 10.0.0.2, because a client that names no host has the one before it.
const FIRST_HOST: u32 = 0x0a00_0002;
/// These mean something to Kafka, or to the format.
const SPECIAL_NAMES: [&str; 8] =
    ["*", "<default>", "ANONYMOUS", "10.0.0.1", "PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Topic,
    Group,
    /// Instance ids too, because a static member's name is its instance id.
    Member,
    Producer,
    Transaction,
    Rack,
    User,
    Listener,
    Host,
    Variant,
    Key,
    Payload,
    /// A word of the format.
    Word,
}

/// Gives the new name. Where a name could be of several kinds, it is of the first that the file
/// declares, or else of the last.
type Rename<'a> = &'a mut dyn FnMut(&[Kind], &str) -> String;

/// Numbers the topics, groups, members, instance ids, producers, racks, users, listeners, hosts,
/// variants and record keys, and drops the title, comments, captions, ids, expectations and whatever
/// [`scrub`] does. It refuses a prefixed ACL, which would cover other names than it did.
///
/// New names sort as the old ones did, so assignors break their ties the same way. Random streams
/// go by name, though, so timers get other phases and figures shift as they do with another `seed`.
pub fn anonymise(text: &str) -> Result<String, Error> {
    let mut document = open(&comments::without(&scrub(text)?.text, &mut |_| true))?;
    if has_prefixed_acl(document.as_item()) {
        return Err(Error::new(None, "names cannot be replaced under an ACL that is `prefixed`"));
    }
    let mut mentions = Vec::new();
    walk(&mut document.as_item().clone(), &[], &mut |kinds, name| {
        mentions.push((kinds.to_vec(), name.to_owned()));
        name.to_owned()
    });
    let certain = mentions.iter().filter(|(kinds, _)| kinds.len() == 1);
    let certain = sort::distinct(certain.map(|(kinds, name)| (kinds[0], name.as_str())).collect());
    let kind_of = |kinds: &[Kind], name: &str| {
        let declared = kinds.iter().find(|&&kind| certain.binary_search(&(kind, name)).is_ok());
        *declared.unwrap_or(&kinds[kinds.len() - 1])
    };
    let names = mentions.iter().map(|(kinds, name)| (kind_of(kinds, name), name.clone()));
    let names = Names::new(sort::distinct(names.collect()));
    walk(document.as_item_mut(), &[], &mut |kinds, name| names.replace(kind_of(kinds, name), name));
    Ok(document.to_string().trim_start().to_owned())
}

fn has_prefixed_acl(item: &Item) -> bool {
    item.get("prefixed").and_then(Item::as_bool) == Some(true)
        || tree::children(item).into_iter().any(|(_, child)| has_prefixed_acl(child))
}

/// The names that must go, sorted.
struct Names(Vec<(Kind, String)>);

impl Names {
    fn new(all: Vec<(Kind, String)>) -> Self {
        let is_letter = |name: &str| name.len() == 1 && name.as_bytes()[0].is_ascii_uppercase();
        let is_known = |name: &str| all.binary_search(&(Kind::Member, name.to_owned())).is_ok();
        let is_real = |(kind, name): &&(Kind, String)| match kind {
            Kind::Member => {
                !is_counted(name)
                    && !successor(name).is_some_and(|(stem, _)| is_known(stem) || is_counted(stem))
            }
            Kind::Variant => !PLAIN_VARIANTS.contains(&name.as_str()),
            Kind::Word => false,
            _ => !SPECIAL_NAMES.contains(&name.as_str()),
        };
        let mut real: Vec<_> = all.iter().filter(is_real).cloned().collect();
        if real.iter().all(|(kind, name)| *kind != Kind::Member || is_letter(name)) {
            real.retain(|(kind, _)| *kind != Kind::Member);
        }
        Self(real)
    }

    fn replace(&self, kind: Kind, name: &str) -> String {
        let start = self.0.partition_point(|(other, _)| *other < kind);
        let same_kind = &self.0[start..self.0.partition_point(|(other, _)| *other <= kind)];
        let Ok(place) = same_kind.binary_search_by(|(_, other)| other.as_str().cmp(name)) else {
            return match successor(name).filter(|_| kind == Kind::Member) {
                Some((stem, number)) => format!("{}-{number}", self.replace(kind, stem)),
                None => name.to_owned(),
            };
        };
        let stem = match kind {
            Kind::Topic => "topic",
            Kind::Group => "group",
            // On the same side as before of `c01`, which a count of members gives.
            Kind::Member if name < "c0" => "app",
            Kind::Member => "member",
            Kind::Producer => "producer",
            Kind::Transaction => "transaction",
            Kind::Rack => "rack",
            Kind::User => "user",
            Kind::Listener => "listener",
            Kind::Host => {
                return std::net::Ipv4Addr::from_bits(FIRST_HOST + place as u32).to_string();
            }
            Kind::Variant => "variant",
            Kind::Key => "key",
            Kind::Payload | Kind::Word => "value",
        };
        format!("{stem}{:0width$}", place + 1, width = same_kind.len().ilog10() as usize + 1)
    }
}

/// A name that the simulator gives out.
fn is_counted(name: &str) -> bool {
    let number = ["broker-", "controller-", "c"].iter().find_map(|stem| name.strip_prefix(stem));
    number.is_some_and(|number| number.len() <= 4 && number.parse::<u32>().is_ok())
}

/// A roll with `new_names` turns `A` into `A-2`.
fn successor(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok())
}

/// `path` has no places in lists.
fn walk(item: &mut Item, path: &[&str], rename: Rename) {
    let local = if let ["variants", _, rest @ ..] = path { rest } else { path };
    if let Some(Value::String(text)) = item.as_value_mut() {
        if let Some(new) = rename_value(local, text.value().trim(), rename) {
            let decor = text.decor().clone();
            *text = toml_edit::Formatted::new(new);
            *text.decor_mut() = decor;
        }
        return;
    }
    if let Some(table) = item.as_table_like_mut() {
        let dropped: &[&str] = match local {
            [] => &["title", "expect", "captions"],
            ["actions" | "acls" | "quotas"] => &["id"],
            _ => &[],
        };
        dropped.iter().for_each(|key| drop(table.remove(key)));
    }
    let steps: Vec<Step> = tree::children(item).into_iter().map(|(step, _)| step).collect();
    for step in steps {
        let key = if let Step::Key(key) = &step { Some(key.trim()) } else { None };
        if let Some(child) = tree::follow(item, std::slice::from_ref(&step)) {
            walk(child, &[path, key.as_slice()].concat(), rename);
        }
    }
    let kind = match local {
        ["topics"] => Kind::Topic,
        ["groups"] => Kind::Group,
        ["groups", _, "member"] => Kind::Member,
        ["producers"] => Kind::Producer,
        ["cluster", "listeners"] => Kind::Listener,
        ["variants"] => Kind::Variant,
        _ => return,
    };
    let Some(table) = item.as_table_like_mut() else { return };
    let entries: Vec<_> =
        table.iter().map(|(key, item)| (rename(&[kind], key.trim()), item.clone())).collect();
    table.clear();
    entries.into_iter().for_each(|(key, item)| drop(table.insert(&key, item)));
}

fn rename_value(path: &[&str], text: &str, rename: Rename) -> Option<String> {
    if path.join(".").ends_with("config.group.instance.id") {
        return Some(rename(&[Kind::Member], text));
    }
    if path.join(".").ends_with("config.transactional.id") {
        return Some(rename(&[Kind::Transaction], text));
    }
    Some(match path {
        ["producers" | "groups", _, "user"]
        | ["acls", "allow" | "deny"]
        | ["quotas", "user"]
        | ["cluster", "authorizer", ..] => rename(&[Kind::User], text.trim_start_matches("User:")),
        ["producers" | "groups", _, "listener"] => rename(&[Kind::Listener], text),
        ["producers" | "groups", _, "host"] | ["acls", "host"] => rename(&[Kind::Host], text),
        // A producer's name is its client id, unless it has another.
        ["producers", _, "client_id"] | ["quotas", "client_id"] => rename(&[Kind::Producer], text),
        ["acls", "topic"] => rename(&[Kind::Topic], text),
        ["acls", "group"] => rename(&[Kind::Group], text),
        ["acls", "transactional_id"] => rename(&[Kind::Transaction], text),
        ["cluster", "racks"] => rename(&[Kind::Rack], text),
        ["topics", _, "hot_key"] | ["producers", _, "keys"] => rename(&[Kind::Key], text),
        ["groups", _, "members"] => rename(&[Kind::Member], text),
        ["groups", .., "subscribe" | "retry_topic" | "dead_letter_topic"]
        | ["producers", _, "topic"]
        | ["actions", "grow" | "produce" | "topic" | "elect" | "reassign"] => {
            rename(&[Kind::Topic], text)
        }
        ["groups", .., "assign"] => {
            let (topic, number) = text.rsplit_once('-')?;
            format!("{}-{number}", rename(&[Kind::Topic], topic))
        }
        ["actions", "rate"] => rename(&[Kind::Topic, Kind::Producer], text),
        ["actions", "roll" | "reset"] => rename(&[Kind::Group, Kind::Word], text),
        ["actions", "send" | "commit" | "abort" | "lose_answer" | "refuse"] => {
            rename(&[Kind::Producer], text)
        }
        ["actions", "start" | "stop" | "crash" | "stall" | "freeze" | "isolate" | "seek"] => {
            match text.split_once('/') {
                Some((group, member)) => {
                    let group = rename(&[Kind::Group], group.trim());
                    format!("{group}/{}", rename(&[Kind::Member], member.trim()))
                }
                None => rename(&[Kind::Producer, Kind::Member], text),
            }
        }
        ["actions", "records"] => {
            let (key, payload) = text.split_once('=')?;
            let payload = match payload.trim() {
                "null" => "null".to_owned(),
                payload => rename(&[Kind::Payload], payload),
            };
            format!("{}={payload}", rename(&[Kind::Key], key.trim()))
        }
        _ => return None,
    })
}
