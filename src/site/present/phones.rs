//! A QR code that opens the slide on the attendees' phones.

use fast_qr::{ECL, QRBuilder};
use leptos::html::Input;
use leptos::prelude::*;
use partiscope_story::playlist::{Activity, Slide};
use web_sys::Url;

use super::{Talk, stage};
use crate::reactive::live;
use crate::site::{Address, workshop};

/// The parameter with the address at which phones reach the site.
pub const PUBLIC_SITE: &str = "site";
/// The standard asks for this many light modules around a code.
const QUIET_ZONE: usize = 4;

pub fn phones(talk: Talk) -> AnyView {
    let site = talk.site;
    let own = window().location().href().ok().and_then(|href| reachable(&href));
    let form = own.is_none().then(|| public_address_form(talk));
    let code = live(move || {
        let given = site.address.get().get(PUBLIC_SITE).and_then(|given| reachable(&given));
        let address = own.clone().or(given).map(|home| home + &destination(talk).href());
        let Some((code, address)) = address.and_then(|it| Some((code(talk, &it)?, it))) else {
            return view! { <p class="unreachable">{site.words.say("present.unreachable")}</p> }
                .into_any();
        };
        view! { {code}<h2>{site.words.say("present.scan")}</h2><p class="address">{address}</p> }
            .into_any()
    });
    view! { <div class="phones">{code}{form}</div> }.into_any()
}

/// An address up to its `#`, unless only this computer could open it.
fn reachable(address: &str) -> Option<String> {
    let url = Url::new(address.trim()).ok()?;
    let host = url.hostname();
    let is_local = ["localhost", "[::1]", "0.0.0.0"].contains(&host.as_str())
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|ip: std::net::Ipv4Addr| ip.is_loopback());
    let is_web = ["http:", "https:"].contains(&url.protocol().as_str());
    (is_web && !is_local).then(|| url.origin() + &url.pathname() + &url.search())
}

/// Never the playlist's own link, which holds the facilitator's notes.
fn destination(talk: Talk) -> Address {
    let (programme, now) = (talk.programme(), talk.site.address.get());
    let to = |path: &str| now.to(path).with("theme", None);
    let slide = talk.slide();
    if let Some(excerpt) = slide.item().and_then(|item| programme.excerpt(item)) {
        let step = if let Slide::Step { step, .. } = slide { step } else { *excerpt.steps.end() };
        let lesson =
            to(&format!("lesson/{}", excerpt.id)).with("step", Some(&(step + 1).to_string()));
        let (chosen, usual) = (stage::choices(excerpt, &now), excerpt.lesson.starting_choices());
        return stage::with_choices(lesson, excerpt, &chosen, &usual);
    }
    match slide.item().map(|item| &programme.playlist.items[item].activity) {
        Some(Activity::Challenge(id)) => to(&format!("challenge/{id}")),
        _ if now.get(workshop::PLAYLIST).is_some() => to(""),
        _ => to(&talk.path.get_value()).with(workshop::VIEW, Some("handout")),
    }
}

/// `None` for an address that is too long for any code.
fn code(talk: Talk, address: &str) -> Option<AnyView> {
    let code = QRBuilder::new(address).ecl(ECL::M).build().ok()?;
    let dark = (0..code.size * code.size).filter(|&module| code.data[module].value());
    let squares = dark.map(|module| {
        format!("M{} {}h1v1h-1z", module % code.size + QUIET_ZONE, module / code.size + QUIET_ZONE)
    });
    let frame = format!("0 0 {0} {0}", code.size + 2 * QUIET_ZONE);
    let picture = view! {
        <svg class="qr" viewBox=frame role="img" aria-label=talk.site.words.say("present.qr")>
            <path d=String::from_iter(squares) />
        </svg>
    };
    Some(picture.into_any())
}

fn public_address_form(talk: Talk) -> AnyView {
    let (site, field, refused) = (talk.site, NodeRef::<Input>::new(), RwSignal::new(false));
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let home = field.get_untracked().and_then(|field| reachable(&field.value()));
        refused.set(home.is_none());
        if home.is_some() {
            site.move_to(site.address.get_untracked().with(PUBLIC_SITE, home.as_deref()), false);
        }
    };
    let complaint = move || refused.get().then(|| site.words.now("present.not-public"));
    view! {
        <form on:submit=submit>
            <label>
                <span>{site.words.say("present.public-address")}</span>
                <input
                    type="text"
                    inputmode="url"
                    placeholder="https://example.com/partiscope/"
                    value=site.address.get().get(PUBLIC_SITE)
                    node_ref=field
                />
            </label>
            <button class="button">{site.words.say("present.use-address")}</button>
            <p role="alert">{complaint}</p>
        </form>
    }
    .into_any()
}
