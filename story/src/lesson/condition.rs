//! Conditions such as `static.end.rebalances == 0 and now.paused < 3`.

use std::cmp::Ordering;

use partiscope_sim::document::{Error, Item, parse_duration};
use partiscope_sim::time::Time;

/// All of its comparisons must hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub line: Option<usize>,
    pub comparisons: Vec<Comparison>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Operand,
    /// How `left` may stand to `right`.
    pub allowed: &'static [Ordering],
    pub right: Operand,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Fact(String),
    Number(u64),
    Duration(Time),
    Text(String),
}

const OPERATORS: [(&str, &[Ordering]); 6] = {
    use Ordering::{Equal, Greater, Less};
    [
        (" == ", &[Equal]),
        (" != ", &[Less, Greater]),
        (" <= ", &[Less, Equal]),
        (" >= ", &[Greater, Equal]),
        (" < ", &[Less]),
        (" > ", &[Greater]),
    ]
};

impl Condition {
    pub(super) fn read(item: &Item) -> Result<Self, Error> {
        let comparison = |text: &str| {
            let split = OPERATORS
                .iter()
                .find_map(|(sign, allowed)| Some((text.split_once(sign)?, allowed)));
            let ((left, right), allowed) = split.ok_or_else(|| {
                item.error(format!("`{text}` is not a comparison such as `a == b` or `a < b`"))
            })?;
            Ok(Comparison { left: Operand::read(left), allowed, right: Operand::read(right) })
        };
        let text = item.text()?.replace('\n', " ");
        let comparisons = text.split(" and ").map(comparison).collect::<Result<_, _>>()?;
        Ok(Self { line: item.line, comparisons })
    }
}

impl Operand {
    fn read(text: &str) -> Self {
        let text = text.trim();
        if let Some(quoted) = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            Self::Text(quoted.to_owned())
        } else if let Ok(number) = text.parse() {
            Self::Number(number)
        } else if let Ok(time) = parse_duration(text) {
            Self::Duration(time)
        } else {
            Self::Fact(text.to_owned())
        }
    }
}
