//go:build ignore

// This writes the tutorial's model, materials/vase.glb:
//
//	go run make_model.go vase.go
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"strings"
)

// document takes the lengths and counts that main measures. Positions, normals
// and UVs are interleaved as in scene.Vertex.
const document = `{
"asset": {"version": "2.0"},
"scene": 0,
"scenes": [{"nodes": [0]}],
"nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}]}],
"materials": [{"name": "Glaze", "doubleSided": true,
  "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.2}}],
"textures": [{"source": 0}],
"images": [{"bufferView": 2, "mimeType": "image/png"}],
"accessors": [
  {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": %[1]d, "min": %[2]s, "max": %[3]s},
  {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": %[1]d, "byteOffset": 12},
  {"bufferView": 0, "componentType": 5126, "type": "VEC2", "count": %[1]d, "byteOffset": 40},
  {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": %[4]d}],
"bufferViews": [
  {"buffer": 0, "byteLength": %[5]d, "byteStride": 48, "target": 34962},
  {"buffer": 0, "byteOffset": %[5]d, "byteLength": %[6]d, "target": 34963},
  {"buffer": 0, "byteOffset": %[7]d, "byteLength": %[8]d}],
"buffers": [{"byteLength": %[9]d}]
}`

func main() {
	mesh := vaseMesh()
	low := mesh.Vertices[0].Position
	high := low
	for _, vertex := range mesh.Vertices {
		for axis, x := range vertex.Position {
			low[axis] = min(low[axis], x)
			high[axis] = max(high[axis], x)
		}
	}

	var data bytes.Buffer
	check(binary.Write(&data, binary.LittleEndian, mesh.Vertices))
	indicesAt := data.Len()
	check(binary.Write(&data, binary.LittleEndian, mesh.Indices))
	imageAt := data.Len()
	check(png.Encode(&data, glaze()))
	text := fmt.Sprintf(document, len(mesh.Vertices), list(low), list(high), len(mesh.Indices),
		indicesAt, imageAt-indicesAt, imageAt, data.Len()-imageAt, data.Len())

	chunks := append(chunk("JSON", []byte(text), ' '), chunk("BIN\x00", data.Bytes(), 0)...)
	file := binary.LittleEndian.AppendUint32([]byte("glTF"), 2)
	file = binary.LittleEndian.AppendUint32(file, uint32(12+len(chunks)))
	check(os.WriteFile("materials/vase.glb", append(file, chunks...), 0o666))
}

// glaze is blue, with white bands at the neck and the foot.
func glaze() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 1, 256))
	for y := range 256 {
		picture.Set(0, y, color.RGBA{24, 52, 128, 255})
	}
	for _, band := range [][2]int{{30, 44}, {50, 54}, {218, 222}, {228, 242}} {
		for y := band[0]; y < band[1]; y++ {
			picture.Set(0, y, color.RGBA{226, 230, 236, 255})
		}
	}
	return picture
}

func chunk(kind string, content []byte, padding byte) []byte {
	for len(content)%4 != 0 {
		content = append(content, padding)
	}
	header := binary.LittleEndian.AppendUint32(nil, uint32(len(content)))
	header = append(header, kind...)
	return append(header, content...)
}

func list(point [3]float32) string { return strings.ReplaceAll(fmt.Sprint(point), " ", ", ") }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
