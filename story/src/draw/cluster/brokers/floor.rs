//! Where each card stands, and the ways between them.

use partiscope_sim::scenario::cluster::{BrokerIndex, Node};

use super::cast::Cast;
use super::outsiders::{Outsider, Part};
use crate::draw::geometry::{Bend, point, polyline};
use crate::draw::{Area, Point};
use crate::within::Within;

const WIDE: f32 = 560.0;
const HEADING: f32 = 16.0;
const LOWEST_ROW: f32 = 34.0;
const TALLEST_ROW: f32 = 112.0;
const NARROWEST_COLUMN: f32 = 15.0;

pub(super) struct Floor {
    /// Whether the outsiders stand in a column beside the brokers, and not in a row above them.
    pub is_wide: bool,
    pub outsiders: Vec<(Part, Area)>,
    /// The free strip between the outsiders and the brokers, where messages show their names.
    pub gutter: Area,
    /// Above the brokers. It has no height where there is no room.
    pub heading: Area,
    pub brokers: Area,
    /// `None` if the brokers have no room for a row each.
    pub row_height: Option<f32>,
}

pub(super) enum Route {
    Curve(Bend),
    Corners(Vec<Point>),
}

impl Floor {
    pub fn new(cast: &Cast, outsiders: &[Outsider], area: Area) -> Self {
        let (is_wide, count) = (area.width >= WIDE, cast.setup.all_brokers as f32);
        let tallest = (TALLEST_ROW * count).max(240.0) + if is_wide { HEADING } else { 110.0 };
        let mut area = area.at_most(1_100.0, tallest);
        let (band, gutter);
        if is_wide {
            let spare = area.width - WIDE;
            band = area.cut_left(124.0 + spare * 0.12);
            gutter = area.cut_left(98.0 + spare * 0.16);
        } else {
            let spare = area.height - count * (LOWEST_ROW + 8.0);
            band = area.cut_top((spare * 0.46).within(21.0, 60.0));
            gutter = area.cut_top((spare * 0.2).within(21.0, 30.0));
            area.cut_left(16.0);
            area.cut_right(7.0);
        }
        let columns = cast.chronicle.partitions().len() as f32;
        let has_heading = columns > 1.0 || area.height >= count * (LOWEST_ROW + 12.0) + HEADING;
        let has_rows = area.height - if has_heading { HEADING } else { 0.0 } >= count * LOWEST_ROW
            && area.width - 16.0 >= columns * NARROWEST_COLUMN;
        let heading = area.cut_top(if has_heading && has_rows { HEADING } else { 0.0 });
        let place = |(index, outsider): (usize, &Outsider)| {
            let card = if is_wide {
                let slot = Area { y: area.y, height: area.height, ..band };
                let slot = slot.row(index, outsiders.len());
                slot.inset(0.0, 2.0).at_most(slot.width, (slot.height * 0.9).within(40.0, 96.0))
            } else {
                band.inset(-3.0, 0.0).column(index, outsiders.len()).inset(3.0, 0.0)
            };
            (outsider.part, card)
        };
        Self {
            is_wide,
            outsiders: outsiders.iter().enumerate().map(place).collect(),
            gutter,
            heading,
            brokers: area,
            row_height: has_rows.then(|| area.height / count),
        }
    }

    pub fn broker(&self, broker: BrokerIndex) -> Option<Area> {
        let height = self.row_height?;
        let row = Area { y: self.brokers.y + height * broker as f32, height, ..self.brokers };
        Some(row.inset(0.0, (height * 0.08 - 1.5).within(1.5, 6.0)))
    }

    /// `None` if either end has no place of its own.
    pub fn between(&self, from: Node, to: Node) -> Option<(Route, bool)> {
        match (from, to) {
            (Node::Broker(from), Node::Broker(to)) => {
                Some((self.between_brokers(from.min(to), from.max(to))?, from > to))
            }
            (Node::Broker(broker), other) => Some((self.to_broker(other.into(), broker)?, true)),
            (other, Node::Broker(broker)) => Some((self.to_broker(other.into(), broker)?, false)),
            _ => None,
        }
    }

    pub fn to_broker(&self, part: Part, broker: BrokerIndex) -> Option<Route> {
        let &(_, card) = self.outsiders.iter().find(|(known, _)| *known == part)?;
        let row = self.broker(broker)?;
        if self.is_wide {
            let down = if matches!(part, Part::Producer(_)) { 0.25 } else { 0.75 };
            return Some(Route::Curve(Bend::across(card.at(1.0, 0.5), row.at(0.0, down))));
        }
        let (from, y) = (card.at(0.5, 1.0), self.gutter.centre().y);
        let (rail, to) = match part {
            Part::Producer(_) => (row.x - 15.0, row.at(0.0, 0.25)),
            Part::Controller | Part::Group => (row.right() + 7.0, row.at(1.0, 0.5)),
        };
        Some(Route::Corners(vec![from, point(from.x, y), point(rail, y), point(rail, to.y), to]))
    }

    fn between_brokers(&self, upper: BrokerIndex, lower: BrokerIndex) -> Option<Route> {
        let (from, to) = (self.broker(upper)?.at(0.0, 0.55), self.broker(lower)?.at(0.0, 0.45));
        let far = (lower - upper > 1) as u8 as f32;
        if self.is_wide {
            let bulge = self.gutter.width * (0.3 + 0.25 * far);
            return Some(Route::Curve(Bend::bowed(from, to, -bulge)));
        }
        let rail = -6.0 - 4.0 * far;
        Some(Route::Corners(vec![from, from.shifted(rail, 0.0), to.shifted(rail, 0.0), to]))
    }
}

impl Route {
    pub fn path(&self) -> String {
        match self {
            Self::Curve(bend) => bend.path(),
            Self::Corners(corners) => polyline(corners),
        }
    }

    pub fn at(&self, share: f32) -> Point {
        let corners = match self {
            Self::Curve(bend) => return bend.at(share),
            Self::Corners(corners) => corners,
        };
        // Every leg is level or upright.
        let length = |leg: &[Point]| (leg[1].x - leg[0].x).abs() + (leg[1].y - leg[0].y).abs();
        let mut left = corners.windows(2).map(length).sum::<f32>() * share;
        for leg in corners.windows(2) {
            if left < length(leg) {
                return leg[0].towards(leg[1], left / length(leg));
            }
            left -= length(leg);
        }
        corners[corners.len() - 1]
    }
}
