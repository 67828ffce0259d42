package child

import (
	"os"
	"os/exec"
	"strconv"
)

// PassLauncher hands a command the connection that MPICH's launcher, or Slurm, has
// opened for this process. It comes after Inherit, whose files may take that descriptor's number.
func PassLauncher(cmd *exec.Cmd) {
	const variable = "PMI_FD"
	if descriptor, err := strconv.Atoi(os.Getenv(variable)); err == nil && descriptor > 2 {
		cmd.Env = append(cmd.Environ(), variable+"="+strconv.Itoa(3+len(cmd.ExtraFiles)))
		cmd.ExtraFiles = append(cmd.ExtraFiles, os.NewFile(uintptr(descriptor), variable))
	}
}
