//! Who may do what (`StandardAuthorizerData`). It is a pure decision, which also names its reason.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

/// As a user, a host or a literal resource name, it stands for all of them.
pub const WILDCARD: &str = "*";
/// Whoever comes through a listener that does not authenticate.
pub const ANONYMOUS: &str = "ANONYMOUS";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Operation {
    All,
    Read,
    Write,
    Create,
    Delete,
    Alter,
    Describe,
    DescribeConfigs,
    AlterConfigs,
}

impl Operation {
    pub const ALL: [(Self, &str); 9] = [
        (Self::All, "All"),
        (Self::Read, "Read"),
        (Self::Write, "Write"),
        (Self::Create, "Create"),
        (Self::Delete, "Delete"),
        (Self::Alter, "Alter"),
        (Self::Describe, "Describe"),
        (Self::DescribeConfigs, "DescribeConfigs"),
        (Self::AlterConfigs, "AlterConfigs"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// What allowing it allows too. Denying it denies nothing else.
    fn implied(self) -> Option<Self> {
        match self {
            Self::Read | Self::Write | Self::Delete | Self::Alter => Some(Self::Describe),
            Self::AlterConfigs => Some(Self::DescribeConfigs),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum ResourceType {
    Topic,
    Group,
    TransactionalId,
}

impl ResourceType {
    pub const ALL: [Self; 3] = [Self::Topic, Self::Group, Self::TransactionalId];

    pub fn name(self) -> &'static str {
        ["Topic", "Group", "TransactionalId"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Resource {
    pub kind: ResourceType,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Acl {
    pub allows: bool,
    /// Without its `User:`.
    pub user: String,
    pub host: String,
    pub operation: Operation,
    pub resource: Resource,
    /// It covers every name that begins with the resource's.
    pub prefixed: bool,
}

/// What a client asks to do.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Attempt<'a> {
    pub user: &'a str,
    pub host: &'a str,
    pub operation: Operation,
    pub resource: &'a Resource,
}

impl Acl {
    /// Whether it is about this resource, whoever asks.
    pub fn covers(&self, resource: &Resource) -> bool {
        let (own, name) = (self.resource.name.as_str(), resource.name.as_str());
        // Kafka's search takes `*` for a mere prefix of a name such as `*a`, and passes over it.
        let is_wild = own == WILDCARD && !name.starts_with(WILDCARD);
        self.resource.kind == resource.kind
            && if self.prefixed { name.starts_with(own) } else { own == name || is_wild }
    }

    pub fn applies_to(&self, attempt: &Attempt) -> bool {
        let implied = self.operation.implied().filter(|_| self.allows);
        self.covers(attempt.resource)
            && [attempt.user, WILDCARD].contains(&self.user.as_str())
            && [attempt.host, WILDCARD].contains(&self.host.as_str())
            && ([attempt.operation, Operation::All].contains(&self.operation)
                || implied == Some(attempt.operation))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Authorizer {
    /// `super.users`, without their `User:`.
    pub super_users: Vec<String>,
    /// `allow.everyone.if.no.acl.found`.
    pub allow_everyone: bool,
}

/// The rule that decides, in the order in which they are tried. An ACL goes by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    SuperUser,
    /// No ACL covers the resource, for anybody.
    NoAcl {
        allowed: bool,
    },
    Denied(usize),
    Allowed(usize),
    /// Some ACLs cover the resource, and none applies.
    Unmatched,
}

impl Ruling {
    pub fn allows(self) -> bool {
        matches!(self, Self::SuperUser | Self::NoAcl { allowed: true } | Self::Allowed(_))
    }

    pub fn acl(self) -> Option<usize> {
        if let Self::Denied(number) | Self::Allowed(number) = self { Some(number) } else { None }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::SuperUser => "super-user",
            Self::NoAcl { .. } => "no-acl",
            Self::Denied(_) => "deny",
            Self::Allowed(_) => "allow",
            Self::Unmatched => "unmatched",
        }
    }
}

impl Authorizer {
    /// `acls` come with their numbers. Of several that would decide alike, the first is named.
    pub fn decide<'a>(
        &self,
        acls: impl IntoIterator<Item = (usize, &'a Acl)>,
        attempt: &Attempt,
    ) -> Ruling {
        if self.super_users.iter().any(|user| user == attempt.user) {
            return Ruling::SuperUser;
        }
        let mut ruling = Ruling::NoAcl { allowed: self.allow_everyone };
        for (number, acl) in acls.into_iter().filter(|(_, acl)| acl.covers(attempt.resource)) {
            ruling = match (acl.applies_to(attempt), acl.allows, ruling) {
                (true, false, _) => return Ruling::Denied(number),
                (_, _, Ruling::Allowed(_)) => ruling,
                (true, true, _) => Ruling::Allowed(number),
                (false, ..) => Ruling::Unmatched,
            };
        }
        ruling
    }
}
