//! What a cluster's run shows, in the same terms whether it was recorded or simulated.

use std::collections::BTreeMap;

use partiscope_sim::cluster::metadata::PartitionState;
use partiscope_sim::cluster::summary::{ClusterSummary, ProducerSummary};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::cluster::BrokerIndex;
use partiscope_sim::time::Time;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Each partition's leader, ISR and the rest, from 0:00 on.
    pub states: BTreeMap<Partition, Vec<(Time, PartitionState)>>,
    /// The changes after 0:00, in Kafka's own terms.
    pub changes: BTreeMap<Track, Vec<(Time, String)>>,
    /// The leader's offsets after each change, which start at 0. They stand while it is down.
    pub offsets: BTreeMap<Partition, Vec<(Time, Offsets)>>,
    /// The log end of each replica whose broker is running at the end.
    pub ends: BTreeMap<(Partition, BrokerIndex), u64>,
    pub summary: ClusterSummary,
}

/// Something that changes now and then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Track {
    /// A controller is elected. Which one is a matter of chance.
    Quorum,
    /// `fenced`, `unfenced` or `stopping`.
    Broker(BrokerIndex),
    /// The leader and its epoch, the ISR, the ELR and the replicas.
    State(Partition),
    /// The offsets that compaction has taken from the leader's log.
    Gaps(Partition),
}

/// In the order of [`Mark::ALL`].
pub type Offsets = [u64; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    LogStart,
    LastStable,
    HighWatermark,
    LogEnd,
}

impl Mark {
    pub const ALL: [Self; 4] =
        [Self::LogStart, Self::LastStable, Self::HighWatermark, Self::LogEnd];

    /// As in the summary.
    pub fn name(self) -> &'static str {
        ["log_start", "last_stable", "high_watermark", "log_end"][self as usize]
    }
}

/// What became of a producer's records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    Acknowledged,
    Failed,
    Lost,
    Duplicated,
    Reordered,
}

impl Figure {
    pub const ALL: [Self; 5] =
        [Self::Acknowledged, Self::Failed, Self::Lost, Self::Duplicated, Self::Reordered];

    /// As in the summary.
    pub fn name(self) -> &'static str {
        ["acknowledged", "failed", "acknowledged_lost", "duplicated", "reordered"][self as usize]
    }

    pub(super) fn of(self, it: &ProducerSummary) -> u64 {
        [it.acknowledged, it.failed, it.acknowledged_lost, it.duplicated, it.reordered]
            [self as usize]
    }
}

/// Such as `1,2,3`, or a dash for none.
pub(super) fn list(numbers: impl IntoIterator<Item = u64>) -> String {
    let words: Vec<_> = numbers.into_iter().map(|number| number.to_string()).collect();
    if words.is_empty() { "-".into() } else { words.join(",") }
}

impl History {
    /// Brokers as Kafka numbers them.
    pub fn brokers(indexes: &[BrokerIndex]) -> String {
        list(indexes.iter().map(|&index| index as u64 + 1))
    }

    /// The partition's offsets at an instant.
    pub fn offsets_at(&self, partition: Partition, at: Time) -> Offsets {
        let all = self.offsets.get(&partition).map_or(&[][..], Vec::as_slice);
        all[..all.partition_point(|&(since, _)| since <= at)].last().map_or([0; 4], |last| last.1)
    }

    pub(super) fn leader(&self, partition: Partition) -> Option<BrokerIndex> {
        self.states.get(&partition)?.last()?.1.leader
    }

    pub(super) fn note_state(&mut self, at: Time, partition: Partition, state: &PartitionState) {
        let states = self.states.entry(partition).or_default();
        let before = states.last().map(|(_, before)| describe(before));
        if before != Some(describe(state)) {
            states.push((at, state.clone()));
            if before.is_some() {
                self.changes
                    .entry(Track::State(partition))
                    .or_default()
                    .push((at, describe(state)));
            }
        }
    }

    pub(super) fn note_election(&mut self, at: Time) {
        self.changes.entry(Track::Quorum).or_default().push((at, String::new()));
    }

    pub(super) fn note_standing(&mut self, at: Time, broker: BrokerIndex, standing: &str) {
        self.note(at, Track::Broker(broker), standing, "unfenced");
    }

    pub(super) fn note_gaps(&mut self, at: Time, partition: Partition, gaps: &str) {
        self.note(at, Track::Gaps(partition), gaps, "-");
    }

    pub(super) fn note_offsets(&mut self, at: Time, partition: Partition, offsets: Offsets) {
        if self.offsets_at(partition, at) != offsets {
            self.offsets.entry(partition).or_default().push((at, offsets));
        }
    }

    fn note(&mut self, at: Time, track: Track, text: &str, at_first: &str) {
        let last = self.changes.get(&track).and_then(|changes| changes.last());
        if last.map_or(at_first, |(_, text)| text) != text {
            self.changes.entry(track).or_default().push((at, text.into()));
        }
    }
}

fn describe(state: &PartitionState) -> String {
    let [leader, isr, elr, replicas] =
        [state.leader.as_slice(), &state.isr, &state.elr, &state.replicas].map(History::brokers);
    format!("leader {leader} epoch {} isr {isr} elr {elr} replicas {replicas}", state.leader_epoch)
}
