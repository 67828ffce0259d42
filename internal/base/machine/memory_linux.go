package machine

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func freeMemory() int64 {
	root := os.DirFS("/")
	free := freeIn(root)
	// Go reserves far more address space than it uses, and so do growing arrays.
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64 {
		free = min(cmp.Or(free, unknown), max(1, (int64(limit.Cur)-field(root, "proc/self/status", "VmSize:")<<10)/2))
	}
	return free
}

// freeIn reads what the machine has available, and what each enclosing control group has left.
func freeIn(root fs.FS) int64 {
	free := field(root, "proc/meminfo", "MemAvailable:") << 10
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, limits, private, shared := "sys/fs/cgroup", []string{"memory.max", "memory.high"}, "anon", "shmem"
		if controllers != "" {
			mount, limits, private, shared = "sys/fs/cgroup/memory", []string{"memory.limit_in_bytes"}, "total_rss", "total_shmem"
		}
		for more := controllers == "" || strings.Contains(controllers, "memory"); more; group = path.Dir(group) {
			dir := path.Join(mount, group)
			// Shared memory, such as a tmpfs, counts as cache but cannot be dropped.
			stat := path.Join(dir, "memory.stat")
			used := field(root, stat, private) + field(root, stat, shared)
			for _, limit := range limits {
				if allowed := field(root, path.Join(dir, limit), ""); allowed > 0 {
					free = min(cmp.Or(free, unknown), max(allowed/8, allowed-used))
				}
			}
			more = len(group) > 1
		}
	}
	return free
}

// field returns the number that follows a name in a file, or that begins the file; or else 0.
func field(root fs.FS, file, name string) int64 {
	text, _ := fs.ReadFile(root, file)
	previous := ""
	for word := range strings.FieldsSeq(string(text)) {
		if previous == name {
			n, _ := strconv.ParseInt(word, 10, 64)
			return n
		}
		previous = word
	}
	return 0
}
