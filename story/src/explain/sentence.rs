//! One sentence for each event, so that any scenario narrates itself.

use partiscope_sim::FULL;
use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::{Assignments, Body, Request, Response, STATIC_LEAVE_EPOCH};
use partiscope_sim::trace::{
    Callback, EpochCause, EventId, Exit, GroupEvent, MemberEvent, OffsetEvent, Reconciliation,
    Removal, ShareEvent, ShareStep, TopicEvent, What,
};

use super::{cluster, tags};
use crate::side::Side;
use crate::text::{Language, number};
use crate::timeline::arrival;

/// Past this many, partitions and members are counted instead of listed.
const LISTED: usize = 6;

/// What happened.
pub fn sentence(side: &Side, event: EventId, language: &Language) -> String {
    let what = &side.events()[event].what;
    let sentence = match what {
        What::Cluster(event) if FULL => {
            cluster::phrase("cluster-event", side, event, language).unwrap_or_default()
        }
        _ => phrase("event", side, what, language),
    };
    match arrival(what) {
        Some(None) => language.fill("event.dropped-message", &[("sentence", &sentence)]),
        _ => sentence,
    }
}

/// What happened, in two or three words, for the events that the language has such a note for.
pub fn note(side: &Side, event: EventId, language: &Language) -> Option<String> {
    let what = &side.events()[event].what;
    if let (true, What::Cluster(event)) = (FULL, what) {
        return cluster::phrase("cluster-note", side, event, language);
    }
    language.get(&format!("note.{}", tags::tag(what)))?;
    Some(phrase("note", side, what, language))
}

/// Whether something failed or was lost.
pub fn is_alarming(what: &What) -> bool {
    use MemberEvent::{
        CallbackBegan, Crashed, Exited, FaultBegan, MissedPollDeadline, Raised, RecordFailed,
    };
    match what {
        What::Cluster(event) => FULL && cluster::is_alarming(event),
        What::Member(_, Exited(exit)) => *exit != Exit::Stopped,
        What::Member(_, CallbackBegan { callback, .. }) => *callback == Callback::Lost,
        What::Member(
            _,
            Crashed | FaultBegan(_) | MissedPollDeadline | Raised(_) | RecordFailed { .. },
        ) => true,
        What::Member(_, MemberEvent::PoolLost(_)) => true,
        What::Group(_, GroupEvent::Share(event)) => {
            !event.step.is_routine() && event.step != ShareStep::Redelivered
        }
        What::Group(_, GroupEvent::Offsets(event)) => !matches!(event, OffsetEvent::Reset(_)),
        What::Group(_, GroupEvent::Removed(_, why)) => *why != Removal::Left,
        _ => false,
    }
}

fn phrase(section: &str, side: &Side, what: &What, language: &Language) -> String {
    let (variant, details) = details(side, what, language);
    let mut values =
        vec![("member", tags::member(what).map_or("", |member| side.member_name(member)))];
    values.extend(details.iter().map(|(name, value)| (*name, value.as_str())));
    let plain = format!("{section}.{}", tags::tag(what));
    let special = format!("{plain}{variant}");
    language.fill(if language.get(&special).is_some() { &special } else { &plain }, &values)
}

/// What happened, and what it followed from.
pub fn explain(side: &Side, event: EventId, language: &Language) -> (String, Option<String>) {
    let cause = side.events()[event].cause.map(|cause| sentence(side, cause, language));
    (sentence(side, event, language), cause)
}

type Details = (&'static str, Vec<(&'static str, String)>);

/// A suffix for the phrase's key, and the values that the phrase needs.
fn details(side: &Side, what: &What, language: &Language) -> Details {
    let topic = |topic: &usize| ("topic", side.run.scenario.topics[*topic].name.clone());
    match what {
        What::Cluster(_) => ("", Vec::new()),
        What::Message { message, .. } => match &message.body {
            Body::Request { request: Request::SyncGroup(plan), .. } if !plan.is_empty() => {
                ("-leader", Vec::new())
            }
            Body::Request { request: Request::ConsumerGroupHeartbeat(report), .. } => {
                let epoch = message.header.generation;
                let owned = partitions(side, report.owned.as_deref().unwrap_or_default(), language);
                let variant = if epoch == STATIC_LEAVE_EPOCH { "-static" } else { "" };
                (variant, vec![("epoch", epoch.to_string()), ("partitions", owned)])
            }
            Body::Request { .. } => ("", Vec::new()),
            Body::Response(Response::Joined(joined)) => {
                let variant = match joined.leader {
                    Some(leader) if leader == joined.member_id => "-leader",
                    Some(_) => "",
                    None => "-epoch",
                };
                (variant, vec![("generation", joined.generation.to_string())])
            }
            Body::Response(Response::Synced(share)) => {
                ("", vec![("partitions", partitions(side, share, language))])
            }
            Body::Response(Response::Directed(directions)) => {
                let epoch = directions.member_epoch;
                let share = partitions(
                    side,
                    directions.assignment.as_deref().unwrap_or_default(),
                    language,
                );
                let variant = if epoch < 0 { "-left" } else { "" };
                (variant, vec![("epoch", epoch.to_string()), ("partitions", share)])
            }
            Body::Response(response) => ("", vec![("api", response.api().name().to_owned())]),
        },
        What::Member(_, event) => member_details(side, event, language),
        What::Group(_, event) => group_details(side, event, language),
        What::Topic(index, TopicEvent::RateChanged { records_per_kilosecond: rate }) => {
            let fraction = format!(".{:03}", rate % 1_000);
            let rate = number(rate / 1_000) + fraction.trim_end_matches(['0', '.']);
            ("", vec![topic(index), ("rate", rate)])
        }
        What::Topic(index, TopicEvent::Grown { partitions }) => {
            ("", vec![topic(index), ("partitions", number(u64::from(*partitions)))])
        }
        What::Topic(index, TopicEvent::Produced { records }) => {
            ("", vec![topic(index), ("records", language.count("count.records", *records))])
        }
    }
}

fn group_details(side: &Side, event: &GroupEvent, language: &Language) -> Details {
    let at = |epoch: &i32| ("epoch", epoch.to_string());
    match event {
        GroupEvent::Offsets(OffsetEvent::Reset(list)) => offsets(side, list, language),
        GroupEvent::Offsets(OffsetEvent::Expired(list)) => {
            ("", vec![("partitions", partitions(side, list, language))])
        }
        GroupEvent::Share(event) => share_details(side, event, language),
        GroupEvent::Entered { generation, .. } => {
            ("", vec![("generation", generation.to_string())])
        }
        GroupEvent::Replaced { old, new } if old == new => ("-same", Vec::new()),
        GroupEvent::Became { epoch, .. } => ("-epoch", vec![at(epoch)]),
        GroupEvent::EpochRose { epoch, why } => {
            let variant = match why {
                EpochCause::Joined => "",
                EpochCause::Removed => "-removed",
                EpochCause::Subscription => "-subscription",
                EpochCause::Assignor => "-assignor",
                EpochCause::Partitions => "-partitions",
            };
            (variant, vec![at(epoch)])
        }
        GroupEvent::Targeted { epoch, assignor, targets } => {
            let (assignor, plan) = (assignor.name().to_owned(), plan(side, targets, language));
            ("", vec![at(epoch), ("assignor", assignor), ("plan", plan)])
        }
        GroupEvent::Reconciled { epoch, state, assigned, pending, .. } => {
            let named = if *state == Reconciliation::Stable { assigned } else { pending };
            ("", vec![at(epoch), ("partitions", partitions(side, named, language))])
        }
        GroupEvent::Converted { generation, members, .. } => {
            (if members.is_empty() { "-empty" } else { "" }, vec![at(generation)])
        }
        _ => ("", Vec::new()),
    }
}

fn share_details(side: &Side, event: &ShareEvent, language: &Language) -> Details {
    let (first, last) = (number(event.offsets.start), number(event.offsets.end - 1));
    let key = if first == last { "list.record" } else { "list.records" };
    let values = vec![
        ("records", language.fill(key, &[("first", &first), ("last", &last)])),
        ("partition", side.partition_label(event.partition)),
        ("deliveries", number(event.deliveries.into())),
    ];
    ("", values)
}

fn member_details(side: &Side, event: &MemberEvent, language: &Language) -> Details {
    match event {
        MemberEvent::Exited(Exit::Refused(error)) => {
            ("-error", vec![("error", error.name().to_owned())])
        }
        MemberEvent::Exited(Exit::Raised(error)) => {
            ("-error", vec![("error", error.name().to_owned())])
        }
        MemberEvent::Sought(list) => offsets(side, list, language),
        MemberEvent::PoolLost(records) => {
            ("", vec![("records", language.count("count.records", *records))])
        }
        MemberEvent::LongBatch { records, takes } => (
            "",
            vec![
                ("records", language.count("count.records", *records)),
                ("takes", language.duration(*takes)),
            ],
        ),
        MemberEvent::Shares(list)
        | MemberEvent::CallbackBegan { partitions: list, .. }
        | MemberEvent::CallbackEnded { partitions: list, .. } => (
            if list.is_empty() { "-empty" } else { "" },
            vec![("partitions", partitions(side, list, language))],
        ),
        MemberEvent::Computed { assignor, assignments, .. } => (
            "",
            vec![
                ("assignor", assignor.name().to_owned()),
                ("plan", plan(side, assignments, language)),
            ],
        ),
        MemberEvent::Positioned { partition, offset, .. }
        | MemberEvent::RecordFailed { partition, offset, .. } => {
            ("", vec![("partition", side.partition_label(*partition)), ("offset", number(*offset))])
        }
        _ => ("", Vec::new()),
    }
}

fn partitions(side: &Side, partitions: &[Partition], language: &Language) -> String {
    if partitions.len() > LISTED {
        language.count("count.partitions", partitions.len() as u64)
    } else {
        language.list(&side.partition_labels(partitions))
    }
}

/// "P0 → 30 and P1 → 28".
fn offsets(side: &Side, offsets: &[(Partition, u64)], language: &Language) -> Details {
    let text = if offsets.len() > LISTED {
        language.count("count.partitions", offsets.len() as u64)
    } else {
        let one = |&(partition, offset): &_| {
            format!("{} → {}", side.partition_label(partition), number(offset))
        };
        language.list(&offsets.iter().map(one).collect::<Vec<_>>())
    };
    (if offsets.is_empty() { "-empty" } else { "" }, vec![("offsets", text)])
}

/// "A: P0 and P1; B: P2".
fn plan(side: &Side, assignments: &Assignments, language: &Language) -> String {
    if assignments.len() > LISTED {
        return language.count("count.members", assignments.len() as u64);
    }
    let shares = assignments.iter().map(|(id, share)| {
        format!("{}: {}", side.member_name(id.member), partitions(side, share, language))
    });
    shares.collect::<Vec<_>>().join("; ")
}
