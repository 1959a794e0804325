//! What surrounds the actors: the clock, the network, the logs, and the instruments.

use alloc::vec::Vec;

use crate::agenda::Agenda;
use crate::log::Logs;
use crate::measure::{LaneEditor, Meter};
use crate::network::{Delivery, Network};
use crate::protocol::{Body, Header, MemberId, Message, Response};
use crate::scenario::{Application, GroupIndex, MemberIndex};
use crate::time::Time;
use crate::trace::{EventId, Tracer, What};

#[derive(Clone, Debug)]
pub(crate) struct Env {
    pub now: Time,
    pub agenda: Agenda,
    pub network: Network,
    pub logs: Logs,
    /// One for each group. Actors report to them, and never read them.
    pub meters: Vec<Meter>,
    pub tracer: Tracer,
    pub trace_routine: bool,
    /// Each process's latest mishap, to which the trace attributes its timeouts.
    pub troubles: Vec<Option<EventId>>,
    /// How many member ids each group has used.
    pub serials: Vec<u32>,
    /// When each group's downstream service has done all that it was given.
    pub downstreams: Vec<Time>,
    /// No action happens and nobody looks before this, so a consumer may skip ahead to it.
    pub undisturbed_until: Time,
}

impl Env {
    /// Traces an event, and makes it the cause of what follows.
    pub fn record(&mut self, what: What) -> EventId {
        let event = self.tracer.add(self.now, what);
        self.tracer.cause = Some(event);
        event
    }

    pub fn send(&mut self, message: Message) {
        let arrives = self.network.arrival(&message, self.now);
        let traced = self.trace_routine || !message.is_routine();
        let event = traced.then(|| {
            self.tracer.add(self.now, What::Message { message: message.clone(), arrives })
        });
        if let Some(arrives) = arrives {
            self.network.launch(&mut self.agenda, Delivery { message, event }, arrives);
        }
    }

    pub fn respond(&mut self, header: Header, response: Response) {
        self.network.finish_request(&mut self.agenda, &header, response.api(), self.now);
        self.send(Message { header, body: Body::Response(response) });
    }

    /// Stands in for drawing a UUID.
    pub fn new_member_id(&mut self, group: GroupIndex, member: MemberIndex) -> MemberId {
        self.serials[group] += 1;
        MemberId { member, serial: self.serials[group] }
    }

    /// When work on `records` is done that begins now, and would take `own` but for the downstream
    /// service. The service takes its callers in turn.
    pub fn work(&mut self, group: GroupIndex, app: &Application, records: u64, own: Time) -> Time {
        if app.downstream.is_none() {
            return self.now + own;
        }
        let free_at = &mut self.downstreams[group];
        *free_at = self.now.max(*free_at) + app.downstream_time(records);
        (self.now + own).max(*free_at)
    }

    /// Where actors report who can read what.
    pub fn lanes(&mut self, group: GroupIndex) -> LaneEditor<'_> {
        self.meters[group].lanes.edit(group, self.now, &mut self.tracer)
    }
}
