//! What a whole trace says of its cluster, gathered once.

use std::collections::BTreeMap;
use std::ops::Range;

use partiscope_sim::cluster::event::{ClusterEvent, Health};
use partiscope_sim::cluster::metadata::Record;
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::cluster::{BrokerIndex, ClusterSetup, Node};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, What};

#[derive(Debug, Default)]
pub struct Chronicle {
    /// Each of the scenario's partitions, with every change in its health.
    health: BTreeMap<Partition, Vec<(Time, Health)>>,
    leaders: BTreeMap<(Partition, u32), BrokerIndex>,
    /// The nodes that ever send or receive a message, in the order of [`ClusterSetup::nodes`].
    pub speakers: Vec<Node>,
    end: Time,
}

impl Chronicle {
    pub fn new(setup: &ClusterSetup, events: &[Event], end: Time) -> Self {
        let mut chronicle = Self { end, ..Self::default() };
        let mut speaks = vec![false; setup.nodes().count()];
        for event in events {
            let What::Cluster(what) = &event.what else { continue };
            match **what {
                ClusterEvent::Health(partition, health) if !setup.is_internal(partition) => {
                    chronicle.health.entry(partition).or_default().push((event.at, health));
                    if let Some(leader) = health.leader {
                        chronicle.leaders.entry((partition, 0)).or_insert(leader);
                    }
                }
                ClusterEvent::Committed { record: Record::Changed(ref change), .. } => {
                    let epoch = (change.partition, change.after.leader_epoch);
                    chronicle.leaders.extend(change.after.leader.map(|leader| (epoch, leader)));
                }
                // The quorum's fetches would bring in controllers that do nothing else.
                ClusterEvent::Message { ref envelope, .. }
                    if envelope.body.api() != "QuorumFetch" =>
                {
                    speaks[setup.place(envelope.from)] = true;
                    speaks[setup.place(envelope.to)] = true;
                }
                _ => {}
            }
        }
        chronicle.speakers = setup.nodes().filter(|&node| speaks[setup.place(node)]).collect();
        chronicle
    }

    /// Every partition that ever exists, in order.
    pub fn partitions(&self) -> impl ExactSizeIterator<Item = Partition> + Clone {
        self.health.keys().copied()
    }

    /// A partition's health through the run. What lasted no time is left out.
    pub fn spans(&self, partition: Partition) -> impl Iterator<Item = (Range<Time>, Health)> {
        let changes = self.health.get(&partition).map_or(&[][..], Vec::as_slice);
        let ends = changes.iter().skip(1).map(|next| next.0).chain([self.end]);
        let spans = changes.iter().zip(ends).map(|(&(from, health), until)| (from..until, health));
        spans.filter(|(time, _)| !time.is_empty())
    }

    pub fn all_spans(&self) -> impl Iterator<Item = (Range<Time>, Health)> {
        self.partitions().flat_map(|partition| self.spans(partition))
    }

    /// Who led a partition in a leader epoch, and so wrote that epoch's records.
    pub fn leader_in(&self, partition: Partition, epoch: u32) -> Option<BrokerIndex> {
        self.leaders.get(&(partition, epoch)).copied()
    }
}
