package vulkan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/internal/vk"
)

// pipelineCache is the VkPipelineCache that every pipeline is created through.
type pipelineCache struct {
	handle         uint64
	borrowed       bool
	created, saved atomic.Uint64 // pipelines so far, and when last saved
}

const (
	cacheMagic   = "SINTERPC"
	cacheVersion = 1
	maxCacheFile = 2 << 30
)

// cacheKind takes in a damaged cache, which must not stand in the way of a new
// one: cut short, with a wrong byte in its magic, or zeroed by a power cut.
var cacheKind = output.FileKind("a pipeline cache", func(head []byte) bool {
	wrong := 0
	for i := range min(len(head), len(cacheMagic)) {
		if head[i] != cacheMagic[i] {
			wrong++
		}
	}
	return wrong == 0 || wrong == 1 && len(head) >= binary.Size(cacheHeader{}) || len(bytes.Trim(head, "\x00")) == 0
})

// cacheHeader starts a cache file, little-endian. Drivers trust what they are
// given, so everything about the data is checked before they see it.
type cacheHeader struct {
	Magic                            [8]byte
	Version, Vendor, Device, Release uint32
	UUID                             [16]byte
	Size                             uint64
	Sum                              [16]byte // XXH3-128 of the data
}

func (d *Device) cacheHeader(data []byte) []byte {
	p := &d.properties
	header, _ := binary.Append(nil, binary.LittleEndian, cacheHeader{ // a fixed-size struct always encodes
		[8]byte([]byte(cacheMagic)), cacheVersion, p.VendorID, p.DeviceID, p.DriverVersion, p.PipelineCacheUUID,
		uint64(len(data)), xxh3.Hash128(data).Bytes(),
	})
	return header
}

// readCacheFile returns the driver's data if the file is whole and this driver wrote it.
func (d *Device) readCacheFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxCacheFile {
		return nil, errors.New("it is not a pipeline cache")
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	n := min(binary.Size(cacheHeader{}), len(file))
	if !bytes.Equal(file[:n], d.cacheHeader(file[n:])) {
		return nil, errors.New("it is damaged, or from another device or driver")
	}
	return file[n:], nil
}

func (d *Device) openPipelineCache(host uint64) (err error) {
	if host != 0 {
		d.cache.handle, d.cache.borrowed = host, true
		return nil
	}
	path := d.options.PipelineCacheFile
	if path == "" {
		return nil // a cache that is never saved would only grow with each reload
	}
	data, err := d.readCacheFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.log.Info("pipeline cache discarded", "file", path, "cause", err)
	} else if err == nil {
		d.log.Debug("pipeline cache loaded", "file", path, "bytes", len(data))
	}
	var a vk.Arena
	defer a.Free()
	info := vk.PipelineCacheCreateInfo{InitialDataSize: uintptr(len(data)), PInitialData: unsafe.Pointer(vk.Array(&a, data))}
	d.cache.handle, err = create(d.vk.CreatePipelineCache, vk.Put(&a, info))
	return err
}

// SavePipelineCache replaces [Options.PipelineCacheFile] in one step with what the
// driver has compiled. [Device.Close] calls it if there are new pipelines; call
// it after a warm-up too, so that a crash does not lose that work. It never
// replaces a file that is not a pipeline cache.
func (d *Device) SavePipelineCache() error {
	path := d.options.PipelineCacheFile
	if path == "" {
		return errors.New("save pipeline cache: Options.PipelineCacheFile is not set")
	}
	created := d.cache.created.Load()
	data, err := d.cacheData()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = new(output.Inputs).Write(path, cacheKind, append(d.cacheHeader(data), data...))
	}
	if err != nil {
		return fmt.Errorf("save pipeline cache: %w", err)
	}
	d.cache.saved.Store(created)
	return nil
}

func (d *Device) cacheData() ([]byte, error) {
	return vk.List(func(n *uint32, data *byte) error {
		size := uintptr(*n)
		err := d.vk.GetPipelineCacheData(d.cache.handle, &size, unsafe.Pointer(data))
		*n = uint32(min(size, maxCacheFile))
		return err
	})
}

func (d *Device) closePipelineCache() (err error) {
	if d.cache.handle == 0 || d.cache.borrowed {
		return nil
	}
	if d.cache.created.Load() != d.cache.saved.Load() {
		err = d.SavePipelineCache()
	}
	if errors.Is(err, output.ErrRefused) { // the device closes well enough without a cache
		d.log.Warn("pipeline cache not saved", "cause", err)
		err = nil
	}
	d.vk.DestroyPipelineCache(d.cache.handle)
	return err
}
