//! The authorizer's rules, with the one that decided the latest request lit.

use partiscope_sim::cluster::acl::{Acl, Authorizer, Ruling};
use partiscope_sim::scenario::cluster::Access;
use partiscope_sim::sort;

use super::{Check, checks, text_size, verdict};
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Drawing, Label, Scene, Tone};
use crate::explain::cluster::operations::{acl_resource, acl_user};
use crate::within::Within;

const GAP: f32 = 7.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    None,
    /// It is about the resource, but not about this client or operation.
    Covers,
    /// It applies, and another rule outranks it.
    Overruled,
    Decides,
}

struct Rule {
    allows: bool,
    /// An ACL has a user, an operation and a resource. The other rules are one sentence.
    cells: Vec<String>,
    part: Part,
}

pub(in crate::draw::cluster) fn draw(scene: &Scene, frame: Area) -> Drawing {
    let snapshot = scene.side.snapshot(scene.at);
    let Some((setup, view)) = scene.side.scenario.cluster.get().zip(snapshot.cluster.get()) else {
        return Drawing::default();
    };
    let (mut canvas, mut area, size) = (Canvas::default(), frame.inset(2.0, 2.0), text_size(frame));
    let (access, check) = (&setup.access, checks(scene).next());
    let head = area.cut_top((area.height / 6.0).within(30.0, 58.0));
    area.cut_top((area.height / 40.0).min(8.0));
    let mut said = vec![request(&mut canvas, scene, head, access, check, size)];
    if let Some(authorizer) = &access.authorizer {
        let rules = rules(scene, access, authorizer, &view.metadata.image.acls, check);
        said.extend(list(&mut canvas, scene, area, &rules, size));
    }
    canvas.finish(said.join(". "))
}

fn request(
    canvas: &mut Canvas,
    scene: &Scene,
    area: Area,
    access: &Access,
    check: Option<Check>,
    size: f32,
) -> String {
    canvas.begin("request", 0);
    canvas.rect("band", Tone::Soft, area, 8.0);
    let mut inner = area.inset(9.0, 1.0);
    let Some(Check { client, operation, resource, ruling }) = check else {
        let words =
            scene.language.say(access.authorizer.as_ref().map_or("acls.open", |_| "acls.waiting"));
        canvas.text(Tone::Soft, inner.at(0.0, 0.5), Label::new(&words).size(size).fit(inner.width));
        return words;
    };
    let (word, tone) = verdict(scene, ruling.allows());
    let label = Label::new(&word).size(size).bold().centred();
    let pill = inner.cut_right(label.width() + 18.0).at_most(f32::MAX, size + 10.0);
    canvas.rect("solid", tone, pill, pill.height / 2.0);
    canvas.styled_text("label-inverse", tone, pill.centre(), label);
    let client = &access.clients[client];
    let what = format!("{} {}:{}", operation.name(), resource.kind.name(), resource.name);
    let who = format!("User:{} · {} · {}", client.user, client.host, client.name);
    let lines = inner.at_most(f32::MAX, 2.0 * size + 11.0);
    let room = inner.width - GAP;
    canvas.text(
        Tone::Ink,
        lines.at(0.0, 0.26),
        Label::new(&what).size(size + 1.0).bold().fit(room),
    );
    canvas.text(Tone::Soft, lines.at(0.0, 0.76), Label::new(&who).size(size).fit(room));
    format!("{who}, {what}: {word}")
}

fn rules(
    scene: &Scene,
    access: &Access,
    authorizer: &Authorizer,
    in_force: &[usize],
    check: Option<Check>,
) -> Vec<Rule> {
    let language = scene.language;
    let sentence = |allows, words, ruling| Rule {
        allows,
        cells: vec![words],
        part: if check.is_some_and(|it| it.ruling == ruling) { Part::Decides } else { Part::None },
    };
    let part = |number, acl: &Acl| match check {
        Some(it) if it.ruling.acl() == Some(number) => Part::Decides,
        Some(it) if acl.applies_to(&access.attempt(it.client, it.operation, it.resource)) => {
            Part::Overruled
        }
        Some(it) if acl.covers(it.resource) => Part::Covers,
        _ => Part::None,
    };
    let acls = in_force.iter().map(|&number| {
        let acl = &access.acls[number].rule;
        let cells = vec![acl_user(acl), acl.operation.name().to_owned(), acl_resource(acl)];
        Rule { allows: acl.allows, cells, part: part(number, acl) }
    });
    let users: Vec<_> = authorizer.super_users.iter().map(|user| format!("User:{user}")).collect();
    let users = if users.is_empty() { language.say("acls.nobody") } else { users.join(";") };
    let first =
        sentence(true, language.fill("acls.super-users", &[("users", &users)]), Ruling::SuperUser);
    let allowed = authorizer.allow_everyone;
    let last = [
        sentence(false, language.say("acls.unmatched"), Ruling::Unmatched),
        sentence(allowed, language.say("acls.no-acl"), Ruling::NoAcl { allowed }),
    ];
    [first].into_iter().chain(acls).chain(last).collect()
}

/// Where there is no room for all, those that had a part in the ruling stay. Gives their words.
fn list(
    canvas: &mut Canvas,
    scene: &Scene,
    mut area: Area,
    rules: &[Rule],
    size: f32,
) -> Vec<String> {
    let room = (area.height / (size + 3.0)) as usize;
    let mut shown: Vec<_> = rules.iter().enumerate().collect();
    if rules.len() > room {
        sort::by_key(&mut shown, |&(_, rule)| std::cmp::Reverse(rule.part));
        shown.truncate(room.saturating_sub(1));
        sort::by_key(&mut shown, |&(place, _)| place);
        let more = (rules.len() - shown.len()).to_string();
        canvas.begin("more", 0);
        let words = scene.language.fill("acls.more", &[("n", &more)]);
        canvas.text(Tone::Soft, area.cut_bottom(size + 3.0).at(0.0, 0.5), Label::new(words));
    }
    let pitch = (area.height / shown.len().max(1) as f32).min(3.4 * size);
    // A narrow panel leaves out the `User:` that every ACL has.
    let narrow = area.width < 420.0;
    let cell = |text: &str| {
        Label::new(text.strip_prefix("User:").filter(|_| narrow).unwrap_or(text)).size(size)
    };
    let width = |column: usize| {
        let acls = shown.iter().filter(|(_, rule)| rule.cells.len() > 1);
        acls.map(|(_, rule)| cell(&rule.cells[column]).bold().width()).fold(0.0, f32::max)
    };
    let widths = [Label::new("ALLOW").size(size).bold().width(), width(0), width(1), width(2)];
    let gap = ((area.width - 16.0 - widths.iter().sum::<f32>()) / 4.0).within(4.0, 30.0);
    let row = |&(place, rule): &(usize, &Rule)| {
        let line = area.cut_top(pitch).inset(0.0, (pitch / 12.0).within(0.5, 3.0));
        let (word, own) = if rule.allows { ("ALLOW", Tone::Accent) } else { ("DENY", Tone::Pause) };
        canvas.begin("rule", place);
        let (ground, tone) = match rule.part {
            Part::Decides => ("deciding", own),
            Part::Overruled => ("tile vacant", own),
            Part::Covers => ("card", Tone::Ink),
            Part::None => ("card", Tone::Soft),
        };
        canvas.rect(ground, tone, line, (line.height / 3.0).min(7.0));
        let mut line = line.inset(8.0, 0.0);
        let texts = [word].into_iter().chain(rule.cells.iter().map(String::as_str));
        for (column, text) in texts.enumerate() {
            let wanted = if column == rule.cells.len() { line.width } else { widths[column] + gap };
            let (place, label) = (line.cut_left(wanted.min(line.width)), cell(text));
            let label =
                if column == 0 || rule.part == Part::Decides { label.bold() } else { label };
            canvas.text(tone, place.at(0.0, 0.5), label.fit(place.width));
        }
        let decides = (rule.part == Part::Decides).then(|| scene.language.say("acls.decides"));
        [word.to_owned()]
            .into_iter()
            .chain(rule.cells.clone())
            .chain(decides)
            .collect::<Vec<_>>()
            .join(" ")
    };
    shown.iter().map(row).collect()
}
