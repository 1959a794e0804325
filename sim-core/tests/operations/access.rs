//! The decision itself is compared with Kafka's in `conformance/`. These are about its use.

use partiscope_sim::cluster::acl::Ruling;
use partiscope_sim::cluster::event::OperationsEvent;
use partiscope_sim::cluster::quota::{DEFAULT, Quota, binding};

use crate::{events, run};

#[test]
fn each_ruling_names_the_rule_that_decided() {
    let run = run("version = 1\nduration = '5s'
        cluster.authorizer.super.users = ['User:root']
        topics = { orders.partitions = 1, notes.partitions = 1 }
        producers.a = { topic = 'orders', rate = 5, user = 'ann' }
        producers.b = { topic = 'orders', rate = 4, user = 'ann', host = '10.0.0.9' }
        producers.c = { topic = 'orders', rate = 3, user = 'ann', listener = 'PLAINTEXT' }
        producers.d = { topic = 'notes', rate = 2, user = 'ann' }
        producers.e = { topic = 'orders', rate = 1, user = 'root', host = '10.0.0.9' }
        acls = [
          { allow = 'ann', operation = 'Write', topic = 'orders' },
          { deny = '*', operation = 'All', topic = 'or', prefixed = true, host = '10.0.0.9' },
        ]");
    let rulings = events(&run).filter_map(|event| match event {
        OperationsEvent::Ruled { ruling, .. } => Some(*ruling),
        _ => None,
    });
    let no_acl = Ruling::NoAcl { allowed: false };
    let expected =
        [Ruling::Allowed(0), Ruling::Denied(1), Ruling::Unmatched, no_acl, Ruling::SuperUser];
    assert_eq!(rulings.collect::<Vec<_>>(), expected);
}

#[test]
fn quotas_bind_in_the_order_that_kafka_documents() {
    let (user, client, default) = (Some("ann"), Some("app"), Some(DEFAULT));
    let order = [
        (user, client),
        (user, default),
        (user, None),
        (default, client),
        (default, default),
        (default, None),
        (None, client),
        (None, default),
    ];
    let quota = |(user, client): (Option<&str>, Option<&str>)| Quota {
        user: user.map(String::from),
        client_id: client.map(String::from),
        bytes_per_second: 1,
    };
    let quotas = order.map(quota);
    for first in 0..quotas.len() {
        assert_eq!(binding(quotas[first..].iter(), "ann", "app"), Some(&quotas[first]));
        assert_eq!(binding(quotas[first..].iter().rev(), "ann", "app"), Some(&quotas[first]));
    }
    assert_eq!(binding(quotas[..3].iter(), "bob", "app"), None);
}
