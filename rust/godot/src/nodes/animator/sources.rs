//! Lists the clips on offer, and chooses one for each pose.

use std::rc::Rc;

use foothold_humanoid::clip_names::{ClipName, Matches};
use foothold_sim::Pose;
use godot::classes::{Animation, AnimationLibrary, AnimationMixer, AnimationPlayer, Skeleton3D};
use godot::prelude::*;

use crate::nodes::vrm::body::{Body, all_of};

#[derive(Clone)]
pub struct Source {
    pub clip: Gd<Animation>,
    pub name: String,
    /// The name of the library or file that holds it.
    holder: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// The model's own.
    Model,
    /// From `clips`, with no skeleton.
    Standalone,
    /// From a scene in `clips`, with that scene's skeleton.
    Scene(Rc<Body>),
}

impl Source {
    fn is_called(&self, name: &str) -> bool {
        let full = format!("{}/{}", self.holder, self.name);
        [&self.name, &full].into_iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}

pub type Libraries = Vec<(StringName, Gd<AnimationLibrary>)>;

pub fn libraries_of(mixer: &AnimationMixer) -> Libraries {
    let library = |name: StringName| Some((name.clone(), mixer.get_animation_library(&name)?));
    mixer.get_animation_library_list().iter_shared().filter_map(library).collect()
}

/// `file` names a library that has no name of its own.
pub fn from_libraries(libraries: &Libraries, file: &GString, origin: &Origin) -> Vec<Source> {
    let mut sources = Vec::new();
    for (name, library) in libraries {
        let holder = if name.is_empty() { stem(file) } else { name.to_string() };
        for name in library.get_animation_list().iter_shared().filter(|name| *name != "RESET") {
            let source = |clip| Source { clip, name: name.to_string(), holder: holder.clone(), origin: origin.clone() };
            sources.extend(library.get_animation(&name).map(source));
        }
    }
    sources
}

/// The clips in an `Animation`, an `AnimationLibrary` or a `PackedScene`.
pub fn from_resource(resource: &Gd<Resource>) -> Vec<Source> {
    let path = resource.get_path();
    if let Ok(clip) = resource.clone().try_cast::<Animation>() {
        let name = if clip.get_name().is_empty() { stem(&path) } else { clip.get_name().to_string() };
        return vec![Source { clip, name, holder: stem(&path), origin: Origin::Standalone }];
    }
    if let Ok(library) = resource.clone().try_cast() {
        return from_libraries(&vec![(StringName::default(), library)], &path, &Origin::Standalone);
    }
    let Some(scene) = resource.clone().try_cast::<PackedScene>().ok().and_then(|scene| scene.instantiate()) else {
        return Vec::new();
    };
    let skeleton = all_of::<Skeleton3D>(&scene).into_iter().max_by_key(|skeleton| skeleton.get_bone_count());
    let origin =
        skeleton.map_or(Origin::Standalone, |it| Origin::Scene(Body::read(&it, NodePath::default(), None).into()));
    let players = all_of::<AnimationPlayer>(&scene);
    let libraries = players.iter().flat_map(|player| libraries_of(player)).collect();
    scene.free();
    from_libraries(&libraries, &path, &origin)
}

fn stem(path: &GString) -> String {
    path.get_file().get_basename().to_string()
}

fn matches(sources: &[Source]) -> Matches {
    Matches::new(sources.iter().map(|source| ClipName { name: &source.name, holder: &source.holder }))
}

/// For how many poses a player has a clip.
pub fn poses_in(player: &Gd<AnimationPlayer>) -> usize {
    let matches = matches(&from_libraries(&libraries_of(player), &GString::new(), &Origin::Model));
    Pose::ALL.into_iter().filter_map(|pose| matches.best(pose)).count()
}

/// The clip for each pose that has one: the one that `overrides` names, else the best of `given`, else of `own`.
pub fn choose(
    given: &[Source],
    own: &[Source],
    overrides: &[GString],
    problems: &mut Vec<String>,
) -> Vec<(Pose, Source)> {
    let all = || given.iter().chain(own);
    let names = || all().map(|source| source.name.as_str()).collect::<Vec<_>>().join(", ");
    let lists = [given, own].map(|sources| (sources, matches(sources)));
    let mut chosen = Vec::new();
    for (pose, name) in Pose::ALL.into_iter().zip(overrides.iter().map(GString::to_string)) {
        let named = all().find(|source| !name.is_empty() && source.is_called(&name));
        if named.is_none() && !name.is_empty() {
            problems.push(format!("{}_clip is \"{name}\", but the clips are: {}.", pose.name(), names()));
        }
        let matched = || lists.iter().find_map(|(sources, matches)| sources.get(matches.best(pose)?));
        chosen.extend(named.or_else(matched).map(|source| (pose, source.clone())));
    }
    if all().next().is_none() {
        problems.push("There are no clips. Give the model an AnimationPlayer, or add .vrma files to clips.".into());
    } else if chosen.is_empty() && problems.is_empty() {
        problems
            .push(format!("No clip's name says which pose it is for. Set idle_clip and the rest from: {}.", names()));
    }
    chosen
}
