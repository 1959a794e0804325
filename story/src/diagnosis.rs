//! Finds a slow producer's bottleneck from the metrics that an operator has.

use partiscope_sim::cluster::message::RequestTimes;
use partiscope_sim::time::Time;

use crate::side::Side;

/// A wait is high when it is longer than this many crossings of the network.
const HIGH: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bottleneck {
    Producer,
    /// Requests take long, but not inside a broker.
    Network,
    IoThreads,
    Disk,
    Followers,
    NetworkThreads,
    Bandwidth,
}

impl Bottleneck {
    /// In the order of [`RequestTimes`].
    pub const IN_BROKER: [Self; 5] =
        [Self::IoThreads, Self::Disk, Self::Followers, Self::NetworkThreads, Self::Bandwidth];

    pub fn name(self) -> &'static str {
        ["producer", "network", "io-threads", "disk", "followers", "network-threads", "bandwidth"]
            [self as usize]
    }
}

/// The means so far of the first producer, and of all Produce requests in the brokers.
#[derive(Clone, Copy)]
pub(crate) struct Timings {
    pub queue: Time,
    pub latency: Time,
    pub parts: RequestTimes,
    pub requests: u64,
    pub one_way: Time,
    linger: Time,
}

impl Timings {
    pub fn at(side: &Side, at: Time) -> Option<Self> {
        let snapshot = side.snapshot(at);
        let summary = snapshot.summary.cluster.get()?;
        let producer = summary.producers.first()?;
        Some(Self {
            queue: producer.queue_time,
            latency: producer.request_time,
            parts: summary.request_time,
            requests: producer.requests,
            one_way: side.scenario.latency,
            linger: side.scenario.cluster.get()?.producers.first()?.config.linger,
        })
    }

    /// `TotalTimeMs`.
    pub fn total(&self) -> Time {
        self.parts.iter().fold(Time::ZERO, |sum, &part| sum + part)
    }

    /// Other producers' requests can make the brokers' mean the longer one.
    pub fn span(&self) -> Time {
        self.queue + self.latency.max(self.total())
    }

    /// A slow broker backs the accumulator up too, so requests are looked at first.
    pub fn bottleneck(&self) -> Option<Bottleneck> {
        let high = self.one_way * HIGH;
        if self.latency <= high {
            return (self.queue > self.linger + high).then_some(Bottleneck::Producer);
        }
        let (&time, part) = self.parts.iter().zip(Bottleneck::IN_BROKER).max_by_key(|it| it.0)?;
        Some(if time * 2 > high { part } else { Bottleneck::Network })
    }
}
