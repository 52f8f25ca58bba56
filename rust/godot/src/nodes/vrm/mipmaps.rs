//! Gives a body's textures the mipmaps that Godot's glTF reader leaves out. Without them it sparkles at a distance.

use godot::classes::base_material_3d::TextureParam;
use godot::classes::{BaseMaterial3D, GltfState, Image, ImageTexture};
use godot::global::Error;
use godot::prelude::*;

pub fn add(state: &Gd<GltfState>) {
    let materials: Vec<Gd<BaseMaterial3D>> =
        state.get_materials().iter_shared().filter_map(|material| material.try_cast().ok()).collect();
    let params = (0..TextureParam::MAX.ord()).map(TextureParam::from_ord);
    let slots = materials.iter().flat_map(|material| params.clone().map(move |param| (material, param)));
    let used: Vec<_> =
        slots.filter_map(|(material, param)| Some((material, param, material.get_texture(param)?))).collect();
    for (index, plain) in state.get_images().iter_shared().enumerate() {
        let mut users = used.iter().filter(|(.., texture)| *texture == plain).peekable();
        let Some(mut texture) = users.peek().and_then(|_| with_mipmaps(state, index)) else { continue };
        texture.set_name(&plain.get_name());
        for &(material, param, _) in users {
            material.clone().set_texture(param, &texture);
        }
    }
}

/// Decodes the image again. Reading it back from its texture would make a loading thread wait for the main one.
fn with_mipmaps(state: &Gd<GltfState>, index: usize) -> Option<Gd<ImageTexture>> {
    let entry =
        state.get_json().get("images")?.try_to::<AnyArray>().ok()?.get(index)?.try_to::<AnyDictionary>().ok()?;
    let view = usize::try_from(entry.get("bufferView")?.try_to_relaxed::<i64>().ok()?).ok()?;
    let bytes = state.get_buffer_views().get(view)?.load_buffer_view_data(state);
    let mut image = Image::new_gd();
    let decoded = match bytes.as_slice() {
        [0x89, b'P', ..] => image.load_png_from_buffer(&bytes),
        [0xff, 0xd8, ..] => image.load_jpg_from_buffer(&bytes),
        [b'R', b'I', ..] => image.load_webp_from_buffer(&bytes),
        _ => return None,
    };
    (decoded == Error::OK && image.generate_mipmaps() == Error::OK).then(|| ImageTexture::create_from_image(&image))?
}
