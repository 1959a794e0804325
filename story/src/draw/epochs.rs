//! KIP-848's books: the group's two epochs, and each member's epoch and way to its target.

use partiscope_sim::partition::Partition;
use partiscope_sim::snapshot::{GroupView, ProgressView};
use partiscope_sim::trace::Reconciliation;

use super::canvas::Canvas;
use super::{Area, Drawing, Label, Scene, Tone};
use crate::within::Within;

pub(super) const LEGEND: [(&str, &str); 3] = [
    ("tile accent", "held"),
    ("tile vacant accent", "promised"),
    ("tile vacant pause", "to-give-up"),
];

/// The width of the row names, "has" and "target".
const CAPTIONS: f32 = 44.0;

pub fn draw(scene: &Scene, frame: Area) -> Drawing {
    let (snapshot, language, mut canvas) =
        (scene.side.snapshot(scene.at), scene.language, Canvas::default());
    let group = &snapshot.groups[scene.side.group];
    let mut area = frame.inset(4.0, 4.0);
    let Some(target) = group.target else {
        let note = language.say("epochs.classic");
        canvas.text(
            Tone::Soft,
            area.centre(),
            Label::new(note.as_str()).size(12.0).centred().fit(area.width),
        );
        return canvas.finish(note);
    };
    let tiles = area.cut_top((area.height * 0.2).within(24.0, 50.0));
    let epochs = [("epochs.group", group.generation), ("epochs.assignment", target.epoch)];
    for (index, (name, epoch)) in epochs.into_iter().enumerate() {
        canvas.begin("epoch", index);
        counter(
            &mut canvas,
            tiles.column(index, 2).inset(2.0, 0.0),
            language.say(name),
            epoch,
            epoch < group.generation,
        );
    }
    area.cut_top(6.0);
    let members: Vec<_> = group
        .seats
        .iter()
        .filter_map(|seat| Some((seat.id.member, seat.progress.as_ref()?)))
        .collect();
    let height = (area.height / scene.side.members().len() as f32).within(34.0, 76.0);
    for (index, &(member, progress)) in
        members.iter().take((area.height / height + 0.01) as usize).enumerate()
    {
        canvas.begin("seat", index);
        row(&mut canvas, scene, group, area.cut_top(height), (member, progress));
    }
    let words = members.iter().take(8).map(|&(member, progress)| {
        let [has, target] = [&held(progress), &progress.target]
            .map(|it| language.list(&scene.side.partition_labels(it)));
        let values = [
            ("member", scene.side.member_name(member)),
            ("n", &progress.epoch.to_string()),
            ("has", &has),
            ("target", &target),
        ];
        language.fill("epochs.described", &values)
    });
    canvas.finish(words.collect::<Vec<_>>().join(" "))
}

/// An epoch that trails the group's is dashed.
fn counter(canvas: &mut Canvas, area: Area, name: String, epoch: i32, trails: bool) {
    canvas.rect(if trails { "tile vacant" } else { "broker" }, Tone::Accent, area, 8.0);
    let (inside, stacked) = (area.inset(8.0, 0.0), area.height >= 40.0);
    let number = Label::new(epoch.to_string()).size(if stacked { 17.0 } else { 13.0 }).bold();
    if stacked {
        canvas.text(Tone::Soft, inside.at(0.0, 0.27), Label::new(name).fit(inside.width + 4.0));
        canvas.text(Tone::Accent, inside.at(0.0, 0.68), number);
    } else {
        canvas.text(
            Tone::Soft,
            inside.at(0.0, 0.5),
            Label::new(name).fit(inside.width - number.width() - 4.0),
        );
        canvas.text(Tone::Accent, inside.at(1.0, 0.5), number.ending());
    }
}

fn held(progress: &ProgressView) -> Vec<Partition> {
    let mut held = progress.assigned.clone();
    for &partition in &progress.revoking {
        held.insert(held.partition_point(|&other| other < partition), partition);
    }
    held
}

fn row(
    canvas: &mut Canvas,
    scene: &Scene,
    group: &GroupView,
    area: Area,
    (member, progress): (usize, &ProgressView),
) {
    let (side, language, tone) = (scene.side, scene.language, Tone::Member(member));
    canvas.line("lifeline", Tone::Soft, &[area.at(0.0, 0.0), area.at(1.0, 0.0)]);
    let mut area = area.inset(2.0, (area.height * 0.12 - 2.0).max(2.0));
    canvas.badge(
        tone,
        area.cut_left(26.0).at(0.42, 0.5),
        11.0,
        side.initials(member),
        progress.epoch < 0,
    );
    let standing = area.cut_left(area.width.min(300.0) * 0.3);
    let state = match progress.state {
        _ if progress.epoch < 0 => "away",
        Reconciliation::Unrevoked => "unrevoked",
        Reconciliation::Unreleased => "unreleased",
        Reconciliation::Stable
            if group.target.is_some_and(|target| progress.epoch < target.epoch) =>
        {
            "behind"
        }
        Reconciliation::Stable if progress.classic => "classic-member",
        Reconciliation::Stable => "stable",
    };
    let epoch = language.fill("stage.epoch", &[("n", &progress.epoch.to_string())]);
    let words = [
        (tone, Label::new(epoch).bold()),
        (Tone::Soft, Label::new(language.say(&format!("epochs.{state}")))),
    ];
    for (index, (tone, label)) in words.into_iter().enumerate() {
        let line = standing.at_most(standing.width, 30.0).row(index, 2);
        canvas.text(tone, line.at(0.0, 0.5), label.fit(line.width - 2.0));
    }

    let has = held(progress);
    for (index, (caption, partitions)) in
        [("epochs.has", &has), ("epochs.target", &progress.target)].into_iter().enumerate()
    {
        let mut line = area.row(index, 2).inset(0.0, 1.0).at_most(area.width, 20.0);
        canvas.text(
            Tone::Soft,
            line.cut_left(CAPTIONS).at(0.0, 0.5),
            Label::new(language.say(caption)).fit(CAPTIONS),
        );
        let labels: Vec<_> = side
            .partition_labels(partitions)
            .into_iter()
            .map(|label| Label::new(label).bold().centred())
            .collect();
        let pitch = labels.iter().map(Label::width).fold(0.0, f32::max) + 10.0;
        if pitch * labels.len() as f32 > line.width {
            let count = Label::new(language.count("count.partitions", labels.len() as u64));
            canvas.text(tone, line.at(0.0, 0.5), count.bold().fit(line.width));
            continue;
        }
        for (partition, label) in partitions.iter().zip(labels) {
            let (class, tone) =
                match (has.contains(partition), progress.revoking.contains(partition)) {
                    (_, true) => ("tile vacant", Tone::Pause),
                    (true, _) => ("tile", tone),
                    (false, _) => ("tile vacant", tone),
                };
            let chip = line.cut_left(pitch).inset(1.5, 0.0);
            canvas.rect(class, tone, chip, 4.0);
            canvas.text(tone, chip.centre(), label);
        }
    }
}
