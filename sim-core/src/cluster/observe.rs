//! Reads figures and views off the cluster, without changing it.

use alloc::vec::Vec;

use super::Cluster;
use super::context::{Alarm, ControllerTimer};
use super::event::{Condition, Health};
use super::message::RequestTimes;
use super::summary::{BrokerSummary, ClusterSummary, PartitionSummary, ProducerSummary};
use super::view::{BrokerView, ClusterView, NodeView, ReplicaView, ReplicasView};
use crate::log::{Content, ReplicaLog};
use crate::partition::Partition;
use crate::scenario::Scenario;
use crate::scenario::cluster::{BrokerIndex, Node};
use crate::time::Time;

fn mean((count, sums): (u64, RequestTimes)) -> RequestTimes {
    sums.map(|sum| Time(sum.0.checked_div(count).unwrap_or(0)))
}

impl Cluster {
    pub fn view(&self, now: Time) -> ClusterView {
        let (setup, commons) = (&self.setup, &self.commons);
        let node = |node| NodeView {
            life: commons.links.of(node).life,
            faults: commons.links.of(node).faults.clone(),
        };
        let election = |index| {
            commons.timers.get(&Alarm::Controller(index, ControllerTimer::Election))?.deadline()
        };
        let controllers = self.actors.controllers.iter().enumerate();
        ClusterView {
            nodes: setup.nodes().map(node).collect(),
            brokers: (0..setup.all_brokers).map(|index| self.broker_view(index, now)).collect(),
            controllers: controllers.map(|(index, it)| it.view(now, election(index))).collect(),
            producers: self
                .actors
                .producers
                .iter()
                .zip(&setup.producers)
                .map(|(it, own)| it.view(own, now))
                .collect(),
            metadata: commons.committed.clone(),
            partitions: self
                .partitions()
                .map(|partition| self.replicas_view(partition, now))
                .collect(),
            coordinators: self.coordinators.clone(),
            transactions: commons.transactions.outcomes.clone(),
            quotas: self.actors.brokers.iter().flat_map(|it| it.quota_views(now)).collect(),
            upgrade: self.actors.upgrade.view(commons.committed.offset),
        }
    }

    fn partitions(&self) -> impl Iterator<Item = Partition> {
        let all = self.commons.committed.image.partitions.iter().map(|(partition, _)| partition);
        all.filter(|&partition| !self.setup.is_internal(partition))
    }

    fn broker_view(&self, index: BrokerIndex, now: Time) -> BrokerView {
        let (broker, links, config) =
            (&self.actors.brokers[index], &self.commons.links, &self.setup.config);
        let unfenced = self.commons.committed.image.brokers[index].is_some_and(|it| !it.fenced);
        let last_beat = links.of(Node::Broker(index)).next_tick(config.heartbeat_interval, now);
        let steady = last_beat + config.session_timeout - config.heartbeat_interval;
        let deadline = |(active, _): (usize, u32)| {
            self.actors.controllers[active].session_deadline(index).unwrap_or(steady)
        };
        BrokerView {
            metadata_offset: broker.memory.metadata.as_ref().map(|entry| entry.offset),
            controller: broker.controller(),
            is_heard: broker
                .controller()
                .is_some_and(|it| links.connects(Node::Broker(index), Node::Controller(it))),
            session_left: self
                .commons
                .active
                .filter(|_| unfenced)
                .map(|active| deadline(active) - now),
            backlog: broker.memory.server.backlog(),
        }
    }

    fn replicas_view(&self, partition: Partition, now: Time) -> ReplicasView {
        let state = self.commons.committed.image.partitions[partition].clone();
        let replica = |broker: BrokerIndex| self.actors.brokers[broker].replicas.get(&partition);
        let leader = state.leader.and_then(replica);
        let lag_time_left = |broker| {
            let followers = &leader?.leadership()?.followers;
            let follower =
                followers.iter().find(|it| it.broker == broker && state.isr.contains(&broker))?;
            let caught_up =
                follower.caught_up.filter(|_| follower.end != leader.map(|it| it.log.end()))?;
            Some(caught_up + self.setup.config.replica_lag - now)
        };
        let view = |broker| {
            let (log, leads) =
                (replica(broker)?.log.clone(), replica(broker)?.leadership().is_some());
            Some(ReplicaView { broker, log, leads, lag_time_left: lag_time_left(broker) })
        };
        let replicas =
            crate::sort::distinct(state.replicas.clone()).into_iter().filter_map(view).collect();
        let health = self.commons.meter.partitions[partition].health;
        ReplicasView {
            partition,
            state,
            health: health.unwrap_or(Health { leader: None, condition: Condition::Offline }),
            replicas,
        }
    }

    pub fn summary(&self, scenario: &Scenario, now: Time) -> ClusterSummary {
        let meter = &self.commons.meter;
        let views: Vec<_> =
            self.partitions().map(|partition| self.replicas_view(partition, now)).collect();
        let mut all = (0, RequestTimes::default());
        for (count, sums) in &meter.requests {
            all.0 += count;
            all.1.iter_mut().zip(sums).for_each(|(all, &sum)| *all += sum);
        }
        ClusterSummary {
            controller_epoch: self.commons.committed.epoch,
            without_controller: meter.summary.without_controller
                + (now - meter.without_controller_since.unwrap_or(now)),
            request_time: mean(all),
            brokers: self.broker_summaries(&views),
            partitions: views
                .iter()
                .map(|view| self.partition_summary(scenario, view, now))
                .collect(),
            producers: (0..meter.producers.len())
                .map(|index| self.producer_summary(index, &views, now))
                .collect(),
            ..meter.summary.clone()
        }
    }

    fn broker_summaries(&self, views: &[ReplicasView]) -> Vec<BrokerSummary> {
        let summary = |(index, &requests): (usize, &(u64, RequestTimes))| BrokerSummary {
            name: self.setup.node_name(Node::Broker(index)),
            requests: requests.0,
            request_time: mean(requests),
            ..BrokerSummary::default()
        };
        let mut brokers: Vec<_> =
            self.commons.meter.requests.iter().enumerate().map(summary).collect();
        for view in views {
            view.state.leader.into_iter().for_each(|leader| brokers[leader].leaders += 1);
            view.state.replicas.iter().for_each(|&broker| brokers[broker].replicas += 1);
            for replica in &view.replicas {
                brokers[replica.broker].bytes =
                    brokers[replica.broker].bytes.saturating_add(replica.log.bytes());
            }
        }
        brokers
    }

    fn partition_summary(
        &self,
        scenario: &Scenario,
        view: &ReplicasView,
        now: Time,
    ) -> PartitionSummary {
        let (meter, state) = (&self.commons.meter.partitions[view.partition], &view.state);
        let empty = ReplicaLog::starting_at(0, Default::default());
        let log = view.foremost().map_or(&empty, |replica| &replica.log);
        let kept = || {
            log.chunks_from(0)
                .filter(|it| !it.removed && !matches!(it.content, Content::Marker { .. }))
        };
        PartitionSummary {
            name: scenario.partition_name(view.partition),
            leader: state.leader,
            leader_epoch: state.leader_epoch,
            replicas: state.replicas.clone(),
            isr: state.isr.clone(),
            elr: state.elr.clone(),
            log_start: log.start(),
            last_stable: log.last_stable(),
            high_watermark: log.high_watermark,
            log_end: log.end(),
            offsets: kept()
                .filter(|it| matches!(it.content, Content::Keyed { listed: true, .. }))
                .map(|it| it.offset)
                .collect(),
            records: kept().map(|chunk| chunk.count).sum(),
            segments: log.segments.len() as u64,
            bytes: log.bytes(),
            truncated: meter.truncated,
            spent: meter.spent(now),
        }
    }

    /// An offline partition adds nothing, since nobody knows yet which log will lead.
    fn producer_summary(&self, index: usize, views: &[ReplicasView], now: Time) -> ProducerSummary {
        let own = &self.setup.producers[index];
        let written = views.iter().filter(|view| view.partition.topic == own.topic);
        let logs = written
            .filter_map(|view| Some((view.partition.number, &view.on(view.state.leader?)?.log)));
        ProducerSummary {
            name: own.name.clone(),
            ..self.commons.meter.producers[index].report(index, logs, now)
        }
    }
}
