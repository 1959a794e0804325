//! The active controller's decisions about partitions (`ReplicationControlManager`).

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::election::{self, Wish};
use super::{Controller, placement};
use crate::cluster::context::{ControllerTimer, Cx};
use crate::cluster::message::{ErrorCode, Proposal};
use crate::cluster::metadata::{Image, PartitionState, Record};
use crate::partition::{Partition, TopicIndex};
use crate::scenario::cluster::{Admin, BrokerIndex, ClusterSetup};

type Edit<'a> = &'a dyn Fn(&mut PartitionState);

fn change(
    image: &mut Image,
    setup: &ClusterSetup,
    records: &mut Vec<Record>,
    partition: Partition,
    wish: Wish,
    edit: Edit,
) {
    if let Some(change) = election::change(image, setup, partition, wish, edit) {
        image.partitions[partition] = change.after.clone();
        records.push(Record::Changed(change));
    }
}

pub(super) fn change_all(
    image: &mut Image,
    setup: &ClusterSetup,
    records: &mut Vec<Record>,
    wish: Wish,
    concerned: &dyn Fn(&PartitionState) -> bool,
    edit: Edit,
) {
    let chosen = image.partitions.iter().filter(|(_, state)| concerned(state));
    for partition in chosen.map(|(partition, _)| partition).collect::<Vec<_>>() {
        change(image, setup, records, partition, wish, edit);
    }
}

pub(super) fn drop_from_isrs(
    image: &mut Image,
    setup: &ClusterSetup,
    records: &mut Vec<Record>,
    broker: BrokerIndex,
) {
    change_all(
        image,
        setup,
        records,
        Wish::Online,
        &|state| state.isr.contains(&broker),
        &|state| {
            state.isr.retain(|&other| other != broker);
        },
    );
}

fn could_return(state: &PartitionState) -> bool {
    state
        .replicas
        .first()
        .is_some_and(|first| state.leader != Some(*first) && state.isr.contains(first))
}

impl Controller {
    pub(super) fn alter(
        &mut self,
        cx: &mut Cx,
        leader: BrokerIndex,
        proposals: &[Proposal],
    ) -> Vec<(Partition, Option<ErrorCode>)> {
        let (setup, mut results) = (cx.setup, Vec::new());
        self.write(cx, &mut |image, records| {
            for Proposal { partition, leader_epoch, partition_epoch, isr, adds } in proposals {
                let state = &image.partitions[*partition];
                let error = if state.leader_epoch != *leader_epoch || state.leader != Some(leader) {
                    Some(ErrorCode::FencedLeaderEpoch)
                } else if state.epoch != *partition_epoch {
                    Some(ErrorCode::InvalidUpdateVersion)
                } else if adds.is_some_and(|(broker, epoch)| !image.is_eligible(broker, epoch)) {
                    Some(ErrorCode::IneligibleReplica)
                } else {
                    change(image, setup, records, *partition, Wish::Online, &|state| {
                        state.isr.clone_from(isr)
                    });
                    None
                };
                results.push((*partition, error));
            }
        });
        results
    }

    pub(super) fn watch_imbalance(&self, cx: &mut Cx) {
        let imbalanced = || self.last.image.partitions.iter().any(|(_, state)| could_return(state));
        if let Some(period) = cx.setup.config.leader_rebalance.filter(|_| imbalanced()) {
            cx.set_tick(self.alarm(ControllerTimer::Imbalance), period);
        }
    }

    pub(super) fn restore_preferred_leaders(&mut self, cx: &mut Cx) {
        let setup = cx.setup;
        if self.is_active() {
            self.write(cx, &mut |image, records| {
                change_all(image, setup, records, Wish::Preferred, &could_return, &|_| {})
            });
        }
    }

    /// Gives the offset at which the request's effect is committed, unless it cannot be met now.
    /// Asking twice does no harm.
    pub fn administer(&mut self, cx: &mut Cx, request: &Admin) -> Option<u64> {
        let (setup, mut met) = (cx.setup, true);
        self.write(cx, &mut |image, records| match *request {
            Admin::Grow { topic, partitions } => {
                met = grow(image, setup, records, topic, partitions)
            }
            Admin::AddAcl(number) => {
                records.extend(enact(&mut image.acls, number).map(Record::Acl))
            }
            Admin::SetQuota(number) => {
                records.extend(enact(&mut image.quotas, number).map(Record::Quota))
            }
            Admin::SetVersion(version) => {
                let changes = core::mem::replace(&mut image.version, version) != version;
                records.extend(changes.then_some(Record::Version(version)));
            }
            Admin::Elect { topic, partition: only, unclean } => {
                let wish = if unclean { Wish::Unclean } else { Wish::Preferred };
                for number in (0..image.partitions.count(topic))
                    .filter(|&it| only.is_none_or(|only| only == it))
                {
                    change(image, setup, records, Partition { topic, number }, wish, &|_| {});
                }
            }
            Admin::Reassign { topic, ref placement, throttle } => {
                met = placement.len() <= image.partitions.count(topic) as usize
                    && placement.iter().flatten().all(|&broker| image.brokers[broker].is_some());
                for (number, target) in (0..).zip(placement).filter(|_| met) {
                    let edit =
                        |state: &mut PartitionState| election::reassign(state, target, throttle);
                    change(image, setup, records, Partition { topic, number }, Wish::Online, &edit);
                }
            }
        });
        met.then_some(self.last.offset)
    }
}

/// Gives the rule's number back, unless it was in force already.
fn enact(in_force: &mut Rc<[usize]>, number: usize) -> Option<usize> {
    (!in_force.contains(&number)).then(|| {
        *in_force = in_force.iter().copied().chain([number]).collect();
        number
    })
}

fn grow(
    image: &mut Image,
    setup: &ClusterSetup,
    records: &mut Vec<Record>,
    topic: TopicIndex,
    partitions: u32,
) -> bool {
    let placed =
        image.partitions.iter().filter(|(partition, _)| !setup.is_internal(*partition)).count();
    for (nth, number) in (placed..).zip(image.partitions.count(topic)..partitions) {
        let replicas = placement::place(image, setup, nth, setup.topics[topic].replicas);
        let Some(state) = placement::new_partition(image, replicas).map(Rc::new) else {
            return false;
        };
        image.partitions.grow(topic, number + 1, || state.clone());
        records.push(Record::Created(Partition { topic, number }, state));
    }
    true
}
