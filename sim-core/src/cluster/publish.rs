//! Shows consumers and the instruments what the cluster has come to.
//!
//! Consumers' fetches are not messages, so they follow a new leader as soon as it leads.

use alloc::vec::Vec;

use super::context::{Alarm, Cx};
use super::event::{ClusterEvent, Condition, Gauges, Health};
use super::transactions::Outcome;
use super::{Actors, Cluster};
use crate::env::Env;
use crate::log::{Content, ReplicaLog};
use crate::partition::{Partition, TopicIndex};
use crate::scenario::GroupIndex;
use crate::scenario::cluster::Node;
use crate::sort;
use crate::trace::EventId;

/// Something that consumers must act on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum News {
    /// The group has a coordinator again, maybe another one, or has none.
    Coordinator {
        group: GroupIndex,
        serves: bool,
        event: EventId,
    },
    Grown {
        topic: TopicIndex,
    },
    /// The ACLs in force are others than before.
    Acls,
    /// An unclean election has cut the log back to this offset.
    Retracted(Partition, u64),
}

impl Cluster {
    pub(super) fn publish(&mut self, env: &mut Env) {
        let Self { setup, commons, actors, coordinators, acls_shown, news } = self;
        let cx = &mut Cx { env, setup, commons };
        if core::mem::take(&mut cx.commons.stirred) {
            grow_topics(cx, actors, news);
            let replicas: usize = actors.brokers.iter().map(|it| it.replicas.len()).sum();
            cx.spend_looks(replicas + cx.commons.committed.image.partitions.total());
            let acls = cx.commons.committed.image.acls.len();
            if setup.access.authorizer.is_some() && acls_shown.replace(acls) != Some(acls) {
                news.push(News::Acls);
            }
            for (partition, _) in cx.commons.committed.image.clone().partitions.iter() {
                let health = actors.health(cx, partition);
                cx.commons.meter.partitions.grow(
                    partition.topic,
                    partition.number + 1,
                    Default::default,
                );
                if !setup.is_internal(partition) {
                    report_health(cx, partition, health);
                    continue;
                }
                let (group, broker) = (
                    partition.number as usize,
                    health.leader.filter(|_| health.condition.is_served()),
                );
                if core::mem::replace(&mut coordinators[group], broker) != broker {
                    let event = cx.note(ClusterEvent::Coordinator(group, broker));
                    news.push(News::Coordinator { group, serves: broker.is_some(), event });
                }
            }
            report_gauges(cx, actors.gauges(cx));
            if !cx.commons.transactions.outcomes.is_empty() {
                cx.set_by(Alarm::Markers, cx.now() + cx.env.network.round_trip());
            }
        }
        let touched = sort::distinct(core::mem::take(&mut cx.commons.touched));
        for partition in
            touched.into_iter().filter(|&it| !setup.is_internal(it) && !coordinators.is_empty())
        {
            let leader = cx.commons.committed.image.partitions[partition].leader;
            let replica = leader.and_then(|leader| actors.brokers[leader].replicas.get(&partition));
            if let Some(replica) = replica.filter(|replica| replica.leadership().is_some()) {
                show_log(cx, partition, &replica.log, news);
            }
        }
        // Every idle consumer will now look over its partitions.
        if cx.env.logs.disturbed {
            cx.spend_looks(cx.env.meters.iter().map(|meter| meter.lanes.count()).sum());
        }
    }
}

impl Actors {
    fn health(&self, cx: &Cx, partition: Partition) -> Health {
        let state = &cx.commons.committed.image.partitions[partition];
        let serves = |leader: usize| {
            cx.commons.links.of(Node::Broker(leader)).serves_clients()
                && self.brokers[leader].leads(partition)
        };
        let condition = match state.leader {
            None => Condition::Offline,
            Some(leader) if !serves(leader) => Condition::Unreachable,
            _ if state.is_under_min_isr(cx.config(partition.topic).min_isr) => {
                Condition::UnderMinIsr
            }
            _ if state.is_under_replicated() => Condition::UnderReplicated,
            _ => Condition::InSync,
        };
        Health { leader: state.leader, condition }
    }

    /// A dead leader reports nothing, so its partitions are in no gauge until it is fenced.
    fn gauges(&self, cx: &Cx) -> Gauges {
        let mut gauges = Gauges::default();
        let replicas = self.brokers.iter().flat_map(|broker| &broker.replicas);
        for (partition, replica) in replicas
            .filter(|(it, replica)| replica.leadership().is_some() && !cx.setup.is_internal(**it))
        {
            gauges.under_replicated += u64::from(replica.state.is_under_replicated());
            gauges.under_min_isr +=
                u64::from(replica.state.is_under_min_isr(cx.config(partition.topic).min_isr));
        }
        let partitions = cx.commons.committed.image.partitions.iter();
        gauges.offline_partitions = partitions
            .filter(|(it, state)| state.leader.is_none() && !cx.setup.is_internal(*it))
            .count() as u64;
        gauges.active_controllers =
            self.controllers.iter().filter(|it| it.is_active()).count() as u64;
        gauges
    }
}

fn grow_topics(cx: &mut Cx, actors: &mut Actors, news: &mut Vec<News>) {
    for topic in 0..cx.setup.topics.len() {
        let partitions = cx.commons.committed.image.partitions.count(topic);
        if partitions > cx.env.logs.partition_counts()[topic] {
            cx.env.logs.grow(topic, partitions, cx.env.now);
            actors.traffic.restart(cx, topic, None, Some(partitions));
            news.push(News::Grown { topic });
        }
    }
}

fn report_health(cx: &mut Cx, partition: Partition, health: Health) {
    let meter = &mut cx.commons.meter.partitions[partition];
    if meter.health == Some(health) {
        return;
    }
    meter.change(health, cx.env.now);
    cx.commons.touched.push(partition);
    let (cause, offline) = (cx.env.tracer.cause, !health.condition.is_served());
    cx.record(ClusterEvent::Health(partition, health));
    if cx
        .env
        .logs
        .window_mut(partition)
        .is_some_and(|it| core::mem::replace(&mut it.offline, offline) != offline)
    {
        (0..cx.env.meters.len())
            .for_each(|group| cx.env.lanes(group).set_offline(partition, offline));
        cx.env.logs.disturbed = true;
    }
    cx.env.tracer.cause = cause;
}

fn report_gauges(cx: &mut Cx, gauges: Gauges) {
    let (meter, now) = (&mut cx.commons.meter, cx.env.now);
    if core::mem::replace(&mut meter.summary.gauges, gauges) == gauges {
        return;
    }
    let peaks = &mut meter.summary.peaks;
    peaks.under_replicated = peaks.under_replicated.max(gauges.under_replicated);
    peaks.under_min_isr = peaks.under_min_isr.max(gauges.under_min_isr);
    peaks.offline_partitions = peaks.offline_partitions.max(gauges.offline_partitions);
    meter.summary.without_controller += now - meter.without_controller_since.unwrap_or(now);
    meter.without_controller_since = (gauges.active_controllers == 0).then_some(now);
    cx.note(ClusterEvent::Gauges(gauges));
}

/// A new leader's high watermark trails its predecessor's, and consumers just wait for it.
fn show_log(cx: &mut Cx, partition: Partition, log: &ReplicaLog, news: &mut Vec<News>) {
    let (logs, now) = (&mut cx.env.logs, cx.env.now);
    if log.end() < logs.end(partition, now) {
        logs.retract(partition, log.end());
        news.push(News::Retracted(partition, log.end()));
    }
    let shown = logs.end(partition, now);
    logs.reveal(partition, log.start().saturating_sub(shown), Default::default(), now);
    let from = shown.max(log.start());
    let committed =
        || log.chunks_from(from).take_while(|chunk| chunk.offset.max(from) < log.high_watermark);
    for chunk in committed() {
        logs.reveal(
            partition,
            chunk.end().min(log.high_watermark) - chunk.offset.max(from),
            chunk.flaw,
            now,
        );
    }
    let Some(window) = logs.window_mut(partition) else { return };
    let recleaned = core::mem::replace(&mut window.cleaned, log.cleaned) != log.cleaned;
    let cleaned = log.chunks_from(0).take_while(|chunk| recleaned && chunk.offset < log.cleaned);
    let walked = cleaned.clone().count();
    for chunk in cleaned
        .chain(committed())
        .filter(|it| it.removed || matches!(it.content, Content::Marker { .. }))
    {
        window.holes.insert(chunk.offsets(), &mut drop);
    }
    let (settled, stable) = (window.last_stable, log.last_stable().max(window.last_stable));
    for chunk in log.chunks_from(settled).take_while(|chunk| chunk.offset < stable) {
        if chunk
            .transaction
            .is_some_and(|id| cx.commons.transactions.outcome(id) == Outcome::Aborted)
        {
            window.aborted.insert(chunk.offsets(), &mut drop);
        }
    }
    (window.start, window.last_stable) = (window.start.max(log.start()), stable);
    logs.disturbed = true;
    cx.spend_looks(walked);
}
