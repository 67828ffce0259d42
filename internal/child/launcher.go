package child

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"
)

const launcherVariable = "PMI_FD"

// launcher is the connection that MPICH's launcher, or Slurm, has opened for this process, or nil.
var launcher = sync.OnceValue(func() *os.File {
	descriptor, err := strconv.Atoi(os.Getenv(launcherVariable))
	if err != nil || descriptor <= 2 {
		return nil
	}
	return os.NewFile(uintptr(descriptor), launcherVariable)
})

// PassLauncher hands a command that connection. It comes after Inherit, whose files may take its descriptor's number.
func PassLauncher(cmd *exec.Cmd) {
	if f := launcher(); f != nil {
		cmd.Env = append(cmd.Environ(), launcherVariable+"="+strconv.Itoa(3+len(cmd.ExtraFiles)))
		cmd.ExtraFiles = append(cmd.ExtraFiles, f)
	}
}

// AbortJob has the launcher end all ranks with a status. MPICH's would let them wait for ever for one that exits before it has joined.
func AbortJob(status int) {
	if f := launcher(); f != nil {
		time.Sleep(time.Second)                                                   // it drops any output that it has not passed on by then
		_, _ = f.WriteString("cmd=abort exitcode=" + strconv.Itoa(status) + "\n") // if it has gone, so have they
	}
}
