//! Reads one `[groups.<name>]`.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use litemap::LiteMap;

use super::application::{self, Levels};
use super::roster::{Profile, Roster};
use super::settings::{self, Settings};
use super::{
    BrokerConfig, Group, GroupProtocol, Launch, MigrationPolicy, ShareConfig, Source, Topic,
    cluster, limits,
};
use crate::FULL;
use crate::assignor::Assignor;
use crate::document::{Error, Item, Table, Value, each};

pub(super) fn read(
    item: &Item,
    topics: &[Topic],
    broker: &BrokerConfig,
    roster: &mut Roster,
    ignored: &mut Vec<String>,
) -> Result<Group, Error> {
    let member_keys = [&application::KEYS[..], &["static", "config"]].concat();
    let table = item.table()?;
    let identity = if FULL { &cluster::CLIENT_KEYS[..] } else { &[] };
    table.allow_only(
        &[&["members", "member", "cold", "type"], &member_keys[..], identity].concat(),
    )?;
    let name = limits::name(item, &item.key)?;
    let shared = settings::CONSUMER.defaults()?.with(&settings::CONSUMER.read(table, ignored)?);
    let group = roster.add_group(name, profile(&[table], shared.clone(), topics)?);

    for member in table.entries("member")? {
        let own = member.table()?;
        own.allow_only(&member_keys)?;
        let settings = shared.with(&settings::CONSUMER.read(own, ignored)?);
        let place = roster.enrol(group, &member.key, member)?;
        roster.declare(place, profile(&[own, table], settings, topics)?);
    }

    let mut founders = Vec::new();
    for (name, item) in founder_names(table)? {
        let place = roster.enrol(group, &name, item)?;
        if roster.is_running(place) {
            return Err(item.error(format!("`members` has `{name}` twice")));
        }
        founders.push(roster.start(place, false));
    }
    let cold = table.optional("cold", Item::bool)?.unwrap_or(false);
    let share = roster.is_share(group);
    if !cold && share {
        limits::at_most(item, founders.len(), ShareConfig::MAX_SIZE, "members of a share group")?;
    } else if !cold {
        check_formed(table, &founders, broker, roster)?;
    }
    Ok(Group { name: name.into(), cold, share, founders })
}

fn profile(levels: &[&Table], settings: Settings, topics: &[Topic]) -> Result<Rc<Profile>, Error> {
    let levels = Levels(levels);
    let is_static = levels.get("static").map_or(Ok(false), Item::bool)?;
    Profile::new(settings, Rc::new(application::read(levels, topics)?), is_static)
}

fn founder_names(group: &Table) -> Result<Vec<(String, &Item)>, Error> {
    let Some(members) = group.get("members") else { return Ok(Vec::new()) };
    match &members.value {
        Value::List(names) => each(names, |name| Ok((name.text()?.into(), name))),
        Value::Integer(_) => {
            let count = members.number(0..=limits::MEMBERS as u64)?;
            let width = count.max(10).ilog10() as usize + 1;
            Ok((1..=count).map(|number| (format!("c{number:0width$}"), members)).collect())
        }
        _ => Err(members.must_be("a list of names or a count")),
    }
}

/// A warm group is settled at 0:00, so its coordinator must have admitted every founder.
fn check_formed(
    group: &Table,
    founders: &[Launch],
    broker: &BrokerConfig,
    roster: &Roster,
) -> Result<(), Error> {
    let mut shared = Vec::from(Assignor::ALL);
    let mut instances = LiteMap::new_vec();
    let upgraded = founders.iter().any(|each| each.protocol() == GroupProtocol::Consumer);
    let (size_setting, max_size) = match upgraded {
        true => ("group.consumer.max.size", broker.consumer.max_size),
        false => ("group.max.size", broker.max_group_size),
    };
    let joiners = founders.iter().filter(|each| matches!(each.app.source, Source::Subscribe(_)));
    for (admitted, launch) in (0..).zip(joiners) {
        let name = roster.name(launch.member);
        let refuse = |setting: &str, cause: String| {
            let line = roster.profile(launch.member).settings.line(setting);
            let line = line.or(group.get("members").and_then(|members| members.line));
            let advice = "set `cold = true`, or `start` it later, to see it refused";
            Err(Error::new(line, format!("`{name}` could never have joined: {cause}; {advice}")))
        };

        if launch.protocol() == GroupProtocol::Consumer {
            let offered = &broker.consumer.assignors;
            if launch.config.remote_assignor.is_some_and(|wanted| !offered.contains(&wanted)) {
                return refuse(
                    "group.remote.assignor",
                    "the broker does not offer its assignor".into(),
                );
            }
        } else {
            if !broker.allows_session(launch.config.session_timeout) {
                let (min, max) =
                    (broker.min_session_timeout.millis(), broker.max_session_timeout.millis());
                let cause = format!("the broker wants a `session.timeout.ms` from {min} to {max}");
                return refuse("session.timeout.ms", cause);
            }
            shared.retain(|assignor| launch.config.assignors.contains(assignor));
            if shared.is_empty() {
                let cause = "it shares no assignor with all of the others".into();
                return refuse("partition.assignment.strategy", cause);
            }
            if upgraded && broker.consumer.migration_policy == MigrationPolicy::Disabled {
                return refuse(
                    "group.protocol",
                    "with migration disabled, protocols cannot mix".into(),
                );
            }
        }
        if let Some(id) = &launch.instance_id
            && let Some(twin) = instances.insert(id, name)
        {
            return refuse("group.instance.id", format!("`{twin}` has its instance id, `{id}`"));
        }
        if admitted == max_size {
            return refuse(size_setting, format!("`{size_setting}` is {admitted}"));
        }
    }
    Ok(())
}
