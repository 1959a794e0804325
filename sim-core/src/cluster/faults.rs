//! Starts and ends nodes' processes, and does to them what a scenario asks. Whatever happens to a
//! combined node happens to both of its roles.

use alloc::vec::Vec;

use super::Actors;
use super::context::{Alarm, Cx};
use super::event::{ClusterEvent, NodeEvent};
use super::links::Presence;
use super::view::Life;
use crate::agenda::Wakeup;
use crate::scenario::cluster::{Node, NodeFault};

/// The roles of a node's process, the controller first.
fn process(cx: &Cx, node: Node) -> impl Iterator<Item = Node> + use<> {
    let twin = cx.setup.twin(node);
    twin.map(|twin| twin.max(node)).into_iter().chain([twin.map_or(node, |twin| twin.min(node))])
}

impl Actors {
    /// Changes a node, and tells both ends of every link that this breaks or mends.
    fn change(&mut self, cx: &mut Cx, node: Node, event: NodeEvent, edit: &dyn Fn(&mut Presence)) {
        let peers: Vec<_> =
            cx.setup.nodes().map(|peer| (peer, cx.commons.links.connects(node, peer))).collect();
        cx.spend_looks(peers.len() * cx.commons.links.of(node).faults.len());
        let id = cx.record(ClusterEvent::Node(node, event));
        let presence = cx.commons.links.of_mut(node);
        edit(presence);
        if !matches!(event, NodeEvent::Started | NodeEvent::FaultEnded(_)) {
            presence.trouble = Some(id);
        }
        for (peer, before) in peers.into_iter().filter(|&(peer, _)| peer != node) {
            if cx.commons.links.connects(node, peer) != before {
                for (one, other) in [(node, peer), (peer, node)] {
                    self.tell_of_link(cx, one, other, !before);
                    cx.env.tracer.cause = Some(id);
                }
            }
        }
        cx.commons.stirred = true;
    }

    fn tell_of_link(&mut self, cx: &mut Cx, node: Node, peer: Node, connects: bool) {
        match (node, connects) {
            _ if !cx.commons.links.of(node).life.is_up() => {}
            (Node::Broker(index), true) => self.brokers[index].restored(cx, peer),
            (Node::Broker(index), false) => self.brokers[index].silenced(cx, peer),
            (Node::Controller(index), true) => self.controllers[index].restored(cx, peer),
            (Node::Controller(index), false) => self.controllers[index].silenced(cx, peer),
            (Node::Producer(index), _) => self.producers[index].link_changed(cx, peer, connects),
        }
    }

    pub(super) fn start(&mut self, cx: &mut Cx, node: Node) {
        let leading = process(cx, node).last().unwrap_or(node);
        let presence = cx.commons.links.of_mut(leading);
        presence.restarts = presence.life == Life::Stopping;
        if presence.life.is_up() {
            return;
        }
        for node in process(cx, node) {
            let now = cx.now();
            self.change(cx, node, NodeEvent::Started, &|presence| {
                (presence.life, presence.incarnation) = (Life::Running, presence.incarnation + 1);
                presence.phase = now;
            });
            match node {
                Node::Broker(index) => self.brokers[index].start(cx),
                Node::Controller(index) => self.controllers[index].start(cx),
                Node::Producer(index) => self.producers[index].start(cx),
            }
        }
    }

    /// A combined node's controller goes on until its broker is done.
    pub(super) fn stop(&mut self, cx: &mut Cx, node: Node) {
        let node = process(cx, node).last().unwrap_or(node);
        cx.commons.links.of_mut(node).restarts = false;
        if cx.commons.links.of(node).life != Life::Running {
            return;
        }
        self.change(cx, node, NodeEvent::AskedToStop, &|presence| presence.life = Life::Stopping);
        self.stopping.push(node);
        match node {
            Node::Broker(index) => self.brokers[index].ask_to_stop(cx),
            Node::Producer(index) => self.producers[index].ask_to_stop(cx),
            Node::Controller(_) => {}
        }
    }

    pub(super) fn let_stopping_nodes_exit(&mut self, cx: &mut Cx) {
        for node in self.stopping.clone() {
            let done = match node {
                Node::Broker(index) => self.brokers[index].may_exit(),
                Node::Producer(index) => self.producers[index].may_exit(),
                Node::Controller(_) => true,
            };
            if done && !cx.commons.links.of(node).is_frozen() {
                self.end(cx, node, true);
            }
        }
    }

    pub(super) fn crash(&mut self, cx: &mut Cx, node: Node) {
        if cx.commons.links.of(node).life.is_up() {
            self.end(cx, node, false);
        }
    }

    /// A cut is in the network, and a slow part in the machine, so those outlast the process.
    fn end(&mut self, cx: &mut Cx, node: Node, cleanly: bool) {
        let (event, life) = if cleanly {
            (NodeEvent::Exited, Life::Stopped)
        } else {
            (NodeEvent::Crashed, Life::Crashed)
        };
        let mut restarts = false;
        for node in process(cx, node) {
            match node {
                Node::Broker(index) => self.brokers[index].end(cleanly),
                Node::Controller(index) => self.controllers[index].exit(cx, cleanly),
                Node::Producer(index) => self.producers[index].end(cx),
            }
            restarts |= core::mem::take(&mut cx.commons.links.of_mut(node).restarts);
            self.change(cx, node, event, &|presence| {
                (presence.life, presence.listening) = (life, false);
                presence.faults.retain(|&fault| fault != NodeFault::Freeze);
            });
            cx.commons.timers.retain(|alarm, _| alarm.node() != Some(node));
            self.stopping.retain(|&other| other != node);
            for (_, alarm) in self.held.extract_if(.., |(owner, _)| *owner == node) {
                if let Alarm::Delivery(number) = alarm {
                    cx.commons.links.flights.remove(&number);
                }
            }
        }
        if restarts && cleanly {
            self.start(cx, node);
        }
        self.notice_exit(cx);
    }

    pub(super) fn begin_fault(&mut self, cx: &mut Cx, node: Node, fault: NodeFault) {
        for node in process(cx, node) {
            let applies = match fault {
                NodeFault::Freeze => cx.commons.links.of(node).life.is_up(),
                NodeFault::Isolate(_) => true,
                NodeFault::Slow(..) => matches!(node, Node::Broker(_)),
            };
            if applies {
                self.change(cx, node, NodeEvent::FaultBegan(fault), &|presence| {
                    presence.faults.push(fault)
                });
            }
        }
    }

    pub(super) fn end_fault(&mut self, cx: &mut Cx, node: Node, fault: NodeFault) {
        for node in process(cx, node) {
            let Some(place) =
                cx.commons.links.of(node).faults.iter().position(|&other| other == fault)
            else {
                continue;
            };
            self.change(cx, node, NodeEvent::FaultEnded(fault), &|presence| {
                presence.faults.remove(place);
            });
            if let (Node::Broker(index), NodeFault::Slow(..)) = (node, fault) {
                self.brokers[index].hurry_fetchers(cx);
            }
            for (_, alarm) in self.held.extract_if(.., |(owner, _)| *owner == node) {
                match alarm {
                    Alarm::Delivery(_) => cx.env.agenda.push(cx.env.now, Wakeup::Cluster(alarm)),
                    _ => cx.set_by(alarm, cx.now()),
                }
            }
        }
    }
}
