//! Every setting of a producer that a scenario may name.

use super::Kind::{Bool, Choice, Millis, Name, Number, Text};
use super::{Catalogue, Setting};
use crate::scenario::cluster::Codec;

/// From `ProducerConfig`.
pub const PRODUCER: Catalogue = Catalogue {
    owner: "producer",
    modelled: &[
        Setting {
            name: "acks",
            kind: Choice(&["all", "1", "0"]),
            default: "all",
            help: "Who must have a record before it counts as sent: the whole ISR, the leader, or nobody",
        },
        Setting {
            name: "enable.idempotence",
            kind: Bool,
            default: "true",
            help: "Numbers the records, so that a retry neither repeats nor reorders them",
        },
        Setting {
            name: "transactional.id",
            kind: Name,
            default: "",
            help: "Makes the producer write in transactions",
        },
        Setting {
            name: "transaction.timeout.ms",
            kind: Millis(1),
            default: "60000",
            help: "How long a transaction may stay open before the coordinator aborts it",
        },
        Setting {
            name: "batch.size",
            kind: Number(0),
            default: "16384",
            help: "The bytes at which a partition's batch is full",
        },
        Setting {
            name: "linger.ms",
            kind: Millis(0),
            default: "5",
            help: "How long a batch waits for more records",
        },
        Setting {
            name: "compression.type",
            kind: Choice(&Codec::NAMES),
            default: "none",
            help: "The codec for each batch",
        },
        Setting {
            name: "buffer.memory",
            kind: Number(0),
            default: "33554432",
            help: "The bytes for all unfinished batches; `send()` blocks when they run out",
        },
        Setting {
            name: "max.block.ms",
            kind: Millis(0),
            default: "60000",
            help: "The longest that `send()` blocks",
        },
        Setting {
            name: "max.request.size",
            kind: Number(0),
            default: "1048576",
            help: "The most bytes in one request, or one record",
        },
        Setting {
            name: "max.in.flight.requests.per.connection",
            kind: Number(1),
            default: "5",
            help: "The most unanswered requests to one broker",
        },
        Setting {
            name: "retries",
            kind: Number(0),
            default: "2147483647",
            help: "How often a batch is sent again",
        },
        Setting {
            name: "retry.backoff.ms",
            kind: Millis(0),
            default: "100",
            help: "The wait before the first retry; it doubles with each one",
        },
        Setting {
            name: "retry.backoff.max.ms",
            kind: Millis(0),
            default: "1000",
            help: "The longest wait before a retry",
        },
        Setting {
            name: "request.timeout.ms",
            kind: Millis(1),
            default: "30000",
            help: "How long the producer waits for an answer before it closes the connection",
        },
        Setting {
            name: "delivery.timeout.ms",
            kind: Millis(0),
            default: "120000",
            help: "How long a batch may take in all before it fails",
        },
        Setting {
            name: "metadata.max.age.ms",
            kind: Millis(0),
            default: "300000",
            help: "The time between metadata refreshes, which discover new partitions",
        },
    ],
    others: &[
        ("bootstrap.servers", Text),
        ("client.dns.lookup", Text),
        ("client.id", Text),
        ("compression.gzip.level", Text),
        ("compression.lz4.level", Text),
        ("compression.zstd.level", Text),
        ("connections.max.idle.ms", Text),
        ("enable.metrics.push", Text),
        ("interceptor.classes", Text),
        ("key.serializer", Text),
        ("metadata.max.idle.ms", Text),
        ("metadata.recovery.", Text),
        ("metric.reporters", Text),
        ("metrics.", Text),
        ("partitioner.adaptive.partitioning.enable", Text),
        ("partitioner.availability.timeout.ms", Text),
        ("receive.buffer.bytes", Text),
        ("reconnect.backoff.max.ms", Text),
        ("reconnect.backoff.ms", Text),
        ("sasl.", Text),
        ("security.", Text),
        ("send.buffer.bytes", Text),
        ("socket.connection.", Text),
        ("ssl.", Text),
        ("value.serializer", Text),
    ],
};
