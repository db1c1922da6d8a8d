package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// Version is a Vulkan API version, as VK_MAKE_API_VERSION packs it.
type Version uint32

// The versions that Sinter knows. 1.1 is the baseline.
const (
	Vulkan11 Version = 1<<22 | (iota+1)<<12
	Vulkan12
	Vulkan13
)

func (v Version) minor() uint32 { return uint32(v >> 12 & 0x3ff) }

func (v Version) patch() uint32 { return uint32(v & 0xfff) }

func (v Version) withoutPatch() Version { return v &^ 0xfff }

func (v Version) String() string { return fmt.Sprintf("%d.%d", uint32(v>>22), v.minor()) }

// Options are the settings that own and adopted devices share.
type Options struct {
	// Logger receives what the device has to say. The default is [slog.Default].
	Logger *slog.Logger
	// ValidateSPIRV, if set, sees each module before the driver does, and refuses
	// it by returning an error. Goroutines that create pipelines call it concurrently.
	ValidateSPIRV func(name string, code []byte) error
	// PipelineCacheFile, if set, keeps the driver's compiled pipelines between
	// runs. See [Device.SavePipelineCache].
	PipelineCacheFile string
	// UnboundedCapacity is the length given to unbounded descriptor arrays. The
	// default is 1024, or half of what the device allows a stage if that is less.
	UnboundedCapacity uint32

	hidden //nolint:unused // vk.SeamsOf calls its method
}

// hidden gives Sinter's own tests their seams, under a name that is not exported.
type hidden = vk.SeamHolder //nolint:unused // Options embeds it

// Host describes a device that an engine has made and goes on owning.
type Host struct {
	Options
	// GetInstanceProcAddr is the address of the host's vkGetInstanceProcAddr. If
	// nil, that of the system's loader is used.
	GetInstanceProcAddr              unsafe.Pointer
	Instance, PhysicalDevice, Device uintptr
	// Version is the apiVersion that the instance asked for. The default is 1.1.
	Version Version
	// Features names the enabled features as Vulkan does: "samplerAnisotropy".
	Features []string
	// Extensions names the enabled extensions of the device and the instance.
	// With VK_EXT_debug_utils among them, objects carry their names.
	Extensions []string
	// PipelineCache is the host's VkPipelineCache, if Sinter should use it.
	// It must not have been created with VK_PIPELINE_CACHE_CREATE_EXTERNALLY_SYNCHRONIZED_BIT,
	// since pipelines are created through it on several threads at once.
	PipelineCache uint64
}

// Device is a Vulkan device, made by [Open] or taken over by [Adopt].
//
// Its methods may be called concurrently, except Close, and except that
// BeginFrame and RecordUploads belong to the one goroutine that drives frames.
type Device struct {
	vk       *vk.Commands
	options  Options
	log      *slog.Logger
	physical uintptr
	version  Version
	enabled  map[string]bool // features and extensions
	hardware
	// Recording asks these too often to look them up by name.
	hasDynamicState  bool
	maxIndirectDraws int

	own     *ownership // nil if adopted
	objects lifetimes
	memory  allocator
	uploads uploads
	staging staging
	layouts layoutCache
	cache   pipelineCache

	sharedMu sync.Mutex
	samplers map[SamplerDesc]uint64
	passes   map[passKey]uint64

	closeOnce sync.Once
}

func newDevice(commands *vk.Commands, options Options) *Device {
	return &Device{
		vk: commands, options: options, log: cmp.Or(options.Logger, slog.Default()),
		enabled: map[string]bool{}, samplers: map[SamplerDesc]uint64{}, passes: map[passKey]uint64{},
		layouts: layoutCache{sets: map[string]*setLayout{}, pipelines: map[string]*pipelineLayout{}},
	}
}

func loadLoader(path string) (unsafe.Pointer, error) {
	entry, err := vk.Loader(path)
	if err != nil {
		return nil, fmt.Errorf("%w: cannot load the Vulkan loader (%w); install your GPU's driver; on Debian and Ubuntu, libvulkan1 and mesa-vulkan-drivers; on macOS, the Vulkan SDK or Homebrew's vulkan-loader and molten-vk", ErrNoDriver, err)
	}
	return entry, nil
}

// Adopt returns a Device that works on the host's. It never submits, waits or
// destroys anything of the host's. Close it before destroying the host's device.
func Adopt(host Host) (*Device, error) {
	if host.Instance == 0 || host.PhysicalDevice == 0 || host.Device == 0 {
		return nil, errors.New("adopt device: Instance, PhysicalDevice and Device must all be set")
	}
	if host.PipelineCache != 0 && host.PipelineCacheFile != "" {
		return nil, errors.New("adopt device: set PipelineCache or PipelineCacheFile, not both")
	}
	version := cmp.Or(host.Version, Vulkan11).withoutPatch()
	if version < Vulkan11 {
		return nil, fmt.Errorf("adopt device: the host asked for Vulkan %v; set its apiVersion to 1.1 or later", version)
	}
	if host.GetInstanceProcAddr == nil {
		var err error
		if host.GetInstanceProcAddr, err = loadLoader(""); err != nil {
			return nil, err
		}
	}
	d := newDevice(vk.New(host.GetInstanceProcAddr, *vk.SeamsOf(&host)), host.Options)
	d.vk.LoadInstance(host.Instance)
	d.vk.LoadDevice(host.Device)
	d.physical = host.PhysicalDevice
	var props vk.PhysicalDeviceProperties
	d.vk.GetPhysicalDeviceProperties(d.physical, &props)
	d.version = min(version, Version(props.ApiVersion).withoutPatch())
	if d.version < Vulkan11 || !d.vk.Has("vkTrimCommandPool") {
		return nil, &UnsupportedError{"adopt device: Sinter", "Vulkan 1.1"}
	}
	for _, name := range slices.Concat(host.Features, host.Extensions) {
		d.enabled[strings.TrimSuffix(name, "\x00")] = true // vulkan-go's strings end in NUL
	}
	if err := d.start(host.PipelineCache); err != nil {
		return nil, fmt.Errorf("adopt device: %w", err)
	}
	return d, nil
}

// start finishes a device whose VkDevice exists.
func (d *Device) start(hostCache uint64) error {
	if d.Has(vk.KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME) {
		d.enabled[drawIndirectCount] = true // the extension has no feature of its own
	}
	d.queryHardware()
	d.hasDynamicState = d.findDynamicState()
	d.maxIndirectDraws = 1
	if d.Has("multiDrawIndirect") {
		d.maxIndirectDraws = int(d.limits.MaxDrawIndirectCount)
	}
	d.log.Debug("vulkan device ready", "name", d.Name(), "version", d.version.String(), "adopted", d.own == nil)
	return d.openPipelineCache(hostCache)
}

// Close saves the pipeline cache, if it has a file, and destroys all that was
// made through d. It reports objects that were still open, after closing them.
//
// An own device waits for its queue first. The host of an adopted one must have
// waited for every frame that uses Sinter's objects.
func (d *Device) Close() (err error) {
	d.closeOnce.Do(func() {
		if d.own != nil {
			d.own.queue.drain(d)
		}
		d.complete(math.MaxUint64)
		d.uploads.close()
		if open := d.closeAll(); len(open) > 0 {
			err = fmt.Errorf("close device: %d objects were still open: %s", len(open), strings.Join(open[:min(len(open), 10)], ", "))
		}
		err = errors.Join(err, d.closePipelineCache())
		for _, sampler := range d.samplers {
			d.vk.DestroySampler(sampler)
		}
		for _, pass := range d.passes {
			d.vk.DestroyRenderPass(pass)
		}
		d.memory.close(d)
		if d.own != nil {
			d.own.destroy(d)
		}
	})
	return err
}

// Name returns the name of the physical device.
func (d *Device) Name() string { return vk.Text(d.properties.DeviceName[:]) }

// Version returns the Vulkan version in use.
func (d *Device) Version() Version { return d.version }

// Has reports whether a feature ("geometryShader") or an extension
// ("VK_EXT_mesh_shader") is enabled.
func (d *Device) Has(name string) bool { return d.enabled[name] }

// Logger returns the logger that the device was given.
func (d *Device) Logger() *slog.Logger { return d.log }

// Handles returns the raw handles and what is enabled on them, in the form that
// [Adopt] takes.
func (d *Device) Handles() Host {
	host := Host{
		GetInstanceProcAddr: d.vk.GetInstanceProcAddr, Instance: d.vk.Instance,
		PhysicalDevice: d.physical, Device: d.vk.Device, Version: d.version,
	}
	for _, name := range slices.Sorted(maps.Keys(d.enabled)) {
		if strings.HasPrefix(name, "VK_") {
			host.Extensions = append(host.Extensions, name)
		} else {
			host.Features = append(host.Features, name)
		}
	}
	return host
}

// need returns an error that names feature unless it is enabled.
func (d *Device) need(user, feature string) error {
	if d.enabled[feature] {
		return nil
	}
	return d.unsupported(user, feature)
}

// needIf is need for a feature that only some requests use.
func (d *Device) needIf(used bool, user, feature string) error {
	if !used {
		return nil
	}
	return d.need(user, feature)
}

// label gives an object its name in debuggers and validation messages.
func (d *Device) label(kind uint32, handle uint64, name string) {
	if name == "" || !d.enabled[vk.EXT_DEBUG_UTILS_EXTENSION_NAME] {
		return
	}
	var a vk.Arena
	defer a.Free()
	info := vk.Put(&a, vk.DebugUtilsObjectNameInfoEXT{ObjectType: kind, ObjectHandle: handle, PObjectName: a.String(name)})
	if err := d.vk.SetDebugUtilsObjectNameEXT(info); err != nil {
		d.log.Debug("vulkan object left unnamed", "name", name, "error", err)
	}
}

// Stats counts what a device holds.
type Stats struct {
	// Objects counts the live Vulkan objects that Sinter made, by type: "VkPipeline".
	Objects map[string]int
	// Allocations and AllocatedBytes count VkDeviceMemory.
	Allocations    int
	AllocatedBytes uint64
	// Open counts Sinter's objects that are not closed, and Retiring those that
	// are closed and waiting for a frame to complete.
	Open, Retiring int
	// PipelinesCreated and UploadedBytes are totals since the device was made.
	PipelinesCreated, UploadedBytes uint64
}

// Stats returns the current counts. It also works after Close. If memory is on its
// way back to the driver, it waits for that.
func (d *Device) Stats() Stats {
	d.memory.emptied.free(d)
	s := Stats{Objects: d.vk.Live(), AllocatedBytes: d.memory.bytes.Load()}
	s.Allocations = s.Objects["VkDeviceMemory"]
	s.PipelinesCreated, s.UploadedBytes = d.cache.created.Load(), d.uploads.bytes.Load()
	d.objects.mu.Lock()
	defer d.objects.mu.Unlock()
	s.Open, s.Retiring = d.objects.open, len(d.objects.retiring)
	return s
}
