//! Every member's name and latest configuration, and whether it is meant to be running.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use litemap::LiteMap;

use super::limits;
use super::settings::Settings;
use super::{Application, ConsumerConfig, GroupIndex, Launch, Member, Scenario, Verb};
use crate::document::{Error, Item, suggest};

/// A member's place in order of mention. It stands in for a `MemberIndex` until all are known.
pub(super) type Place = usize;

/// How a process is set up, whatever its name.
pub(super) struct Profile {
    pub settings: Settings,
    config: Rc<ConsumerConfig>,
    app: Rc<Application>,
    is_static: bool,
}

impl Profile {
    pub fn new(
        settings: Settings,
        app: Rc<Application>,
        is_static: bool,
    ) -> Result<Rc<Self>, Error> {
        if app.share.is_some() {
            settings.check_share_consumer()?;
        }
        let config = Rc::new(settings.consumer_config()?);
        if app.process * config.max_poll_records.into() > limits::BATCH {
            let message =
                "a full batch would take over 1,000 years: lower `max.poll.records` or `process`";
            return Err(Error::new(settings.line("max.poll.records"), message));
        }
        Ok(Rc::new(Self { settings, config, app, is_static }))
    }
}

struct Entry {
    member: Member,
    profile: Rc<Profile>,
    /// Processes started and not yet stopped.
    processes: u32,
    has_run: bool,
    /// Whether the name has a `member.<name>` table, or a roll has given it out.
    reserved: bool,
    /// The name that a roll numbered to make this one: `A` for `A-2`.
    stem: Place,
    /// The last number given to a name made from this one.
    last_number: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    /// Each group's name, and the profile of its newcomers.
    groups: Vec<(String, Rc<Profile>)>,
    entries: Vec<Entry>,
    places: LiteMap<(GroupIndex, String), Place>,
}

impl Roster {
    pub fn add_group(&mut self, name: &str, profile: Rc<Profile>) -> GroupIndex {
        self.groups.push((name.into(), profile));
        self.groups.len() - 1
    }

    pub fn is_share(&self, group: GroupIndex) -> bool {
        self.groups[group].1.app.share.is_some()
    }

    pub fn has_share_group(&self) -> bool {
        (0..self.groups.len()).any(|group| self.is_share(group))
    }

    pub fn has_member(&self, name: &str) -> bool {
        (0..self.groups.len()).any(|group| self.places.contains_key(&(group, name.into())))
    }

    pub fn group_of(&self, place: Place) -> GroupIndex {
        self.entries[place].member.group
    }

    pub fn find_group(&self, name: &str, item: &Item) -> Result<GroupIndex, Error> {
        self.groups.iter().position(|(known, _)| known == name).ok_or_else(|| {
            let names: Vec<&str> = self.groups.iter().map(|(name, _)| name.as_str()).collect();
            item.error(format!("there is no group `{name}`{}", suggest(name, &names)))
        })
    }

    /// Finds a member of a group, adding it if it is new.
    pub fn enrol(&mut self, group: GroupIndex, name: &str, item: &Item) -> Result<Place, Error> {
        let key = (group, String::from(limits::name(item, name)?));
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let place = self.entries.len();
        limits::at_most(item, place + 1, limits::MEMBERS, "members")?;
        self.places.insert(key, place);
        self.entries.push(Entry {
            member: Member { group, name: name.into() },
            profile: self.groups[group].1.clone(),
            processes: 0,
            has_run: false,
            reserved: false,
            stem: place,
            last_number: 1,
        });
        Ok(place)
    }

    pub fn declare(&mut self, place: Place, profile: Rc<Profile>) {
        self.entries[place].profile = profile;
        self.entries[place].reserved = true;
    }

    /// The member that `item` names as `C` or `billing/C`. With `may_add`, it may be new.
    pub fn find(&mut self, item: &Item, may_add: bool) -> Result<Place, Error> {
        let (groups, name) = match item.text()?.split_once('/') {
            Some((group, name)) => {
                let group = self.find_group(group.trim(), item)?;
                (group..group + 1, name.trim())
            }
            None => (0..self.groups.len(), item.text()?),
        };
        let mut found = groups.clone().filter_map(|group| self.places.get(&(group, name.into())));
        let qualify = |group: GroupIndex, why: &str| {
            let example = &self.groups[group].0;
            Err(item.error(format!("`{name}` {why}: name its group, as in \"{example}/{name}\"")))
        };
        match (found.next(), found.next()) {
            (Some(&place), None) => Ok(place),
            (Some(&place), Some(_)) => qualify(self.entries[place].member.group, "is ambiguous"),
            _ if may_add && groups.len() == 1 => self.enrol(groups.start, name, item),
            _ if may_add && groups.len() > 1 => qualify(groups.start, "is new"),
            _ => {
                let members = self.entries.iter().map(|entry| &entry.member);
                let members = members.filter(|member| groups.contains(&member.group));
                let names: Vec<&str> = members.map(|member| member.name.as_str()).collect();
                Err(item.error(format!("there is no member `{name}`{}", suggest(name, &names))))
            }
        }
    }

    /// Enrols the next free name after `old`'s: `A-2` after `A`, and `A-3` after that.
    pub fn successor(&mut self, old: Place, item: &Item) -> Result<Place, Error> {
        let stem = self.entries[old].stem;
        loop {
            self.entries[stem].last_number += 1;
            let Entry { member, last_number, .. } = &self.entries[stem];
            let place =
                self.enrol(member.group, &format!("{}-{last_number}", member.name), item)?;
            if !self.entries[place].has_run && !self.entries[place].reserved {
                self.entries[place].stem = stem;
                self.declare(place, self.entries[old].profile.clone());
                return Ok(place);
            }
        }
    }

    pub fn name(&self, place: Place) -> &str {
        &self.entries[place].member.name
    }

    pub fn profile(&self, place: Place) -> &Profile {
        &self.entries[place].profile
    }

    pub fn reconfigure(&mut self, place: Place, changes: &Settings) -> Result<(), Error> {
        let old = self.profile(place);
        let new = Profile::new(old.settings.with(changes), old.app.clone(), old.is_static)?;
        self.entries[place].profile = new;
        Ok(())
    }

    pub fn is_running(&self, place: Place) -> bool {
        self.entries[place].processes > 0
    }

    /// In name order.
    pub fn running(&self, group: GroupIndex) -> Vec<Place> {
        let start = |group| self.places.as_slice().partition_point(|((of, _), _)| *of < group);
        let members = self.places.as_slice()[start(group)..start(group + 1)].iter();
        members.map(|&(_, place)| place).filter(|&place| self.is_running(place)).collect()
    }

    pub fn start(&mut self, place: Place, surge: bool) -> Launch {
        let entry = &mut self.entries[place];
        entry.processes += u32::from(surge || entry.processes == 0);
        entry.has_run = true;
        let Profile { settings, config, app, is_static } = &*entry.profile;
        let instance_id = settings.instance_id().or(is_static.then_some(&entry.member.name));
        Launch {
            member: place,
            instance_id: instance_id.map(Rc::from),
            config: config.clone(),
            app: app.clone(),
        }
    }

    pub fn stop(&mut self, place: Place) {
        self.entries[place].processes = self.entries[place].processes.saturating_sub(1);
    }

    pub fn crash(&mut self, place: Place) {
        self.entries[place].processes = 0;
    }

    /// Fills in `members`, turns every [`Place`] into an index of it, and drops the actions on
    /// those who never run.
    pub fn number_members(self, scenario: &mut Scenario) {
        let mut indexes = vec![None; self.entries.len()];
        for &place in self.places.values().filter(|&&place| self.entries[place].has_run) {
            indexes[place] = Some(scenario.members.len());
            scenario.members.push(self.entries[place].member.clone());
        }
        let renumber = |member: &mut Place| indexes[*member].map(|index| *member = index).is_some();
        for founder in scenario.groups.iter_mut().flat_map(|group| &mut group.founders) {
            renumber(&mut founder.member);
        }
        scenario.actions.retain_mut(|action| match &mut action.verb {
            Verb::Start { launch: Launch { member, .. }, .. }
            | Verb::Stop(member)
            | Verb::Retire(member)
            | Verb::Seek(member, _)
            | Verb::Crash(member)
            | Verb::Begin(_, member)
            | Verb::End(_, member) => renumber(member),
            Verb::Grow { .. }
            | Verb::Produce(_)
            | Verb::Rate { .. }
            | Verb::Reset(..)
            | Verb::Cluster(_) => true,
        });
    }
}
