//! A cluster's message: its name, its gist, and its fields as Kafka's protocol names them.

use partiscope_sim::cluster::event::ClusterEvent;
use partiscope_sim::cluster::message::{
    Body, Envelope, ErrorCode, FetchedPart, ProduceRequest, QuorumBody, Yield,
};
use partiscope_sim::cluster::metadata::Entry;
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::Scenario;
use partiscope_sim::scenario::cluster::BrokerIndex;
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use super::fields::{Fields, list};
use crate::text::Language;

/// A message lists the fields of no more partitions than this.
const MOST_PARTITIONS: usize = 4;

/// The message that an event sends, and when it arrives, if it does.
pub fn of(what: &What) -> Option<(&Envelope, Option<Time>)> {
    let What::Cluster(event) = what else { return None };
    let ClusterEvent::Message { envelope, arrives } = &**event else { return None };
    Some((envelope, *arrives))
}

/// Whether it only replicates `__consumer_offsets`, which no diagram shows.
pub fn is_internal(scenario: &Scenario, envelope: &Envelope) -> bool {
    let partitions: Vec<_> = match &envelope.body {
        Body::Fetch { parts, .. } => parts.iter().map(|it| it.partition).collect(),
        Body::Fetched { parts, .. } => parts.iter().map(|it| it.partition).collect(),
        Body::AlterPartition { proposals, .. } => proposals.iter().map(|it| it.partition).collect(),
        Body::Altered { results, .. } => results.iter().map(|it| it.0).collect(),
        _ => Vec::new(),
    };
    let setup = scenario.cluster.get().filter(|_| !partitions.is_empty());
    setup.is_some_and(|setup| partitions.into_iter().all(|it| setup.is_internal(it)))
}

pub fn label(envelope: &Envelope) -> &'static str {
    envelope.body.error().map_or(envelope.body.api(), ErrorCode::name)
}

/// The few words of a message's content that fit on its arrow.
pub fn gist(envelope: &Envelope, language: &Language) -> Option<String> {
    let say = |key: &str| Some(language.say(&format!("brokers.gist.{key}")));
    let count = |key: &str, count| Some(language.count(&format!("brokers.gist.{key}"), count));
    match &envelope.body {
        _ if envelope.body.error().is_some() => None,
        Body::Produce(request) => {
            count("records", request.batches.iter().map(|it| it.records).sum())
        }
        Body::Produced { .. } | Body::Altered { .. } | Body::Registered(_) => Some("OK".to_owned()),
        Body::Fetch { parts, .. } if parts.len() == 1 => count("from", parts[0].offset),
        Body::Fetched { parts, .. } => match parts.iter().find_map(divergence) {
            Some(end) => count("diverged", end),
            None => match (parts.iter().map(fetched_records).sum(), &parts[..]) {
                (0, [FetchedPart { yields: Yield::Records { high_watermark, .. }, .. }]) => {
                    Some(format!("HW {high_watermark}"))
                }
                (records, _) => count("records", records),
            },
        },
        Body::AlterPartition { proposals, .. } if proposals.len() == 1 => {
            Some(format!("ISR {}", brokers(&proposals[0].isr)))
        }
        Body::Heartbeat { stopping: true, .. } => say("stopping"),
        Body::HeartbeatAnswer { may_exit: true, .. } => say("may-exit"),
        Body::HeartbeatAnswer { fenced, .. } => say(if *fenced { "fenced" } else { "unfenced" }),
        Body::Observed(entry) => count("up-to", entry.offset),
        Body::Described(_) => say("leaders"),
        Body::Quorum { says: QuorumBody::Voted { granted, .. }, .. } => {
            say(if *granted { "granted" } else { "denied" })
        }
        Body::Quorum { epoch, .. } => count("epoch", (*epoch).into()),
        _ => None,
    }
}

fn divergence(part: &FetchedPart) -> Option<u64> {
    if let Yield::Diverged { end, .. } = part.yields { Some(end) } else { None }
}

fn fetched_records(part: &FetchedPart) -> u64 {
    let Yield::Records { chunks, .. } = &part.yields else { return 0 };
    chunks.iter().map(|chunk| chunk.count).sum()
}

pub fn fields(scenario: &Scenario, envelope: &Envelope) -> Fields {
    let mut fields = Fields::new();
    if !envelope.body.is_request() {
        fields.push(("error_code", envelope.body.error().map_or("NONE", ErrorCode::name).into()));
    }
    fields.extend(own_fields(&envelope.body));
    for (partition, own) in partition_fields(&envelope.body).into_iter().take(MOST_PARTITIONS) {
        let is_internal = scenario.cluster.get().is_some_and(|it| it.is_internal(partition));
        let name = if is_internal {
            "__consumer_offsets".into()
        } else {
            scenario.partition_name(partition)
        };
        fields.push(("partition", name));
        fields.extend(own);
    }
    fields
}

fn field(name: &'static str, value: impl ToString) -> (&'static str, String) {
    (name, value.to_string())
}

fn own_fields(body: &Body) -> Fields {
    match *body {
        Body::Produce(ProduceRequest { acks, .. }) => vec![field("acks", acks.name())],
        Body::Fetch { broker_epoch, .. } => vec![field("replica_epoch", broker_epoch)],
        Body::Register { incarnation, .. } => vec![field("incarnation_id", incarnation)],
        Body::Registered(Ok(epoch)) => vec![field("broker_epoch", epoch)],
        Body::Heartbeat { broker_epoch, metadata_offset, stopping } => vec![
            field("broker_epoch", broker_epoch),
            field("current_metadata_offset", metadata_offset),
            field("want_shut_down", stopping),
        ],
        Body::HeartbeatAnswer { fenced, may_exit } => {
            vec![field("is_fenced", fenced), field("should_shut_down", may_exit)]
        }
        Body::Observe => vec![field("topic", "__cluster_metadata")],
        Body::Observed(ref entry) => {
            vec![field("topic", "__cluster_metadata"), field("last_offset", entry.offset)]
        }
        Body::Quorum { epoch, ref says } => {
            [vec![field("epoch", epoch)], quorum_fields(says)].concat()
        }
        _ => Fields::new(),
    }
}

fn quorum_fields(says: &QuorumBody) -> Fields {
    match *says {
        QuorumBody::Vote { pre, last: (epoch, offset) } => vec![
            field("last_offset_epoch", epoch),
            field("last_offset", offset),
            field("pre_vote", pre),
        ],
        QuorumBody::Voted { granted, .. } => vec![field("vote_granted", granted)],
        QuorumBody::Fetch { last: (epoch, offset), .. } => {
            vec![field("fetch_offset", offset), field("last_fetched_epoch", epoch)]
        }
        QuorumBody::Fetched(ref entry) => vec![field("last_offset", entry.offset)],
        QuorumBody::Begin | QuorumBody::End { .. } | QuorumBody::NotLeader => Fields::new(),
    }
}

fn partition_fields(body: &Body) -> Vec<(Partition, Fields)> {
    let mut each = Vec::new();
    match body {
        Body::Produce(request) => each.extend(request.batches.iter().map(|batch| {
            let mut own = vec![field("records", batch.records), field("bytes", batch.bytes)];
            if let Some(sequence) = batch.chunks.first().and_then(|it| it.origin?.sequence) {
                own.push(field("producer_id", sequence.producer_id));
                own.push(field("base_sequence", sequence.number));
            }
            (batch.partition, own)
        })),
        Body::Produced { results, .. } => each.extend(results.iter().map(|result| {
            let written =
                result.outcome.ok().map(|end| field("last_offset", end.saturating_sub(1)));
            let leader = result.leader.map(|(leader, _)| field("current_leader", leader + 1));
            (result.partition, written.into_iter().chain(leader).collect())
        })),
        Body::Fetch { parts, .. } => each.extend(parts.iter().map(|part| {
            let own = vec![
                field("fetch_offset", part.offset),
                field("current_leader_epoch", part.leader_epoch),
                field("last_fetched_epoch", part.last_epoch.map_or(-1, i64::from)),
            ];
            (part.partition, own)
        })),
        Body::Fetched { parts, .. } => {
            each.extend(parts.iter().map(|part| (part.partition, yield_fields(part))))
        }
        Body::AlterPartition { proposals, .. } => each.extend(proposals.iter().map(|proposal| {
            let own = vec![
                field("new_isr", brokers(&proposal.isr)),
                field("leader_epoch", proposal.leader_epoch),
                field("partition_epoch", proposal.partition_epoch),
            ];
            (proposal.partition, own)
        })),
        Body::Described(entry) | Body::Observed(entry) => each.extend(leadership(entry)),
        _ => {}
    }
    each
}

fn yield_fields(part: &FetchedPart) -> Fields {
    match part.yields {
        Yield::Records { high_watermark, .. } => {
            vec![field("records", fetched_records(part)), field("high_watermark", high_watermark)]
        }
        Yield::Diverged { epoch, end } => {
            vec![field("diverging_epoch", epoch.map_or(-1, i64::from)), field("end_offset", end)]
        }
        Yield::OutOfRange { start, .. } => vec![field("log_start_offset", start)],
        Yield::Error(_) => Fields::new(),
    }
}

fn leadership(entry: &Entry) -> impl Iterator<Item = (Partition, Fields)> {
    entry.image.partitions.iter().take(MOST_PARTITIONS).map(|(partition, state)| {
        let own = vec![
            field("leader_id", state.leader.map_or(-1, |leader| leader as i64 + 1)),
            field("leader_epoch", state.leader_epoch),
            field("isr_nodes", brokers(&state.isr)),
        ];
        (partition, own)
    })
}

pub fn brokers(brokers: &[BrokerIndex]) -> String {
    list(brokers.iter().map(|broker| (broker + 1).to_string()))
}
