//! "Checked against Kafka": every recording of a real broker, compared in the reader's browser.

mod case;
mod checks;
mod cluster_checks;
mod lanes;
mod overlays;

use leptos::prelude::*;
use partiscope_conformance::cluster::TOLERANCE;
use partiscope_conformance::index::{self, Entry};
use partiscope_story::course::head;
use partiscope_story::text::number;

use self::case::Case;
use super::{Site, problem};
use crate::browser::fetch;
use crate::icons::{self, icon};
use crate::reactive::{live, spawn, text};
use crate::words::styled;

/// For each recording, whether the simulator matches it, once that is known.
type Verdicts = RwSignal<Vec<Option<bool>>>;

/// Shows something once the list of recordings is there.
fn with_index(site: Site, quiet: bool, show: Box<dyn Fn(Vec<Entry>) -> AnyView + Send>) -> AnyView {
    let (loaded, text) = (RwSignal::new(None), fetch(index::ADDRESS.to_owned()));
    spawn(async move {
        let entries =
            text.await.and_then(|text| index::parse(&text).map_err(|bad| bad.to_string()));
        loaded.try_set(Some(entries));
    });
    live(move || match loaded.get() {
        Some(Ok(entries)) => untrack(|| show(entries)),
        Some(Err(cause)) if !quiet => problem::unloadable(site, cause),
        _ => ().into_any(),
    })
}

/// A lesson's link to its recordings, or word that it has none.
pub fn evidence(site: Site, lesson: String) -> AnyView {
    let show = move |entries: Vec<Entry>| {
        let count = entries.iter().filter(|entry| entry.lessons.contains(&lesson)).count() as u64;
        if count == 0 {
            return site.words.say("checked.none").into_any();
        }
        let lesson = lesson.clone();
        let href =
            text(move || site.address.get().to("checked").with("lesson", Some(&lesson)).href());
        let label = text(move || site.words.language().count("checked.evidence", count));
        view! { <a href=href>{label}</a> }.into_any()
    };
    with_index(site, true, Box::new(show))
}

pub fn checked(site: Site) -> AnyView {
    let words = site.words;
    site.entitle(words.say("checked.title"));
    let omissions = live(move || {
        let language = words.language();
        let omitted = language.phrases().filter(|(key, _)| key.starts_with("omitted."));
        omitted
            .map(|(_, phrase)| view! { <li>{styled(phrase)}</li> }.into_any())
            .collect::<Vec<_>>()
            .into_any()
    });
    let cluster_lede = text(move || {
        let language = words.language();
        language.fill("checked-cluster.lede", &[("tolerance", &language.duration(TOLERANCE))])
    });
    view! {
        <div class="checked">
            <h1>{words.say("checked.title")}</h1>
            <p>{words.say("checked.lede")}</p>
            <p>{cluster_lede}</p>
            {with_index(site, false, Box::new(move |entries| catalogue(site, entries)))}
            <h2>{words.say("checked.omitted")}</h2>
            <ul class="omitted">{omissions}</ul>
        </div>
    }
    .into_any()
}

fn catalogue(site: Site, entries: Vec<Entry>) -> AnyView {
    let verdicts: Verdicts = RwSignal::new(vec![None; entries.len()]);
    let entries = StoredValue::new(entries);
    spawn(judge_all(entries.get_value(), verdicts));
    let lesson = Memo::new(move |_| site.address.get().get("lesson"));
    let wanted =
        move |entry: &Entry| lesson.get().is_none_or(|lesson| entry.lessons.contains(&lesson));
    let open = Memo::new(move |_| {
        let name = site.address.get().get("run");
        entries.with_value(|entries| {
            let named = entries.iter().find(|entry| Some(&entry.name) == name.as_ref());
            let usual = || entries.iter().find(|entry| entry.name == FIRST_SHOWN && wanted(entry));
            named.or_else(usual).or_else(|| entries.iter().find(|entry| wanted(entry))).cloned()
        })
    });
    let list = live(move || {
        let numbered: Vec<_> = entries
            .get_value()
            .into_iter()
            .enumerate()
            .filter(|(_, entry)| wanted(entry))
            .collect();
        let kinds = numbered.chunk_by(|one, next| one.1.is_cluster() == next.1.is_cluster());
        let kind = |runs: &[(usize, Entry)]| {
            let name = if runs[0].1.is_cluster() {
                "checked-cluster.clusters"
            } else {
                "checked-cluster.groups"
            };
            let files = runs.chunk_by(|one, next| one.1.scenario == next.1.scenario);
            let rows: Vec<_> = files.map(|runs| scenario_row(site, runs, open, verdicts)).collect();
            view! { <h2>{site.words.say(name)}</h2>{rows} }.into_any()
        };
        kinds.map(kind).collect::<Vec<_>>().into_any()
    });
    view! {
        <p class="score" role="status">{text(move || score(site, verdicts))}</p>
        <div class="cases">
            <nav class="card" aria-label=site.words.say("checked.recordings")>
                {live(move || lesson.get().map_or(().into_any(), |id| lesson_filter(site, id)))}
                {list}
            </nav>
            {live(move || open.get().map_or(().into_any(), |entry| untrack(|| case::case(site, entry))))}
        </div>
    }
    .into_any()
}

/// The recording that the page opens on.
const FIRST_SHOWN: &str = "three-members.eager";

/// One after another, so that the page stays responsive, and stops when the reader leaves.
async fn judge_all(entries: Vec<Entry>, verdicts: Verdicts) {
    for (place, entry) in entries.iter().enumerate() {
        let matches = Case::load(entry).await.is_ok_and(|case| case.matches());
        if verdicts.try_update(|verdicts| verdicts[place] = Some(matches)).is_none() {
            return;
        }
    }
}

fn score(site: Site, verdicts: Verdicts) -> String {
    let verdicts = verdicts.get();
    let matching = verdicts.iter().filter(|verdict| **verdict == Some(true)).count();
    let [n, all] = [matching, verdicts.len()].map(|count| number(count as u64));
    let key = if verdicts.contains(&None) { "checked.comparing" } else { "checked.score" };
    site.words.language().fill(key, &[("n", &n), ("all", &all)])
}

fn lesson_filter(site: Site, id: String) -> AnyView {
    let title = head(&id, &site.words.language()).map_or(id.clone(), |head| head.title);
    let back = site.link("", format!("lesson/{id}"), vec![title.into_any()]);
    let all = site.link("", "checked".to_owned(), vec![site.words.now("checked.all").into_any()]);
    view! { <p class="filter">{vec![back, all]}</p> }.into_any()
}

fn scenario_row(
    site: Site,
    runs: &[(usize, Entry)],
    open: Memo<Option<Entry>>,
    verdicts: Verdicts,
) -> AnyView {
    let link = |(place, entry): &(usize, Entry)| {
        let (place, name) = (*place, StoredValue::new(entry.name.clone()));
        let href = text(move || site.address.get().with("run", Some(&name.get_value())).href());
        let current =
            text(move || open.get().is_some_and(|open| open.name == name.get_value()).to_string());
        let mark = live(move || {
            verdicts
                .with(|verdicts| verdicts[place])
                .map_or(().into_any(), |matches| verdict_mark(site, matches))
        });
        view! { <a href=href aria-current=current>{entry.variant.clone()}{mark}</a> }.into_any()
    };
    let links: Vec<_> = runs.iter().map(link).collect();
    view! { <div class="scenario"><p lang="en">{case::title(&runs[0].1)}</p>{links}</div> }
        .into_any()
}

fn verdict_mark(site: Site, matches: bool) -> AnyView {
    let (class, path, meaning) = if matches {
        ("mark good", icons::TICK, "checked.matches")
    } else {
        ("mark bad", icons::CLOSE, "checked.differs")
    };
    view! { <span class=class role="img" aria-label=site.words.say(meaning)>{icon(path)}</span> }
        .into_any()
}
