//! A sealed room with thin walls, furnished at random for characters of one order of size.

use crate::scene::*;

/// A box that goes to and fro, and takes no notice of what is in its way.
struct Machine {
    body: BodyId,
    start: DAffine3,
    way: DVec3,
    /// The share of `way` that it goes in a tick, and the radians that it turns by.
    rate: f64,
    spin: f64,
}

pub struct Room {
    pub scene: Scene,
    pub random: fastrand::Rng,
    pub plane: Plane,
    /// The largest radius and height that a character takes.
    pub radius: f64,
    pub height: f64,
    /// The middle of the floor, and half the width, the height and half the depth.
    pose: DAffine3,
    size: DVec3,
    /// The inverse pose and the half size of each box.
    furniture: Vec<(DAffine3, DVec3)>,
    machines: Vec<Machine>,
    machine_ticks: f64,
    block: Option<BodyId>,
}

impl Room {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let radius = if seed.is_multiple_of(3) { RADIUS } else { 0.05 * 100_f64.powf(random.f64()) };
        let height = if radius == RADIUS { 1.8 } else { (radius * between(&mut random, 1.0, 8.0)).min(5.0) };
        let height = height.max(radius * 2.0);
        let plane = if seed % 4 == 1 { Plane::Side } else { Plane::Free };
        let turn = DQuat::from_rotation_y(if plane == Plane::Side { 0.0 } else { random.f64() * 7.0 });
        let pose = DAffine3::from_rotation_translation(turn, vector(&mut random, -20.0, 20.0));
        let half = radius * between(&mut random, 6.0, 14.0);
        let size = dvec3(half, height * between(&mut random, 1.1, 3.0), half);
        let mut scene = Scene::empty();
        scene.world.remove(scene.hero);
        let (furniture, machines) = (Vec::new(), Vec::new());
        let mut room = Self {
            scene,
            random,
            plane,
            radius,
            height,
            pose,
            size,
            furniture,
            machines,
            machine_ticks: 0.0,
            block: None,
        };
        room.seal();
        room.furnish();
        room
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        between(&mut self.random, low, high)
    }

    fn seal(&mut self) {
        let (as_mesh, half) = (self.random.bool(), self.size * dvec3(1.0, 0.5, 1.0));
        let pose = self.pose * DAffine3::from_translation(DVec3::Y * half.y);
        let mut triangles = Vec::new();
        for out in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let (u, v) = (out.abs().yzx() * half, out.zxy() * half);
            let corners = [-u - v, u - v, u + v, v - u].map(|corner| (out * half + corner).as_vec3());
            triangles.extend([[0, 1, 2], [0, 2, 3]].map(|face| face.map(|corner| corners[corner])));
            if !as_mesh {
                let wall = Shape::cuboid(half * (1.0 - out.abs()) + 0.005).unwrap();
                self.scene.add(wall, pose * DAffine3::from_translation(out * (half + 0.005)));
            }
        }
        if as_mesh {
            self.scene.add(Shape::mesh(triangles, false).unwrap(), pose);
        }
    }

    /// A place on the floor, in the room's own axes.
    fn spot(&mut self) -> DVec3 {
        let depth = if self.plane == Plane::Side { 0.0 } else { 1.0 };
        vector(&mut self.random, -1.0, 1.0) * self.size * dvec3(1.0, 0.0, depth)
    }

    fn box_size(&mut self, half_height: f64) -> DVec3 {
        (vector(&mut self.random, 0.3, 4.0) * self.radius).with_y(half_height)
    }

    /// Steps, with a low tilted slab over some.
    fn furnish(&mut self) {
        for _ in 0..self.random.usize(0..14) {
            let (spot, rise) = (self.spot(), self.between(0.05, 0.45) * self.height);
            let mut boxes = vec![(spot, DVec3::Y * self.between(0.0, 3.0), self.box_size(rise))];
            if self.random.bool() {
                let over = spot + self.spot() * 0.2 + DVec3::Y * self.height * self.between(0.9, 1.7);
                let tilt = vector(&mut self.random, -0.6, 0.6) * dvec3(1.0, 5.0, 1.0);
                boxes.push((over, tilt, self.box_size(self.radius * 0.2) * 1.5));
            }
            for (middle, turn, half) in boxes {
                // On the side plane, what only grazes a character is not there.
                let (turn, half) = match self.plane {
                    Plane::Side => (turn * DVec3::Z, half.with_z(self.size.z)),
                    _ => (turn, half),
                };
                let pose = self.pose * DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn), middle);
                self.scene.add(Shape::cuboid(half).unwrap(), pose);
                self.furniture.push((pose.inverse(), half));
            }
        }
    }

    /// Adds pushers, crushers, lifts and rigid bodies, of which no point moves faster than `speed`.
    pub fn add_machines(&mut self, speed: f64) {
        for _ in 0..self.random.usize(1..6) {
            let (spot, thickness) = (self.spot(), self.between(0.02, 0.6) * self.height);
            let (half, across) = (self.box_size(thickness), self.spot() * 1.3 - spot);
            let (start, way) = match self.random.u8(0..4) {
                0 => (spot - DVec3::Y * (thickness + 0.01), DVec3::Y * self.size.y * self.between(0.3, 1.3)),
                1 => (spot + DVec3::Y * (self.size.y + thickness), DVec3::NEG_Y * self.size.y * self.between(0.3, 1.0)),
                _ => (spot + DVec3::Y * self.between(0.0, self.height), across),
            };
            let tilt = vector(&mut self.random, -0.5, 0.5) * f64::from(self.random.u8(0..4) == 0);
            let start = self.pose * DAffine3::from_rotation_translation(DQuat::from_scaled_axis(tilt), start);
            let kind = match self.random.u8(0..6) {
                0 => BodyKind::Rigid { mass: 1.0 },
                1 => BodyKind::Rigid { mass: 200.0 },
                2 if self.random.bool() => BodyKind::Character,
                _ => BodyKind::Kinematic,
            };
            let shape = match self.random.u8(0..8) {
                0 => Shape::cylinder(half.x, half.y * 2.0),
                1 => Shape::sphere(half.y),
                _ => Shape::cuboid(half),
            };
            self.scene.bodies += 1;
            let (body, stride) = (BodyId(self.scene.bodies), speed * self.between(0.1, 0.7) * self.scene.seconds);
            self.scene.world.level.insert(body, Body { kind, ..Body::new(shape.unwrap(), start) });
            let spin = f64::from(self.random.u8(0..4) == 0) * stride * 0.4 / (half.length() + self.radius);
            let way = self.pose.transform_vector3(way);
            self.machines.push(Machine { body, start, way, rate: (stride / way.length()).min(0.025), spin });
        }
    }

    pub fn run_machines(&mut self) {
        self.machine_ticks += 1.0;
        for Machine { body, start, way, rate, spin } in &self.machines {
            // It waits a while at each end.
            let share = (((self.machine_ticks * rate + 1.2) % 2.4 - 1.2).abs() - 0.1).clamp(0.0, 1.0);
            let turn = DQuat::from_rotation_y(spin * self.machine_ticks) * DQuat::from_affine3(start);
            self.scene
                .world
                .level
                .move_to(*body, DAffine3::from_rotation_translation(turn, start.translation + way * share));
        }
    }

    /// Takes away the last block, and makes another appear round `feet`.
    pub fn drop_block(&mut self, feet: DVec3) {
        self.block.inspect(|&block| _ = self.scene.world.level.remove(block));
        let half_height = self.between(0.1, 1.0) * self.height;
        let (half, middle) = (self.box_size(half_height), feet + self.spot() * 0.1 + DVec3::Y * half_height);
        let turn = vector(&mut self.random, -1.0, 1.0) * if self.random.bool() { DVec3::Y } else { DVec3::ONE };
        let pose = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn), middle);
        self.block = Some(self.scene.add(Shape::cuboid(half).unwrap(), pose));
    }

    /// A capsule no larger than the room was built for.
    pub fn capsule(&mut self) -> CapsuleSettings {
        let [radius, height] = [self.radius, self.height]
            .map(|most| if self.random.bool() { most } else { (most * self.between(0.2, 1.0)).max(0.05) });
        CapsuleSettings { radius, height, plane: self.plane, ..CapsuleSettings::default() }
    }

    /// Adds a character clear of the walls and the furniture, if it finds a place.
    pub fn spawn(&mut self, movement: Movement) -> Option<CharacterId> {
        (0..50).find_map(|_| {
            let spot = self.spot() + DVec3::Y * self.between(0.0, self.size.y - self.height);
            let mut character = Character::at(self.pose.transform_point3(spot)).unwrap();
            character.set_capsule(self.capsule()).and(character.set_movement(movement)).unwrap();
            self.trespass(&character, -0.002).is_none().then(|| self.scene.world.add(character))
        })
    }

    /// The wall or the piece of furniture that `character` is more than `slack` into.
    pub fn trespass(&self, character: &Character, slack: f64) -> Option<String> {
        let feet = self.pose.inverse().transform_point3(character.state().position());
        let (radius, height) = (character.current_radius(), character.current_height());
        let out =
            (feet.xz().abs().max_element() + radius - self.size.x).max(-feet.y).max(feet.y + height - self.size.y);
        if out > slack {
            return Some(format!("{out} m out of the room"));
        }
        let ends = [radius, height - radius].map(|up| character.state().position() + DVec3::Y * up);
        let depth = |(inverse, half): &(DAffine3, DVec3)| {
            radius - distance(ends.map(|end| inverse.transform_point3(end)), *half)
        };
        self.furniture
            .iter()
            .map(depth)
            .find(|&depth| depth > slack)
            .map(|depth| format!("{depth} m into the furniture"))
    }
}

/// From a segment to a box round the origin, by a search that shares nothing with the mover's closed forms.
fn distance([mut a, mut b]: [DVec3; 2], half: DVec3) -> f64 {
    let from = |point: DVec3| (point.abs() - half).max(DVec3::ZERO).length();
    while a.distance(b) > 1e-5 {
        let (first, second) = (a.lerp(b, 0.45), a.lerp(b, 0.55));
        if from(first) < from(second) { b = second } else { a = first }
    }
    from(a)
}
