package usermodel

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// cacheDir returns where libraries and programs are kept. All of it can be made again.
func cacheDir() (string, error) {
	if dir := os.Getenv("MCHECK_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.Getenv("GOCACHE")
		if !filepath.IsAbs(dir) {
			return "", errors.New("there is no home directory to keep compiled models in; set MCHECK_CACHE and GOCACHE to directories")
		}
	}
	return filepath.Join(dir, "mcheck"), nil
}

func randomName() string { return fmt.Sprintf("%016x", rand.Uint64()) }

// use marks an entry of the cache as wanted, and reports whether it is there.
func use(path string) bool {
	now := time.Now()
	_ = os.Chtimes(path, now, now) // a read-only cache is still good
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || info.Size() > 0)
}

// prune removes all but the entries of dir that were used last, sparing those
// that another process may be about to use.
func prune(dir string, keep int) {
	const recent = time.Hour
	entries, _ := os.ReadDir(dir)
	var infos []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos[min(keep, len(infos)):] {
		if time.Since(info.ModTime()) > recent {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}
