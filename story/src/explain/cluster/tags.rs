//! The names by which lessons refer to a cluster's events.

use partiscope_sim::cluster::event::{ClusterEvent, NodeEvent, ProducerEvent, ReplicaEvent};
use partiscope_sim::cluster::message::{Body, ErrorCode};
use partiscope_sim::cluster::metadata::{PartitionChange, Record};
use partiscope_sim::scenario::cluster::{Admin, Mishap, NodeFault};

use super::operations;

const APIS: [(&str, &str); 12] = [
    ("Produce", "Produce-answer"),
    ("Metadata", "Metadata-answer"),
    ("Fetch", "Fetch-answer"),
    ("BrokerRegistration", "BrokerRegistration-answer"),
    ("BrokerHeartbeat", "BrokerHeartbeat-answer"),
    ("AlterPartition", "AlterPartition-answer"),
    ("MetadataFetch", "MetadataFetch-answer"),
    ("PreVote", "PreVote-answer"),
    ("Vote", "Vote-answer"),
    ("BeginQuorumEpoch", "BeginQuorumEpoch-answer"),
    ("EndQuorumEpoch", "EndQuorumEpoch-answer"),
    ("QuorumFetch", "QuorumFetch-answer"),
];
/// Each of these is in the order of the enum that it names.
const QUORUM: [&str; 5] = ["prospective", "candidate", "won-election", "activated", "resigned"];
const ELECTIONS: [&str; 5] = [
    "elected-clean",
    "elected-preferred",
    "elected-eligible",
    "elected-last-known",
    "elected-unclean",
];
const TRANSACTIONS: [&str; 5] = [
    "transaction-began",
    "transaction-committed",
    "transaction-aborted",
    "transaction-timed-out",
    "transaction-fenced",
];
const CONDITIONS: [&str; 5] =
    ["in-sync", "under-replicated", "under-min-isr", "unreachable", "offline"];

const OTHERS: &str = "started asked-to-stop exited crashed frozen thawed isolated reconnected slowed \
    sped-up registered fenced released-to-exit unfenced shutting-down partition-created leaderless \
    isr-shrank isr-expanded reassigning reassigned eligibility-changed leads appended high-watermark \
    copied deduplicated proposed-shrink proposed-expansion truncated started-over rolled expired \
    compacted commit-marker abort-marker replica-deleted sends rate-changed will-lose-answer \
    will-be-refused acknowledged retries failed resends timed-out disconnected found-leader \
    found-partitions blocked raised-epoch asked-to-grow asked-to-elect asked-to-reassign roll-began \
    roll-ended gauges coordinator-moved coordinator-lost";

/// `elected` names any election.
pub fn all() -> impl Iterator<Item = &'static str> {
    let messages = APIS.into_iter().flat_map(<[_; 2]>::from).chain(ErrorCode::NAMES);
    let families = [QUORUM, ELECTIONS, TRANSACTIONS, CONDITIONS].into_iter().flatten();
    messages.chain(families).chain(OTHERS.split(' ')).chain(["elected"]).chain(operations::all())
}

/// The most exact name of an event.
pub fn tag(event: &ClusterEvent) -> &'static str {
    match event {
        ClusterEvent::Message { envelope, .. } => {
            envelope.body.error().map_or_else(|| api_tag(&envelope.body), ErrorCode::name)
        }
        ClusterEvent::Node(_, event) => node_tag(event),
        ClusterEvent::Quorum { event, .. } => QUORUM[*event as usize],
        ClusterEvent::Committed { record, .. } => record_tag(record),
        ClusterEvent::Replica(.., event) => replica_tag(event),
        ClusterEvent::Producer(_, event) => producer_tag(event),
        ClusterEvent::Asked(Admin::Grow { .. }) => "asked-to-grow",
        ClusterEvent::Asked(Admin::Elect { .. }) => "asked-to-elect",
        ClusterEvent::Asked(Admin::Reassign { .. }) => "asked-to-reassign",
        ClusterEvent::Asked(Admin::AddAcl(_)) => "asked-to-add-acl",
        ClusterEvent::Asked(Admin::SetQuota(_)) => "asked-to-set-quota",
        ClusterEvent::Asked(Admin::SetVersion(_)) => "asked-to-set-version",
        ClusterEvent::Operations(event) => operations::tag(event),
        ClusterEvent::RollBegan(_) => "roll-began",
        ClusterEvent::RollEnded => "roll-ended",
        ClusterEvent::Health(_, health) => CONDITIONS[health.condition as usize],
        ClusterEvent::Gauges(_) => "gauges",
        ClusterEvent::Coordinator(_, Some(_)) => "coordinator-moved",
        ClusterEvent::Coordinator(_, None) => "coordinator-lost",
    }
}

pub fn matches(event: &ClusterEvent, name: &str) -> bool {
    let change = match event {
        ClusterEvent::Committed { record: Record::Changed(change), .. } => Some(change),
        _ => None,
    };
    match (name, change) {
        ("elected", Some(change)) => change.election.is_some(),
        ("isr-shrank", Some(change)) => change.after.isr.len() < change.before.isr.len(),
        ("reassigned", Some(change)) => is_reassigned(change),
        _ => tag(event) == name || operations::family(event) == Some(name),
    }
}

fn api_tag(body: &Body) -> &'static str {
    let answer = APIS.iter().find(|(api, _)| *api == body.api()).filter(|_| !body.is_request());
    answer.map_or(body.api(), |(_, answer)| answer)
}

fn node_tag(event: &NodeEvent) -> &'static str {
    match event {
        NodeEvent::Started => "started",
        NodeEvent::AskedToStop => "asked-to-stop",
        NodeEvent::Exited => "exited",
        NodeEvent::Crashed => "crashed",
        NodeEvent::FaultBegan(NodeFault::Freeze) => "frozen",
        NodeEvent::FaultEnded(NodeFault::Freeze) => "thawed",
        NodeEvent::FaultBegan(NodeFault::Isolate(_)) => "isolated",
        NodeEvent::FaultEnded(NodeFault::Isolate(_)) => "reconnected",
        NodeEvent::FaultBegan(NodeFault::Slow(..)) => "slowed",
        NodeEvent::FaultEnded(NodeFault::Slow(..)) => "sped-up",
    }
}

fn is_reassigned(PartitionChange { before, after, .. }: &PartitionChange) -> bool {
    let was_moving = before.replicas != after.replicas || !before.adding.is_empty();
    was_moving && after.adding.is_empty() && after.removing.is_empty()
}

fn record_tag(record: &Record) -> &'static str {
    match record {
        Record::Registered(_) => "registered",
        Record::Fenced { expired: true, .. } => "fenced",
        Record::Fenced { expired: false, .. } => "released-to-exit",
        Record::Unfenced(_) => "unfenced",
        Record::Stopping(_) => "shutting-down",
        Record::Acl(_) => "acl-added",
        Record::Quota(_) => "quota-set",
        Record::Version(_) => "version-set",
        Record::Created(..) => "partition-created",
        Record::Changed(change @ PartitionChange { before, after, election, .. }) => match election
        {
            Some(election) => ELECTIONS[*election as usize],
            None if after.leader.is_none() && before.leader.is_some() => "leaderless",
            None if is_reassigned(change) => "reassigned",
            None if before.replicas != after.replicas => "reassigning",
            None if after.isr.len() < before.isr.len() => "isr-shrank",
            None if after.isr.len() > before.isr.len() => "isr-expanded",
            None => "eligibility-changed",
        },
    }
}

fn replica_tag(event: &ReplicaEvent) -> &'static str {
    match event {
        ReplicaEvent::Leads { .. } => "leads",
        ReplicaEvent::Appended(_) => "appended",
        ReplicaEvent::HighWatermark(_) => "high-watermark",
        ReplicaEvent::Copied(_) => "copied",
        ReplicaEvent::Deduplicated(_) => "deduplicated",
        ReplicaEvent::ProposedShrink(_) => "proposed-shrink",
        ReplicaEvent::ProposedExpansion(_) => "proposed-expansion",
        ReplicaEvent::Truncated(_) => "truncated",
        ReplicaEvent::StartedOver(_) => "started-over",
        ReplicaEvent::Rolled(_) => "rolled",
        ReplicaEvent::Expired(_) => "expired",
        ReplicaEvent::Compacted(_) => "compacted",
        ReplicaEvent::Marked { commit: true, .. } => "commit-marker",
        ReplicaEvent::Marked { commit: false, .. } => "abort-marker",
        ReplicaEvent::Deleted => "replica-deleted",
    }
}

fn producer_tag(event: &ProducerEvent) -> &'static str {
    match event {
        ProducerEvent::Sends { .. } => "sends",
        ProducerEvent::RateChanged { .. } => "rate-changed",
        ProducerEvent::Spoiled(Mishap::LoseAnswer) => "will-lose-answer",
        ProducerEvent::Spoiled(Mishap::Refuse) => "will-be-refused",
        ProducerEvent::Acknowledged { .. } => "acknowledged",
        ProducerEvent::Retries { .. } => "retries",
        ProducerEvent::Failed { .. } => "failed",
        ProducerEvent::Resends { .. } => "resends",
        ProducerEvent::TimedOut(_) => "timed-out",
        ProducerEvent::Disconnected(_) => "disconnected",
        ProducerEvent::FoundLeader { .. } => "found-leader",
        ProducerEvent::FoundPartitions(_) => "found-partitions",
        ProducerEvent::Blocked => "blocked",
        ProducerEvent::RaisedEpoch(_) => "raised-epoch",
        ProducerEvent::Transaction(step) => TRANSACTIONS[*step as usize],
    }
}
