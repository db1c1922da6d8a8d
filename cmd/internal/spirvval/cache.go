package spirvval

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// digest identifies one question to one validator: see [program.newDigest].
type digest [sha256.Size]byte

// cache is the path of a file that remembers which questions were answered
// with "valid". The empty path remembers nothing.
//
// The file is a table of digests, in buckets that the digest itself chooses. It
// has no header, lock or checksum, and needs none: what is torn, lost or damaged
// equals no digest, and so costs one more run of the validator. For the same
// reason no failure to read or write it is reported.
type cache string

// The table holds 32,768 digests, in 1 MiB.
const buckets, bucketSlots = 4096, 8

type bucket [bucketSlots * sha256.Size]byte

func (b *bucket) slot(i int) digest { return digest(b[i*sha256.Size:]) }

// find returns the first slot that holds d, or -1.
func (b *bucket) find(d digest) int {
	for i := range bucketSlots {
		if b.slot(i) == d {
			return i
		}
	}
	return -1
}

// userCache returns the cache that the environment asks for.
func userCache() cache {
	folder := os.Getenv("SINTER_CACHE")
	switch folder {
	case "off":
		return ""
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		folder = filepath.Join(base, "sinter")
	}
	return cache(filepath.Join(folder, "valid-modules"))
}

// readBucket returns the bucket where d belongs, and its offset in the file.
func readBucket(file *os.File, d digest) (b bucket, offset int64) {
	offset = int64(binary.LittleEndian.Uint32(d[:])%buckets) * int64(len(b))
	_, _ = file.ReadAt(b[:], offset) // slots past the end of the file are empty
	return b, offset
}

func (c cache) has(d digest) bool {
	file, err := os.Open(string(c))
	if err != nil {
		return false
	}
	defer file.Close()
	b, _ := readBucket(file, d)
	return b.find(d) >= 0
}

// add remembers d. In a full bucket it takes the place of another.
func (c cache) add(d digest) {
	if c == "" || os.MkdirAll(filepath.Dir(string(c)), 0o755) != nil {
		return
	}
	file, err := os.OpenFile(string(c), os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return
	}
	defer file.Close()
	b, offset := readBucket(file, d)
	if b.find(d) >= 0 {
		return
	}
	slot := b.find(digest{})
	if slot < 0 {
		slot = rand.IntN(bucketSlots)
	}
	_, _ = file.WriteAt(d[:], offset+int64(slot*len(d)))
}
