//! The measured values, so far and (once no question is open) in the end.

use leptos::prelude::*;
use partiscope_story::figures::{Reading, conditions_note, reading};

use super::Playback;
use super::board::side_name;
use crate::reactive::text;

pub fn figures(playback: Playback, cast: &[usize]) -> AnyView {
    let names = playback.telling.get_untracked().lesson.figures.clone();
    let columns: Vec<_> =
        names.iter().map(|&name| (name, readings(playback, name, cast.to_vec()))).collect();
    let figures: Vec<_> = columns
        .iter()
        .map(|&(name, readings)| figure(playback, name, [readings, columns[0].1], cast))
        .collect();
    let sides = cast.to_vec();
    let conditions = text(move || {
        let telling = playback.telling.get();
        let sides: Vec<_> = sides.iter().map(|&side| &telling.sides[side]).collect();
        conditions_note(&sides, &telling.lesson.figures, &playback.words.language())
            .unwrap_or_default()
    });
    view! { <div class="figures card">{figures}<p class="conditions">{conditions}</p></div> }
        .into_any()
}

/// A side's reading now, and in the end unless that would give an answer away.
#[derive(Clone, PartialEq)]
struct Readings {
    now: Reading,
    end: Option<Reading>,
}

type Column = Memo<Vec<Readings>>;

fn readings(playback: Playback, name: &'static str, sides: Vec<usize>) -> Column {
    Memo::new(move |_| {
        let of_side = |&side: &usize| {
            playback.with_scene(side, |scene| {
                let at = |at| reading(scene.side, name, at, scene.language);
                Readings {
                    now: at(scene.at),
                    end: (!scene.hide_future).then(|| at(scene.side.duration())),
                }
            })
        };
        sides.iter().map(of_side).collect()
    })
}

/// The second column is the lesson's first figure, by which a stack's table is ranked.
fn figure(playback: Playback, name: &'static str, columns: [Column; 2], cast: &[usize]) -> AnyView {
    let rows: Vec<_> =
        cast.iter().enumerate().map(|(row, &side)| value(playback, columns, row, side)).collect();
    let phrase = move |kind| text(move || playback.words.now(&format!("figure.{kind}.{name}")));
    view! {
        <div class="figure" tabindex="0" data-figure=name>
            <h2>{phrase("name")}</h2>
            {rows}
            <p class="meaning" role="tooltip">{phrase("meaning")}</p>
        </div>
    }
    .into_any()
}

fn value(playback: Playback, [readings, ranking]: [Column; 2], row: usize, side: usize) -> AnyView {
    let own = move || readings.with(|readings| readings[row].clone());
    let ending = text(move || {
        let Readings { now, end } = own();
        let end = end.filter(|end| end.text != now.text);
        end.map(|end| playback.words.language().fill("player.in-the-end", &[("value", &end.text)]))
            .unwrap_or_default()
    });
    let bars = text(move || {
        let amounts =
            |each: &Readings| [each.now.amount, each.end.as_ref().map_or(0, |end| end.amount)];
        let longest = readings.with(|readings| readings.iter().flat_map(amounts).fold(1, u64::max));
        let [now, end] = amounts(&own()).map(|amount| (amount * 100).div_ceil(longest));
        let total = |each: &Readings| each.now.amount;
        let rank =
            ranking.with(|all| all.iter().filter(|other| total(other) < total(&all[row])).count());
        format!("--now:{now}%;--end:{end}%;--rank:{rank}")
    });
    view! {
        <div class=text(move || if own().now.alarming { "value alarming" } else { "value" }.to_owned()) style=bars>
            <span class="of">{side_name(playback, side)}</span>
            <b>{text(move || own().now.text)}</b>
            <small>{ending}</small>
            <i />
        </div>
    }
    .into_any()
}
