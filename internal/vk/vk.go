// Package vk is the Vulkan binding: the commands, structs and constants that
// Sinter mentions, generated from the Khronos registry and loaded at run time.
//
// Names are the specification's without the vk, Vk or VK_ prefix. Handles are
// plain integers. A command that returns a VkResult returns nil for VK_SUCCESS
// and an [*Error] for anything else. Structs go through an [Arena], which sets
// their sType and keeps Go pointers away from C.
//
// To use a new name, write it and run go generate.
package vk

//go:generate go run ./gen $SINTER_TOOLS/share/vulkan/registry/vk.xml . ../../vulkan ../testkit/gputest

/*
#include <stdint.h>
static uintptr_t get_proc(uintptr_t fn, uintptr_t owner, const char *name) {
	return ((uintptr_t (*)(uintptr_t, const char *))fn)(owner, name);
}
*/
import "C"

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"sync"
	"unsafe"

	"github.com/sinter/sinter/internal/dynlib"
)

// The generated structs match C only where pointers have 64 bits.
const _ = unsafe.Sizeof(uintptr(0)) - 8

// Commands is the function table of one instance and one device.
type Commands struct {
	table
	Instance, Device uintptr
	Seams            Seams

	GetInstanceProcAddr unsafe.Pointer

	mu   sync.Mutex
	live map[string]int
}

// Loader loads the Vulkan loader at path, or the system's if path is empty, and
// returns its vkGetInstanceProcAddr.
func Loader(path string) (unsafe.Pointer, error) {
	names := []string{"libvulkan.so.1", "libvulkan.so"}
	switch {
	case path != "":
		names = []string{path}
	case runtime.GOOS == "windows":
		names = []string{"vulkan-1.dll"}
	case runtime.GOOS == "darwin":
		// The SDK installs to /usr/local, and Homebrew to either. MoltenVK works with no loader, but without layers.
		names = []string{
			"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib",
			"libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib",
		}
	}
	lib, err := dynlib.Open(names...)
	if err != nil {
		return nil, err
	}
	if entry := lib.Symbol("vkGetInstanceProcAddr"); entry != nil {
		return entry, nil
	}
	return nil, fmt.Errorf("%s has no vkGetInstanceProcAddr", names[0])
}

// New returns a table that holds the commands that need no instance.
func New(getInstanceProcAddr unsafe.Pointer, seams Seams) *Commands {
	c := &Commands{GetInstanceProcAddr: getInstanceProcAddr, Seams: seams, live: map[string]int{}}
	c.loadGlobal(finder(uintptr(c.GetInstanceProcAddr), 0))
	return c
}

// LoadInstance adds the commands of an instance.
func (c *Commands) LoadInstance(instance uintptr) {
	c.Instance = instance
	c.loadInstance(finder(uintptr(c.GetInstanceProcAddr), instance))
}

// LoadDevice adds the commands of a device, which bypass the loader's dispatch.
func (c *Commands) LoadDevice(device uintptr) {
	c.Device = device
	c.loadDevice(finder(finder(uintptr(c.GetInstanceProcAddr), c.Instance)("vkGetDeviceProcAddr"), device))
}

// Has reports whether the instance or the device offers a command.
func (c *Commands) Has(command string) bool {
	find := finder(uintptr(c.GetInstanceProcAddr), c.Instance)
	if c.Device != 0 {
		find = finder(find("vkGetDeviceProcAddr"), c.Device)
	}
	return find(command) != 0
}

func finder(getProcAddr, owner uintptr) func(...string) uintptr {
	return func(names ...string) uintptr {
		for _, name := range names {
			cname := append([]byte(name), 0)
			if fn := C.get_proc(C.uintptr_t(getProcAddr), C.uintptr_t(owner), (*C.char)(unsafe.Pointer(&cname[0]))); fn != 0 {
				return uintptr(fn)
			}
		}
		return 0
	}
}

func (c *Commands) count(kind string, change int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.live[kind] += change; c.live[kind] == 0 {
		delete(c.live, kind)
	}
}

// Own counts an object that others made and that c will destroy.
func (c *Commands) Own(kind string) { c.count(kind, 1) }

// Live counts, by type name, the objects made through c and not yet destroyed.
func (c *Commands) Live() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.live)
}

// Result is a VkResult.
type Result int32

func (r Result) String() string { return cmp.Or(r.name(), fmt.Sprintf("VkResult %d", int32(r))) }

func (r Result) err(command string) error {
	if r == 0 {
		return nil
	}
	return &Error{Command: command, Result: r}
}

func (c *Commands) inject(command string) error {
	if c.Seams.Fail == nil {
		return nil
	}
	return c.Seams.Fail(command).err(command)
}

// Seams lets tests make a driver look worse than it is. Any field may be nil.
type Seams struct {
	// Fail runs before each fallible command; a non-zero result replaces the call.
	Fail func(command string) Result
	// Properties may edit what the physical device reports.
	Properties func(*PhysicalDeviceProperties, *PhysicalDeviceMemoryProperties)
	// Requirements may edit a resource's memory requirements.
	Requirements func(*MemoryRequirements)
	// Mapping returns what the host sees of mapped memory, and a function that
	// runs on each flush (toDevice) or invalidation of it.
	Mapping func(mapped []byte) (view []byte, sync func(offset, size uint64, toDevice bool))
}

// SeamHolder puts seams in a public struct that embeds it, out of its users' sight.
type SeamHolder struct{ seams Seams }

func (h *SeamHolder) held() *Seams { return &h.seams }

// SeamsOf returns the seams of a struct that embeds a [SeamHolder].
func SeamsOf(holder interface{ held() *Seams }) *Seams { return holder.held() }
