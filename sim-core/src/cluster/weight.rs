//! About how much memory a cluster takes, so that a run ends before a browser tab does.

use alloc::rc::Rc;

use super::Cluster;
use super::message::{Body, ProduceRequest, Yield};
use crate::log::Chunk;

/// A replica's place in its broker's map, which every checkpoint copies.
const PLACE: usize = 48;
/// A partition's instruments, and its window for consumers.
const PARTITION: usize = 256;
/// A message, or one partition's part of it, without its records.
const MESSAGE: usize = 192;

impl Cluster {
    /// What no checkpoint shares with it, and so what the next one would add.
    pub fn bytes(&self) -> u64 {
        let Self { actors, commons, .. } = self;
        let brokers = actors.brokers.iter().map(|broker| {
            let own = broker.replicas.values().filter(|replica| Rc::strong_count(replica) == 1);
            let requests = broker.memory.server.waiting().map(ProduceRequest::weight);
            broker.replicas.len() * PLACE + own.map(|it| it.weight()).chain(requests).sum::<usize>()
        });
        let producers = actors.producers.iter().map(|producer| producer.weight());
        let meters = commons.meter.producers.iter().map(|meter| meter.weight());
        let flights = commons.links.flights.values().map(|flight| flight.envelope.body.weight());
        let rest = commons.committed.image.partitions.total() * PARTITION
            + commons.transactions.outcomes.len()
            + actors.traffic.weight();
        brokers.chain(producers).chain(meters).chain(flights).map(|it| it as u64).sum::<u64>()
            + rest as u64
    }
}

impl ProduceRequest {
    fn weight(&self) -> usize {
        let batches = self.batches.iter().map(|batch| MESSAGE + Chunk::weigh(&batch.chunks));
        MESSAGE + batches.sum::<usize>()
    }
}

impl Body {
    /// A metadata image is counted once, when it is made.
    pub(super) fn weight(&self) -> usize {
        let listed = match self {
            Self::Produce(request) => request.weight(),
            Self::Produced { results, .. } => size_of_val(&results[..]),
            Self::Fetch { parts, .. } => size_of_val(&parts[..]),
            Self::Fetched { parts, .. } => {
                let records = parts.iter().map(|part| match &part.yields {
                    Yield::Records { chunks, .. } => size_of_val(&chunks[..]),
                    _ => 0,
                });
                size_of_val(&parts[..]) + records.sum::<usize>()
            }
            Self::AlterPartition { proposals, .. } => proposals.len() * MESSAGE,
            _ => 0,
        };
        MESSAGE + listed
    }
}
