//! The newest records of the metadata log, under Kafka's own names.

use partiscope_sim::cluster::event::ClusterEvent;
use partiscope_sim::cluster::metadata::{PartitionState, Record};
use partiscope_sim::scenario::cluster::BrokerIndex;
use partiscope_sim::trace::{Event, What};

use crate::draw::tables::{Row, column, table};
use crate::draw::{Area, Drawing, Scene, Tone};
use crate::explain::cluster::is_alarming;
use crate::explain::cluster::operations::{acl_text, quota_entity};
use crate::text::clock;

/// More than any frame has room for.
const MOST_ROWS: usize = 60;

pub(super) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let (side, language) = (scene.side, scene.language);
    let columns = vec![
        column(language.say("table.time"), false, 1),
        column(language.say("metadata.record"), false, 2),
        column(language.say("metadata.change"), false, 0),
    ];
    let mut newest = None;
    let row = |event: &Event| {
        let What::Cluster(cluster) = &event.what else { return None };
        let ClusterEvent::Committed { offset, record } = &**cluster else { return None };
        let (kind, change) = describe(scene, record);
        let tone = match (*newest.get_or_insert(*offset) == *offset, is_alarming(cluster)) {
            (true, true) => Tone::Pause,
            (true, false) => Tone::Accent,
            (false, _) => Tone::Soft,
        };
        Some(Row { cells: vec![clock(event.at), kind.to_owned(), change], tone })
    };
    let past = side.events()[..side.events_until(scene.at)].iter().rev();
    table(
        scene,
        frame,
        "__cluster_metadata-0",
        columns,
        past.filter_map(row).take(MOST_ROWS).collect(),
    )
}

fn describe(scene: &Scene, record: &Record) -> (&'static str, String) {
    let broker = |key: &str, broker: &BrokerIndex| {
        scene.language.fill(key, &[("n", &(broker + 1).to_string())])
    };
    let label = |partition| scene.side.partition_label(partition);
    let access = scene.side.scenario.cluster.get().map(|setup| &setup.access);
    match record {
        Record::Acl(number) => (
            "AccessControlEntry",
            access.map(|it| acl_text(&it.acls[*number].rule)).unwrap_or_default(),
        ),
        Record::Quota(number) => (
            "ClientQuota",
            access.map(|it| quota_entity(&it.quotas[*number].rule)).unwrap_or_default(),
        ),
        Record::Version(release) => {
            ("FeatureLevel", format!("metadata.version={}", release.name()))
        }
        Record::Registered(index) => ("RegisterBroker", broker("metadata.registered", index)),
        Record::Fenced { broker: index, .. } => ("BrokerChange", broker("metadata.fenced", index)),
        Record::Unfenced(index) => ("BrokerChange", broker("metadata.unfenced", index)),
        Record::Stopping(index) => ("BrokerChange", broker("metadata.stopping", index)),
        Record::Created(partition, state) => (
            "Partition",
            format!("{} {}", label(*partition), differences(&PartitionState::default(), state)),
        ),
        Record::Changed(change) => (
            "PartitionChange",
            format!("{} {}", label(change.partition), differences(&change.before, &change.after)),
        ),
    }
}

/// As in Kafka, a record holds only the fields that change.
fn differences(before: &PartitionState, after: &PartitionState) -> String {
    let list = |brokers: &[BrokerIndex]| {
        brokers.iter().map(|it| (it + 1).to_string()).collect::<Vec<_>>().join(",")
    };
    let fields = |state: &PartitionState| {
        [
            format!("leader={}", state.leader.map_or(-1, |it| it as i64 + 1)),
            format!("isr=[{}]", list(&state.isr)),
            format!("elr=[{}]", list(&state.elr)),
            format!("replicas=[{}]", list(&state.replicas)),
        ]
    };
    let changed = fields(after).into_iter().zip(fields(before)).filter(|(new, old)| new != old);
    changed.map(|(new, _)| new).collect::<Vec<_>>().join(" ")
}
