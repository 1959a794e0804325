//! Pictures to look at and to download.

use leptos::prelude::*;
use partiscope_story::svg;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

use super::{Origin, Share};
use crate::copy::{TextFile, download, saveable};
use crate::reactive::{live, spawn};

/// Sharp on a projector, and on a dense screen.
const PNG_SCALE: u32 = 2;

pub fn animation(share: Share) -> TextFile {
    let [first, last] = share.range.get();
    let content = share.with_subject(|it| svg::animated(it, first..=last, share.theme.get()));
    svg_file(share, "", content)
}

pub fn still(share: Share) -> TextFile {
    let step = share.step.get();
    let content = share.with_subject(|it| svg::still(it, step, share.theme.get()));
    svg_file(share, &format!("-{}", step + 1), content)
}

fn svg_file(share: Share, ending: &str, content: String) -> TextFile {
    let name = match &share.story.get_value().origin {
        Origin::Lesson(id) => format!("{id}{ending}.svg"),
        Origin::Scenario { .. } => format!("scenario{ending}.svg"),
    };
    TextFile { name, media_type: "image/svg+xml", content }
}

pub fn preview(share: Share, file: &TextFile) -> AnyView {
    view! { <img src=file.address() alt=share.site.words.say("share.preview") /> }.into_any()
}

pub fn save_animation(share: Share) -> AnyView {
    let words = share.site.words;
    saveable(words, words.say("share.save-svg"), Box::new(move || Some(animation(share))))
}

pub fn save_still(share: Share) -> AnyView {
    let (words, outcome) = (share.site.words, RwSignal::new(None));
    let save_png = move |_| {
        let file = still(share);
        spawn(async move {
            let png = as_png(&file).await.ok();
            png.iter().for_each(|png| download(png, &file.name.replace(".svg", ".png")));
            outcome.try_set(Some(png));
        });
    };
    let fallback = live(move || {
        match outcome.get() {
        None => ().into_any(),
        Some(None) => view! { <p role="alert">{words.say("share.png-failed")}</p> }.into_any(),
        Some(Some(png)) => view! {
            <details><summary>{words.say("share.no-png")}</summary><img src=png alt="PNG" /></details>
        }
        .into_any(),
    }
    });
    view! {
        {saveable(words, words.say("share.save-svg"), Box::new(move || Some(still(share))))}
        <div class="saveable">
            <button class="button" on:click=save_png>{words.say("share.save-png")}</button>
            {fallback}
        </div>
    }
    .into_any()
}

/// Has the browser draw an SVG file, and gives the PNG as a `data:` address.
async fn as_png(file: &TextFile) -> Result<String, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&file.address());
    JsFuture::from(image.decode()).await?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(image.width() * PNG_SCALE);
    canvas.set_height(image.height() * PNG_SCALE);
    let pen: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    pen.scale(PNG_SCALE.into(), PNG_SCALE.into())?;
    pen.draw_image_with_html_image_element(&image, 0.0, 0.0)?;
    canvas.to_data_url()
}
