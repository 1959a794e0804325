//! The diagrams that a lesson can show.

use partiscope_sim::document::{Error, Item, each};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Stage,
    Messages,
    Epochs,
    Log,
    Describe,
    Commits,
    Lanes,
    Lag,
}

impl Panel {
    pub const ALL: [Self; 8] = [
        Self::Stage,
        Self::Messages,
        Self::Epochs,
        Self::Log,
        Self::Describe,
        Self::Commits,
        Self::Lanes,
        Self::Lag,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stage => "stage",
            Self::Messages => "messages",
            Self::Epochs => "epochs",
            Self::Log => "log",
            Self::Describe => "describe",
            Self::Commits => "commits",
            Self::Lanes => "lanes",
            Self::Lag => "lag",
        }
    }

    /// Whether it spans the whole run on a time axis, and so is the scrubber too.
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Lanes | Self::Lag)
    }

    pub(super) fn read(item: &Item) -> Result<Self, Error> {
        Ok(Self::ALL[item.choice(&Self::ALL.map(Self::name))?])
    }

    /// Gives the timed one last.
    pub(super) fn read_list(item: &Item) -> Result<Vec<Self>, Error> {
        let (timed, mut panels): (Vec<_>, Vec<_>) =
            each(item.list()?, Self::read)?.into_iter().partition(|panel| panel.is_timed());
        if !(1..=2).contains(&panels.len()) || timed.len() > 1 {
            return Err(
                item.error("`show` takes one or two panels, and at most one more with a time axis")
            );
        }
        panels.extend(timed);
        Ok(panels)
    }
}
