//! The active controller's watch over the brokers (`ClusterControlManager`,
//! `BrokerHeartbeatManager`).

use alloc::vec::Vec;

use super::Controller;
use super::election::Wish;
use super::partitions::{change_all, drop_from_isrs};
use crate::cluster::context::{Alarm, BrokerTimer, ControllerTimer, Cx};
use crate::cluster::message::{Body, ErrorCode};
use crate::cluster::metadata::{Image, Record, Registration};
use crate::scenario::cluster::{BrokerIndex, ClusterSetup, Node};
use crate::time::Time;

/// Sessions are checked this many times within their timeout.
const CHECKS_PER_SESSION: u64 = 8;
/// About how long a broker takes to find a new controller among the voters.
pub(in crate::cluster) const DISCOVERY: Time = Time::from_millis(100);

impl Controller {
    /// A new controller has heard no heartbeats, so it gives every broker a full session.
    pub(super) fn activate(&mut self, cx: &mut Cx) {
        let (image, deadline) =
            (self.last.image.clone(), cx.now() + cx.setup.config.session_timeout);
        if cx.commons.active.is_none_or(|(_, epoch)| epoch < self.epoch) {
            cx.commons.active = Some((self.index, self.epoch));
        }
        for (broker, registration) in image.brokers.iter().enumerate() {
            if registration.is_some_and(|it| !it.fenced) {
                self.end_session_by(cx, broker, deadline);
            }
            if cx.commons.links.of(Node::Broker(broker)).life.is_up() {
                cx.set_by(Alarm::Broker(broker, BrokerTimer::Discovery), cx.now() + DISCOVERY);
            }
        }
        self.watch_imbalance(cx);
    }

    /// The session runs from the last heartbeat, and not from the fault.
    pub(super) fn lose_broker(&mut self, cx: &mut Cx, broker: BrokerIndex) {
        let config = &cx.setup.config;
        let next_beat = cx
            .commons
            .links
            .of(Node::Broker(broker))
            .next_tick(config.heartbeat_interval, cx.now());
        let deadline = next_beat + config.session_timeout - config.heartbeat_interval;
        if self.last.image.brokers[broker].is_some_and(|it| !it.fenced) {
            self.end_session_by(cx, broker, deadline);
        }
        self.active().into_iter().for_each(|leader| leader.observers[broker] = false);
    }

    fn end_session_by(&mut self, cx: &mut Cx, broker: BrokerIndex, deadline: Time) {
        let Some(leader) = self.active() else { return };
        let deadline = *leader.sessions[broker].get_or_insert(deadline);
        let period = Time(cx.setup.config.session_timeout.0 / CHECKS_PER_SESSION);
        let check = cx.commons.links.of(self.node()).next_tick(period, deadline);
        cx.set_by(self.alarm(ControllerTimer::Sessions), check);
    }

    /// Brokers are fenced one at a time, so one that is dead but not yet fenced can be elected.
    pub(super) fn expire_sessions(&mut self, cx: &mut Cx) {
        let Some(leader) = self.active() else { return };
        let running = leader.sessions.iter().enumerate();
        let mut ending: Vec<_> =
            running.filter_map(|(broker, end)| Some(((*end)?, broker))).collect();
        crate::sort::ascending(&mut ending);
        for (deadline, broker) in ending {
            if deadline >= cx.now() {
                self.end_session_by(cx, broker, deadline);
                continue;
            }
            cx.blame(Node::Broker(broker));
            self.expire_session(cx, broker);
        }
    }

    fn expire_session(&mut self, cx: &mut Cx, broker: BrokerIndex) {
        self.fence(cx, broker, true);
        self.active().into_iter().for_each(|leader| leader.sessions[broker] = None);
    }

    fn fence(&mut self, cx: &mut Cx, broker: BrokerIndex, expired: bool) {
        let setup = cx.setup;
        self.write(cx, &mut |image, records| {
            let Some(registration) = image.brokers[broker].as_mut().filter(|it| !it.fenced) else {
                return;
            };
            registration.fenced = true;
            records.push(Record::Fenced { broker, expired });
            drop_from_isrs(image, setup, records, broker);
        });
    }

    pub(super) fn handle_broker(&mut self, cx: &mut Cx, broker: BrokerIndex, body: &Body) {
        let answer = match *body {
            Body::Register { incarnation, clean } => {
                Body::Registered(self.register(cx, broker, incarnation, clean))
            }
            Body::Heartbeat { broker_epoch, metadata_offset, stopping } => {
                if self.last.image.brokers[broker].is_none_or(|it| it.epoch != broker_epoch) {
                    return;
                }
                self.handle_heartbeat(cx, broker, metadata_offset >= broker_epoch, stopping)
            }
            Body::AlterPartition { correlation, ref proposals } => {
                Body::Altered { correlation, results: self.alter(cx, broker, proposals) }
            }
            Body::Observe => {
                let Some(leader) = self.active() else { return };
                leader.observers[broker] = true;
                let Some(entry) = leader.committed.clone() else { return };
                return cx.send(self.node(), Node::Broker(broker), Body::Observed(entry));
            }
            _ => return,
        };
        self.answer(cx, broker, answer);
    }

    /// A new process must wait until the old one's session has ended, even after a clean stop.
    fn register(
        &mut self,
        cx: &mut Cx,
        broker: BrokerIndex,
        incarnation: u32,
        clean: bool,
    ) -> Result<u64, ErrorCode> {
        let deadline = self.session_deadline(broker);
        match self.last.image.brokers[broker] {
            Some(known) if known.incarnation == incarnation => return Ok(known.epoch),
            Some(known) if deadline.map_or(!known.fenced, |end| end >= cx.now()) => {
                return Err(ErrorCode::DuplicateBrokerRegistration);
            }
            // The session may have ended since the last check.
            _ => self.expire_session(cx, broker),
        }
        let (setup, epoch) = (cx.setup, self.last.offset + 1);
        self.write(cx, &mut |image, records| {
            image.brokers[broker] =
                Some(Registration { epoch, incarnation, fenced: true, stopping_since: None });
            records.push(Record::Registered(broker));
            if !clean {
                // It may have lost the end of its logs, so it can vouch for nothing.
                change_all(
                    image,
                    setup,
                    records,
                    Wish::Online,
                    &|state| state.elr.contains(&broker),
                    &|state| {
                        state.elr.retain(|&other| other != broker);
                    },
                );
            }
        });
        Ok(epoch)
    }

    fn handle_heartbeat(
        &mut self,
        cx: &mut Cx,
        broker: BrokerIndex,
        caught_up: bool,
        stopping: bool,
    ) -> Body {
        self.active().into_iter().for_each(|leader| leader.sessions[broker] = None);
        let (setup, now) = (cx.setup, cx.now());
        let known = self.last.image.brokers[broker].unwrap_or_default();
        let leads =
            || self.last.image.partitions.iter().any(|(_, state)| state.leader == Some(broker));
        let may_exit = stopping
            && known.stopping_since.map_or_else(
                || known.fenced || !leads(),
                |since| self.all_have_seen(cx, broker, since),
            );
        if may_exit {
            self.fence(cx, broker, false);
            self.end_session_by(cx, broker, now + setup.config.session_timeout);
        } else {
            self.write(cx, &mut |image, records| match known {
                Registration { stopping_since: None, .. } if stopping => {
                    image.brokers[broker] =
                        Some(Registration { stopping_since: Some(now), ..known });
                    records.push(Record::Stopping(broker));
                    drop_from_isrs(image, setup, records, broker);
                }
                Registration { fenced: true, .. } if caught_up && !stopping => {
                    unfence(image, setup, records, broker)
                }
                _ => {}
            });
        }
        let fenced = self.last.image.brokers[broker].is_none_or(|it| it.fenced);
        Body::HeartbeatAnswer { fenced, may_exit }
    }

    /// Whether every other active broker has sent a heartbeat since it read what was written then.
    fn all_have_seen(&self, cx: &Cx, stopping: BrokerIndex, written: Time) -> bool {
        let read = written + cx.env.network.round_trip() * 2;
        let mut others =
            (0..cx.setup.all_brokers).filter(|&it| it != stopping && self.last.image.is_active(it));
        others.all(|broker| {
            let beat = cx
                .commons
                .links
                .of(Node::Broker(broker))
                .next_tick(cx.setup.config.heartbeat_interval, read);
            beat <= cx.now() && self.session_deadline(broker).is_none()
        })
    }
}

/// Partitions without a leader get another try.
fn unfence(
    image: &mut Image,
    setup: &ClusterSetup,
    records: &mut Vec<Record>,
    broker: BrokerIndex,
) {
    image.brokers[broker].iter_mut().for_each(|registration| registration.fenced = false);
    records.push(Record::Unfenced(broker));
    change_all(image, setup, records, Wish::Online, &|state| state.leader.is_none(), &|_| {});
}
