//! Convex hulls in whole numbers. Levels are full of points that share a face or an edge, and of long, thin slabs,
//! where a hull built in floating point comes out with holes or faces inside it.

use std::collections::BTreeMap;

use glam::{I64Vec3, Vec3};

/// The largest coordinate is scaled to at most this, which single precision holds exactly.
const GRID: f64 = (1 << 23) as f64;

struct Face {
    corners: [usize; 3],
    normal: I64Vec3,
    /// Points in front of it that the hull does not hold yet.
    beyond: Vec<usize>,
    alive: bool,
}

struct Hull {
    points: Vec<I64Vec3>,
    faces: Vec<Face>,
    /// The face that runs along each directed edge.
    edges: BTreeMap<(usize, usize), usize>,
}

fn dot(first: I64Vec3, second: I64Vec3) -> i128 {
    (0..3).map(|axis| i128::from(first[axis]) * i128::from(second[axis])).sum()
}

fn edges_of([a, b, c]: [usize; 3]) -> [(usize, usize); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Counter-clockwise triangles round finite `points`: one side only if they lie in a plane, and none if in a line.
pub(super) fn triangles(points: &[Vec3]) -> Vec<[Vec3; 3]> {
    let largest = points.iter().map(|point| point.abs().max_element()).fold(f32::MIN_POSITIVE, f32::max);
    let unit = libm::ldexp(1.0, libm::frexp(largest.into()).1) / GRID;
    let points = points.iter().map(|point| (point.as_dvec3() / unit).round().as_i64vec3()).collect();
    let mut hull = Hull { points, faces: Vec::new(), edges: BTreeMap::new() };
    let given = hull.points.len();
    if hull.start().is_some() {
        let mut next = 0;
        while next < hull.faces.len() {
            hull.grow_from(next);
            next += 1;
        }
    }
    let faces = hull.faces.iter().filter(|face| face.alive && face.corners.iter().all(|&corner| corner < given));
    faces.map(|face| face.corners.map(|corner| (hull.points[corner].as_dvec3() * unit).as_vec3())).collect()
}

impl Hull {
    /// Makes the first tetrahedron. Points in a plane get one more off it, whose faces are left out in the end.
    fn start(&mut self) -> Option<()> {
        let points = &self.points;
        let best = |measure: &dyn Fn(I64Vec3) -> i128| (0..points.len()).max_by_key(|&index| measure(points[index]));
        let a = (0..points.len()).min_by_key(|&index| points[index].to_array())?;
        let b = best(&|point| (point - points[a]).length_squared().into())?;
        let across = |point: I64Vec3| (points[b] - points[a]).cross(point - points[a]);
        let c = best(&|point| dot(across(point), across(point)))?;
        let normal = Some(across(points[c])).filter(|&normal| normal != I64Vec3::ZERO)?;
        let mut d = best(&|point| dot(normal, point - points[a]).abs())?;
        if dot(normal, points[d] - points[a]) == 0 {
            d = points.len();
            self.points.push(self.points[a] + normal.signum());
        }
        let (b, c) = if dot(normal, self.points[d] - self.points[a]) > 0 { (c, b) } else { (b, c) };
        self.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], (0..self.points.len()).collect());
        Some(())
    }

    fn height(&self, face: usize, point: usize) -> i128 {
        let Face { corners, normal, .. } = &self.faces[face];
        dot(*normal, self.points[point] - self.points[corners[0]])
    }

    /// Adds faces, and hands each of the `outside` points to one that it is in front of.
    fn add_faces(&mut self, faces: impl IntoIterator<Item = [usize; 3]>, outside: Vec<usize>) {
        let first = self.faces.len();
        for corners in faces {
            let [a, b, c] = corners.map(|corner| self.points[corner]);
            self.edges.extend(edges_of(corners).map(|edge| (edge, self.faces.len())));
            self.faces.push(Face { corners, normal: (b - a).cross(c - a), beyond: Vec::new(), alive: true });
        }
        for point in outside {
            if let Some(face) = (first..self.faces.len()).find(|&face| self.height(face, point) > 0) {
                self.faces[face].beyond.push(point);
            }
        }
    }

    /// Takes in the farthest point beyond a face, in place of all the faces that it sees.
    fn grow_from(&mut self, face: usize) {
        let Some(&tip) = self.faces[face].beyond.iter().max_by_key(|&&point| self.height(face, point)) else { return };
        let (mut seen, mut outside, mut added) = (vec![face], Vec::new(), Vec::new());
        self.faces[face].alive = false;
        while let Some(face) = seen.pop() {
            outside.append(&mut self.faces[face].beyond);
            for (from, to) in edges_of(self.faces[face].corners) {
                let neighbour = self.edges[&(to, from)];
                if self.height(neighbour, tip) <= 0 {
                    added.push([from, to, tip]);
                } else if std::mem::take(&mut self.faces[neighbour].alive) {
                    seen.push(neighbour);
                }
            }
        }
        self.add_faces(added, outside);
    }
}
