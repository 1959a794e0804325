//! The diagrams of ACLs, quotas and upgrades.

pub(super) mod acls;
pub(super) mod listeners;
pub(super) mod migration;
pub(super) mod quotas;
pub(super) mod versions;

use partiscope_sim::cluster::acl::{Operation, Resource, Ruling};
use partiscope_sim::cluster::event::{ClusterEvent, OperationsEvent};
use partiscope_sim::scenario::cluster::ClientIndex;
use partiscope_sim::time::Time;
use partiscope_sim::trace::What;

use crate::draw::canvas::Canvas;
use crate::draw::{Area, Label, Scene, Tone};
use crate::explain::cluster::phrase;

/// A refusal stays on screen this long.
const REFUSAL_SHOWN: Time = Time::from_secs(3);

/// What has happened by now, newest first.
fn past<'a>(scene: &Scene<'a>) -> impl Iterator<Item = (Time, &'a ClusterEvent)> + use<'a> {
    let side = scene.side;
    side.events()[..side.events_until(scene.at)].iter().rev().filter_map(|event| {
        match &event.what {
            What::Cluster(cluster) => Some((event.at, &**cluster)),
            _ => None,
        }
    })
}

#[derive(Clone, Copy)]
struct Check<'a> {
    client: ClientIndex,
    operation: Operation,
    resource: &'a Resource,
    ruling: Ruling,
}

/// The authorizer's rulings so far, newest first.
fn checks<'a>(scene: &Scene<'a>) -> impl Iterator<Item = Check<'a>> + use<'a> {
    past(scene).filter_map(|(_, event)| match *event {
        ClusterEvent::Operations(OperationsEvent::Ruled {
            client,
            operation,
            ref resource,
            ruling,
        }) => Some(Check { client, operation, resource, ruling }),
        _ => None,
    })
}

fn verdict(scene: &Scene, allowed: bool) -> (String, Tone) {
    let (key, tone) =
        if allowed { ("acls.allowed", Tone::Accent) } else { ("acls.denied", Tone::Pause) };
    (scene.language.say(key), tone)
}

/// Text grows with the panel, for a projector.
fn text_size(frame: Area) -> f32 {
    match (frame.width, frame.height) {
        (700.0.., 400.0..) => 15.0,
        (480.0.., 260.0..) => 13.0,
        _ => 11.0,
    }
}

/// Takes a strip from the bottom of `area` for a step that was just refused, and gives its words.
fn refusal(canvas: &mut Canvas, scene: &Scene, area: &mut Area, size: f32) -> Option<String> {
    let mut recent = past(scene).take_while(|&(at, _)| at + REFUSAL_SHOWN > scene.at);
    let (_, event) = recent.find(|(_, event)| {
        matches!(event, ClusterEvent::Operations(OperationsEvent::Refused(_)))
    })?;
    let words = phrase("cluster-event", scene.side, event, scene.language)?;
    let label = |text: &str| Label::new(text.trim()).size(size).bold().centred();
    let room = area.width - 16.0;
    let spaces = words.match_indices(' ').map(|(place, _)| place);
    let middle = spaces.min_by_key(|place| place.abs_diff(words.len() / 2));
    let lines = match middle.filter(|_| label(&words).width() > room) {
        Some(middle) => <[_; 2]>::from(words.split_at(middle)).to_vec(),
        None => vec![&words[..]],
    };
    let strip = area.cut_bottom((size + 3.0) * lines.len() as f32 + 8.0);
    area.cut_bottom(5.0);
    canvas.begin("refusal", 0);
    canvas.rect("tile", Tone::Pause, strip, 7.0);
    for (index, line) in lines.iter().enumerate() {
        let at = strip.inset(0.0, 4.0).row(index, lines.len()).centre();
        canvas.text(Tone::Pause, at, label(line).fit(room));
    }
    Some(words)
}

/// Centres as many of `lines` in `area` as it has room for, the first ones first.
fn stack(canvas: &mut Canvas, area: Area, mut lines: Vec<(Tone, Label)>) {
    let height = |lines: &[(Tone, Label)]| lines.iter().map(|(_, it)| it.size + 4.0).sum::<f32>();
    while height(&lines) > area.height {
        lines.pop();
    }
    let mut block = area.at_most(area.width - 6.0, height(&lines));
    for (tone, label) in lines {
        canvas.text(
            tone,
            block.cut_top(label.size + 4.0).centre(),
            label.centred().fit(block.width),
        );
    }
}
