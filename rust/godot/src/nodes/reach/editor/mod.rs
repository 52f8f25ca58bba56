//! The bake button in the 3D editor's toolbar, and the shading of the open scene.

mod paint;
mod toolbar;

use std::sync::Arc;

use foothold_reach::{Map, Spot, Standing};
use foothold_sim::glam::{DVec2, DVec3, Vec3Swizzles};
use foothold_sim::level::Shape;
use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin, ProjectSettings};
use godot::prelude::*;

use super::scene::{Scene, all_under};
use super::{NO_FLOOR, PlatformerReach};
use crate::bindings::convert::ToSim;
use crate::bindings::node_class::Weak;
use paint::{Layer, Paint};
use toolbar::{Tone, Toolbar};

/// How long after an edit the scene is read again, in seconds, so that a drag does not read it on each frame.
const SETTLE_SECONDS: f64 = 0.4;
const STALE: &str = "The bake is stale: the level or the character has changed since. Bake it again.";

/// What is shown of one bake.
struct View {
    map: Arc<Map>,
    scene: Scene,
    shading: Layer,
    is_stale: bool,
    summary: (Tone, String),
    /// The selected node, and the route to it with its words.
    selected: Option<InstanceId>,
    route: Option<(Layer, (Tone, String))>,
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FootholdReachEditor {
    toolbar: Option<Toolbar>,
    reach: Weak<PlatformerReach>,
    view: Option<View>,
    /// The open scene and its bake when they were last read, and the seconds until they are read again.
    seen: (Option<InstanceId>, Option<u64>),
    read_in: Option<f64>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FootholdReachEditor {
    fn enter_tree(&mut self) {
        let toolbar = Toolbar::new(&self.base().callable("press"));
        self.base_mut().add_control_to_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &toolbar.row);
        self.toolbar = Some(toolbar);
        self.each_edit_signal(|mut source, signal, listener| _ = source.connect(signal, listener));
    }

    fn exit_tree(&mut self) {
        self.each_edit_signal(|mut source, signal, listener| source.disconnect(signal, listener));
        (self.view, self.seen) = (None, (None, None));
        if let Some(toolbar) = self.toolbar.take() {
            self.base_mut().remove_control_from_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &toolbar.row);
            toolbar.row.free();
        }
    }

    fn process(&mut self, delta: f64) {
        let root = EditorInterface::singleton().get_edited_scene_root();
        self.read_in = self.read_in.map(|seconds| seconds - delta);
        let is_due = self.read_in.take_if(|seconds| *seconds <= 0.0).is_some();
        if is_due || self.seen != self.look(root.as_ref()) {
            self.read(root.as_ref());
            self.seen = self.look(root.as_ref());
        }
        let reach = self.shown_reach();
        if let Some((view, reach)) = self.view.as_mut().zip(reach.as_ref()) {
            view.follow_selection(reach);
            let layers = view.route.iter_mut().map(|route| &mut route.0).chain([&mut view.shading]);
            layers.for_each(|layer| layer.set_visible(reach.is_visible_in_tree()));
        }
        if let Some(toolbar) = &mut self.toolbar {
            let progress = reach.as_ref().filter(|it| it.bind().is_baking()).map(|it| it.bind().get_bake_progress());
            toolbar.show(reach.is_some(), progress, self.view.as_ref().map(View::status));
        }
    }
}

#[godot_api]
impl FootholdReachEditor {
    #[func]
    fn note_edit(&mut self) {
        self.read_in = Some(SETTLE_SECONDS);
    }

    #[func(gd_self)]
    fn press(this: Gd<Self>) {
        let Some(mut reach) = this.bind().shown_reach() else { return };
        let mut reach = reach.bind_mut();
        if reach.is_baking() { reach.cancel_bake() } else { _ = reach.bake_in_background(true) }
    }
}

impl FootholdReachEditor {
    fn each_edit_signal(&mut self, act: impl Fn(Gd<Object>, &str, &Callable)) {
        let listener = self.base().callable("note_edit");
        act(ProjectSettings::singleton().upcast(), "settings_changed", &listener);
        if let Some(history) = self.base_mut().get_undo_redo() {
            for signal in ["history_changed", "version_changed"] {
                act(history.clone().upcast(), signal, &listener);
            }
        }
    }

    fn shown_reach(&self) -> Option<Gd<PlatformerReach>> {
        self.reach.get().filter(|reach| reach.is_inside_tree())
    }

    fn look(&self, root: Option<&Gd<Node>>) -> (Option<InstanceId>, Option<u64>) {
        (root.map(Gd::instance_id), self.shown_reach().and_then(|reach| reach.bind().map()).map(|map| map.id()))
    }

    /// Shows the selected node if it is one of ours, else the one shown before, else the scene's first.
    fn read(&mut self, root: Option<&Gd<Node>>) {
        let mut all = root.map(all_under::<PlatformerReach>).unwrap_or_default();
        all.retain(|reach| reach.get_owner().as_ref() == root || Some(&reach.clone().upcast()) == root);
        let wanted = [selected_node().and_then(|node| node.try_cast().ok()), self.reach.get()];
        let reach = wanted.into_iter().flatten().find(|reach| all.contains(reach)).or(all.first().cloned());
        self.reach = Weak::to(reach.clone());
        self.view = None;
        if let Some(mut reach) = reach {
            reach.bind_mut().complaint = None;
            self.view = View::new(&mut reach.bind_mut());
            reach.update_configuration_warnings();
        }
    }
}

fn selected_node() -> Option<Gd<Node3D>> {
    EditorInterface::singleton().get_selection()?.get_selected_nodes().front()?.try_cast().ok()
}

impl View {
    fn new(reach: &mut PlatformerReach) -> Option<Self> {
        let (map, mut scene) = reach.prepare().ok()?;
        let is_stale = reach.survey(&mut scene).fingerprint() != map.fingerprint();
        let goal = reach.finish.get().filter(|goal| goal.is_inside_tree()).map(|it| it.get_global_position().to_sim());
        let spawn = scene.spawn();
        let verdict = scene.ask(|live, character| map.verdict(live, character, spawn, goal, reach.tight));
        reach.complaint = is_stale.then_some(STALE).or(verdict.is_none().then_some(NO_FLOOR));

        let mut paint = Paint::new(*map.frame());
        let forwards = scene.ask(|live, character| {
            let lane = live
                .world
                .level
                .ribbon(character.state().lane().filter(|_| character.is_on_lane())?, map.frame().up())?;
            let forward = |spot: &Spot| lane.direction(lane.nearest(map.frame().to_world(spot.place.at)), 0.0);
            Some(map.spots().iter().map(|spot| Some(map.frame().to_local(forward(spot)?).xz())).collect::<Vec<_>>())
        });
        for (index, spot) in map.spots().iter().enumerate() {
            let standing = verdict.as_ref().map_or(Standing::Unreachable, |verdict| verdict.standings[index]);
            let forward = forwards.as_ref().map_or(map.plane().map(|_| DVec2::X), |forwards| forwards[index]);
            paint.spot(spot, standing, forward, is_stale);
        }
        let tight_leaps = verdict.as_ref().map_or(&[][..], |verdict| &verdict.tight_leaps);
        tight_leaps.iter().for_each(|&leap| paint.tight_leap(&map.leaps()[leap]));
        let has_traps = verdict.as_ref().is_some_and(|verdict| verdict.standings.contains(&Standing::Trapped));
        let summary = match (is_stale, &verdict, has_traps, tight_leaps.len()) {
            (true, ..) => (Tone::Warning, "Stale bake".into()),
            (_, None, ..) => (Tone::Bad, "No floor at the spawn".into()),
            (_, _, false, 0) => (Tone::Good, "Up to date".into()),
            (_, _, true, 0) => (Tone::Warning, "Has traps".into()),
            (_, _, false, tight) => (Tone::Warning, format!("Tight jumps: {tight}")),
            (_, _, true, tight) => (Tone::Warning, format!("Has traps. Tight jumps: {tight}")),
        };
        let shading = paint.layer(&reach.base().get_world_3d()?, false);
        Some(Self { map, scene, shading, is_stale, summary, selected: None, route: None })
    }

    fn status(&self) -> &(Tone, String) {
        self.route.as_ref().filter(|_| !self.is_stale).map_or(&self.summary, |route| &route.1)
    }

    fn follow_selection(&mut self, reach: &Gd<PlatformerReach>) {
        let node = selected_node().filter(|node| node.is_inside_tree());
        if std::mem::replace(&mut self.selected, node.as_ref().map(Gd::instance_id)) != self.selected {
            let is_target = |node: &Gd<Node3D>| node.get_owner().is_some() && node.instance_id() != reach.instance_id();
            self.route = node.filter(is_target).and_then(|node| self.route_to(&node, reach.bind().tight));
        }
    }

    fn route_to(&mut self, node: &Gd<Node3D>, tight: f64) -> Option<(Layer, (Tone, String))> {
        let (map, from, target) = (&self.map, self.scene.spawn(), self.scene.touch_target(node));
        // A platform's origin is inside it, so its top is tried too.
        let origin = node.get_global_position().to_sim();
        let height = |(shape, pose): &(Shape, _)| shape.bounds_at(&map.frame().pose_to_local(pose)).max.y;
        let local = map.frame().to_local(origin);
        let top = target.shapes.iter().map(height).fold(local.y, f64::max);
        let ends: [DVec3; 2] = [origin, map.frame().to_world(local.with_y(top))];
        let route = self.scene.ask(|live, who| ends.into_iter().find_map(|to| map.route(live, who, from, to)));
        let mut paint = Paint::new(*map.frame());
        let words = match route {
            Some(route) => {
                paint.route(&route, tight);
                match route.room() < tight {
                    true => (Tone::Warning, format!("Reachable, with {:.0} ms to jump in", route.room() * 1000.0)),
                    false => (Tone::Good, "Reachable".into()),
                }
            }
            None => match self.scene.ask(|live, who| map.touches(live, who, from, &[target]))?[0] {
                true => (Tone::Good, "Can be touched".into()),
                false => (Tone::Bad, "Out of reach".into()),
            },
        };
        Some((paint.layer(&node.get_world_3d()?, true), words))
    }
}
