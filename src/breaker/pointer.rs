//! Picks a target by pointing at the stage.

use leptos::prelude::*;
use partiscope_story::draw::{Area, Point};
use partiscope_story::incident::{Target, target_at};
use partiscope_story::lesson::Panel;
use web_sys::MouseEvent;

use super::Breaker;
use crate::browser::target_within;
use crate::reactive::text;

struct Hit {
    side: usize,
    target: Target,
    /// In the window's pixels.
    area: Area,
}

impl Breaker {
    /// Wraps the player, so that a click on its stage opens the panel for whatever is there.
    pub fn around(self, player: AnyView) -> AnyView {
        let outline = RwSignal::new(None::<Area>);
        let place = text(move || {
            let Area { x, y, width, height } = outline.get().unwrap_or_default();
            format!(
                "left:{}px;top:{}px;width:{}px;height:{}px",
                x as i32, y as i32, width as i32, height as i32
            )
        });
        let hover = move |event: MouseEvent| {
            let area = self.hit(&event).map(|hit| hit.area);
            if area != outline.get_untracked() {
                outline.set(area);
            }
        };
        let pick = move |event: MouseEvent| {
            outline.set(None);
            if let Some(Hit { side, target, .. }) = self.hit(&event) {
                self.choose(side, target);
            }
        };
        view! {
            <div
                class="breakable"
                on:mousemove=hover
                on:mouseleave=move |_| outline.set(None)
                on:wheel=move |_| outline.set(None)
                on:click=pick
            >
                {player}
                <div class="aim" hidden=move || outline.get().is_none() style=place />
            </div>
        }
        .into_any()
    }

    fn hit(self, event: &MouseEvent) -> Option<Hit> {
        let playback = self.playback;
        let picture = target_within(event, ".diagram svg")?;
        let is_under =
            |panel: &Panel| target_within(event, &format!(".panel.{}", panel.name())).is_some();
        let panel = playback.panels.get_untracked().into_iter().find(is_under);
        let panel = panel.filter(|panel| matches!(panel, Panel::Stage | Panel::Cluster(_)))?;
        let size = picture.get_attribute("viewBox")?;
        let mut size = size.split(' ').skip(2).map(|length| length.parse::<u32>().ok());
        let frame = Area::sized(size.next()?? as f32, size.next()?? as f32);
        let shown = picture.get_bounding_client_rect();
        let (left, top) = (shown.x() as f32, shown.y() as f32);
        let scale = shown.width() as f32 / frame.width;
        let point = Point {
            x: (event.client_x() as f32 - left) / scale,
            y: (event.client_y() as f32 - top) / scale,
        };
        let column = target_within(event, ".side");
        let place =
            std::iter::successors(column, |side| side.previous_element_sibling()).count() - 1;
        untrack(|| {
            let (telling, step) = (playback.telling.get(), playback.step.get());
            let side = *telling.cast(step).get(place)?;
            let drawing =
                playback.with_scene(side, |scene| telling.draw(step, panel, scene, frame, None));
            let (target, area) = target_at(&telling.sides[side], panel, &drawing, point)?;
            let [x, y, width, height] =
                [area.x, area.y, area.width, area.height].map(|it| it * scale);
            Some(Hit { side, target, area: Area::new(left + x, top + y, width, height) })
        })
    }
}
