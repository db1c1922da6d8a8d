package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// nodeOf has to ask Windows itself, since fs.FileInfo leaves out the time of
// change. Where a file system hides its folder, the time of creation stands in,
// which tells most replaced files apart.
func nodeOf(fsys fs.FS, name string, info fs.FileInfo) node {
	attributes, ok := info.Sys().(*syscall.Win32FileAttributeData)
	if !ok {
		return node{}
	}
	n := node{number: uint64(attributes.CreationTime.Nanoseconds())}
	folder, ok := folderOf(fsys)
	if !ok {
		return n
	}
	basic, err := basicInfoOf(filepath.Join(folder, name))
	if err == nil && basic.written == attributes.LastWriteTime && basic.changed != (syscall.Filetime{}) {
		n.changed = basic.changed.Nanoseconds()
	}
	return n
}

// folderOf returns the operating system's folder that a file system shows.
func folderOf(fsys fs.FS) (path string, ok bool) {
	root, err := fsys.Open(".")
	if err != nil {
		return "", false
	}
	defer root.Close()
	folder, ok := root.(*os.File)
	if !ok {
		return "", false
	}
	return folder.Name(), true
}

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_, _             int64 // the times of creation and of access
	written, changed syscall.Filetime
	_                uint32 // the attributes
}

// basicInfoOf asks for no access to the content, so it is in no editor's way.
func basicInfoOf(path string) (basicInfo, error) {
	var info basicInfo
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return info, err
	}
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return info, err
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	_ = windows.CloseHandle(handle)
	return info, err
}
