//! What Kafka's own tools would print.

use partiscope_sim::snapshot::{CommitRecord, PartitionView};

use super::canvas::Canvas;
use super::{Area, Drawing, Label, Scene, Tone};
use crate::text::clock;
use crate::within::Within;

const LINE: f32 = 14.0;
const GAP: f32 = 10.0;

pub(super) struct Column {
    heading: String,
    /// Numbers stand against the right edge.
    numeric: bool,
    /// Of the columns that do not all fit, the most dispensable go first.
    dispensable: u8,
}

pub(super) struct Row {
    pub cells: Vec<String>,
    pub tone: Tone,
}

pub(super) fn column(heading: impl Into<String>, numeric: bool, dispensable: u8) -> Column {
    Column { heading: heading.into(), numeric, dispensable }
}

pub fn describe(scene: &Scene, frame: Area) -> Drawing {
    let (side, snapshot) = (scene.side, scene.side.snapshot(scene.at));
    let columns = vec![
        column("TOPIC", false, if side.has_one_topic() { 3 } else { 1 }),
        column("PARTITION", true, 0),
        column("CURRENT-OFFSET", true, 0),
        column("LOG-END-OFFSET", true, 1),
        column("LAG", true, 0),
        column("CONSUMER-ID", false, 2),
    ];
    let or_dash = |value: Option<String>| value.unwrap_or("-".to_owned());
    let row = |view: &PartitionView| Row {
        cells: vec![
            side.scenario.topics[view.partition.topic].name.clone(),
            view.partition.number.to_string(),
            or_dash(view.committed.map(|offset| offset.to_string())),
            view.log_end.to_string(),
            or_dash(view.lag().map(|lag| lag.to_string())),
            or_dash(view.assigned_to.map(|id| side.member_id(id))),
        ],
        tone: if scene.focuses_on(&side.partition_label(view.partition)) {
            Tone::Accent
        } else {
            Tone::Ink
        },
    };
    let rows = snapshot.groups[side.group].described().map(row).collect();
    table(scene, frame, "kafka-consumer-groups.sh --describe", columns, rows)
}

/// Newest first. A record that a later one with its key has replaced is grey.
pub fn commits(scene: &Scene, frame: Area) -> Drawing {
    let (side, language, snapshot) = (scene.side, scene.language, scene.side.snapshot(scene.at));
    let (group, name) = (&snapshot.groups[side.group], &side.scenario.groups[side.group].name);
    let columns = vec![
        column(language.say("table.time"), false, 1),
        column(language.say("table.key"), false, 0),
        column(language.say("table.value"), true, 0),
    ];
    let row = |record: &CommitRecord| {
        let mut others = group.commit_records.iter();
        let replaced =
            others.any(|other| other.partition == record.partition && other.serial > record.serial);
        let key = format!(
            "{name}, {}, {}",
            side.scenario.topics[record.partition.topic].name, record.partition.number
        );
        let value = record.offset.map_or("null".to_owned(), |offset| offset.to_string());
        Row {
            cells: vec![clock(record.at), key, value],
            tone: if replaced { Tone::Soft } else { Tone::Accent },
        }
    };
    let rows = group.commit_records.iter().rev().map(row).collect();
    table(scene, frame, &format!("__consumer_offsets-{}", group.offsets_partition), columns, rows)
}

pub(super) fn table(
    scene: &Scene,
    frame: Area,
    title: &str,
    columns: Vec<Column>,
    rows: Vec<Row>,
) -> Drawing {
    let (mut canvas, mut area) = (Canvas::default(), frame.inset(2.0, 3.0));
    let size = if frame.width >= 560.0 { 13.0 } else { 11.0 };
    let cell = |text: &str| Label::new(text).mono().size(size);
    canvas.begin("title", 0);
    canvas.rect("band", Tone::Soft, area, 7.0);
    area = area.inset(8.0, 4.0);
    canvas.text(Tone::Soft, area.cut_top(20.0).at(0.0, 0.5), cell(title).fit(area.width));

    let width = |index: usize| {
        let texts = heading(&columns[index].heading)
            .into_iter()
            .chain(rows.iter().map(|row| row.cells[index].as_str()));
        texts.map(|text| cell(text).width()).fold(0.0, f32::max)
    };
    let needed = |kept: &[usize]| kept.iter().map(|&index| width(index) + GAP).sum::<f32>() - GAP;
    let mut kept: Vec<_> = (0..columns.len()).collect();
    for dispensable in [3, 2, 1] {
        if needed(&kept) > area.width {
            kept.retain(|&index| columns[index].dispensable != dispensable);
        }
    }
    let gap = GAP + ((area.width - needed(&kept)) / (kept.len() - 1) as f32).within(-GAP, 40.0);
    let put = |canvas: &mut Canvas, mut line: Area, texts: &dyn Fn(usize) -> String, tone: Tone| {
        for &index in &kept {
            let (place, label) = (line.cut_left(width(index).min(line.width)), cell(&texts(index)));
            line.cut_left(gap.min(line.width));
            let (across, label) =
                if columns[index].numeric { (1.0, label.ending()) } else { (0.0, label) };
            canvas.text(tone, place.at(across, 0.5), label.fit(place.width + 0.1));
        }
    };
    let two_lines = columns.iter().any(|column| column.heading.contains('-'));
    for line in usize::from(!two_lines)..2 {
        put(
            &mut canvas,
            area.cut_top(LINE),
            &|index| heading(&columns[index].heading)[line].to_owned(),
            Tone::Soft,
        );
    }
    let rule = area.cut_top(6.0);
    canvas.line("hairline", Tone::Soft, &[rule.at(0.0, 0.5), rule.at(1.0, 0.5)]);

    let pitch = (area.height / rows.len().max(1) as f32).within(size + 5.0, 24.0);
    let room = (area.height / pitch + 0.01) as usize;
    let shown = if rows.len() > room { room.saturating_sub(1) } else { rows.len() };
    for (index, row) in rows.iter().take(shown).enumerate() {
        canvas.begin("row", index);
        put(&mut canvas, area.cut_top(pitch), &|column| row.cells[column].clone(), row.tone);
    }
    let rest = match rows.len() - shown {
        0 if rows.is_empty() => scene.language.say("table.empty"),
        0 => String::new(),
        more => scene.language.count("table.more", more as u64),
    };
    canvas.begin("rest", 0);
    canvas.text(Tone::Soft, area.cut_top(pitch).at(0.0, 0.5), Label::new(rest).fit(area.width));
    let lines = rows.iter().take(16).map(|row| {
        let cells = columns
            .iter()
            .zip(&row.cells)
            .map(|(column, cell)| format!("{} {cell}", column.heading));
        cells.collect::<Vec<_>>().join(", ")
    });
    canvas.finish([title.to_owned()].into_iter().chain(lines).collect::<Vec<_>>().join(". "))
}

/// A heading on two lines, broken after its last hyphen.
fn heading(text: &str) -> [&str; 2] {
    text.split_at(text.rfind('-').map_or(0, |hyphen| hyphen + 1)).into()
}
