package material

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/internal/gltfmat"
	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/toml"
)

// materialName returns the clean name of a material file, whose extension may be left out, or of a model's material.
func materialName(name string) string {
	model, part, isReference := gltffile.Cut(name)
	switch {
	case isReference:
		return paths.Clean(model) + "#" + part
	case gltffile.IsModel(name):
		return paths.Clean(name)
	}
	return paths.TOML(name)
}

// model returns a glTF file, parsed once for all its materials and images.
func (l *Loader) model(name string, d *source.Deps) (*gltfmat.Model, error) {
	return l.models.Get(l.ctx, name, d, func(d *source.Deps) (*gltfmat.Model, error) {
		data, err := l.files.ReadBytes(name, d)
		if err != nil {
			return nil, err
		}
		file, err := gltffile.Parse(name, data)
		if err != nil {
			return nil, modelFault(err)
		}
		file.Nodes = nil // these two are most of a large document, and no material needs them
		file.Accessors = nil
		model, err := gltfmat.New(file)
		return model, modelFault(err)
	})
}

// modelFault makes each fault of a glTF file an [Error].
func modelFault(err error) error {
	if err == nil {
		return nil
	}
	var faults fault.List
	for _, one := range batch.Split(err) {
		inModel, isInModel := errors.AsType[*gltffile.Error](one)
		switch {
		case !isInModel:
			faults.Add(one)
		case inModel.Path == "":
			faults.Add(&Error{File: inModel.File, Err: inModel.Err})
		default:
			faults.Add(&Error{File: inModel.File, Err: fmt.Errorf("%s: %w", inModel.Path, inModel.Err)})
		}
	}
	return faults.Err()
}

// modelDocument returns a material of a glTF file, named as in "helmet.glb#Visor".
func (l *Loader) modelDocument(name string, d *source.Deps) (*document, error) {
	file, part, isReference := gltffile.Cut(name)
	// "helmet.glb" may as well be "helmet.glb.toml" without its extension.
	if !isReference && l.files.Read(paths.TOML(name), d).Err == nil {
		return l.document(paths.TOML(name), d)
	}
	model, err := l.model(file, d)
	if err != nil {
		return nil, err
	}
	index, err := model.Find(part)
	if err != nil {
		return nil, &source.ReadError{Name: file, Err: err}
	}
	converted, err := model.Convert(index)
	if err != nil {
		return nil, modelFault(err)
	}
	// An extending material gives its own place to each value that it sets, and must not be blamed for the others.
	origins := toml.Origins{}
	for param := range converted.Params {
		origins[toml.Origin{Key: "params", Item: param}] = fault.Place{File: file}
	}
	layer := Layer{Name: gltfmat.LayerName, Shader: gltfmat.Shader, Params: converted.Params, origins: origins}
	state := Overrides{Blend: converted.Blend, Cull: converted.Cull}
	return &document{material: &Definition{Name: name, Template: gltfmat.Template, Layers: []Layer{layer}, State: state}}, nil
}

// modelMaterials returns the names of a glTF file's materials, or of the default
// one if it has none. A file that it cannot read gets that too, to be reported.
func (l *Loader) modelMaterials(name string) []string {
	model, err := l.model(name, nil)
	if err != nil || len(model.Materials) == 0 {
		return []string{name + "#" + gltfmat.DefaultName}
	}
	names := make([]string, len(model.Materials))
	for i := range names {
		names[i] = model.Reference(i)
	}
	return names
}

// imageFile returns an image's file, which may be inside a model, as "helmet.glb#image2" is.
func (l *Loader) imageFile(name string, d *source.Deps) (*source.File, error) {
	file, part, isReference := gltffile.Cut(name)
	if !isReference || paths.IsImage(name) {
		return l.files.Read(name, d), nil
	}
	model, err := l.model(file, d)
	if err != nil {
		return nil, err
	}
	number, hasPrefix := strings.CutPrefix(part, gltfmat.ImagePrefix)
	index, isIndex := gltfmat.Index(number)
	if !hasPrefix || !isIndex || index >= len(model.Images) {
		return nil, &source.ReadError{Name: file, Err: fmt.Errorf("the model has no image %q; it has %d, and the first is #%s0", part, len(model.Images), gltfmat.ImagePrefix)}
	}
	extent, err := model.ImageExtent(index)
	if err != nil {
		return nil, modelFault(err)
	}
	holder := l.files.Read(extent.File, d)
	if holder.Err != nil {
		return nil, holder.Err // one fault for all the images in it
	}
	return l.files.Part(name, func() ([]byte, error) {
		stored, err := holder.Range(extent.Offset, extent.Length)
		if err != nil {
			return nil, modelFault(model.Errorf(extent.At, "%w", err))
		}
		data, err := model.Decode(extent, stored)
		return data, modelFault(err)
	})
}

// stripModels takes the geometry out of the glTF files of a pack. Their images move
// into them, so the pack needs none of their buffers' files.
func (l *Loader) stripModels(files pack.Files) error {
	read := func(name string) ([]byte, error) { return l.files.ReadBytes(name, nil) }
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !gltffile.IsModel(name) {
			continue
		}
		model, err := l.model(name, nil)
		if err != nil {
			return err
		}
		files[name] = func() ([]byte, error) {
			data, err := gltffile.NewReader(model.File, read).WithoutGeometry()
			return data, modelFault(err)
		}
		for _, buffer := range model.Buffers {
			path, err := model.Path(buffer.URI, "")
			if err == nil && paths.HasExtension(path, ".bin") {
				delete(files, path)
			}
		}
	}
	return nil
}
