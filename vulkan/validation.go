package vulkan

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

const validationLayerName = "VK_LAYER_KHRONOS_validation"

// validationLayer is the layer that watches a device. The zero value is none.
//
// The layer's lists of extensions and structs are generated from one release of
// the Vulkan headers, which it reports as its version. It complains of anything
// newer and cannot check it, and a desktop's driver is usually the newer of the two.
type validationLayer struct {
	version  Version
	withheld []string // the extensions that are off because of its age, and their features
}

func (l *validationLayer) find(commands *vk.Commands) error {
	layers, err := vk.List(commands.EnumerateInstanceLayerProperties)
	if err != nil {
		return err
	}
	for i := range layers {
		if vk.Text(layers[i].LayerName[:]) == validationLayerName {
			l.version = Version(layers[i].SpecVersion)
			return nil
		}
	}
	return ErrNoValidation
}

// admit reports whether the layer knows an extension, and remembers one that it
// does not. Patch numbers run on from one Vulkan version to the next.
func (l *validationLayer) admit(g vk.FeatureGroup) bool {
	if l.version == 0 || g.Header <= l.version.patch() {
		return true
	}
	l.withheld = append(l.withheld, g.Extension)
	l.withheld = append(l.withheld, g.Features()...)
	return false
}

// unsupported returns the error for a user that needs one of some features or
// extensions. It says so if validation is why the device lacks them.
func (d *Device) unsupported(user string, anyOf ...string) error {
	err := &UnsupportedError{user, strings.Join(anyOf, " or ")}
	withheld := func(name string) bool { return slices.Contains(d.own.layer.withheld, name) }
	if d.own == nil || !slices.ContainsFunc(anyOf, withheld) {
		return err
	}
	version := d.own.layer.version
	return fmt.Errorf("%w: it is newer than the validation layer, %v.%d; install a newer layer or turn validation off", err, version, version.patch())
}

// askForValidation adds the layer to info and returns the messenger to create.
func (d *Device) askForValidation(a *vk.Arena, info *vk.InstanceCreateInfo, receive func(Message)) *vk.DebugUtilsMessengerCreateInfoEXT {
	if receive == nil {
		receive = func(m Message) { d.log.Log(context.Background(), m.Level, m.Text, "id", m.ID) }
	}
	d.own.listener = vk.NewListener(func(severity uint32, id, text string) {
		level := slog.LevelWarn
		if severity == vk.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT {
			level = slog.LevelError
		}
		receive(Message{level, id, text})
	})
	// General messages are the loader's remarks on other drivers, not findings about our calls.
	messenger := vk.Put(a, vk.DebugUtilsMessengerCreateInfoEXT{
		MessageSeverity: vk.DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | vk.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		MessageType:     vk.DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | vk.DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
	})
	d.own.listener.Attach(messenger)
	info.EnabledLayerCount, info.PpEnabledLayerNames = 1, a.Strings([]string{validationLayerName})
	info.PNext = vk.Next(a, vk.ValidationFeaturesEXT{
		PNext:                         unsafe.Pointer(messenger), // hears the instance being made and destroyed
		EnabledValidationFeatureCount: 1,
		PEnabledValidationFeatures:    vk.Put[uint32](a, vk.VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT),
	})
	return messenger
}
