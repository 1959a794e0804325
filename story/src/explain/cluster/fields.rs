//! The values in an event, which its sentence and a lesson's captions read by the same names.

use std::ops::Range;

use partiscope_sim::cluster::event::{ClusterEvent, NodeEvent, ProducerEvent, ReplicaEvent};
use partiscope_sim::cluster::message::{Body, Envelope, Yield};
use partiscope_sim::cluster::metadata::{PartitionState, Record};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::cluster::{Admin, BrokerIndex, Node, NodeFault, Part, Peers};

use super::operations;
use crate::telling::Value;
use crate::timeline::Timeline;

type Fields = Vec<(&'static str, Value)>;

/// Whom an event is about: for a message its sender, and for an election the new leader.
pub fn node(event: &ClusterEvent) -> Option<Node> {
    Some(match event {
        ClusterEvent::Message { envelope, .. } => envelope.from,
        ClusterEvent::Node(node, _) => *node,
        ClusterEvent::Quorum { controller, .. } => Node::Controller(*controller),
        ClusterEvent::Committed { record, .. } => Node::Broker(match record {
            Record::Registered(broker)
            | Record::Unfenced(broker)
            | Record::Stopping(broker)
            | Record::Fenced { broker, .. } => *broker,
            Record::Created(_, state) => state.leader?,
            Record::Changed(change) => change.after.leader?,
            Record::Acl(_) | Record::Quota(_) | Record::Version(_) => return None,
        }),
        ClusterEvent::Operations(event) => operations::node(event)?,
        ClusterEvent::Replica(broker, ..) | ClusterEvent::Coordinator(_, Some(broker)) => {
            Node::Broker(*broker)
        }
        ClusterEvent::Producer(producer, _) => Node::Producer(*producer),
        _ => return None,
    })
}

fn partition(event: &ClusterEvent) -> Option<Partition> {
    use ProducerEvent::{Acknowledged, FoundLeader, RaisedEpoch, Retries};
    match event {
        ClusterEvent::Message { envelope, .. } => match &envelope.body {
            Body::Produce(request) => Some(request.batches.first()?.partition),
            Body::Produced { results, .. } => Some(results.first()?.partition),
            Body::Fetch { parts, .. } => Some(parts.first()?.partition),
            Body::Fetched { parts, .. } => Some(parts.first()?.partition),
            _ => None,
        },
        ClusterEvent::Committed { record: Record::Changed(change), .. } => Some(change.partition),
        ClusterEvent::Committed { record: Record::Created(partition, _), .. }
        | ClusterEvent::Replica(_, partition, _)
        | ClusterEvent::Health(partition, _)
        | ClusterEvent::Producer(
            _,
            Acknowledged { partition, .. }
            | Retries { partition, .. }
            | FoundLeader { partition, .. }
            | RaisedEpoch(partition),
        ) => Some(*partition),
        _ => None,
    }
}

/// Whether it concerns each of `names`, such as `broker-2`, `P0` or `broker-2/P0`. A message
/// concerns both of its ends.
pub fn is_about(side: &Timeline, event: &ClusterEvent, names: &str) -> bool {
    let receiver =
        if let ClusterEvent::Message { envelope, .. } = event { Some(envelope.to) } else { None };
    names.split('/').all(|name| match side.node_named(name) {
        _ if operations::client(side, event) == Some(name) => true,
        named @ Some(_) => node(event) == named || receiver == named,
        None => side.partition_named(name).is_some_and(|named| partition(event) == Some(named)),
    })
}

pub fn fields(side: &Timeline, event: &ClusterEvent) -> Fields {
    let mut fields = match event {
        ClusterEvent::Message { envelope, .. } => message_fields(side, envelope),
        ClusterEvent::Node(_, NodeEvent::FaultBegan(NodeFault::Isolate(peers))) => {
            vec![("from", text(Peers::NAMES[*peers as usize]))]
        }
        ClusterEvent::Node(_, NodeEvent::FaultBegan(NodeFault::Slow(part, by))) => {
            vec![("part", text(Part::NAMES[*part as usize])), ("by", Value::Duration(*by))]
        }
        ClusterEvent::Quorum { epoch, .. } => vec![("epoch", Value::Number((*epoch).into()))],
        ClusterEvent::Committed { offset, record } => {
            let state = match record {
                Record::Created(_, state) => state_fields(side, state),
                Record::Changed(change) => state_fields(side, &change.after),
                _ => Vec::new(),
            };
            [vec![("offset", Value::Number(*offset))], state].concat()
        }
        ClusterEvent::Replica(.., event) => replica_fields(side, event),
        ClusterEvent::Producer(_, event) => producer_fields(side, event),
        ClusterEvent::Asked(
            Admin::Grow { topic, .. } | Admin::Elect { topic, .. } | Admin::Reassign { topic, .. },
        ) => {
            vec![("topic", text(&side.scenario.topics[*topic].name))]
        }
        ClusterEvent::Coordinator(group, _) => {
            vec![("group", text(&side.scenario.groups[*group].name))]
        }
        _ => Vec::new(),
    };
    fields.extend(operations::fields(side, event));
    fields.extend(node(event).map(|node| ("member", Value::Text(side.node_name(node)))));
    fields.extend(
        partition(event)
            .map(|partition| ("partition", Value::Text(side.partition_label(partition)))),
    );
    fields
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn broker(side: &Timeline, broker: BrokerIndex) -> Value {
    Value::Text(side.node_name(Node::Broker(broker)))
}

fn message_fields(side: &Timeline, Envelope { to, body, .. }: &Envelope) -> Fields {
    let mut fields = vec![("to", Value::Text(side.node_name(*to))), ("api", text(body.api()))];
    fields.extend(body.error().map(|error| ("error", text(error.name()))));
    match body {
        Body::Produce(request) => fields.extend([
            ("records", Value::Number(request.batches.iter().map(|batch| batch.records).sum())),
            ("bytes", Value::Bytes(request.batches.iter().map(|batch| batch.bytes).sum())),
            ("batches", Value::Number(request.batches.len() as u64)),
        ]),
        Body::Fetch { parts, .. } => {
            fields.extend(parts.first().map(|part| ("offset", Value::Number(part.offset))))
        }
        Body::Fetched { parts, .. } => {
            let chunks = parts.iter().flat_map(|part| match &part.yields {
                Yield::Records { chunks, .. } => &chunks[..],
                _ => &[],
            });
            fields.push(("records", Value::Number(chunks.map(|chunk| chunk.count).sum())));
        }
        Body::Quorum { epoch, .. } => fields.push(("epoch", Value::Number((*epoch).into()))),
        _ => {}
    }
    fields
}

fn state_fields(side: &Timeline, state: &PartitionState) -> Fields {
    vec![
        ("epoch", Value::Number(state.leader_epoch.into())),
        ("isr", side.broker_names(&state.isr)),
        ("elr", side.broker_names(&state.elr)),
        ("replicas", side.broker_names(&state.replicas)),
    ]
}

fn range_fields(offsets: &Range<u64>) -> Fields {
    let numbers =
        [("offset", offsets.start), ("end", offsets.end), ("records", offsets.end - offsets.start)];
    numbers.map(|(name, number)| (name, Value::Number(number))).into()
}

fn replica_fields(side: &Timeline, event: &ReplicaEvent) -> Fields {
    use ReplicaEvent::{
        Appended, Copied, Deduplicated, HighWatermark, Marked, Rolled, StartedOver, Truncated,
    };
    match event {
        ReplicaEvent::Leads { leader_epoch } => {
            vec![("epoch", Value::Number((*leader_epoch).into()))]
        }
        Appended(offsets) | Copied(offsets) | Deduplicated(offsets) | Truncated(offsets) => {
            range_fields(offsets)
        }
        HighWatermark(offset) | StartedOver(offset) | Rolled(offset) | Marked { offset, .. } => {
            vec![("offset", Value::Number(*offset))]
        }
        ReplicaEvent::ProposedShrink(late) => vec![("brokers", side.broker_names(late))],
        ReplicaEvent::ProposedExpansion(joining) => vec![("brokers", broker(side, *joining))],
        ReplicaEvent::Expired(expiry) => {
            let setting = text(if expiry.by_size { "retention.bytes" } else { "retention.ms" });
            [
                range_fields(&expiry.offsets),
                vec![("segments", Value::Number(expiry.segments as u64)), ("setting", setting)],
            ]
            .concat()
        }
        ReplicaEvent::Compacted(cleaning) => vec![
            ("end", Value::Number(cleaning.end)),
            ("records", Value::Number(cleaning.superseded)),
            ("tombstones_kept", Value::Number(cleaning.tombstones_kept)),
            ("tombstones_removed", Value::Number(cleaning.tombstones_removed)),
        ],
        ReplicaEvent::Deleted => Vec::new(),
    }
}

fn producer_fields(side: &Timeline, event: &ProducerEvent) -> Fields {
    use ProducerEvent::{
        Acknowledged, Disconnected, Failed, FoundLeader, Resends, Retries, Sends, TimedOut,
    };
    match *event {
        Sends { records } | Resends { records } | Acknowledged { records, .. } => {
            vec![("records", Value::Number(records))]
        }
        Retries { records, error, .. } | Failed { records, error } => {
            vec![("records", Value::Number(records)), ("error", text(error.name()))]
        }
        TimedOut(peer) | Disconnected(peer) | FoundLeader { leader: peer, .. } => {
            vec![("to", broker(side, peer))]
        }
        ProducerEvent::FoundPartitions(count) => vec![("partitions", Value::Number(count.into()))],
        ProducerEvent::RateChanged { records_per_kilosecond } => {
            vec![("rate", Value::Number(records_per_kilosecond / 1_000))]
        }
        _ => Vec::new(),
    }
}
