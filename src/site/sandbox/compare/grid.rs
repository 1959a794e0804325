//! A table for each incident, which fills in while the runs finish.

use leptos::prelude::*;
use partiscope_story::compare::{Cell, Comparison, FIGURES, Incident, Mode, SEEDS};
use partiscope_story::text::number;

use super::Study;
use crate::icons::{self, icon};
use crate::reactive::{effect, live, text};
use crate::turns::{Turns, WAKEUPS};

type Cells = [RwSignal<Cell>; Mode::ALL.len()];

#[derive(Clone, PartialEq)]
enum Progress {
    Running { finished: usize, all: usize },
    Done,
    Failed(String),
}

pub fn grid(study: Study) -> AnyView {
    let cells = Incident::ALL.map(|_| Mode::ALL.map(|_| RwSignal::new(Cell::default())));
    let (progress, turns) = (RwSignal::new(Progress::Done), Turns::new());
    effect(move || {
        let comparison =
            Comparison::new(study.baseline.get_value(), study.assumptions.get(), SEEDS);
        untrack(|| turns.start(worker(comparison, cells, progress)));
    });
    let words = study.words;
    let lede = text(move || {
        words.language().fill("compare.lede", &[("group", study.baseline.get_value().group())])
    });
    let count = text(move || match progress.get() {
        Progress::Running { finished, all } => {
            let [n, all] = [finished + 1, all].map(|count| number(count as u64));
            words.language().fill("compare.running", &[("n", &n), ("all", &all)])
        }
        _ => String::new(),
    });
    let verdict = live(move || match progress.get() {
        Progress::Running { .. } => ().into_any(),
        Progress::Done => words.language().count("compare.seeds", SEEDS as u64).into_any(),
        Progress::Failed(cause) => {
            view! { <span class="complaint" lang="en">{cause}</span> }.into_any()
        }
    });
    let busy = text(move || matches!(progress.get(), Progress::Running { .. }).to_string());
    let tables = Incident::ALL.map(|incident| table(study, incident, cells[incident as usize]));
    view! {
        <div class="grid">
            <p class="about">{lede}" "{words.say("compare.rank")}" "<span class="count">{count}</span><span role="status">{verdict}</span></p>
            <div class="tables" aria-busy=busy>{Vec::from(tables)}</div>
        </div>
    }
    .into_any()
}

/// Shows the empty grid, and then each run as it finishes.
fn worker(
    mut comparison: Comparison,
    cells: [Cells; Incident::ALL.len()],
    progress: RwSignal<Progress>,
) -> Box<dyn FnMut() -> bool> {
    let publish = move |comparison: &Comparison| {
        for (incident, mode) in
            Incident::ALL.into_iter().flat_map(|it| Mode::ALL.map(|mode| (it, mode)))
        {
            let (shown, cell) =
                (cells[incident as usize][mode as usize], comparison.cell(incident, mode));
            if shown.with_untracked(|shown| shown.runs.len()) != cell.runs.len() {
                shown.set(cell.clone());
            }
        }
        let (finished, all) = comparison.progress();
        progress.set(if finished < all {
            Progress::Running { finished, all }
        } else {
            Progress::Done
        });
    };
    publish(&comparison);
    Box::new(move || {
        let before = comparison.progress();
        let outcome = comparison.advance(WAKEUPS);
        if comparison.progress() != before {
            publish(&comparison);
        }
        outcome.unwrap_or_else(|error| {
            progress.set(Progress::Failed(error.to_string()));
            true
        })
    })
}

fn pause(cell: RwSignal<Cell>) -> u64 {
    cell.with(|cell| cell.runs.first().map_or(0, |run| run.paused_ms()))
}

fn table(study: Study, incident: Incident, cells: Cells) -> AnyView {
    let words = study.words;
    let worst = Memo::new(move |_| cells.into_iter().map(pause).max().unwrap_or(0).max(1));
    let story = text(move || {
        incident.describe(&study.baseline.get_value(), &study.assumptions.get(), &words.language())
    });
    let head = |figure| {
        view! { <th scope="col">{text(move || words.now(&format!("compare.figure.{figure}")))}</th> }.into_any()
    };
    let rows = Mode::ALL.map(|mode| row(study, (incident, mode), cells[mode as usize], worst));
    let unsettled = live(move || match cells.iter().any(|cell| cell.with(|cell| cell.unsettled)) {
        true => view! { <p class="complaint">"* "{words.say("compare.unsettled")}</p> }.into_any(),
        false => ().into_any(),
    });
    let id = format!("incident-{}", incident.name());
    view! {
        <section data-incident=incident.name()>
            <h2 id=id.clone()>{text(move || incident.label(&words.language()))}</h2>
            <p>{story}</p>
            <table aria-labelledby=id>
                <thead><tr><th scope="col">{words.say("compare.mode-column")}</th>{Vec::from(FIGURES.map(head))}</tr></thead>
                <tbody>{Vec::from(rows)}</tbody>
            </table>
            {unsettled}
        </section>
    }
    .into_any()
}

fn row(
    study: Study,
    (incident, mode): (Incident, Mode),
    cell: RwSignal<Cell>,
    worst: Memo<u64>,
) -> AnyView {
    let words = study.words;
    let figure = |figure: &'static str| {
        let said = Memo::new(move |_| cell.with(|cell| cell.words(figure)));
        let mark =
            move || if figure == FIGURES[0] && cell.with(|cell| cell.unsettled) { "*" } else { "" };
        let (value, spread) =
            (text(move || said.get().0 + mark()), text(move || said.get().1.unwrap_or_default()));
        view! { <td data-figure=figure><b>{value}</b>" "<small>{spread}</small></td> }.into_any()
    };
    let yours = (study.baseline.get_value().mode() == Some(mode))
        .then(|| view! { " "<i>{words.say("compare.yours")}</i> });
    let share = text(move || {
        format!("--share:{}%", u128::from(pause(cell)) * 100 / u128::from(worst.get()))
    });
    view! {
        <tr data-mode=mode.name() style=share on:click=move |_| study.opened.set(Some((incident, mode)))>
            <th scope="row">
                <button aria-haspopup="dialog" title=words.say("compare.open")>
                    {icon(icons::PLAY)}<span>{text(move || mode.label(&words.language()))}{yours}</span>
                </button>
            </th>
            {Vec::from(FIGURES.map(figure))}
        </tr>
    }
    .into_any()
}
