//! `PlatformerReach`: where a character can get to.

mod baking;
#[cfg(feature = "editor")]
mod editor;
mod job;
pub mod link;
mod resources;
mod scene;

use std::sync::Arc;

use foothold_reach::{BakeCache, Map, Options, Route, Survey};
use foothold_sim::{MAX_DISTANCE, check_vector};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D};
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::convert::ToSim;
use crate::bindings::node_class::{Weak, node_class};
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::jump_input::JumpInput;
use crate::nodes::players;
use crate::runtime::Simulation;
use job::Job;
use resources::{PlatformerReachData, PlatformerRoute};
use scene::{Scene, all_under};

node_class! {
    /// Works out where a character can get to, by trying its moves with the real step.
    ///
    /// Bake it, from the 3D editor's toolbar or with [method bake]. The viewport then shades the floors: turquoise
    /// can be reached, red cannot, and purple is a trap. Scripts can ask for routes, which any [PlatformerCharacter]
    /// can follow. The character's ready moves, the level's zones and each [PlatformerLink] count; a move that a script
    /// makes does not.
    PlatformerReach: Node3D {
        chosen: Weak<PlatformerCharacter>,
        /// The last character that a search of the tree gave.
        found: Weak<PlatformerCharacter>,
        finish: Weak<Node3D>,
        baked: Option<Gd<PlatformerReachData>>,
        options: Options,
        region: Aabb,
        #[init(val = "hazards".into())]
        hazards: StringName,
        #[init(val = "reach_ignore".into())]
        ignored: StringName,
        #[init(val = 0.15)]
        tight: f64,
        job: Option<Job>,
        cache: Arc<BakeCache>,
        /// What the editor last found wrong with the bake.
        complaint: Option<&'static str>,
    }
    properties {
        /// Whose size, up, plane, lane and movement are tried. Empty takes this node's parent if that is a character, else the
        /// one with a [JumpInput], else the first. The editor shades from where it stands.
        #[export]
        character: Option<Gd<PlatformerCharacter>> = chosen;
        /// The bake. Save it as a `.res` file to keep it out of the scene file. Empty means that there is none yet.
        #[export]
        data: Option<Gd<PlatformerReachData>> = baked, then offer_map;

        /// The spacing in metres of the places tried near edges and walls. Halving it finds narrower ways, and takes
        /// about four times as long. About two of the character's radii suits most levels.
        #[export_group(name = "Bake")]
        #[export(range = (0.1, 3.0, 0.05, or_greater, suffix = "m"))]
        cell_size: f64 = options.cell_size, 0.05, 50.0;
        /// A global box in metres; floors outside it are left out. A box with no volume turns that off.
        #[export]
        bounds: Aabb = region, then take_bounds;
        /// Routes keep out of the box round each shape of the [Area3D]s in this group, or under its nodes. Empty
        /// turns that off.
        #[export]
        hazard_group: StringName = hazards;
        /// The colliders, zones and links in this group, or under its nodes, are left out of the bake: doors that open, for one. Empty
        /// turns that off.
        #[export]
        ignore_group: StringName = ignored;

        /// Where the level ends. A floor that does not lead there is shaded as a trap. Empty shades those that do not
        /// lead back to the character.
        #[export_group(name = "Shading")]
        #[export]
        goal: Option<Gd<Node3D>> = finish;
        /// A jump that has to be made, and leaves fewer seconds than this to press the button in, is drawn in
        /// orange. 0 turns that off.
        #[export(range = (0.0, 0.25, 0.01, suffix = "s"))]
        tight_seconds: f64 = tight, 0.0, 0.25;
    }
    api {
        /// A bake has ended, whether it gave a result, failed or was cancelled. See [method is_baked].
        #[signal]
        fn bake_finished();

        /// Whether the character can get from the floor under `from` to the floor at or near `to`. Both are global.
        #[func]
        fn can_reach(&mut self, from: Vector3, to: Vector3) -> bool {
            checked::report::<Self, _>(self.route(from, to)).flatten().is_some()
        }

        /// The way from the floor under `from` to the floor at or near `to`, or null if there is none.
        #[func]
        fn get_route(&mut self, from: Vector3, to: Vector3) -> Option<Gd<PlatformerRoute>> {
            let route = checked::report::<Self, _>(self.route(from, to))??;
            Some(Gd::from_object(PlatformerRoute { route }))
        }

        /// Whether the character can touch `node`, standing or in a jump, starting from the floor under `from`.
        /// What counts is the [Area3D]s at and under the node; with none, its solids; with none, its origin.
        #[func]
        fn can_touch(&mut self, from: Vector3, node: Option<Gd<Node3D>>) -> bool {
            let touched = self.prepare().and_then(|(map, mut scene)| {
                let node = node.filter(|node| node.is_inside_tree()).ok_or("can_touch() needs a node in the tree")?;
                let (from, target) = (point("from", from)?, scene.touch_target(&node));
                Ok(scene.ask(|live, character| map.touches(live, character, from, &[target])))
            });
            checked::report::<Self, _>(touched).flatten().is_some_and(|touched| touched[0])
        }

        /// The nodes of `group` that the character cannot touch from where it is. See [method can_touch].
        #[func]
        fn get_unreachable(&mut self, group: StringName) -> Array<Gd<Node3D>> {
            let Some((map, mut scene)) = checked::report::<Self, _>(self.prepare()) else {
                let members = self.base().get_tree_or_null().map(|tree| tree.get_nodes_in_group(&group));
                return members.unwrap_or_default().iter_shared().filter_map(|node| node.try_cast().ok()).collect();
            };
            let (nodes, from) = (scene.members(&group), scene.spawn());
            let targets: Vec<_> = nodes.iter().map(|node| scene.touch_target(node)).collect();
            let touched = scene.ask(|live, character| map.touches(live, character, from, &targets));
            let touched = checked::report::<Self, _>(touched.ok_or(NO_FLOOR)).unwrap_or_default();
            let missed = nodes.into_iter().enumerate().filter(|(index, _)| touched.get(*index) != Some(&true));
            missed.map(|(_, node)| node).collect()
        }
    }
}

const NO_FLOOR: &str = "There is no baked floor under the character.";
const NO_CHARACTER: &str = "There is no character to try. Set character, or add a PlatformerCharacter to the scene.";

fn point(name: &'static str, point: Vector3) -> Result<foothold_sim::glam::DVec3, String> {
    check_vector(name, point.to_sim(), MAX_DISTANCE).map_err(|error| error.to_string())
}

#[godot_api]
impl INode3D for PlatformerReach {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY => self.offer_map(),
            Node3DNotification::INTERNAL_PROCESS => self.collect_bake(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let lacks_character = self.chosen.get().or_else(|| self.search_for_character()).is_none();
        let warning = if lacks_character { Some(NO_CHARACTER) } else { self.complaint };
        warning.into_iter().map(GString::from).collect()
    }
}

impl PlatformerReach {
    fn map(&self) -> Option<Arc<Map>> {
        self.baked.as_ref()?.bind().map()
    }

    /// A loaded state may hold routes on this bake.
    fn offer_map(&self) {
        if let Some((map, simulation)) = self.map().zip(Simulation::of(&self.to_gd().upcast())) {
            simulation.with(|parts, world| parts.followers.offer_map(world, &map));
        }
    }

    fn take_bounds(&mut self) {
        let corners = [self.region.position, self.region.end()].map(|corner| point("bounds", corner));
        let [first, second] = corners;
        match checked::report::<Self, _>(first.and_then(|first| Ok([first, second?]))) {
            Some(corners) => {
                let bounds = foothold_sim::Aabb::around(corners);
                self.options.bounds = (bounds.size().min_element() > 0.0).then_some(bounds);
            }
            None => (self.region, self.options.bounds) = (Aabb::default(), None),
        }
    }

    fn search_for_character(&self) -> Option<Gd<PlatformerCharacter>> {
        let (node, tree) = (self.base(), self.base().get_tree_or_null()?);
        let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
        let known = || {
            let last = || self.found.get().filter(|found| found.is_inside_tree());
            (!Engine::singleton().is_editor_hint()).then(|| players::nearest(&node, None).or_else(last))?
        };
        parent.or_else(known).or_else(|| {
            let root = tree.get_edited_scene_root().or_else(|| Some(tree.get_root()?.upcast()))?;
            let mut characters = all_under::<PlatformerCharacter>(&root);
            characters.retain(|character| character.get_world_3d() == node.get_world_3d());
            characters
                .into_iter()
                .min_by_key(|character| all_under::<JumpInput>(&character.clone().upcast()).is_empty())
        })
    }

    fn scene(&mut self) -> Result<Scene, String> {
        if self.chosen.get().is_none() {
            self.found = Weak::to(self.search_for_character());
        }
        let character = self.chosen.get().or_else(|| self.found.get()).ok_or(NO_CHARACTER)?;
        character.is_inside_tree().then_some(()).ok_or("its character is not in the tree")?;
        Scene::of(character)
    }

    fn survey(&self, scene: &mut Scene) -> Survey {
        scene.survey(self.options, &self.hazards, &self.ignored)
    }

    fn prepare(&mut self) -> Result<(Arc<Map>, Scene), String> {
        Ok((self.map().ok_or("it has no bake yet. Call bake(), or bake it in the editor")?, self.scene()?))
    }

    fn route(&mut self, from: Vector3, to: Vector3) -> Result<Option<Route>, String> {
        let (from, to, (map, mut scene)) = (point("from", from)?, point("to", to)?, self.prepare()?);
        Ok(scene.ask(|live, character| map.route(live, character, from, to)))
    }
}
