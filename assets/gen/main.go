// Command gen paints the gallery's textures into the folder that it is given.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"

	"github.com/sinter/sinter/internal/atomicfile"
)

func textures() map[string]image.Image {
	return map[string]image.Image{
		"bricks_color.png":   paint(bricks, colorOf),
		"bricks_height.png":  paint(bricks, heightOf),
		"bricks_normal.png":  paint(bricks, normalOf),
		"bricks_orm.png":     paint(bricks, occlusionRoughnessOf),
		"rock_color.png":     paint(rock, colorOf),
		"rock_normal.png":    paint(rock, normalOf),
		"tread_normal.png":   paint(tread, normalOf),
		"tread_orm.png":      paint(tread, occlusionRoughnessOf),
		"tread_wear.png":     paint(tread, wearOf),
		"lattice_color.png":  paint(lattice, colorOf),
		"lattice_normal.png": paint(lattice, normalOf),
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FOLDER")
	}
	for name, picture := range textures() {
		var file bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.BestCompression}
		if err := encoder.Encode(&file, picture); err != nil {
			log.Fatal(err)
		}
		if err := atomicfile.Write(filepath.Join(os.Args[1], name), file.Bytes()); err != nil {
			log.Fatal(err)
		}
	}
}
