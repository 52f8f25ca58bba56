class_name MeshMerger
extends RefCounted
## Joins primitives that have toon or glow materials into one mesh, with each material's values in its vertices.

const TOON := preload("shaders/toon.gdshader")
const GLOW := preload("shaders/glow.gdshader")
const MATERIAL := preload("materials/merged.tres")
const FLOATS := Mesh.ARRAY_CUSTOM_RGBA_FLOAT
const FORMAT := FLOATS << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT | FLOATS << Mesh.ARRAY_FORMAT_CUSTOM1_SHIFT

var _vertices := PackedVector3Array()
var _normals := PackedVector3Array()
var _indices := PackedInt32Array()
## The rest are described in merged.gdshader.
var _colors := PackedColorArray()
var _top_colors := PackedFloat32Array()
var _variations := PackedFloat32Array()
var _motions := PackedVector2Array()
var _origins := PackedVector2Array()


static func can_merge(mesh: Mesh) -> bool:
	var material := (mesh as PrimitiveMesh).material as ShaderMaterial if mesh is PrimitiveMesh else null
	return material != null and material.shader in [TOON, GLOW]


## `detail` scales the number of segments in round things.
func add(mesh: PrimitiveMesh, place: Transform3D, detail: float) -> void:
	var key := "merged_at_%d" % roundi(detail * 100.0)
	if not mesh.has_meta(key):
		mesh.set_meta(key, _read(mesh, detail))
	var part: Array = mesh.get_meta(key)
	var first := _vertices.size()
	for index: int in part[Mesh.ARRAY_INDEX]:
		_indices.append(first + index)
	_vertices.append_array(place * (part[Mesh.ARRAY_VERTEX] as PackedVector3Array))
	var turn := Transform3D(place.basis.inverse().transposed())
	_normals.append_array(turn * (part[Mesh.ARRAY_NORMAL] as PackedVector3Array))
	_colors.append_array(part[Mesh.ARRAY_COLOR])
	_top_colors.append_array(part[Mesh.ARRAY_CUSTOM0])
	_variations.append_array(part[Mesh.ARRAY_CUSTOM1])
	_motions.append_array(part[Mesh.ARRAY_TEX_UV])
	var origins := PackedVector2Array()
	origins.resize(_vertices.size() - first)
	origins.fill(Vector2(place.origin.x, place.origin.z))
	_origins.append_array(origins)


## A mesh for shadows has only its shape.
func commit(for_shadows: bool) -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _vertices
	arrays[Mesh.ARRAY_INDEX] = _indices
	var mesh := ArrayMesh.new()
	if for_shadows:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		return mesh
	arrays[Mesh.ARRAY_NORMAL] = _normals
	arrays[Mesh.ARRAY_COLOR] = _colors
	arrays[Mesh.ARRAY_CUSTOM0] = _top_colors
	arrays[Mesh.ARRAY_CUSTOM1] = _variations
	arrays[Mesh.ARRAY_TEX_UV] = _motions
	arrays[Mesh.ARRAY_TEX_UV2] = _origins
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, FORMAT)
	mesh.surface_set_material(0, MATERIAL)
	return mesh


static func _read(mesh: PrimitiveMesh, detail: float) -> Array:
	var arrays := _simplified(mesh, detail).get_mesh_arrays()
	var material: ShaderMaterial = mesh.material
	var top: Color = material.get_shader_parameter(&"top_color")
	var variation: Color = _parameter(material, &"variation", Color.TRANSPARENT)
	var sway: float = _parameter(material, &"sway", 0.0)
	var shine: float = _parameter(material, &"shine", 0.0)
	var colors := PackedColorArray()
	var top_colors := PackedFloat32Array()
	var variations := PackedFloat32Array()
	var motions := PackedVector2Array()
	for uv: Vector2 in arrays[Mesh.ARRAY_TEX_UV]:
		colors.append(material.get_shader_parameter(&"color"))
		top_colors.append_array([top.r, top.g, top.b, float(material.shader == GLOW)])
		variations.append_array([variation.r, variation.g, variation.b, variation.a])
		motions.append(Vector2(sway * (1.0 - uv.y), shine))
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_CUSTOM0] = top_colors
	arrays[Mesh.ARRAY_CUSTOM1] = variations
	arrays[Mesh.ARRAY_TEX_UV] = motions
	arrays[Mesh.ARRAY_INDEX] = _with_area(arrays[Mesh.ARRAY_INDEX], arrays[Mesh.ARRAY_VERTEX])
	return arrays


static func _simplified(mesh: PrimitiveMesh, detail: float) -> PrimitiveMesh:
	if detail >= 1.0:
		return mesh
	var copy: PrimitiveMesh = mesh.duplicate()
	for property: StringName in [&"radial_segments", &"rings", &"ring_segments", &"rows"]:
		if property in copy:
			var count: int = copy.get(property)
			var is_round := property != &"rows" and (property != &"rings" or mesh is TorusMesh)
			copy.set(property, maxi(roundi(count * detail), mini(count, 5 if is_round else 2)))
	return copy


## Godot's spheres and cones have a ring of triangles with no area at each point.
static func _with_area(indices: PackedInt32Array, vertices: PackedVector3Array) -> PackedInt32Array:
	var kept := PackedInt32Array()
	for at in range(0, indices.size(), 3):
		var corner := vertices[indices[at]]
		if (vertices[indices[at + 1]] - corner).cross(vertices[indices[at + 2]] - corner).length() > 1e-6:
			kept.append_array(indices.slice(at, at + 3))
	return kept


static func _parameter(material: ShaderMaterial, parameter: StringName, default: Variant) -> Variant:
	var value: Variant = material.get_shader_parameter(parameter)
	return default if value == null else value
