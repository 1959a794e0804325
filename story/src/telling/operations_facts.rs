//! The facts of versions, the migration and quotas at one instant.

use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::scenario::cluster::Node;
use partiscope_sim::time::Time;

use super::Value;
use crate::side::Side;
use crate::tenant::Tenant;

pub(super) fn operations_fact(
    side: &Side,
    view: &ClusterView,
    at: Time,
    parts: &[&str],
) -> Option<Value> {
    let (setup, upgrade) = (side.scenario.cluster.get()?, &view.upgrade);
    let text = |text: &str| Value::Text(text.to_owned());
    let (name, fact) = match *parts {
        ["phase"] => return Some(text(upgrade.phase.name())),
        ["metadata_version"] => return Some(text(view.metadata.image.version.name())),
        ["in_zookeeper"] => {
            return Some(upgrade.in_zookeeper.map_or(Value::Missing, Value::Number));
        }
        ["in_kraft"] => return Some(upgrade.in_kraft.map_or(Value::Missing, Value::Number)),
        [name, fact] => (name, fact),
        _ => return None,
    };
    let node = side.node_named(name)?;
    let Node::Producer(producer) = node else {
        let software = upgrade.software[setup.place(node)];
        return match fact {
            "version" => Some(text(software.release.name())),
            "mode" => Some(text(software.mode.name())),
            _ => None,
        };
    };
    let rates = view.quotas.iter().filter(|it| it.producer == producer).map(|it| it.rate);
    let bytes = match fact {
        "quota" => setup.access.allowance(&view.metadata.image.quotas, producer).map(|it| it.quota),
        "recent_request_us" => {
            let alone = Tenant { name: name.to_owned(), producers: vec![producer] };
            return Some(alone.recent_latency(side, at).map_or(Value::Missing, Value::Latency));
        }
        "measured_rate" => rates.max(),
        _ => return None,
    };
    Some(bytes.map_or(Value::Missing, Value::Bytes))
}
