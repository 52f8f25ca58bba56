//! All that one gizmo depends on, read from the scene. It is drawn again whenever this differs.

use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::inspect::JumpPreview;
use foothold_sim::level::{CurvePoint, OneWay, ZoneKind};
use foothold_sim::path::Travel;
use foothold_sim::{Frame, Movement, Rules};
use godot::classes::{CollisionShape3D, EditorInterface, ProjectSettings, Shape3D, World3D};
use godot::prelude::*;

use super::stage::Stage;
use super::waypoints;
use crate::bindings::convert::ToSim;
use crate::mirror::read_shape;
use crate::nodes::camera::SideCamera;
use crate::nodes::camera::guide::Guide;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::jump_input::JumpInput;
use crate::nodes::one_way::OneWayShape3D;
use crate::nodes::path_platform::PathPlatform;
use crate::nodes::players;
use crate::nodes::reach::link::PlatformerLink;
use crate::nodes::world::PlatformerWorld;
use crate::nodes::zones::PlatformerZone;
use crate::runtime::{parent_transform, read_points};

/// One entry in the viewport's View > Gizmos menu.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Character,
    OneWay,
    Platform,
    Camera,
    World,
    Link,
    Zone,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Character, Self::OneWay, Self::Platform, Self::Camera, Self::World, Self::Link, Self::Zone];

    pub fn class(self) -> GString {
        match self {
            Self::Character => PlatformerCharacter::class_id(),
            Self::OneWay => OneWayShape3D::class_id(),
            Self::Platform => PathPlatform::class_id(),
            Self::Camera => SideCamera::class_id(),
            Self::World => PlatformerWorld::class_id(),
            Self::Link => PlatformerLink::class_id(),
            Self::Zone => PlatformerZone::class_id(),
        }
        .to_gstring()
    }
}

#[derive(PartialEq)]
pub struct Subject {
    pub pose: DAffine3,
    /// The up that a character would have there.
    pub up: DVec3,
    pub details: Details,
}

#[derive(PartialEq)]
pub enum Details {
    Character {
        flight: Box<JumpPreview>,
        shows_jump: bool,
        shows_up: bool,
        /// Its control points, whether it is closed, and its pose.
        lane: Option<(Vec<CurvePoint>, bool, DAffine3)>,
    },
    OneWay {
        shape: Gd<Shape3D>,
        world: Gd<World3D>,
        rule: OneWay,
    },
    /// `stops` are global, and start with the platform's own place.
    Platform {
        stops: Vec<DVec3>,
        travel: Travel,
        solids: Vec<(Transform3D, Aabb)>,
    },
    /// The frame, the dead zone and the limits.
    Camera {
        eye: Vector3,
        aim: Vector3,
        rectangles: [Option<[Vector3; 4]>; 3],
    },
    World(Box<Rules>),
    /// Its global end.
    Link(DVec3),
    /// `bounds` and `flow` are along the axes of `frame`, which has no scale. A spring is tried on its `flight`.
    Zone {
        kind: ZoneKind,
        frame: DAffine3,
        bounds: foothold_sim::Aabb,
        flow: DVec3,
        flight: Box<JumpPreview>,
    },
}

impl Subject {
    /// None if there is nothing to draw.
    pub fn of(node: &Gd<Node3D>, stage: &Stage) -> Option<Self> {
        let pose = node.get_global_transform().to_sim();
        let player = || players::nearest(node, None);
        let (up, gravity) = match_class! { node.clone(),
            character @ PlatformerCharacter => stage.pull(Some(&character), node),
            _ @ OneWayShape3D => stage.pull(player().as_ref(), node),
            _ @ PlatformerZone => stage.pull(player().as_ref(), node),
            // It bobs along this.
            _ @ PathPlatform => (parent_transform(node).basis.col_b().to_sim().normalize_or(DVec3::Y), 0.0),
            _ => (DVec3::Y, 0.0),
        };
        let details = match_class! { node.clone(),
            character @ PlatformerCharacter => Some(character_details(&character, &pose, up, gravity)),
            holder @ OneWayShape3D => {
                let rule = holder.bind().rule().filter(|_| !holder.is_disabled())?;
                Some(Details::OneWay { shape: holder.get_shape()?, world: holder.get_world_3d()?, rule })
            },
            platform @ PathPlatform => Some(Details::Platform {
                stops: waypoints::stops(&platform),
                travel: platform.bind().travel(),
                solids: platform.get_children().iter_shared().filter_map(solid_of).collect(),
            }),
            camera @ SideCamera => camera.bind().guide().map(camera_details),
            world @ PlatformerWorld => Some(Details::World(Box::new(world.bind().rules()))),
            link @ PlatformerLink => link.bind().link().map(|link| Details::Link(link.end)),
            zone @ PlatformerZone => zone_details(&zone, gravity),
            _ => None,
        };
        foothold_sim::level::is_usable_pose(&pose).then_some(Self { pose, up, details: details? })
    }
}

fn camera_details(Guide { eye, aim, frame, dead_zone, limits }: Guide) -> Details {
    Details::Camera { eye, aim, rectangles: [Some(frame), dead_zone, limits] }
}

/// How `character`, or else a default one, flies.
fn flight_of(character: Option<&Gd<PlatformerCharacter>>, forward: DVec3, gravity: f64) -> Box<JumpPreview> {
    // In the editor, Engine has the editor's own tick rate.
    let rate = ProjectSettings::singleton().get_setting("physics/common/physics_ticks_per_second").try_to_relaxed();
    let movement = character.and_then(|it| it.bind().get_movement());
    Box::new(JumpPreview {
        capsule: character.map(|it| it.bind().capsule()).unwrap_or_default(),
        movement: movement.map_or_else(Movement::default, |it| it.bind().settings()),
        gravity,
        step_seconds: 1.0 / rate.unwrap_or(60.0_f64).max(1.0),
        forward,
    })
}

fn zone_details(node: &Gd<PlatformerZone>, gravity: f64) -> Option<Details> {
    let world = node.get_world_3d()?;
    let zone = PlatformerZone::read(node, |shape| read_shape(shape, &world));
    let bounds = Some(zone.own_bounds()).filter(|bounds| bounds.size().is_finite() && !zone.colliders.is_empty())?;
    let flight = flight_of(players::nearest(node, None).as_ref(), DVec3::NEG_Z, gravity);
    Some(Details::Zone { kind: zone.kind, frame: zone.frame(), bounds, flow: zone.flow, flight })
}

fn character_details(character: &Gd<PlatformerCharacter>, pose: &DAffine3, up: DVec3, gravity: f64) -> Details {
    let flight = flight_of(Some(character), Frame::with_up(up).to_local(-pose.matrix3.z_axis), gravity);
    let is_player = character.get_children().iter_shared().any(|child| child.try_cast::<JumpInput>().is_ok());
    let is_selected = || {
        let selection = EditorInterface::singleton().get_selection();
        selection.is_some_and(|selection| selection.get_selected_nodes().contains(character))
    };
    let shows_jump = is_player || is_selected();
    // Many characters may share a lane, so only these draw it.
    let lane = character.bind().lane_node().filter(|path| shows_jump && path.is_inside_tree()).map(|path| {
        let (points, is_closed) = read_points(&path);
        (points, is_closed, path.get_global_transform().to_sim())
    });
    Details::Character {
        flight,
        shows_jump,
        shows_up: up != DVec3::Y || character.bind().get_use_gravity_areas(),
        lane,
    }
}

fn solid_of(child: Gd<Node>) -> Option<(Transform3D, Aabb)> {
    let holder = child.try_cast::<CollisionShape3D>().ok()?;
    Some((holder.get_transform(), holder.get_shape()?.get_debug_mesh()?.get_aabb()))
}
