// Command assay checks what a system says against what the data says.
package main

import (
	"os"

	"assay/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
