//! What can be done to whom at an instant of a run, and the action that does it.

use partiscope_sim::document::{Error, format_duration};
use partiscope_sim::scenario::Verb;
use partiscope_sim::scenario::cluster::Node;
use partiscope_sim::snapshot::ProcessView;
use partiscope_sim::time::Time;

use crate::draw::{Area, Drawing, Form, Point, Shape};
use crate::edit;
use crate::lesson::Panel;
use crate::side::Side;

const BURST: u64 = 10_000;
const NODE_FAULTS: [&str; 4] = ["stop", "crash", "freeze", "isolate"];
const MEMBER_FAULTS: [&str; 5] = ["stop", "crash", "stall", "freeze", "isolate"];
/// A part of the stage can be picked from this far away.
const REACH: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Member,
    Group,
    Topic,
    /// A broker, a controller or a producer.
    Node,
    /// All brokers together.
    Brokers,
}

impl Kind {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Member, "members"),
        (Self::Group, "group"),
        (Self::Topic, "topics"),
        (Self::Node, "nodes"),
        (Self::Brokers, "cluster"),
    ];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub kind: Kind,
    pub name: String,
}

/// An action that has no time yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Incident {
    /// Its phrases are `incident.name.<id>` and `incident.help.<id>`.
    pub id: &'static str,
    /// Whether it can be undone after a while.
    pub can_end: bool,
    /// Keys and TOML values, the verb first.
    action: Vec<(&'static str, String)>,
}

/// Whatever an incident can befall, in the group that a side is about.
pub fn targets(side: &Side) -> Vec<Target> {
    let target = |kind, name: &str| Target { kind, name: name.to_owned() };
    let members = side.members().map(|member| target(Kind::Member, side.member_name(member)));
    let group = side.scenario.groups.get(side.group).map(|group| target(Kind::Group, &group.name));
    let topics = side.scenario.topics.iter().map(|topic| target(Kind::Topic, &topic.name));
    let cluster = side.scenario.cluster.get().into_iter().flat_map(|cluster| {
        let nodes = cluster.nodes().map(|node| target(Kind::Node, &cluster.node_name(node)));
        nodes.chain([target(Kind::Brokers, "brokers")])
    });
    members.chain(group).chain(topics).chain(cluster).collect()
}

/// The target that a panel's drawing shows at a point, and the room that it takes there.
pub fn target_at(
    side: &Side,
    panel: Panel,
    drawing: &Drawing,
    point: Point,
) -> Option<(Target, Area)> {
    let owner = |shape: &Shape| (shape.key.0, shape.key.1);
    let things = drawing.shapes.chunk_by(|one, next| owner(one) == owner(next));
    let spot = Area::new(point.x, point.y, 0.1, 0.1);
    things.rev().find_map(|shapes| {
        let area = shapes.iter().filter_map(|shape| bounds(&shape.form)).reduce(union)?;
        let (kind, name) = match owner(&shapes[0]) {
            _ if !area.inset(-REACH, -REACH).overlaps(spot) => return None,
            ("broker", index) => (Kind::Node, side.node_name(Node::Broker(index))),
            ("controller", index) => (Kind::Node, side.node_name(Node::Controller(index))),
            _ if panel != Panel::Stage => return None,
            ("member", member) => (Kind::Member, side.member_name(member).to_owned()),
            ("partition", place) => {
                (Kind::Topic, side.scenario.topics[side.partitions.get(place)?.topic].name.clone())
            }
            ("coordinator", _) => (Kind::Group, side.scenario.groups.get(side.group)?.name.clone()),
            _ => return None,
        };
        Some((Target { kind, name }, area))
    })
}

fn bounds(form: &Form) -> Option<Area> {
    match form {
        Form::Rect { area, .. } | Form::Target { area, .. } => Some(*area),
        Form::Circle { centre, radius } => {
            Some(Area::new(centre.x, centre.y, 0.0, 0.0).inset(-radius, -radius))
        }
        Form::Text { at, label } => Some(label.bounds(*at)),
        Form::Path(_) => None,
    }
}

fn union(one: Area, other: Area) -> Area {
    let (x, y) = (one.x.min(other.x), one.y.min(other.y));
    Area::new(x, y, one.right().max(other.right()) - x, one.bottom().max(other.bottom()) - y)
}

/// Only what would have an effect then: a member that is down can only be started.
pub fn incidents(side: &Side, target: &Target, at: Time) -> Vec<Incident> {
    let (groups, name) = (&side.scenario.groups, edit::quote(&target.name));
    let member = |name: &str| match groups.len() {
        1 => edit::quote(name),
        _ => edit::quote(&format!("{}/{name}", groups[side.group].name)),
    };
    let once = |id, action| Incident { id, can_end: false, action };
    let ending = |id, action| Incident { id, can_end: true, action };
    let roll = |name| {
        once("roll", vec![("roll", name), ("down", edit::quote("5s")), ("gap", edit::quote("10s"))])
    };
    match target.kind {
        Kind::Member => {
            let snapshot = side.snapshot(at);
            let process =
                side.member_named(&target.name).and_then(|it| snapshot.members[it].as_ref());
            let running = process.is_some_and(ProcessView::is_running);
            let verbs: &[_] = if running { &MEMBER_FAULTS } else { &["start"] };
            verbs.iter().map(|&verb| ending(verb, vec![(verb, member(&target.name))])).collect()
        }
        Kind::Group => {
            let names: Vec<_> = side.members().map(|it| side.member_name(it).to_owned()).collect();
            vec![ending("add", vec![("start", member(&next_name(&names)))]), roll(name)]
        }
        Kind::Node => {
            let verbs: &[_] = if is_up(side, &target.name, at) { &NODE_FAULTS } else { &["start"] };
            verbs.iter().map(|&verb| ending(verb, vec![(verb, name.clone())])).collect()
        }
        Kind::Brokers => {
            let next = side.scenario.cluster.get().map_or(1, |cluster| cluster.all_brokers) + 1;
            vec![
                once("add-broker", vec![("start", edit::quote(&format!("broker-{next}")))]),
                roll(name),
            ]
        }
        Kind::Topic => {
            let partitions = partitions_at(side, &target.name, at);
            let grow = |to: u32| vec![("grow", name.clone()), ("partitions", to.to_string())];
            vec![
                once("grow", grow(partitions + 1)),
                once("double", grow(partitions * 2)),
                once("burst", vec![("produce", name.clone()), ("count", BURST.to_string())]),
            ]
        }
    }
}

fn is_up(side: &Side, name: &str, at: Time) -> bool {
    let snapshot = side.snapshot(at);
    side.scenario.cluster.get().zip(snapshot.cluster.get()).is_some_and(|(setup, view)| {
        setup
            .nodes()
            .zip(&view.nodes)
            .any(|(node, view)| view.life.is_up() && setup.node_name(node) == name)
    })
}

fn partitions_at(side: &Side, name: &str, at: Time) -> u32 {
    let topics = &side.scenario.topics;
    let past = side.scenario.actions.iter().filter(|action| action.at <= at);
    let grown = past.filter_map(|action| match action.verb {
        Verb::Grow { topic, partitions } if topics[topic].name == name => Some(partitions),
        _ => None,
    });
    let first = topics.iter().filter(|topic| topic.name == name).map(|topic| topic.partitions);
    first.chain(grown).max().unwrap_or(0)
}

impl Incident {
    /// The scenario with this in it, in every variant.
    pub fn add_to(&self, text: &str, at: Time, lasts: Option<Time>) -> Result<String, Error> {
        let time = |time| edit::quote(&format_duration(time));
        let lasts = lasts.filter(|_| self.can_end).map(|lasts| ("for", time(lasts)));
        let action = [&[("at", time(at))], &self.action[..], lasts.as_slice()].concat();
        let pairs: Vec<_> = action.iter().map(|(key, value)| (*key, value.as_str())).collect();
        edit::add_action(text, &pairs)
    }
}

/// A free name that follows the last one: `D` after `C`, and `pod-10` after `pod-09`.
pub fn next_name(names: &[String]) -> String {
    let is_free = |name: &String| !names.contains(name);
    let last = names.last().map_or("", String::as_str);
    if last.len() <= 1
        && names.iter().all(|name| name.len() == 1)
        && let Some(letter) =
            ('A'..='Z').map(String::from).filter(|it| it.as_str() > last).find(is_free)
    {
        return letter;
    }
    let stem = last.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &last[stem.len()..];
    // `A-2` is what a roll calls the successor of `A`.
    let is_successor = stem.strip_suffix('-').is_some_and(|stem| !is_free(&stem.to_owned()));
    let (stem, width, from) = match digits.parse::<u32>() {
        Ok(number) if !is_successor => (stem, digits.len(), number as usize),
        _ => ("c", 2, names.len()),
    };
    (from + 1..).map(|number| format!("{stem}{number:0width$}")).find(is_free).unwrap_or_default()
}
