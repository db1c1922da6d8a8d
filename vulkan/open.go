package vulkan

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// Config says what kind of device [Open] makes. The zero value suits offscreen work.
type Config struct {
	Options
	// Device is part of the wanted device's name, in any letter case, or its
	// index. The default is $SINTER_DEVICE, or else the best GPU.
	Device string
	// Validation turns on the Khronos validation layer with its synchronisation checks.
	// A Vulkan version or an extension that is newer than the layer stays off.
	Validation bool
	// OnMessage receives the layer's warnings and errors in place of the logger.
	// It may be called concurrently.
	OnMessage func(Message)
	// InstanceExtensions are those that the window system needs.
	InstanceExtensions []string
	// CreateSurface, if set, returns the window's VkSurfaceKHR for a VkInstance.
	// The device can then present to it, and destroys it.
	CreateSurface func(instance uintptr) (uint64, error)
	// MaxVersion caps the Vulkan version. The default is 1.3.
	MaxVersion Version
	// Disable names features and extensions to leave off. Otherwise all that
	// shaders can use and the device has are enabled.
	Disable []string
	// Loader is the path of the Vulkan loader, if not the system's.
	Loader string
}

// Message is a warning or an error from the validation layer.
type Message struct {
	Level    slog.Level
	ID, Text string
}

// ownership is what only a device made by Open has.
type ownership struct {
	disabled           []string // by the Config
	layer              validationLayer
	listener           vk.Listener
	messenger, surface uint64
	queue              queue
}

func (o *ownership) destroy(d *Device) {
	if d.vk.Device != 0 {
		o.queue.destroy(d)
		d.vk.DestroyDevice()
	}
	if o.surface != 0 {
		d.vk.DestroySurfaceKHR(o.surface)
	}
	if o.messenger != 0 {
		d.vk.DestroyDebugUtilsMessengerEXT(o.messenger)
	}
	if d.vk.Instance != 0 {
		d.vk.DestroyInstance()
	}
	if o.listener != 0 {
		o.listener.Close()
	}
}

// Open makes an instance and a device with one queue for graphics and compute.
func Open(config Config) (*Device, error) {
	entry, err := loadLoader(config.Loader)
	if err != nil {
		return nil, err
	}
	d := newDevice(vk.New(entry, *vk.SeamsOf(&config)), config.Options)
	d.own = &ownership{disabled: slices.Clone(config.Disable)}
	if err := d.open(&config); err != nil {
		d.own.destroy(d)
		return nil, err
	}
	return d, nil
}

func (d *Device) open(config *Config) error {
	if err := d.createInstance(config); err != nil {
		return err
	}
	if config.CreateSurface != nil {
		surface, err := config.CreateSurface(d.vk.Instance)
		if err != nil {
			return fmt.Errorf("create surface: %w", err)
		}
		d.own.surface = surface
		d.vk.Own("VkSurfaceKHR")
	}
	chosen, err := d.choose(cmp.Or(config.Device, os.Getenv("SINTER_DEVICE")))
	if err != nil {
		return err
	}
	d.physical, d.version = chosen.handle, min(d.version, chosen.version)
	if err := d.createDevice(config, chosen.family); err != nil {
		return named("open device", chosen.name, err)
	}
	if err := d.own.queue.create(d, chosen.family); err != nil {
		return named("open device", chosen.name, err)
	}
	return named("open device", chosen.name, d.start(0))
}

func noDriver(cause string) error {
	return fmt.Errorf("%w: %s; install your GPU's driver, or to render on the CPU, lavapipe (Debian and Ubuntu: mesa-vulkan-drivers)", ErrNoDriver, cause)
}

func extensionNames(list func(*uint32, *vk.ExtensionProperties) error) (map[string]bool, error) {
	extensions, err := vk.List(list)
	names := map[string]bool{}
	for i := range extensions {
		names[vk.Text(extensions[i].ExtensionName[:])] = true
	}
	return names, err
}

func (d *Device) createInstance(config *Config) error {
	if !d.vk.Has("vkEnumerateInstanceVersion") {
		return noDriver("the loader has only Vulkan 1.0")
	}
	var loaderVersion uint32
	if err := d.vk.EnumerateInstanceVersion(&loaderVersion); err != nil {
		return err
	}
	d.version = min(Version(loaderVersion), max(cmp.Or(config.MaxVersion, Vulkan13), Vulkan11), Vulkan13).withoutPatch()
	if config.Validation {
		if err := d.own.layer.find(d.vk); err != nil {
			return err
		}
		d.version = min(d.version, max(d.own.layer.version.withoutPatch(), Vulkan11))
	}
	offered, err := extensionNames(func(n *uint32, p *vk.ExtensionProperties) error {
		return d.vk.EnumerateInstanceExtensionProperties(nil, n, p)
	})
	if err != nil {
		return err
	}
	var a vk.Arena
	defer a.Free()
	app := vk.Put(&a, vk.ApplicationInfo{PEngineName: a.String("Sinter"), ApiVersion: uint32(d.version)})
	info := vk.Put(&a, vk.InstanceCreateInfo{PApplicationInfo: app})
	extensions := slices.Clone(config.InstanceExtensions)
	if offered[vk.KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME] {
		extensions = append(extensions, vk.KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)
		info.Flags = vk.INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
	}
	if offered[vk.EXT_DEBUG_UTILS_EXTENSION_NAME] || config.Validation {
		extensions = append(extensions, vk.EXT_DEBUG_UTILS_EXTENSION_NAME)
		d.enabled[vk.EXT_DEBUG_UTILS_EXTENSION_NAME] = true
	}
	var messenger *vk.DebugUtilsMessengerCreateInfoEXT
	if config.Validation {
		extensions = append(extensions, vk.EXT_VALIDATION_FEATURES_EXTENSION_NAME)
		messenger = d.askForValidation(&a, info, config.OnMessage)
	}
	slices.Sort(extensions)
	extensions = slices.Compact(extensions)
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = count(extensions), a.Strings(extensions)

	var instance uintptr
	switch err := d.vk.CreateInstance(info, &instance); {
	case vk.Is(err, vk.ERROR_INCOMPATIBLE_DRIVER):
		return noDriver("the loader found no driver")
	case vk.Is(err, vk.ERROR_LAYER_NOT_PRESENT):
		return ErrNoValidation
	case vk.Is(err, vk.ERROR_EXTENSION_NOT_PRESENT):
		missing := slices.DeleteFunc(slices.Clone(config.InstanceExtensions), func(name string) bool { return offered[name] })
		return noDriver("no driver offers " + cmp.Or(strings.Join(missing, ", "), "the extensions for validation"))
	case err != nil:
		return fmt.Errorf("create instance: %w", err)
	}
	d.vk.LoadInstance(instance)
	if messenger == nil {
		return nil
	}
	d.own.messenger, err = create(d.vk.CreateDebugUtilsMessengerEXT, messenger)
	return err
}

// candidate is a physical device.
type candidate struct {
	handle   uintptr
	name     string
	kind     uint32
	version  Version
	family   uint32
	unusable string // why, if it is
}

func (d *Device) choose(wanted string) (candidate, error) {
	handles, err := vk.List(d.vk.EnumeratePhysicalDevices)
	if err != nil && !vk.Is(err, vk.ERROR_INITIALIZATION_FAILED) { // how loaders say that no driver has a device
		return candidate{}, err
	}
	candidates := make([]candidate, len(handles))
	for i, handle := range handles {
		if candidates[i], err = d.examine(handle); err != nil {
			return candidate{}, err
		}
	}
	return best(candidates, wanted)
}

func (d *Device) examine(handle uintptr) (candidate, error) {
	var p vk.PhysicalDeviceProperties
	d.vk.GetPhysicalDeviceProperties(handle, &p)
	c := candidate{handle: handle, name: vk.Text(p.DeviceName[:]), kind: p.DeviceType, version: Version(p.ApiVersion).withoutPatch()}
	if c.version < Vulkan11 {
		c.unusable = "has only Vulkan 1.0"
		return c, nil
	}
	families, _ := vk.List(func(n *uint32, p *vk.QueueFamilyProperties) error {
		d.vk.GetPhysicalDeviceQueueFamilyProperties(handle, n, p)
		return nil
	})
	c.unusable = "has no queue for graphics and compute"
	for i, family := range families {
		const both = vk.QUEUE_GRAPHICS_BIT | vk.QUEUE_COMPUTE_BIT
		if family.QueueFlags&both != both {
			continue
		}
		presents := uint32(1)
		if d.own.surface != 0 {
			if err := d.vk.GetPhysicalDeviceSurfaceSupportKHR(handle, uint32(i), d.own.surface, &presents); err != nil {
				return c, err
			}
		}
		if presents != 0 {
			c.family, c.unusable = uint32(i), ""
			break
		}
		c.unusable = "cannot present to this window"
	}
	return c, nil
}

// best picks the most capable kind of device among those that wanted matches.
func best(candidates []candidate, wanted string) (candidate, error) {
	worstToBest := []uint32{vk.PHYSICAL_DEVICE_TYPE_CPU, vk.PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, vk.PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, vk.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU}
	index, err := strconv.Atoi(wanted)
	byIndex := err == nil && index < len(candidates) // "4090" is a name
	var matches []candidate
	var all []string
	for i, c := range candidates {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%d: %s %s", i, c.name, c.unusable)))
		byName := !byIndex && strings.Contains(strings.ToLower(c.name), strings.ToLower(wanted))
		if c.unusable == "" && (byName || byIndex && i == index) {
			matches = append(matches, c)
		}
	}
	switch {
	case len(matches) > 0:
		return slices.MaxFunc(matches, func(a, b candidate) int {
			return slices.Index(worstToBest, a.kind) - slices.Index(worstToBest, b.kind)
		}), nil
	case len(candidates) == 0:
		return candidate{}, noDriver("no driver has a device")
	case wanted != "":
		return candidate{}, fmt.Errorf("no usable Vulkan device matches %q; the devices are %s", wanted, strings.Join(all, "; "))
	}
	return candidate{}, noDriver("no device is usable (" + strings.Join(all, "; ") + ")")
}

// unwantedFeatures cost speed, or change the rules of calls that Sinter makes.
const unwantedFeatures = `robustBufferAccess robustImageAccess protectedMemory bufferDeviceAddressCaptureReplay
	bufferDeviceAddressMultiDevice accelerationStructureCaptureReplay rayTracingPipelineShaderGroupHandleCaptureReplay
	rayTracingPipelineShaderGroupHandleCaptureReplayMixed multiviewMeshShader primitiveFragmentShadingRateMeshShader`

// usableGroups returns the feature groups of a version, with the allowed
// extensions whose own needs are met.
func usableGroups(version Version, allowed func(vk.FeatureGroup) bool) (groups []vk.FeatureGroup) {
	have := map[string]bool{}
	for _, g := range vk.FeatureGroups() {
		switch minor := version.minor(); {
		case g.Until != 0 && minor >= g.Until:
			have[g.Extension] = true
		case minor < g.Since, g.Extension != "" && !allowed(g):
		case !slices.ContainsFunc(g.Needs, func(name string) bool { return !have[name] }):
			have[g.Extension], groups = true, append(groups, g)
		}
	}
	return groups
}

func (d *Device) createDevice(config *Config, family uint32) error {
	offered, err := extensionNames(func(n *uint32, p *vk.ExtensionProperties) error {
		return d.vk.EnumerateDeviceExtensionProperties(d.physical, nil, n, p)
	})
	if err != nil {
		return err
	}
	var extensions []string
	if d.own.surface != 0 {
		extensions = append(extensions, vk.KHR_SWAPCHAIN_EXTENSION_NAME)
	}
	groups := usableGroups(d.version, func(g vk.FeatureGroup) bool {
		if g.Extension == vk.KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME && slices.Contains(config.Disable, drawIndirectCount) {
			return false
		}
		return offered[g.Extension] && !slices.Contains(config.Disable, g.Extension) && d.own.layer.admit(g)
	})
	for _, g := range groups {
		if g.Extension != "" {
			extensions = append(extensions, g.Extension)
		}
	}
	var a vk.Arena
	defer a.Free()
	features := vk.NewFeatureChain(&a, groups)
	d.vk.GetPhysicalDeviceFeatures2(d.physical, features.Head)
	off := append(strings.Fields(unwantedFeatures), config.Disable...)
	for name, flag := range features.Flags {
		if *flag != 0 && !slices.Contains(off, name) {
			d.enabled[name] = true
		} else {
			*flag = 0
		}
	}
	for _, name := range extensions {
		d.enabled[name] = true
	}
	queue := vk.DeviceQueueCreateInfo{QueueFamilyIndex: family, QueueCount: 1, PQueuePriorities: vk.Put[float32](&a, 1)}
	var device uintptr
	if err := d.vk.CreateDevice(d.physical, vk.Put(&a, vk.DeviceCreateInfo{
		PNext: unsafe.Pointer(features.Head), QueueCreateInfoCount: 1, PQueueCreateInfos: vk.Put(&a, queue),
		EnabledExtensionCount: count(extensions), PpEnabledExtensionNames: a.Strings(extensions),
	}), &device); err != nil {
		return err
	}
	d.vk.LoadDevice(device)
	return nil
}
