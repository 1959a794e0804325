//! A message's name, its gist, and its fields under the names that Kafka's protocol gives them.

use partiscope_sim::partition::{Partition, TopicIndex};
use partiscope_sim::protocol::{
    Api, Body, JOIN_EPOCH, JoinRequest, Message, Report, Request, Response,
};

use crate::side::Side;
use crate::text::Language;

pub(super) type Fields = Vec<(&'static str, String)>;

pub fn message_label(message: &Message) -> &'static str {
    message.error().map_or(message.api().name(), |error| error.name())
}

/// The few words of a message's content that fit on its arrow.
pub fn gist(side: &Side, message: &Message, language: &Language) -> Option<String> {
    let at_epoch = |epoch: i32| language.fill("stage.epoch", &[("n", &epoch.to_string())]);
    match &message.body {
        Body::Request { request: Request::SyncGroup(plan), .. } if !plan.is_empty() => {
            Some(language.say("gist.plan"))
        }
        Body::Response(Response::Joined(joined)) if joined.members.is_empty() => {
            Some(language.say("gist.no-list"))
        }
        Body::Response(Response::Joined(_)) => Some(language.say("gist.list")),
        Body::Response(Response::Synced(share)) => Some(brief(side, share, language)),
        Body::Request { request: Request::ConsumerGroupHeartbeat(report), .. } => {
            Some(match (&report.owned, message.header.generation) {
                (Some(owned), epoch) if epoch > JOIN_EPOCH => {
                    language.fill("gist.owns", &[("partitions", &brief(side, owned, language))])
                }
                (_, epoch) => at_epoch(epoch),
            })
        }
        Body::Response(Response::Directed(directions)) => Some(match &directions.assignment {
            Some(share) => brief(side, share, language),
            None => at_epoch(directions.member_epoch),
        }),
        Body::Response(Response::Done(_)) => Some("OK".to_owned()),
        _ => None,
    }
}

fn brief(side: &Side, share: &[Partition], language: &Language) -> String {
    match share.len() {
        0 => language.say("list.empty"),
        1..=4 if side.has_one_topic() => side.partition_labels(share).join(" "),
        count => language.count("count.partitions", count as u64),
    }
}

pub fn fields(side: &Side, message: &Message) -> Fields {
    let (instance_id, request) = match &message.body {
        Body::Request { instance_id, request } => (instance_id, request),
        Body::Response(response) => return response_fields(side, response),
    };
    let (header, scenario) = (&message.header, &side.run.scenario);
    let mut fields = Vec::new();
    if request.api() != Api::Metadata {
        fields.push((
            "group_id",
            scenario.groups[scenario.members[header.member].group].name.clone(),
        ));
    }
    if !matches!(request.api(), Api::Metadata | Api::OffsetFetch) {
        fields.push((
            "member_id",
            header.member_id.map_or("\"\"".to_owned(), |id| side.member_id(id)),
        ));
        fields.push(("group_instance_id", instance_id.as_deref().unwrap_or("null").to_owned()));
    }
    if matches!(request.api(), Api::SyncGroup | Api::Heartbeat | Api::OffsetCommit) {
        fields.push(("generation_id", header.generation.to_string()));
    }
    match request {
        Request::JoinGroup(join) => fields.extend(join_fields(side, join)),
        Request::ConsumerGroupHeartbeat(report) => {
            fields.push(("member_epoch", header.generation.to_string()));
            fields.extend(report_fields(side, report));
        }
        Request::SyncGroup(plan) => {
            let shares = plan
                .iter()
                .map(|(id, share)| format!("{}: {}", side.member_id(*id), partitions(side, share)));
            fields.push(("assignments", list(shares)));
        }
        Request::OffsetCommit(offsets) => {
            let offsets = offsets
                .iter()
                .map(|&(each, offset)| format!("{}: {offset}", scenario.partition_name(each)));
            fields.push(("offsets", list(offsets)));
        }
        Request::OffsetFetch(wanted) => fields.push(("partitions", partitions(side, wanted))),
        Request::Metadata => {
            fields.push(("topics", list(scenario.topics.iter().map(|topic| topic.name.clone()))))
        }
        Request::Heartbeat | Request::LeaveGroup => {}
    }
    fields
}

fn join_fields(side: &Side, join: &JoinRequest) -> Fields {
    let subscription = &join.subscription;
    vec![
        ("session_timeout_ms", join.session_timeout.millis().to_string()),
        ("rebalance_timeout_ms", join.rebalance_timeout.millis().to_string()),
        (
            "protocols",
            list(subscription.assignors.iter().map(|assignor| assignor.name().to_owned())),
        ),
        ("topics", topics(side, &subscription.topics)),
        ("owned_partitions", partitions(side, &subscription.owned)),
    ]
}

/// What has not changed since the last heartbeat travels as null, or -1.
fn report_fields(side: &Side, Report { terms, owned }: &Report) -> Fields {
    let terms = terms.as_deref();
    let timeout = terms.map(|terms| terms.rebalance_timeout.millis().to_string());
    vec![
        ("rebalance_timeout_ms", timeout.unwrap_or("-1".to_owned())),
        ("subscribed_topic_names", or_null(terms.map(|terms| topics(side, &terms.topics)))),
        (
            "server_assignor",
            or_null(terms.and_then(|terms| Some(terms.assignor?.name().to_owned()))),
        ),
        ("topic_partitions", or_null(owned.as_ref().map(|owned| partitions(side, owned)))),
    ]
}

fn response_fields(side: &Side, response: &Response) -> Fields {
    let scenario = &side.run.scenario;
    let mut fields =
        vec![("error_code", response.error().map_or("NONE", |error| error.name()).to_owned())];
    match response {
        Response::Done(_) | Response::Error(..) => {}
        Response::MemberIdRequired(id) => fields.push(("member_id", side.member_id(*id))),
        Response::Joined(joined) => fields.extend([
            ("generation_id", joined.generation.to_string()),
            ("protocol_name", joined.assignor.name().to_owned()),
            ("leader", joined.leader.map_or("\"\"".to_owned(), |id| side.member_id(id))),
            ("member_id", side.member_id(joined.member_id)),
            ("members", list(joined.members.iter().map(|member| side.member_id(member.id)))),
            ("skip_assignment", joined.skip_assignment.to_string()),
        ]),
        Response::Synced(share) => fields.push(("assignment", partitions(side, share))),
        Response::Directed(directions) => fields.extend([
            ("member_epoch", directions.member_epoch.to_string()),
            ("heartbeat_interval_ms", directions.heartbeat_interval.millis().to_string()),
            ("assignment", or_null(directions.assignment.as_ref().map(|it| partitions(side, it)))),
        ]),
        Response::Offsets(offsets) => {
            let offsets = offsets.iter().map(|&(partition, offset)| {
                let offset = offset.map_or("-1".to_owned(), |offset| offset.to_string());
                format!("{}: {offset}", scenario.partition_name(partition))
            });
            fields.push(("offsets", list(offsets)));
        }
        Response::Metadata(counts) => {
            let topics = scenario.topics.iter().zip(counts.iter());
            fields.push((
                "partitions",
                list(topics.map(|(topic, count)| format!("{}: {count}", topic.name))),
            ));
        }
    }
    fields
}

fn partitions(side: &Side, partitions: &[Partition]) -> String {
    list(partitions.iter().map(|&partition| side.run.scenario.partition_name(partition)))
}

fn topics(side: &Side, topics: &[TopicIndex]) -> String {
    list(topics.iter().map(|&topic| side.run.scenario.topics[topic].name.clone()))
}

fn or_null(value: Option<String>) -> String {
    value.unwrap_or("null".to_owned())
}

pub(super) fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}
