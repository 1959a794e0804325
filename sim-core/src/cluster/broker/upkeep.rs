//! The periodic work on logs: retention, the cleaner, and the markers of transactions. Each replica
//! does its own.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::Broker;
use crate::cluster::context::{BrokerTimer, Cx};
use crate::cluster::event::ReplicaEvent;
use crate::cluster::transactions::Outcome;
use crate::log::{Chunk, Content, ReplicaLog};
use crate::partition::Partition;

const MARKER_BYTES: u64 = 78;

impl Broker {
    /// Makes sure of the checks that this log may give work to.
    pub(super) fn watch_log(&self, cx: &mut Cx, partition: Partition) {
        self.replicas.get(&partition).into_iter().for_each(|it| self.watch(cx, partition, &it.log));
    }

    fn watch(&self, cx: &mut Cx, partition: Partition, log: &ReplicaLog) {
        let (topic, node) = (cx.config(partition.topic), &cx.setup.config);
        let limited = topic.retention.is_some() || topic.retention_bytes.is_some();
        if topic.deletes && limited && log.end() > log.start() {
            cx.set_tick(self.alarm(BrokerTimer::Retention), node.retention_check);
        }
        if topic.compacts && log.is_dirty() {
            cx.set_tick(self.alarm(BrokerTimer::Cleaner), node.cleaner_backoff);
        }
    }

    pub(super) fn watch_logs(&self, cx: &mut Cx) {
        for (&partition, replica) in &self.replicas {
            cx.spend_looks(replica.log.segments.len());
            self.watch(cx, partition, &replica.log);
        }
    }

    pub(super) fn check_retention(&mut self, cx: &mut Cx) {
        for (&partition, replica) in &mut self.replicas {
            if let Some(expiry) = replica.log.due_to_expire(cx.config(partition.topic), cx.now()) {
                Rc::make_mut(replica).log.expire(&expiry);
                cx.note_replica(self.index, partition, ReplicaEvent::Expired(expiry));
                cx.commons.touched.push(partition);
            }
        }
        self.watch_logs(cx);
    }

    /// Cleaning takes no time here, so it makes no difference which log goes first.
    pub(super) fn run_cleaner(&mut self, cx: &mut Cx) {
        for (&partition, replica) in &mut self.replicas {
            let (config, transactions) = (cx.config(partition.topic), &cx.commons.transactions);
            if config.compacts
                && replica.log.is_dirty()
                && replica.log.needs_cleaning(config, cx.now())
            {
                let is_aborted = |id| transactions.outcome(id) == Outcome::Aborted;
                let cleaning = Rc::make_mut(replica).log.clean(config, cx.now(), &is_aborted);
                let live = replica.log.segments.iter().filter(|segment| segment.bytes > 0);
                cx.spend_looks(live.map(|segment| segment.chunks.len()).sum());
                cx.note_replica(self.index, partition, ReplicaEvent::Compacted(cleaning));
                cx.commons.touched.push(partition);
            }
        }
        self.watch_logs(cx);
    }

    /// The coordinator keeps trying until each leader has the marker of every decided transaction.
    pub fn write_markers(&mut self, cx: &mut Cx) {
        cx.spend_looks(self.replicas.len());
        for partition in self.led_partitions() {
            for id in self.replicas[&partition].log.producers.unmarked().collect::<Vec<_>>() {
                let outcome = cx.commons.transactions.outcome(id);
                if outcome == Outcome::Open {
                    continue;
                }
                let (commit, at) = (outcome == Outcome::Committed, cx.now());
                let (content, transaction) = (Content::Marker { commit }, Some(id));
                let marker = Chunk {
                    count: 1,
                    bytes: MARKER_BYTES,
                    since: at,
                    at,
                    content,
                    transaction,
                    ..Chunk::default()
                };
                if let Some(end) = self.append(cx, partition, Vec::from([marker])) {
                    cx.note_replica(
                        self.index,
                        partition,
                        ReplicaEvent::Marked { offset: end - 1, commit },
                    );
                }
            }
        }
        self.carry_on(cx);
    }
}
