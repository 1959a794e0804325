//! Each consumer's connection to the broker.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::agenda::{Agenda, Wakeup};
use crate::protocol::{Api, Header, Message, ProcessIndex};
use crate::scenario::GroupIndex;
use crate::time::Time;
use crate::trace::EventId;

#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub message: Message,
    /// The message's own event, unless it was too routine to trace.
    pub event: Option<EventId>,
}

#[derive(Clone, Debug)]
struct Connection {
    jitter: Xoshiro256PlusPlus,
    /// When the newest request and the newest answer arrive. Later ones cannot overtake them.
    last_arrival: [Time; 2],
    cut: bool,
    group: GroupIndex,
    /// Requests numbered below this went over a connection that has since been closed.
    first_correlation: u32,
    /// The broker serves one request at a time on a connection (`SocketServer`), so a held
    /// JoinGroup holds up whatever follows it.
    serving: bool,
    waiting: VecDeque<Delivery>,
}

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub latency: Time,
    connections: Vec<Connection>,
    /// Every flight from the oldest that has yet to land, in the order sent.
    flights: VecDeque<Option<Delivery>>,
    /// The number of the first of `flights`.
    oldest: u64,
    /// The groups whose coordinator cannot be reached.
    unserved: Vec<GroupIndex>,
}

/// How long one message takes.
pub(crate) fn one_way(latency: Time, jitter: &mut Xoshiro256PlusPlus) -> Time {
    let spread = latency.0 / 5;
    Time(latency.0 - spread + jitter.random_range(0..=2 * spread))
}

impl Network {
    pub fn new(latency: Time) -> Self {
        Self {
            latency,
            connections: Vec::new(),
            flights: VecDeque::new(),
            oldest: 0,
            unserved: Vec::new(),
        }
    }

    pub fn round_trip(&self) -> Time {
        self.latency * 2
    }

    /// Connects the next process.
    pub fn connect(&mut self, group: GroupIndex, jitter: Xoshiro256PlusPlus) {
        self.connections.push(Connection {
            jitter,
            last_arrival: [Time::ZERO; 2],
            cut: false,
            group,
            first_correlation: 0,
            serving: false,
            waiting: VecDeque::new(),
        });
    }

    /// A time up to `most`, from the process's own stream.
    pub fn draw(&mut self, process: ProcessIndex, most: Time) -> Time {
        Time(self.connections[process].jitter.random_range(0..=most.0))
    }

    /// Settles a race between two threads of a process.
    pub fn toss(&mut self, process: ProcessIndex) -> bool {
        self.connections[process].jitter.random()
    }

    pub fn cut(&mut self, process: ProcessIndex) {
        self.connections[process].cut = true;
    }

    pub fn set_unserved(&mut self, group: GroupIndex, unserved: bool) {
        self.unserved.retain(|&other| other != group);
        self.unserved.extend(unserved.then_some(group));
    }

    pub fn is_served(&self, group: GroupIndex) -> bool {
        !crate::FULL || !self.unserved.contains(&group)
    }

    /// Opens a new connection. Requests from before `next_correlation` are never answered.
    pub fn reconnect(&mut self, process: ProcessIndex, next_correlation: u32) {
        let connection = &mut self.connections[process];
        connection.cut = false;
        connection.first_correlation = next_correlation;
        connection.serving = false;
        connection.waiting.clear();
    }

    /// When a message sent now arrives, if it does.
    pub fn arrival(&mut self, message: &Message, now: Time) -> Option<Time> {
        let connection = &self.connections[message.header.process];
        let cut = connection.cut || !self.is_served(connection.group);
        let connection = &mut self.connections[message.header.process];
        if cut || message.header.correlation < connection.first_correlation {
            return None;
        }
        let takes = one_way(self.latency, &mut connection.jitter);
        let last = &mut connection.last_arrival[usize::from(message.is_request())];
        *last = (now + takes).max(*last);
        Some(*last)
    }

    pub fn launch(&mut self, agenda: &mut Agenda, delivery: Delivery, arrives: Time) {
        agenda.push(arrives, Wakeup::Delivery(self.oldest + self.flights.len() as u64));
        self.flights.push_back(Some(delivery));
    }

    /// Ends a flight, and gives the message unless it must wait its turn.
    pub fn land(&mut self, flight: u64) -> Option<Delivery> {
        let delivery = self.flights[(flight - self.oldest) as usize].take()?;
        while self.flights.pop_front_if(|flight| flight.is_none()).is_some() {
            self.oldest += 1;
        }
        let Message { header, .. } = delivery.message;
        let connection = &mut self.connections[header.process];
        if header.correlation < connection.first_correlation {
            return None;
        }
        // Metadata goes to whichever broker is least busy, over another connection.
        if !delivery.message.is_request() || delivery.message.api() == Api::Metadata {
            return Some(delivery);
        }
        connection.waiting.push_back(delivery);
        self.next_request(header.process)
    }

    pub fn next_request(&mut self, process: ProcessIndex) -> Option<Delivery> {
        let connection = &mut self.connections[process];
        if connection.serving {
            return None;
        }
        let delivery = connection.waiting.pop_front()?;
        connection.serving = true;
        Some(delivery)
    }

    pub fn finish_request(&mut self, agenda: &mut Agenda, header: &Header, api: Api, now: Time) {
        let connection = &mut self.connections[header.process];
        if api == Api::Metadata || header.correlation < connection.first_correlation {
            return;
        }
        connection.serving = false;
        if !connection.waiting.is_empty() {
            agenda.push(now, Wakeup::NextRequest(header.process));
        }
    }
}
