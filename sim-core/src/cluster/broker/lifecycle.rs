//! A broker's lease with the active controller (`BrokerLifecycleManager`). It never fences itself.

use alloc::rc::Rc;

use super::{Broker, Memory, Role};
use crate::cluster::context::{BrokerTimer, Cx};
use crate::cluster::message::Body;
use crate::cluster::metadata::Entry;
use crate::cluster::view::Life;
use crate::scenario::cluster::{ControllerIndex, Node};
use crate::time::Time;

/// A stopping broker that is told to wait asks again this soon, once.
const SECOND_REQUEST: Time = Time::from_millis(50);
/// How long a stopping broker waits for the controller's leave.
const SHUTDOWN_TIMEOUT: Time = Time::from_secs(300);

#[derive(Clone, Debug, Default)]
pub(super) struct Lease {
    pub controller: Option<ControllerIndex>,
    /// Present once it has registered.
    pub epoch: Option<u64>,
    told_to_wait: bool,
    may_exit: bool,
}

impl Broker {
    /// At 0:00 it is registered and unfenced, and its followers are level.
    pub fn found(&mut self, cx: &mut Cx, entry: &Entry) {
        self.memory.lease = Lease { controller: Some(0), epoch: Some(0), ..Lease::default() };
        self.found_roles(cx, entry);
    }

    pub fn start(&mut self, cx: &mut Cx) {
        self.discover(cx);
    }

    pub fn ask_to_stop(&mut self, cx: &mut Cx) {
        if cx.setup.config.controlled_shutdown && self.memory.lease.epoch.is_some() {
            cx.set(self.alarm(BrokerTimer::GiveUpShutdown), cx.now() + SHUTDOWN_TIMEOUT);
            self.heartbeat(cx);
        } else {
            self.give_up_shutdown();
        }
    }

    pub(super) fn give_up_shutdown(&mut self) {
        self.memory.lease.may_exit = true;
    }

    pub fn may_exit(&self) -> bool {
        self.memory.lease.may_exit
    }

    pub fn end(&mut self, cleanly: bool) {
        (self.memory, self.stopped_cleanly) = (Memory::default(), cleanly);
        self.replicas.values_mut().for_each(|replica| Rc::make_mut(replica).role = Role::Idle);
    }

    pub fn controller(&self) -> Option<ControllerIndex> {
        self.memory.lease.controller
    }

    pub(super) fn tell_controller(&self, cx: &mut Cx, body: Body) {
        if let Some(controller) = self.controller() {
            cx.send(self.node(), Node::Controller(controller), body);
        }
    }

    /// Whatever it had asked the last controller, it asks this one.
    pub(super) fn discover(&mut self, cx: &mut Cx) {
        let Some((active, _)) = cx.commons.active else { return };
        if !cx.commons.links.connects(self.node(), Node::Controller(active)) {
            return;
        }
        self.memory.lease.controller = Some(active);
        self.memory
            .unsent
            .extend(self.memory.altering.drain(..).map(|proposal| proposal.partition));
        if self.memory.lease.epoch.is_none() {
            return self.heartbeat(cx);
        }
        self.tell_controller(cx, Body::Observe);
        self.await_beat(cx);
    }

    /// Plays its next heartbeat, because that one has something to say.
    pub(super) fn await_beat(&self, cx: &mut Cx) {
        cx.set_tick(self.alarm(BrokerTimer::Heartbeat), cx.setup.config.heartbeat_interval);
    }

    pub(super) fn heartbeat(&mut self, cx: &mut Cx) {
        let presence = cx.commons.links.of(self.node());
        let body = match self.memory.lease.epoch {
            None => {
                Body::Register { incarnation: presence.incarnation, clean: self.stopped_cleanly }
            }
            Some(broker_epoch) => Body::Heartbeat {
                broker_epoch,
                metadata_offset: self.memory.metadata.as_ref().map_or(0, |entry| entry.offset),
                stopping: presence.life == Life::Stopping,
            },
        };
        self.tell_controller(cx, body);
    }

    pub(super) fn handle_lease_answer(&mut self, cx: &mut Cx, body: &Body) {
        let interval = cx.setup.config.heartbeat_interval;
        match *body {
            Body::Registered(Ok(epoch)) => {
                self.memory.lease.epoch = Some(epoch);
                self.tell_controller(cx, Body::Observe);
            }
            Body::Registered(Err(_)) => {
                cx.set(self.alarm(BrokerTimer::Heartbeat), cx.now() + interval);
            }
            Body::HeartbeatAnswer { may_exit: true, .. } => self.memory.lease.may_exit = true,
            Body::HeartbeatAnswer { .. }
                if cx.commons.links.of(self.node()).life == Life::Stopping =>
            {
                let told_before = core::mem::replace(&mut self.memory.lease.told_to_wait, true);
                let wait = if told_before { interval } else { SECOND_REQUEST };
                cx.set(self.alarm(BrokerTimer::Heartbeat), cx.now() + wait);
            }
            Body::HeartbeatAnswer { fenced: true, .. } => self.await_beat(cx),
            _ => {}
        }
    }

    /// It acts on nothing from before its own registration.
    pub(super) fn handle_metadata(&mut self, cx: &mut Cx, entry: &Entry) {
        let known = self.memory.metadata.as_ref().map(|known| known.offset);
        let own =
            entry.image.brokers[self.index].filter(|it| Some(it.epoch) == self.memory.lease.epoch);
        let Some(own) = own.filter(|_| known < Some(entry.offset)) else { return };
        self.take_roles(cx, entry);
        cx.commons.links.of_mut(self.node()).listening |= !own.fenced;
        if known.is_none() {
            self.heartbeat(cx);
        } else if own.fenced {
            self.await_beat(cx);
        }
    }
}
