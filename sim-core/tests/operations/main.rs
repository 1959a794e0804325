//! ACLs, quotas, versions and the migration from ZooKeeper.

mod access;
mod upgrades;

use partiscope_sim::cluster::event::{ClusterEvent, OperationsEvent};
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;
use partiscope_sim::trace::What;

fn run(text: &str) -> Run {
    let file = scenario::read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    Run::new(file.variants[0].scenario.clone(), Options::default()).unwrap()
}

fn events(run: &Run) -> impl Iterator<Item = &OperationsEvent> {
    run.trace.events.iter().filter_map(|event| match &event.what {
        What::Cluster(event) if let ClusterEvent::Operations(event) = &**event => Some(event),
        _ => None,
    })
}

#[test]
fn a_mistake_is_named() {
    let base = "version = 1\nduration = '9s'\ntopics.t.partitions = 1\nproducers.p.topic = 't'\n";
    let acl =
        |rest| format!("cluster.authorizer = {{}}\nacls = [{{ operation = 'Read', {rest} }}]");
    let many = "{ user = 'a', producer_byte_rate = 1 },".repeat(1_001);
    let cases = [
        ("acls = [{ allow = 'a' }]".into(), "ACLs need an authorizer"),
        (acl("topic = 't'"), "exactly one of `allow`, `deny`"),
        (acl("allow = 'a', topic = 't', group = 'g'"), "exactly one of `topic`, `group`"),
        (acl("allow = 'a', topic = '*', prefixed = true"), "\"*\" cannot be a name"),
        (acl("allow = 'a', topic = 't', host = '10.0.0.0/8'"), "one IPv4 address"),
        (acl("allow = 'a', topic = 't', at = '10s'"), "within the scenario's `duration`"),
        ("cluster.authorizer.super.user = []".into(), "`super.users`"),
        ("cluster.listeners.IN = 'SASL_SSL'".into(), "`p` needs a `user`"),
        ("cluster.listeners = {}".into(), "needs one or more"),
        ("producers.p.listener = 'OUT'".into(), "SASL_SSL"),
        ("quotas = [{ producer_byte_rate = 1 }]".into(), "a `user`, a `client_id` or both"),
        ("quotas = [{ user = 'a', producer_byte_rate = 0 }]".into(), "`producer_byte_rate`"),
        ("quotas = [{ user = 'a', consumer_byte_rate = 1 }]".into(), "not simulated"),
        (format!("quotas = [{many}]"), "1,001 quotas, and the limit is 1,000"),
        ("cluster.version = 4.1".into(), "a version in quotes"),
        ("cluster = { version = '4.1', metadata_version = '4.2' }".into(), "at most the nodes'"),
        ("cluster = { zookeeper = true, version = '4.0' }".into(), "the last to run on ZooKeeper"),
        ("cluster = { zookeeper = true, combined = true }".into(), "dedicated controllers"),
        ("actions = [{ at = '1s', migration = 'provision' }]".into(), "`cluster.zookeeper = true`"),
    ];
    for (lines, complaint) in cases {
        let message = scenario::read(&format!("{base}{lines}")).unwrap_err().to_string();
        assert!(message.contains(complaint), "`{message}` lacks `{complaint}`");
    }
}
