#include "scene/gltf/draco.h"

#include <draco/compression/decode.h>
#include <new>

struct draco_mesh {
    draco::Mesh mesh;
};

twill_status draco_decode(const char *data, size_t size, draco_mesh **out, uint32_t *vertex_count) {
    try {
        auto decoded = std::make_unique<draco_mesh>();
        draco::DecoderBuffer buffer;
        buffer.Init(data, size);
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh).ok()) {
            return TWILL_BAD_DATA;
        }
        *vertex_count = decoded->mesh.num_points();
        *out = decoded.release();
        return TWILL_OK;
    } catch (const std::bad_alloc &) {
        return TWILL_OUT_OF_MEMORY;
    } catch (const std::exception &) {
        return TWILL_BAD_DATA;
    }
}

void draco_release(void *decoded) {
    delete static_cast<draco_mesh *>(decoded);
}

uint32_t draco_triangle_count(const draco_mesh *decoded) {
    return decoded->mesh.num_faces();
}

void draco_triangles(const draco_mesh *decoded, uint32_t *triangles) {
    for (draco::FaceIndex face(0); face < decoded->mesh.num_faces(); ++face) {
        for (const draco::PointIndex &corner : decoded->mesh.face(face)) {
            *triangles++ = corner.value();
        }
    }
}

bool draco_attribute(draco_mesh *decoded, uint32_t id, uint32_t width, float *values,
                     bool *integers) {
    int index = decoded->mesh.GetAttributeIdByUniqueId(id);
    if (index < 0) {
        return false;
    }
    draco::PointAttribute *attribute = decoded->mesh.attribute(index);
    attribute->set_normalized(false); /* the accessor says whether it is */
    *integers = draco::IsDataTypeIntegral(attribute->data_type());
    for (draco::PointIndex v(0); v < decoded->mesh.num_points(); ++v, values += width) {
        draco::AttributeValueIndex at = attribute->mapped_index(v);
        if (at.value() >= attribute->size() ||
            !attribute->ConvertValue(at, static_cast<int8_t>(width), values)) {
            return false;
        }
    }
    return true;
}
