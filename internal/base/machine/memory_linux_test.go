package machine

import (
	"testing"
	"testing/fstest"
)

func TestFreeMemoryFollowsTheTightestLimit(t *testing.T) {
	const meminfo = "MemTotal: 8000 kB\nMemFree: 10 kB\nMemAvailable: 4000 kB\n"
	const v2, v1 = "sys/fs/cgroup/", "sys/fs/cgroup/memory/"
	for name, c := range map[string]struct {
		meminfo, groups string
		files           map[string]string
		want            int64
	}{
		"nothing to read": {},
		"no group":        {meminfo, "", nil, 4000 << 10},
		"v2, no limit":    {meminfo, "0::/a\n", map[string]string{v2 + "a/memory.max": "max\n"}, 4000 << 10},
		"v2, loose limit": {meminfo, "0::/\n", map[string]string{v2 + "memory.max": "999999999\n"}, 4000 << 10},
		"v2, page cache is not in use": {meminfo, "0::/a\n", map[string]string{
			v2 + "a/memory.max": "8000\n", v2 + "a/memory.stat": "file 4000\nanon_thp 7\nanon 3000\n"}, 5000},
		"v2, a parent is tighter": {meminfo, "0::/a/b\n", map[string]string{v2 + "a/b/memory.max": "8000", v2 + "a/memory.max": "6000"}, 6000},
		"v2, throttled first":     {meminfo, "0::/\n", map[string]string{v2 + "memory.max": "8000", v2 + "memory.high": "5000"}, 5000},
		"v2, shared memory is in use": {meminfo, "0::/\n", map[string]string{
			v2 + "memory.max": "8000", v2 + "memory.high": "max", v2 + "memory.stat": "anon 1000\nshmem 2000\n"}, 5000},
		"v2, nearly full": {meminfo, "0::/\n", map[string]string{v2 + "memory.max": "8000", v2 + "memory.stat": "anon 9000"}, 1000},
		"v1, the group is mounted as the root": {meminfo, "5:cpu:/x\n4:memory:/docker/1f\n", map[string]string{
			v1 + "memory.limit_in_bytes": "8000\n", v1 + "memory.stat": "rss 1\ntotal_rss 2000\n"}, 6000},
		"v1, no limit":           {meminfo, "4:memory:/\n", map[string]string{v1 + "memory.limit_in_bytes": "9223372036854771712\n"}, 4000 << 10},
		"v1, another controller": {meminfo, "5:cpu:/x\n", map[string]string{v1 + "x/memory.limit_in_bytes": "8000"}, 4000 << 10},
		"only a limit is known":  {"", "0::/\n", map[string]string{v2 + "memory.max": "8000"}, 8000},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte(c.meminfo)}, "proc/self/cgroup": {Data: []byte(c.groups)}}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := freeIn(root); got != c.want {
			t.Errorf("%s: %d bytes are free, want %d", name, got, c.want)
		}
	}
}

func TestSomeMemoryIsAlwaysSpare(t *testing.T) {
	if spare := SpareMemory(); spare < 1<<20 || spare > 1<<50 {
		t.Errorf("%d bytes are spare", spare)
	}
}
