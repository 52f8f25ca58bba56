//! Chooses the clip for a pose or an action from those on offer.

use foothold_humanoid::clip_names::Matches;
use foothold_sim::Pose;
use godot::prelude::*;

use super::sources::{self, Source};

/// The clips that the game has named for poses.
#[derive(Default)]
pub struct ClipNames {
    pub idle: GString,
    pub run: GString,
    pub turn_left: GString,
    pub turn_right: GString,
    pub jump: GString,
    pub run_jump: GString,
    pub fall: GString,
    pub land: GString,
    pub by_pose: VarDictionary,
}

impl ClipNames {
    /// Each property that names a clip, with the pose and the clip's name.
    fn entries(&self) -> Vec<[String; 3]> {
        let Self { idle, run, turn_left, turn_right, jump, run_jump, fall, land, by_pose } = self;
        let basic =
            Pose::ALL.map(Pose::name).into_iter().zip([idle, run, turn_left, turn_right, jump, run_jump, fall, land]);
        let basic = basic.map(|(pose, clip)| [format!("{pose}_clip"), pose.into(), clip.to_string()]);
        let listed = by_pose.iter_shared().filter(|(_, clip)| !clip.is_nil());
        let listed = listed.map(|(pose, clip)| [format!("pose_clips[\"{pose}\"]"), pose.to_string(), clip.to_string()]);
        basic.chain(listed).filter(|[.., clip]| !clip.is_empty()).collect()
    }
}

pub struct Catalog {
    /// Those from `clips`, then the model's own.
    lists: [(Vec<Source>, Matches); 2],
    named: Vec<(String, Source)>,
}

impl Catalog {
    pub fn new(given: Vec<Source>, own: Vec<Source>, names: &ClipNames, problems: &mut Vec<String>) -> Self {
        let lists = [given, own].map(|list| (sources::matches(&list), list)).map(|(matches, list)| (list, matches));
        let mut catalog = Self { lists, named: Vec::new() };
        for [property, pose, name] in names.entries() {
            let found: Vec<_> = catalog.called(&name).map(|source| (pose.clone(), source.clone())).collect();
            if found.is_empty() {
                problems.push(format!("{property} is \"{name}\", but the clips are: {}.", catalog.listed()));
            }
            catalog.named.extend(found);
        }
        if catalog.all().next().is_none() {
            problems.push("There are no clips. Give the model an AnimationPlayer, or add .vrma files to clips.".into());
        } else if problems.is_empty() && Pose::ALL.iter().all(|pose| catalog.for_pose(pose.name()).next().is_none()) {
            let names = catalog.listed();
            problems
                .push(format!("No clip's name says which pose it is for. Set idle_clip and the rest from: {names}."));
        }
        catalog
    }

    pub fn names(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        self.all().filter(|source| seen.insert(&source.name)).map(|source| source.name.clone()).collect()
    }

    pub fn listed(&self) -> String {
        self.names().join(", ")
    }

    /// The clips that may be for `pose`, best first. The first that can play on the model is the one.
    pub fn for_pose(&self, pose: &str) -> impl Iterator<Item = &Source> {
        let named = self.named.iter().filter(move |(own, _)| own == pose).map(|(_, source)| source);
        let matched =
            self.lists.iter().flat_map(|(list, matches)| matches.ranked(pose).into_iter().map(|at| &list[at]));
        named.chain(matched)
    }

    /// The same for an action, which goes by its clip's exact name first.
    pub fn for_action(&self, name: &str) -> impl Iterator<Item = &Source> {
        self.called(name).chain(self.for_pose(name))
    }

    fn all(&self) -> impl Iterator<Item = &Source> {
        self.lists.iter().flat_map(|(list, _)| list)
    }

    fn called(&self, name: &str) -> impl Iterator<Item = &Source> {
        let exact = self.all().filter(move |source| source.is_called(name));
        exact.chain(self.all().filter(move |source| source.was_called(name)))
    }
}

/// The clips that could not be played, so that those with one cause share one message.
#[derive(Default)]
pub struct Refusals(Vec<(String, Vec<String>)>);

impl Refusals {
    /// What `play` makes of the first of `sources` that it takes.
    pub fn first<'a, T>(
        &mut self,
        mut sources: impl Iterator<Item = &'a Source>,
        mut play: impl FnMut(&Source) -> Result<T, String>,
    ) -> Option<T> {
        sources.find_map(|source| play(source).map_err(|cause| self.add(source, cause)).ok())
    }

    fn add(&mut self, source: &Source, cause: String) {
        let name = format!("\"{}\"", source.name);
        match self.0.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, names)) if names.contains(&name) => {}
            Some((_, names)) => names.push(name),
            None => self.0.push((cause, vec![name])),
        }
    }

    pub fn cause(&self) -> Option<String> {
        self.0.first().map(|(cause, _)| cause.clone())
    }

    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(cause, names)| format!("Cannot play {}: {cause}.", names.join(", ")))
    }
}
