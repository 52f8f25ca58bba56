//! Lists the clips on offer.

use std::rc::Rc;

use foothold_humanoid::clip_names::{ClipName, Matches, says_loop};
use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationLibrary, AnimationMixer, AnimationPlayer, Skeleton3D};
use godot::prelude::*;

use crate::nodes::vrm::body::{Body, all_of};

#[derive(Clone)]
pub struct Source {
    pub clip: Gd<Animation>,
    pub name: String,
    /// The name of the library or file that holds it.
    pub holder: String,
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
    pub fn is_called(&self, name: &str) -> bool {
        let full = format!("{}/{}", self.holder, self.name);
        [&self.name, &full].into_iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether it had this name in its file, before Godot's importer took `_Loop` off.
    pub fn was_called(&self, name: &str) -> bool {
        name.rsplit_once(['_', '-']).is_some_and(|(stem, last)| says_loop(last) && self.loops() && self.is_called(stem))
    }

    fn loops(&self) -> bool {
        self.clip.get_loop_mode() != LoopMode::NONE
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
    let players = all_of::<AnimationPlayer>(&scene);
    let libraries = players.iter().flat_map(|player| libraries_of(player)).collect();
    let walk = || walk_in(&from_libraries(&libraries, &path, &Origin::Standalone));
    let body = skeleton.map(|it| Body::read_walking(&it, NodePath::default(), None, walk));
    let origin = body.map_or(Origin::Standalone, |body| Origin::Scene(body.into()));
    scene.free();
    from_libraries(&libraries, &path, &origin)
}

fn stem(path: &GString) -> String {
    path.get_file().get_basename().to_string()
}

pub fn matches(sources: &[Source]) -> Matches {
    Matches::new(sources.iter().map(|it| ClipName { name: &it.name, holder: &it.holder, loops: it.loops() }))
}

pub fn of_player(player: &Gd<AnimationPlayer>) -> Vec<Source> {
    from_libraries(&libraries_of(player), &GString::new(), &Origin::Model)
}

/// The clip in which the knees are surest to bend.
pub fn walk_in(sources: &[Source]) -> Option<Gd<Animation>> {
    let best = matches(sources).ranked("run").first().copied().unwrap_or(0);
    sources.get(best).map(|source| source.clip.clone())
}
