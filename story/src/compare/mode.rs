//! The five ways in which a group can rebalance.

use partiscope_sim::scenario::{GroupProtocol, Launch};

use crate::text::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Eager,
    Cooperative,
    /// Eager, with static members.
    Static,
    /// Cooperative, with static members.
    Both,
    /// With dynamic members.
    Kip848,
}

impl Mode {
    pub const ALL: [Self; 5] =
        [Self::Eager, Self::Cooperative, Self::Static, Self::Both, Self::Kip848];

    pub fn name(self) -> &'static str {
        ["eager", "cooperative", "static", "both", "kip848"][self as usize]
    }

    pub fn label(self, language: &Language) -> String {
        language.say(&format!("compare.mode.{}", self.name()))
    }

    pub fn protocol(self) -> GroupProtocol {
        if self == Self::Kip848 { GroupProtocol::Consumer } else { GroupProtocol::Classic }
    }

    pub fn is_cooperative(self) -> bool {
        matches!(self, Self::Cooperative | Self::Both)
    }

    pub fn is_static(self) -> bool {
        matches!(self, Self::Static | Self::Both)
    }

    pub fn describes(self, launch: &Launch) -> bool {
        launch.protocol() == self.protocol()
            && launch.config.is_cooperative() == self.is_cooperative()
            && launch.instance_id.is_some() == self.is_static()
    }
}
