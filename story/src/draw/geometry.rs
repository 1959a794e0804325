//! Points, rectangles and curves.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

pub(super) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub(super) fn shifted(self, right: f32, down: f32) -> Self {
        point(self.x + right, self.y + down)
    }

    pub(super) fn towards(self, other: Self, share: f32) -> Self {
        self.shifted((other.x - self.x) * share, (other.y - self.y) * share)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", Px(self.x), Px(self.y))
    }
}

/// A length, written to a tenth of a pixel.
pub(crate) struct Px(pub f32);

impl fmt::Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The cast would hide it, as 0.
        debug_assert!(self.0.is_finite(), "a length is {}", self.0);
        let tenths = (self.0 * 10.0).round() as i32;
        let sign = if tenths < 0 { "-" } else { "" };
        write!(f, "{sign}{}.{}", tenths.abs() / 10, tenths.abs() % 10)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub const fn sized(width: f32, height: f32) -> Self {
        Self::new(0.0, 0.0, width, height)
    }

    pub(super) fn around(centre: Point, width: f32, height: f32) -> Self {
        Self::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// The point that lies these shares of the way across and down.
    pub(super) fn at(self, across: f32, down: f32) -> Point {
        point(self.x + self.width * across, self.y + self.height * down)
    }

    pub(super) fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }

    pub fn inset(self, sides: f32, ends: f32) -> Self {
        Self::new(self.x + sides, self.y + ends, self.width - 2.0 * sides, self.height - 2.0 * ends)
    }

    pub(super) fn cut_top(&mut self, height: f32) -> Self {
        let top = Self { height, ..*self };
        (self.y, self.height) = (self.y + height, self.height - height);
        top
    }

    pub(super) fn cut_bottom(&mut self, height: f32) -> Self {
        self.height -= height;
        Self { y: self.bottom(), height, ..*self }
    }

    pub(super) fn cut_left(&mut self, width: f32) -> Self {
        let left = Self { width, ..*self };
        (self.x, self.width) = (self.x + width, self.width - width);
        left
    }

    pub(super) fn cut_right(&mut self, width: f32) -> Self {
        self.width -= width;
        Self { x: self.right(), width, ..*self }
    }

    pub(super) fn row(self, index: usize, of: usize) -> Self {
        let height = self.height / of as f32;
        Self { y: self.y + height * index as f32, height, ..self }
    }

    pub(super) fn column(self, index: usize, of: usize) -> Self {
        let width = self.width / of as f32;
        Self { x: self.x + width * index as f32, width, ..self }
    }

    /// The same centre, and no larger than this.
    pub(super) fn at_most(self, width: f32, height: f32) -> Self {
        Self::around(self.centre(), self.width.min(width), self.height.min(height))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

/// An S-bend that leaves and arrives along one direction.
#[derive(Clone, Copy)]
pub(super) struct Bend([Point; 4]);

impl Bend {
    pub fn across(from: Point, to: Point) -> Self {
        let middle = (from.x + to.x) / 2.0;
        Self([from, point(middle, from.y), point(middle, to.y), to])
    }

    pub fn down(from: Point, to: Point) -> Self {
        let middle = (from.y + to.y) / 2.0;
        Self([from, point(from.x, middle), point(to.x, middle), to])
    }

    /// Leaves and arrives on the same side.
    pub fn bowed(from: Point, to: Point, aside: f32) -> Self {
        Self([from, from.shifted(aside, 0.0), to.shifted(aside, 0.0), to])
    }

    pub fn at(self, share: f32) -> Point {
        let [a, b, c, d] = self.0;
        let [ab, bc, cd] = [a.towards(b, share), b.towards(c, share), c.towards(d, share)];
        ab.towards(bc, share).towards(bc.towards(cd, share), share)
    }

    pub fn path(self) -> String {
        let [a, b, c, d] = self.0;
        format!("M{a}C{b} {c} {d}")
    }
}

pub(super) fn polyline(points: &[Point]) -> String {
    let steps = points
        .iter()
        .enumerate()
        .map(|(index, point)| format!("{}{point}", if index == 0 { 'M' } else { 'L' }));
    steps.collect()
}

/// A share of a circle, clockwise from the top.
pub(super) fn arc(centre: Point, radius: f32, share: f32) -> String {
    let on_circle = |share: f32| {
        let (sin, cos) = sin_cos(share);
        centre.shifted(radius * sin, -radius * cos)
    };
    let bow = |share| format!("A{0} {0} 0 0 1 {1}", Px(radius), on_circle(share));
    // In thirds, because an arc of half a circle or more is ambiguous once it is rounded.
    format!("M{}{}{}{}", on_circle(0.0), bow(share / 3.0), bow(share * 2.0 / 3.0), bow(share))
}

/// Of a share of one turn, by the series for e^(iθ). The library's handles any angle, at 3 kB more.
fn sin_cos(share: f32) -> (f32, f32) {
    let angle = f64::from(share) * std::f64::consts::TAU;
    let (sin, cos) = (1..=32).rev().fold((0.0, 1.0), |(sin, cos), term| {
        let step = angle / f64::from(term);
        (cos * step, 1.0 - sin * step)
    });
    (sin as f32, cos as f32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_series_agrees_with_the_library_all_the_way_round() {
        for share in (0..=1_000).map(|step| step as f32 / 1_000.0) {
            let (ours, library) =
                (super::sin_cos(share), (share * std::f32::consts::TAU).sin_cos());
            assert!((ours.0 - library.0).hypot(ours.1 - library.1) < 1e-6, "at {share}");
        }
    }
}
