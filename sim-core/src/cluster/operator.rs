//! Whoever runs the cluster: they ask things of the controller, and restart nodes in turn.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::Actors;
use super::context::{Alarm, Cx};
use super::event::ClusterEvent;
use super::upgrade::permitted;
use super::view::{Life, QuorumRole};
use crate::scenario::cluster::{Admin, Node, NodeRoll, Release};
use crate::time::Time;
use crate::trace::EventId;

/// How often a roll that waits looks at the metrics.
const LOOK_INTERVAL: Time = Time::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(super) struct Operator {
    requests: Vec<Request>,
    /// The first is under way, and the others wait for it.
    rolls: VecDeque<Roll>,
}

/// It is asked again until it is committed.
#[derive(Clone, Debug)]
struct Request {
    admin: Admin,
    event: EventId,
    /// The quorum's epoch in which it was taken, and the offset that settles it.
    taken: Option<(u32, u64)>,
}

#[derive(Clone, Debug)]
struct Roll {
    plan: NodeRoll,
    event: EventId,
    /// The first is being restarted.
    nodes: VecDeque<Node>,
    next: RollStep,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum RollStep {
    Stop,
    AwaitExit,
    Start,
    AwaitHealth,
}

impl Actors {
    pub(super) fn ask(&mut self, cx: &mut Cx, admin: Admin) {
        let event = cx.record(ClusterEvent::Asked(admin.clone()));
        self.operator.requests.push(Request { admin, event, taken: None });
        cx.commons.stirred = true;
    }

    pub(super) fn submit_requests(&mut self, cx: &mut Cx) {
        let cause = cx.env.tracer.cause;
        let Some((active, epoch)) = cx.commons.active else { return };
        if cx.commons.links.of(Node::Controller(active)).is_frozen() {
            return;
        }
        self.operator.requests.retain_mut(|request| {
            if request.taken.is_some_and(|(old, _)| old >= epoch) {
                return true;
            }
            cx.env.tracer.cause = Some(request.event);
            if let Admin::SetVersion(version) = request.admin
                && !permitted(cx, self.upgrade.check_metadata_version(cx, version))
            {
                return false;
            }
            let offset = self.controllers[active].administer(cx, &request.admin);
            request.taken = offset.map(|offset| (epoch, offset));
            true
        });
        let committed = &cx.commons.committed;
        self.operator.requests.retain(|it| {
            it.taken.is_none_or(|taken| taken.0 != committed.epoch || taken.1 > committed.offset)
        });
        cx.env.tracer.cause = cause;
    }

    /// A roll covers the nodes that run when it is asked for.
    pub(super) fn begin_roll(&mut self, cx: &mut Cx, plan: NodeRoll) {
        let event = cx.record(ClusterEvent::RollBegan(plan));
        let covered = |node: &Node| match node {
            Node::Broker(_) => !plan.controllers,
            Node::Controller(_) => plan.controllers,
            Node::Producer(_) => false,
        };
        let nodes = cx
            .setup
            .nodes()
            .filter(covered)
            .filter(|&node| cx.commons.links.of(node).life == Life::Running);
        self.operator.rolls.push_back(Roll {
            plan,
            event,
            nodes: nodes.collect(),
            next: RollStep::Stop,
        });
        if self.operator.rolls.len() == 1 {
            self.advance_roll(cx);
        }
    }

    pub(super) fn notice_exit(&mut self, cx: &mut Cx) {
        if self.operator.rolls.front().is_some_and(|roll| roll.next == RollStep::AwaitExit) {
            cx.set_by(Alarm::Roll, cx.now());
        }
    }

    pub(super) fn advance_roll(&mut self, cx: &mut Cx) {
        while self.step_roll(cx) {
            self.operator.rolls.pop_front();
        }
    }

    /// Takes the first roll's next step, and says whether that roll is over.
    fn step_roll(&mut self, cx: &mut Cx) -> bool {
        let Some(&Roll { plan, event, ref nodes, next }) = self.operator.rolls.front() else {
            return false;
        };
        cx.env.tracer.cause = Some(event);
        let Some(&node) = nodes.front() else {
            cx.record(ClusterEvent::RollEnded);
            return true;
        };
        // Things may have changed since the roll began, and again while this node was down.
        if matches!(next, RollStep::Stop | RollStep::Start) && !self.may_roll(cx, plan) {
            if next == RollStep::Start {
                self.start(cx, node);
            }
            return true;
        }
        let (step, wait) = match next {
            RollStep::Stop => {
                if plan.kill {
                    self.crash(cx, node)
                } else {
                    self.stop(cx, node)
                }
                (RollStep::AwaitExit, Time::ZERO)
            }
            RollStep::AwaitExit if cx.commons.links.of(node).life == Life::Stopping => {
                (next, LOOK_INTERVAL)
            }
            RollStep::AwaitExit => (RollStep::Start, plan.down),
            RollStep::Start => {
                cx.commons.meter.summary.restarts += 1;
                self.upgrade.install(cx, node, plan);
                self.start(cx, node);
                (RollStep::AwaitHealth, LOOK_INTERVAL * plan.wait.into())
            }
            RollStep::AwaitHealth if plan.wait && !self.is_back(cx, node) => (next, LOOK_INTERVAL),
            RollStep::AwaitHealth => {
                let nodes = &mut self.operator.rolls[0].nodes;
                nodes.pop_front();
                (RollStep::Stop, if nodes.is_empty() { Time::ZERO } else { plan.gap })
            }
        };
        self.operator.rolls[0].next = step;
        cx.set(Alarm::Roll, cx.now() + wait);
        false
    }

    /// A metadata version that a controller has taken counts, even before it is committed.
    fn may_roll(&self, cx: &mut Cx, plan: NodeRoll) -> bool {
        let coming = self.operator.requests.iter().filter_map(|request| match request.admin {
            Admin::SetVersion(version) => request.taken.and(Some(version)),
            _ => None,
        });
        let metadata = coming.fold(cx.commons.committed.image.version, Release::max);
        permitted(cx, self.upgrade.check_roll(cx, plan, metadata))
    }

    fn is_back(&self, cx: &Cx, node: Node) -> bool {
        let (gauges, presence) = (cx.commons.meter.summary.gauges, cx.commons.links.of(node));
        let serves = match node {
            Node::Controller(index) => {
                matches!(
                    self.controllers[index].view(cx.now(), None).role,
                    QuorumRole::Follower(_) | QuorumRole::Leader { .. }
                )
            }
            _ => presence.listening,
        };
        serves
            && gauges.under_replicated + gauges.offline_partitions == 0
            && gauges.active_controllers == 1
    }
}
