//! Reads listeners, the clients' identities, `[cluster.authorizer]`, `[[acls]]` and `[[quotas]]`.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::net::Ipv4Addr;

use super::{Access, Admin, Client, ClusterVerb, Listener, Producer, Timed};
use crate::cluster::acl::{
    ANONYMOUS, Acl, Authorizer, Operation, Resource, ResourceType, WILDCARD,
};
use crate::cluster::quota::{DEFAULT, Quota};
use crate::document::{Error, Item, Table, Value, each, format_duration};
use crate::scenario::settings::AUTHORIZER;
use crate::scenario::{Action, SettingValue, Topic, Verb, limits, not_simulated};
use crate::time::Time;

/// What a producer or a group may say about itself.
pub(in crate::scenario) const CLIENT_KEYS: [&str; 3] = ["user", "listener", "host"];
const PROTOCOLS: [&str; 4] = ["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"];
/// In the order of [`ResourceType::ALL`].
const RESOURCE_KEYS: [&str; 3] = ["topic", "group", "transactional_id"];
const USUAL_HOST: &str = "10.0.0.1";

pub(super) fn read(
    root: &Table,
    cluster: &Table,
    producers: &[Producer],
    topics: &[Topic],
) -> Result<Access, Error> {
    let listeners = cluster.optional("listeners", listeners)?.unwrap_or_else(|| {
        PROTOCOLS.map(|protocol| Listener { name: protocol.into(), protocol }).into()
    });
    let owners = root.entries("producers")?.iter().chain(root.entries("groups")?);
    let mut clients = owners.map(|it| client(it, &listeners)).collect::<Result<Vec<_>, _>>()?;
    for (client, producer) in clients.iter_mut().zip(producers) {
        if let Some(SettingValue::Names(id)) = producer.properties.get("transactional.id") {
            client.writes.push(Resource { kind: ResourceType::TransactionalId, name: id.concat() });
        }
        let name = topics[producer.topic].name.clone();
        client.writes.push(Resource { kind: ResourceType::Topic, name });
    }
    let authorizer = cluster.optional("authorizer", authorizer)?;
    if let Some(first) = root.list("acls")?.first().filter(|_| authorizer.is_none()) {
        return Err(first.error("ACLs need an authorizer: add `[cluster.authorizer]`"));
    }
    let (acls, quotas) = (timed(root, "acls", acl)?, timed(root, "quotas", quota)?);
    Ok(Access { listeners, clients, authorizer, acls, quotas })
}

/// Adds the operator's requests for the rules that come later. At one instant they go first.
pub(in crate::scenario) fn schedule(access: &Access, actions: Vec<Action>) -> Vec<Action> {
    let acls = access.acls.iter().enumerate().map(|(nth, it)| (it.at, Admin::AddAcl(nth)));
    let quotas = access.quotas.iter().enumerate().map(|(nth, it)| (it.at, Admin::SetQuota(nth)));
    let requests = acls.chain(quotas).filter_map(|(at, request)| {
        Some(Action { at: at?, verb: Verb::Cluster(Rc::new(ClusterVerb::Admin(request))) })
    });
    let mut all: Vec<_> = requests.chain(actions).collect();
    crate::sort::by_key(&mut all, |action| action.at);
    all
}

fn listeners(item: &Item) -> Result<Vec<Listener>, Error> {
    let items = &item.table()?.items;
    limits::at_most(item, items.len(), limits::LISTENERS, "listeners")?;
    if items.is_empty() {
        return Err(item.error("`listeners` needs one or more, such as EXTERNAL = \"SASL_SSL\""));
    }
    each(items, |own| {
        let name = limits::name(own, &own.key)?.into();
        Ok(Listener { name, protocol: PROTOCOLS[own.choice(&PROTOCOLS)?] })
    })
}

/// A plaintext listener never asks who is there, a SASL one insists, and TLS leaves it to the client.
fn client(item: &Item, listeners: &[Listener]) -> Result<Client, Error> {
    let table = item.table()?;
    let user = table.optional("user", |user| user_name(user, None))?;
    let (is_plain, insists) = (
        |it: &Listener| it.protocol == "PLAINTEXT",
        |it: &Listener| it.protocol.starts_with("SASL"),
    );
    let suits = |it: &Listener| if user.is_some() { !is_plain(it) } else { !insists(it) };
    let names: Vec<&str> = listeners.iter().map(|it| it.name.as_str()).collect();
    let chosen = table.optional("listener", |name| name.choice(&names))?;
    let listener = chosen.or(listeners.iter().position(suits)).unwrap_or(0);
    if user.is_none() && insists(&listeners[listener]) {
        let (name, door) = (&item.key, names[listener]);
        return Err(item.error(format!("`{name}` needs a `user`, because `{door}` uses SASL")));
    }
    Ok(Client {
        name: item.key.clone(),
        listener,
        user: user.filter(|_| !is_plain(&listeners[listener])).unwrap_or(ANONYMOUS.into()),
        host: table.optional("host", |it| host(it, None))?.unwrap_or(USUAL_HOST.into()),
        client_id: table.optional("client_id", |it| name(it, None))?.unwrap_or(item.key.clone()),
        writes: Vec::new(),
    })
}

/// A name, or the `special` word that may stand for one.
fn name(item: &Item, special: Option<&str>) -> Result<String, Error> {
    let text = item.text()?;
    Ok(if special == Some(text) { text } else { limits::name(item, text)? }.into())
}

/// Kafka's tools write `User:` in front, so that is allowed.
fn user_name(item: &Item, special: Option<&str>) -> Result<String, Error> {
    let bare = item.text()?.strip_prefix("User:").unwrap_or(item.text()?);
    name(&item.with(Value::Text(bare.into())), special)
}

fn host(item: &Item, special: Option<&str>) -> Result<String, Error> {
    match (item.text()?, item.text()?.parse::<Ipv4Addr>()) {
        (_, Ok(address)) => Ok(address.to_string()),
        (text, _) if special == Some(text) => Ok(text.into()),
        _ => Err(item.must_be("one IPv4 address, such as \"10.0.0.1\"")),
    }
}

fn authorizer(item: &Item) -> Result<Authorizer, Error> {
    let (table, [users, everyone]) = (item.table()?, AUTHORIZER);
    table.allow_only(&[users, everyone])?;
    let super_users = each(table.list(users)?, |user| user_name(user, None))?;
    limits::at_most(item, super_users.len(), limits::RULES, "super users")?;
    Ok(Authorizer {
        super_users,
        allow_everyone: table.optional(everyone, Item::bool)? == Some(true),
    })
}

fn timed<T>(
    root: &Table,
    key: &str,
    rule: fn(&Item) -> Result<T, Error>,
) -> Result<Vec<Timed<T>>, Error> {
    let (items, end) = (root.list(key)?, root.require("duration")?.duration()?);
    if let Some(last) = items.last() {
        limits::at_most(last, items.len(), limits::RULES, key)?;
    }
    let time =
        |item: &Item| match item.duration()? {
            at if at <= end => Ok::<Time, _>(at),
            _ => Err(item
                .must_be(&format!("within the scenario's `duration` of {}", format_duration(end)))),
        };
    each(items, |item| Ok(Timed { rule: rule(item)?, at: item.table()?.optional("at", time)? }))
}

/// The one of `keys` that a table has, and its place among them.
fn one_of<'a>(item: &'a Item, keys: &[&str]) -> Result<(usize, &'a Item), Error> {
    let table = item.table()?;
    let mut found =
        keys.iter().enumerate().filter_map(|(place, key)| Some((place, table.get(key)?)));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        _ => Err(item.error(format!("an ACL needs exactly one of `{}`", keys.join("`, `")))),
    }
}

fn acl(item: &Item) -> Result<Acl, Error> {
    let table = item.table()?;
    let keys = ["allow", "deny", "operation", "prefixed", "host", "at", "id"];
    table.allow_only(&[&keys[..], &RESOURCE_KEYS].concat())?;
    let ((verdict, user), (kind, resource)) =
        (one_of(item, &keys[..2])?, one_of(item, &RESOURCE_KEYS)?);
    let prefixed = table.optional("prefixed", Item::bool)?.unwrap_or(false);
    let operation = table.require("operation")?.choice(&Operation::ALL.map(|(_, name)| name))?;
    Ok(Acl {
        allows: verdict == 0,
        user: user_name(user, Some(WILDCARD))?,
        host: table.optional("host", |it| host(it, Some(WILDCARD)))?.unwrap_or(WILDCARD.into()),
        operation: Operation::ALL[operation].0,
        resource: Resource {
            kind: ResourceType::ALL[kind],
            name: name(resource, (!prefixed).then_some(WILDCARD))?,
        },
        prefixed,
    })
}

fn quota(item: &Item) -> Result<Quota, Error> {
    let table = item.table()?;
    if let Some(other) = table.get("consumer_byte_rate").or(table.get("request_percentage")) {
        return Err(not_simulated(other, &format!("`{}`", other.key)));
    }
    table.allow_only(&["user", "client_id", "producer_byte_rate", "at", "id"])?;
    let user = table.optional("user", |it| user_name(it, Some(DEFAULT)))?;
    let client_id = table.optional("client_id", |it| name(it, Some(DEFAULT)))?;
    if user.is_none() && client_id.is_none() {
        return Err(item.error("a quota needs a `user`, a `client_id` or both"));
    }
    let bytes_per_second = table.require("producer_byte_rate")?.number(1..=i64::MAX as u64)?;
    Ok(Quota { user, client_id, bytes_per_second })
}
