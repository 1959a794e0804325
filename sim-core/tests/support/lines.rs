//! Writes each event of a trace as one line.

use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::{
    Api, Assignments, Body, Header, Joined, MemberId, Message, NO_GENERATION, Request, Response,
};
use partiscope_sim::scenario::Scenario;
use partiscope_sim::trace::{Event, GroupEvent, MemberEvent, ShareEvent, What};

pub struct Lines<'a>(pub &'a Scenario);

impl Lines<'_> {
    /// Times are cut to a tenth of a second: the order is what a transcript pins.
    pub fn event(&self, event: &Event) -> Option<String> {
        let (who, what) = match &event.what {
            What::Message { message, arrives } => {
                let arrow = if message.is_request() { "->" } else { "<-" };
                let fate = if arrives.is_some() { "" } else { " (dropped)" };
                let who = format!("{} {arrow}", self.name(message.header.member));
                (who, format!("{}{fate}", self.message(message)))
            }
            What::Member(member, event) => (self.name(*member).into(), self.member_event(event)?),
            What::Group(_, event) => ("group".into(), self.group_event(event)),
            What::Cluster(event) => ("cluster".into(), format!("{event:?}")),
            What::Topic(topic, event) => (self.0.topics[*topic].name.clone(), format!("{event:?}")),
        };
        let tenths = event.at.0 / 100_000;
        Some(format!("{:>5}.{}  {who:<5} {what}", tenths / 10, tenths % 10))
    }

    fn message(&self, message: &Message) -> String {
        let fields = match &message.body {
            Body::Request { instance_id, request } => {
                let instance = instance_id.as_ref().map(|id| format!(" instance={id}"));
                self.identity(&message.header, request.api())
                    + &instance.unwrap_or_default()
                    + &self.request(request)
            }
            Body::Response(response) => self.response(response),
        };
        format!("{}{fields}", message.api().name())
    }

    fn identity(&self, header: &Header, api: Api) -> String {
        let id = header.member_id.map_or("none".into(), |id| self.id(id));
        match header.generation {
            epoch if api == Api::ConsumerGroupHeartbeat => format!(" id={id} epoch={epoch}"),
            NO_GENERATION => format!(" id={id}"),
            generation => format!(" id={id} gen={generation}"),
        }
    }

    fn request(&self, request: &Request) -> String {
        match request {
            Request::JoinGroup(join) => {
                let names: Vec<_> = join.subscription.assignors.iter().map(|a| a.name()).collect();
                match &join.subscription.owned[..] {
                    [] => format!(" {}", names.join(",")),
                    owned => format!(" {} owned={}", names.join(","), self.partitions(owned)),
                }
            }
            Request::ConsumerGroupHeartbeat(report) => {
                let full = if report.terms.is_some() { " full" } else { "" };
                let owned =
                    report.owned.as_ref().map(|it| format!(" owned={}", self.partitions(it)));
                full.to_owned() + &owned.unwrap_or_default()
            }
            Request::SyncGroup(assignments) => self.assignments(assignments),
            Request::OffsetCommit(offsets) => {
                offsets.iter().map(|&(partition, at)| self.offset(partition, Some(at))).collect()
            }
            _ => String::new(),
        }
    }

    fn response(&self, response: &Response) -> String {
        match response {
            Response::Done(_) => " ok".into(),
            Response::Error(_, error) => format!(" {}", error.name()),
            Response::MemberIdRequired(id) => format!(" MEMBER_ID_REQUIRED id={}", self.id(*id)),
            Response::Joined(joined) => self.joined(joined),
            Response::Synced(partitions) => format!(" {}", self.partitions(partitions)),
            Response::Directed(directions) => {
                let share =
                    directions.assignment.as_ref().map(|it| format!(" {}", self.partitions(it)));
                format!(" epoch={}{}", directions.member_epoch, share.unwrap_or_default())
            }
            Response::Offsets(offsets) => {
                offsets.iter().map(|&(partition, at)| self.offset(partition, at)).collect()
            }
            Response::Metadata(counts) => format!(" partitions={counts:?}"),
        }
    }

    fn joined(&self, joined: &Joined) -> String {
        let (id, leader) =
            (self.id(joined.member_id), joined.leader.map_or("none".into(), |id| self.id(id)));
        let Joined { generation, assignor, .. } = joined;
        let mut text = format!(" id={id} gen={generation} {} leader={leader}", assignor.name());
        if !joined.members.is_empty() {
            let members: Vec<_> = joined.members.iter().map(|member| self.id(member.id)).collect();
            text += &format!(" members={}", members.join(","));
        }
        text + if joined.skip_assignment { " skip-assignment" } else { "" }
    }

    fn member_event(&self, event: &MemberEvent) -> Option<String> {
        Some(match event {
            MemberEvent::CallbackBegan { callback, partitions, .. } => {
                format!("onPartitions{callback:?} {}", self.partitions(partitions))
            }
            // The leader's SyncGroup shows what it computed.
            MemberEvent::CallbackEnded { .. } | MemberEvent::Computed { .. } => return None,
            MemberEvent::Positioned { from_commit: true, .. } => return None,
            MemberEvent::Positioned { partition, offset, .. } => {
                format!("resets to{}", self.offset(*partition, Some(*offset)))
            }
            MemberEvent::LongBatch { records, takes } => {
                format!("polls a batch of {records}, which takes {}s", takes.secs())
            }
            MemberEvent::RecordFailed { partition, offset, reaction, .. } => {
                format!("throws at{}: {reaction:?}", self.offset(*partition, Some(*offset)))
            }
            MemberEvent::Shares(partitions) => format!("shares {}", self.partitions(partitions)),
            MemberEvent::Raised(exception) => format!("gets {}", exception.name()),
            other => format!("{other:?}"),
        })
    }

    fn group_event(&self, event: &GroupEvent) -> String {
        match *event {
            GroupEvent::Entered { state, generation } => {
                format!("is {} gen={generation}", state.name())
            }
            GroupEvent::Became { state, epoch } => format!("is {} epoch={epoch}", state.name()),
            GroupEvent::SteppedOut(id) => format!("keeps the place of {}", self.id(id)),
            GroupEvent::EpochRose { epoch, why } => format!("rises to epoch={epoch}: {why:?}"),
            GroupEvent::Targeted { epoch, assignor, ref targets } => {
                format!("targets epoch={epoch} {}{}", assignor.name(), self.assignments(targets))
            }
            GroupEvent::Reconciled { id, epoch, state, ref assigned, ref pending } => {
                let text = format!(
                    "has {} at epoch={epoch} with {}",
                    self.id(id),
                    self.partitions(assigned)
                );
                if pending.is_empty() {
                    text
                } else {
                    format!("{text}, {state:?} {}", self.partitions(pending))
                }
            }
            GroupEvent::Converted { to, generation, ref members } => {
                format!("converts to {} at {generation}{}", to.name(), self.assignments(members))
            }
            GroupEvent::Offsets(ref event) => format!("{event:?}"),
            GroupEvent::Share(ShareEvent { step, member, partition, ref offsets, deliveries }) => {
                let (member, partition) = (self.name(member), self.0.partition_name(partition));
                format!("{step:?} {member} {partition}@{offsets:?} delivery={deliveries}")
            }
            GroupEvent::Admitted(id) => format!("admits {}", self.id(id)),
            GroupEvent::Removed(id, why) => format!("removes {}: {why:?}", self.id(id)),
            GroupEvent::Replaced { old, new } => {
                format!("replaces {} with {}", self.id(old), self.id(new))
            }
        }
    }

    fn assignments(&self, assignments: &Assignments) -> String {
        let shares = assignments.iter();
        shares.map(|(id, share)| format!(" {}={}", self.id(*id), self.partitions(share))).collect()
    }

    fn partitions(&self, partitions: &[Partition]) -> String {
        let names: Vec<_> = partitions.iter().map(|&each| self.0.partition_name(each)).collect();
        format!("[{}]", names.join(" "))
    }

    fn offset(&self, partition: Partition, offset: Option<u64>) -> String {
        let offset = offset.map_or("none".into(), |offset| offset.to_string());
        format!(" {}@{offset}", self.0.partition_name(partition))
    }

    fn id(&self, id: MemberId) -> String {
        format!("{}#{}", self.name(id.member), id.serial)
    }

    fn name(&self, member: usize) -> &str {
        &self.0.members[member].name
    }
}
