package texture_test

import (
	"fmt"
	"image"
	"log"

	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

func Example() {
	face, err := texture.Convert(image.NewGray(image.Rect(0, 0, 64, 64)))
	if err != nil {
		log.Fatal(err)
	}
	sky, err := texture.Stack(state.TextureCube, state.RGBA8SRGB, face, face, face, face, face, face)
	if err != nil {
		log.Fatal(err)
	}
	sky, err = sky.WithMipmaps(texture.Data, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sky.Format, sky.Layers, len(sky.Levels))
	// Output: R8G8B8A8_SRGB 6 7
}

// transcodeToBC7 stands for the host's binding of a Basis Universal transcoder.
var transcodeToBC7 func(file []byte) (width, height int, levels [][]byte, err error)

func ExampleRegister() {
	texture.Register(texture.Decoder{
		Matches: texture.IsBasis,
		Decode: func(file []byte) (texture.Image, error) {
			width, height, levels, err := transcodeToBC7(file)
			return texture.Image{Format: state.BC7, Width: width, Height: height, Layers: 1, Levels: levels}, err
		},
	})
}
