//! Each tenant's bytes against its quota, and the times for which a broker has muted it.

use partiscope_sim::cluster::event::{ClusterEvent, OperationsEvent};
use partiscope_sim::cluster::metadata::Record;
use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::scenario::cluster::{Access, founding_rules};
use partiscope_sim::time::Time;

use super::{past, text_size};
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::panel::named;
use crate::draw::{Area, Drawing, Label, LegendEntry, Scene, Tone};
use crate::tenant::Tenant;
use crate::text::clock;
use crate::timeline::Timeline;

const MOST_BARS: u64 = 90;
const LEAST_ROW: f32 = 56.0;
const MUTE_HEIGHT: f32 = 5.0;

struct Chart<'a> {
    scene: &'a Scene<'a>,
    access: &'a Access,
    view: &'a ClusterView,
    /// The bytes a second at the top of every tenant's chart.
    peak: u64,
    size: f32,
}

/// What one bar stands for: a second, unless the run is long.
fn slice(side: &Timeline) -> Time {
    Time::from_secs(side.duration().0.div_ceil(Time::from_secs(MOST_BARS).0))
}

pub(in crate::draw::cluster) fn legend() -> Vec<LegendEntry> {
    named("quotas", &[("throughput", "bytes"), ("muted", "throttle")])
}

/// All `sides` share one scale.
pub(in crate::draw::cluster) fn draw(scene: &Scene, frame: Area, sides: &[&Timeline]) -> Drawing {
    let snapshot = scene.side.snapshot(scene.at);
    let Some((setup, view)) = scene.side.scenario.cluster.get().zip(snapshot.cluster.get()) else {
        return Drawing::default();
    };
    let rates = sides.iter().flat_map(|&side| {
        Tenant::all(side)
            .into_iter()
            .flat_map(move |it| it.throughput(side, slice(side), side.duration()))
    });
    let peak = rates.max().unwrap_or(0).max(1);
    let chart = Chart { scene, access: &setup.access, view, peak, size: text_size(frame) };
    let (mut canvas, mut area) = (Canvas::default(), frame.inset(2.0, 2.0));
    let ruler = area.cut_bottom(15.0).inset(9.0, 0.0);
    canvas.begin("ruler", 0);
    canvas.text(Tone::Soft, ruler.at(0.0, 0.6), Label::new(clock(Time::ZERO)));
    canvas.text(Tone::Soft, ruler.at(1.0, 0.6), Label::new(clock(scene.side.duration())).ending());
    let mut tenants = Tenant::all(scene.side);
    tenants.truncate(((area.height / LEAST_ROW) as usize).max(1));
    let said = tenants.iter().enumerate().map(|(index, tenant)| {
        canvas.begin("tenant", index);
        chart.tenant(&mut canvas, tenant, area.row(index, tenants.len()).inset(0.0, 2.0))
    });
    let description = said.collect::<Vec<_>>().join(". ");
    canvas.finish(description)
}

impl Chart<'_> {
    fn tenant(&self, canvas: &mut Canvas, tenant: &Tenant, card: Area) -> String {
        let (Scene { side, language, at, .. }, size) = (self.scene, self.size);
        let readings =
            || self.view.quotas.iter().filter(|it| tenant.producers.contains(&it.producer));
        let muted_for = readings().map(|it| it.muted_for).max().filter(|&it| it > Time::ZERO);
        let (status, tone) = match (muted_for, tenant.recent_latency(side, *at)) {
            (Some(time), _) => {
                (language.fill("quotas.muted", &[("time", &language.duration(time))]), Tone::Pause)
            }
            (_, Some(time)) => {
                (language.fill("quotas.latency", &[("time", &language.latency(time))]), Tone::Ink)
            }
            _ => (String::new(), Tone::Soft),
        };
        let rate = |key, bytes| language.fill(key, &[("bytes", &language.bytes(bytes))]);
        let limits = self.limits(tenant);
        let limit =
            limits.last().map_or(language.say("quotas.unlimited"), |it| rate("quotas.limit", it.1));
        let measured = readings().map(|it| it.rate).max().map(|it| rate("quotas.measured", it));
        let terms = [limit].into_iter().chain(measured).collect::<Vec<_>>().join(" · ");
        let names = tenant.producers.iter().map(|&it| self.access.clients[it].name.as_str());
        let title = format!("{} · {}", tenant.name, names.collect::<Vec<_>>().join(", "));

        canvas.rect("card", Tone::Soft, card, 8.0);
        let mut area = card.inset(9.0, (card.height / 20.0).min(7.0));
        let mut head = area.cut_top(size + 4.0);
        let label = Label::new(&status).size(size).bold().ending().fit(head.width * 0.62);
        canvas.text(tone, head.cut_right(label.width() + 6.0).at(1.0, 0.5), label);
        canvas.text(
            Tone::Ink,
            head.at(0.0, 0.5),
            Label::new(&title).size(size).bold().fit(head.width),
        );
        let line = area.cut_top(size + 4.0);
        canvas.text(Tone::Soft, line.at(0.0, 0.5), Label::new(&terms).size(size).fit(line.width));
        self.mutes(canvas, tenant, area.cut_bottom(MUTE_HEIGHT));
        self.bars(canvas, tenant, &limits, area.inset(0.0, 2.0));
        format!("{title}: {terms}, {status}")
    }

    fn x(&self, area: Area, at: Time) -> f32 {
        area.x + area.width * (at.secs() / self.scene.side.duration().secs()).min(1.0) as f32
    }

    /// Each quota that has bound it, from when.
    fn limits(&self, tenant: &Tenant) -> Vec<(Time, u64)> {
        let added = past(self.scene).filter_map(|(at, event)| match event {
            ClusterEvent::Committed { record: Record::Quota(_), .. } => Some(at),
            _ => None,
        });
        let (added, in_force) = (added.collect::<Vec<_>>(), &self.view.metadata.image.quotas);
        let counts = founding_rules(&self.access.quotas).count()..;
        let changes = [Time::ZERO].into_iter().chain(added.into_iter().rev()).zip(counts);
        let limit = |(at, count): (Time, usize)| {
            Some((at, self.access.allowance(in_force.get(..count)?, tenant.producers[0])?.quota))
        };
        changes.filter_map(limit).collect()
    }

    fn bars(&self, canvas: &mut Canvas, tenant: &Tenant, limits: &[(Time, u64)], area: Area) {
        let (side, now) = (self.scene.side, self.scene.at);
        let y = |rate: u64| area.bottom() - area.height * (rate as f32 / self.peak as f32).min(1.0);
        canvas.line("lifeline", Tone::Soft, &[area.at(0.0, 1.0), area.at(1.0, 1.0)]);
        let slice = slice(side);
        let width = self.x(area, slice) - area.x;
        for (nth, rate) in (0..).zip(tenant.throughput(side, slice, now)).filter(|it| it.1 > 0) {
            let top = y(rate).min(area.bottom() - 1.0);
            let bar = Area::new(self.x(area, slice * nth), top, width, area.bottom() - top);
            canvas.rect("throughput", Tone::Accent, bar.inset(width / 10.0, 0.0), 1.0);
        }
        let ends = limits.iter().skip(1).map(|it| it.0).chain([side.duration()]);
        let corners = limits.iter().zip(ends).flat_map(|(&(from, quota), to)| {
            [from, to].map(|at| point(self.x(area, at), y(quota)))
        });
        canvas.line("stroke dashed", Tone::Ink, &corners.collect::<Vec<_>>());
        let x = self.x(area, now);
        canvas.line("hairline", Tone::Soft, &[point(x, area.y), point(x, area.bottom())]);
    }

    /// Those that overlap or nearly touch are one stretch.
    fn mutes(&self, canvas: &mut Canvas, tenant: &Tenant, strip: Area) {
        let mut stretches: Vec<[f32; 2]> = Vec::new();
        for (at, event) in past(self.scene) {
            let ClusterEvent::Operations(OperationsEvent::Throttled { producer, delay, .. }) =
                *event
            else {
                continue;
            };
            let [from, to] = [at, (at + delay).min(self.scene.at)].map(|at| self.x(strip, at));
            match stretches.last_mut() {
                _ if !tenant.producers.contains(&producer) => {}
                Some(later) if to + 1.0 >= later[0] => *later = [from, to.max(later[1])],
                _ => stretches.push([from, to]),
            }
        }
        for [from, to] in stretches.into_iter().rev() {
            canvas.rect(
                "muted",
                Tone::Pause,
                Area { x: from, width: (to - from).max(1.5), ..strip },
                1.5,
            );
        }
    }
}
