package render

import (
	"fmt"
	"os"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// Flags are those that the demo and `sinter preview` share.
type Flags struct {
	Set         []Setting `sep:"none" placeholder:"NAME=VALUE" help:"Set a parameter by its full name, or a global by its bare one. May be repeated."`
	Mesh        string    `placeholder:"M.glb" help:"Put the material on this model's meshes."`
	Environment string    `placeholder:"E.hdr" help:"Light with this equirectangular Radiance picture instead of the studio."`
}

// ReadMesh reads the model of --mesh, or returns nil if there is none. It may lie
// anywhere, and has a root folder of its own.
func (f *Flags) ReadMesh(inputs *output.Inputs) (*mesh.Model, error) {
	if f.Mesh == "" {
		return nil, nil
	}
	root, name, err := material.Locate(f.Mesh, "")
	if err != nil {
		return nil, fmt.Errorf("--mesh: %w", err)
	}
	files := os.DirFS(root)
	model, err := mesh.ReadModel(files, name)
	if err != nil {
		return nil, fmt.Errorf("--mesh: %w", err)
	}
	inputs.AddFiles(files, model.Files)
	return model, nil
}

// MeshOnModelError refuses --mesh beside a model, which has meshes of its own.
func MeshOnModelError(model string) error {
	return fmt.Errorf("%s: --mesh takes one material, and this is a whole model; name one as FILE#NAME", model)
}

// ReadEnvironment reads the picture of --environment, or returns nil if there is none.
func (f *Flags) ReadEnvironment(inputs *output.Inputs) (*scene.Environment, error) {
	if f.Environment == "" {
		return nil, nil
	}
	file, err := os.ReadFile(f.Environment)
	if err != nil {
		return nil, fmt.Errorf("--environment: %w", err)
	}
	inputs.AddPath(f.Environment)
	environment, err := decodeEnvironment(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Environment, err)
	}
	return environment, nil
}

func decodeEnvironment(file []byte) (*scene.Environment, error) {
	picture, err := texture.Decode(file)
	if err != nil {
		return nil, err
	}
	if picture.Format != state.RGBA32F || picture.Kind != state.Texture2D {
		return nil, fmt.Errorf("it holds %v; an environment is an equirectangular Radiance .hdr picture", picture.Format)
	}
	// A cube's texel takes one sample, so a sun would fall between those of a larger picture.
	const cubeSize = 128
	step := max(picture.Width/(4*cubeSize), 1)
	radiance, err := scene.Panorama(shrunk(picture, step))
	if err != nil {
		return nil, err
	}
	return scene.NewEnvironment(cubeSize, radiance)
}

// shrunk averages squares of about step texels a side, and drops alpha.
func shrunk(picture texture.Image, step int) (width, height int, rgb []float32) {
	width = picture.Width / step
	height = max(picture.Height/step, 1)
	rgb = make([]float32, 3*width*height)
	counts := make([]float32, width*height)
	rowBytes := picture.Format.Size(picture.Width, 1)
	for y := range picture.Height {
		row := vulkan.Values[[4]float32](picture.Levels[0][y*rowBytes:][:rowBytes])
		for x, texel := range row {
			i := y*height/picture.Height*width + x*width/picture.Width
			counts[i]++
			for channel := range 3 {
				rgb[3*i+channel] += texel[channel]
			}
		}
	}
	for i := range rgb {
		rgb[i] /= counts[i/3]
	}
	return width, height, rgb
}
