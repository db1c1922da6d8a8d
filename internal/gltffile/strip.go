package gltffile

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"slices"
)

type object = map[string]any

// WithoutGeometry returns the model, in the form that it has, with only what its
// materials need. Each mesh stays as a list of materials and of the attributes'
// names. The images that were in buffers or data URIs are in the result, and those
// that were files still are.
func (r *Reader) WithoutGeometry() ([]byte, error) {
	model, err := r.file(r.Name, "")
	if err != nil {
		return nil, err
	}
	var old map[string]json.RawMessage
	err = json.NewDecoder(bytes.NewReader(r.text.Cut(model))).Decode(&old)
	if err != nil {
		return nil, r.Errorf("", "%w", err)
	}
	kept := object{}
	for _, key := range []string{"asset", "extensions", "extensionsUsed", "extensionsRequired", "materials", "textures", "samplers"} {
		if old[key] != nil {
			kept[key] = old[key]
		}
	}
	if len(r.Meshes) > 0 {
		kept["meshes"] = r.meshOutlines()
		kept["accessors"] = []object{{"componentType": Float, "count": 1, "type": "VEC3"}}
	}
	buffer, err := r.gatherImages(kept)
	if err != nil {
		return nil, err
	}

	isBinary := bytes.HasPrefix(model, []byte(glbMagic))
	if kept["bufferViews"] != nil {
		entry := object{"byteLength": len(buffer)}
		if !isBinary {
			entry["uri"] = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(buffer)
		}
		kept["buffers"] = []object{entry}
	}
	text, err := json.Marshal(kept)
	if err != nil || !isBinary {
		return text, err
	}
	return GLB(text, buffer), nil
}

// meshOutlines returns the meshes with every attribute at accessor 0.
func (f *File) meshOutlines() []object {
	var meshes []object
	for _, mesh := range f.Meshes {
		var primitives []object
		for _, p := range mesh.Primitives {
			attributes := object{}
			for name := range p.Attributes {
				attributes[name] = 0
			}
			outline := object{"attributes": attributes}
			if p.Material != None {
				outline["material"] = p.Material
			}
			var mappings []object
			for _, m := range p.Extensions.Variants.Mappings {
				mappings = append(mappings, object{"material": m.Material, "variants": m.Variants})
			}
			if mappings != nil {
				outline["extensions"] = object{"KHR_materials_variants": object{"mappings": mappings}}
			}
			primitives = append(primitives, outline)
		}
		meshes = append(meshes, object{"name": mesh.Name, "primitives": primitives})
	}
	return meshes
}

// gatherImages gives a document the images and their views, and returns the buffer of those.
func (r *Reader) gatherImages(document object) (buffer []byte, err error) {
	var images, views []object
	viewOf := map[Extent]int{}
	for i, image := range r.Images {
		if image.URI.IsFile() {
			images = append(images, object{"uri": image.URI.text})
			continue
		}
		extent, err := r.ImageExtent(i)
		if err != nil {
			return nil, err
		}
		view, isKnown := viewOf[extent]
		if !isKnown {
			data, err := r.bytes(extent)
			if err != nil {
				return nil, err
			}
			if len(buffer)+len(data) > MaxFileBytes {
				return nil, r.Errorf(At("images", i), "the images are over the limit of %d MiB in all", MaxFileBytes>>20)
			}
			view = len(views)
			viewOf[extent] = view
			views = append(views, object{"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)})
			buffer = append(buffer, data...)
		}
		images = append(images, object{"bufferView": view, "mimeType": image.MimeType})
	}
	if images != nil {
		document["images"] = images
	}
	if views != nil {
		document["bufferViews"] = views
	}
	return buffer, nil
}

// GLB returns a .glb file of some JSON and a buffer, which may be empty.
func GLB(text, buffer []byte) []byte {
	out := slices.Grow([]byte(glbMagic), len(text)+len(buffer)+64)
	out = binary.LittleEndian.AppendUint32(out, 2)
	out = binary.LittleEndian.AppendUint32(out, 0) // the length
	out = appendChunk(out, jsonChunk, text, ' ')
	if len(buffer) > 0 {
		out = appendChunk(out, binaryChunk, buffer, 0)
	}
	binary.LittleEndian.PutUint32(out[8:], uint32(len(out)))
	return out
}

func appendChunk(out []byte, kind string, content []byte, pad byte) []byte {
	padding := bytes.Repeat([]byte{pad}, -len(content)&3)
	out = binary.LittleEndian.AppendUint32(out, uint32(len(content)+len(padding)))
	out = append(out, kind...)
	out = append(out, content...)
	return append(out, padding...)
}
