//! Taking over from another camera: by a blend, and when the target enters an area.

use foothold_camera::{Blend, View};
use foothold_sim::glam::DVec3;
use godot::classes::{Area3D, Camera3D};
use godot::obj::Gd;

use super::current::{CurrentCamera, Shot};
use super::driver::RiggedCamera;
use crate::bindings::node_class::Weak;

pub struct Blending {
    pub blend: Blend,
    /// Empty once `from` is only carried along with the aim.
    pub source: CurrentCamera,
    pub from: Shot,
    last_aim: Option<DVec3>,
}

impl Blending {
    pub fn advance(&mut self, dt: f64) {
        self.blend.advance(dt);
        match self.source.shot(|_| self.from.view.distance) {
            Some(shot) => self.from = shot,
            None => self.source = CurrentCamera::default(),
        }
    }

    pub fn toward(&mut self, to: &View) -> View {
        let moved = self.last_aim.replace(to.aim).map_or(DVec3::ZERO, |last| to.aim - last);
        if self.source.camera().is_none() {
            self.from.view.aim += moved;
        }
        self.blend.between(&self.from.view, to)
    }
}

pub struct Switching {
    pub blend_seconds: f64,
    pub area: Weak<Area3D>,
    pub returns: bool,
    pub blending: Option<Blending>,
    target_inside: bool,
    /// The cameras that areas have taken over from on the way to this one, oldest first.
    way_back: Vec<Weak<Camera3D>>,
}

impl Default for Switching {
    fn default() -> Self {
        Self {
            blend_seconds: 1.0,
            area: Weak::default(),
            returns: true,
            blending: None,
            target_inside: false,
            way_back: Vec::new(),
        }
    }
}

fn current_instead_of(camera: &RiggedCamera) -> CurrentCamera {
    let mut current = CurrentCamera::default();
    current.refresh(camera, None);
    current
}

/// Makes `camera` current, moving the view to it over `seconds`.
pub fn blend_in(mut camera: RiggedCamera, seconds: f64) {
    if camera.is_inside_tree() && !camera.is_current() {
        let mut source = current_instead_of(&camera);
        let target = camera.dyn_bind().driver().tracker.peek(&camera).map(|target| target.get_global_position());
        let from = source.shot(|eye| target.map_or(1.0, |target| target.distance_to(eye).into()));
        // A camera that is blending itself may be reading this one, so it is frozen instead of followed.
        if source.rigged().is_some_and(|source| source.dyn_bind().driver().switching.blending.is_some()) {
            source = CurrentCamera::default();
        }
        let blending = from.map(|from| Blending { blend: Blend::new(seconds), source, from, last_aim: None });
        camera.dyn_bind_mut().driver_mut().switching.blending = blending;
    }
    camera.make_current();
}

/// Takes over when the target comes into the camera's area, and hands back when it leaves.
pub fn watch_area(camera: &mut RiggedCamera) {
    let node = Gd::clone(camera);
    let (inside, seconds, returns) = {
        let mut camera = camera.dyn_bind_mut();
        let driver = camera.driver_mut();
        let area = driver.switching.area.get().filter(|area| area.is_inside_tree() && area.is_monitoring());
        let inside = area.is_some_and(|area| driver.tracker.body(&node).is_some_and(|body| area.overlaps_body(&body)));
        if std::mem::replace(&mut driver.switching.target_inside, inside) == inside {
            return;
        }
        (inside, driver.switching.blend_seconds, driver.switching.returns)
    };
    if inside && !camera.is_current() {
        let current = current_instead_of(camera);
        let mut way_back = current.rigged().map_or(Vec::new(), |it| it.dyn_bind().driver().switching.way_back.clone());
        way_back.retain(|earlier| {
            earlier.get().is_some_and(|earlier| earlier != node && Some(&earlier) != current.camera())
        });
        way_back.push(Weak::to(current.camera().cloned()));
        camera.dyn_bind_mut().driver_mut().switching.way_back = way_back;
        blend_in(camera.clone(), seconds);
    } else if !inside && returns && camera.is_current() {
        let way_back = camera.dyn_bind().driver().switching.way_back.clone();
        for earlier in way_back.iter().rev().filter_map(Weak::get).filter(|earlier| earlier.is_inside_tree()) {
            match earlier.try_dynify() {
                Ok(earlier) if has_been_left(&earlier) => {}
                Ok(earlier) => return blend_in(earlier, seconds),
                Err(mut plain) => return plain.make_current(),
            }
        }
    }
}

fn has_been_left(camera: &RiggedCamera) -> bool {
    let camera = camera.dyn_bind();
    let switching = &camera.driver().switching;
    switching.returns && switching.area.get().is_some() && !switching.target_inside
}
