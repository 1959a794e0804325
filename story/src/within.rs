//! Keeps a float in a range.

/// As `clamp`, whose panic message would bring all of float formatting into the page.
pub trait Within: PartialOrd + Sized {
    fn within(self, low: Self, high: Self) -> Self {
        debug_assert!(low <= high, "the range is empty");
        match self {
            value if value < low => low,
            value if value > high => high,
            value => value,
        }
    }
}

impl Within for f32 {}
impl Within for f64 {}
