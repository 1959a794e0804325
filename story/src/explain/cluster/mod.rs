//! A name, some fields and a sentence for each event of a cluster.

mod fields;
pub mod operations;
mod tags;

use partiscope_sim::cluster::event::{
    ClusterEvent, Condition, NodeEvent, OperationsEvent, ProducerEvent, ReplicaEvent,
    TransactionStep,
};
use partiscope_sim::cluster::metadata::{Election, Record};

pub use self::fields::{fields, is_about, node};
pub use self::tags::{all, matches, tag};
use crate::text::Language;
use crate::timeline::Timeline;

/// `section` is `cluster-event` for a sentence, or `cluster-note` for two or three words.
pub fn phrase(
    section: &str,
    side: &Timeline,
    event: &ClusterEvent,
    language: &Language,
) -> Option<String> {
    let general = match event {
        ClusterEvent::Message { envelope, .. } if envelope.body.error().is_some() => "refusal",
        ClusterEvent::Message { envelope, .. } if envelope.body.is_request() => "request",
        ClusterEvent::Message { .. } => "answer",
        _ => "",
    };
    let keys = [tag(event), general].map(|name| format!("{section}.{name}"));
    let key = keys.into_iter().find(|key| language.get(key).is_some())?;
    let shown: Vec<_> =
        fields(side, event).into_iter().map(|(name, value)| (name, value.show(language))).collect();
    let nobody = language.say("cluster-event.nobody");
    let values: Vec<_> =
        shown.iter().map(|(name, text)| (*name, text.as_deref().unwrap_or(&nobody))).collect();
    Some(language.fill(&key, &values))
}

/// Whether it is part of everyday running, or only the instruments' view of another event.
pub fn is_routine(event: &ClusterEvent) -> bool {
    use ReplicaEvent::{Appended, Copied, HighWatermark};
    match event {
        ClusterEvent::Message { envelope, .. } => envelope.body.is_routine(),
        ClusterEvent::Replica(.., event) => {
            matches!(event, Appended(_) | Copied(_) | HighWatermark(_))
        }
        ClusterEvent::Producer(_, event) => matches!(event, ProducerEvent::Acknowledged { .. }),
        ClusterEvent::Health(..) | ClusterEvent::Gauges(_) => true,
        _ => false,
    }
}

/// Whether it comes from outside Kafka: a fault, or something that an operator does.
pub fn is_incident(event: &ClusterEvent) -> bool {
    match event {
        ClusterEvent::Node(_, event) => *event != NodeEvent::Exited,
        ClusterEvent::Producer(_, event) => {
            matches!(event, ProducerEvent::Spoiled(_) | ProducerEvent::RateChanged { .. })
        }
        ClusterEvent::Asked(_) => tag(event) != "asked-to-grow",
        _ => false,
    }
}

/// Whether something failed or was lost.
pub fn is_alarming(event: &ClusterEvent) -> bool {
    use ProducerEvent::{Disconnected, Failed, Retries, TimedOut, Transaction};
    match event {
        ClusterEvent::Message { envelope, .. } => envelope.body.error().is_some(),
        ClusterEvent::Node(_, event) => {
            matches!(event, NodeEvent::Crashed | NodeEvent::FaultBegan(_))
        }
        ClusterEvent::Committed { record: Record::Fenced { expired, .. }, .. } => *expired,
        ClusterEvent::Committed { record: Record::Changed(change), .. } => {
            change.after.leader.is_none() || change.election == Some(Election::Unclean)
        }
        ClusterEvent::Replica(.., event) => matches!(event, ReplicaEvent::Truncated(_)),
        ClusterEvent::Producer(_, event) => matches!(
            event,
            Retries { .. }
                | Failed { .. }
                | TimedOut(_)
                | Disconnected(_)
                | Transaction(TransactionStep::TimedOut)
        ),
        ClusterEvent::Health(_, health) => health.condition >= Condition::UnderMinIsr,
        ClusterEvent::Coordinator(_, broker) => broker.is_none(),
        ClusterEvent::Operations(OperationsEvent::Ruled { ruling, .. }) => !ruling.allows(),
        ClusterEvent::Operations(OperationsEvent::Refused(_)) => true,
        _ => false,
    }
}
