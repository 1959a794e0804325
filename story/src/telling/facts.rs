//! The facts of a run, by the dotted names that captions and conditions use.

use partiscope_sim::FULL;
use partiscope_sim::protocol::{Body, Request, Response};
use partiscope_sim::scenario::SettingValue;
use partiscope_sim::scenario::settings::UNLIMITED;
use partiscope_sim::snapshot::{PartitionView, RecordState, Snapshot};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{GroupEvent, LaneState, MemberEvent, TopicEvent, What};

use super::cluster_facts::{cluster_fact, cluster_setting};
use super::epoch_facts::{epoch_event_field, epoch_fact};
use super::locate::occurrences;
use super::{Instant, Telling, Value};
use crate::explain::{cluster, tags};
use crate::figures::summary_value;
use crate::lesson::{Condition, Operand};
use crate::side::Side;

/// Facts as one step sees them: `now` is its instant, and its variant needs no naming.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub telling: &'a Telling,
    pub step: usize,
}

impl Facts<'_> {
    pub fn get(&self, path: &str) -> Result<Value, String> {
        let parts: Vec<_> = path.split('.').collect();
        let named = self.telling.sides.iter().position(|side| side.name == parts[0]);
        let (side, parts) = match named {
            Some(side) => (side, &parts[1..]),
            None => (self.telling.side_of(self.step).unwrap_or_default(), &parts[..]),
        };
        self.look_up(side, parts).ok_or_else(|| format!("`{path}` is not a fact"))
    }

    /// A comparison with something that does not happen is false.
    pub fn holds(&self, condition: &Condition) -> Result<bool, String> {
        let mut holds = true;
        for comparison in &condition.comparisons {
            let order =
                self.operand(&comparison.left)?.compare(&self.operand(&comparison.right)?)?;
            holds &= order.is_some_and(|order| comparison.allowed.contains(&order));
        }
        Ok(holds)
    }

    pub fn operand(&self, operand: &Operand) -> Result<Value, String> {
        Ok(match operand {
            Operand::Fact(path) => self.get(path)?,
            Operand::Number(number) => Value::Number(*number),
            Operand::Duration(time) => Value::Duration(*time),
            Operand::Text(text) => Value::Text(text.clone()),
        })
    }

    fn look_up(&self, index: usize, parts: &[&str]) -> Option<Value> {
        let side = &self.telling.sides[index];
        match parts {
            ["at"] => self.look_up(index, &["now", "time"]),
            ["set", id] => self.chosen(id),
            ["config", setting @ ..] => setting_value(side, setting),
            ["between", from, to] => {
                let ends = self.instant(index, from)?.zip(self.instant(index, to)?);
                Some(ends.map_or(Value::Missing, |(from, to)| Value::Duration(to.at - from.at)))
            }
            [when, "happens"] => Some(Value::Number(self.instant(index, when)?.is_some().into())),
            [when, rest @ ..] => match (self.instant(index, when)?, rest) {
                (None, _) => Some(Value::Missing),
                (Some(instant), ["event", field]) => {
                    event_field(&self.telling.sides[instant.side], instant, field)
                }
                (Some(instant), ["count", tag, member @ ..])
                    if tags::exists(tag) && member.len() <= 1 =>
                {
                    let member = member.first().copied();
                    member
                        .is_none_or(|names| names.split('/').all(|name| side.knows(name)))
                        .then_some(())?;
                    let seen = occurrences(side, index, tag, member)
                        .into_iter()
                        .filter(|it| it.at <= instant.at);
                    Some(Value::Number(seen.count() as u64))
                }
                (Some(instant), ["time"]) => Some(Value::Clock(instant.at)),
                (Some(instant), _) => {
                    let snapshot = side.snapshot(instant.at);
                    let of_cluster =
                        || if FULL { cluster_fact(side, &snapshot, rest) } else { None };
                    state_fact(side, &snapshot, rest).or_else(of_cluster)
                }
            },
            [] => None,
        }
    }

    /// The outer `None` is an unknown name, and the inner one an event that does not happen.
    fn instant(&self, side: usize, name: &str) -> Option<Option<Instant>> {
        let plain = |at| Some(Instant { at, side, event: None });
        Some(match name {
            "start" => plain(Time::ZERO),
            "end" => plain(self.telling.sides[side].duration()),
            "now" => self.telling.instants[self.step].or(plain(self.telling.step_time(self.step))),
            _ => self.telling.instants[self.telling.lesson.anchor(name)?],
        })
    }

    fn chosen(&self, id: &str) -> Option<Value> {
        let mut controls = self.telling.lesson.controls.iter().zip(&self.telling.choices);
        let stop = controls
            .find(|(control, _)| control.id == id)
            .map(|(control, &stop)| &control.stops[stop])?;
        Some(match (stop.duration, stop.name.parse()) {
            (Some(time), _) => Value::Duration(time),
            (None, Ok(number)) => Value::Number(number),
            (None, Err(_)) => Value::Text(stop.name.clone()),
        })
    }
}

fn setting_value(side: &Side, parts: &[&str]) -> Option<Value> {
    if let Some(value) = cluster_setting(side, parts) {
        return Some(setting_as_value(value));
    }
    let launch = side.founder()?;
    let name = parts.join(".");
    Some(match parts {
        ["process"] => Value::Duration(launch.app.process),
        ["on_revoke"] => Value::Duration(launch.app.on_revoke),
        ["on_assign"] => Value::Duration(launch.app.on_assign),
        ["workers"] => Value::Number(launch.app.workers.map_or(0, |workers| workers.threads)),
        ["downstream"] => {
            launch.app.downstream.map_or(Value::Missing, |rate| Value::Number(rate / 1_000))
        }
        ["retry_delay"] => Value::Duration(launch.app.on_error.retry_delay),
        ["max_retries"] => {
            launch.app.on_error.max_retries.map_or(Value::Missing, |cap| Value::Number(cap.into()))
        }
        _ => setting_as_value(launch.config.get(&name).or(side.run.scenario.broker.get(&name))?),
    })
}

fn setting_as_value(setting: SettingValue) -> Value {
    match setting {
        SettingValue::Time(Time(UNLIMITED)) | SettingValue::Number(UNLIMITED) => Value::Missing,
        SettingValue::Time(time) => Value::Duration(time),
        SettingValue::Number(number) => Value::Number(number),
        SettingValue::Bool(value) => Value::Text(value.to_string()),
        SettingValue::Names(names) => Value::Names(names),
    }
}

fn state_fact(side: &Side, snapshot: &Snapshot, parts: &[&str]) -> Option<Value> {
    let group = snapshot.groups.get(side.group)?;
    let count = |count: usize| Value::Number(count as u64);
    let name = |member| Value::Text(side.member_name(member).to_owned());
    let paused = || group.partitions.iter().filter(|view| view.state.is_paused());
    let running = || {
        side.members()
            .filter_map(|member| snapshot.members[member].as_ref())
            .filter(|it| it.is_running())
    };
    let owned = |member| {
        let process = snapshot.members[side.member_named(member)?].as_ref();
        Some(process.map_or(&[][..], |process| &process.owned))
    };
    Some(match *parts {
        ["state"] => Value::Text(group.state.name().to_owned()),
        ["generation"] => Value::Number(group.generation.unsigned_abs().into()),
        ["leader"] => group.leader.map_or(Value::Missing, |id| name(id.member)),
        ["assignor"] => {
            group.assignor_name().map_or(Value::Missing, |name| Value::Text(name.to_owned()))
        }
        ["members"] => count(group.seats.len()),
        ["awaited"] => {
            let awaited = group.seats.iter().filter(|seat| seat.awaited);
            Value::Names(awaited.map(|seat| side.member_name(seat.id.member).to_owned()).collect())
        }
        ["partitions"] => count(group.partitions.len()),
        ["paused"] => count(paused().count()),
        ["paused_names"] => {
            Value::Names(paused().map(|view| side.partition_label(view.partition)).collect())
        }
        ["offsets_partition"] => Value::Number(group.offsets_partition.into()),
        ["commit_records"] => {
            Value::Number(group.commit_records.last().map_or(0, |last| last.serial + 1))
        }
        ["groups", name, ref figure @ ..] => {
            summary_value(snapshot.summary.groups.iter().find(|other| other.name == name)?, figure)?
        }
        ["flowing"] => count(group.partitions.len() - paused().count()),
        ["idle"] => count(running().filter(|process| process.owned.is_empty()).count()),
        ["cooperative"] => {
            count(running().filter(|process| process.launch.config.is_cooperative()).count())
        }
        ["assignment", member] => Value::Names(side.partition_labels(owned(member)?)),
        ["holds", member] => count(owned(member)?.len()),
        [partition, fact] if side.partition_named(partition).is_some() => {
            let partition = side.partition_named(partition)?;
            match group.partitions.iter().find(|view| view.partition == partition) {
                Some(view) => partition_fact(side, view, snapshot.at, fact)?,
                None if side.scenario.cluster.is_none() => Value::Missing,
                None => return None,
            }
        }
        _ => epoch_fact(side, group, parts)
            .or_else(|| summary_value(&snapshot.summary.groups[side.group], parts))?,
    })
}

fn partition_fact(side: &Side, view: &PartitionView, at: Time, fact: &str) -> Option<Value> {
    let offset = |offset: Option<u64>| offset.map_or(Value::Missing, Value::Number);
    Some(match (fact, view.state) {
        ("reader", LaneState::Read(member)) => Value::Text(side.member_name(member).to_owned()),
        ("pause", LaneState::Paused(cause)) => Value::Text(cause.name().to_owned()),
        ("reader" | "pause", _) => Value::Text("none".to_owned()),
        ("log_end", _) => Value::Number(view.log_end),
        ("committed", _) => offset(view.committed),
        ("next", _) => offset(view.next),
        ("lag", _) => offset(view.lag()),
        ("lag_ms", _) => view.lag_time.map_or(Value::Missing, Value::Duration),
        ("in_flight", _) => Value::Number(view.in_flight.len() as u64),
        ("locked", _) => {
            let locked = view.in_flight.iter().filter(|it| it.state == RecordState::Acquired);
            Value::Number(locked.count() as u64)
        }
        ("position", _) => offset(view.position),
        ("processed", _) => Value::Number(view.processed),
        ("backlog", _) => Value::Number(view.backlog),
        ("consumer", _) => Value::Text(
            view.assigned_to.map_or("none", |id| side.member_name(id.member)).to_owned(),
        ),
        ("paused_ms", _) => Value::Duration(side.paused_for(view.partition, at)),
        _ => return None,
    })
}

fn event_field(side: &Side, instant: Instant, field: &str) -> Option<Value> {
    let what = &side.events()[instant.event?].what;
    let labels = |partitions| Value::Names(side.partition_labels(partitions));
    if let (true, What::Cluster(event)) = (FULL, what) {
        return cluster::fields(side, event)
            .into_iter()
            .find(|(name, _)| *name == field)
            .map(|(_, value)| value);
    }
    if let Some(value) = epoch_event_field(side, what, field) {
        return Some(value);
    }
    match (what, field) {
        (_, "member") => side.actor(what).map(Value::Text),
        (What::Message { message, .. }, _) => match (&message.body, field) {
            (Body::Response(Response::Joined(joined)), "members") => {
                Some(Value::Number(joined.members.len() as u64))
            }
            (Body::Response(Response::Synced(share)), "partitions") => Some(labels(share)),
            (Body::Request { request: Request::JoinGroup(join), .. }, "partitions") => {
                Some(labels(&join.subscription.owned))
            }
            (_, "api") => Some(Value::Text(message.api().name().to_owned())),
            _ => None,
        },
        (What::Topic(_, TopicEvent::RateChanged { records_per_kilosecond }), "rate") => {
            Some(Value::Number(records_per_kilosecond / 1_000))
        }
        (What::Group(_, GroupEvent::Share(event)), _) => Some(match field {
            "partition" => Value::Text(side.partition_label(event.partition)),
            "offset" => Value::Number(event.offsets.start),
            "records" => Value::Number(event.offsets.end - event.offsets.start),
            "deliveries" => Value::Number(event.deliveries.into()),
            _ => return None,
        }),
        (What::Member(_, event), _) => {
            use MemberEvent::{CallbackBegan, CallbackEnded, LongBatch, Positioned, RecordFailed};
            match (event, field) {
                (
                    CallbackBegan { partitions, .. } | CallbackEnded { partitions, .. },
                    "partitions",
                ) => Some(labels(partitions)),
                (LongBatch { records, .. }, "records") => Some(Value::Number(*records)),
                (MemberEvent::Shares(partitions), "partitions") => Some(labels(partitions)),
                (MemberEvent::PoolLost(records), "records") => Some(Value::Number(*records)),
                (MemberEvent::Sought(offsets), "offset") => Some(Value::Number(offsets.first()?.1)),
                (LongBatch { takes, .. }, "takes") => Some(Value::Duration(*takes)),
                (Positioned { offset, .. } | RecordFailed { offset, .. }, "offset") => {
                    Some(Value::Number(*offset))
                }
                (Positioned { partition, .. } | RecordFailed { partition, .. }, "partition") => {
                    Some(Value::Text(side.partition_label(*partition)))
                }
                (RecordFailed { retries, .. }, "retries") => Some(Value::Number((*retries).into())),
                _ => None,
            }
        }
        _ => None,
    }
}
