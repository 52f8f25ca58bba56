//! One frame of any of the four cameras.

use std::rc::Rc;

use foothold_camera::{Kind, Look, Rig, Shake, shaken, snap_to_texels};
use foothold_sim::glam::DAffine3;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Camera3D, Engine};
use godot::prelude::*;

use super::controls::Controls;
use super::current::{Heading, Shot};
use super::fly::FlyControls;
use super::lens::{LensLoans, Span, lens_of, texel_grid};
use super::switching::{self, Switching};
use super::target::Tracker;
use crate::bindings::convert::ToEngine;
use crate::bindings::relay::{self, Heard, Wants};
use crate::runtime::Simulation;

pub trait Rigged {
    fn driver(&self) -> &Driver;
    fn driver_mut(&mut self) -> &mut Driver;
}

pub type RiggedCamera = DynGd<Camera3D, dyn Rigged>;

pub struct Driver {
    pub kind: Kind,
    pub rig: Rig,
    pub tracker: Tracker,
    pub controls: Controls,
    pub switching: Switching,
    pub fly: FlyControls,
    pub shake: Shake,
    pub wall_mask: u32,
    pub pixel_perfect: bool,
    pub texels_per_meter: f64,
    /// How many times a script has asked for a cut.
    pub cuts: u32,
    pub shown: Option<Shot>,
    loans: LensLoans,
    simulation: Option<Rc<Simulation>>,
    frame: Option<u64>,
}

impl Driver {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            rig: Rig::new(kind),
            tracker: Tracker::default(),
            controls: Controls::default(),
            switching: Switching::default(),
            fly: FlyControls::default(),
            shake: Shake::default(),
            wall_mask: 1,
            pixel_perfect: false,
            texels_per_meter: 16.0,
            cuts: 0,
            shown: None,
            loans: LensLoans::default(),
            simulation: None,
            frame: None,
        }
    }

    pub fn cut(&mut self) {
        self.rig.cut();
        self.switching.blending = None;
        self.cuts = self.cuts.wrapping_add(1);
    }

    pub fn leave(&mut self) {
        self.controls.let_go();
        self.tracker.forget();
        self.simulation = None;
    }

    pub fn heading(&self) -> Heading {
        let blending = self.switching.blending.as_ref();
        let view = match (blending, self.shown) {
            (Some(blending), Some(shown)) if blending.blend.share() > 0.0 => shown.view,
            (Some(blending), _) => blending.from.view,
            (None, _) => self.rig.settled_view(),
        };
        // Under a lock-on, a held stick circles what is locked on to.
        let swings = self.kind == Kind::Chase && self.tracker.lock_on().is_none();
        Heading { rotation: view.rotation(), latched: swings || blending.is_some(), kind: Some(self.kind) }
    }

    /// Whether the mouse and fingers are this camera's.
    fn takes_pointers(&self, camera: &Camera3D) -> bool {
        self.is_steerable(camera) && self.tracker.device().has_keyboard()
    }

    fn is_steerable(&self, camera: &Camera3D) -> bool {
        self.kind != Kind::Side && self.controls.enabled && camera.is_current()
    }

    /// The camera's pose after a frame of `dt`, if it has one to take.
    pub fn drive(&mut self, camera: &mut Gd<Camera3D>, dt: f64) -> Option<Transform3D> {
        let look = if self.is_steerable(camera) {
            self.controls.take(self.tracker.device())
        } else {
            self.controls.let_go();
            Look::default()
        };
        let target = if self.kind == Kind::Fly { None } else { self.tracker.read(camera, dt) };
        if target.as_ref().is_some_and(|reading| reading.cut) {
            self.rig.cut();
            // A camera that has not been drawn yet may have been told to blend in already.
            self.switching.blending.take_if(|_| self.shown.is_some());
        }
        if let Some(blending) = &mut self.switching.blending {
            blending.advance(dt);
        }
        let blending = self.switching.blending.as_ref().filter(|it| !it.blend.is_finished());
        let from = blending.map(|it| (it.from.span, it.from.view.distance, 1.0 - it.blend.share()));
        let on_grid = self.pixel_perfect && camera.get_projection() == ProjectionType::ORTHOGONAL;
        let grid = on_grid.then(|| texel_grid(camera, self.texels_per_meter)).flatten();
        self.loans.set_span(camera, grid, 1.0, from);
        let mut lens = lens_of(camera);

        let mut view = match &target {
            Some(reading) => {
                let rig = &self.rig;
                let clearance = |lens: &_| {
                    if rig.settings.avoid_walls { rig.clearance(&reading.leader, lens) } else { f64::INFINITY }
                };
                self.loans.fit_near(camera, &mut lens, clearance);
                let sweep = |from, to, radius| {
                    self.simulation = self.simulation.take().or_else(|| Simulation::of(&camera.clone().upcast()));
                    self.simulation.as_ref().map_or(1.0, |level| level.sweep_view(from, to, radius, self.wall_mask))
                };
                self.rig.follow(reading.subjects(), &look, &lens, dt, sweep)
            }
            None if self.kind == Kind::Fly => self.fly.fly(&mut self.rig, camera, &look, self.controls.enabled, dt),
            None => self.shown?.view,
        };
        if lens.orthographic && self.rig.zoom() > 1.0 {
            self.loans.set_span(camera, grid, self.rig.zoom(), from);
            lens = lens_of(camera);
        }
        if let Some(blending) = self.switching.blending.as_mut().filter(|_| from.is_some()) {
            view = blending.toward(&view);
        }
        let mut offset = self.shake.advance(dt);
        if let Some(grid) = grid {
            view = grid.snap(view);
            offset = snap_to_texels(offset, grid.texels_per_meter) + grid.centring(lens.window.size());
        }
        self.shown = Some(Shot { view, span: Span::of(camera), texels_per_meter: grid.map(|it| it.texels_per_meter) });
        let (eye, rotation) = shaken(&view, &lens, offset);
        let pose = DAffine3::from_rotation_translation(rotation, eye).to_engine();
        // With nothing to follow or shake, the camera is the script's to move.
        let idle = target.is_none() && self.kind != Kind::Fly && from.is_none() && self.fly.written == Some(pose);
        self.fly.written = Some(pose);
        (!idle).then_some(pose)
    }
}

/// Starts a camera that has entered the tree.
pub fn start(mut camera: RiggedCamera) {
    if Engine::singleton().is_editor_hint() {
        return;
    }
    // It is placed on every frame from what is already interpolated; a parent must not interpolate it again.
    camera.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    camera.set_as_top_level(true);
    let kind = camera.dyn_bind().driver().kind;
    let wants = Wants { frames: Some(relay::CAMERAS), ticks: kind != Kind::Fly, events: kind != Kind::Side };
    relay::attach(&mut camera.clone(), wants, move |heard| hear(camera.clone(), heard));
}

fn hear(mut camera: RiggedCamera, heard: Heard) {
    if let Heard::Frame(dt) = heard {
        switching::watch_area(&mut camera);
        return advance(camera, dt);
    }
    let node = Gd::clone(&camera);
    let mut camera = camera.dyn_bind_mut();
    let driver = camera.driver_mut();
    match heard {
        Heard::Tick => driver.tracker.start_tick(&node),
        Heard::Event(event) if driver.takes_pointers(&node) => driver.controls.notice(event),
        Heard::Unhandled(event) if driver.takes_pointers(&node) => driver.controls.accept(event, &node),
        Heard::Paused | Heard::FocusLost => driver.controls.let_go(),
        _ => {}
    }
}

/// Moves a camera once in a frame, after the one that it is blending from.
fn advance(mut camera: RiggedCamera, dt: f64) {
    let (frame, is_current) = (Some(Engine::singleton().get_process_frames()), camera.is_current());
    let source = {
        let mut camera = camera.dyn_bind_mut();
        let driver = camera.driver_mut();
        if std::mem::replace(&mut driver.frame, frame) == frame {
            return;
        }
        driver.switching.blending.take_if(|_| !is_current);
        driver.switching.blending.as_ref().and_then(|blending| blending.source.rigged().cloned())
    };
    if let Some(source) = source.filter(|source| source.is_inside_tree() && source.can_process()) {
        advance(source, dt);
    }
    let mut node = Gd::clone(&camera);
    let (pose, finished) = {
        let mut camera = camera.dyn_bind_mut();
        let driver = camera.driver_mut();
        let was_blending = driver.switching.blending.is_some();
        let pose = driver.drive(&mut node, dt);
        driver.switching.blending.take_if(|blending| blending.blend.is_finished());
        (pose, was_blending && driver.switching.blending.is_none())
    };
    if let Some(pose) = pose {
        node.set_global_transform(pose);
    }
    if finished {
        node.emit_signal("blend_finished", &[]);
    }
}
