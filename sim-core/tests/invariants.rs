//! Each invariant notices a trace that has been tampered with.

use std::rc::Rc;

use partiscope_sim::cluster::event::{ClusterEvent, ReplicaEvent};
use partiscope_sim::cluster::metadata::{PartitionState, Record};
use partiscope_sim::invariants::{Rule, check};
use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::{Body, Message, Request, Response};
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_sim::trace::{Callback, Event, GroupEvent, MemberEvent, Trace, What};

/// B leaves and A takes over, and then two rounds give one of A's partitions to C.
const SCENARIO: &str = "
version = 1
duration = '30s'
topics.t.partitions = 2
groups.g.members = ['A', 'B']
groups.g.config.partition.assignment.strategy = ['cooperative-sticky']
actions = [{ at = '1s', stop = 'B' }, { at = '10s', start = 'C' }]
";

/// A must give one of its partitions to B, under KIP-848.
const HANDOVER: &str = "
version = 1
duration = '30s'
topics.t.partitions = 2
groups.g = { members = ['A'], config.group.protocol = 'consumer' }
actions = [{ at = '1s', start = 'B' }]
";

/// The same, but A is a classic member.
const MIXED_HANDOVER: &str = "
version = 1
duration = '30s'
topics.t.partitions = 2
groups.g = { members = ['A'], member.B.config.group.protocol = 'consumer' }
actions = [{ at = '1s', start = 'B' }]
";

const LAST: Partition = Partition { topic: 0, number: 1 };

#[track_caller]
fn assert_breaks(rule: Rule, tamper: impl FnMut(&mut Event)) {
    assert_breaks_in(SCENARIO, rule, tamper);
}

#[track_caller]
fn assert_breaks_in(text: &str, rule: Rule, tamper: impl FnMut(&mut Event)) {
    let scenario = scenario::read(text).unwrap().variants.remove(0).scenario;
    let mut trace = Trace::clone(&Run::new(scenario.clone(), Options::default()).unwrap().trace);
    assert_eq!(check(&scenario, &trace), Ok(()));
    trace.events.iter_mut().for_each(tamper);
    assert_eq!(check(&scenario, &trace).map_err(|violation| violation.rule), Err(rule));
}

/// Changes the last member's share in one generation.
fn reassign(in_generation: i32, share: &[Partition]) -> impl FnMut(&mut Event) {
    move |event| {
        if let What::Member(_, MemberEvent::Computed { generation, assignments, .. }) =
            &mut event.what
            && *generation == in_generation
        {
            Rc::make_mut(assignments).last_mut().unwrap().1 = share.into();
        }
    }
}

#[test]
fn an_effect_before_its_cause() {
    assert_breaks(Rule::CausesComeFirst, |event| event.cause = Some(3));
}

#[test]
fn an_answer_to_a_request_that_never_arrived() {
    assert_breaks(Rule::OnlyAnswers, |event| {
        if let What::Message { arrives, .. } = &mut event.what {
            *arrives = None;
        }
    });
}

#[test]
fn a_generation_that_does_not_rise() {
    assert_breaks(Rule::LegalTransitions, |event| {
        if let What::Group(_, GroupEvent::Entered { generation, .. }) = &mut event.what {
            *generation = 1;
        }
    });
}

#[test]
fn a_removed_member_that_is_still_served() {
    assert_breaks(Rule::GoneForGood, |event| {
        if let What::Group(_, GroupEvent::Removed(id, _)) = &mut event.what {
            (id.member, id.serial) = (0, 1);
        }
    });
}

#[test]
fn a_partition_with_two_owners() {
    assert_breaks(Rule::OneOwner, reassign(4, &[Partition { number: 0, ..LAST }, LAST]));
}

#[test]
fn a_partition_with_no_owner() {
    assert_breaks(Rule::CompleteAssignment, reassign(4, &[]));
}

#[test]
fn a_handover_in_the_first_round() {
    assert_breaks(Rule::RevokeBeforeHandover, reassign(3, &[LAST]));
}

#[test]
fn an_assignment_that_the_coordinator_changed() {
    assert_breaks(Rule::FaithfulRelay, |event| {
        if let What::Message { message: Message { body, .. }, .. } = &mut event.what
            && let Body::Response(Response::Synced(share)) = body
        {
            *share = Rc::new([]);
        }
    });
}

#[test]
fn a_partition_that_is_assigned_while_it_is_held() {
    assert_breaks(Rule::CallbacksAddUp, |event| {
        if let What::Member(_, MemberEvent::CallbackBegan { callback, .. }) = &mut event.what {
            *callback = Callback::Assigned;
        }
    });
}

#[test]
fn a_newcomer_that_is_given_what_is_still_held() {
    for text in [HANDOVER, MIXED_HANDOVER] {
        assert_breaks_in(text, Rule::OneOwner, |event| {
            if let What::Message { message: Message { header, body }, .. } = &mut event.what
                && let Body::Response(Response::Directed(directions)) = body
                && header.generation == 0
            {
                directions.assignment = Some([LAST].into());
            }
        });
    }
}

#[test]
fn a_handover_that_the_holder_never_acknowledged() {
    for text in [HANDOVER, MIXED_HANDOVER] {
        assert_breaks_in(text, Rule::OneOwner, |event| {
            let What::Message { message: Message { body, .. }, .. } = &mut event.what else {
                return;
            };
            match body {
                Body::Request { request: Request::ConsumerGroupHeartbeat(report), .. } => {
                    report.owned = None
                }
                Body::Request { request: Request::JoinGroup(join), .. } => {
                    Rc::make_mut(join).subscription.owned = vec![LAST]
                }
                _ => {}
            }
        });
    }
}

#[test]
fn a_member_epoch_ahead_of_the_target() {
    assert_breaks_in(HANDOVER, Rule::EpochsInOrder, |event| {
        if let What::Group(_, GroupEvent::Reconciled { epoch, .. }) = &mut event.what {
            *epoch += 1;
        }
    });
}

/// The controller is replaced, and then the leader, twice.
const FAILOVERS: &str = "
version = 1
duration = '1m'
cluster.brokers = 3
topics.t = { partitions = 1, replicas = 3 }
actions = [
  { at = '1s', crash = 'controller-1' },
  { at = '10s', crash = 'broker-1' },
  { at = '30s', crash = 'broker-2' },
]
";

#[track_caller]
fn assert_cluster_breaks(rule: Rule, tamper: impl Fn(&mut ClusterEvent)) {
    assert_breaks_in(FAILOVERS, rule, |event| {
        if let What::Cluster(event) = &mut event.what {
            tamper(Rc::make_mut(event));
        }
    });
}

fn change_states(edit: impl Fn(&mut PartitionState)) -> impl Fn(&mut ClusterEvent) {
    move |event| {
        if let ClusterEvent::Committed { record: Record::Changed(change), .. } = event {
            edit(Rc::make_mut(&mut change.after));
        }
    }
}

#[test]
fn a_cluster_with_two_leaders_a_fork_or_a_fenced_leader_is_noticed() {
    assert_cluster_breaks(Rule::OneLeader, |event| {
        if let ClusterEvent::Replica(.., ReplicaEvent::Leads { leader_epoch }) = event {
            *leader_epoch = 1;
        }
    });
    assert_cluster_breaks(Rule::MetadataIsOneHistory, change_states(|state| state.elr.push(0)));
    assert_cluster_breaks(
        Rule::FitLeaders,
        change_states(|state| (state.leader, state.isr) = (Some(0), vec![0])),
    );
}
